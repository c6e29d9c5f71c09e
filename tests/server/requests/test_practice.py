"""The workshop's requests."""

import platform

import pytest

from diamondmine.arena.analysis.sparring import Course
from diamondmine.mazes.generating import Size
from diamondmine.protocol.errors import BadInput
from diamondmine.server.assignments.lessons import HUNT_LESSONS, LESSONS
from diamondmine.server.assignments.parts import read_for_a_server
from diamondmine.server.games.sequential import SequentialTest
from diamondmine.server.matches.turns import LAPSE_SECONDS, PATIENCE_SECONDS
from diamondmine.server.requests.ops import Ops
from diamondmine.server.requests.practice import practice_handlers
from tests.server.harness import OWNER, Server
from tests.support import GOLDEN
from tests.test_docs import validate


def workshop(assignment=None, **options):
    server = Server(**options)
    server.ops = Ops(practice_handlers(assignment))
    return server


def test_a_practice_mine_keeps_its_seats_and_is_sealed():
    server = workshop()
    call = (client := server.connect()).ok("practice", maze="braid", miners=2, rivals=["wall"] * 2)
    validate(call, "ReplyToPractice")
    assert client.error("join", match=call["match"]) == "forbidden"
    assert client.error("snapshot", match=call["match"]) == "forbidden"
    view = client.ok("snapshot", match=call["match"], token=call["token"])["view"]
    assert [miner["team"] for miner in view["miners"]][::2] == ["bot", "wall", "wall-2"]


def test_practice_counts_within_a_guests_share():
    greedy = (server := workshop(limits={"crews": 4, "guest_miners": 6})).connect()
    assert greedy.error("practice", miners=4, rivals=["crew"] * 2) == "limit"
    assert [greedy.error("practice", rivals=["crew"]) for _ in range(5)] == [None] * 4 + ["limit"]
    assert server.connect(address="192.0.2.1").ok("practice", rivals=["crew"])
    locked = workshop(locked=True).connect()
    assert locked.error("practice") == "forbidden" and locked.ok("practice", token=OWNER)


def test_without_an_assignment_the_parts_are_the_skills():
    client = workshop().connect()
    assert [part["name"] for part in client.ok("parts")["parts"]] == [one.name for one in LESSONS]
    games = ([{"mined": 7, "carried_out": count, "out": 1}] for count in (6, 7))
    assert [client.ok("points", part="mending", games=one)["points"] for one in games] == [0, 1]


def test_a_hidden_part_cannot_be_seen_or_played(tmp_path):
    client = workshop(read_for_a_server(GOLDEN / "hand-out-1/assignment.toml", print)).connect()
    validate(listing := client.ok("parts"), "ReplyToParts")
    assert [part["name"] for part in listing["parts"]] == ["The U-bend", "Mending"]
    assert listing["hidden_points"] == 40
    for op, fields in [
        ("practice", {"part": "Haul"}),
        ("practice", {"part": "Mending", "seed": 9}),
        ("practice", {"rivals": ["mine.py:Own"]}),
        ("points", {"part": "Mending", "games": []}),
    ]:
        assert client.error(op, **fields) == "bad_request"
    (file := tmp_path / "hunts.toml").write_text('game = "wumpus"')
    with pytest.raises(BadInput, match="for miners"):
        read_for_a_server(file, print)


def test_the_lessons_are_there_beside_an_assignment_in_the_librarys_words():
    client = workshop(read_for_a_server(GOLDEN / "hand-out-1/assignment.toml", print)).connect()
    assert "`give_back`" in client.ok("parts")["parts"][1]["hint"]
    for game, lessons in ("mine", LESSONS), ("wumpus", HUNT_LESSONS):
        validate(listing := client.ok("parts", game=game, skills=True), "ReplyToParts")
        assert [part["name"] for part in listing["parts"]] == [one.name for one in lessons]
        assert all(part["lesson"]["brief"].count(".") == 2 for part in listing["parts"])
    assert client.ok("practice", part="company", skills=True)["miners"] == 2


def test_hunts_are_dealt_and_scored_as_at_marking():
    client = workshop().connect()
    validate(call := client.ok("practice", game="wumpus", part="stench"), "ReplyToPractice")
    assert (call["seed"], call["hunts"], call["most_actions"]) == (1, 100, 2000)
    assert client.error("join", match=call["match"]) == "forbidden"
    asked = {"game": "wumpus", "part": "stench"}
    games = [{"won": 9, "finished": 100}], [{"won": 10, "finished": 100}], [None]
    assert [client.ok("points", **asked, games=one)["points"] for one in games] == [0, 1, 0]
    assert client.error("points", **asked, games=[{"mined": 1}]) == "bad_request"


@pytest.mark.parametrize(
    ("source", "line"),
    [("x = 1", None), ("1 / 0", None), ("\nx = (", 2), ("\n\nreturn", 3), ("-" * 99_999 + "1", 0)],
    ids=["sound", "not run", "unclosed", "misplaced", "too deep"],
)
def test_a_source_is_compiled_and_never_run(source, line):
    validate(reply := workshop().connect().ok("compile", source=source), "ReplyToCompile")
    assert reply["python"] == platform.python_version()
    assert (reply["mistake"] and reply["mistake"]["line"]) == line


def test_a_comparison_has_the_test_and_the_limit_of_the_command():
    client = workshop().connect()
    course = Course(("rooms",), Size(15, 11, 12), 1, 2)
    call = client.ok("practice", maze="rooms", width=15, height=11, diamonds=12, minutes=2)
    assert call["most_score"] == course.most_score("carried_out") == 12
    for differences, verdict in ([5, 6, 7], "unclear"), ([*range(3, 9)] * 4, "better"):
        test = SequentialTest(12)
        for difference in differences:
            test.add(difference)
        validate(
            reply := client.ok("compare", most_score=12, differences=differences), "ReplyToCompare"
        )
        assert (reply["verdict"], *reply["interval"]) == (verdict, *test.interval)
    assert client.error("compare", most_score=12, differences=[13]) == "bad_request"


def press_run(server, address="127.0.0.1", **terms):
    """A student's connection, whose `reply` is that to `practice`."""
    student = server.connect(address=address)
    student.terms = {"maze": "first-shift", "rivals": ["crew"]} | terms
    return ask_again(student)


def ask_again(student):
    student.reply = student.ask("practice", **student.terms)
    return student


def finish(student):
    student.ok("close", match=student.reply["match"], token=student.reply["token"])


def are_all_open(server, students):
    return {student.reply["match"] for student in students} <= server.lobby.matches.keys()


def test_a_lab_of_200_fits_on_a_ladders_terms_beside_its_heats():
    server = workshop()
    for _ in range(8):
        server.connect().ok("practice", token=OWNER, miners=3, rivals=["crew"] * 3)
    terms = {"maze": "rooms", "width": 25, "height": 17, "miners": 3}
    lab = [press_run(server, **terms) for _ in range(200)]
    server.wait(2500)
    assert are_all_open(server, lab) and all(crew.shares_process for crew in server.crews)


@pytest.mark.parametrize("limits", [{"crews": 8}, {"all_miners": 9}, {"guest_bytes": 5_000_000}])
def test_past_that_runs_wait_in_order_and_close_no_game(limits):
    server = workshop(limits=limits)
    students = [press_run(server, miners=1 + (number == 0)) for number in range(12)]
    playing = [student for student in students if student.reply["ok"]]
    first, second, *rest = waiting = students[len(playing) :]
    assert [student.reply["place"] for student in waiting] == list(range(1, len(waiting) + 1))
    validate(first.reply, "ReplyToPractice")
    server.connect().ask("create", game="mine", miners=1)
    assert are_all_open(server, playing)

    for match in [*server.lobby.matches.values()][len(playing) :]:
        match.close("")
    finish(playing.pop())
    assert not ask_again(second).reply["ok"] and not press_run(server).reply["ok"]
    assert ask_again(first).reply["ok"]
    finish(playing.pop())
    assert not ask_again(rest[0]).reply["ok"]
    server.wait(LAPSE_SECONDS * 1000 + 1)
    assert ask_again(rest[0]).reply["ok"] and are_all_open(server, playing)


def test_a_run_waits_only_for_what_it_needs_and_never_for_what_cannot_be():
    server = workshop(limits={"crews": 2})
    assert [press_run(server).reply["ok"] for _ in range(3)] == [True, True, False]
    assert press_run(server, rivals=[]).reply["ok"]
    hopeless = press_run(server, rivals=["wall"] * 3).reply
    assert hopeless["error"] == "limit" and "place" not in hopeless


def test_an_address_that_holds_everything_gives_way_only_to_one_who_has_waited_long():
    server = workshop(limits={"guest_matches": 6})
    lab = [press_run(server, rivals=[]) for _ in range(9)]
    outsider = press_run(server, "192.0.2.1", rivals=[])
    assert outsider.reply["place"] == 2
    for _ in range(PATIENCE_SECONDS // 5):
        assert not outsider.reply["ok"] and are_all_open(server, lab[:6])
        server.wait(5000)
        for student in lab[:6]:
            student.ask("watch", match=student.reply["match"], token=student.reply["token"])
        ask_again(outsider)
    assert outsider.reply["ok"]


def test_a_practice_waits_for_a_miner_whose_connection_has_dropped():
    server = workshop()
    call = server.connect().ok("practice", miners=2)
    stayer, leaver = miners = [server.connect() for _ in range(2)]
    tickets = [miner.ok("join", match=call["match"], key=call["key"]) for miner in miners]
    stayer.send("ready")
    assert leaver.ok("ready") and stayer.take()
    leaver.drop()
    assert stayer.ask("wait") is None
    server.wait(3000)
    (back := server.connect()).ok("join", match=call["match"], resume=tickets[1]["resume"])
    assert back.ok("wait")["ms_left"] == stayer.take()["ms_left"] == 300_000 - 100
