"""A miner that keeps a map, plans on it, and draws both. The tutorial explains it.

    mine-arena run --maze warren --watch -- python3 mapping_miner.py

It knows the store, and learns every other cell by trying to walk into it.
"""

import random
from collections import deque
from collections.abc import Callable

from diamondmine.client import Miner, play_mine

Cell = tuple[int, int]

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
TOOLS = ("hammer", "chisel")
# How each kind of cell is drawn: a colour, and a mark for those who cannot see it.
INKS = {
    "empty": ("blue", ""),
    "rock": ("grey", "#"),
    "diamond": ("yellow", "*"),
    "exit": ("green", "E"),
}


class Mapper:
    def __init__(self, miner: Miner) -> None:
        self.miner = miner
        self.known: dict[Cell, str] = {miner.store: "empty"}
        self.dice = random.Random(str(miner.position))
        self.bare_steps = 0
        self.learn(miner.position, "empty")

    def learn(self, cell: Cell, kind: str) -> None:
        if self.known.get(cell) != kind:
            self.known[cell] = kind
            # Cells stay until they are drawn again, so only what is new is sent.
            self.miner.draw(cells=[(*cell, *INKS[kind])])

    def route(self, start: Cell, is_goal: Callable[[Cell], bool]) -> list[Cell]:
        """Breadth-first, over cells known to be empty, to the nearest goal. Empty if none."""
        came_from, queue = {start: start}, deque([start])
        while queue:
            x, y = here = queue.popleft()
            for cell in ((x + dx, y + dy) for dx, dy in STEPS.values()):
                inside = 0 <= cell[0] < self.miner.width and 0 <= cell[1] < self.miner.height
                if cell in came_from or not inside:
                    continue
                came_from[cell] = here
                if is_goal(cell):
                    route = [cell]
                    while came_from[route[-1]] != start:
                        route.append(came_from[route[-1]])
                    return route[::-1]
                if self.known.get(cell) == "empty":
                    queue.append(cell)
        return []

    def route_to(self, *kinds: str | None) -> list[Cell]:
        """None stands for a cell that it has not tried."""
        return self.route(self.miner.position, lambda cell: self.known.get(cell) in kinds)

    def route_to_store(self) -> list[Cell]:
        return self.route(self.miner.position, lambda cell: cell == self.miner.store)

    def time_is_short(self) -> bool:
        """A cell takes up to two steps, with its turn. Without a way out, half the map does."""
        miner = self.miner
        out = self.route(miner.store, lambda cell: self.known.get(cell) == "exit")
        cells = len(self.route_to_store()) + (len(out) or miner.width * miner.height // 2)
        return miner.ms_left < (2 * cells + 20) * miner.percept["step_delay_ms"]

    def step_along(self, route: list[Cell], why: str) -> None:
        miner = self.miner
        miner.say(why)
        miner.draw(path=[miner.position, *route])
        if not route:
            miner.wait()
            return
        ways = list(STEPS.values())
        way = route[0][0] - miner.position[0], route[0][1] - miner.position[1]
        turns = (ways.index(way) - ways.index(STEPS[miner.facing])) % 4
        for _ in range(1 if turns == 3 else turns):
            miner.turn("left" if turns == 3 else "right")
        if miner.move():
            self.learn(miner.position, "empty")
        elif miner.ahead == "miner":
            self.give_way()
        elif miner.ahead == "diamond" and miner.hammer and miner.chisel:
            miner.pickup("diamond")
            self.learn(route[0], "empty")
        elif not (miner.ahead == "exit" and why == "leaving" and miner.exit()):
            self.learn(route[0], str(miner.ahead))

    def give_way(self) -> None:
        """A miner is not rock: wander a little, and it may have gone."""
        for _ in range(self.dice.randrange(6)):
            self.miner.turn(self.dice.choice(["left", "right"]))
            while self.miner.move() and self.dice.random() < 0.7:
                self.learn(self.miner.position, "empty")
            self.learn(self.miner.position, "empty")

    def fetch_tools(self) -> None:
        miner = self.miner
        if not miner.in_store:
            self.step_along(self.route_to_store() or self.route_to(None), "to the store")
            return
        for tool in TOOLS:
            if getattr(miner, tool) == 0:
                miner.give_back(tool)
            if getattr(miner, tool) is None:
                self.bare_steps = 0 if miner.pickup(tool) else self.bare_steps + 1

    def dig(self) -> None:
        miner = self.miner
        # Mending takes 5 s at most. After twice that, no tool is coming.
        while self.bare_steps * miner.percept["step_delay_ms"] < 10_000:
            route = self.route_to("diamond", None)
            if not route or self.time_is_short():
                break
            if miner.hammer and miner.chisel:
                self.step_along(route, "digging")
            else:
                self.fetch_tools()
        while miner.hammer is not None or miner.chisel is not None:
            if not miner.in_store:
                self.step_along(self.route_to_store(), "returning tools")
            else:
                miner.give_back("hammer" if miner.hammer is not None else "chisel")
        while not miner.is_out:
            self.step_along(self.route_to("exit") or self.route_to(None), "leaving")


def dig(miner: Miner) -> None:
    Mapper(miner).dig()
    print(f"Out with {miner.diamonds} diamonds.")


if __name__ == "__main__":
    result = play_mine(dig, maze="warren", seed=1)
    print(f"All miners together carried out {result['carried_out']} of {result['diamonds']}.")
