"""A connection cut before, during and after each request loses no action and repeats none."""

import pytest

from diamondmine.client.connection import Connection, Disconnected
from diamondmine.client.seat import Seat
from diamondmine.protocol.errors import Refusal
from tests.server.harness import Server

CUTS = ["before", "during", "after", "unnoticed"]


class Cable(Connection):
    """A connection to a server without sockets, which is cut at one chosen request."""

    def __init__(self, plan):
        self.plan, self.client = plan, plan.server.connect()

    def exchange(self, request):
        plan = self.plan
        plan.countdown -= 1
        cut = plan.cut if plan.countdown == 0 else None
        if cut != "before":
            self.client.send(**request)
        if cut not in ("before", "during"):
            while not self.client.replies:
                plan.while_held()
        if cut:
            if cut != "unnoticed":
                self.client.drop()
            plan.while_cut()
            raise Disconnected("cut")
        return self.client.take()

    def close(self):
        pass


class Plan:
    def __init__(self, cut=None, countdown=0):
        self.server, self.cut, self.countdown = Server(), cut, countdown
        self.while_held = self.while_cut = lambda: self.server.wait(100)

    def seat(self, table):
        return Seat(lambda: Cable(self), table.name)


MINE = [
    *({"op": op} for op in ("ready", "look", "exit", "move", "status")),
    *({"op": op, "item": tool} for op in ("pickup", "return") for tool in ("hammer", "hammer")),
    *({"op": op} for op in ("move", "exit", "look", "ready")),
]
HUNT = [{"op": "look"}, {"op": "toss", "tunnel": 9}, *[{"op": "toss", "tunnel": 1}] * 10]
HUNT += [{"op": "again"}, {"op": "again", "same": True}, {"op": "move", "tunnel": 1}]


def conversation(plan, game, script):
    if game == "wumpus":
        table = plan.server.hunt(seed=1)
    else:
        table = plan.server.mine(">S.E", seats=1, seed=1, clock=game)
    seat = plan.seat(table)
    replies = [seat.exchange(request) for request in script]
    return [{key: value for key, value in r.items() if key != "ms_left"} for r in replies]


@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize(("game", "script"), [("real", MINE), ("lockstep", MINE), ("wumpus", HUNT)])
def test_a_cut_at_any_request_from_waiting_to_over_changes_no_reply(cut, game, script):
    whole = conversation(Plan(), game, script)
    assert whole[-3]["ok"]
    for countdown in range(2, len(script) + 2):
        plan = Plan(cut, countdown)
        assert conversation(plan, game, script) == whole
        assert plan.countdown < 0


@pytest.mark.parametrize("cut", CUTS[:3])
def test_a_cut_join_is_tried_again(cut):
    plan = Plan(cut, 1)
    assert plan.seat(plan.server.mine(seats=1)).exchange({"op": "ready"})["ok"]


@pytest.mark.parametrize("cut", CUTS)
def test_a_cut_in_a_pause_keeps_the_action_for_afterwards(cut):
    plan = Plan(cut, 3)
    table = plan.server.mine(seats=1)
    seat = plan.seat(table)
    seat.exchange({"op": "ready"})
    table.do("pause")
    plan.while_held = lambda: (table.ask("continue"), plan.server.wait(0))
    assert seat.exchange({"op": "turn", "to": "right"})["facing"] == "south"
    assert table.view["miners"][0]["facing"] == "south"


@pytest.mark.parametrize("cut", CUTS)
def test_a_stop_during_the_cut_is_told_and_the_next_round_is_played(cut):
    plan = Plan(cut, 3)
    table = plan.server.mine(seats=1)
    seat = plan.seat(table)
    seat.exchange({"op": "ready"})
    plan.while_cut = lambda: table.do("stop")
    assert seat.exchange({"op": "move"})["error"] == "stopped"
    assert seat.exchange({"op": "ready"})["round"] == 2
    assert seat.exchange({"op": "move"})["x"] == 2


def test_a_match_that_went_during_the_cut_is_an_error():
    plan = Plan("before", 2)
    table = plan.server.mine()
    plan.while_cut = lambda: table.do("close")
    with pytest.raises(Refusal, match="no match"):
        plan.seat(table).exchange({"op": "ready"})
