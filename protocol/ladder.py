"""The shapes of what a ladder sends. Ratings are whole numbers, and times are Unix seconds."""

import unicodedata
from typing import Literal, TypedDict

# A heat's match is named with this and a random ending, so no restart uses a name again.
HEAT_PREFIX = "heat-"
# How the reasons end for which a slow team forfeits.
OUT_OF_TIME = "of thinking time."
SILENT = "Is the bot stuck?"


def folded_name(name: str) -> str:
    """Names that differ only in case, spacing or the coding of an accent are one."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Standing(TypedDict):
    """`change` is what its last heat did to its rating, and `moved` the ranks that it gained.

    The board is in order of `at_least`, a cautious rating, with the provisional last.
    """

    rank: int
    entrant: int
    name: str
    rating: int
    uncertainty: int
    at_least: int
    heats: int
    house: bool
    provisional: bool
    change: int
    moved: int


class HeatTerms(TypedDict):
    """The game that a ladder's heats play.

    With a `diamond_share`, such as 0.35, each maze has diamonds on that much of its floor, and
    `diamonds` is only a typical number.
    """

    kinds: list[str]
    width: int
    height: int
    diamonds: int
    diamond_share: float | None
    miners: int
    minutes: float


class Board(TypedDict):
    """`ladder` tells this ladder from any other. `notice` says why rating is paused, if it is."""

    ladder: str
    standings: list[Standing]
    rated: int
    queued: list[str]
    playing: list[str]
    notice: str | None
    terms: HeatTerms


class Enrolment(TypedDict):
    name: str
    key: str


class Call(TypedDict):
    """A heat is ready: a bot's MINE_MATCH, MINE_KEY, MINE_TEAM and MINE_MINERS, and its time.

    `entrant` is a number that no renaming changes, by which to find its place.
    """

    match: str
    key: str
    team: str
    miners: int
    join_seconds: float
    entrant: int


class Place(TypedDict):
    """`name` is null once the entrant is removed. `forfeit` says why a team lost by default.

    `team` is its name in the recording. It and the times are null for a heat from before 0.3.
    """

    place: int
    entrant: int
    name: str | None
    house: bool
    carried_out: int
    mined: int
    out: int
    forfeit: str | None
    rating: int
    change: int
    team: str | None
    time_ms: int | None
    thinking_ms: int | None
    drawing_cut: bool


class RatedHeat(TypedDict):
    """`recorded` is false if its recording is not kept."""

    heat: int
    match: str
    ended: int
    maze: str
    recorded: bool
    places: list[Place]


class OneHeat(TypedDict):
    heat: RatedHeat


class LatestHeats(TypedDict):
    """The latest first. `more` tells whether there are older ones."""

    heats: list[RatedHeat]
    more: bool


class Moment(TypedDict):
    """An entrant's rating after one heat."""

    heat: int
    ended: int
    rating: int
    uncertainty: int


class Rivalry(TypedDict):
    """How often an entrant was placed above, level with and below this rival."""

    name: str
    house: bool
    won: int
    drawn: int
    lost: int


class Career(TypedDict):
    """A long `history` is thinned evenly, and ends with the latest heat."""

    standing: Standing
    history: list[Moment]
    rivals: list[Rivalry]


class KeptBot(TypedDict):
    """A student's bot that plays with nobody there. `at` is ISO 8601, as in a class.

    `heats` are those of this version. `why` tells how it failed, if its last heat did.
    """

    version: int
    at: str
    state: Literal["waiting", "playing", "resting"]
    heats: int
    why: str | None


class Keeping(TypedDict):
    kept: KeptBot | None


class Exported(TypedDict):
    csv: str


LADDER_REPLIES: dict[str, tuple[type, ...]] = {
    "enrol": (Enrolment,),
    "queue": (Call,),
    "standings": (Board,),
    "entrant": (Career,),
    "heat": (OneHeat,),
    "heats": (LatestHeats,),
    "rekey": (Enrolment,),
    "export": (Exported,),
    "keep": (Keeping,),
    "unkeep": (Keeping,),
}
