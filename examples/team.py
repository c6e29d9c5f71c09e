"""A starter team: one mind for all the miners, with one shared map.

Each miner fetches tools, walks to the nearest diamond or untried
cell, and leaves when it has worn out one set of tools. It uses no
random numbers, so the same seed always gives the same game.
"""

from collections import deque

from diamondmine.client import Action, Strategy

FACINGS = ["north", "east", "south", "west"]
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
# How many sets of tools a miner wears out before it leaves.
TRIPS = 1
# When so little time is left, everyone leaves.
LEAVE_MS = 30_000


class Team(Strategy):
    def __init__(self, briefings):
        super().__init__(briefings)
        # What any miner has found. A cell that is not in it is untried.
        self.known = {}
        for player, briefing in briefings.items():
            self.store = tuple(briefing["store"])
            self.known[self.place(player)] = "empty"
        self.trips = dict.fromkeys(briefings, 0)
        # For how many more steps each is getting out of a mate's way.
        self.dodging = dict.fromkeys(briefings, 0)

    def hear(self, player, action, percept):
        super().hear(player, action, percept)
        self.known[self.place(player)] = "empty"
        if action == Action.MINE and percept["ok"]:
            self.known[self.beside(player, 0)] = "empty"
        elif percept.get("ahead") == "miner":
            # Two who dodged for equally long would meet again.
            steps_left = percept["ms_left"] // 100
            self.dodging[player] = 2 + (player + steps_left) % 7
        elif "ahead" in percept:
            self.known[self.beside(player, 0)] = percept["ahead"]
        if action == Action.RETURN_HAMMER:
            self.trips[player] += 1

    def decide(self, player):
        me = self.percepts[player]
        is_late = me["ms_left"] < LEAVE_MS
        leaving = is_late or self.trips[player] >= TRIPS
        if "stock" in me:
            action = self.at_store(me, leaving)
            if action is not None:
                return action
        if self.dodging[player]:
            self.dodging[player] -= 1
            return self.dodge(player)
        if leaving and me["hammer"] is None and me["chisel"] is None:
            return self.go(player, self.is_exit)
        if leaving or not (me["hammer"] and me["chisel"]):
            return self.go(player, self.is_store)
        return self.go(player, self.may_be_diamond)

    def at_store(self, me, leaving):
        """What a miner has to do with its tools, if anything."""
        if me["chisel"] is not None and (leaving or me["chisel"] == 0):
            return Action.RETURN_CHISEL
        if me["hammer"] is not None and (leaving or me["hammer"] == 0):
            return Action.RETURN_HAMMER
        if not leaving and me["hammer"] is None:
            return Action.TAKE_HAMMER
        if not leaving and me["chisel"] is None:
            return Action.TAKE_CHISEL
        return None

    def is_exit(self, cell):
        return self.known.get(cell) == "exit"

    def is_store(self, cell):
        return cell == self.store

    def is_untried(self, cell):
        return cell not in self.known

    def may_be_diamond(self, cell):
        return self.is_untried(cell) or self.known[cell] == "diamond"

    def go(self, player, is_goal):
        """One step to the nearest goal. With none, it explores."""
        turns = self.search(player, is_goal)
        if turns is None:
            turns = self.search(player, self.is_untried)
        if turns is None:
            return Action.WAIT
        if turns > 0:
            return Action.LEFT if turns == 3 else Action.RIGHT
        ahead = self.known.get(self.beside(player, 0))
        if ahead == "diamond":
            return Action.MINE
        if ahead == "exit":
            return Action.EXIT
        return Action.MOVE

    def search(self, player, is_goal):
        """How many right turns face the shortest way to a goal."""
        queue = deque()
        reached = {self.place(player)}
        for turns in [0, 1, 3, 2]:
            queue.append((self.beside(player, turns), turns))
            reached.add(self.beside(player, turns))
        while queue:
            (x, y), turns = queue.popleft()
            if is_goal((x, y)):
                return turns
            if self.known.get((x, y)) != "empty":
                continue
            for dx, dy in STEPS:
                cell = x + dx, y + dy
                if cell not in reached:
                    reached.add(cell)
                    queue.append((cell, turns))
        return None

    def dodge(self, player):
        """Anywhere that is free, in the hope that the mate will go."""
        ahead = self.beside(player, 0)
        taken = [self.place(mate) for mate in self.percepts]
        if self.known.get(ahead) == "empty" and ahead not in taken:
            return Action.MOVE
        return Action.RIGHT

    def place(self, player):
        return self.percepts[player]["x"], self.percepts[player]["y"]

    def beside(self, player, turns):
        """The cell that it would face after so many right turns."""
        facing = FACINGS.index(self.percepts[player]["facing"])
        dx, dy = STEPS[(facing + turns) % 4]
        x, y = self.place(player)
        return x + dx, y + dy
