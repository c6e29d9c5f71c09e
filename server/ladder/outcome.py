"""What a heat leaves to be rated: each team's place."""

from collections.abc import Mapping

import msgspec

from diamondmine.protocol.replies import MineResult


class Finish(msgspec.Struct, frozen=True):
    entrant: int
    place: int
    carried_out: int = 0
    mined: int = 0
    out: int = 0
    forfeit: str | None = None
    team: str | None = None
    time_ms: int | None = None
    thinking_ms: int | None = None
    drawing_cut: bool = False


class Outcome(msgspec.Struct, frozen=True):
    match: str
    ended: int
    maze: str
    finishes: list[Finish]


def finishes_of(
    result: MineResult, entrants: Mapping[str, int], forfeits: Mapping[str, str]
) -> list[Finish]:
    """The teams in the result's order, but for those that forfeit, who share the last place."""
    teams = [team for team in result["teams"] if team["team"] in entrants]
    ranks = [team["rank"] for team in teams if team["team"] not in forfeits]
    return [
        Finish(
            entrants[team["team"]],
            1 + sum(team["team"] in forfeits or rank < team["rank"] for rank in ranks),
            team["carried_out"],
            team["mined"],
            team["out"],
            forfeits.get(team["team"]),
            team["team"],
            team["time_ms"],
        )
        for team in teams
    ]
