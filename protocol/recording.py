"""The recording format: gzipped JSON Lines, a header and then one record for each input."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, NotRequired, TypedDict

import msgspec

from diamondmine.protocol.actions import Facing
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Message, MinerState, MineView, Percept
from diamondmine.protocol.view import patched

FORMAT = "diamond-mine-recording"
VERSION = 1
SUFFIX = ".mine"

_GZIP = 16 + zlib.MAX_WBITS
_MAX_TEXT = 2**30
_LAST = ("end", "stop")
_PATCHED = {"state", "duration_ms", "ms_left", "step_delay_ms", "store", "result"}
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
    request: dict[str, str]
    reply: Percept


class Record(TypedDict):
    """One input at `t` ms of game time, and what it changed in the view.

    `act` has one step and `tick` any number. `ready` has `player`, `remove` has `player` and `why`,
    and `retime` has `duration_ms` and `step_delay_ms`. The last record is `end`, or `stop` if the
    round was cut off.
    """

    t: int
    input: Literal["act", "tick", "ready", "remove", "retime", "end", "stop"]
    steps: NotRequired[list[Step]]
    player: NotRequired[int]
    why: NotRequired[str]
    duration_ms: NotRequired[int]
    step_delay_ms: NotRequired[int]
    patch: Message


class _MinerPatch(msgspec.Struct, forbid_unknown_fields=True):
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


@dataclass(frozen=True)
class Recording:
    header: Header
    records: list[Record]
    # Whether the last line has the digest of all those before it.
    intact: bool = False

    @property
    def cut_short(self) -> bool:
        return not self.records or self.records[-1]["input"] not in _LAST

    def views(self) -> Iterator[MineView]:
        """The view at the start, and after each record."""
        view = self.header["view"]
        yield view
        for record in self.records:
            view = patched(view, record["patch"])
            yield view


def unpack(data: bytes, source: str) -> Recording:
    """Read a recording, gzipped or not. One that was cut short is read up to the cut."""
    # The last piece is empty, or the line that was being written.
    *lines, _ = _inflate(data, source).split(b"\n")
    header = _header(lines[0] if lines else b"", source)
    decoder = msgspec.json.Decoder(Record)
    players = {miner["player"] for miner in header["view"]["miners"]}
    records = []
    for number, line in enumerate(lines[1:], 2):
        try:
            record = decoder.decode(line)
            _check_patch(header["view"], players, record["patch"])
        except (ValueError, RecursionError) as error:
            raise RecordingError(f"{source}:{number}: the record is damaged: {error}") from None
        records.append(record)
    digest = sha256(b"\n".join(lines[:-1]) + b"\n").hexdigest()
    return Recording(header, records, msgspec.json.decode(lines[-1]).get("sha256") == digest)


def _inflate(data: bytes, source: str) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    gzip = zlib.decompressobj(_GZIP)
    try:
        text = gzip.decompress(data, _MAX_TEXT)
    except zlib.error as error:
        raise RecordingError(f"{source}: the recording is damaged: {error}") from None
    if gzip.unconsumed_tail:
        raise RecordingError(f"{source}: the recording unpacks to more than 1 GiB")
    return text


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
            f"version {VERSION}; upgrade diamond-mine"
        )
    try:
        header = msgspec.convert(fields, Header)
        view = header["view"]
        if len(view["rows"]) != view["height"] or {*map(len, view["rows"])} != {view["width"]}:
            raise ValueError("the rows do not agree with the width and height")
        _check_places(view, [(part["x"], part["y"]) for part in (view["store"], *view["miners"])])
    except ValueError as error:
        raise RecordingError(f"{source}:1: the header is damaged: {error}") from None
    return header


def _check_patch(start: MineView, players: set[int], patch: Message) -> None:
    """Raise ValueError unless the patch leaves a view that the screens can draw."""
    for key, value in patch.items():
        if key == "cells":
            places = [cell[:2] for cell in msgspec.convert(value, list[tuple[int, int, _Cell]])]
        elif key == "miners":
            moves = msgspec.convert(value, list[_MinerPatch])
            places = [(miner.x, miner.y) for miner in moves]
            if not players.issuperset(miner.player for miner in moves):
                raise ValueError("it names a miner who is not in the game")
        elif key in _PATCHED:
            checked = msgspec.convert(value, MineView.__annotations__[key])
            places = [(checked["x"], checked["y"])] if key == "store" else []
        else:
            raise ValueError(f"a patch cannot change {key[:40]!r}")
        _check_places(start, places)


def _check_places(view: MineView, places: list[tuple[int, int]]) -> None:
    if not all(0 <= x < view["width"] and 0 <= y < view["height"] for x, y in places):
        raise ValueError("a place is outside the maze")
