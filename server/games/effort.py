"""Where each team's steps went, counted from a recording's actions and replies."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from diamondmine.protocol.actions import OFFSETS
from diamondmine.protocol.recording import Header, Record, Step
from diamondmine.protocol.replies import Percept

KINDS = ("exploring", "walking", "turning", "store", "mining", "waiting", "blocked")

_Cell = tuple[int, int]


@dataclass
class Effort:
    """One team's. Times are in ms of game time."""

    team: str | None
    # Each miner's last reply.
    miners: dict[int, Percept | None] = field(default_factory=dict)
    steps: Counter[str] = field(default_factory=Counter)
    # Of the steps that it took while there were diamonds to mine: all, and those that were wasted.
    racing: int = 0
    wasted: Counter[str] = field(default_factory=Counter)
    # How often it tried a cell of rock: new to it, known to a mate, or known to the miner itself.
    rock: Counter[str] = field(default_factory=Counter)
    first_tools_ms: int | None = None
    exit_found_ms: int | None = None
    # When each miner got out, why each was removed, and who found the exit.
    left_at: dict[int, int] = field(default_factory=dict)
    removed: dict[int, str] = field(default_factory=dict)
    saw_exit: set[int] = field(default_factory=set)
    # The diamonds that it saw, and those of them that a rival then mined.
    diamonds_seen: set[_Cell] = field(default_factory=set)
    seen_and_lost: int = 0
    # Who has tried each cell, and for how many steps each miner has held a broken tool.
    tried: dict[_Cell, set[int]] = field(default_factory=dict)
    broken_for: Counter[int] = field(default_factory=Counter)
    has_broken_tool: bool = False
    # The moves of each miner that another has blocked since it last moved.
    jammed: Counter[int] = field(default_factory=Counter)
    forfeit: str | None = None
    # For each topic of advice, the time and the player of the step that shows it.
    moments: dict[str, tuple[int, int]] = field(default_factory=dict)

    def diamonds(self, players: Iterable[int]) -> int:
        return sum(last["diamonds"] for player in players if (last := self.miners[player]))

    def share(self, kind: str) -> float:
        """The part of all its steps that were of this kind."""
        return self.steps[kind] / max(1, self.steps.total())

    def waste(self, kind: str) -> float:
        """The part of its steps in the race that it wasted in this way."""
        return self.wasted[kind] / max(1, self.racing)

    @property
    def inside(self) -> list[int]:
        return [player for player in self.miners if player not in self.left_at]


class Efforts:
    def __init__(self, header: Header, records: Iterable[Record]) -> None:
        """Raises RecordingError."""
        view = header["view"]
        self.duration_ms, self.step_ms = view["duration_ms"], view["step_delay_ms"]
        self.diamonds = sum(row.count("*") for row in view["rows"])
        # When each diamond was mined.
        self.dug_at: list[int] = []
        # Twice across the maze is far enough to carry a broken tool.
        self.way_back = 2 * (view["width"] + view["height"])
        # Whether the record goes on to the game's end, and the time that it covers.
        self.is_whole = False
        self.last_ms = 0
        self.teams: dict[str | None, Effort] = {}
        self._of: dict[int, Effort] = {}
        self._places: dict[int, _Cell] = {}
        self._broke_at: dict[int, int] = {}
        for miner in view["miners"]:
            player, place = miner["player"], (miner["x"], miner["y"])
            effort = self._of[player] = self.teams.setdefault(miner["team"], Effort(miner["team"]))
            effort.miners[player], self._places[player] = None, place
            effort.tried.setdefault(place, set()).add(player)
        for record in records:
            self.duration_ms = record.get("duration_ms", self.duration_ms)
            self.is_whole = record["input"] == "end"
            self.last_ms = record["t"]
            for team, why in record.get("forfeits", {}).items():
                if team in self.teams:
                    self.teams[team].forfeit = why
            if record["input"] == "remove":
                effort = self._of[record["player"]]
                effort.removed[record["player"]] = record["why"]
                effort.moments.setdefault("removed", (record["t"], record["player"]))
            for step in record.get("steps", ()):
                self._count(step, record["t"])

    def _count(self, step: Step, now: int) -> None:
        player, reply, effort = step["player"], step["reply"], self._of[step["player"]]
        is_racing, kind = len(self.dug_at) < self.diamonds, self._kind(step, now)
        effort.steps[kind] += 1
        effort.miners[player], self._places[player] = reply, (reply["x"], reply["y"])
        tools = reply["hammer"], reply["chisel"]
        effort.broken_for[player] = effort.broken_for[player] + 1 if 0 in tools else 0
        effort.has_broken_tool |= 0 in tools
        if effort.broken_for[player] == 1:
            self._broke_at[player] = now
        if effort.broken_for[player] > self.way_back:
            effort.moments.setdefault("broken", (self._broke_at[player], player))
        if step["request"]["op"] == "move":
            is_blocked = reply.get("ahead") == "miner"
            effort.jammed[player] = 0 if reply["ok"] else effort.jammed[player] + is_blocked
        if all(tools) and effort.first_tools_ms is None:
            effort.first_tools_ms = now
            effort.moments["first tools"] = now, player
        if step["request"]["op"] == "exit" and reply["ok"]:
            effort.left_at[player] = now
            effort.moments["early"] = now, player
        effort.moments.setdefault(kind, (now, player))
        effort.racing += is_racing
        if is_racing and effort.broken_for[player] > self.way_back:
            effort.wasted["broken"] += 1
        elif is_racing and kind in ("waiting", "blocked"):
            is_bare = "stock" in reply and not all(reply["stock"].values()) and not all(tools)
            effort.wasted["no tools" if is_bare else kind] += 1
            effort.moments.setdefault("no tools" if is_bare else f"wasted {kind}", (now, player))

    def _kind(self, step: Step, now: int) -> str:
        request, reply = step["request"], step["reply"]
        op, item, ahead = request["op"], request.get("item"), reply.get("ahead")
        if op in ("turn", "wait"):
            return "turning" if op == "turn" else "waiting"
        if item in ("hammer", "chisel"):
            return "store" if reply["ok"] else "waiting"
        if ahead == "miner":
            return "blocked"
        (x, y), (dx, dy) = self._places[step["player"]], OFFSETS[reply["facing"]]
        was_known = self._note(step, (x + dx, y + dy), now)
        if item == "diamond" and (reply["ok"] or ahead == "diamond"):
            return "mining"
        if op == "exit" and reply["ok"]:
            return "walking"
        return "exploring" if not was_known else "walking" if op == "move" else "waiting"

    def _note(self, step: Step, cell: _Cell, now: int) -> bool:
        """What the miner has learnt of the cell ahead, and whether its team knew that cell."""
        player, reply, effort = step["player"], step["reply"], self._of[step["player"]]
        knowers, ahead = effort.tried.setdefault(cell, set()), reply.get("ahead")
        was_known = bool(knowers)
        if ahead == "rock":
            known_to = "itself" if player in knowers else "mate" if knowers else "new"
            effort.rock[known_to] += 1
            effort.moments.setdefault(f"rock {known_to}", (now, player))
        elif ahead == "diamond":
            effort.diamonds_seen.add(cell)
        elif ahead == "exit" or (step["request"]["op"] == "exit" and reply["ok"]):
            effort.saw_exit.add(player)
            effort.exit_found_ms = now if effort.exit_found_ms is None else effort.exit_found_ms
            effort.moments.setdefault("exit found", (now, player))
        elif step["request"].get("item") == "diamond" and reply["ok"]:
            self.dug_at.append(now)
            for other in self.teams.values():
                if other is not effort and cell in other.diamonds_seen:
                    other.seen_and_lost += 1
                    other.moments.setdefault("rivals", (now, player))
        knowers.add(player)
        return was_known
