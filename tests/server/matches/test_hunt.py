def lose(hunter):
    while not (reply := hunter.ok("toss", tunnel=1))["outcome"]:
        pass
    return reply


def test_joining_starts_the_hunt_and_leaving_puts_it_back(server):
    table = server.hunt(show_grenades=True)
    spectator, waiter = table.watch(), server.connect()
    hunter = table.join()
    assert hunter.ok("look")["grenades"] in (3, 6, 9)
    assert server.connect().error("join", match=table.name) == "limit"
    assert [hunter.error("move", tunnel=tunnel) for tunnel in (0, 4, None)] == [
        *("no_tunnel", "no_tunnel", "bad_request")
    ]
    assert (hunter.error("ready"), table.ask("pause")["error"]) == ("bad_state", "bad_state")
    server.wait(50)
    assert (spectator.view["state"], spectator.view) == ("running", table.view)
    waiter.send("result", match=table.name)
    hunter.ok("leave")
    assert (table.view["state"], table.view["percept"]) == ("waiting", None)
    assert waiter.take()["error"] == "stopped"


def test_again_deals_the_same_or_the_next_of_the_series(server):
    def series():
        table = server.hunt(seed=3)
        hunter, results = table.join(), []
        for same in (True, False, False):
            lose(hunter)
            assert hunter.error("move", tunnel=1) == "over"
            results.append(table.do("result")["result"])
            hunter.ok("again", same=same)
        return results

    first, same, fresh = results = series()
    assert results == series()
    assert first == same != fresh
    assert first["seed"] == 3


def test_a_game_given_up_is_lost(server):
    table = server.hunt()
    hunter = table.join()
    table.owner.send("result", match=table.name)
    hunter.ok("again")
    assert table.owner.take()["result"]["outcome"] == "gave_up"
    assert (table.view["state"], table.view["round"]) == ("running", 2)


def test_a_conceded_game_stays_with_its_result(server):
    table = server.hunt()
    hunter = table.join()
    assert hunter.ok("concede")["messages"][0] == "You give up the hunt."
    assert (table.view["state"], table.view["round"]) == ("over", 1)
    assert table.view["result"]["outcome"] == "gave_up"
    assert (hunter.error("concede"), hunter.error("move", tunnel=1)) == ("over", "over")
    hunter.ok("again")
    assert (table.view["state"], table.view["round"]) == ("running", 2)


def test_nobody_takes_a_kept_seat_until_its_time_is_up(server):
    table = server.hunt()
    hunter = table.join(keep_seat=True)
    hunter.drop()
    table.join(resume=hunter.ticket["resume"]).drop()
    server.wait(9000)
    assert server.connect().error("join", match=table.name) == "limit"
    server.wait(1000)
    table.join().drop()
    assert table.join().ticket["round"] == 3


def test_hunts_without_a_title_can_be_told_apart(server):
    assert server.hunt().view["title"] != server.hunt().view["title"]


def test_a_dropped_hunter_may_resume_for_a_while(server):
    table = server.hunt()
    hunter = table.join()
    last = hunter.ok("toss", tunnel=1)
    hunter.drop()
    server.wait(9000)
    back = table.join(resume=hunter.ticket["resume"])
    assert (back.ticket["actions"], back.ticket["last"]) == (1, last)
    back.drop()
    server.wait(10_000)
    assert table.view["state"] == "waiting"


def test_caves_come_by_name_or_as_text(server):
    ring = "\n".join(f"{n} 1 {n % 6 + 1} Cave of {n}" for n in range(1, 7))
    table = server.hunt(caves_text=ring)
    hunter = table.join()
    assert hunter.ok("look")["cave"] == {"number": 1, "name": "Cave of 1"}
    assert table.ask("configure", caves="dendrite")["error"] == "bad_state"
    table.do("kick", player=1)
    table.do("configure", caves="dendrite")
    assert len(table.join().ok("look")["tunnels"]) == 3
    assert table.owner.error("create", game="wumpus", caves_text="S.E") == "bad_maze"
    assert table.owner.error("create", game="wumpus", miners=1) == "bad_request"


def test_a_seat_is_kept_for_as_long_as_the_hunt_asks(server):
    table = server.hunt(grace_ms=3_600_000)
    hunter = table.join()
    hunter.drop()
    server.wait(3_500_000)
    assert table.join(resume=hunter.ticket["resume"]).ok("look")["cave"]
