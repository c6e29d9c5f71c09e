"""A miner that works already. Press Run, and then make it better.

It wanders to whichever cell beside it has been tried least. It keeps no map: that is yours to add.
"""

from diamondmine.client import Miner

FACINGS = ["north", "east", "south", "west"]
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
TURNS = [[], ["right"], ["right", "right"], ["left"]]


def dig(miner: Miner) -> None:
    tried: dict[tuple[int, int], int] = {}
    patience = 2 * miner.width * miner.height
    while True:
        patience -= 1
        done = patience < 0 or miner.hammer == 0 or miner.chisel == 0 or miner.diamonds >= 5
        if miner.in_store:
            for tool in ("hammer", "chisel"):
                if done:
                    miner.give_back(tool)
                else:
                    miner.pickup(tool)

        # The four cells round it. Straight on comes first, so it wins a tie.
        x, y = miner.position
        ways = [STEPS[(FACINGS.index(miner.facing) + turns) % 4] for turns in range(4)]
        tries = [tried.get((x + dx, y + dy), 0) for dx, dy in ways]
        for to in TURNS[tries.index(min(tries))]:
            miner.turn(to)

        # A refused move tells what is in the way, so there is no need to look first.
        cell = miner.position_ahead
        tried[cell] = tried.get(cell, 0) + 1
        if miner.move():
            miner.draw([(*cell, "blue", tried[cell])])
        elif miner.ahead == "rock":
            tried[cell] = 1_000_000
        elif miner.ahead == "diamond" and miner.pickup("diamond"):
            print("Mined a diamond at", cell)
        elif miner.ahead == "exit" and done and miner.exit():
            return
