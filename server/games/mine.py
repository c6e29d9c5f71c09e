"""The rules of Diamond Mine: one round, from the placing of the miners to the end."""

from collections.abc import Mapping
from itertools import islice
from typing import Any, Literal, cast

from diamondmine.mazes.maze import Maze
from diamondmine.protocol.actions import (
    FACINGS,
    LEFT,
    LOOK,
    MINE,
    MOVE,
    RETURN_CHISEL,
    RETURN_HAMMER,
    RIGHT,
    TAKE_CHISEL,
    TAKE_HAMMER,
    WAIT,
    Action,
)
from diamondmine.protocol.annotation import Annotation, Drawing
from diamondmine.protocol.chance import stream
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Briefing, ClockName, Message, Percept
from diamondmine.server.games import journal as inputs
from diamondmine.server.games.journal import Journal
from diamondmine.server.games.miner import Miner
from diamondmine.server.games.side import Side
from diamondmine.server.games.store import CHISEL, HAMMER, Store

_ROCK, _EMPTY, _DIAMOND, _STORE, _EXIT, _MINER = b"#.*SEM"
_DX, _DY = (0, 1, 0, -1), (-1, 0, 1, 0)
_TOOLS = ("hammer", "chisel")
_AHEAD = {
    _ROCK: ("rock", "There is rock ahead."),
    _EMPTY: ("empty", "The cell ahead is empty."),
    _DIAMOND: ("diamond", "There is a diamond ahead."),
    _STORE: ("store", "The store is ahead."),
    _EXIT: ("exit", "The exit is ahead."),
    _MINER: ("miner", "There is a miner ahead."),
}


def _refused(code: str, message: str, ahead: int | None = None) -> Message:
    outcome = Refusal(code, message).reply()
    return outcome if ahead is None else outcome | {"ahead": _AHEAD[ahead][0]}


def _refused_by_cell(code: str, cure: str) -> dict[int, Message]:
    return {cell: _refused(code, f"{text}{cure}", cell) for cell, (_, text) in _AHEAD.items()}


# What an action adds to the percept. Made once, since most of a game is spent here.
_SEEN: dict[int, Message] = {cell: {"ahead": name} for cell, (name, _) in _AHEAD.items()}
_BLOCKED = _refused_by_cell("blocked", "")
_BLOCKED[_EXIT]["message"] += " Leave by it with exit, not move."
_NO_DIAMOND = _refused_by_cell("no_diamond", " Face a diamond to mine it.")
_NO_EXIT = _refused_by_cell("no_exit", " Face the exit to leave.")
_NO_TOOLS = _refused("no_tools", "Mining takes a hammer and a chisel from the store.", _DIAMOND)
_BROKEN = _refused("tool_broken", "A tool is broken. Return it to the store.", _DIAMOND)
_HOLDING = _refused("holding_tools", "Return your tools to the store before you leave.", _EXIT)
_NOT_IN_STORE = _refused("not_in_store", "Tools are taken and returned inside the store.")


def duration_ms(minutes: float) -> int:
    return max(1, round(minutes * 60_000))


def check_clock(clock: ClockName, step_delay_ms: int) -> None:
    if clock == "lockstep" and step_delay_ms == 0:
        raise Refusal("bad_request", "step_delay_ms must be 1 or more on the lockstep clock.")


class Mine:
    """The caller says when things happen, with `advance` and `act` or with `tick`.

    Only a miner who is `in` may act, and only while `reason` is None. Under fair play, teams
    share nothing but the diamonds.
    """

    # The teams that come last whatever they did, each with the reason.
    forfeits: Mapping[str, str] = {}

    def __init__(
        self, maze: Maze, seed: int, duration_ms: int, step_delay_ms: int, fair_play: bool = False
    ) -> None:
        self.maze = maze
        self.seed = seed
        self.duration_ms = duration_ms
        self.step_delay_ms = step_delay_ms
        self.fair_play = fair_play
        self.now = 0
        self.reason: Literal["time", "empty"] | None = None
        self.miners: dict[int, Miner] = {}
        self.inside = 0
        # By team. The classic game has just the side None, whose store is also `store`.
        self.sides: dict[str | None, Side] = {}
        self.store = self._side_of(None).store
        # Where each mined diamond was, in order.
        self.dug: list[tuple[int, int]] = []
        self.journal: Journal | None = None
        self._order = stream(seed, "order of teams")
        # The stores that have a tool to mend.
        self._mending: set[Store] = set()
        # A border of rock spares every action a check of the edges.
        self._stride = stride = maze.width + 2
        border = "#" * (stride + 1)
        self._grid = bytearray((border + "##".join(maze.rows) + border).encode())
        self._steps = (-stride, 1, stride, -1)
        self._store_cell = self._grid.index(_STORE)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "sides" not in state:
            # Pickled by release 0.1.0, which marked the miners in the grid.
            occupied = {cell for cell, mark in enumerate(self._grid) if mark == _MINER}
            self.fair_play, self.sides = False, {None: Side(self.store, self._order, occupied)}
            self._grid, self._mending = self._grid.replace(b"M", b"."), {self.store}
            for miner in self.miners.values():
                miner.side, miner.drawing, miner.left_at = self.sides[None], None, self.now

    def add(self, miner: Miner) -> None:
        """Put a miner on its start, an empty cell, before the round begins."""
        assert miner.team is not None or not self.fair_play, "fair play needs teams"
        self.miners[miner.player] = miner
        miner.side = self._side_of(miner.team if self.fair_play else None)
        miner.side.occupied.add(self._cell(miner))
        miner.seen[self._cell(miner)] = None
        self.inside += 1

    def withdraw(self, miner: Miner) -> None:
        """Undo `add`."""
        del self.miners[miner.player]
        self._vacate(miner)
        if self.fair_play and not miner.side.occupied:
            del self.sides[miner.team]

    def advance(self, now: int) -> None:
        """Let game time pass until `now`."""
        if now >= self.duration_ms:
            self.now = max(self.now, self.duration_ms)
            self._end("time")
        elif now > self.now:
            self.now = now
        if self._mending:
            for store in list(self._mending):
                store.mend_until(self.now)
                if not store.mending:
                    self._mending.remove(store)

    def act(self, miner: Miner, action: Action, annotation: Annotation | None = None) -> Percept:
        """One action on the real clock."""
        outcome = self._perform(miner, action, annotation)
        if not self.inside:
            self._end("empty")
        return self.percept(miner, outcome)

    def tick(
        self, actions: Mapping[int, Action], annotations: Mapping[int, Annotation] | None = None
    ) -> dict[int, Percept]:
        """One tick of the lockstep clock. The actions, annotations and replies are by player."""
        players, inside = sorted(actions), self.inside
        miners, annotated = self.miners, annotations or {}
        outcomes = {
            player: self._perform(miners[player], actions[player], annotated.get(player))
            for player in self._in_order(players)
        }
        self._note(0, inputs.TICK)
        later = self.now + self.step_delay_ms
        if self.inside < inside:
            for player in players:
                if miners[player].state == "out":
                    miners[player].left_at = min(later, self.duration_ms)
        if not self.inside:
            self.now = min(later, self.duration_ms)
            self._end("empty")
        self.advance(later)
        return {player: self.percept(miners[player], outcomes[player]) for player in players}

    def mark_ready(self, miner: Miner) -> None:
        self._note(miner.player, inputs.READY)
        miner.ready = True

    def remove(self, miner: Miner, why: str) -> None:
        """Take a miner out of the game. Its tools go back, and its diamonds still count."""
        self._note(miner.player, inputs.REMOVE, why)
        for kind, uses in enumerate(miner.tools):
            if uses is not None:
                self._take_back(miner, kind, uses)
        miner.tools = [None, None]
        miner.state, miner.why = "removed", why
        self._vacate(miner)
        if not self.inside:
            self._end("empty")

    def declare_forfeits(self, forfeits: dict[str, str]) -> None:
        """Call once the round is over."""
        self.forfeits = forfeits
        if self.journal is not None:
            self.journal.note_forfeits(forfeits)

    def retime(self, duration_ms: int, step_delay_ms: int) -> None:
        self._note(0, inputs.RETIME, (duration_ms, step_delay_ms))
        self.duration_ms, self.step_delay_ms = duration_ms, step_delay_ms
        self.advance(self.now)

    @property
    def ms_left(self) -> int:
        return max(0, self.duration_ms - self.now)

    def percept(self, miner: Miner, outcome: Message | None = None) -> Percept:
        x, y, (hammer, chisel) = miner.x, miner.y, miner.tools
        left = self.duration_ms - self.now
        percept: Percept = {
            "ok": True,
            "x": x,
            "y": y,
            "facing": FACINGS[miner.facing],
            "ms_left": left if left > 0 else 0,
            "step_delay_ms": self.step_delay_ms,
            "diamonds": miner.diamonds,
            "hammer": hammer,
            "chisel": chisel,
        }
        if (y + 1) * self._stride + x + 1 == self._store_cell and miner.state == "in":
            hammers, chisels = miner.side.store.shelves
            percept["stock"] = {"hammers": len(hammers), "chisels": len(chisels)}
        if outcome:
            percept.update(outcome)  # type: ignore[typeddict-item]
        return percept

    @property
    def bytes_used(self) -> int:
        """About how much memory the miners take, with all that they have seen and drawn."""
        miners = self.miners.values()
        drawn = sum(miner.drawing.size for miner in miners if miner.drawing)
        return 2000 * len(miners) + 80 * sum(len(miner.seen) for miner in miners) + 300 * drawn

    def briefing(self, miner: Miner, round: int, clock: ClockName) -> Briefing:
        size = {"width": self.maze.width, "height": self.maze.height}
        rest = {"store": list(self.maze.store), "round": round, "clock": clock}
        return cast(Briefing, {**self.percept(miner), **size, **rest})

    def rows(self) -> list[str]:
        """The maze as it is now."""
        text, stride = self._grid.decode(), self._stride
        starts = range(stride + 1, len(text) - stride, stride)
        return [text[start : start + stride - 2] for start in starts]

    def seen(self, miner: Miner, since: int, most: int) -> list[list[int]]:
        """The cells that a miner has stood on or tried, in order, without the first `since`."""
        cells = (divmod(cell, self._stride) for cell in islice(miner.seen, since, since + most))
        return [[x - 1, y - 1] for y, x in cells]

    def found_exit(self, miner: Miner) -> bool:
        x, y = self.maze.exit
        return (y + 1) * self._stride + x + 1 in miner.seen

    def _side_of(self, team: str | None) -> Side:
        if team not in self.sides:
            # Every side has the same luck, and draws on it alone.
            store = Store(self.maze.hammers, self.maze.chisels, stream(self.seed, "mending"))
            self.sides[team] = Side(store, stream(self.seed, "order"))
        return self.sides[team]

    def _in_order(self, players: list[int]) -> list[int]:
        """The order within a team is drawn apart from that of the teams, so no rival sways it."""
        if not self.fair_play:
            draw = self.sides[None].order.random
            return sorted(players, key=lambda _: draw())
        turns = {side: self._order.random() for side in self.sides.values()}
        sides = {player: self.miners[player].side for player in players}
        return sorted(players, key=lambda p: (turns[sides[p]], sides[p].order.random()))

    def _perform(
        self, miner: Miner, action: Action, annotation: Annotation | None
    ) -> Message | None:
        if self.journal is not None:
            self.journal.add(self.now, miner.player, action, annotation)
        if annotation is not None:
            if annotation.say is not None:
                miner.say = annotation.say or None
            if annotation.draw:
                miner.drawing = miner.drawing or Drawing()
                miner.drawing.apply(annotation.draw)
        miner.actions += 1
        facing = miner.facing
        if action is LEFT or action is RIGHT:
            miner.facing = (facing + (1 if action is RIGHT else 3)) % 4
            return None
        if action is WAIT:
            return None
        here = (miner.y + 1) * self._stride + miner.x + 1
        if action is TAKE_HAMMER or action is TAKE_CHISEL:
            return self._take(miner, here, HAMMER if action is TAKE_HAMMER else CHISEL)
        if action is RETURN_HAMMER or action is RETURN_CHISEL:
            return self._return(miner, here, HAMMER if action is RETURN_HAMMER else CHISEL)

        occupied, there = miner.side.occupied, here + self._steps[facing]
        ahead = _MINER if there in occupied else self._grid[there]
        miner.seen[there] = None
        if action is MOVE:
            if ahead == _EMPTY:
                occupied.add(there)
            elif ahead != _STORE:
                miner.jammed += ahead == _MINER
                return _BLOCKED[ahead]
            miner.jammed = 0
            occupied.discard(here)
            miner.x += _DX[facing]
            miner.y += _DY[facing]
            return None
        if action is LOOK:
            return _SEEN[ahead]
        if action is MINE:
            return self._mine(miner, there) if ahead == _DIAMOND else _NO_DIAMOND[ahead]
        return self._exit(miner) if ahead == _EXIT else _NO_EXIT[ahead]

    def _mine(self, miner: Miner, there: int) -> Message | None:
        hammer, chisel = miner.tools
        if hammer is None or chisel is None:
            return _NO_TOOLS
        if not (hammer and chisel):
            return _BROKEN
        miner.tools = [hammer - 1, chisel - 1]
        miner.diamonds += 1
        self._grid[there] = _EMPTY
        self.dug.append((miner.x + _DX[miner.facing], miner.y + _DY[miner.facing]))
        return None

    def _take(self, miner: Miner, here: int, kind: int) -> Message | None:
        if here != self._store_cell:
            return _NOT_IN_STORE
        if miner.tools[kind] is not None:
            return _refused("already_holding", f"You already hold a {_TOOLS[kind]}.")
        if not miner.side.store.shelves[kind]:
            return _refused("out_of_stock", f"No {_TOOLS[kind]} is on the shelf. Try again later.")
        miner.tools[kind] = miner.side.store.shelves[kind].pop()
        return None

    def _return(self, miner: Miner, here: int, kind: int) -> Message | None:
        if here != self._store_cell:
            return _NOT_IN_STORE
        uses = miner.tools[kind]
        if uses is None:
            return _refused("not_holding", f"You hold no {_TOOLS[kind]}.")
        miner.tools[kind] = None
        self._take_back(miner, kind, uses)
        return None

    def _take_back(self, miner: Miner, kind: int, uses: int) -> None:
        miner.side.store.take_back(kind, uses, self.now)
        self._mending.add(miner.side.store)

    def _exit(self, miner: Miner) -> Message | None:
        if miner.tools != [None, None]:
            return _HOLDING
        miner.state, miner.left_at = "out", self.now
        self._vacate(miner)
        return None

    def _cell(self, miner: Miner) -> int:
        return (miner.y + 1) * self._stride + miner.x + 1

    def _vacate(self, miner: Miner) -> None:
        miner.side.occupied.discard(self._cell(miner))
        self.inside -= 1

    def _end(self, reason: Literal["time", "empty"]) -> None:
        if self.reason is None:
            self.reason = reason
            self._note(0, inputs.END)

    def _note(self, player: int, kind: int, note: inputs.Note | None = None) -> None:
        if self.journal is not None:
            self.journal.add(self.now, player, kind, note)
