"""When actions take effect."""

from diamondmine.protocol.actions import Action


def times(client):
    return [300_000 - reply["ms_left"] for reply in client.replies]


def test_an_action_is_held_until_the_pause_is_over(server):
    [miner] = server.mine().start()
    server.wait(30)
    for _ in range(4):
        miner.send("look")
    server.wait(250)
    assert times(miner) == [30, 130, 230]


def test_a_refused_action_takes_a_step_and_a_bad_request_does_not(server):
    [miner] = server.mine().start()
    assert miner.error("turn", to="up") == "bad_request"
    assert miner.error("move", tunnel=1) == "bad_request"
    assert miner.error("toss", tunnel=1) == "bad_state"
    assert miner.error("exit") == "no_exit"
    assert miner.ok("status")["x"] == 1
    assert miner.ask("look") is None


def test_late_timers_do_not_slow_a_miner_and_a_stall_gives_no_rush(server):
    [miner] = server.mine().start()
    for _ in range(20):
        miner.send("look")
    for _ in range(10):
        server.clock.advance(0.103)
    assert times(miner) == list(range(0, 1001, 100))
    server.clock.advance(5)
    assert len(miner.replies) == 12


def test_pause_freezes_miners_countdown_and_mending(server):
    table = server.mine(seed=1)
    [miner] = table.start()
    server.lobby.find(table.name).mine.miners[1].tools[0] = 0
    miner.ok("move")
    server.wait(100)
    miner.ok("return", item="hammer")
    miner.send("look")
    server.wait(40)
    table.do("pause")
    frozen = table.view
    server.wait(120_000)
    assert (table.view, frozen["store"]["mending"], miner.replies) == (frozen, 1, [])
    table.do("continue")
    server.wait(5000)
    assert times(miner) == [200]
    assert table.view["store"].items() >= {"mending": 0, "hammers": 2}.items()


def test_step_lets_each_miner_act_once_on_either_clock(server):
    for clock in ("real", "lockstep"):
        table = server.mine(clock=clock)
        busy, _ = table.start(2)
        assert table.ask("step")["error"] == "bad_state"
        table.do("pause")
        busy.send("move")
        busy.send("move")
        for steps in (1, 2):
            table.do("step")
            server.wait(1000)
            assert times(busy) == [100, 200][:steps]
        assert table.view["state"] == "paused"


def test_new_times_take_effect_at_once(server):
    table = server.mine(step_delay_ms=10_000)
    [miner] = table.start()
    miner.ok("look")
    miner.send("look")
    server.wait(1000)
    table.do("configure", step_delay_ms=500)
    server.wait(0)
    assert miner.take()["step_delay_ms"] == 500
    miner.send("look")
    table.do("configure", minutes=0.01)
    assert miner.take()["error"] == "over"
    assert table.view["result"].items() >= {"reason": "time", "elapsed_ms": 1000}.items()


def test_the_countdown_ends_the_game_by_itself(server):
    table = server.mine(minutes=0.1)
    table.start()
    table.owner.send("result", match=table.name)
    server.wait(5999)
    assert not table.owner.replies
    server.wait(1)
    assert table.owner.take()["result"]["elapsed_ms"] == 6000


def test_a_tick_waits_for_everyone_and_a_late_miner_is_told_what_it_missed(server):
    quick, slow = server.mine(clock="lockstep").start(2)
    assert quick.ask("look") is None
    assert "missed" not in slow.ok("look")
    quick.send("look")
    quick.send("look")
    server.wait(2500)
    assert times(quick) == [100, 200, 300]
    slow.send("look")
    quick.send("look")
    assert slow.take().items() >= {"missed": 2, "ms_left": 299_600}.items()


def test_a_tick_does_not_wait_for_a_dropped_miner_and_with_nobody_only_times_out(server):
    table = server.mine(clock="lockstep")
    first, second = table.start(2)
    first.send("look")
    second.drop()
    server.wait(0)
    assert times(first) == [100]
    first.drop()
    server.wait(2500)
    assert table.view["ms_left"] == 299_700


def test_pace_slows_ticks_and_no_time_out_waits_for_ever(server):
    table = server.mine(clock="lockstep", pace_ms=50, turn_timeout_ms=0, idle_ms=0)
    [miner] = table.start()
    for _ in range(5):
        miner.send("look")
    server.wait(160)
    assert len(miner.replies) == 3
    server.wait(10**7)
    assert table.view["ms_left"] == 299_500


def test_the_same_seed_and_actions_give_the_same_game_in_any_order_of_arrival(server):
    def play(order):
        table = server.mine("S.* ... ..E", clock="lockstep", seed=5)
        miners = table.start(4)
        for tick in range(60):
            for index in order:
                miners[index].send(**Action(2 + (tick * (index + 2) // 3) % 3).request())
        server.wait(0)
        return [miner.replies for miner in miners]

    assert play([0, 1, 2, 3]) == play([3, 1, 0, 2])
