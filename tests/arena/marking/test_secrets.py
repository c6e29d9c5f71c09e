"""What a hand-in must not learn or use: hidden parts, the teacher's files, the built-in players."""

import json
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from diamondmine.arena.commands import part_check
from diamondmine.arena.play.hosted import sandbox
from diamondmine.arena.play.hosted.unprivileged import can_change_user
from diamondmine.arena.reports.feedback import feedback_pages
from diamondmine.arena.reports.gradescope import for_gradescope
from diamondmine.arena.reports.remarks import remarks
from diamondmine.protocol.errors import BadInput
from tests.arena.arena_support import arena, invoke, need_a_sandbox
from tests.arena.contest.holding import hold
from tests.arena.marking.seam import digger, marks, part, put, set_assignment

HIDDEN = part("Secret", "hidden = true", minutes=0.04)
# It is sound in the public part, whose countdown is shorter.
IN_SECRET = 'if wire.ask("wait")["ms_left"] > 1200: '
TELLTALES = {
    "prints": "print('LE' + 'AK'); 1 / 0",
    "raises": "raise ImportError('LE' + 'AK')",
    "runs out": "raise MemoryError('LE' + 'AK')",
    "unparsed": "open('late.py', 'w').write('LE' + 'AK ='); import late",
    "complains": "[wire.ask('wait', **{'LE' + 'AK': 1}) for _ in range(101)]",
    "exits": "sys.exit(177)",
}
CREW = "from diamondmine.client.bots.crew.mind import Crew\nclass Mine(Crew): pass"
BORROWERS = {
    "imports": {"bot.toml": 'strategy = "b.py:Mine"', "b.py": CREW},
    "names": {"bot.toml": 'strategy = "crew"'},
    "runs": {"bot.toml": 'command = ["python3", "-m", "diamondmine.client", "bot"]'},
}


def test_nothing_from_a_hidden_part_reaches_a_page_unless_the_teacher_shows_it(tmp_path):
    set_assignment(tmp_path, "")
    for name, code in TELLTALES.items():
        files = digger(1, first="import sys", then=IN_SECRET + code)
        put(tmp_path / name, files)
    report, _ = hold(tmp_path, {name: {"directory": name} for name in TELLTALES}, part() + HIDDEN)
    assert all(report.marked(name).parts[0].points == 20 for name in TELLTALES)
    for is_shown in (False, True):
        pages = [page for _, page in feedback_pages(report, is_shown)]
        leaks = [b"LEAK" in page or b"status 177" in page for page in pages]
        assert leaks == [is_shown] * len(TELLTALES)


def test_gradescope_adds_up_what_was_played_and_tells_nothing_of_a_hidden_part_at_once(tmp_path):
    set_assignment(tmp_path, "")
    put(tmp_path / "sound", digger(1))
    put(tmp_path / "lacks", digger(1, then=IN_SECRET + TELLTALES["raises"]))
    put(tmp_path / "never", digger(1, first="import numpie"))
    names = "sound", "lacks", "never"
    report, _ = hold(tmp_path, {name: {"directory": name} for name in names}, HIDDEN + part())
    sound, lacks, never = (for_gradescope(report.marked(name)) for name in names)
    assert [told["score"] for told in (sound, lacks, never)] == [40, 20, 0]
    assert lacks["output"] == sound["output"] and "LEAK" not in json.dumps(lacks)
    assert "could not be played" in lacks["tests"][0]["output"]
    assert "could not be played in: Dig" in never["output"] and "numpie" in never["output"]
    assert b"numpie" in dict(feedback_pages(report, False))["never.html"]


@pytest.mark.parametrize("setting", ["true", "false"])
def test_a_hand_in_cannot_use_a_built_in_player_in_a_part_but_the_teacher_can(tmp_path, setting):
    if setting == "true":
        need_a_sandbox()
    set_assignment(tmp_path, "")
    tests_itself = "import diamondmine.arena.practice"
    honest = digger(5, first=tests_itself) | {"bot.toml": 'command = ["python3", "miner.py"]'}
    for name, files in (BORROWERS | {"honest": honest}).items():
        put(tmp_path / name, files)
    entrants = {name: {"directory": name} for name in (*BORROWERS, "honest")}
    entrants["model"] = {"directory": "imports", "strategy": "b.py:Mine"}
    entrants["house"] = {"strategy": "crew"}
    report, _ = hold(tmp_path, entrants, f"sandbox = {setting}\n{part(minutes=0.5)}")
    assert marks(report) == dict.fromkeys(BORROWERS) | {"honest": 100, "model": 100, "house": 100}
    assert all("It uses a built-in player" in told for told in [*remarks(report)][:3])


def test_in_the_sandbox_the_built_in_players_cannot_even_be_read(tmp_path):
    need_a_sandbox()
    set_assignment(tmp_path, "")
    put(tmp_path / "eve", {"b.py": f"import os; del os.environ['MINE_NO_BUILT_INS']\n{CREW}"})
    put(tmp_path / "eve", {"bot.toml": 'strategy = "b.py:Mine"'})
    report, _ = hold(tmp_path, {"eve": {"directory": "eve"}}, f"sandbox = true\n{part()}")
    assert "No module named 'diamondmine.client.bots.crew'" in report.standings[0].problem


def test_nor_can_it_at_home(tmp_path):
    put(tmp_path / "my", BORROWERS["imports"])
    words = "--bot", tmp_path / "my", "--assignment", set_assignment(tmp_path, part())
    told = json.loads(invoke("check-bot", *words, "--json").stdout)
    assert told["mark"] is None and "built-in player" in told["problem"]


@pytest.fixture
def autograder():
    """Like Gradescope's own folder, it is open to every user."""
    with TemporaryDirectory() as name:
        for folder in ("", "source", "results", "bin"):
            Path(name, folder).mkdir(exist_ok=True)
            Path(name, folder).chmod(0o777)
        yield Path(name)


def gradescope(folder, has_bubblewrap):
    if not has_bubblewrap:
        put(
            folder,
            {"bin/bwrap": "#!/bin/sh\necho 'No permissions to make a namespace' >&2; exit 1"},
        )
        (folder / "bin" / "bwrap").chmod(0o755)
    words = "--bot", "submission", "--assignment", "source/contest.toml"
    env = os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}"}
    return arena("check-bot", *words, "--gradescope", "results/results.json", cwd=folder, env=env)


@pytest.mark.parametrize("has_bubblewrap", [True, False])
def test_on_gradescope_a_hand_in_a_folder_down_plays_and_reaches_nothing(
    autograder, has_bubblewrap
):
    if has_bubblewrap:
        need_a_sandbox()
    elif not (can_change_user() and shutil.which("python3", path=os.defpath)):
        pytest.skip("it takes root, setpriv and the system's Python")
    set_assignment(autograder / "source", f"sandbox = false\n{part()}{HIDDEN}")
    pries = f"""
for path, mode in ("source/contest.toml", "r"), ("source/seam.xml", "r"), ("results/x", "w"):
    try: open({str(autograder)!r} + "/" + path, mode)
    except OSError: continue
    raise SystemExit(path)
open("own.log", "w")"""
    files = digger(1, first=pries, then=IN_SECRET + TELLTALES["prints"])
    put(autograder / "submission" / "my bot", files)
    told = gradescope(autograder, has_bubblewrap)
    if "other users cannot run" in told.stderr:
        pytest.skip("this checkout is closed to other users")
    results = (autograder / "results" / "results.json").read_text()
    assert json.loads(results)["score"] == 40 and "LEAK" not in results + told.stdout + told.stderr
    assert "crashed" not in json.loads(results)["output"]
    assert (autograder / "source").stat().st_mode & 0o777 == 0o777


def test_gradescope_refuses_where_nothing_can_protect_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "why_no_sandbox", lambda: "bubblewrap")
    monkeypatch.setattr(part_check, "check_sandbox", sandbox.check_sandbox.__wrapped__)
    monkeypatch.setattr(part_check, "can_change_user", lambda: False)
    put(tmp_path / "my", digger(1))
    words = "--bot", tmp_path / "my", "--assignment", set_assignment(tmp_path, part())
    with pytest.raises(BadInput, match="sandbox = false"):
        invoke("check-bot", *words, "--gradescope", tmp_path / "results.json")
