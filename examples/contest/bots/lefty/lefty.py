"""Keeps its left hand on the wall, and goes home when a tool breaks or time runs short."""

from diamondmine.client import Miner


def dig(miner: Miner) -> None:
    going_home = False
    while not miner.is_out:
        going_home = going_home or miner.ms_left < 45_000 or 0 in (miner.hammer, miner.chisel)
        if miner.in_store:
            swap = miner.give_back if going_home else miner.pickup
            swap("hammer")
            swap("chisel")
        miner.turn("left")
        while not miner.move():
            if miner.ahead == "diamond":
                miner.pickup("diamond")
            elif miner.ahead == "exit" and going_home and miner.exit():
                return
            miner.turn("right")
