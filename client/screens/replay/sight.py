"""What one miner of a recording had seen and been told, from its replies alone."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from diamondmine.client.screens.mine.picture import STRANGER, UNKNOWN
from diamondmine.client.screens.replay.reel import Reel, TimedStep
from diamondmine.protocol.actions import OFFSETS
from diamondmine.protocol.recording import Step
from diamondmine.protocol.text import printable

_CELLS = {"empty": ".", "rock": "#", "diamond": "*", "miner": STRANGER, "store": "S", "exit": "E"}
_MOST_RUNS = 80


class Run(NamedTuple):
    """Steps in a row that read the same, since a stuck bot repeats. `ms` is the last one's."""

    words: str
    times: int
    ms: int
    ok: bool


@dataclass
class Knowledge:
    """`rows` has each cell as it was last seen, and `message` is that of the latest reply."""

    position: int
    rows: list[str]
    runs: list[Run]
    message: str | None = None
    stranger: tuple[int, int] | None = None

    def copy(self) -> "Knowledge":
        return replace(self, rows=self.rows.copy(), runs=self.runs.copy())

    def learn(self, timed: TimedStep) -> None:
        request, reply = timed.step["request"], timed.step["reply"]
        here, (east, south) = (reply["x"], reply["y"]), OFFSETS[reply["facing"]]
        ahead = reply["x"] + east, reply["y"] + south
        if self.stranger:
            self.mark(*self.stranger, ".")
        self.stranger = ahead if reply.get("ahead") == "miner" else None
        self.mark(*here, ".")
        if "ahead" in reply:
            self.mark(*ahead, _CELLS[reply["ahead"]])
        elif reply["ok"] and request.get("item") == "diamond":
            self.mark(*ahead, ".")
        elif reply["ok"] and request.get("op") == "exit":
            self.mark(*ahead, "E")
        words, runs = brief(timed.step), self.runs
        earlier = runs.pop().times if runs and runs[-1].words == words else 0
        runs.append(Run(words, earlier + 1, timed.ms, reply["ok"]))
        del runs[:-_MOST_RUNS]
        self.message = reply.get("message")

    def mark(self, x: int, y: int, cell: str) -> None:
        """The store and the exit never change."""
        if 0 <= y < len(self.rows) and 0 <= x < len(row := self.rows[y]) and row[x] not in "SE":
            self.rows[y] = row if row[x] == cell else row[:x] + cell + row[x + 1 :]


class Sight:
    def __init__(self, reel: Reel, player: int) -> None:
        self._reel, self.player = reel, player
        view = reel.opening
        miner = next(miner for miner in view["miners"] if miner["player"] == player)
        self._now = Knowledge(0, [UNKNOWN * view["width"]] * view["height"], [])
        self._now.mark(view["store"]["x"], view["store"]["y"], "S")
        self._now.mark(miner["x"], miner["y"], ".")
        # One for each stretch of the reel, so that going back costs no more than a stretch.
        self._kept = [self._now.copy()]

    def at(self, position: int) -> Knowledge:
        kept = next(kept for kept in reversed(self._kept) if kept.position <= position)
        if not kept.position <= self._now.position <= position:
            self._now = kept.copy()
        now = self._now
        for timed in self._reel.steps(self.player, now.position, position):
            if (start := self._reel.stretch_start(timed.position - 1)) > self._kept[-1].position:
                now.position = start
                self._kept.append(now.copy())
            now.learn(timed)
        now.position = position
        return now


def brief(step: Step) -> str:
    """`move → blocked: rock`."""
    request, reply = step["request"], step["reply"]
    op = str(request.get("op", ""))
    asked = f"{op} {request.get('to') or request.get('item') or ''}".strip()
    if not reply["ok"]:
        answer = ": ".join(filter(None, (reply.get("error"), reply.get("ahead"))))
    else:
        known = {"move": f"{reply['x']}, {reply['y']}", "turn": reply["facing"]}
        answer = reply.get("ahead") or known.get(op, "ok")
    missed = f" ({reply['missed']} missed)" if "missed" in reply else ""
    return printable(f"{asked} → {answer}{missed}", 80)
