"""Kept bots: who plays next, who rests, and what marking and their authors do to them."""

from random import Random
from types import SimpleNamespace

import pytest

from diamondmine.server.classroom.kept import MOST_FAILURES, KeptBot
from diamondmine.server.classroom.published import News
from diamondmine.server.ladder.rota import SETTLED_PAUSE_SECONDS, next_heat
from diamondmine.server.ladder.stand_ins import GATHERING_SECONDS, IN_PERSON_SECONDS
from tests.server.classroom.harness import coded
from tests.server.harness import OWNER

ANN, BOB, CY = "Ann Lee", "Bob Ek", "Cy Oh"
NOW = 10 * SETTLED_PAUSE_SECONDS


def bot(name, heats, ago=0, failures=0):
    upload = SimpleNamespace(sender_id=name, id=ord(name[0]))
    return KeptBot(upload, 1, heats, failures, played_at=NOW - ago)


@pytest.mark.parametrize(
    ("bots", "expected"),
    [
        ([bot("a", 30, ago=NOW), bot("b", 3), bot("c", 0)], "c"),
        ([bot("a", 30, ago=NOW), bot("b", 3)], "b"),
        ([bot("a", 30, ago=SETTLED_PAUSE_SECONDS), bot("b", 90, ago=NOW)], "b"),
        ([bot("a", 30, ago=SETTLED_PAUSE_SECONDS - 1)], ""),
        ([bot("a", 0, failures=MOST_FAILURES)], ""),
    ],
)
def test_whose_turn_it_is(bots, expected):
    assert "".join(one.student for one in next_heat(bots, {}, 4, NOW, Random(0))[:1]) == expected


def test_a_new_version_meets_bots_of_its_strength_and_now_and_then_the_house():
    ratings = {f"s{rating}": rating for rating in range(1000, 2000, 10)} | {"new": 1800}
    bots = [bot(name, 0 if name == "new" else 30) for name in ratings]
    chance = Random(0)
    heats = [next_heat(bots, ratings, 4, NOW, chance) for _ in range(100)]
    rivals = {one.student for heat in heats for one in heat[1:]}
    assert len(rivals) > 10 and all(abs(ratings[name] - 1800) < 200 for name in rivals)
    assert {len(heat) for heat in heats} == {3, 4}


def called(server, *names):
    """Has these students keep bots, and returns the calls that their stand-ins get."""
    server.marker_is("points")
    for name in names:
        server.keep(name)
    server.marker_is("idle")
    server.wait(1)
    clients = [server.stand_in(name) for name in names]
    server.wait(1000)
    return [client.take() for client in clients]


def test_a_kept_bot_plays_and_outlasts_a_restart(open_class):
    server = open_class()
    server.take_roster()
    assert server.kept(ANN) is None
    calls = called(server, ANN, BOB)
    assert server.kept(ANN)["state"] == "playing"
    server.play_out(calls[0]["match"], [miner for call in calls for miner in server.seat(call)])
    server.report(ANN, "played")
    server.ok("unkeep", key=server.keys[BOB])
    server = open_class()
    kept = server.kept(ANN)
    assert (kept["version"], kept["state"], kept["heats"], kept["why"]) == (1, "waiting", 1, None)
    assert server.kept(BOB) is None and [*server.orders] == [ANN]
    assert server.board()[ANN]["heats"] == 1


def test_one_that_keeps_failing_rests_until_a_new_version(term):
    term.keep(ANN)
    for outcome in ("failed", "slow", "played", "failed", "failed", "slow"):
        assert term.kept(ANN)["state"] == "waiting"
        term.report(ANN, outcome, why="It crashed.")
    assert (term.kept(ANN)["state"], term.kept(ANN)["why"]) == ("resting", "It crashed.")
    assert term.keep(ANN)["kept"]["state"] == "resting" and not term.orders
    assert term.ok("keep", token=OWNER, name=ANN)["kept"]["why"] == "It crashed."
    for right in ({"key": term.keys[BOB]}, {}, {"token": "guess"}):
        for op in ("keep", "unkeep"):
            assert term.visitor.ask(op, name=ANN, **right)["error"] == "forbidden"
    kept = term.keep(ANN, "mended")["kept"]
    assert (kept["version"], kept["state"], kept["why"]) == (2, "waiting", None)
    term.report(ANN, "unbuilt", why="Its build failed.")
    assert (term.kept(ANN)["state"], term.kept(ANN)["heats"]) == ("resting", 0)


def test_an_old_versions_failure_is_not_the_new_ones(term):
    term.keep(ANN)
    waiter = term.stand_in(ANN)
    term.keep(ANN, "mended")
    assert waiter.take()["error"] == "forbidden"
    term.report(ANN, "unbuilt")
    assert term.kept(ANN)["state"] == "waiting" and ANN in term.orders


def test_a_stand_ins_key_opens_only_the_queue_and_only_for_its_turn(term):
    term.keep(ANN)
    _, key = term.orders[ANN]
    for op, fields in {"class": {}, "keep": {}, "entrant": {}, "rename": {"to": "X"}}.items():
        assert term.visitor.ask(op, key=key, **fields)["error"] == "forbidden"
    term.class_ops.hear(News())
    assert term.visitor.ask("queue", key=key)["error"] == "forbidden"
    term.marker_is("idle")
    assert term.orders[ANN][1] != key


def test_a_student_in_person_displaces_the_stand_in(term):
    term.keep(ANN)
    stand_in, student = term.stand_in(ANN), term.queue(ANN)
    assert stand_in.take()["error"] == term.stand_in(ANN).take()["error"] == "forbidden"
    term.report(ANN, "skipped")
    term.wait(4000)
    call = student.take()
    term.play_out(call["match"], term.seat(call) + term.seat_house(call["match"]))
    term.wait((IN_PERSON_SECONDS - 2) * 1000)
    assert not term.orders
    term.wait(4000)
    assert ANN in term.orders


def test_no_heat_begins_while_hand_ins_wait(term):
    term.keep(ANN)
    waiter = term.stand_in(ANN)
    term.marker_is("points")
    term.keep(BOB)
    term.wait(30_000)
    assert not waiter.replies and [*term.orders] == [ANN]
    term.marker_is("marks")
    term.wait(1000)
    assert waiter.take()["ok"]


@pytest.mark.parametrize("is_seated", [False, True])
@pytest.mark.parametrize("is_marking", [False, True])
def test_a_slow_kept_bot_forfeits_only_if_nothing_was_marked(term, is_marking, is_seated):
    slow, other = called(term, ANN, BOB)
    miners = term.seat(other)
    if is_seated:
        term.seat(slow)
        miners[0].replies.clear()
        miners[0].send("wait")
    if is_marking:
        term.marker_is("marks")
        term.marker_is("idle")
    for _ in range(21):
        term.wait(500)
    miners += term.seat_house(slow["match"])
    while slow["match"] in term.ladder.running:
        for miner in miners:
            miner.send("wait")
        term.wait(100)
    reply = term.visitor.ask("heat", match=slow["match"])
    term.report(ANN, "slow", why="Too slow.")
    if is_marking:
        assert reply["error"] == "stopped" and term.kept(ANN)["why"] is None
    else:
        assert term.places(slow["match"])[ANN]["forfeit"] and term.kept(ANN)["why"]


def test_a_heat_in_which_the_marker_dies_is_rated_for_nobody(term):
    calls = called(term, ANN, BOB)
    miners = [miner for call in calls for miner in term.seat(call)]
    term.class_ops.hear(News())
    for miner in miners:
        miner.drop()
    for _ in range(12):
        term.wait(500)
    assert term.visitor.ask("heat", match=calls[0]["match"])["error"] == "stopped"


def test_many_kept_bots_play_one_heat_at_a_time_and_a_slow_build_holds_none_up(open_class):
    server = open_class(join_seconds=600)
    names = [f"Student {number}" for number in range(12)]
    server.take_roster("name,id\n" + "".join(f"{name},{name[8:]}\n" for name in names))
    server.keep(names[0])
    for name in names[1:]:
        server.keep(name)
    assert [*server.orders] == names[:1]
    server.wait((GATHERING_SECONDS + 1) * 1000)
    clients = [server.stand_in(name) for name in [*server.orders][1:]]
    server.wait(5000)
    late = server.stand_in(names[0])
    server.wait(60_000)
    assert len(clients) == 2 and all(client.take()["ok"] for client in clients)
    assert len(server.ladder.running) == 1 and len(server.orders) == 3 and not late.replies


def test_it_has_a_hand_ins_bounds(open_class):
    server = open_class(lobby={"limits": {"hand_in_bytes": 400, "hand_ins_an_hour": 2}})
    server.take_roster()
    assert "may have 400 bytes" in server.keep(ANN, str([*range(500)]))["message"]
    assert (
        "not a whole zip"
        in server.visitor.ask("keep", key=server.keys[ANN], zip=coded(b"x"))["message"]
    )
    assert server.keep(ANN, "1")["ok"] and server.keep(ANN, "2")["ok"]
    assert "2 times an hour" in server.keep(ANN, "3")["message"]
    assert server.kept(ANN)["version"] == 2


def test_removing_a_student_from_the_board_takes_their_bot_off(term):
    term.keep(ANN)
    term.stand_in(ANN)
    term.ok("unenrol", name=ANN, token=OWNER)
    assert term.kept(ANN) is None and ANN not in term.board()


def test_a_machine_with_no_sandbox_says_so(term):
    term.marker_is("idle", problem="There is no sandbox.")
    assert term.keep(ANN)["message"] == "There is no sandbox." and not term.orders


def test_a_ladder_with_no_class_keeps_nothing(server):
    key = server.ok("enrol", name="Ann")["key"]
    assert "--class" in server.visitor.ask("keep", key=key, zip=coded(b"x"))["message"]
