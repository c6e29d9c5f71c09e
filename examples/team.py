"""A starter team: one mind for all the miners, with one shared map.

    mine-arena run --like-ladder --strategy team.py:Team --watch

Each miner fetches tools, walks to the nearest diamond or untried cell, and leaves when it has worn
out one set of tools. It uses no random numbers, so the same seed always gives the same game.
"""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from diamondmine.client import Action, Strategy

Cell = tuple[int, int]

FACINGS = ["north", "east", "south", "west"]
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
# How many sets of tools a miner wears out before it leaves.
TRIPS = 1
# When so little time is left, everyone leaves.
LEAVE_MS = 30_000


class Team(Strategy):
    def __init__(self, briefings: Mapping[int, Any]) -> None:
        super().__init__(briefings)
        self.store: Cell = tuple(next(iter(briefings.values()))["store"])
        # What any miner has found out. A cell that is not in it is untried.
        self.known = {self.place(player): "empty" for player in briefings}
        self.trips = dict.fromkeys(briefings, 0)
        # For how many more steps each is getting out of a mate's way.
        self.dodging = dict.fromkeys(briefings, 0)

    def hear(self, player: int, action: Action, percept: Any) -> None:
        super().hear(player, action, percept)
        self.known[self.place(player)] = "empty"
        if action == Action.MINE and percept["ok"]:
            self.known[self.beside(player, 0)] = "empty"
        elif percept.get("ahead") == "miner":
            self.dodging[player] = 2 + (player + percept["ms_left"] // 100) % 7
        elif "ahead" in percept:
            self.known[self.beside(player, 0)] = percept["ahead"]
        if action == Action.RETURN_HAMMER:
            self.trips[player] += 1

    def decide(self, player: int) -> Action:
        me = self.percepts[player]
        hammer, chisel = me["hammer"], me["chisel"]
        leaving = self.trips[player] >= TRIPS or me["ms_left"] < LEAVE_MS
        if "stock" in me:
            if chisel is not None and (leaving or chisel == 0):
                return Action.RETURN_CHISEL
            if hammer is not None and (leaving or hammer == 0):
                return Action.RETURN_HAMMER
            if not leaving and hammer is None:
                return Action.TAKE_HAMMER
            if not leaving and chisel is None:
                return Action.TAKE_CHISEL
        if self.dodging[player]:
            self.dodging[player] -= 1
            return self.dodge(player)
        if leaving and hammer is None and chisel is None:
            return self.go(player, lambda cell: self.known.get(cell) == "exit")
        if leaving or not (hammer and chisel):
            return self.go(player, lambda cell: cell == self.store)
        return self.go(player, lambda cell: self.known.get(cell, "diamond") == "diamond")

    def go(self, player: int, is_goal: Callable[[Cell], bool]) -> Action:
        """One step towards the nearest goal. With no way to one, it explores."""
        turns = self.search(player, is_goal)
        if turns is None:
            turns = self.search(player, lambda cell: cell not in self.known)
        if turns is None:
            return Action.WAIT
        if turns > 0:
            return Action.LEFT if turns == 3 else Action.RIGHT
        ahead = self.known.get(self.beside(player, 0), "empty")
        return {"diamond": Action.MINE, "exit": Action.EXIT}.get(ahead, Action.MOVE)

    def search(self, player: int, is_goal: Callable[[Cell], bool]) -> int | None:
        """Breadth-first, over known floor: how many right turns face the way to a goal."""
        queue = deque((self.beside(player, turns), turns) for turns in (0, 1, 3, 2))
        reached = {self.place(player), *(cell for cell, _ in queue)}
        while queue:
            (x, y), turns = queue.popleft()
            if is_goal((x, y)):
                return turns
            if self.known.get((x, y)) == "empty":
                for cell in ((x + dx, y + dy) for dx, dy in STEPS):
                    if cell not in reached:
                        reached.add(cell)
                        queue.append((cell, turns))
        return None

    def dodge(self, player: int) -> Action:
        """Anywhere that is free, in the hope that the mate will have gone."""
        ahead = self.beside(player, 0)
        is_taken = any(self.place(mate) == ahead for mate in self.percepts)
        return Action.MOVE if self.known.get(ahead) == "empty" and not is_taken else Action.RIGHT

    def place(self, player: int) -> Cell:
        return self.percepts[player]["x"], self.percepts[player]["y"]

    def beside(self, player: int, turns: int) -> Cell:
        """The cell that it would face after so many right turns."""
        dx, dy = STEPS[(FACINGS.index(self.percepts[player]["facing"]) + turns) % 4]
        x, y = self.place(player)
        return x + dx, y + dy
