"""Work that can wait runs a little at a time, so that the sockets are read between."""

from functools import partial

import pytest
from twisted.internet.task import Clock

from diamondmine.server.matches.chores import REST_SECONDS, SLICE_SECONDS, Chores

COST = SLICE_SECONDS * 0.6


class Reactor(Clock):
    """Each `turn` runs one timer. Between two turns, a real reactor reads its sockets."""

    def __init__(self):
        super().__init__()
        self.chores = Chores(self)
        self.done = []

    def add(self, delay, name):
        return self.chores.callLater(delay, partial(self._work, name))

    def turn(self):
        """Returns what was done in it."""
        (call,), self.calls, self.done = self.calls, [], []
        self.rightNow = max(self.rightNow, call.getTime())
        call.func()
        return self.done

    def _work(self, name):
        self.rightNow += COST
        self.done.append(name)


def test_chores_that_fall_due_together_take_turns_with_the_sockets():
    reactor = Reactor()
    reactor.add(9, "last")
    chores = [reactor.add(1, number) for number in range(6)]
    chores[2].cancel()
    assert reactor.turn() == [0, 1]
    assert reactor.calls[0].getTime() - reactor.seconds() == pytest.approx(REST_SECONDS)
    assert [reactor.turn() for _ in range(3)] == [[3, 4], [5], ["last"]]
    assert reactor.seconds() == pytest.approx(9 + COST) and not reactor.calls


def test_a_backlog_is_worked_off_without_rests():
    reactor = Reactor()
    for number in range(1000):
        reactor.add(0, number)
    while reactor.calls:
        assert len(reactor.turn()) == 2
    assert reactor.seconds() < 1.2 * 1000 * COST


def test_a_server_that_is_busy_with_requests_still_gives_them_a_share():
    reactor = Reactor()
    for number in range(1000):
        reactor.add(0, number)
    reactor.rightNow += 400 * COST
    assert 100 <= len(reactor.turn()) <= 101
