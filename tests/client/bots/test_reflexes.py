import pytest

from diamondmine.client.bots.reflexes import reflex
from diamondmine.protocol.actions import Action


@pytest.mark.parametrize(
    ("tools", "ahead", "stock", "leaving", "action"),
    [
        ((3, 3), "diamond", None, False, Action.MINE),
        ((0, 3), "diamond", None, False, None),
        ((None, None), "exit", None, False, None),
        ((None, None), "exit", None, True, Action.EXIT),
        ((2, None), "exit", None, True, None),
        ((None, None), None, (1, 1), False, Action.TAKE_HAMMER),
        ((5, None), None, (0, 1), False, Action.TAKE_CHISEL),
        ((None, None), None, (1, 0), False, None),
        ((5, None), None, (0, 0), False, Action.RETURN_HAMMER),
        ((4, 0), None, (1, 1), False, Action.RETURN_CHISEL),
        ((4, 4), None, (1, 1), False, None),
        ((4, 4), None, (1, 1), True, Action.RETURN_HAMMER),
    ],
)
def test_reflex(tools, ahead, stock, leaving, action):
    percept = {"hammer": tools[0], "chisel": tools[1]}
    if ahead:
        percept["ahead"] = ahead
    if stock:
        percept["stock"] = {"hammers": stock[0], "chisels": stock[1]}
    assert reflex(percept, leaving) is action
