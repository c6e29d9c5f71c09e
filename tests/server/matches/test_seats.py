"""Dropping, resuming, idling and being kicked."""


def why(table, player=1):
    return table.do("result")["result"]["miners"][player - 1]["why"]


def test_resume_takes_the_seat_over_with_its_pause(server):
    table = server.mine()
    [old] = table.start()
    last = old.ok("look")
    old.send("move")
    old.send("close", match=table.name, token=table.token)
    new = table.join(resume=old.ticket["resume"])
    assert new.ticket == old.ticket | {"round": 1, "actions": 1, "last": last}
    assert new.ask("move") is None
    server.wait(100)
    assert [reply["error"] for reply in old.replies] == ["not_seated"] * 2
    assert new.take()["x"] == 2
    old.replies.clear()
    old.ok("list")
    assert server.connect().error("join", match=table.name, resume="guess") == "forbidden"


def test_a_seat_resumed_while_waiting_must_send_ready_again(server):
    table = server.mine()
    old = table.join()
    old.send("ready")
    assert table.join(resume=old.ticket["resume"]).error("look") == "not_ready"


def test_stepping_uses_up_no_idle_time(server):
    table = server.mine(step_delay_ms=1000, idle_ms=2500)
    table.start()
    table.do("pause")
    for _ in range(3):
        table.do("step")
    table.do("continue")
    server.wait(2499)
    assert (table.view["state"], table.view["ms_left"]) == ("running", 294_501)
    server.wait(1)
    assert "no action" in why(table)


def test_a_seat_dropped_while_waiting_is_freed_at_once(server):
    table = server.mine(seats=1)
    table.join().drop()
    assert table.view["miners"] == []
    table.join()


def test_grace_is_frozen_by_a_pause_and_then_runs_out(server):
    table = server.mine()
    [miner] = table.start()
    miner.drop()
    server.wait(6000)
    table.do("pause")
    server.wait(30_000)
    table.do("continue")
    server.wait(3999)
    assert table.view["state"] == "running"
    server.wait(1)
    assert "connection dropped" in why(table)
    assert table.join(resume=miner.ticket["resume"]).error("look") == "removed"


def test_an_idle_miner_is_removed_but_one_with_an_action_held_is_not(server):
    table = server.mine(idle_ms=1000, step_delay_ms=5000)
    idler, worker = table.start(2)
    worker.ok("look")
    worker.send("look")
    server.wait(5000)
    assert "no action for 1 s" in idler.ask("look")["message"]
    assert worker.take()["ok"]
    table.do("stop")
    assert idler.error("look") == "stopped"
    assert [miner["state"] for miner in table.view["miners"]] == ["in", "in"]


def test_with_seats_one_that_never_sends_ready_is_freed(server):
    table = server.mine(seats=2)
    keen, sleepy = table.join(), table.join()
    keen.send("ready")
    server.wait(30_000)
    assert "did not send ready" in sleepy.ask("ready")["message"]
    table.join().ok("ready")


def test_kick_returns_the_tools_and_frees_the_seat(server):
    table = server.mine()
    kicked, _ = table.start(2)
    kicked.send("move")
    kicked.send("pickup", item="hammer")
    kicked.send("look")
    server.wait(100)
    assert table.view["store"]["hammers"] == 0
    table.do("kick", player=1)
    assert kicked.replies[-1]["error"] == "removed"
    assert table.view["store"]["hammers"] == 1
    assert table.ask("kick", player=1)["error"] == "bad_request"
    table.do("stop")
    assert [miner["player"] for miner in table.view["miners"]] == [2]


def test_the_last_miner_to_leave_its_seat_ends_the_game(server):
    table = server.mine()
    [miner] = table.start()
    miner.ok("leave")
    assert "gave up its seat" in why(table)
    assert miner.error("leave") == "not_seated"
