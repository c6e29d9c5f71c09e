"""Contests played in this process, one game after another."""

import csv
import json
import re
import shutil
import subprocess
import sys

import pytest
from lxml import html

from diamondmine.arena.contest.page import as_page
from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.contest.report import report_of
from diamondmine.arena.contest.results import open_results
from diamondmine.arena.contest.running import Contest
from diamondmine.arena.contest.tables import as_csv, as_table
from tests.arena.arena_support import STARTER, bot, in_turn, scripted
from tests.support import ROOT


def hold(folder, entrants, settings="seeds = [1]", again=(), retry_faults=False):
    """The report, and who played."""
    lines = ['mazes = ["first-shift"]', "minutes = 1", settings, "[entrants]"]
    for name, fields in entrants.items():
        lines += [f"{json.dumps(name)}.{key} = {json.dumps(v)}" for key, v in fields.items()]
    (folder / "contest.toml").write_text("\n".join(lines))
    plan, players = read_plan(folder / "contest.toml", print), []

    def noting(work, jobs, lost):
        players.extend(e.name for job in jobs for e in getattr(job, "entrants", ()) if e.name)
        return map(work, jobs)

    with open_results(folder / "results") as results, Contest(plan, results) as contest:
        contest.bring_up_to_date(in_turn, noting, set(again), retry_faults)
        return report_of(plan, results, contest.originals()), players


def score(report, name):
    return report.games[name]["first-shift", 1].score


def test_each_failure_costs_only_that_entrant_and_is_accounted_for(tmp_path):
    entrants = {
        "good": {"command": STARTER},
        "build": {"command": ["true"], "build": ["sh", "-c", "echo missing semicolon; exit 1"]},
        "start": {"command": ["no-such-bot"]},
        "crash": {"command": bot("crashes_in_the_maze")},
        "flood": {"command": bot("floods")},
        "nonsense": {"command": bot("sends_nonsense")},
    }
    report, _ = hold(tmp_path, entrants)
    assert report.standings[0].name == "good" and score(report, "good").carried_out > 0
    for name in entrants.keys() - {"good"}:
        assert (score(report, name).fault, score(report, name).time_ms) == (name, 60_000)
    assert "missing semicolon" in score(report, "build").account
    recording = tmp_path / "results" / report.games["crash"]["first-shift", 1].recording
    assert recording.is_file() and "KeyError" in recording.with_suffix(".txt").read_text()
    assert "crash, in 1 game: It crashed" in as_table(report)


def test_a_game_past_its_budget_counts_for_nothing_and_can_be_retried(tmp_path):
    # The first miner plays well and leaves. Only then does the second hang.
    code = f"""
if not os.path.exists("first"):
    os.mkdir("first"); exec(open({STARTER[-1]!r}).read())
else:
    os.rmdir("first"); wire = playing()
    while wire.ask("wait")["ms_left"] > 100: pass
    hang()"""
    contest = {"late": {"command": scripted(code)}}, "seeds=[1]\nminers=2\ngame_timeout_ms=1500"
    late = score(hold(tmp_path, *contest)[0], "late")
    assert (late.fault, late.carried_out, late.out) == ("budget", 0, 0)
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


def sandbox_works():
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "/usr/bin/python3"]
    return shutil.which("bwrap") and subprocess.run([*trial, "-c", ""]).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
def test_the_sandbox_in_the_manual_hides_the_contest_and_lets_a_bot_play(tmp_path):
    if not sandbox_works():
        pytest.skip("bubblewrap cannot run here")
    wrappers = re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "class.md").read_text(), re.S)[1]
    (tmp_path / "ada").mkdir()
    shutil.copy(STARTER[-1], tmp_path / "ada" / "source.py")
    reader = f"cat {tmp_path}/contest.toml ../contest.toml; touch note"
    entrants = {
        "ada": {"command": ["python3", "built.py"], "build": ["cp", "source.py", "built.py"]},
        "eve": {"command": ["sh", "-c", reader]},
    }
    entrants = {name: fields | {"directory": "ada"} for name, fields in entrants.items()}
    report, _ = hold(tmp_path, entrants, f"seeds = [1]\n{wrappers}")
    assert score(report, "ada").out == 1
    assert "eve" not in score(report, "eve").account and not (tmp_path / "ada" / "note").exists()
    assert '"eve"' in score(hold(tmp_path, entrants)[0], "eve").account
