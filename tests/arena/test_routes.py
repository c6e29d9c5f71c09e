"""A bot that goes wrong gets the same kind of fault, whichever way it is played."""

import json
import os

import pytest
from playwright.sync_api import expect

from diamondmine.arena.commands import ladder as ladder_command
from diamondmine.arena.commands import run as run_command
from tests.arena.arena_support import BOTS, bot, invoke
from tests.arena.contest.holding import hold, score
from tests.arena.entrant.test_command import ladder_server
from tests.page.chromium import MISSING, find_chromium, running_chromium
from tests.page.tab import Tab, open_page
from tests.page.workshops import Student, get_workshop, school

KINDS = {
    "crashes_at_once": "crash",
    "crashes_in_the_maze": "crash",
    "forgets_ready": "nonsense",
    "forgets_the_key": "crash",
    "forgets_the_newline": "join",
    "hangs": "hang",
    "hangs_up": "drop",
    "is_killed": "crash",
    "leaves_children": "hang",
    "never_connects": "join",
    "quits_early": "crash",
    "sends_nonsense": "nonsense",
    "speaks_english": "crash",
    "takes_two_seats": "crash",
    "waits_for_a_greeting": "join",
    "Raises": "crash",
    "Loops": "hang",
}
STRATEGIES = """\
from diamondmine.client import Strategy

class Raises(Strategy):
    def decide(self, player): return 1 / 0

class Loops(Strategy):
    def decide(self, player): __import__("time").sleep(600)
"""
SHORT, AMPLE = 2, 60


def test_every_bot_has_a_row():
    assert {path.stem for path in BOTS.glob("*.py")} - {"wire"} <= KINDS.keys()


@pytest.mark.parametrize("route", ["run", "run --bot", "contest", "ladder"])
@pytest.mark.parametrize(("name", "kind"), KINDS.items())
def test_the_fault(name, kind, route, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (folder := tmp_path / "bot").mkdir()
    (folder / "own.py").write_text(STRATEGIES)
    if name[0].isupper():
        setting, words = f'strategy = "own.py:{name}"', ["--strategy", f"{folder}/own.py:{name}"]
    else:
        setting, words = f"command = {json.dumps(bot(name))}", ["--", *bot(name)]
    (folder / "bot.toml").write_text(setting)
    miners = 2 if name == "takes_two_seats" else 1
    # Only the time that this bot is meant to run out of is short.
    join, think = SHORT if kind == "join" else AMPLE, SHORT if kind == "hang" else AMPLE

    found = []
    for module in (run_command, ladder_command):
        monkeypatch.setattr(module, "accounts", found.extend)
    if route == "contest":
        join = SHORT if kind == "drop" else join
        times = f"join_timeout_ms = {join * 1000}\ngame_timeout_ms = {think * 1000}"
        report, _ = hold(tmp_path, {"a": {"directory": "bot"}}, f"seeds=[1]\n{miners=}\n{times}")
        assert score(report, "a").fault == kind
        return
    if route == "ladder":
        terms = {"miners": miners, "join_seconds": join, "bank_seconds": think, "minutes": 0.05}
        with ladder_server(tmp_path / "ladder", **terms) as server:
            told = invoke("ladder", server.address, "--name", "Ann", "--games", 1, *words)
    else:
        words = words if route == "run" else ["--bot", folder]
        timeout = SHORT if kind == "drop" else min(join, think)
        told = invoke("run", "--miners", miners, "--minutes", 0.05, "--timeout", timeout, *words)
    assert (told.return_value, found[0].kind) == (1, kind), found[0].account()


def test_the_fault_in_the_workshop():
    """Only a strategy can take this route. A crash keeps its figures, and a hang forfeits them."""
    if not (chromium := find_chromium()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    get_workshop()
    told = {
        "crash": "Your bot had 0 miners out",
        "hang": "earned nothing, whatever the bot had done",
    }
    causes = {"crash": "Line 3: ZeroDivisionError", "hang": "without an action"}
    head, *classes = STRATEGIES.split("\n\n")
    with school() as server, running_chromium(chromium) as browser:
        tab = Tab(open_page(browser), server)
        tab.go("workshop")
        student = Student(tab)
        for name, source in zip(filter(str.istitle, KINDS), classes, strict=True):
            assert source.startswith(f"class {name}(")
            student.write(f"{head}\n{source}")
            student.do("Check")
            expect(tab.region("Skills")).to_contain_text(told[KINDS[name]])
            expect(tab.region("Skills")).to_contain_text("Passed 0 out of 10")
            expect(student.fault).to_contain_text(causes[KINDS[name]])
