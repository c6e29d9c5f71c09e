"""What spectators see, and who may be one."""

from diamondmine.mazes import write_maze
from tests.server.harness import OWNER, YARD
from tests.support import drawn


def test_many_actions_make_few_frames_of_absolute_values(server):
    table = server.mine(step_delay_ms=1)
    [miner] = table.start()
    spectator = table.watch()
    for request in ({"op": "move", "say": "hi"}, *[{"op": "turn", "to": "left"}] * 999):
        miner.send(**request)
    server.wait(1000)
    assert 10 <= len(spectator.events) <= 30
    assert spectator.view == table.view
    assert spectator.view["miners"][0]["say"] == "hi"
    assert not any("ok" in event or event["match"] != table.name for event in spectator.events)
    assert miner.events == []


def test_a_slow_spectator_skips_frames_and_gets_a_fresh_view(server):
    table = server.mine()
    [miner] = table.start()
    slow = table.watch()
    slow.connection.stall(True)
    miner.ok("move")
    server.wait(10_000)
    assert slow.events == []
    slow.connection.stall(False)
    server.wait(50)
    assert ([event["event"] for event in slow.events], slow.view) == (["view"], table.view)


def test_one_who_comes_between_frames_is_not_left_with_a_passing_state(server):
    table = server.mine(step_delay_ms=0)
    [miner] = table.start()
    table.watch()
    miner.ok("turn", to="left")
    late = table.watch()
    miner.ok("turn", to="right")
    server.wait(50)
    assert late.view == table.view


def test_seen_lists_what_one_miner_has_tried(server):
    table = server.mine(step_delay_ms=0)
    [miner] = table.start()
    for request in ({"op": "move"}, {"op": "turn", "to": "left"}, {"op": "look"}):
        miner.ok(**request)
    assert table.do("seen", player=1)["cells"] == [[1, 1], [2, 1], [2, 0]]
    assert table.do("seen", player=1, since=2)["cells"] == [[2, 0]]
    assert miner.error("seen", match=table.name, player=1) == "forbidden"


def test_a_seated_connection_needs_a_token_to_look(server):
    table = server.mine()
    miner = table.join()
    assert miner.error("snapshot", match=table.name) == "forbidden"
    reply = miner.ok("watch", match=table.name, token=table.watch_token)
    assert (reply["owner"], reply.keys()) == (False, {"ok", "view", "owner"})
    assert table.do("snapshot")["starts"][1] == {"x": 1, "y": 2, "facing": "east"}


def test_joining_a_mine_ends_a_watch_of_it_that_had_no_token(server):
    table = server.mine()
    client = table.watch()
    client.ok("join", match=table.name)
    server.wait(100)
    assert [event["event"] for event in client.events] == ["closed"]


def test_a_sealed_match_opens_when_over_and_closes_again(server):
    table = server.mine(">ES", sealed=True)
    [miner] = table.start()
    guest, projector = server.connect(), table.watch(token=table.watch_token)
    assert guest.error("watch", match=table.name) == "forbidden"
    miner.ok("exit")
    guest.ok("watch", match=table.name)
    table.do("configure", maze_text=write_maze(drawn(YARD)))
    server.wait(100)
    assert [event["event"] for event in guest.events] == ["closed"]
    assert projector.view == table.view


def test_a_sealed_match_that_repeats_never_opens(server):
    table = server.mine(">ES", sealed=True, repeat=True)
    table.start()[0].ok("exit")
    assert server.connect().error("snapshot", match=table.name) == "forbidden"


def test_a_secret_maze_is_the_owners_alone_and_stays_sealed(server, tmp_path):
    (tmp_path / "final.xml").write_text(write_maze(drawn(">ES")))
    (tmp_path / "notes.txt").write_text("Bring chalk.")
    server.lobby.catalog.add_folder(tmp_path, secret=True)
    guest = server.connect()
    assert set(guest.ok("list", token=OWNER)["mazes"]) - set(guest.ok("list")["mazes"]) == {"final"}
    assert guest.error("create", game="mine", maze="final") == "bad_maze"
    assert server.mine().ask("configure", maze="final")["error"] == "bad_maze"
    table = server.mine(maze="final", token=OWNER)
    table.start()[0].ok("exit")
    assert guest.error("snapshot", match=table.name) == "forbidden"
    assert "final" not in str(guest.ok("list"))
