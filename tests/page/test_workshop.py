"""The workshop, as a student with nothing installed meets it."""

import io
import json
import os
import re
import socket
import zipfile

import pytest
from playwright.sync_api import expect

from diamondmine.client import Connection
from tests.arena.arena_support import arena
from tests.line import Line
from tests.page.chromium import SCHOOL
from tests.page.tab import Tab
from tests.page.workshops import LONG, Student, get_workshop, school
from tests.server.ladder.harness import BRIEF, write_settings
from tests.support import GOLDEN, running_server

ASSIGNMENT = """
title = "Week 5"
[[marks]]
name = "Tools"
points = 10
skill = "tools"
[[marks]]
name = "Haul"
points = 30
maze = "rooms"
seeds = [1, 2]
miners = 2
minutes = 1
mined = [0, 20]
[[marks]]
name = "Secret"
points = 5
maze = "braid"
out = 1
hidden = true
"""
LOOPS = {
    "Python, a miner": "def dig(miner):\n    miner.move()\n    print('in')\n    while True: pass",
    "JavaScript": "export async function dig(m) {\nawait m.move();\nconsole.log('in');\nfor (;;);}",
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

    def enter(server=workshop, kind=None):
        tabs.append(visit("workshop", server=server, viewport={"width": 1366, "height": 768}))
        student = Student(tabs[-1])
        if kind:
            student.start_from(kind)
        return student

    yield enter
    # Chromium itself tries to style text that replaces a selection, and then reports that.
    for tab in tabs:
        tab.console[:] = [line for line in tab.console if "Content Security Policy" not in line]


def downloaded(student, folder):
    zipfile.ZipFile(io.BytesIO(student.tab.download("Download"))).extractall(folder)
    return folder


def test_a_first_run_is_stepped_through_and_then_marked_as_check_bot_marks_it(
    enter, folder, tmp_path
):
    student = enter()
    tab, page = student.tab, student.page
    assert not page.evaluate("isSecureContext")
    student.code.press("Control+Enter")
    expect(tab.button("Pause")).to_be_visible(**LONG)
    assert "With 4 diamonds carried out" in student.result()
    expect(student.output).to_contain_text("Mined a diamond at")
    tab.button("Step back").click()
    expect(student.marked("acted")).to_contain_text("miner.")
    page.get_by_label("Position").press("Home")
    expect(student.output).to_be_empty()

    student.do("Check")
    bot = "--bot", downloaded(student, tmp_path)
    marks = json.loads(
        arena("check-bot", *bot, "--assignment", folder / "contest.toml", "--json").stdout
    )
    report = tab.region("Week 5")
    public = marks["parts"][:2]
    mark = sum(part["points"] for part in public)
    assert report.locator(".points").all_inner_texts() == [
        f"{part['points']} of {part['out_of']}" for part in public
    ]
    expect(report).to_contain_text(f"Mark: {mark:g} out of 40. At marking, hidden parts can add 5.")
    assert 10 < mark < 40 and "Secret" not in report.inner_text()
    tab.button("See it").last.click()
    tab.button("Back").click()
    expect(report).to_be_visible()
    assert len(page.workers) == 1


def test_each_downloaded_starter_plays_the_same_game_in_the_arena(enter, tmp_path):
    student = enter()
    tab = student.tab
    tab.field("Maze").select_option("like the ladder")
    tab.field("Maze").select_option("first-shift")
    tab.field("Miners").fill("2")
    tab.field("Seed").fill("5")
    tab.field("Rival").select_option("solo")
    for number, kind in enumerate(["Python, a team", "Python, a miner", "JavaScript"]):
        student.start_from(kind)
        student.do("Run")
        shown = student.result()
        terms = "--maze", "first-shift", "--miners", 2, "--seed", 5, "--against", "solo", "--json"
        run = arena("run", "--bot", downloaded(student, tmp_path / str(number)), *terms)
        result = json.loads(run.stdout)
        own = next(team for team in result["teams"] if team["team"] != "solo")
        assert re.search(rf"bot\s+{own['carried_out']}\s+{own['mined']}\s+{own['out']}/2", shown)
        assert tab.gauge("Mined").inner_text() == str(result["mined"])
        assert int(tab.page.get_by_label("Position").get_attribute("max")) == result["elapsed_ms"]
        if "team" in kind:
            tab.rewind()
            tab.button("Step forward").click()
            expect(student.marked("acted")).to_contain_text(re.compile(r"return .*Action\."))


@pytest.mark.parametrize(
    ("kind", "mistakes"),
    [
        (
            "Python, a miner",
            {
                "def dig(miner):\n    miner.move(\n": "Line 2: SyntaxError",
                "def dig(miner):\n    miner.move()\n    miner.fly()": "Line 3: AttributeError",
                "def dig(miner):\n\n    miner.turn('up')": "Line 3: The field to is wrong",
                "x = 1": "it needs a function dig(miner)",
                LOOPS["Python, a miner"]: "Line 4: It went on for seconds without an action",
            },
        ),
        (
            "JavaScript",
            {
                "export async function dig(miner) {\nmove(;\n}": "Line 2: SyntaxError",
                "export async function dig(m) {\nawait m.move();\nm.fly();}": "Line 3: TypeError",
                "export function dig(m) {\nfor (;;) m.move();}": "Line 2: Error: An action needs",
            },
        ),
    ],
)
def test_an_error_shows_at_its_line(enter, kind, mistakes):
    student = enter(kind=kind)
    for source, told in mistakes.items():
        student.write(source)
        student.do("Run")
        expect(student.fault).to_contain_text(told)
        if line := re.match(r"Line (\d)", told):
            expect(student.marked("failed")).to_have_text(source.splitlines()[int(line[1]) - 1])


def test_stop_ends_an_endless_loop_and_loses_nothing(enter):
    student = enter(kind="JavaScript")
    student.write(LOOPS["JavaScript"])
    student.tab.button("Run").click()
    expect(student.page.locator(".stage")).to_be_visible()
    student.do("Stop")
    expect(student.output).to_contain_text("in")
    expect(student.code).to_contain_text("for (;;)")
    expect(student.page.get_by_label("Position")).to_be_visible()
    student.write("export async function dig(miner) { console.log('again'); }")
    student.do("Run")
    student.result()
    expect(student.output).to_contain_text("again")
    expect(student.page.get_by_role("list", name="Advice")).to_contain_text("It gave up its seat")


def test_heats_go_on_behind_another_screen_and_leaving_one_asks_first(enter):
    student = enter(kind="JavaScript")
    tab, page = student.tab, student.page
    tab.button("Enter the ladder").click()
    tab.enter("Your name", "Ann")
    expect(tab.region("Places")).to_contain_text("Ann", **LONG)
    assert "forfeit" not in tab.region("Places").inner_text()
    page.get_by_role("link", name="Ladder", exact=True).click()
    expect(page.get_by_role("list", name="Heats")).to_contain_text("Heat 2", **LONG)
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()

    tab.go("workshop")
    student.write(
        "export async function dig(m) { for (;;) {"
        " await new Promise((r) => setTimeout(r, 999)); await m.wait(); } }"
    )
    tab.button("Enter the ladder").click()
    tab.button("Play heats").click()
    expect(page.get_by_text("Playing a heat")).to_be_visible(**LONG)
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    tab.button("Stop").click()
    tab.button("Leave it").click()
    expect(tab.button("Run")).to_be_enabled(**LONG)


def test_a_run_waits_its_turn_on_a_full_server_and_outlasts_a_drop(enter):
    with (
        school("--limit", "crews=1") as server,
        Connection("127.0.0.1", server.port) as other,
        Line(server.port) as line,
    ):
        server.url = f"http://{SCHOOL}:{line.port}/"
        student = enter(server, "JavaScript")
        tab, queued = student.tab, student.page.get_by_text("You are number 1 in the queue")
        student.write(
            "export async function dig(miner) { for (let step = 0; step < 4; step++) {"
            " await miner.wait(); await new Promise((wake) => setTimeout(wake, 200)); }"
            " console.log('took', miner.msLeft); }"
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
        expect(tab.button("Stop")).to_be_disabled(**LONG)
        student.result()
        expect(student.output).to_contain_text("took 299600")
        expect(student.fault).to_have_count(0)
        tab.excuse_failed_connections()
        student.page.close()


def test_work_outlasts_a_reload_a_crash_a_second_tab_and_the_server(enter):
    with school() as server:
        student = enter(server, "JavaScript")
        student.code.press("Control+Home")
        student.page.keyboard.type("// first")
        student.page.reload()
        expect(student.code).to_contain_text("// first")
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


def test_kept_bots_and_files_open_whole(enter):
    student = enter(kind="JavaScript")
    tab, stored = student.tab, json.loads((GOLDEN / "workshop-1.json").read_text())
    tab.page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    tab.page.reload()
    expect(student.code).to_contain_text("Zoë's miner")
    saved = tab.download("Download")
    tab.choose_file("Open", "mine.py", "\ufeff# saved in Notepad\r\nx = 1\r\n".encode())
    expect(student.page.locator(".cm-line")).to_have_text(["# saved in Notepad", "x = 1", ""])
    tab.choose_file("Open", "wide.py", "x = 1".encode("utf-16"))
    expect(tab.toast).to_contain_text("wide.py is not text in UTF-8")
    tab.drop_file("mine.zip", saved)
    expect(student.code).to_contain_text("Zoë's miner")
    expect(tab.page.get_by_label("Bot", exact=True)).to_have_value("mine-2")


def test_a_bots_code_reaches_no_secret_and_no_other_origin(enter, workshop):
    student = enter(kind="JavaScript")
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
    expect(student.output).to_contain_text('["rejected","rejected"] undefined undefined  {"ok"')
    expect(student.fault).to_contain_text("That is no action")


def test_a_browser_without_jspi_starts_on_a_strategy_and_is_told_what_works(visit, workshop):
    tab = visit("", server=workshop, viewport={"width": 800, "height": 1100})
    tab.page.evaluate("delete WebAssembly.Suspending")
    tab.go("workshop")
    expect(tab.page.locator(".cm-content")).to_contain_text("A starter team")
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
