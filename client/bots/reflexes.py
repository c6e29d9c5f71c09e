"""What a miner with no map does about the store, a diamond or the exit when it meets one."""

from diamondmine.protocol import actions
from diamondmine.protocol.actions import Action
from diamondmine.protocol.replies import Percept


def reflex(percept: Percept, leaving: bool) -> Action | None:
    """The obvious thing to do here, if there is one. A miner who is `leaving` wants no tools."""
    hammer, chisel = percept["hammer"], percept["chisel"]
    if percept.get("ahead") == "diamond" and hammer and chisel:
        return actions.MINE
    if percept.get("ahead") == "exit" and leaving and hammer is None and chisel is None:
        return actions.EXIT
    if "stock" not in percept:
        return None

    # One tool is no use, and keeps somebody else from having a pair.
    stock = percept["stock"]
    pair = (hammer or stock["hammers"]) and (chisel or stock["chisels"]) and not leaving
    if hammer == 0 or (hammer and not pair):
        return actions.RETURN_HAMMER
    if chisel == 0 or (chisel and not pair):
        return actions.RETURN_CHISEL
    if pair and hammer is None:
        return actions.TAKE_HAMMER
    if pair and chisel is None:
        return actions.TAKE_CHISEL
    return None
