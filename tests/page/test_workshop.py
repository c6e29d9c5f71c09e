"""The workshop, as a student with nothing installed meets it."""

import io
import json
import os
import re
import shutil
import socket
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from diamondmine.client import Connection
from diamondmine.server.downloads.guide import guide
from tests.arena.arena_support import arena
from tests.line import Line
from tests.page.chromium import SCHOOL
from tests.page.tab import Tab
from tests.page.workshops import LONG, Student, get_workshop, school
from tests.server.ladder.harness import BRIEF, write_settings
from tests.support import GOLDEN, ROOT, eventually, running_server

ASSIGNMENT = """
title = "Week 5"
[[marks]]
name = "Countdown"
points = 10
skill = "countdown"
[[marks]]
name = "Haul"
points = 30
maze = "rooms"
width = 9
height = 7
diamonds = 6
seeds = [1, 2]
miners = 2
minutes = 0.7
mined = [0, 6]
[[marks]]
name = "Secret"
points = 5
maze = "braid"
minutes = 0.1
out = 1
hidden = true
"""
JAVASCRIPT = "JavaScript, a miner"
STARTER = (ROOT / "examples/workshop.js").read_text()
KEEP_A_STARTER = """async (kind) => {
    const { keep, starter } = await import("./workshop/bots.js");
    keep(await starter("mybot", kind));
}"""
CHANGE_UNHEARD = """() => {
    const bot = JSON.parse(localStorage["bot v2 mybot"]);
    localStorage["bot v2 mybot"] = JSON.stringify({ ...bot, source: "// miner, meanwhile" });
    dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
}"""
IDLE = "export async function dig(miner) {}"
DAWDLER = (
    "export async function dig(miner) { while (!globalThis.mustFail) {"
    " await new Promise((wake) => setTimeout(wake, 999)); await miner.wait(); }"
    " throw new Error('told to'); }"
)
# Python 3.11 refuses each of these at that line, and the browser's own Python would not.
NEWER_PYTHON = {
    'def dig(miner):\n    print(f"{miner.percept["diamonds"]}")': (2, "SyntaxError"),
    "\n\ndef dig(miner: Miner):\n    pass": (3, "NameError"),
}


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    get_workshop()
    (folder := tmp_path_factory.mktemp("workshop")).joinpath("contest.toml").write_text(ASSIGNMENT)
    write_settings(
        folder / "ladder",
        **BRIEF | {"miners": 2, "minutes": 0.1, "fill_seconds": 0, "join_seconds": 60},
    )
    return folder


@pytest.fixture(scope="module")
def workshop(folder):
    with school("--assignment", folder / "contest.toml", "--ladder", folder / "ladder") as server:
        yield server


@pytest.fixture
def enter(visit, workshop):
    tabs = []

    def enter(server=workshop, kind=None, size=(1366, 768)):
        """With a `kind` of starter, the student has gone on from the lessons to practice."""
        viewport = dict(zip(("width", "height"), size, strict=True))
        tabs.append(tab := visit("" if kind else "workshop", server=server, viewport=viewport))
        if kind:
            # A newcomer's bot would start Python, which most tests need not pay for.
            tab.page.evaluate(KEEP_A_STARTER, kind)
            tab.go("workshop")
        student = Student(tab)
        if kind:
            student.turn_to("Practice")
        return student

    yield enter
    # Chromium itself tries to style text that replaces a selection, and then reports that.
    for tab in tabs:
        tab.console[:] = [line for line in tab.console if "Content Security Policy" not in line]


def downloaded(student, folder):
    zipfile.ZipFile(io.BytesIO(student.tab.download("Download"))).extractall(folder)
    return folder


def stored(student):
    return student.page.evaluate("({...localStorage})")


def test_a_newcomer_does_the_first_three_lessons(enter):
    student = enter()
    tab, page, lesson = student.tab, student.page, student.tab.region("Lesson")
    assert not page.evaluate("isSecureContext")
    assert len(student.code.inner_text().strip().splitlines()) == 5
    expect(lesson).to_contain_text("Lesson 1. The exit is at the end of this corridor.")
    expect(page.get_by_role("img", name="The lesson's maze")).to_be_visible()
    student.do("Run this lesson")
    expect(student.result).to_contain_text("Not yet")
    expect(student.advice).to_contain_text("Your function ended while the miner was still in")
    tab.button("Show me").click()
    expect(student.output).to_contain_text("I bumped into: exit")
    expect(student.marked("acted")).to_contain_text("while miner.move():")
    expect(page.get_by_label("What the miner knows")).to_contain_text("ahead exit")
    tab.button("Hint").click()
    expect(lesson).to_contain_text("After the loop, call exit.")

    student.code.press("Control+End")
    page.keyboard.type("    miner.exi")
    page.get_by_role("option", name="exit()").click()
    page.keyboard.type("()")
    student.code.press("Control+Enter")
    expect(student.result).to_contain_text("Passed", **LONG)
    expect(tab.region("Last run")).to_contain_text("Not yet")

    tab.button("Next lesson").click()
    student.do("Run")
    expect(student.result).to_contain_text("Not yet")
    student.run(
        "def dig(miner):\n"
        "    while not miner.exit():\n"
        "        if not miner.move():\n"
        "            miner.turn('right')\n"
        "            if miner.look() == 'rock':\n"
        "                miner.turn('left')\n"
        "                miner.turn('left')\n"
    )
    tab.button("Next lesson").click()
    expect(lesson).to_contain_text("Lesson 3.")
    student.run(
        "def dig(miner):\n"
        "    while True:\n"
        "        miner.turn('right')\n"
        "        while not miner.move():\n"
        "            if miner.exit():\n"
        "                return\n"
        "            miner.turn('left')\n"
    )
    expect(student.result).to_contain_text("Passed")
    page.reload()
    expect(lesson).to_contain_text("Lesson 4.")
    expect(page.get_by_role("button", name="passed")).to_have_count(3)


@pytest.mark.parametrize(
    ("kind", "member", "team"),
    [
        ("Python, first steps", "give_back", "class Team(Strategy):\n    def "),
        ("JavaScript, first steps", "giveBack", "class Team extends Strategy {\n  "),
    ],
)
def test_help_completion_and_hover_know_the_library(enter, kind, member, team):
    student = enter(kind=kind)
    page, offers = student.page, student.page.locator(".cm-completionLabel")
    student.turn_to("Help")
    expect(student.tab.region("Help")).to_contain_text("A tool breaks at its fifth use")
    expect(student.tab.region("Help")).to_contain_text(f'miner.{member}("hammer")')
    student.code.get_by_text("position").hover()
    expect(page.locator(".cm-tooltip-hover")).to_contain_text("Where the miner is")
    for typed, offered in [("miner.giv", member), (f"{team}dec", "decide"), ("Action.MO", "MOVE")]:
        student.write(typed)
        student.code.press("Control+Space")
        expect(offers.filter(has_text=offered)).to_be_visible()
    student.write("a")
    student.code.press("Control+Space")
    expect(offers.first).to_be_visible()
    assert not [label for label in offers.all_inner_texts() if "__" in label]


def test_every_example_in_javascript_runs(enter):
    student = enter(kind=JAVASCRIPT)
    classes = json.loads(guide())["classes"]

    def examples(name):
        return [member["javascript"]["example"] for member in classes[name]["members"]]

    blocks = "\n".join(f"{{ {example} }}" for example in examples("Miner"))
    student.run(f"export async function dig(miner) {{\n{blocks}\nconsole.log('through'); }}")
    student.wind_to_the_end()
    expect(student.output).to_contain_text("through")
    student.turn_to("Lessons")
    methods = "\n".join(examples("Strategy"))
    student.run(
        'import { Action, Strategy } from "./library.js";\n'
        f"export class Base extends Strategy {{\n{methods}\n}}\n"
        "export class Better extends Base { decide(player) {\n"
        "if (this.percepts[player].ahead === 'exit') return Action.EXIT;\n"
        "return super.decide(player); } }"
    )
    expect(student.result).to_contain_text("Passed")
    student.wind_to_the_end()
    expect(student.output).to_contain_text("1 has gone")
    expect(student.marked("acted")).to_contain_text("return Action.EXIT")
    expect(student.fault).to_have_count(0)


def test_a_version_is_restored_and_compared_and_advice_leads_to_its_step(enter):
    student = enter(kind=JAVASCRIPT)
    tab, page = student.tab, student.page
    student.run(IDLE)
    student.run(STARTER.replace("ENOUGH = 5", "ENOUGH = 2"))
    expect(student.result).to_contain_text("2 diamonds carried out")
    expect(tab.region("Last run")).to_contain_text("0 diamonds carried out")
    expect(tab.region("Last run")).to_contain_text("Your function ended")
    expect(student.advice).to_contain_text("It left early")
    tab.button("Show me").first.click()
    expect(student.marked("acted")).to_contain_text("miner.exit()")

    # Whatever mazes are drawn, it takes some dozen games. The seed only keeps the test short.
    page.evaluate("Math.random = () => 0")
    student.do("Compare with version 1")
    expect(tab.region("Comparison")).to_contain_text("version 2 is better than version 1")
    expect(tab.region("Comparison")).to_contain_text(re.compile(r"against 0\.0.*between \+"))

    student.write("// never run")
    page.reload()
    student.turn_to("Versions")
    first, third = (page.get_by_role("listitem", name=f"Version {number}") for number in (1, 3))
    expect(first).to_contain_text("0 diamonds carried out first-shift, 1 miner, seed 1")
    first.get_by_role("button", name="Restore").click()
    expect(student.code).to_have_text(IDLE)
    expect(first).to_contain_text("in the editor")
    third.get_by_role("button", name="Restore").click()
    expect(student.code).to_have_text("// never run")


@pytest.mark.parametrize("language", ["Python", "JavaScript"])
def test_a_hunter_is_replayed_and_wins_the_same_hunts_in_the_arena(enter, language, tmp_path):
    student = enter(kind=f"{language}, a hunter")
    student.do("Run")
    terms = "--games", 50, "--seed", 1, "--json"
    won = json.loads(arena("hunt", "--bot", downloaded(student, tmp_path), *terms).stdout)["won"]
    assert 0 < won < 50
    expect(student.result.first).to_contain_text(f"{won} of 50 hunts won")
    fall = student.advice.get_by_role("listitem").filter(has_text="fell into the pit")
    fall.get_by_role("button", name="Show me").click()
    expect(student.page.get_by_role("heading", name="Lost in the pit")).to_be_visible()
    expect(student.marked("acted")).to_contain_text("hunter.move(tunnel)")
    student.tab.button("Step back").click()
    expect(student.tab.region("This cave")).to_contain_text("draft")
    student.turn_to("Lessons")
    student.do("Run")
    expect(student.result.first).to_contain_text("Passed")


def test_a_replay_can_be_watched_in_half_a_screen(enter):
    student = enter(kind=JAVASCRIPT, size=(683, 700))
    tab, page = student.tab, student.page
    student.do("Run")
    tab.rewind()
    page.get_by_label("Speed").select_option("8")
    line, lines = page.get_by_label("The line that acted"), set()
    for _ in range(6):
        lines.add(line.inner_text())
        tab.button("Step forward").click()
        for part in student.result, tab.surface, tab.button("Step forward"), line:
            expect(part).to_be_in_viewport(ratio=0.99)
    assert len(lines) > 2
    assert min(tab.surface.bounding_box()[side] for side in ("width", "height")) > 300
    tab.button("Play").click()
    expect(student.output).to_contain_text("Mined a diamond")
    expect(tab.surface).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 683

    # At full width, a replay leaves alone an editor that is being scrolled.
    tab.resize(1366, 768)
    tab.rewind()
    page.locator(".code-editor").hover()
    page.mouse.wheel(0, -5000)
    expect(student.code.get_by_text("A miner that works already")).to_be_in_viewport()
    tab.button("Play").click()
    expect(student.output).to_contain_text("Mined a diamond")
    expect(student.code.get_by_text("A miner that works already")).to_be_in_viewport()


def test_check_gives_the_points_of_check_bot_and_does_not_call_them_a_mark(enter, folder, tmp_path):
    student = enter()
    report = student.tab.region("Week 5")

    def check(name):
        student.do("Check")
        bot = "--bot", downloaded(student, tmp_path / name)
        told = arena("check-bot", *bot, "--assignment", folder / "contest.toml", "--json")
        points = [part["points"] or 0 for part in json.loads(told.stdout)["parts"][:2]]
        assert report.locator(".points").all_inner_texts() == [
            f"{points[0]} of 10",
            f"{points[1]} of 30",
        ]
        expect(report).to_contain_text(f"In this browser: {sum(points):g} out of 40.")
        assert not re.search(r"Secret|\b[Mm]ark\b", report.inner_text())
        return sum(points)

    assert check("first steps") == 0
    for kind in JAVASCRIPT, "Python, a team", "Python, a miner":
        student.start_from(kind)
        assert check(kind) > 0
        if "team" in kind:
            student.tab.button("See it").last.click()
            student.tab.rewind()
            student.tab.button("Step forward").click()
            expect(student.marked("acted")).to_contain_text(re.compile(r"return .*Action\."))
    student.tab.button("See it").last.click()
    student.tab.button("Back").click()
    expect(report).to_be_visible()

    starter = (ROOT / "examples/workshop.py").read_text()
    for source, (line, error) in NEWER_PYTHON.items():
        student.write(f"{source}\n{starter}")
        points = check(error)
        if sys.version_info < (3, 12):
            assert points == 0
            expect(student.fault).to_contain_text(f"Line {line}: {error}")
    assert len(student.page.workers) == 1


def test_a_download_plays_the_same_game_in_the_arena_and_no_starter_wraps(enter, tmp_path):
    student = enter(kind=JAVASCRIPT)
    tab = student.tab
    tab.field("Maze").select_option("like the ladder")
    expect(tab.field("Miners")).to_have_value("2")
    tab.field("Maze").select_option("first-shift")
    expect(tab.field("Miners")).to_have_value("1")
    tab.field("Miners").fill("2")
    tab.field("Seed").fill("5")
    tab.field("Rival").select_option("solo")
    student.do("Run")
    terms = "--maze", "first-shift", "--miners", 2, "--seed", 5, "--against", "solo", "--json"
    result = json.loads(arena("run", "--bot", downloaded(student, tmp_path), *terms).stdout)
    own = next(team for team in result["teams"] if team["team"] != "solo")
    shown = rf"{own['carried_out']} diamonds? carried out.*{own['out']} of 2 miners out"
    expect(student.result).to_contain_text(re.compile(shown))
    student.wind_to_the_end()
    expect(tab.gauge("Mined")).to_have_text(str(result["mined"]))
    assert int(tab.page.get_by_label("Position").get_attribute("max")) == result["elapsed_ms"]

    starters = *(ROOT / "examples").glob("workshop*"), ROOT / "examples/team.py"
    lines = [line for path in starters for line in path.read_text().splitlines()]
    student.write("\n".join(["x", max(lines, key=len), *"x" * 100]))
    student.code.press("Control+Home")
    short, longest = (student.page.locator(".cm-line").nth(at).bounding_box() for at in (0, 1))
    assert longest["height"] == pytest.approx(short["height"], abs=2)


TEAM = "from diamondmine.client import *\nclass Team(Strategy):\n    def decide(self, player):\n"
# It spares a test the seconds for which a loop may run.
OUT_OF_TIME = "export function dig(m) {\nperformance.now = () => Infinity;"


@pytest.mark.parametrize(
    ("kind", "mistakes", "printing", "printed"),
    [
        (
            "Python, a miner",
            {
                "def dig(miner):\n    miner.move()\n    miner.fly()": "Line 3: AttributeError",
                "def dig(miner):\n\n    miner.turn('up')": "Line 3: The field to is wrong",
                "x = 1": "It needs a function dig(miner)",
                f"{TEAM}        print(player)": "Line 4: decide must return an Action, not None",
                f"{TEAM}        pass\nclass Better(Team):\n    decide = lambda *_: 1 / 0": "Line 6",
                "def dig(miner):\n    miner.move(\n": "Line 2: SyntaxError",
            },
            "def dig(miner):\n    print(1, end=' ')\n    print(2, end=' ')",
            "1 2",
        ),
        (
            JAVASCRIPT,
            {
                "export async function dig(m) {\nawait m.move();\nm.fly();}": "Line 3: TypeError",
                "export function dig(m) {\nfor (;;) m.move();}": "Line 2: Error: An action needs",
                f"{OUT_OF_TIME} if (m)\ndo {{}} while (m); else;}}": "Line 3: It went on",
                "export async function dig(miner) {\nmove(;\n}": "Line 2: SyntaxError",
            },
            "export function dig() { const it = {map: new Map([[1, NaN]])};"
            " it.it = it; console.log(it, new Set('a'), [undefined]); }",
            '{map: Map {1 => NaN}, it: [circular]} Set {"a"} [undefined]',
        ),
    ],
    ids=["Python", "JavaScript"],
)
def test_prints_show_and_an_error_shows_at_its_line(enter, kind, mistakes, printing, printed):
    student = enter(kind=kind)
    student.run(printing)
    expect(student.output.locator("pre")).to_have_text(printed)
    for source, told in mistakes.items():
        student.run(source)
        expect(student.fault).to_contain_text(told)
        expect(student.advice).to_contain_text(told)
        expect(student.output).not_to_contain_text("Traceback")
        if line := re.match(r"Line (\d)", told):
            expect(student.marked("failed")).to_have_text(source.splitlines()[int(line[1]) - 1])
    expect(student.result).to_contain_text("It could not start")
    expect(student.page.locator(".stage")).to_have_count(0)
    student.do("Check")
    expect(student.tab.region("Week 5")).to_contain_text("In this browser: 0 out of 40")
    expect(student.tab.region("Week 5")).to_contain_text(told)


def test_stop_loses_nothing_and_each_bot_keeps_its_own_errors_and_undo(enter):
    student = enter(kind=JAVASCRIPT)
    student.write(DAWDLER)
    student.tab.button("Run").click()
    expect(student.page.locator(".stage")).to_be_visible()
    student.do("Stop")
    expect(student.result).to_contain_text("Stopped")
    expect(student.code).to_have_text(DAWDLER)
    expect(student.page.get_by_label("Position")).to_be_visible()

    student.start_from(JAVASCRIPT)
    student.write(DAWDLER)
    student.tab.button("Run").click()
    expect(student.page.locator(".stage")).to_be_visible()
    student.page.get_by_label("Bot", exact=True).select_option("mybot")
    student.page.workers[-1].evaluate("globalThis.mustFail = true")
    expect(student.result).to_contain_text("Error: told to")
    expect(student.fault).to_have_count(0)
    student.code.press("Control+z")
    expect(student.code).not_to_contain_text("mustFail")


def test_a_student_practises_while_on_the_ladder_and_plays_a_heat_again(enter, workshop):
    student = enter(kind=JAVASCRIPT)
    tab, page = student.tab, student.page
    student.turn_to("Ladder")
    tab.button("Enter the ladder").click()
    tab.enter("Your name", "Ann")
    tab.button("I have kept it").click()
    heats = page.get_by_role("list", name="Your heats").get_by_role("listitem")
    expect(heats.last).to_contain_text("Ann", **LONG)
    assert "forfeit" not in heats.last.inner_text()

    student.turn_to("Practice")
    student.do("Run")
    expect(student.result).to_contain_text("4 diamonds carried out")
    student.turn_to("Ladder")
    heats.last.get_by_role("button", name="Watch").click()
    student.wind_to_the_end()
    assert tab.surface.bounding_box()["height"] > 200
    as_it_went = student.result.locator("p").inner_text(), student.advice.inner_text()
    label, mined = (
        student.result.locator("small").first.inner_text(),
        tab.gauge("Mined").inner_text(),
    )
    with Connection("127.0.0.1", workshop.port) as line:
        latest = line.request("heats", name="Ann")["heats"][0]["heat"]
        eventually(lambda: line.request("heats", name="Ann")["heats"][0]["heat"] > latest + 1)
    expect(student.result).to_contain_text(label)
    expect(tab.button("Play")).to_be_visible()

    student.do("Play it again with this code")
    expect(student.result.locator("p")).to_have_text(as_it_went[0])
    assert as_it_went[1] in student.advice.inner_text()
    student.wind_to_the_end()
    expect(tab.gauge("Mined")).to_have_text(mined)
    student.write(IDLE)
    student.do("Play it again with this code")
    expect(student.advice).to_contain_text("Your function ended")


def test_nobody_loses_their_name_and_leaving_a_heat_asks_first(enter):
    student = enter(kind=JAVASCRIPT)
    tab, page = student.tab, student.page
    student.write(DAWDLER)
    student.turn_to("Ladder")
    for name, is_new in ("Cy", True), ("Dee", True), (" cy", False):
        tab.button("Enter the ladder").click()
        tab.enter("Your name", name)
        if is_new:
            expect(tab.dialog).to_contain_text(f"The key of {name}Only this key")
            key = tab.dialog.locator("code").first.inner_text()
            assert key in tab.download("Save it as a file").decode() and key in str(stored(student))
            tab.button("I have kept it").click()
        expect(page.get_by_text("Playing a heat")).to_be_visible(**LONG)
        assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
        tab.button("Stop playing").click()
        tab.button("Leave it").click()
        expect(tab.button("Enter the ladder")).to_be_visible(**LONG)
    expect(page.get_by_role("list", name="Your heats").get_by_text("Cy")).to_have_count(2, **LONG)


def test_check_tells_of_a_server_that_was_restarted(enter):
    with school() as server:
        student = enter(server, JAVASCRIPT)
        student.write(DAWDLER)
        student.tab.button("Check").click()
        expect(student.tab.region("Skills")).to_contain_text("Playing corridor")
        student.start_from(JAVASCRIPT)
        expect(student.tab.region("Skills")).to_contain_text("plays mybot as it was")
        with Connection("127.0.0.1", server.port) as line:
            eventually(lambda: "Practice" in str(line.request("list")["matches"]))
    with school(port=server.port):
        expect(student.tab.region("Skills")).to_contain_text("did not get through corridor", **LONG)
        expect(student.tab.button("Check")).to_be_enabled()
        student.tab.excuse_failed_connections()
        student.page.close()


def test_a_run_waits_its_turn_on_a_full_server_and_outlasts_a_drop(enter):
    with (
        school("--limit", "crews=1") as server,
        Connection("127.0.0.1", server.port) as other,
        Line(server.port) as line,
    ):
        server.url = f"http://{SCHOOL}:{line.port}/"
        student = enter(server, JAVASCRIPT)
        tab, queued = student.tab, student.page.get_by_text("You are number 1 in the queue")
        student.write(
            "export async function dig(miner) { let steps = 0;"
            " for (let more = 2; more; steps++) { if (globalThis.mayEnd) more--;"
            " await miner.wait(); await new Promise((wake) => setTimeout(wake, 200)); }"
            " console.log('in all', miner.msLeft + 100 * steps); }"
        )
        tab.field("Rival").select_option("drunkard")
        call = other.request("practice", rivals=["wall"])
        tab.button("Run").click()
        expect(queued).to_be_visible()
        tab.button("Stop").click()
        expect(queued).to_be_hidden()
        tab.button("Run").click()
        expect(queued).to_be_visible()
        other.request("close", match=call["match"], token=call["token"])
        expect(student.page.get_by_text(re.compile(r"Playing… \d"))).to_be_visible(**LONG)
        line.hang_up()
        student.page.workers[-1].evaluate("globalThis.mayEnd = true")
        expect(tab.button("Stop")).to_be_disabled(**LONG)
        student.wind_to_the_end()
        expect(student.output).to_contain_text("in all 300000")
        expect(student.fault).to_have_count(0)
        tab.excuse_failed_connections()
        student.page.close()


def test_work_outlasts_a_reload_a_crash_a_second_tab_and_the_server(enter):
    with school() as server:
        student = enter(server, JAVASCRIPT)
        student.code.press("Control+Home")
        student.page.keyboard.type("// first")
        student.page.reload()
        expect(student.code).to_contain_text("// first")
        # A page that the Back button brings back has heard of no change.
        student.page.evaluate(CHANGE_UNHEARD)
        expect(student.code).to_have_text("// miner, meanwhile")
        second = Tab(student.page.context.new_page(), server)
        second.go("workshop")
        Student(second).write("// miner, second")
        expect(student.code).to_have_text("// miner, second")
        with (
            second.page.expect_event("crash"),
            pytest.raises(Exception, match=r"crash|ERR_ABORTED"),
        ):
            second.page.goto("chrome://crash")
    expect(student.page.locator("#offline")).to_be_visible()
    student.write("// miner, offline")
    assert b"offline" in zipfile.ZipFile(io.BytesIO(student.tab.download("Download"))).read(
        "bot.js"
    )
    with school(port=server.port):
        student.page.reload()
        expect(student.code).to_have_text("// miner, offline")
        student.tab.excuse_failed_connections()
        student.page.close()


def test_in_a_full_browser_old_versions_give_way_to_new_work_and_only_if_that_helps(visit):
    page = visit(viewport={"width": 800, "height": 600}).page
    script = """async () => {
        const { keep } = await import("./workshop/bots.js");
        const { keepVersion, versionsOf } = await import("./workshop/versions.js");
        const version = (number) => ({ name: "a", source: `${number}`.repeat(1000) });
        keep(version(1));
        for (let number = 1; number <= 8; number++) keepVersion(version(number));
        for (let size = 2 ** 23; size >= 1; size /= 2) {
            try { localStorage[size] = "x".repeat(size); } catch {}
        }
        keepVersion(version(9));
        const stored = JSON.parse(localStorage["bot versions v2 a"]);
        Storage.prototype.setItem = () => { throw new Error("forbidden"); };
        const isKept = keep(version(0));
        return [stored.map(({ number }) => number), isKept, versionsOf(version(0)).length];
    }"""
    assert page.evaluate(script) == [[5, 6, 7, 8, 9], False, 5]


def test_a_comparison_counts_no_hunt_that_a_fault_kept_from_being_played(enter):
    student = enter(kind="JavaScript, a hunter")
    starter = (ROOT / "examples/workshop_hunter.js").read_text()
    head = "export async function hunt(hunter) {"
    student.page.evaluate("Math.random = () => 0")
    student.run(starter.replace(head, f"let n = 0; {head} if (++n > 5) throw new Error('no');"))
    student.run(starter)
    student.do("Compare with version 1")
    comparison = student.tab.region("Comparison")
    expect(comparison).to_contain_text("After 12 hunts each")
    expect(comparison).to_contain_text(re.compile(r"Your version 1 failed 2 times \(Line \d+"))


@pytest.mark.parametrize("version", [1, 2])
def test_what_a_browser_kept_opens_whole(enter, workshop, version):
    student = enter(kind=JAVASCRIPT)
    tab, kept = student.tab, json.loads((GOLDEN / f"workshop-{version}.json").read_text())
    with Connection("127.0.0.1", workshop.port) as line:
        ladder = line.request("standings")["ladder"]
    entrant = {"name": "Zoë", "key": "secret"}
    if version == 1:
        kept[f"ladder key v1 {ladder}"] = json.dumps(entrant)
    kept = {name.replace("LADDER", ladder): value for name, value in kept.items()}
    tab.page.evaluate("kept => Object.assign(localStorage, kept)", kept)
    tab.page.reload()
    expect(student.code).to_contain_text("Zoë's miner")
    assert b'"mine"' in zipfile.ZipFile(io.BytesIO(tab.download("Download"))).read("bot.toml")
    assert not [name for name in stored(student) if re.match("(bot|ladder key) v1", name)]
    if version == 2:
        student.turn_to("Versions")
        expect(tab.page.get_by_role("list", name="Versions")).to_contain_text("Not yet lesson 2")
        student.turn_to("Lessons")
        expect(tab.button("Lesson 1, passed")).to_be_visible()
    student.turn_to("Ladder")
    tab.button("Enter the ladder").click()
    expect(tab.field("Your name")).to_have_value("Zoë")
    expect(tab.dialog).to_contain_text("--key secret")
    if version == 1:
        # This ladder has no such entrant, as after the owner has removed one.
        tab.button("Play heats").click()
        expect(tab.dialog).to_contain_text("Only this key lets you play")


def test_files_zips_and_folders_open_whole(enter, tmp_path):
    student = enter(kind=JAVASCRIPT)
    tab = student.tab
    student.write("// Zoë's miner")
    saved = tab.download("Download")
    tab.choose_file("Open", "mine.py", "\ufeff# saved in Notepad\r\nx = 1\r\n".encode())
    expect(student.page.locator(".cm-line")).to_have_text(["# saved in Notepad", "x = 1", ""])
    tab.choose_file("Open", "wide.py", "x = 1".encode("utf-16"))
    expect(tab.toast).to_contain_text("wide.py is not text in UTF-8")
    tab.drop_file("mine.zip", saved)
    expect(student.code).to_contain_text("Zoë's miner")
    expect(tab.page.get_by_label("Bot", exact=True)).to_have_value("mine-2")

    for name, options in {"ours": ["--team"], "plain": []}.items():
        arena("new", "python", tmp_path / name, *options)
        with tab.page.expect_file_chooser() as chooser:
            tab.button("Folder").click()
        chooser.value.set_files(tmp_path / name)
        expect(student.code).to_contain_text("A starter team")
    expect(tab.toast).to_contain_text(re.compile(r"miner.py is a program of its own.*press \+"))
    for name in "hunter.py", "miner.js":
        tab.choose_file("Open", name, (ROOT / "examples" / name).read_bytes())
        expect(tab.toast).to_contain_text(f"{name} is a program of its own")
    packed = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "ours")
    tab.choose_file("Open", "packed.zip", Path(packed).read_bytes())
    expect(tab.page.get_by_label("Bot", exact=True)).to_have_value("packed")
    expect(student.code).to_contain_text("A starter team")


def test_a_bots_code_reaches_no_secret_and_no_other_origin(enter, workshop):
    student = enter(kind=JAVASCRIPT)
    student.tab.go(f"workshop&token={workshop.token}")
    expect(student.page.locator("#owner")).to_be_visible()
    with socket.create_server(("127.0.0.1", 0)) as other:
        url = f"http://127.0.0.1:{other.getsockname()[1]}/"
        student.write(
            "export async function dig(miner) {\n"
            f"const tried = await Promise.allSettled([fetch('{url}'), import('{url}')]);\n"
            "console.log(tried.map((one) => one.status), typeof localStorage,"
            " typeof sessionStorage, location.hash, miner.percept);\n"
            "postMessage({done: {1: {request: {op: 'shutdown'}}}});"
            " await new Promise(() => {}); }"
        )
        student.do("Run")
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    expect(student.output).to_contain_text('["rejected", "rejected"] undefined undefined  {ok')
    expect(student.fault).to_contain_text("That is no action")


def test_a_browser_without_jspi_starts_in_javascript_and_is_told_what_works(visit, workshop):
    tab = visit("", server=workshop, viewport={"width": 800, "height": 1100})
    tab.page.evaluate("delete WebAssembly.Suspending")
    tab.go("workshop")
    expect(tab.page.locator(".cm-content")).to_contain_text("await miner.move()")
    Student(tab).start_from("Python, a miner")
    expect(tab.region("Your bot")).to_contain_text("must be a Strategy. JavaScript works too")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 800


def test_until_it_is_installed_the_screen_and_the_server_name_the_command(visit, tmp_path):
    with running_server(
        "--miners", "0", env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    ) as server:
        assert "mine-server --get-workshop" in [server.stdout.readline() for _ in range(4)][-1]
        tab = visit("workshop", server=server, viewport={"width": 800, "height": 600})
        expect(tab.page.locator("main code")).to_have_text("mine-server --get-workshop")
        tab.page.close()
