"""A mine's progress and result in words, for the screens and for plain lines alike."""

from collections.abc import Sequence
from math import inf

from diamondmine.protocol.replies import (
    MineResult,
    MinerResult,
    MinerView,
    MineView,
    TeamResult,
    TeamScore,
    TeamTotal,
)
from diamondmine.protocol.teams import no_winner
from diamondmine.protocol.text import counted, printable, seconds

_MOST_WINNERS = 4


def seconds_left(view: MineView) -> str:
    return f"{-(-view['ms_left'] // 1000)} s left"


def tally(view: MineView) -> tuple[int, int, int]:
    """The diamonds mined, the diamonds that there were, and the miners out."""
    mined = sum(miner["diamonds"] for miner in view["miners"])
    out = sum(miner["state"] == "out" for miner in view["miners"])
    return mined, mined + sum(row.count("*") for row in view["rows"]), out


def round_of(view: MineView) -> int:
    """A round that was stopped does not count in a final, though the match counts it."""
    if not view["settings"].get("final"):
        return view["round"]
    return _rounds_in(view.get("totals", [])) + (view["state"] != "over")


def progress(view: MineView) -> str:
    mined, diamonds, out = tally(view)
    return f"{seconds_left(view)}: {mined} of {diamonds} mined, {out} of {len(view['miners'])} out"


def ending(result: MineResult) -> str:
    took = f"{result['elapsed_ms'] / 1000:.1f} seconds"
    if result["reason"] == "time":
        return f"Time ran out after {took}."
    if result["out"] == len(result["miners"]):
        return f"Everyone is out, in {took}."
    return f"No miner is left, after {took}."


def verdict(result: MineResult) -> str:
    """With teams it is theirs, since the best miner may belong to the worst team."""
    if not result["teams"]:
        return _best_miners(result)
    if not (winners := result["winning_teams"]):
        return f"No team wins. {no_winner(result['teams'])}"
    haul = counted(result["teams"][0]["carried_out"], "diamond")
    if len(winners) == 1:
        return printable(f"{_called(winners[0])} wins with {haul} carried out.")
    return printable(f"Teams {_listed(winners)} win with {haul} carried out each.")


def is_decided(view: MineView) -> bool:
    """Whether a final has had all its rounds, and no extra one is under way."""
    has_had_all = _rounds_in(view.get("totals", [])) >= view["settings"].get("rounds", inf)
    return has_had_all and view["state"] in ("waiting", "over")


def lead(totals: Sequence[TeamTotal], decided: bool) -> str:
    """Who is ahead in a final, or has won it."""
    leaders = [total["team"] for total in totals if total["rank"] == 1]
    if len(leaders) > 1:
        who = f"{_listed(leaders)} {'win the final' if decided else 'lead'}"
    else:
        who = f"{leaders[0]} {'wins the final' if decided else 'leads'}"
    rounds = counted(_rounds_in(totals), "round")
    return printable(f"After {rounds}, {who} with {totals[0]['carried_out']:,}{_edge(totals)}.")


def _edge(totals: Sequence[TeamTotal]) -> str:
    """What put the leader above a team that carried out as much."""
    first, *others = totals
    if not others or others[0]["rank"] == 1 or others[0]["carried_out"] < first["carried_out"]:
        return ""
    if first["out"] > others[0]["out"]:
        return ", and more miners out"
    if first["wins"] > others[0]["wins"]:
        return ", and more rounds won"
    return f", on time: {seconds(first['time_ms'])} against {seconds(others[0]['time_ms'])}"


def account(
    result: MineResult, totals: Sequence[TeamTotal] = (), decided: bool = False
) -> list[str]:
    """The whole result, with the reason for each miner that did not get out."""
    lines = [
        ending(result),
        f"{result['mined']} of {counted(result['diamonds'], 'diamond')} mined, "
        f"{result['carried_out']} carried out. "
        f"{result['out']} of {counted(len(result['miners']), 'miner')} out.",
    ]
    if teams := result["teams"]:
        lines = [verdict(result), *map(_finish, teams), *standings(totals, decided), *lines]
    else:
        lines.append(verdict(result))
    lone = {team["team"] for team in teams if team["miners"] == 1}
    for miner in sorted(result["miners"], key=lambda miner: -miner["diamonds"]):
        lines.append(_fate(miner, miner["team"] in lone))
    return [*map(printable, lines), f"The seed was {result['seed']}."]


def standings(totals: Sequence[TeamTotal], decided: bool) -> list[str]:
    """A final's running totals."""
    places = [
        f"{_place(total)}, {total['out']} out, {counted(total['wins'], 'round')} won, "
        f"in {seconds(total['time_ms'])}."
        for total in totals
    ]
    return [lead(totals, decided), *places] if totals else []


def drawing_in_words(miner: MinerView) -> list[str]:
    """A line for each colour, and one for the path."""
    if not (drawing := miner.get("drawing")):
        return []
    places: dict[str, list[str]] = {}
    for x, y, colour, *text in sorted(drawing["cells"]):
        places.setdefault(colour, []).append(f"{x},{y}" + "".join(f' "{t}"' for t in text))
    if drawing["path"]:
        places["path"] = [f"{x},{y}" for x, y in drawing["path"]]
    return [printable(f"{what}: {' '.join(where)}") for what, where in places.items()]


def _rounds_in(totals: Sequence[TeamTotal]) -> int:
    return max((total["rounds"] for total in totals), default=0)


def _best_miners(result: MineResult) -> str:
    if not (winners := result["winners"]):
        return "Nobody wins: no diamond was mined."
    most = counted(max((miner["diamonds"] for miner in result["miners"]), default=0), "diamond")
    if len(winners) == 1:
        return printable(f"{winners[0]} wins with {most}.")
    return printable(f"{_listed(winners)} win with {most} each.")


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_WINNERS:
        names = [*names[: _MOST_WINNERS - 1], f"{len(names) - _MOST_WINNERS + 1} others"]
    return f"{', '.join(names[:-1])} and {''.join(names[-1:])}"


def _called(team: str) -> str:
    return team if team.lower().startswith("team") else f"Team {team}"


def _place(team: TeamScore) -> str:
    haul = f"{team['mined']} mined, {team['carried_out']} carried out"
    return f"  {team['rank']}. {_called(team['team'])}: {haul}"


def _finish(team: TeamResult) -> str:
    if "forfeit" in team:
        return f"{_place(team)}. It forfeits. {team['forfeit']}"
    time = f" in {team['time_ms'] / 1000:.1f} s" if _is_timed(team) else ""
    return f"{_place(team)}, {team['out']} of {counted(team['miners'], 'miner')} out{time}."


def _is_timed(team: TeamResult) -> bool:
    """A recording of version 1 has no times."""
    return team["out"] == team["miners"] and team["time_ms"] > 0


def _fate(miner: MinerResult, is_alone: bool) -> str:
    """A miner that has its team's name must not pass for the team, unless it is all of it."""
    is_plain = miner["team"] is None or (is_alone and miner["team"] == miner["name"])
    team = "" if is_plain else f" ({miner['team']})"
    work = f"{counted(miner['diamonds'], 'diamond')} in {counted(miner['actions'], 'step')}"
    return f"  {miner['name']}{team}: {work}. {miner.get('why', 'It got out.')}"
