"""Every request, with its fields and their ranges. These definitions do the validating."""

import re
from datetime import datetime
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypedDict, get_args, get_origin

import msgspec
from msgspec import Meta

from diamondmine.protocol import (
    DEFAULT_MINUTES,
    MAX_MINUTES,
    MAX_SEED,
    MAX_STEP_DELAY_MS,
    STRATEGIES,
)
from diamondmine.protocol.actions import ACTION_NAMED, Action
from diamondmine.protocol.amounts import Share
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.explaining import plain_words
from diamondmine.protocol.replies import ClockName, Game, Message
from diamondmine.protocol.text import MAX_LABEL, printable

MAX_WALKERS = 64

Label = Annotated[str, Meta(min_length=1, max_length=MAX_LABEL)]
Words = Annotated[str, Meta(max_length=MAX_LABEL)]
Name = Annotated[str, Meta(max_length=256)]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Coordinate = Annotated[int, Meta(ge=-(10**12), le=10**12)]
Adjustment = Annotated[float, Meta(ge=-(10**6), le=10**6)]
Mark = Annotated[float, Meta(ge=0, le=10**9)]


class Request(msgspec.Struct, tag_field="op", tag=str.lower, forbid_unknown_fields=True):
    id: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | Name | None = None


def _check_printable(**labels: str | None) -> None:
    for field, text in labels.items():
        if text is not None and not text.isprintable():
            raise ValueError(f"It must have printable characters only - at `$.{field}`")


class Hello(Request, kw_only=True):
    """Must come first."""

    protocol: Literal[1]
    password: Name | None = None


class Pulse(Request, kw_only=True):
    """Send a `pulse` event at this interval from now on, also while a reply is held."""

    ms: Annotated[int, Meta(ge=100, le=60_000)] = 1000


class List(Request):
    """The matches, and the mazes, caves and strategies on offer."""

    token: Name | None = None


# A server generates each round's maze between two requests, so it must be quick.
_Side = Annotated[int, Meta(ge=5, le=63)]


class Settings(Request):
    """The settings of either game. An absent one keeps its value."""

    seed: Seed | Literal["random"] | None = None
    maze: Name | None = None
    maze_text: str | None = None
    maze_bytes: bytes | None = None
    width: _Side | None = None
    height: _Side | None = None
    diamonds: Count | Share | None = None
    miners: Count | None = None
    strategy: Name | None = None
    draw_routes: bool | None = None
    fair_play: bool | None = None
    seats: Count | None = None
    team_size: Count | None = None
    minutes: Annotated[float, Meta(gt=0, le=MAX_MINUTES)] | None = None
    step_delay_ms: Annotated[int, Meta(ge=0, le=MAX_STEP_DELAY_MS)] | None = None
    clock: ClockName | None = None
    turn_timeout_ms: Count | None = None
    pace_ms: Count | None = None
    idle_ms: Count | None = None
    grace_ms: Count | None = None
    sealed: bool | None = None
    repeat: bool | None = None
    unattended: bool | None = None
    caves: Name | None = None
    caves_text: str | None = None
    caves_bytes: bytes | None = None
    show_grenades: bool | None = None


class Create(Settings, kw_only=True):
    """Open a match."""

    game: Game
    title: Label | None = None
    key: Name | None = None
    token: Name | None = None

    def __post_init__(self) -> None:
        _check_printable(title=self.title)


class AboutParts(Request):
    """The parts are those of the server's assignment, or else the skills of the `game`."""

    game: Game = "mine"
    skills: bool = False


class Practice(AboutParts):
    """Open a mine in lockstep for one team, or a hunt. With `part`, only `seed` counts."""

    part: Name | None = None
    seed: Seed | None = None
    maze: Name | None = None
    width: _Side | None = None
    height: _Side | None = None
    diamonds: Count | Share | None = None
    miners: Annotated[int, Meta(ge=1, le=16)] = 1
    minutes: Annotated[float, Meta(gt=0, le=60)] = DEFAULT_MINUTES
    rivals: Annotated[tuple[Name, ...], Meta(max_length=7)] = ()
    token: Name | None = None

    def __post_init__(self) -> None:
        if not {*self.rivals} <= {*STRATEGIES}:
            raise ValueError(f"Each must be one of {', '.join(STRATEGIES)} - at `$.rivals`")


class Parts(AboutParts):
    """The public parts of the server's assignment, or else the skills."""


class Figures(TypedDict, total=False):
    mined: Count
    carried_out: Count
    out: Count
    won: Count
    finished: Count


class Points(AboutParts, kw_only=True):
    """What a part's games earn, given in the order of its seeds. One that was cut off is null."""

    part: Name
    games: list[Figures | None]


class Compile(Request, kw_only=True):
    """The first mistake that the server's Python, which marks, finds in a source. None is run."""

    source: Annotated[str, Meta(max_length=500_000)]


class Compare(Request, kw_only=True):
    """Whether paired `differences` show a gain. None may be further from 0 than `most_score`."""

    most_score: Count
    differences: Annotated[list[Coordinate], Meta(min_length=1, max_length=5000)]


class Configure(Settings, kw_only=True):
    """Change a match's settings, all or none."""

    match: Name
    token: Name | None = None


class Join(Request, kw_only=True):
    """Take a seat, or with `resume` take one over."""

    match: Name
    name: Label | None = None
    team: Label | None = None
    key: Name | None = None
    resume: Name | None = None
    keep_seat: bool = False

    def __post_init__(self) -> None:
        _check_printable(name=self.name, team=self.team)


class Leave(Request):
    """Give the seat up."""


class Unwatch(Request):
    """End the events."""


class Walk(Request):
    """Race drunkards."""

    avenue: Coordinate = 0
    street: Coordinate = 0
    steps: Count = 200
    walkers: Annotated[list[Label], Meta(min_length=1, max_length=MAX_WALKERS)] = msgspec.field(
        default_factory=lambda: ["Billy", "Harvey"]
    )
    seed: Seed | None = None
    token: Name | None = None

    def __post_init__(self) -> None:
        _check_printable(walkers="".join(self.walkers))
        if len(set(self.walkers)) < len(self.walkers):
            raise ValueError("The names must differ - at `$.walkers`")


class QR(Request, kw_only=True):
    """A QR code, for a screen to show a link by."""

    text: Annotated[str, Meta(min_length=1, max_length=300)]

    def __post_init__(self) -> None:
        _check_printable(text=self.text)


class Shutdown(Request):
    """End the server."""

    token: Name | None = None


class About(Request, kw_only=True):
    """A request about one match."""

    match: Name
    token: Name | None = None


class Snapshot(About):
    """The match as a spectator sees it."""


class Watch(About):
    """A snapshot, and then events that keep it current."""


class Seen(About, kw_only=True):
    """The cells that one miner has seen this round, for a spectator."""

    player: Count
    since: Count = 0


class Result(About):
    """The result, once the match is over."""


class Recording(About):
    """The recording of the last round to have ended."""

    resume: Name | None = None


class Explain(About):
    """Where each team's steps went in the last round to have ended, with advice."""


class Start(About):
    """Start the mine."""


class Pause(About):
    """Freeze the miners, the countdown and the mending."""


class Continue(About):
    """End a pause."""


class Stop(About):
    """Put everything back as it was at the start."""


class Step(About):
    """While paused, let one step pass."""


class Kick(About, kw_only=True):
    """Remove a player."""

    player: Count


class Close(About):
    """Remove the match."""


class Play(Request):
    """A request of a seated player."""


class Ready(Play):
    """Wait for the round to run. With `wait`, for the next one if this one is over."""

    wait: bool = False


class Status(Play):
    """The reply to `ready`, at once."""


class Act(Play):
    """A miner's action."""

    say: Words | None = None
    # `checked_draw` looks inside it, since that takes the maze's size.
    draw: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.say:
            _check_printable(say=self.say)


class Look(Act):
    """See the cell ahead; in a hunt, the cave."""


class Move(Act):
    """Step ahead; in a hunt, go through `tunnel`."""

    tunnel: int | None = None


class Turn(Act, kw_only=True):
    """Turn by 90 degrees."""

    to: Literal["left", "right"]


class Pickup(Act, kw_only=True):
    """Mine the diamond ahead, or take a tool from the shelf."""

    item: Literal["diamond", "hammer", "chisel"]


class Return(Act, kw_only=True):
    """Hand a tool in."""

    item: Literal["hammer", "chisel"]


class Exit(Act):
    """Leave through the exit ahead."""


class Wait(Act):
    """Spend a step."""


class Toss(Play, kw_only=True):
    """Toss a stun grenade down `tunnel`."""

    tunnel: int


class Concede(Play):
    """Give this hunt up as lost, so that its result can be seen."""


class Again(Play):
    """Deal a new hunt, or with `same` the last one again."""

    same: bool = False


class OnLadder(Request):
    """A request to a server's ladder."""


class Enrol(OnLadder, kw_only=True):
    """Put a name on the ladder, and get its key."""

    name: Label
    token: Name | None = None

    def __post_init__(self) -> None:
        _check_printable(name=self.name)


class Queue(OnLadder, kw_only=True):
    """Wait for a heat. With the same `resume`, a wait whose connection dropped goes on."""

    key: Name
    resume: Name | None = None


class Standings(OnLadder):
    """The board."""


class Entrant(OnLadder):
    """One entrant's rating over time, and its record against each rival."""

    name: Label | None = None
    key: Name | None = None


class Heat(OnLadder):
    """One heat, by its number or its match, once it is rated."""

    heat: Count | None = None
    match: Name | None = None


class Heats(OnLadder):
    """The latest heats: everyone's or one entrant's."""

    name: Label | None = None
    before: Count | None = None


class Rename(OnLadder, kw_only=True):
    """Give an entrant another name: a student by their `key`, or the owner by `name`."""

    name: Label | None = None
    key: Name | None = None
    to: Label
    token: Name | None = None

    def __post_init__(self) -> None:
        _check_printable(to=self.to)


class Rekey(OnLadder, kw_only=True):
    """Replace an entrant's key."""

    name: Label
    token: Name | None = None


class Unenrol(OnLadder, kw_only=True):
    """Remove an entrant."""

    name: Label
    token: Name | None = None


class Export(OnLadder):
    """The board as CSV."""

    token: Name | None = None


class InClass(Request):
    """A request to a server's class."""


class Class(InClass):
    """With a key, that student's assignments. With the token, the assignments and the roster."""

    key: Name | None = None
    token: Name | None = None


class HandIn(InClass, kw_only=True):
    """Hand a zip in. The reply comes once it is on the disk."""

    key: Name
    assignment: Name
    zip: bytes


class Check(InClass, kw_only=True):
    """Have the marker play a zip's public parts, after the hand-ins. It becomes no version."""

    key: Name
    assignment: Name
    zip: bytes


class Checked(InClass, kw_only=True):
    """The student's latest check. With `wait`, it is held until that ends, or for some seconds."""

    key: Name
    wait: bool = False


class OwnRequest(InClass, kw_only=True):
    """A request about one student's work, by their `key` or by the owner's `token` and a `name`."""

    assignment: Name
    key: Name | None = None
    token: Name | None = None
    name: Name | None = None


class Work(OwnRequest):
    """One assignment, with the student's versions."""


class Version(OwnRequest, kw_only=True):
    """One version. With `wait`, it is held until there is news of it, or for some seconds."""

    version: Count
    wait: bool = False


class Source(OwnRequest, kw_only=True):
    """The text of a marked version's files."""

    version: Count


class Download(OwnRequest, kw_only=True):
    """A version's zip, as it was sent."""

    version: Count


class Feedback(OwnRequest):
    """The page of a version's public parts, or without `version` that of the final mark."""

    version: Count | None = None


class AboutKept(InClass, kw_only=True):
    """A request about a student's kept bot, by their `key` or the owner's `token` and a `name`."""

    key: Name | None = None
    token: Name | None = None
    name: Name | None = None


class Keep(AboutKept):
    """Leave a zip on the ladder, to play with nobody there. Without `zip`, ask how it fares."""

    zip: bytes | None = None


class Unkeep(AboutKept):
    """Take a kept bot off the ladder."""


class TeachersRequest(InClass, kw_only=True):
    """A request that takes the owner's token."""

    token: Name | None = None


class Roster(TeachersRequest, kw_only=True):
    """Add the students of a CSV file to the roster, and get the keys of the new ones."""

    sheet: Annotated[bytes, Meta(max_length=4 * 2**20)]


class NewKey(TeachersRequest, kw_only=True):
    """Replace a student's key."""

    name: Name


class Marks(TeachersRequest, kw_only=True):
    """An assignment's table. With `wait`, it is held until it is current, or for some seconds."""

    assignment: Name
    wait: bool = False


class Replay(TeachersRequest, kw_only=True):
    """The recording of one of the `games` of a student's final mark, counted from 0."""

    assignment: Name
    name: Name
    game: Count


class Decide(TeachersRequest, kw_only=True):
    """Give a student an extension, an adjustment, a mark or a comment, or `clear` some."""

    assignment: Name
    name: Name
    due: Annotated[datetime, Meta(tz=True)] | None = None
    adjust: Adjustment | None = None
    mark: Mark | None = None
    comment: Annotated[str, Meta(max_length=4000)] | None = None
    clear: list[Literal["due", "adjust", "mark", "comment"]] = []


class Release(TeachersRequest, kw_only=True):
    """Show the students their marks and close the hand-ins, or take that back."""

    assignment: Name
    released: bool = True


REQUESTS: dict[str, type[Request]] = {
    kind.__name__.lower(): kind
    for kind in (
        *(Hello, List, Create, Join, Leave, Snapshot, Watch, Unwatch, Seen, Result, Recording),
        *(Explain, Start, Pause, Continue, Stop, Step, Configure, Kick, Close, Shutdown),
        *(Ready, Status, Look, Turn, Move, Exit, Wait, Pickup, Return, Toss, Concede, Again),
        *(Walk, QR),
        *(Pulse, Practice, Parts, Points, Compile, Compare),
        *(Enrol, Queue, Standings, Entrant, Heat, Heats, Rename, Rekey, Unenrol, Export),
        *(Check, Checked),
        *(Class, HandIn, Work, Version, Source, Download, Feedback, Keep, Unkeep),
        *(Roster, NewKey, Marks, Replay, Decide, Release),
    )
}
# What newcomers try for an op.
_GUESSES = {"left": Action.LEFT, "right": Action.RIGHT, "mine": Action.MINE, "dig": Action.MINE}
_OPS = {kind: op for op, kind in REQUESTS.items()}


def parse(fields: Message) -> Request:
    op = fields.get("op")
    if not isinstance(op, str):
        raise Refusal("bad_request", 'A request needs the field op, a string: {"op":"list"}.')
    kind = REQUESTS.get(op)
    if kind is None:
        cure = _nearest(op, list(REQUESTS)) or "The reply to hello lists the ops."
        if op in _GUESSES:
            cure = f"Did you mean {msgspec.json.encode(_GUESSES[op].request()).decode()}?"
        raise Refusal("unknown_op", f"There is no op {printable(op, MAX_LABEL)!r}. {cure}")
    if None in fields.values():
        fields = {key: value for key, value in fields.items() if value is not None}
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise Refusal("bad_request", _explain(op, kind, fields, error)) from None


def action_of(request: Act) -> Action:
    if type(request) is Move and request.tunnel is not None:
        raise Refusal("bad_request", "In a mine, move has no field tunnel.")
    detail = getattr(request, "to", None) or getattr(request, "item", None)
    return ACTION_NAMED[_OPS[type(request)], detail]


def id_of(fields: Message) -> int | str | None:
    """The id to echo, also for a request that is refused."""
    try:
        return msgspec.convert({"id": fields.get("id")}, Request).id
    except msgspec.ValidationError:
        return None


def _explain(op: str, kind: type[Request], fields: Message, error: Exception) -> str:
    known = list(kind.__struct_fields__)
    for key in fields:
        if key != "op" and key not in known:
            cure = _nearest(key, known) or f"Its fields are {', '.join(known)}."
            if kind is Move:
                cure = "A miner moves straight ahead, so turn first. A hunter gives tunnel."
            return f"{op} has no field {printable(key, MAX_LABEL)!r}. {cure}"
    if missing := re.match(r"Object missing required field `(\w+)`", str(error)):
        return f"{op} needs the field {missing[1]}{_choices(kind, missing[1])}."
    path, cause = plain_words(error)
    field = re.split(r"\W", path)[0]
    if choices := _choices(kind, field):
        return f"The field {field} is wrong{choices}."
    cure = ' A match is named as in "main" or "m2".' if field == "match" else ""
    return f"The field {field} is wrong: {cause}.{cure}"


def _choices(kind: type[Request], field: str) -> str:
    annotation = kind.__annotations__.get(field)
    if get_origin(annotation) is not Literal:
        return ""
    return f": it must be {' or '.join(map(str, get_args(annotation)))}"


def _nearest(word: str, known: list[str]) -> str | None:
    close = get_close_matches(word[:MAX_LABEL].lower(), known, n=1)
    return f"Did you mean {close[0]}?" if close else None
