"""A miner that works already. Press Run, and then make it better.

It always goes to the cell beside it that it has tried least.
It keeps no map: that is yours to add.
"""

FACINGS = ["north", "east", "south", "west"]
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
# It goes home once it has so many diamonds.
ENOUGH = 5
# Rock counts as tried so often that it is never chosen again.
NEVER = 1_000_000


def dig(miner):
    tries = {}
    # After so many moves, it stops looking for diamonds.
    patience = 2 * miner.width * miner.height
    while not miner.is_out:
        patience -= 1
        going_home = patience < 0 or is_done(miner)
        if miner.in_store:
            visit_store(miner, going_home)
        face_least_tried(miner, tries)
        try_ahead(miner, tries, going_home)


def is_done(miner):
    is_broken = miner.hammer == 0 or miner.chisel == 0
    return is_broken or miner.diamonds >= ENOUGH


def visit_store(miner, going_home):
    for tool in ["hammer", "chisel"]:
        if going_home:
            miner.give_back(tool)
        else:
            miner.pickup(tool)


def cell_beside(miner, turns):
    """The cell that it would face after so many right turns."""
    x, y = miner.position
    dx, dy = STEPS[(FACINGS.index(miner.facing) + turns) % 4]
    return x + dx, y + dy


def face_least_tried(miner, tries):
    counts = []
    for turns in range(4):
        counts.append(tries.get(cell_beside(miner, turns), 0))
    # Straight on comes first, so it wins a tie.
    turns = counts.index(min(counts))
    if turns == 3:
        miner.turn("left")
    else:
        for _ in range(turns):
            miner.turn("right")


def try_ahead(miner, tries, going_home):
    x, y = miner.position_ahead
    tries[x, y] = tries.get((x, y), 0) + 1
    # A refused move tells what is in the way, so it need not look.
    if miner.move():
        miner.draw(cells=[(x, y, "blue", tries[x, y])])
    elif miner.ahead == "rock":
        tries[x, y] = NEVER
    elif miner.ahead == "diamond":
        if miner.pickup("diamond"):
            print("Mined a diamond at", x, y)
    elif miner.ahead == "exit" and going_home:
        miner.exit()
