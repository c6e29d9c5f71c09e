"""What a heat leaves to be rated: each team's place."""

import msgspec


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
    # As the heat began. They stand only for an entrant who is removed before it is rated.
    rating: int = 0
    uncertainty: int = 0


class Outcome(msgspec.Struct, frozen=True):
    match: str
    ended: int
    maze: str
    finishes: list[Finish]
