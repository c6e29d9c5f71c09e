"""A process of built-in miners that hangs is noticed, told of, and replaced."""

from diamondmine.server.matches.mine.starter import LAUNCH_SECONDS, RETURN_SECONDS
from diamondmine.server.matches.mine.timeouts import HUNG_MS


def running(server, **settings):
    table = server.mine(miners=1, idle_ms=0, **settings)
    table.watch()
    table.ask("start")
    table.seat_built_ins()
    assert table.owner.take()["ok"]
    return table


def test_start_is_answered_when_new_built_ins_never_come(server, faults):
    table = server.mine(miners=1)
    table.watch()
    assert table.ask("start") is None
    server.wait(LAUNCH_SECONDS * 1000 + 1)
    assert "was not ready" in table.owner.take()["message"] and server.crews[0].ended


def test_one_that_hangs_in_a_round_is_replaced_for_the_next(server, faults):
    table = running(server, repeat=True, clock="lockstep", turn_timeout_ms=0)
    server.wait(HUNG_MS + 1)
    assert "hung" in table.view["notice"] and "hung" in faults()[0]
    server.wait(11_000)
    table.seat_built_ins()
    assert (table.view["state"], table.view["round"], len(server.crews)) == ("running", 2, 2)


def test_one_that_hangs_between_rounds_is_replaced_while_start_waits(server, faults):
    table = running(server)
    table.do("stop")
    assert table.ask("start") is None
    server.wait(RETURN_SECONDS * 1000 + 1)
    table.seat_built_ins()
    assert table.owner.take()["ok"] and [crew.ended for crew in server.crews] == [True, False]
