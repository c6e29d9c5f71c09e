"""Makes a recording's records, by playing a round's inputs through a second copy of the mine.

The live game then pays only for its journal, and checking a recording is the same work again.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import cast

from diamondmine.mazes.maze import Maze
from diamondmine.protocol import RULES_VERSION, recording
from diamondmine.protocol.actions import FACINGS, Action
from diamondmine.protocol.annotation import Annotation
from diamondmine.protocol.recording import Header, Packer, Record, Step
from diamondmine.protocol.replies import Message, MineView, Percept
from diamondmine.server.games.journal import END, READY, REMOVE, RETIME, TICK, Entry, Journal
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.miner import Miner
from diamondmine.server.games.result import FORMER_WORDS, result_of
from diamondmine.server.games.view import Patcher

_RECORDED_SETTINGS = ("maze", "miners", "strategy", "seats", "clock", "sealed", "repeat")

Pace = Callable[[Iterable[Record]], Iterator[Record]]


def header_of(view: MineView, seed: int, version: int = recording.VERSION) -> Header:
    """The header for a round that starts as in this view."""
    settings = cast(Message, view["settings"])
    kept = {name: settings[name] for name in _RECORDED_SETTINGS}
    if settings.get("fair_play"):
        kept["fair_play"] = True
    start = cast(Message, view) | {"state": "running", "settings": kept}
    start.pop("totals", None)
    return {
        "format": recording.FORMAT,
        "version": version,
        "rules": RULES_VERSION,
        "seed": seed,
        "view": cast(MineView, start),
    }


def pack(header: Header, journal: Journal, pace: Pace = iter) -> bytes:
    """The whole file for a round that is over. The records pass through `pace` as they are made."""
    packer = Packer()
    records = pace(Transcript(header).records(journal.read(0, len(journal))))
    return b"".join([packer.add(header), *map(packer.add, records), packer.finish()])


class Transcript:
    def __init__(self, header: Header) -> None:
        view = header["view"]
        maze = Maze(tuple(view["rows"]), view["store"]["hammers"], view["store"]["chisels"])
        times = view["duration_ms"], view["step_delay_ms"]
        fair_play = view["settings"].get("fair_play", False)
        self.mine = Mine(maze, header["seed"], *times, fair_play)
        self.version = header["version"]
        for start in view["miners"]:
            place = start["x"], start["y"], FACINGS.index(start["facing"])
            who = start["player"], start["name"], start["team"]
            self.mine.add(Miner(*who, *place, ready=start["ready"]))
        self._lockstep = view["settings"]["clock"] == "lockstep"
        self._patcher = Patcher(self.mine, {})
        self._actions: dict[int, Action] = {}
        self._annotations: dict[int, Annotation] = {}

    def records(self, entries: Iterable[Entry]) -> Iterator[Record]:
        """Go on with more entries. Part of a tick is kept until the rest comes."""
        mine = self.mine
        for now, player, kind, note in entries:
            mine.advance(now)
            if kind == END:
                yield self._end(now, note if isinstance(note, dict) else {})
            elif kind == READY:
                mine.mark_ready(mine.miners[player])
                yield {"t": now, "input": "ready", "player": player, "patch": self._patch([player])}
            elif kind == REMOVE:
                why = str(note)
                mine.remove(mine.miners[player], why)
                patch = self._patch([player])
                yield {"t": now, "input": "remove", "player": player, "why": why, "patch": patch}
            elif kind == RETIME:
                assert isinstance(note, tuple) and not isinstance(note, Annotation)
                mine.retime(*note)
                yield {
                    "t": now,
                    "input": "retime",
                    "duration_ms": note[0],
                    "step_delay_ms": note[1],
                    "patch": self._patch([]),
                }
            elif kind == TICK:
                steps = self._steps(mine.tick(self._actions, self._annotations))
                patch = self._patch(step["player"] for step in steps)
                yield {"t": now, "input": "tick", "steps": steps, "patch": patch}
            else:
                self._actions[player] = action = Action(kind)
                if isinstance(note, Annotation):
                    self._annotations[player] = note if self.version > 1 else Annotation(note.say)
                if not self._lockstep:
                    reply = mine.act(mine.miners[player], action, self._annotations.get(player))
                    steps = self._steps({player: reply})
                    yield {"t": now, "input": "act", "steps": steps, "patch": self._patch([player])}

    def stop(self) -> Record:
        """The last record of a round that was cut off."""
        return {"t": self.mine.now, "input": "stop", "patch": {}}

    def _end(self, now: int, forfeits: dict[str, str]) -> Record:
        self.mine.declare_forfeits(forfeits)
        over = {"state": "over", "result": self._result()}
        end: Record = {"t": now, "input": "end", "patch": self._patcher.patch(over, ())}
        return end | {"forfeits": forfeits} if forfeits else end

    def _result(self) -> Message:
        """The result as this version of the format has it."""
        result = cast(Message, result_of(self.mine))
        if self.version < 3:
            for miner in result["miners"]:
                if miner["state"] == "in":
                    miner["why"] = FORMER_WORDS.get(miner["why"], miner["why"])
        if self.version == 1:
            del result["winning_teams"]
            teams = {team["team"]: team for team in result["teams"]}
            joined = dict.fromkeys(m["team"] for m in result["miners"] if m["team"] is not None)
            fields = ("team", "mined", "carried_out", "out")
            result["teams"] = [{key: teams[name][key] for key in fields} for name in joined]
        return result

    def _steps(self, replies: dict[int, Percept]) -> list[Step]:
        steps: list[Step] = []
        for player, reply in replies.items():
            request: Message = self._actions.pop(player).request()
            if annotation := self._annotations.pop(player, None):
                request |= {k: v for k, v in annotation._asdict().items() if v is not None}
            steps.append({"player": player, "request": request, "reply": reply})
        return steps

    def _patch(self, players: Iterable[int]) -> Message:
        return self._patcher.patch({}, [self.mine.miners[player] for player in players])
