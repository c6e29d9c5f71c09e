"""Makes a recording's records, by playing a round's inputs through a second copy of the mine.

The live game then pays only for its journal, and checking a recording is the same work again.
"""

from collections.abc import Iterable, Iterator

from diamondmine.mazes.maze import Maze
from diamondmine.protocol import RULES_VERSION, recording
from diamondmine.protocol.actions import FACINGS, Action
from diamondmine.protocol.recording import Header, Packer, Record, Step
from diamondmine.protocol.replies import Message, MineView, Percept
from diamondmine.server.games.journal import END, READY, REMOVE, RETIME, TICK, Entry, Journal
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.miner import Miner
from diamondmine.server.games.result import result_of
from diamondmine.server.games.view import Patcher


def header_of(view: MineView, seed: int) -> Header:
    """The header for a round that starts as in this view."""
    start = view.copy()
    start["state"] = "running"
    return {
        "format": recording.FORMAT,
        "version": recording.VERSION,
        "rules": RULES_VERSION,
        "seed": seed,
        "view": start,
    }


def pack(header: Header, journal: Journal) -> bytes:
    """The whole file for a round that is over."""
    packer = Packer()
    records = Transcript(header).records(journal.read(0, len(journal)))
    return b"".join([packer.add(header), *map(packer.add, records), packer.finish()])


class Transcript:
    def __init__(self, header: Header) -> None:
        view = header["view"]
        maze = Maze(tuple(view["rows"]), view["store"]["hammers"], view["store"]["chisels"])
        self.mine = Mine(maze, header["seed"], view["duration_ms"], view["step_delay_ms"])
        for start in view["miners"]:
            place = start["x"], start["y"], FACINGS.index(start["facing"])
            who = start["player"], start["name"], start["team"]
            self.mine.add(Miner(*who, *place, ready=start["ready"]))
        self._lockstep = view["settings"]["clock"] == "lockstep"
        self._patcher = Patcher(self.mine, {})
        self._actions: dict[int, Action] = {}
        self._says: dict[int, str] = {}

    def records(self, entries: Iterable[Entry]) -> Iterator[Record]:
        """Go on with more entries. Part of a tick is kept until the rest comes."""
        mine = self.mine
        for now, player, kind, note in entries:
            mine.advance(now)
            if kind == END:
                over = {"state": "over", "result": result_of(mine)}
                yield {"t": now, "input": "end", "patch": self._patcher.patch(over, ())}
            elif kind == READY:
                mine.mark_ready(mine.miners[player])
                yield {"t": now, "input": "ready", "player": player, "patch": self._patch([player])}
            elif kind == REMOVE:
                why = str(note)
                mine.remove(mine.miners[player], why)
                patch = self._patch([player])
                yield {"t": now, "input": "remove", "player": player, "why": why, "patch": patch}
            elif kind == RETIME:
                assert isinstance(note, tuple)
                mine.retime(*note)
                yield {
                    "t": now,
                    "input": "retime",
                    "duration_ms": note[0],
                    "step_delay_ms": note[1],
                    "patch": self._patch([]),
                }
            elif kind == TICK:
                steps = self._steps(mine.tick(self._actions, self._says))
                patch = self._patch(step["player"] for step in steps)
                yield {"t": now, "input": "tick", "steps": steps, "patch": patch}
            else:
                self._actions[player] = action = Action(kind)
                if isinstance(note, str):
                    self._says[player] = note
                if not self._lockstep:
                    reply = mine.act(mine.miners[player], action, self._says.get(player))
                    steps = self._steps({player: reply})
                    yield {"t": now, "input": "act", "steps": steps, "patch": self._patch([player])}

    def stop(self) -> Record:
        """The last record of a round that was cut off."""
        return {"t": self.mine.now, "input": "stop", "patch": {}}

    def _steps(self, replies: dict[int, Percept]) -> list[Step]:
        steps: list[Step] = []
        for player, reply in replies.items():
            request = self._actions.pop(player).request()
            if player in self._says:
                request["say"] = self._says.pop(player)
            steps.append({"player": player, "request": request, "reply": reply})
        return steps

    def _patch(self, players: Iterable[int]) -> Message:
        return self._patcher.patch({}, [self.mine.miners[player] for player in players])
