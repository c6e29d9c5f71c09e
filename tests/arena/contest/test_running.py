"""What a contest plays, and what a failure costs."""

import csv
import gzip
import json
import os
import shutil
import sys

from lxml import html

from diamondmine.arena.hand_ins.archives import A_LINK
from diamondmine.arena.marking import games
from diamondmine.arena.play.hosted import game
from diamondmine.arena.play.hosted.machine import MachineTrouble
from diamondmine.arena.reports.page import as_page
from diamondmine.arena.reports.tables import as_csv, as_table
from diamondmine.mazes import write_maze
from tests.arena.arena_support import STARTER, arena, bot, need_a_sandbox, scripted
from tests.arena.contest.holding import hold, score
from tests.arena.marking.seam import digger, marks, part, put, set_assignment
from tests.support import drawn


def test_each_failure_costs_only_that_entrant_and_is_accounted_for(tmp_path):
    entrants = {
        "good": {"command": STARTER},
        "build": {"command": ["true"], "build": ["sh", "-c", "echo missing semicolon; exit 1"]},
        "start": {"command": ["no-such-bot"]},
        "crash": {"command": bot("crashes_in_the_maze")},
        "nonsense": {"command": bot("sends_nonsense")},
    }
    report, _ = hold(tmp_path, entrants)
    assert report.standings[0].name == "good" and score(report, "good").carried_out > 0
    for name in entrants.keys() - {"good"}:
        assert (score(report, name).fault, score(report, name).time_ms) == (name, 60_000)
    assert "missing semicolon" in score(report, "build").account
    recording = tmp_path / "results" / report.games("crash")["first-shift", 1].recording
    assert recording.is_file() and "KeyError" in recording.with_suffix(".txt").read_text()
    assert "crash, in 1 game: It crashed" in as_table(report)


def test_a_game_past_its_budget_counts_for_nothing_and_can_be_retried(tmp_path):
    # The first miner plays well and leaves. Only then does the second hang.
    code = f"""
if not os.path.exists('first'):
    os.mkdir("first"); exec(open({STARTER[-1]!r}).read())
else:
    os.rmdir("first"); wire = playing()
    while wire.ask("wait")["ms_left"] > 100: pass
    hang()"""
    contest = {"late": {"command": scripted(code)}}, "seeds=[1]\nminers=2\ngame_timeout_ms=1500"
    late = score(hold(tmp_path, *contest)[0], "late")
    assert (late.fault, late.carried_out, late.out) == ("hang", 0, 0)
    assert hold(tmp_path, *contest)[1] == []
    assert hold(tmp_path, *contest, retry_faults=True)[1] == ["late"]


def test_a_build_that_hangs_is_ended(tmp_path):
    entrants = {"ada": {"command": ["true"], "build": ["sleep", "600"]}}
    report, _ = hold(tmp_path, entrants, "seeds = [1]\nbuild_timeout_ms = 200")
    assert score(report, "ada").reason == "Its build was not done after 0.2 s."


def test_only_what_has_changed_is_played_again(tmp_path):
    for name in ("ada", "bob"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "source").write_text("1")
        (tmp_path / name / "built").write_text("handed in with it")
    scribbler = {
        "command": ["sh", "-c", "echo $$ >> notes"],
        "build": ["sh", "-c", "echo $$ > built"],
    }
    entrants = {name: scribbler | {"directory": name} for name in ("ada", "bob")}
    entrants["wall"] = {"strategy": "wall"}

    def played(settings="seeds = [1, 2]", **options):
        return sorted(hold(tmp_path, entrants, settings, **options)[1])

    assert played("seeds = [1]") == ["ada", "bob", "wall"]
    assert played() == ["ada", "bob", "wall"]
    assert played() == []
    (tmp_path / "ada" / "source").write_text("2")
    assert played() == ["ada", "ada"]
    (tmp_path / "bob" / "forgotten").write_text("3")
    assert played() == ["bob", "bob"]
    assert played(again=["wall"]) == ["wall", "wall"]
    assert played("seeds = [1]\nminers = 2") == ["ada", "bob", "wall"]
    left = {path.name: path.read_text() for path in (tmp_path / "ada").iterdir()}
    assert left == {"source": "2", "built": "handed in with it"}


def test_a_name_is_only_text_in_every_report(tmp_path):
    names = ["=1+1", " @SUM(A1);-2", "<script>alert(1)</script>", "../../up"]
    shout = {"command": ["echo", "</pre><img src=x>"]}
    report, _ = hold(tmp_path, dict.fromkeys(names, shout))
    rows = list(csv.DictReader(as_csv(report).decode("utf-8-sig").splitlines()))
    assert {row["name"] for row in rows} == {"'=1+1", "' @SUM(A1);'-2", *names[2:]}
    page = html.fromstring(as_page(report))
    assert not page.xpath("//script | //img | //*[@src or @href]")
    assert all(text in page.text_content() for text in [*names, "</pre><img src=x>"])
    assert len(page.xpath("//*[@class='bar']")) == 4
    assert len(list((tmp_path / "results" / "games").glob("*/*.txt"))) == 4


def test_nothing_in_a_folder_stops_the_contest(tmp_path):
    names = "slip", "fifo", "loop", "hunter", "good"
    for name in names:
        (tmp_path / name).mkdir()
    (tmp_path / "slip" / "bot.toml").write_text("command = python3")
    os.mkfifo(tmp_path / "fifo" / "bot.toml")
    (tmp_path / "loop").rmdir()
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "hunter" / "bot.toml").write_text('game = "wumpus"\ncommand = ["true"]')
    (tmp_path / "good" / "bot.toml").write_text(f"command = {json.dumps(STARTER)}")
    (tmp_path / "good" / "zeros").symlink_to("/dev/zero")
    report, players = hold(tmp_path, {name: {"directory": name} for name in names})
    assert [score(report, name).fault for name in names] == ["start"] * 4 + [None]
    assert players == ["good"] and "text needs quotes" in score(report, "slip").reason


def test_a_game_lost_to_the_machine_is_played_again(tmp_path, monkeypatch):
    troubles = [1] * 4

    def run_mine(teams, *rest):
        if "ada" in teams and troubles and troubles.pop():
            raise MachineTrouble("this machine slept")
        return real(teams, *rest)

    real = games.run_mine
    monkeypatch.setattr(games, "run_mine", run_mine)
    monkeypatch.setattr(games, "_PAUSE_SECONDS", 0)
    faults = [score(hold(tmp_path, {"ada": {"command": STARTER}})[0], "ada").fault for _ in "12"]
    assert faults == ["machine", None]


def test_a_command_that_a_wrapper_cannot_start_is_tried_again(tmp_path):
    contest = {"ada": {"command": ["no-such-bot"]}}, 'seeds = [1]\nwrapper = ["env"]'
    assert score(hold(tmp_path, *contest)[0], "ada").fault == "start"
    assert hold(tmp_path, *contest)[1] == ["ada"]


def test_an_earlier_hand_in_is_kept_and_can_count(tmp_path):
    (tmp_path / "ada").mkdir()
    entrants = {"ada": {"command": [sys.executable, "-S", "bot.py"], "directory": "ada"}}
    shutil.copy(STARTER[-1], tmp_path / "ada" / "bot.py")
    first = hold(tmp_path, entrants)[0].games("ada")["first-shift", 1]
    (tmp_path / "ada" / "bot.py").write_text("1 / 0")
    assert score(hold(tmp_path, entrants)[0], "ada").fault == "crash"
    best, players = hold(tmp_path, entrants, 'seeds = [1]\nkeep = "best"')
    assert best.games("ada")["first-shift", 1] == first and players == []
    assert (tmp_path / "results" / first.recording).exists() and best.standings[0].earlier
    later = hold(tmp_path, entrants, 'seeds = [1, 2]\nkeep = "best"')[0].standings[0]
    assert (later.faults, later.version, later.out) == (0, 1, 2)


def test_a_mazes_warnings_are_in_every_report(tmp_path):
    (tmp_path / "bare.xml").write_text(write_maze(drawn("#S.E#")))
    report, _ = hold(tmp_path, {"wall": {"strategy": "wall"}}, 'mazes = ["bare.xml"]')
    assert "no diamonds" in as_table(report) and b"no diamonds" in as_page(report)


def test_without_bubblewrap_a_sandbox_is_refused(tmp_path):
    (tmp_path / "c.toml").write_text('mazes=["warren"]\nentrants.a.command=["a"]')
    told = arena("contest", tmp_path / "c.toml", env=os.environ | {"PATH": str(tmp_path)})
    assert told.returncode == 2 and "needs bubblewrap" in told.stderr
    assert "write sandbox = false" in told.stderr and not (tmp_path / "c-results").exists()


def test_an_edit_to_any_file_of_a_bot_beside_the_contest_has_it_played_again(tmp_path):
    files = {
        "a.py": "import helper",
        "helper.py": "'data/x', 'w.json'",
        "data/deep": "",
        "w.json": "",
    }
    files |= {"b.py": "", "marks.csv": "", "own/.weights": "", "own/c.py": ""}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    entrants = {name: {"command": ["true", f"{name}.py"]} for name in "abc"}
    entrants["c"]["directory"] = "own"
    hold(tmp_path, entrants)
    replayed = {}
    for name in files:
        (tmp_path / name).write_text(f"{files[name]} # edited")
        replayed[name] = "".join(hold(tmp_path, entrants)[1])
    assert [*replayed.values()] == ["a", "a", "a", "a", "b", "", "c", "c"]


def test_an_entrants_drawings_are_recorded_only_up_to_a_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(game, "_PLACES_DRAWN", 2000)
    code = """
wire = playing(); time.sleep(0.1)
while wire.ask("wait", draw={"path": [[1, 1]] * 100})["ok"]: pass"""
    report, _ = hold(tmp_path, {"ann": {"command": scripted(code)}})
    file = tmp_path / "results" / report.games("ann")["first-shift", 1].recording
    text = gzip.decompress(file.read_bytes()).decode()
    assert "no more drawing is recorded" in text and text.count("[1,1]") < 10_000
    assert arena("verify", file).returncode == 0


def test_files_outside_its_directory_go_with_an_entrant_that_the_teacher_starts(tmp_path):
    common = digger(2, first="from brain import nothing") | {"brain.py": "nothing = 0", "x.py": ""}
    put(tmp_path / "common", common)
    put(tmp_path / "week" / "cy", {"bot.toml": 'command = ["python3", "../../common/miner.py"]'})
    entrants = {
        "ann": {"command": ["python3", "../common/miner.py"]},
        "bo": {"command": [sys.executable, str(tmp_path / "common" / "miner.py")]},
        "cy": {"directory": "cy"},
    }
    set_assignment(tmp_path / "week", "")
    report, _ = hold(tmp_path / "week", entrants, part())
    assert marks(report) == {"ann": 40, "bo": 40, "cy": 40}
    kept = {name[-1] for name in report.latest["ann"].version.files()}
    assert kept == {"miner.py", "brain.py", "wire.py", "bot.toml"}
    need_a_sandbox()
    report, _ = hold(tmp_path / "week", entrants, f"sandbox = true\n{part()}")
    assert marks(report) == {"ann": 40, "bo": 40, "cy": None}


def test_no_name_or_link_brings_a_secret_into_a_copy(tmp_path):
    set_assignment(tmp_path, "")
    put(tmp_path, {"a.py": "'seam.xml', 'contest.toml', 'results/'", "own/b.py": "", "x": "mine"})
    for name in ("seam.xml", "x"):
        (tmp_path / "own" / name).symlink_to(tmp_path / name)
    entrants = {"a": {"command": ["true", "a.py"]}, "b": {"command": ["true"], "directory": "own"}}
    report, _ = hold(tmp_path, entrants, part())
    assert [*report.latest["a"].version.files()] == [("a.py",)]
    assert report.latest["b"].version.files() == {
        ("b.py",): b"",
        ("seam.xml",): A_LINK,
        ("x",): b"mine",
    }
