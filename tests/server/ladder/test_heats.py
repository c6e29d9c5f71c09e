"""From the queue to the places."""

import base64
import gzip
import logging
from collections import Counter

import pytest

from diamondmine.protocol.teams import with_forfeits
from diamondmine.server.ladder.heat import LINGER_SECONDS, STALL_SECONDS
from diamondmine.server.ladder.queue import BENCH_SECONDS
from tests.server.harness import OWNER


def test_a_heat_is_sealed_then_rated_and_open_to_replay(server):
    match, miners = server.begin("Ann", "Bob")
    assert server.ok("standings")["playing"] in (["Ann", "Bob"], ["Bob", "Ann"])
    for op in ("watch", "snapshot", "recording"):
        assert server.visitor.error(op, match=match) == "forbidden"
    view = server.ok("snapshot", match=match, token=OWNER)["view"]
    assert view["settings"]["fair_play"] and view["settings"]["clock"] == "lockstep"
    waiter = server.connect()
    assert waiter.ask("heat", match=match) is None
    server.play_out(match, miners)
    assert [place["place"] for place in waiter.take()["heat"]["places"]] == [1, 1]
    assert server.ok("result", match=match)["result"]["reason"]

    server.wait(LINGER_SECONDS * 1000)
    assert not server.lobby.matches
    file = base64.b64decode(server.ok("recording", match=match)["recording"])
    assert file == (server.folder / "recordings" / "heat-000001.mine").read_bytes()
    assert b"Ann" in gzip.decompress(file)
    assert server.board()["Ann"]["heats"] == 1


def test_each_heat_has_a_maze_of_its_own(server):
    mazes = {server.lobby.find(server.play("Ann", "Bob")).mine.maze.rows for _ in range(5)}
    assert len(mazes) == 5


def test_nobody_sits_in_another_team(open_ladder):
    server = open_ladder(miners=2)
    ann, bob = server.calls("Ann", "Bob")
    assert (ann["team"], ann["miners"], ann["match"]) == ("Ann", 2, bob["match"])
    for key in (None, "wrong", server.keys["Ann"]):
        assert server.connect().error("join", match=ann["match"], key=key) == "forbidden"
    for _ in range(2):
        server.connect().ok("join", match=ann["match"], key=ann["key"], team="Bob")
    assert server.connect().error("join", match=ann["match"], key=ann["key"]) == "limit"
    seats = server.lobby.find(ann["match"]).seats
    assert [seat.miner.team for seat in seats if seat.connection] == ["Ann", "Ann"]


def test_nobody_meets_themselves_or_plays_two_heats(server):
    first, second = server.queue("Ann"), server.queue("Ann")
    assert first.take()["error"] == "bad_state"
    server.wait(3000)
    call, third = second.take(), server.queue("Ann")
    miners = server.seat(call) + server.seat_house(call["match"])
    server.wait(5000)
    assert third.take() is None
    server.play_out(call["match"], miners)
    server.wait(3000)
    assert third.take()["match"] != call["match"]


def test_one_who_hangs_up_has_left_the_queue(server):
    server.queue("Ann").drop()
    assert server.calls("Bob") == [None]
    assert server.ok("standings")["queued"] == ["Bob"]


def test_the_house_fills_a_heat_after_a_few_seconds_and_its_processes_end_with_it(open_ladder):
    server = open_ladder(heat_size=4)
    ann = server.queue("Ann")
    server.wait(2900)
    assert ann.take() is None
    server.wait(100)
    call = ann.take()
    server.play_out(call["match"], server.seat(call) + server.seat_house(call["match"]))
    house = {name for name, place in server.places(call["match"]).items() if place["house"]}
    assert len(house) == 3 and house == {crew.strategy for crew in server.crews}
    assert all(crew.ended for crew in server.crews)


def leave(server, miner):
    miner.ok("leave")


def crash(server, miner):
    miner.drop()
    server.wait(5000)


def hang(server, miner):
    server.wait(10_000)


@pytest.mark.parametrize(
    ("mishap", "why"), [(leave, "leave"), (crash, "did not resume"), (hang, "no action")]
)
def test_one_miner_s_mishap_loses_the_heat(open_ladder, mishap, why):
    server = open_ladder(miners=2)
    match, (unlucky, *rest) = server.begin("Ann", "Bob")
    for miner in rest:
        miner.send("wait")
    mishap(server, unlucky)
    server.wait(0)
    server.play_out(match, rest)
    ann, bob = map(server.places(match).get, ("Ann", "Bob"))
    assert (ann["place"], bob["place"], bob["forfeit"]) == (2, 1, None)
    assert why in ann["forfeit"] and ann["change"] < 0 < bob["change"]


def test_a_miner_that_resumes_in_time_has_lost_no_game_time(server):
    calls = server.calls("Ann", "Bob")
    (ann,), (bob,) = map(server.seat, calls)
    secret, match = ann.connection.seat.secret, calls[0]["match"]
    ann.drop()
    for _ in range(2):
        bob.send("wait")
    server.wait(4900)
    (ann := server.connect()).ok("join", match=match, resume=secret)
    assert ann.ok("status")["ms_left"] == 300
    server.play_out(match, [ann, bob])
    assert server.places(match)["Ann"]["forfeit"] is None


@pytest.mark.parametrize(("settings", "ticks"), [({}, 1200), ({"increment_ms": 0}, 214)])
def test_a_bot_that_thinks_10_ms_finishes_at_a_round_trip_of_200(open_ladder, settings, ticks):
    server = open_ladder(minutes=2, **settings)
    _, (far, near) = server.begin("Ann", "Bob")
    for _ in range(1200):
        near.send("wait")
        server.wait(210)
        far.send("wait")
        server.wait(0)
    assert sum(reply["ok"] for reply in far.replies) == ticks


def test_too_much_drawing_is_cut_and_the_replay_stays(open_ladder):
    server = open_ladder(minutes=0.2, lobby={"limits": {"journal_bytes": 100_000}})
    match, (ann, bob) = server.begin("Ann", "Bob")
    for tick in range(120):
        ann.send("wait", draw={"path": [[n % 9, n // 9] for n in range(60)]})
        bob.send("wait", **{"say": f"tick {tick}"} if tick % 20 == 19 else {})
        server.wait(100)
    assert {name: one["drawing_cut"] for name, one in server.places(match).items()} == {
        "Ann": True,
        "Bob": False,
    }
    file = gzip.decompress(base64.b64decode(server.ok("recording", match=match)["recording"]))
    assert b"no more drawing is recorded" in file and b"tick 119" in file


def test_a_slow_team_spends_its_own_bank_and_nobody_else_s(open_ladder):
    server = open_ladder(miners=2, minutes=0.1, bank_seconds=4, increment_ms=500)
    match, (*slow, one, other) = server.begin("Ann", "Bob")
    for _ in range(2):
        for miner in (one, other, slow[0]):
            miner.send("wait")
        server.wait(2000)
        slow[1].send("wait")
    assert [server.lobby.find(match).thinking_ms(team) for team in ("Ann", "Bob")] == [4000, 0]
    one.send("wait"), other.send("wait")
    server.wait(1001)
    assert [miner.replies.clear() or miner.error("wait") for miner in slow] == ["removed"] * 2
    server.play_out(match, [one, other])
    places = server.places(match)
    assert "5 s of thinking time" in places["Ann"]["forfeit"] and places["Bob"]["place"] == 1


def test_those_who_forfeit_share_the_last_place_whatever_they_carried_out():
    teams = [
        {"team": team, "rank": rank, "carried_out": 9 - rank, "mined": 9, "out": 1, "time_ms": 1}
        for team, rank in zip("abcde", (1, 2, 2, 4, 5), strict=True)
    ]
    teams[2]["carried_out"] = teams[1]["carried_out"]
    result = with_forfeits({"teams": teams}, {"a": "left", "e": "crashed", "f": "never came"})
    ranks = {team["team"]: team["rank"] for team in result["teams"]}
    assert [ranks[team] for team in "abcdef"] == [4, 1, 1, 3, 4, 4]
    assert result["winning_teams"] == ["b", "c"]


def test_a_heat_that_is_over_is_left_alone_until_its_match_closes(open_ladder, caplog):
    caplog.set_level(logging.INFO)
    server = open_ladder()
    match = server.play("Ann", "Bob")
    for _ in range(2 * LINGER_SECONDS):
        server.wait(500)
    assert match not in server.lobby.matches
    assert "The heat is over" in caplog.text and "stood still" not in caplog.text


def test_the_house_stands_in_for_one_who_never_shows_up(server):
    ann, bob = server.calls("Ann", "Bob")
    miners = server.seat(ann)
    server.wait(10_000)
    assert server.connect().error("join", match=bob["match"], key=bob["key"]) == "forbidden"
    miners += server.seat_house(ann["match"])
    assert miners[0].take()["ok"]
    server.play_out(ann["match"], miners)
    places = server.places(ann["match"])
    assert set(places) == {"Ann", "Bob", server.crews[0].strategy}
    assert places["Bob"]["place"] == 3 and places["Bob"]["change"] < 0
    assert "not ready" in places["Bob"]["forfeit"]


def test_time_in_which_the_server_stood_still_is_not_time_to_join(server):
    calls = server.calls("Ann", "Bob")
    server.wait(7000)
    server.clock.advance(4)
    server.wait(2000)
    server.play_out(calls[0]["match"], [miner for call in calls for miner in server.seat(call)])
    assert [one["forfeit"] for one in server.places(calls[0]["match"]).values()] == [None] * 2


def test_one_who_keeps_missing_heats_loses_them_and_sits_out(server):
    for _ in range(2):
        (call,) = server.calls("Ann", ms=3000)
        server.wait(10_000)
        server.play_out(call["match"], server.seat_house(call["match"]))
        assert server.places(call["match"])["Ann"]["change"] < 0
    ann = server.queue("Ann")
    server.wait(BENCH_SECONDS * 1000 - 1000)
    assert ann.take() is None
    server.wait(2000)
    assert ann.take()["ok"]


def house_dies(server, match, miners):
    server.crews[0].died("died (signal 9)")
    for _ in range(3):
        miners[0].send("wait")
        server.wait(0)


def server_stands_still(server, match, miners):
    server.clock.advance(STALL_SECONDS + 60)


def server_fails(server, match, miners):
    server.lobby.find(match).guarded(lambda: 1 / 0)


def owner_stops(server, match, miners):
    server.ok("stop", match=match, token=OWNER)
    server.wait(1000)


def owner_closes(server, match, miners):
    server.ok("close", match=match, token=OWNER)


@pytest.mark.parametrize(
    "spoil", [server_stands_still, server_fails, owner_stops, owner_closes, house_dies]
)
def test_a_heat_that_the_server_spoilt_is_rated_for_nobody(server, faults, spoil):
    before = server.board()
    match, miners = server.begin("Ann", ms=3000)
    waiter = server.connect()
    waiter.send("heat", match=match)
    spoil(server, match, miners)
    assert waiter.take()["error"] == "stopped"
    assert {one["heats"] for one in server.board().values()} == {0}
    assert server.board()["crew"] == before["crew"] and not server.lobby.matches
    assert server.calls("Ann", ms=3000)[0]["ok"]


def test_a_house_that_cannot_start_frees_the_entrant(server, faults):
    (call,) = server.calls("Ann", ms=3000)
    (miner,) = server.seat(call)
    server.wait(90_000)
    assert "house teams" in miner.take()["message"]


def test_a_server_without_room_says_so_on_the_board(open_ladder):
    server = open_ladder(lobby={"limits": {"crews": 0}})
    assert server.calls("Ann", ms=5000) == [None]
    assert "built-in miners" in server.ok("standings")["notice"]


def test_two_groups_that_finish_at_different_times_still_meet(server):
    first = server.begin("Ann", "Bob")
    second = server.begin("Cy", "Di", ms=3000)
    server.play_out(*first)
    clients = [server.queue("Ann"), server.queue("Bob")]
    server.wait(9000)
    server.play_out(*second)
    for name in ("Cy", "Di"):
        server.wait(300)
        clients.append(server.queue(name))
    server.wait(0)
    ann, bob = (client.take()["match"] for client in clients[:2])
    assert ann != bob


def test_a_crowd_shares_the_heats_and_meets_many_rivals(open_ladder):
    server = open_ladder(heat_size=4, heats_at_once=2, recordings_mb=0)
    waiting = {f"e{n}": server.queue(f"e{n}") for n in range(14)}
    met, heats = Counter(), {}
    for _ in range(40):
        server.wait(3000)
        for client in waiting.values():
            if call := client.take():
                heats.setdefault(call["match"], []).append(call)
        assert len(heats) == 2
        calls = heats.pop(match := next(iter(heats)))
        miners = [miner for call in calls for miner in server.seat(call)]
        server.play_out(match, miners + server.seat_house(match))
        met.update((a["team"], b["team"]) for a in calls for b in calls if a is not b)
        waiting |= {call["team"]: server.queue(call["team"]) for call in calls}
    played = [server.board()[name]["heats"] for name in waiting]
    assert max(played) <= 2 * min(played)
    assert min(Counter(name for name, _ in met).values()) >= 8
    assert sum(one["heats"] for one in server.board().values() if one["house"]) > 0


def test_a_house_team_that_is_started_again_loses_its_seats_to_the_new_one(open_ladder):
    server = open_ladder(heat_size=3)
    ann, _ = server.calls("Ann", "Bob", ms=3000)
    server.seat(ann)
    (first,) = server.crews
    assert first.shares_process
    for _ in range(21):
        server.wait(500)
    assert first.ended and len(server.seat_house(ann["match"])) == 2
    reply = server.connect().ask("join", match=ann["match"], resume=first.secrets[0])
    assert reply["error"] == "forbidden"


def test_a_heats_tick_lets_other_requests_go_first(server):
    _, miners = server.begin("Ann", "Bob")
    for miner in miners:
        miner.send("wait")
    assert server.ok("list") and not any(miner.replies for miner in miners)
    server.wait(0)
    assert all(miner.take()["ok"] for miner in miners)
