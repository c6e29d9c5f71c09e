"""A miner written with the Python library. `python library_miner.py` plays a private mine."""

from diamondmine.client import Miner, play_mine


def dig(miner: Miner) -> None:
    """Keeps its right hand on the wall, and leaves when its first set of tools has broken."""
    done = False
    while True:
        done = done or miner.hammer == 0 or miner.chisel == 0 or miner.ms_left < 60_000
        if miner.in_store:
            for tool in ("hammer", "chisel"):
                if done:
                    miner.give_back(tool)
                else:
                    miner.pickup(tool)
        miner.turn("right")
        while not miner.move():
            if miner.ahead == "exit" and done and miner.exit():
                return
            if not (miner.ahead == "diamond" and miner.pickup("diamond")):
                miner.turn("left")


if __name__ == "__main__":
    # From some other starts it circles an island of rock for ever. A map would cure that.
    for me in play_mine(dig, maze="first-shift", seed=2)["miners"]:
        print(me.get("why") or f"Out with {me['diamonds']} diamonds.", f"({me['name']})")
