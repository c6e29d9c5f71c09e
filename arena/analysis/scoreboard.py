"""A mine's result, in words."""

from collections.abc import Iterator

from diamondmine.commandline.tables import table
from diamondmine.protocol.replies import MineResult, MinerResult, TeamResult
from diamondmine.protocol.teams import no_winner
from diamondmine.protocol.text import counted, printable, seconds

_MOST_ROWS = 32


def scoreboard(result: MineResult, maze: str) -> str:
    """Teams are shown when there are several, and then come first."""
    teams = result["teams"] if len(result["teams"]) > 1 else []
    ending = "time ran out" if result["reason"] == "time" else "the last miner left"
    lines = [
        f"{maze or 'The mine'}, seed {result['seed']}: {ending} "
        f"after {seconds(result['elapsed_ms'])} of game time.",
        "",
        *_teams(teams),
        *_miners(result["miners"], [team["team"] for team in teams]),
        "",
        f"Mined {result['mined']:,} of {counted(result['diamonds'], 'diamond')} and carried out "
        f"{result['carried_out']:,}. {result['out']:,} of "
        f"{counted(len(result['miners']), 'miner')} got out.",
    ]
    if teams:
        winners = printable(" and ".join(result["winning_teams"]), 200)
        lines.append(f"First place: {winners}." if winners else no_winner(teams))
        lines += [f"{t['team']} forfeits. {t['forfeit']}" for t in teams if "forfeit" in t]
    elif result["winners"]:
        lines.append(f"Most diamonds: {printable(', '.join(result['winners']), 200)}.")
    return "\n".join(map(printable, lines))


def _teams(teams: list[TeamResult]) -> list[str]:
    rows = [("Rank", "Team", "Carried out", "Mined", "Out", "Time")]
    for team in teams:
        hauls = f"{team['carried_out']:,}", f"{team['mined']:,}"
        out = f"{team['out']} of {team['miners']}"
        time = "forfeit" if "forfeit" in team else seconds(team["time_ms"])
        rows.append((str(team["rank"]), team["team"], *hauls, out, time))
    return [*table(rows, {1}, "  "), ""] if teams else []


def _miners(miners: list[MinerResult], teams: list[str]) -> Iterator[str]:
    ranks: dict[str | None, int] = {team: rank for rank, team in enumerate(teams)}
    miners = sorted(miners, key=lambda m: (ranks.get(m["team"], len(ranks)), -m["diamonds"]))
    rows = [("Miner", "Diamonds", "Actions", "")]
    for m in miners[:_MOST_ROWS]:
        name = f"{m['name']} ({m['team']})" if m["team"] in ranks else m["name"]
        rows.append((name, f"{m['diamonds']:,}", f"{m['actions']:,}", m.get("why", "Got out.")))
    yield from table(rows, {0, 3}, "  ")
    if len(miners) > _MOST_ROWS:
        yield f"  and {len(miners) - _MOST_ROWS:,} more; --json has them all"
