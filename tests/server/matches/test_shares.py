"""When something runs short, whoever holds the most gives way."""

import pytest

from diamondmine.mazes import generate_caves, write_caves
from tests.recordings import unpack
from tests.server.harness import OWNER, Server

SHORTAGES = {
    "matches": ({"matches": 6, "guest_matches": 6}, {"game": "mine"}),
    "crews": ({"crews": 6}, {"game": "mine", "miners": 1}),
    "miners": ({"all_miners": 24}, {"game": "mine", "miners": 4}),
    "memory": ({"guest_bytes": 400_000}, {"game": "mine"}),
    "uploads": (
        {"guest_upload_bytes": 50_000},
        {"game": "wumpus", "caves_text": write_caves(generate_caves(20))},
    ),
}


def hog(client, request):
    made = []
    while (reply := client.ask("create", **request))["ok"]:
        made.append(reply)
        assert len(made) < 100
    assert reply["error"] == "limit"
    return made


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.2"])
@pytest.mark.parametrize("kind", SHORTAGES)
def test_a_hog_makes_room_for_a_guest_and_for_the_owner(kind, address):
    limits, request = SHORTAGES[kind]
    server = Server(limits)
    greedy = server.connect()
    assert len(hog(greedy, request)) > 2
    modest = server.connect(address=address).ok("create", **request)["match"]
    owned = server.connect().ok("create", token=OWNER, **request)["match"]
    hog(greedy, request)
    assert {modest, owned} <= server.lobby.matches.keys()


def test_unused_matches_go_first_and_connecting_again_earns_nothing():
    server = Server({"guest_matches": 4})
    modest = server.connect().ok("create", game="mine")["match"]
    greedy = server.connect()
    used = hog(greedy, {"game": "mine"})[0]["match"]
    server.connect().ok("join", match=used)
    greedy.drop()
    for _ in range(10):
        (again := server.connect()).ask("create", game="mine")
        again.drop()
    assert {modest, used} <= server.lobby.matches.keys()


def play(server, creator):
    created = creator.ok("create", game="mine", seats=1)
    player = server.connect()
    player.ok("join", match=created["match"])
    player.ok("ready")
    return created["match"]


def test_games_in_play_stay_though_their_creators_have_gone():
    server = Server({"matches": 6, "guest_matches": 6})
    games = set()
    for _ in range(6):
        games.add(play(server, creator := server.connect()))
        creator.drop()
    assert server.connect().error("create", game="mine") == "limit"
    assert server.connect().error("create", game="mine", token=OWNER) == "limit"
    assert server.lobby.matches.keys() == games


def test_a_game_in_play_gives_way_if_its_creator_holds_far_more_than_others():
    server = Server({"guest_matches": 7})
    modest = {play(server, server.connect()) for _ in range(2)}
    greedy = server.connect()
    for _ in range(5):
        play(server, greedy)
    newcomers = [server.connect().ask("create", game="mine", seats=1) for _ in range(3)]
    assert all(reply["ok"] for reply in newcomers) and modest < server.lobby.matches.keys()


def test_work_for_a_client_that_has_gone_is_dropped_and_the_owners_goes_first():
    started = []
    server = Server(worker=lambda job, done: started.append((job, done)))
    first, gone, guest, owner = (server.connect() for _ in range(4))
    for client in (first, gone, guest):
        assert client.ask("walk", steps=2000) is None
    assert owner.ask("walk", steps=2000, token=OWNER) is None
    gone.drop()
    for client in (first, owner, guest):
        job, done = started.pop()
        done(job)
        assert client.take()["ok"]
    assert not started and not server.lobby.facilities.shares.total["jobs"]


def test_the_quota_stops_a_guests_recording_and_not_the_game(tmp_path):
    server = Server({"guest_record_bytes": 20_000}, record_folder=tmp_path)
    table = server.mine()
    for _ in range(6):
        (miner,) = table.start()
        assert miner.ok("look")
        notice = table.view["notice"]
        table.do("stop")
        miner.drop()
    assert "guest_record_bytes" in notice and 0 < len([*tmp_path.iterdir()]) < 6


def test_a_recorder_that_is_behind_catches_up_a_little_at_a_time(tmp_path):
    server = Server(record_folder=tmp_path)
    (miner,) = server.mine(clock="lockstep", minutes=5).start()
    while miner.ask("wait")["ok"]:
        pass
    (path,) = tmp_path.iterdir()
    assert len(unpack(path.read_bytes(), "").records) < 500
    server.wait(1)
    recording = unpack(path.read_bytes(), "")
    assert len(recording.records) == 3002 and recording.intact
