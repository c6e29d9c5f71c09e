"""The recording format: gzipped JSON Lines, a header and then one record for each input."""

import zlib
from collections.abc import Iterator
from hashlib import sha256
from typing import BinaryIO, Literal, NotRequired, TypedDict, get_type_hints

import msgspec

from diamondmine.protocol.actions import ACTION_NAMED, Action, Facing
from diamondmine.protocol.annotation import checked_draw
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.explaining import plain_words
from diamondmine.protocol.ladder import HEAT_PREFIX
from diamondmine.protocol.replies import (
    Message,
    MineResult,
    MinerState,
    MinerView,
    MineView,
    Percept,
)
from diamondmine.protocol.teams import forfeits_by_removal, team_totals, winning, with_forfeits

FORMAT = "diamond-mine-recording"
VERSION = 3
SUFFIX = ".mine"

# Of the unpacked text: in all, in the header, and in a record, which grows with the miners.
MAX_TEXT = 2**30
MAX_HEADER = 16 * 2**20
MAX_RECORD, MAX_RECORD_A_MINER = 2**20, 8 * 2**10

_CHUNK = 2**16
# Far above any game's times and counts, and still exact as a float.
_LARGEST = 2**53
_GZIP = 16 + zlib.MAX_WBITS
_LAST = ("end", "stop")
_NEEDED = {
    "act": ("steps",),
    "tick": ("steps",),
    "ready": ("player",),
    "remove": ("player", "why"),
    "retime": ("duration_ms", "step_delay_ms"),
}
_PATCHED = {"state", "duration_ms", "ms_left", "step_delay_ms", "store", "shelves", "result"}
_VIEW_FIELDS = get_type_hints(MineView)
_STRANGER = "it names a miner who is not in the game"
_Cell = Literal["."]


class RecordingError(BadInput):
    """A file that is not a recording, or is damaged."""


class Header(TypedDict):
    """`view` is the mine at the start: the maze, the settings and where the miners stand."""

    format: str
    version: int
    rules: int
    seed: int
    view: MineView


class Step(TypedDict):
    """One action of one miner."""

    player: int
    request: Message
    reply: Percept


class Record(TypedDict):
    """One input at `t` ms of game time, and what it changed in the view.

    `act` has one step and `tick` any number. `ready` has `player`, `remove` has `player` and `why`,
    and `retime` has `duration_ms` and `step_delay_ms`. The last record is `end`, which may have
    `forfeits`, or `stop` if the round was cut off.
    """

    t: int
    input: Literal["act", "tick", "ready", "remove", "retime", "end", "stop"]
    steps: NotRequired[list[Step]]
    player: NotRequired[int]
    why: NotRequired[str]
    duration_ms: NotRequired[int]
    step_delay_ms: NotRequired[int]
    forfeits: NotRequired[dict[str, str]]
    patch: Message
    sha256: NotRequired[str]


class _MinerPatch(msgspec.Struct):
    player: int
    x: int = 0
    y: int = 0
    facing: Facing = "north"
    diamonds: int = 0
    hammer: int | None = None
    chisel: int | None = None
    say: str | None = None
    ready: bool = True
    state: MinerState = "in"
    draw: Message = {}


class Packer:
    """Turns a header and records into the bytes of a file, piece by piece."""

    def __init__(self) -> None:
        self._gzip = zlib.compressobj(wbits=_GZIP)
        self._digest = sha256()

    def add(self, line: Header | Record) -> bytes:
        fields: Message = dict(line)
        if fields.get("input") in _LAST:
            fields["sha256"] = self._digest.hexdigest()
        text = msgspec.json.encode(fields) + b"\n"
        self._digest.update(text)
        return self._gzip.compress(text)

    def flush(self) -> bytes:
        """What makes everything so far readable, should the file end here."""
        return self._gzip.flush(zlib.Z_SYNC_FLUSH)

    def finish(self) -> bytes:
        return self._gzip.flush()


class Reader:
    """Reads a recording once, gzipped or not, in constant memory. Raises RecordingError.

    One that was cut short is read up to the cut. `intact`, `cut_short` and `stopped` hold once it
    is read.
    """

    def __init__(self, file: BinaryIO, source: str) -> None:
        self.source = source
        self._longest = MAX_HEADER
        self._lines = self._split(_inflated(file, source))
        first = next(self._lines, b"")
        self.header = _header(first, source)
        self._digest = sha256(first + b"\n")
        miners = len(self.header["view"]["miners"])
        self._longest = min(MAX_RECORD + MAX_RECORD_A_MINER * miners, 2 * MAX_HEADER)
        self.intact = False
        self.cut_short = True
        self.stopped = False

    def __iter__(self) -> Iterator[Record]:
        decoder, start = msgspec.json.Decoder(Record), self.header["view"]
        players = {miner["player"] for miner in start["miners"]}
        for number, line in enumerate(self._lines, 2):
            try:
                record = decoder.decode(line)
                _check_input(players, record)
                _check_patch(start, players, record["patch"])
            except (ValueError, RecursionError, Refusal) as error:
                where = f"{self.source}:{number}"
                raise RecordingError(f"{where}: the record is damaged: {_cause(error)}") from None
            digest = record.pop("sha256", None)
            self.intact = digest is not None and digest == self._digest.hexdigest()
            self.cut_short = record["input"] not in _LAST
            self.stopped = record["input"] == "stop"
            self._digest.update(line + b"\n")
            if record["input"] == "end" and self._is_heat_without_forfeits:
                add_forfeits(record, forfeits_by_removal(upgraded(record["patch"]["result"])))
            yield record

    @property
    def _is_heat_without_forfeits(self) -> bool:
        """Version 2 did not note a heat's forfeits, but it has the removals that caused them."""
        return self.header["version"] == 2 and self.header["view"]["match"].startswith(HEAT_PREFIX)

    def _split(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        """A last line without its newline was still being written, and is left out."""
        rest, number, size = bytearray(), 1, 0
        for piece in pieces:
            if (size := size + len(piece)) > MAX_TEXT:
                raise RecordingError(f"{self.source}: the recording unpacks to more than 1 GiB")
            *ended, begun = piece.split(b"\n")
            for line in ended:
                yield bytes(rest) + line if rest else line
                rest.clear()
                number += 1
            rest += begun
            if len(rest) > self._longest:
                raise RecordingError(f"{self.source}:{number}: no recording has so long a line")


def action_in(step: Step) -> Action:
    """What a step's request asks for. Raises ValueError, but never for a Reader's step."""
    request = step["request"]
    detail = request.get("to") or request.get("item")
    action = ACTION_NAMED.get((str(request.get("op")), str(detail) if detail else None))
    if action is None:
        raise ValueError("a request is not an action")
    return action


def add_forfeits(end: Record, forfeits: dict[str, str]) -> None:
    """Changes an `end` record, and its result, in place."""
    if forfeits:
        end["forfeits"] = forfeits
        end["patch"]["result"] = with_forfeits(upgraded(end["patch"]["result"]), forfeits)


def upgraded(result: Message) -> MineResult:
    """A recorded result in today's shape. Version 1 has no times, so they break no ties."""
    if "winning_teams" not in result:
        teams = team_totals(msgspec.convert(result.get("miners"), list[MinerView]))
        result = result | {"teams": teams, "winning_teams": winning(teams)}
    return msgspec.convert(result, MineResult)


def _inflated(file: BinaryIO, source: str) -> Iterator[bytes]:
    data = file.read(_CHUNK)
    gzip = zlib.decompressobj(_GZIP) if data.startswith(b"\x1f\x8b") else None
    while data and not (gzip and gzip.eof):
        try:
            yield gzip.decompress(data, _CHUNK) if gzip else data
        except zlib.error:
            raise RecordingError(f"{source}: the recording is damaged: it does not unzip") from None
        data = (gzip and gzip.unconsumed_tail) or file.read(_CHUNK)
    if gzip and not gzip.eof:
        yield gzip.flush()


def _cause(error: Exception) -> str:
    if isinstance(error, msgspec.ValidationError):
        return ": ".join(filter(None, plain_words(error)))
    broken = isinstance(error, msgspec.DecodeError | RecursionError | UnicodeError)
    return "it is not JSON" if broken else str(error)


def _header(line: bytes, source: str) -> Header:
    try:
        fields = msgspec.json.decode(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise RecordingError(
            f"{source}: not a recording; mine-arena run --record and mine-server --record make them"
        )
    version = fields.get("version")
    if isinstance(version, int) and version > VERSION:
        raise RecordingError(
            f"{source}: recording version {version} is newer than this program, which reads "
            f"up to version {VERSION}; upgrade diamond-mine"
        )
    try:
        header = msgspec.convert(fields, Header)
        if header["version"] < 1:
            raise ValueError("there is no such version")
        view = header["view"]
        if len(view["rows"]) != view["height"] or {*map(len, view["rows"])} != {view["width"]}:
            raise ValueError("the rows do not agree with the width and height")
        _check_places(view, [(part["x"], part["y"]) for part in (view["store"], *view["miners"])])
        _check_range("duration_ms", view["duration_ms"], least=1)
        if len({miner["player"] for miner in view["miners"]}) < len(view["miners"]):
            raise ValueError("two miners have one number")
        if any("drawing" in miner for miner in view["miners"]):
            raise ValueError("a miner cannot start with a drawing")
    except ValueError as error:
        raise RecordingError(f"{source}:1: the header is damaged: {_cause(error)}") from None
    return header


def _check_input(players: set[int], record: Record) -> None:
    """Raise ValueError unless the record has what its kind needs, about miners of this game."""
    for field in _NEEDED.get(record["input"], ()):
        if field not in record:
            raise ValueError(f"{field} is missing")
    if record["input"] == "end" and not record["patch"].get("result"):
        raise ValueError("result is missing")
    _check_range("t", record["t"])
    _check_range("duration_ms", record.get("duration_ms", 1), least=1)
    if "player" in record and record["player"] not in players:
        raise ValueError(_STRANGER)
    for step in record.get("steps", ()):
        if step["player"] not in players:
            raise ValueError(_STRANGER)
        action_in(step)
        _check_range("diamonds", step["reply"]["diamonds"])


def _check_range(field: str, value: int, least: int = 0) -> None:
    if not least <= value <= _LARGEST:
        raise ValueError(f"{field} is out of range")


def _check_patch(start: MineView, players: set[int], patch: Message) -> None:
    """Raise ValueError unless the patch leaves a view that the screens can draw.

    What a later release may add is ignored.
    """
    for key, value in patch.items():
        if key == "cells":
            places = [cell[:2] for cell in msgspec.convert(value, list[tuple[int, int, _Cell]])]
        elif key == "miners":
            moves = msgspec.convert(value, list[_MinerPatch])
            places = [(miner.x, miner.y) for miner in moves]
            if not players.issuperset(miner.player for miner in moves):
                raise ValueError(_STRANGER)
            for change in value:
                if fixed := change.keys() & {"name", "team", "drawing"}:
                    raise ValueError(f"a patch cannot change {min(fixed)!r}")
                if "draw" in change:
                    change["draw"] = checked_draw(change["draw"], start["width"], start["height"])
        elif key == "result" and isinstance(value, dict):
            upgraded(value)
            continue
        elif key in _PATCHED:
            checked = msgspec.convert(value, _VIEW_FIELDS[key])
            places = [(checked["x"], checked["y"])] if key == "store" else []
        elif key in _VIEW_FIELDS or key == "gone":
            raise ValueError(f"a patch cannot change {key!r}")
        else:
            continue
        _check_places(start, places)


def _check_places(view: MineView, places: list[tuple[int, int]]) -> None:
    if not all(0 <= x < view["width"] and 0 <= y < view["height"] for x, y in places):
        raise ValueError("a place is outside the maze")
