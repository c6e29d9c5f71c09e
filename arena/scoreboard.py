"""A mine's result, in words."""

from collections.abc import Iterator

from diamondmine.protocol.replies import MineResult, MinerResult, TeamResult
from diamondmine.protocol.text import counted, printable

_MOST_ROWS = 32


def seconds(ms: int) -> str:
    return f"{ms / 1000:,.1f} s"


def scoreboard(result: MineResult, maze: str) -> str:
    """Teams are shown when there are several, and then come first."""
    teams = result["teams"] if len(result["teams"]) > 1 else []
    ending = "time ran out" if result["reason"] == "time" else "the mine was empty"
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
        lines.append(f"First place: {winners}." if winners else "No team got a miner out.")
    elif result["winners"]:
        lines.append(f"Most diamonds: {printable(', '.join(result['winners']), 200)}.")
    return "\n".join(map(printable, lines))


def _teams(teams: list[TeamResult]) -> Iterator[str]:
    if not teams:
        return
    width = max(len("Team"), *(len(team["team"]) for team in teams))
    yield f"  Rank  {'Team':<{width}}  Carried out  Mined      Out       Time"
    for team in teams:
        out = f"{team['out']} of {team['miners']}"
        figures = f"{team['carried_out']:>11,}  {team['mined']:>5,}  {out:>7}"
        name, time = team["team"], seconds(team["time_ms"])
        yield f"  {team['rank']:>4}  {name:<{width}}  {figures}  {time:>9}"
    yield ""


def _miners(miners: list[MinerResult], teams: list[str]) -> Iterator[str]:
    ranks: dict[str | None, int] = {team: rank for rank, team in enumerate(teams)}
    miners = sorted(miners, key=lambda m: (ranks.get(m["team"], len(ranks)), -m["diamonds"]))
    names = [f"{m['name']} ({m['team']})" if m["team"] in ranks else m["name"] for m in miners]
    width = max(map(len, ["Miner", *names]))
    yield f"  {'Miner':<{width}}  Diamonds  Actions"
    for name, miner in zip(names, miners[:_MOST_ROWS], strict=False):
        figures = f"{miner['diamonds']:>8,}  {miner['actions']:>7,}"
        yield f"  {name:<{width}}  {figures}  {miner.get('why', 'Got out.')}"
    if len(miners) > _MOST_ROWS:
        yield f"  and {len(miners) - _MOST_ROWS:,} more; --json has them all"
