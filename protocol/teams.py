"""How teams are totalled and ranked."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from diamondmine.protocol.replies import MinerView, TeamResult, TeamScore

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


def winning(teams: Iterable[TeamScore]) -> list[str]:
    """Nobody wins a round from which no team got a miner out."""
    return [team["team"] for team in teams if team["rank"] == 1 and team["out"]]


def ranked(scores: Iterable[Score]) -> list[Score]:
    """Sorts them and sets each `rank`. Among equals, whoever has mined more is listed first."""
    rows = sorted(scores, key=lambda row: (_merit(row), -row["mined"]))
    ranks: dict[tuple[int, int, int], int] = {}
    for place, row in enumerate(rows, 1):
        row["rank"] = ranks.setdefault(_merit(row), place)
    return rows


def _merit(row: TeamScore) -> tuple[int, int, int]:
    return -row["carried_out"], -row["out"], row["time_ms"]
