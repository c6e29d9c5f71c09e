"""Plays a recording's inputs through the rules again, and finds the first line that differs."""

import json
from collections.abc import Callable, Iterator
from typing import Any, cast

from diamondmine.mazes.limits import MAX_TOOLS
from diamondmine.mazes.maze import EMPTY, EXIT, STORE
from diamondmine.protocol import RULES_VERSION
from diamondmine.protocol.annotation import Annotation, checked_draw
from diamondmine.protocol.errors import BadInput, MineError, Refusal
from diamondmine.protocol.recording import Header, Reader, Record, Step, action_in
from diamondmine.protocol.replies import Message
from diamondmine.protocol.text import printable
from diamondmine.server.games.journal import END, READY, REMOVE, RETIME, TICK, Entry
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.transcript import Transcript, header_of
from diamondmine.server.games.view import view_of

_ABSENT = object()


class Altered(MineError):
    """A recording that the rules could not have made."""


class _Breach(Exception):
    """The text says which rule a line breaks."""


def audit(
    recording: Reader, source: str, hear: Callable[[Record], None] = lambda record: None
) -> Mine:
    """The mine as the last record leaves it. `hear` gets each true record. Raises Altered."""
    header = recording.header
    if header["rules"] != RULES_VERSION:
        raise BadInput(
            f"{source}: it was played under rules version {header['rules']}, and this program has "
            f"version {RULES_VERSION}; verify it with the release that made it"
        )
    line = 1
    try:
        replay = _Replay(header)
        for record in recording:
            line += 1
            replay.check(record)
            hear(record)
        # The rules cannot tell an edit that leaves a lawful game, such as another title.
        _require(recording.cut_short or recording.intact, "its lines do not match its digest")
    except _Breach as breach:
        raise Altered(f"{source}:{line}: the recording was altered: {breach}") from None
    return replay.mine


class _Replay:
    def __init__(self, header: Header) -> None:
        _check_start(header)
        view = header["view"]
        self._transcript = Transcript(header)
        self.mine = self._transcript.mine
        heading = cast(Message, view) | {"result": None, "notice": None}
        _compare(header, header_of(view_of(self.mine, heading), header["seed"], header["version"]))
        self._lockstep = view["settings"]["clock"] == "lockstep"
        self._acted_at: dict[int, int] = {}
        self._finished = False

    def check(self, record: Record) -> None:
        mine, kind, now = self.mine, record["input"], record["t"]
        _require(not self._finished, "it goes on after its end")
        self._finished = kind in ("end", "stop")
        if not (self._lockstep or mine.reason or kind == "stop"):
            mine.advance(now)
        _require(now == mine.now, f"t is {now}, but game time is {mine.now}")
        if kind == "end":
            _require(mine.reason is not None, "it ends while the game is still going")
        else:
            _require(mine.reason is None, "it plays on after the game is over")
        if kind == "stop":
            _compare(record, self._transcript.stop())
        else:
            (played,) = self._transcript.records(list(self._entries(record)))
            _compare(record, played)

    def _entries(self, record: Record) -> Iterator[Entry]:
        now, kind = record["t"], record["input"]
        if kind == "end":
            yield now, 0, END, record.get("forfeits")
        elif kind == "ready":
            yield now, record["player"], READY, None
        elif kind == "remove":
            yield now, self._inside(record["player"]), REMOVE, record["why"]
        elif kind == "retime":
            times = record["duration_ms"], record["step_delay_ms"]
            _check_times(*times, self._lockstep)
            yield now, 0, RETIME, times
        else:
            steps = record["steps"]
            _require((kind == "tick") == self._lockstep, f"{kind} belongs to the other clock")
            _require(self._lockstep or len(steps) == 1, "an act must have one step")
            yield from (self._entry(now, step) for step in steps)
            if self._lockstep:
                yield now, 0, TICK, None

    def _entry(self, now: int, step: Step) -> Entry:
        player, request = self._inside(step["player"]), step["request"]
        say, draw, maze = request.get("say"), request.get("draw"), self.mine.maze
        if not isinstance(say, str | None):
            raise _Breach(f"{_shown(request)} is not an action")
        try:
            draw = None if draw is None else checked_draw(draw, maze.width, maze.height)
        except Refusal as refusal:
            raise _Breach(refusal.message) from None
        _require(self.mine.miners[player].ready, f"player {player} acts before it is ready")
        if not self._lockstep:
            rested = self._acted_at.get(player, -(2**63)) + self.mine.step_delay_ms <= now
            _require(rested, f"player {player} acts before its pause is over")
            self._acted_at[player] = now
        return now, player, action_in(step), Annotation(say, draw)

    def _inside(self, player: int) -> int:
        _require(self.mine.miners[player].state == "in", f"player {player} is not in the maze")
        return player


def _check_start(header: Header) -> None:
    """What the rules take for granted."""
    view = header["view"]
    cells = "".join(view["rows"])
    _require(set(cells) <= set("#.*SE"), "the maze has a cell of no known kind")
    _require(cells.count(STORE) == cells.count(EXIT) == 1, "a maze has one store and one exit")
    tools = view["store"]["hammers"], view["store"]["chisels"]
    _require(all(0 <= count <= MAX_TOOLS for count in tools), "a count of tools is out of range")
    _check_times(
        view["duration_ms"], view["step_delay_ms"], view["settings"]["clock"] == "lockstep"
    )
    fair_play = view["settings"].get("fair_play")
    sides: dict[str | None, list[tuple[int, int, str]]] = {}
    for miner in view["miners"]:
        start = miner["x"], miner["y"], miner["facing"]
        sides.setdefault(miner["team"] if fair_play else None, []).append(start)
    _require(not (fair_play and None in sides), "under fair play every miner has a team")
    longest = max(sides.values(), key=len, default=[])
    places = {(x, y) for x, y, _ in longest}
    _require(
        len(places) == len(longest) and all(view["rows"][y][x] == EMPTY for x, y in places),
        "miners must start on empty cells, one each",
    )
    alike = all(starts == longest[: len(starts)] for starts in sides.values())
    _require(alike, "under fair play every team has the same starts")


def _check_times(duration_ms: int, step_delay_ms: int, lockstep: bool) -> None:
    _require(duration_ms > 0 and step_delay_ms >= lockstep, "a duration or delay is out of range")


def _require(holds: bool, breach: str) -> None:
    if not holds:
        raise _Breach(breach)


def _compare(recorded: Any, played: Any, path: str = "") -> None:
    if recorded == played:
        return
    if isinstance(recorded, dict) and isinstance(played, dict):
        for key in played | recorded:
            _compare(recorded.get(key, _ABSENT), played.get(key, _ABSENT), f"{path}.{key}")
    elif isinstance(recorded, list) and isinstance(played, list) and len(recorded) == len(played):
        for index, pair in enumerate(zip(recorded, played, strict=True)):
            _compare(*pair, f"{path}[{index}]")
    where = printable(path.lstrip("."), 80)
    raise _Breach(f"{where} is {_shown(recorded)}, but the rules give {_shown(played)}")


def _shown(value: object) -> str:
    return "nothing" if value is _ABSENT else printable(json.dumps(value), 80)
