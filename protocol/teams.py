"""How teams are totalled and ranked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar, cast

from diamondmine.protocol.replies import MineResult, MinerView, TeamResult, TeamScore

Score = TypeVar("Score", bound=TeamScore)


def team_totals(
    miners: Iterable[MinerView], times: Mapping[str, int] | None = None
) -> list[TeamResult]:
    """Best first. Without `times`, which only the rules know, each `time_ms` is 0."""
    members: dict[str, list[MinerView]] = {}
    for miner in miners:
        if miner["team"] is not None:
            members.setdefault(miner["team"], []).append(miner)
    return ranked(
        TeamResult(
            team=team,
            rank=0,
            mined=sum(miner["diamonds"] for miner in mates),
            carried_out=sum(miner["diamonds"] for miner in mates if miner["state"] == "out"),
            out=sum(miner["state"] == "out" for miner in mates),
            miners=len(mates),
            time_ms=times[team] if times else 0,
        )
        for team, mates in members.items()
    )


def winning(teams: Sequence[TeamScore]) -> list[str]:
    """A team wins only with a miner out, unless all its rivals have forfeited."""
    finishers = [team for team in teams if "forfeit" not in team]
    is_walkover = len(finishers) == 1 < len(teams)
    return [
        team["team"] for team in finishers if team["rank"] == 1 and (team["out"] or is_walkover)
    ]


def no_winner(teams: Sequence[TeamResult]) -> str:
    """Says why none of them wins."""
    if all("forfeit" in team for team in teams):
        return "Every team forfeits."
    if any(team["out"] for team in teams):
        return "Only a team that forfeits got a miner out."
    return "No team got a miner out."


def forfeits_by_removal(result: MineResult) -> dict[str, str]:
    """The teams that lost a miner, each with the reason. On a ladder, they forfeit."""
    return {
        miner["team"]: miner.get("why", "")
        for miner in result["miners"]
        if miner["state"] == "removed" and miner["team"] is not None
    }


def with_forfeits(result: MineResult, forfeits: Mapping[str, str]) -> MineResult:
    """The result with these teams in the last place, whether they played or never came."""
    teams = {team["team"]: team.copy() for team in result["teams"]}
    for name, why in forfeits.items():
        absent = TeamResult(team=name, rank=0, mined=0, carried_out=0, out=0, miners=0, time_ms=0)
        teams.setdefault(name, absent)["forfeit"] = why
    rows = ranked(teams.values())
    return result | {"teams": rows, "winning_teams": winning(rows)}


def ranked(scores: Iterable[Score]) -> list[Score]:
    """Sorts them and sets each `rank`. Among equals, whoever has mined more is listed first."""
    rows = sorted(scores, key=lambda row: (_merit(row), -row["mined"]))
    ranks: dict[tuple[int, ...], int] = {}
    for place, row in enumerate(rows, 1):
        row["rank"] = ranks.setdefault(_merit(row), place)
    return rows


def _merit(row: TeamScore) -> tuple[int, ...]:
    """The lower, the better. Only a final's totals have wins."""
    if "forfeit" in row:
        return (1,)
    wins = cast(int, row.get("wins", 0))
    return -row["carried_out"], -row["out"], -wins, row["time_ms"]
