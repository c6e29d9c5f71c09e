"""The JSON Schema of the messages. Running this prints docs/reference/protocol.schema.json."""

import json
from typing import Any, Literal, NotRequired, TypedDict

import msgspec

from diamondmine.protocol import PROTOCOL_VERSION
from diamondmine.protocol.actions import Facing
from diamondmine.protocol.checks import CheckedPoints
from diamondmine.protocol.classroom import CLASS_REPLIES, Mistake
from diamondmine.protocol.ladder import LADDER_REPLIES
from diamondmine.protocol.replies import (
    Briefing,
    Explanation,
    HuntPercept,
    HuntResult,
    HuntView,
    Listing,
    Message,
    MineResult,
    MineView,
    Percept,
    WalkResult,
)
from diamondmine.protocol.requests import REQUESTS


class Reply(TypedDict):
    """Every reply has this. With `ok` false it has `error` and `message` too."""

    ok: bool
    id: NotRequired[int | str]
    error: NotRequired[str]
    message: NotRequired[str]
    # In a `limit` that passes: the asker's place among those who wait for room.
    place: NotRequired[int]


class Greeting(TypedDict):
    protocol: int
    server: str
    rules: int
    ops: list[str]
    limits: dict[str, int]
    instance: str
    address: str | None
    public_url: str | None
    workshop: str | None
    locked: bool
    password: bool
    ladder: bool
    classroom: bool


class Offers(TypedDict):
    matches: list[Listing]
    mazes: list[str]
    kinds: list[str]
    caves: list[str]
    strategies: list[str]
    may_create: NotRequired[bool]


class Configured(TypedDict):
    warnings: list[str]


class Created(Configured):
    match: str
    token: str
    watch_token: str


class Kept(TypedDict):
    match: str
    token: str
    key: str
    team: str
    miners: int
    seed: int
    # What no seed of these terms lets a team pass.
    most_score: int


class KeptHunt(TypedDict):
    """A bot that takes more than `most_actions` in one of the `hunts` loses that one."""

    match: str
    token: str
    key: str
    seed: int
    hunts: int
    most_actions: int


class PublicLesson(TypedDict):
    """A miner's has the `rows` of its maze, with an arrow for each miner."""

    brief: str
    basic: bool
    rows: list[str]


class PublicPart(TypedDict):
    """`hint` is the advice in the words of the library. Only the skills have a `lesson`."""

    name: str
    out_of: float
    task: str
    advice: str
    hint: str
    seeds: list[int]
    lesson: PublicLesson | None


class PublicParts(TypedDict):
    assignment: str | None
    hidden_points: float
    parts: list[PublicPart]


class Earned(TypedDict):
    points: float
    shares: list[float]
    reason: str


class Compiled(TypedDict):
    python: str
    mistake: Mistake | None


class Compared(TypedDict):
    """`interval` holds the true mean of the differences in 19 comparisons of 20."""

    verdict: Literal["better", "worse", "unclear"]
    interval: tuple[float, float]


class Ticket(TypedDict):
    """A resumed seat has `round` and `actions` too, and `last`, the reply to its last action."""

    player: int
    name: str
    resume: str
    round: NotRequired[int]
    actions: NotRequired[int]
    last: NotRequired[Message | None]


class Unplaced(TypedDict):
    """The reply to `status` while the match is waiting: a briefing with no place."""

    x: None
    y: None
    facing: None


class StartPoint(TypedDict):
    x: int
    y: int
    facing: Facing | None


class MineSnapshot(TypedDict):
    """Only the owner gets the fields that may be absent."""

    view: MineView
    owner: bool
    watch_token: NotRequired[str]
    key: NotRequired[str | None]
    seed: NotRequired[int | None]
    starts: NotRequired[list[StartPoint]]


class HuntSnapshot(TypedDict):
    view: HuntView
    owner: bool
    watch_token: NotRequired[str]
    key: NotRequired[str | None]
    seed: NotRequired[int | None]


class QRCode(TypedDict):
    """`#` is dark. It needs a light margin of four cells."""

    rows: list[str]


class SeenCells(TypedDict):
    round: int
    cells: list[list[int]]


class MineOver(TypedDict):
    result: MineResult


class HuntOver(TypedDict):
    result: HuntResult


class Race(TypedDict):
    result: WalkResult


class RecordingFile(TypedDict):
    """The file's bytes in base64."""

    recording: str


class Event(TypedDict):
    """`view` has a whole view, `patch` changes to it, and `closed` a `message`.

    Each has its `match`, except a `pulse`.
    """

    event: Literal["view", "patch", "closed", "pulse"]
    match: NotRequired[str]
    view: NotRequired[Message]
    patch: NotRequired[Message]
    message: NotRequired[str]
    sealed: NotRequired[bool]


# What an ok reply adds to `Reply`, for the ops that add anything.
_REPLIES: dict[str, tuple[Any, ...]] = {
    "hello": (Greeting,),
    "list": (Offers,),
    "create": (Created,),
    "practice": (Kept, KeptHunt),
    "parts": (PublicParts,),
    "points": (Earned,),
    "compile": (Compiled,),
    "compare": (Compared,),
    "configure": (Configured,),
    "qr": (QRCode,),
    "join": (Ticket,),
    "seen": (SeenCells,),
    "result": (MineOver, HuntOver),
    "recording": (RecordingFile,),
    "explain": (Explanation,),
    "walk": (Race,),
    "ready": (Briefing,),
    "status": (Briefing, Unplaced),
    **dict.fromkeys(("snapshot", "watch"), (MineSnapshot, HuntSnapshot)),
    **dict.fromkeys(("look", "move"), (Percept, HuntPercept)),
    **dict.fromkeys(("turn", "exit", "wait", "pickup", "return"), (Percept,)),
    **dict.fromkeys(("toss", "concede", "again"), (HuntPercept,)),
    **LADDER_REPLIES,
    **CLASS_REPLIES,
    **dict.fromkeys(("check", "checked"), (CheckedPoints,)),
}


def schema() -> Message:
    shapes = [Reply, Event, *REQUESTS.values(), *(s for ss in _REPLIES.values() for s in ss)]
    references, definitions = msgspec.json.schema_components(shapes)
    ref = dict(zip(shapes, references, strict=True))
    refused = {"properties": {"ok": {"const": False}}, "required": ["error", "message"]}
    definitions["Request"] = {"oneOf": [ref[kind] for kind in REQUESTS.values()]}
    for op, replies in _REPLIES.items():
        definitions[f"ReplyTo{op.title()}"] = {
            "allOf": [ref[Reply], {"anyOf": [refused, *(ref[shape] for shape in replies)]}]
        }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Diamond Mine protocol, version {PROTOCOL_VERSION}",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in ("Request", "Reply", "Event")],
        "$defs": dict(sorted(definitions.items())),
    }


if __name__ == "__main__":
    whole = schema()
    lines = [f" {json.dumps(name)}: {json.dumps(one)}" for name, one in whole.pop("$defs").items()]
    # A definition a line keeps the file short, and its changes readable.
    print(json.dumps(whole)[:-1] + ', "$defs": {', ",\n".join(lines), "}}", sep="\n")
