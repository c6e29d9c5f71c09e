"""An assignment's parts: what they earn, at home and at marking, and what students are shown."""

import csv
import json
import shlex
import shutil
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import pytest
from lxml import html

from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.hand_ins.starters import starter
from diamondmine.arena.marking.assignment import read_assignment
from diamondmine.arena.marking.handing_out import hand_out_files
from diamondmine.arena.marking.marks import earned, mark_of
from diamondmine.arena.marking.scores import Score
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.reports.feedback import feedback_pages
from diamondmine.arena.reports.page import as_page
from diamondmine.arena.reports.tables import as_csv, as_document, as_table
from diamondmine.protocol.errors import BadInput
from diamondmine.system.files import write_files
from tests.arena.arena_support import STARTER, arena, invoke, need_a_sandbox, scripted
from tests.arena.contest.holding import hold
from tests.support import GOLDEN

PARTS = """
minutes = 0.5
[[marks]]
name = "The U-bend"
points = 10
maze = "ubend.txt"
seeds = [1]
out = 1

[[marks]]
name = "Mending"
points = 5
skill = "mending"

[[marks]]
name = "Haul"
points = 40
maze = "braid"
seeds = [7301, 7302]
miners = 2
diamonds = 19
mined = [1, 16]
advice = "Keep a <map>."
hidden = true
"""
CRASHER = "from wire import playing\nwire = playing()\nahead = wire.ask('wait')['ahead']\n"


def assignment(folder, text=PARTS):
    (folder / "ubend.txt").write_text("#####\n#S..#\n###.#\nE...#\n##*##\n")
    (folder / "contest.toml").write_text(text)
    return folder / "contest.toml"


def one_part(tmp_path, settings):
    text = f'[[marks]]\nname = "A"\npoints = 40\nmaze = "braid"\ndiamonds = 30\n{settings}'
    return read_assignment(assignment(tmp_path, text)).parts[0]


@pytest.mark.parametrize(
    ("goal", "mined", "points"),
    [
        ("mined = 5", [4, 5, 30], 26.67),
        ("mined = [5, 30]", [0, 5, 5], 0),
        ("mined = [5, 30]", [10, 30, 31], 29.33),
        ("mined = [5, 30]", [30, 30, 30], 40),
        ("mined = [0, 20]\nout = 1", [30, 30, 30], 0),
    ],
)
def test_a_part_earns_the_mean_over_its_games(tmp_path, goal, mined, points):
    part = one_part(tmp_path, goal)
    scores = {key: Score(0, 0, 0, n) for key, n in zip(part.games, mined, strict=True)}
    assert earned(part, scores).points == points


def test_an_adjustment_stops_at_nothing_and_at_full_marks_and_makes_no_mark_of_none(tmp_path):
    part = one_part(tmp_path, "seeds = [1]\nmined = [0, 10]")
    failed = Fault("build", "ann", "Its build failed.")
    half, unbuilt = (earned(part, {("[A]", 1): Score(0, 0, 0, 5, f)}) for f in ((), (failed,)))
    assert [mark_of([half], adjust) for adjust in (0, -2.5, -99, 99)] == [20, 17.5, 0, 40]
    assert mark_of([half, unbuilt], 10) is None


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("out = 1", "", 4, "say what it measures"),
        ("out = 1", "won = 1", 8, 'a setting of game = "wumpus"'),
        ("out = 1", "out = 1\nwidth = 9", 9, "can be given a size"),
        ("out = 1", "out = -1", 8, "0 or more"),
        ('maze = "ubend.txt"', 'maze = "lost.txt"', 6, "no such file"),
        ('"mending"', '"mending"\nminers = 2', 14, "a skill has its own terms"),
        ('"mending"', '"flying"', 13, "there are corridor"),
        ("[1, 16]", "[16, 1]", 22, "a pair goes from"),
        ("points = 40", "pionts = 40", 17, "did you mean points"),
        ('"Haul"', '"mending"', 16, "two parts are named"),
        ("[7301, 7302]", "[7, 7]", 19, "twice"),
    ],
)
def test_a_mistake_is_told_with_its_line(tmp_path, old, new, line, cause):
    with pytest.raises(BadInput, match=f"toml:{line}: .*{cause}"):
        read_assignment(assignment(tmp_path, PARTS.replace(old, new)))


def test_points_that_nobody_can_earn_are_warned_of(tmp_path):
    plan = read_assignment(assignment(tmp_path, PARTS.replace("[1, 16]", "[1, 30]")))
    assert "Nobody can earn all of Haul" in plan.warnings[0]


def test_a_hand_out_has_nothing_of_a_hidden_part_and_is_the_golden_format(tmp_path):
    files = hand_out_files(read_assignment(assignment(tmp_path)))
    assert not [
        word
        for word in (b"7301", b"<map>", b"19")
        if word in files["assignment.toml"] + files["README.md"]
    ]
    for name in ("assignment.toml", "mazes/ubend.txt"):
        assert files[name] == (GOLDEN / "hand-out-2" / name).read_bytes()
    row = (
        "| Haul | 40 | Full points take 16 diamonds mined in each of 2 games; 1 or fewer earn none."
    )
    assert (
        f"{row} It is hidden until marking. | 2 miners, 0.5 min | 30 s |"
        in files["README.md"].decode()
    )


@pytest.mark.parametrize("version", [1, 2])
def test_a_hand_out_of_each_version_has_the_teachers_public_games(tmp_path, version):
    file = GOLDEN / f"hand-out-{version}" / "assignment.toml"
    home, marking = (read_assignment(at).parts for at in (file, assignment(tmp_path)))
    assert [part.games for part in home] == [marking[0].games, marking[1].games, {}]
    if version == 2:
        assert (home[2].goals, home[2].scale) == (marking[2].goals, marking[2].scale)
    with pytest.raises(BadInput, match="not a hand-out"):
        read_plan(file, print)


def test_a_hand_out_never_holds_the_teachers_file(tmp_path):
    file = assignment(tmp_path, f'starter = "."\n{PARTS}')
    with pytest.raises(BadInput, match="a folder of its own"):
        invoke("hand-out", file, "-o", tmp_path)
    with pytest.raises(BadInput, match="must not get"):
        invoke("hand-out", file, "-o", tmp_path / "out")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    assignment(folder := tmp_path_factory.mktemp("marks"))
    (folder / "bo").mkdir()
    (folder / "bo" / "miner.py").write_text(CRASHER)
    shutil.copy(GOLDEN.parent / "arena" / "bots" / "wire.py", folder / "bo")
    entrants = {
        "ann": {"command": STARTER, "adjust": -2, "comment": "=Late, <b>again</b>."},
        "bo": {"command": [sys.executable, "miner.py"], "directory": "bo"},
        "cy": {"command": ["true"], "build": ["false"]},
        "di": {"strategy": "crew"},
    }
    return hold(folder, entrants, PARTS)[0]


def test_everyone_has_a_row_with_its_parts(report):
    told = as_document(report)
    di, ann, bo, cy = told["standings"]
    assert (told["out_of"], bo["mark"], cy["mark"]) == (55, 0, None) and di["mark"] > ann["mark"]
    assert ann["parts"][0] == {"name": "The U-bend", "points": 10, "out_of": 10}
    assert ann["mark"] == pytest.approx(sum(part["points"] for part in ann["parts"]) - 2)
    rows = list(csv.DictReader(as_csv(report).decode("utf-8-sig").splitlines()))
    assert [row["Mending"] for row in rows] == ["5", "0", "0", ""]
    assert (rows[1]["adjust"], rows[1]["comment"]) == ("-2", "'=Late, <b>again</b>.")
    assert "cy has no mark. Its build failed" in as_table(report)
    assert "interval" not in as_table(report) and b"Part by part" in as_page(report)


def test_a_students_page_leads_with_the_mark_and_keeps_hidden_parts_hidden(report):
    pages = {name: html.fromstring(page).body for name, page in feedback_pages(report, False)}
    ann, bo, cy = (pages[f"{name}.html"] for name in ("ann", "bo", "cy"))
    assert ann[1].text == f"{report.standings[1].mark} out of 55" and cy[1].text == "No mark yet"
    for words in ("=Late, <b>again</b>.", "by -2", "Keep a <map>.", "--only Mending --watch"):
        assert words in ann.text_content()
    assert "miner.py, line 3: ahead = wire.ask('wait')['ahead']" in bo.text_content()
    for page in (ann, bo):
        assert not [word for word in ("7301", "braid", '{"', "% to") if word in page.text_content()]
    assert str(report.plan.file.parent) not in bo.text_content()


def test_the_command_for_a_hidden_part_plays_its_game_once_the_teacher_shows_it(report):
    page = html.fromstring(dict(feedback_pages(report, True))["ann.html"])
    words = shlex.split(page.xpath("//code")[-1].text.replace("--watch --bot mybot", "--json"))
    result = json.loads(invoke(*words[1:], "--timeout", 60, "--", *STARTER).stdout)
    assert result["mined"] == report.games("ann")["[Haul]", result["seed"]].score.mined


def test_new_points_replay_nothing_and_again_keeps_the_game_that_it_replaces(tmp_path):
    assignment(tmp_path)
    entrants, parts = {"ann": {"command": scripted("playing(); 1 / 0")}}, PARTS.partition("\n\n")[0]
    first = hold(tmp_path, entrants, parts)[0].games("ann")["[The U-bend]", 1]
    assert hold(tmp_path, entrants, parts.replace("10", "20"))[1] == []
    for _ in range(2):
        report, _ = hold(tmp_path, entrants, parts, again=["ann"])
    kept = [*report.replaced, report.games("ann")["[The U-bend]", 1]]
    files = {tmp_path / "results" / one.recording for one in kept}
    assert kept[0] == first and len(files) == len(as_document(report)["replaced"]) + 1 == 3
    assert all(file.exists() and file.with_suffix(".txt").exists() for file in files)


def test_a_hunters_parts(tmp_path):
    parts = 'game = "wumpus"\n[[marks]]\nname = "End"\npoints = 1\nskill = "finish"\n'
    parts += '[[marks]]\nname = "Win"\npoints = 10\nseeds = [4]\nhunts = 10\nwon = [0, 10]'
    entrants = {"ann": {"strategy": "hunter"}, "bo": {"command": scripted("Wire().join()")}}
    ann, bo = hold(tmp_path, entrants, parts)[0].standings
    wins = json.loads(invoke("hunt", "--games", 10, "--seed", 4, "--json").stdout)["won"]
    assert (ann.mark, bo.mark) == (1 + wins, 0)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A student's folder, with the hand-out, and a bot whose play hangs on its team's name."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week").mkdir()
    files = hand_out_files(read_assignment(assignment(tmp_path / "week")))
    write_files(tmp_path / "out", files, overwrite=False)
    invoke("new", "python", "mybot")
    fickle = (
        'patience = 2 * me["width"] * me["height"]',
        "patience = 9 * len(team); open('log', 'w')",
    )
    assert fickle[0] in starter("python").read_text()
    (tmp_path / "mybot/miner.py").write_text(starter("python").read_text().replace(*fickle))
    return "check-bot", "--bot", "mybot", "--assignment", "out/assignment.toml"


@pytest.mark.parametrize("way", ["plain", "strict", "busy"])
def test_the_points_at_home_are_the_points_at_marking(home, tmp_path, way):
    at_home = json.loads(invoke(*home, "--json", "--pack", "a student with a long name.zip").stdout)
    (tmp_path / "download").mkdir()
    shutil.move("a student with a long name.zip", "download")
    invoke("collect", "download", "-o", "week")
    file = tmp_path / "week" / "contest.toml"
    settings = {"strict": 'sandbox = "strict"'}.get(way, "")
    file.write_text(f"{settings}\n{file.read_text()}")
    if way == "strict":
        need_a_sandbox()
    with ExitStack() as stack:
        for _ in range(4 if way == "busy" else 0):
            spin = "import time\nend = time.time() + 120\nwhile time.time() < end: pass"
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])).kill)
        plan = read_plan(file, print)
        entrants = {plan.entrants[0].name: {"directory": plan.entrants[0].directory.name}}
        (standing,) = hold(file.parent, entrants, f"{settings}\n{PARTS}")[0].standings
    assert (at_home["out_of"], at_home["mark"]) == (15, 10)
    assert at_home["parts"] == standing.parts[:2]


def test_check_bot_says_how_to_watch_and_that_command_works(home, tmp_path):
    told = invoke(*home)
    assert "Mark: 10 out of 15. At marking, 1 hidden part can add 40." in told.stdout
    assert (told.return_value, invoke(*home, "--strict").return_value) == (0, 1)
    words = shlex.split(told.stdout.partition("To see it: mine-arena")[2].partition("\n")[0])
    words[words.index("--watch")] = "--record=game.mine"
    assert (
        "0 of 5  Mending" in invoke(*words).stdout and arena("verify", "game.mine").returncode == 0
    )
    with pytest.raises(BadInput, match="Haul is hidden"):
        invoke(*home, "--only", "Haul")


def test_gradescope_gets_every_part_of_the_teachers_file(home, tmp_path):
    need_a_sandbox()
    invoke(*home[:-1], "week/contest.toml", "--gradescope", "results.json")
    results = json.loads((tmp_path / "results.json").read_text())
    tests = [(test["name"], test["max_score"], test["visibility"]) for test in results["tests"]]
    assert tests[1:] == [("Mending", 5, "visible"), ("Haul", 40, "after_published")]
    assert results["score"] == pytest.approx(sum(test["score"] for test in results["tests"]))


def test_a_pack_is_clean_and_is_refused_if_the_clean_copy_does_not_play(home, tmp_path):
    for junk in (".git/HEAD", "__pycache__/a.pyc"):
        (tmp_path / "mybot" / junk).parent.mkdir()
        (tmp_path / "mybot" / junk).touch()
    for _ in range(2):
        invoke(*home, "--only", "Mending", "--pack", "mybot/in.zip", "--force")
    names = set(zipfile.ZipFile(tmp_path / "mybot/in.zip").namelist())
    assert names == {"README.md", "bot.toml", "miner.py", "protocol.md", "rules.md"}
    shutil.move("mybot/miner.py", "outside.py")
    (tmp_path / "mybot/bot.toml").write_text('command = ["python3", "../outside.py"]')
    assert invoke(*home).return_value == 1
    assert (
        invoke(*home, "--pack", "in.zip").return_value == 1 and not (tmp_path / "in.zip").exists()
    )


def test_a_maze_that_is_hidden_later_must_leave_the_hand_out(tmp_path):
    invoke("hand-out", assignment(tmp_path), "-o", tmp_path / "out")
    file = assignment(tmp_path, PARTS.replace("out = 1", "out = 1\nhidden = true"))
    with pytest.raises(BadInput, match="is now hidden"):
        invoke("hand-out", file, "-o", tmp_path / "out", "--force")
