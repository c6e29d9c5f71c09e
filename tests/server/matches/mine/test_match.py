"""A mine's rounds, and what its owner does to them."""

import pytest

from diamondmine.mazes import write_maze
from tests.server.harness import OWNER, Server
from tests.support import drawn

OPEN = "S......... .......... .........E"
DOOR = ">ES >.."


def places(view):
    return [(miner["x"], miner["y"], miner["facing"]) for miner in view["miners"]]


def test_a_waiting_miner_learns_no_place_and_ready_is_held(server):
    table = server.mine()
    miner = table.join(name="digger")
    assert table.join(name="digger").ticket["name"] == "digger-2"
    assert miner.ok("status").items() >= {"x": None, "y": None, "facing": None}.items()
    assert miner.error("move") == "not_ready"
    assert miner.ask("ready") is None
    table.do("start")
    assert miner.take() == {
        "ok": True,
        "x": 1,
        "y": 1,
        "facing": "east",
        "ms_left": 300_000,
        "step_delay_ms": 100,
        "diamonds": 0,
        "hammer": None,
        "chisel": None,
        "width": 7,
        "height": 4,
        "store": [2, 1],
        "round": 1,
        "clock": "real",
    }
    assert server.connect().error("join", match=table.name) == "bad_state"


@pytest.mark.parametrize("seed", [None, 4])
def test_stop_then_start_gives_the_same_starting_position(server, seed):
    table = server.mine(OPEN, seed=seed)
    miners = table.start(3)
    start = table.view
    for miner in miners:
        miner.ok("turn", to="left")
        miner.send("move")
    miners.pop().drop()
    server.wait(50)
    table.do("stop")
    assert [miner.take()["error"] for miner in miners] == ["stopped"] * 2
    assert miners[0].error("look") == "stopped"
    table.do("start")
    assert miners[0].ok("ready")["round"] == 2
    assert (places(table.view), table.view["ms_left"]) == (places(start)[:2], 300_000)


def test_errors_come_in_order_and_ready_after_out_waits_for_the_end(server):
    table = server.mine(DOOR, minutes=0.1)
    early, late = table.start(2)
    early.ok("exit")
    assert early.error("look") == "out"
    early.send("ready")
    server.wait(6000)
    assert early.take()["error"] == "over"
    assert (early.error("look"), late.error("look"), late.error("ready")) == ("out", "over", "over")
    late.send("ready", wait=True)
    table.do("start")
    assert (late.take()["round"], early.error("look")) == (2, "stopped")


def test_seats_start_each_round_by_themselves(server):
    table = server.mine(seats=2)
    first, second = table.join(), table.join()
    assert server.connect().error("join", match=table.name) == "limit"
    for round in (1, 2):
        assert first.ask("ready") is None
        assert second.ok("ready")["round"] == first.take()["round"] == round
        table.do("stop")


def test_joining_needs_the_key_a_place_in_the_team_and_a_cell(server):
    table = server.mine(DOOR, key="k", team_size=1)
    client = server.connect()
    assert client.error("join", match=table.name, key="K") == "forbidden"
    seated = table.join(key="k", team="red")
    assert seated.error("join", match=table.name, key="k") == "bad_state"
    assert client.error("join", match=table.name, key="k", team="red") == "limit"
    for _ in range(3):
        table.join(key="k")
    assert "4 empty cells" in client.ask("join", match=table.name, key="k")["message"]
    seated.ok("leave")
    client.ok("join", match=table.name, key="k", team="red")


@pytest.mark.parametrize("op", ["start", "pause", "continue", "stop", "step", "configure", "close"])
def test_control_takes_the_match_token_or_the_servers(server, op):
    table, other = server.mine(), server.mine()
    for token in (None, "", other.token, table.watch_token):
        assert table.owner.error(op, match=table.name, token=token) == "forbidden"
    assert table.owner.error(op, match=table.name, token=OWNER) != "forbidden"


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"maze_text": "<maze", "minutes": 1}, "bad_maze"),
        ({"maze": "../../etc/passwd"}, "bad_maze"),
        ({"miners": 50, "minutes": 1}, "limit"),
        ({"seed": 1, "minutes": 1}, "bad_state"),
        ({"clock": "lockstep"}, "bad_state"),
        ({"strategy": "os.py:system"}, "bad_request"),
        ({"caves": "dodecahedron"}, "bad_request"),
        ({"maze": "warren", "maze_text": "S.E"}, "bad_request"),
        ({"miners": 1, "clock": "lockstep", "step_delay_ms": 0}, "bad_request"),
    ],
)
def test_a_refused_change_leaves_the_running_game_untouched(server, settings, error):
    table = server.mine()
    [miner] = table.start()
    before = table.view
    assert table.ask("configure", **settings)["error"] == error
    assert table.view == before
    miner.ok("move")


def test_a_new_maze_stops_the_game_and_unseats_everyone(server):
    table = server.mine(miners=1)
    miner = table.join()
    table.ask("start")
    table.seat_built_ins()
    table.owner.take()
    table.do("configure", maze_text=write_maze(drawn(OPEN)))
    view = table.view
    assert (view["state"], view["round"], view["width"], view["miners"]) == ("waiting", 2, 10, [])
    assert (miner.error("look"), server.crews[0].ended) == ("not_seated", True)
    assert table.ask("start")["error"] == "no_miners"


def test_a_new_number_of_miners_keeps_the_remote_ones_where_they_start(server):
    table = server.mine(OPEN)
    [miner] = table.start()
    start = places(table.view)
    table.do("configure", miners=5)
    table.do("configure", miners=2)
    assert [m["name"] for m in table.view["miners"]] == ["miner-1", "Agate", "Beryl"]
    assert (places(table.view)[:1], miner.error("look")) == (start, "stopped")


def test_a_seed_fixes_the_series_of_rounds_and_none_makes_each_fresh(server):
    def series(seed):
        table = server.mine(OPEN, seed=seed, repeat=True, minutes=0.01)
        table.start(2)
        rounds = []
        for _ in range(3):
            assert table.view["state"] == "running"
            server.wait(600)
            rounds.append((table.view["result"]["seed"], places(table.view)))
            server.wait(10_000)
        return rounds

    fixed = series(9)
    assert fixed == series(9)
    assert fixed[0][0] == 9
    assert fixed[0][1] != fixed[1][1]
    assert len({seed for seed, _ in fixed + series(None) + series(None)}) == 9


def test_repeat_takes_newcomers_between_rounds(server):
    table = server.mine(DOOR, repeat=True)
    [miner] = table.start()
    miner.ok("exit")
    miner.send("ready")
    server.wait(5000)
    table.join()
    server.wait(4999)
    assert not miner.replies
    server.wait(1)
    assert (miner.take()["round"], len(table.view["miners"])) == (2, 2)


def test_start_waits_for_the_built_in_miners(server):
    table = server.mine(miners=2, strategy="wall")
    assert table.ask("start") is None
    crew = table.seat_built_ins()
    assert table.owner.take()["ok"]
    assert [client.take()["y"] for client in crew] == [1, 2]
    assert server.crews[0].strategy == "wall"


def test_a_match_says_that_its_built_ins_died_and_can_be_started_again(server, faults):
    table = server.mine(miners=2)
    table.ask("start")
    server.crews[-1].died("died (signal 9)")
    assert "signal 9" in table.owner.take()["message"]
    for _ in range(2):
        table.ask("start")
        table.seat_built_ins()
        assert table.owner.take()["ok"]
        assert (table.view["state"], table.view["notice"]) == ("running", None)
        server.crews[-1].died("died (signal 9)")
        assert "signal 9" in table.view["notice"]
        assert "process died" in table.view["result"]["miners"][0]["why"]
    assert len(faults()) == 3


def test_a_start_outlasts_the_wait_after_the_built_ins_died(server, faults):
    table = server.mine(miners=1)
    table.ask("start")
    server.crews[-1].died("died")
    table.owner.take()
    table.ask("start")
    server.wait(6000)
    table.seat_built_ins()
    assert table.owner.take()["ok"]


@pytest.mark.parametrize("ready", [False, True])
def test_an_eager_match_lets_a_whole_team_join_first(server, ready):
    table = server.mine()
    server.lobby.find(table.name).starter.start_eagerly()
    miners = [table.join(), table.join()]
    miners[0].ok("ready") if ready else server.wait(500)
    assert table.view["state"] == "running"


def test_closing_ends_every_hold(server):
    table = server.mine()
    miner, spectator, waiter = table.join(), table.watch(), server.connect()
    miner.send("ready")
    waiter.send("result", match=table.name)
    table.do("close")
    assert (miner.take()["error"], waiter.take()["error"]) == ("no_match", "stopped")
    assert (miner.error("look"), spectator.events[-1]["event"]) == ("not_seated", "closed")
    assert table.ask("snapshot")["error"] == "no_match"
    assert server.clock.getDelayedCalls() == []


def test_a_match_goes_a_minute_after_the_last_person(server):
    empty, watched, awaited, played = (server.mine(miners=1) for _ in range(4))
    spectator = watched.watch()
    server.connect().send("result", match=awaited.name)
    played.join()
    server.wait(60_000)
    assert set(server.lobby.matches) == {watched.name, awaited.name, played.name}
    spectator.ok("unwatch")
    server.wait(59_000)
    assert watched.name in server.lobby.matches
    server.wait(1000)
    assert server.lobby.facilities.shares.total["crews"] == 2
    assert empty.ask("start")["error"] == "no_match"


@pytest.mark.parametrize("from_timer", [False, True])
def test_a_fault_ends_that_match_and_no_other(server, faults, from_timer):
    broken, sound = server.mine(), server.mine()
    [victim], [other], spectator = broken.start(), sound.start(), broken.watch()
    if from_timer:
        victim.ok("look")
    server.lobby.find(broken.name).mine.act = None
    victim.send("look")
    server.wait(100)
    assert [reply["error"] for reply in victim.replies] == ["internal"]
    assert "fault" in spectator.events[-1]["message"]
    assert (list(server.lobby.matches), len(faults())) == ([sound.name], 1)
    other.ok("move")


def test_guests_have_tighter_limits_than_the_owner():
    limits = {"guest_matches": 1, "guest_miners": 1, "guest_maze_cells": 100, "crews": 2}
    client = Server(limits | {"guest_walk_steps": 10}).connect()
    for request in ({"miners": 2, "maze": "first-shift"}, {"maze": "warren"}):
        assert client.error("create", game="mine", **request) == "limit"
    client.ok("create", game="mine", miners=2, maze="warren", token=OWNER)
    assert client.error("create", game="wumpus") == "limit"
    client.ok("create", game="mine", miners=1, token=OWNER)
    assert client.error("create", game="mine", miners=1, token=OWNER) == "limit"
    assert client.error("walk", steps=6) == "limit"
    client.ok("walk", steps=6, token=OWNER)


def test_a_locked_server_creates_for_its_owner_alone():
    client = Server(locked=True).connect()
    assert client.error("create", game="mine") == "forbidden"
    client.ok("create", game="mine", token=OWNER)


def test_an_unattended_mine_goes_on_and_then_waits_an_hour_for_its_owner(server):
    plain, table = server.mine(), server.mine(miners=1, step_delay_ms=60_000, unattended=True)
    table.ask("start")
    (miner,) = table.seat_built_ins()
    table.owner.take()
    for _ in range(3):
        miner.send("wait")
    server.wait(70_000)
    assert plain.name not in server.lobby.matches
    table.do("pause")
    server.wait(3_500_000)
    assert table.view["state"] == "paused"
    server.wait(200_000)
    assert table.name not in server.lobby.matches
