"""Which hand-in the marker takes next."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from diamondmine.arena.classroom.order import PATIENCE_SECONDS, Turn, next_turn, tries_of
from diamondmine.server.classroom.register import Upload


def turns(senders, minutes_apart=0):
    uploads = []
    for id, sender in enumerate(senders):
        at = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(minutes=id * minutes_apart)
        uploads.append(Upload(id, "week", sender, sender, at, "", 0, frozenset(sender), Path()))
    return [Turn(*pair) for pair in tries_of(uploads)]


def order(waiting):
    taken = []
    while turn := next_turn(waiting, [], 1, 4):
        waiting.remove(turn)
        taken.append(turn.upload.id)
    return taken


def test_nobody_waits_behind_anothers_second_try():
    assert order(turns("aaabbc")) == [0, 3, 5, 1, 4, 2]


def test_yesterdays_tries_are_forgotten():
    assert order(turns("aab", minutes_apart=60)) == [0, 1, 2]


def test_new_hand_ins_go_before_those_that_an_edit_has_outdated():
    old, older, *new = turns("abcc")
    again = [Turn(turn.upload, 0, is_again=True) for turn in (old, older)]
    assert order(again + new) == [2, 3, 1, 0]


def test_a_first_try_does_not_wait_for_second_tries_that_are_under_way():
    _, again, first = turns("aab")
    assert next_turn([first], [(again, 0)], 1, 4) == first
    assert next_turn([again], [(first, 0)], 1, 4) is None


def test_bots_that_hang_keep_nobody_waiting_while_there_is_room():
    *hanging, last = turns("abcd")
    running = [(turn, PATIENCE_SECONDS) for turn in hanging]
    assert next_turn([last], running, 1, 4) == last
    assert next_turn([last], running, 1, 3) is None


def test_a_student_has_one_hand_in_under_way_at_most():
    first, second = turns("aa")
    assert next_turn([second], [(first, 60)], 4, 16) is None
