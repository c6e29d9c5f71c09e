"""A term in small, as its students and its teacher meet it in the page."""

import csv
import io
import re
import shutil
import zipfile
from datetime import UTC, datetime, timedelta
from typing import get_type_hints

import pytest
from playwright.sync_api import expect

from diamondmine.arena.reports.key_sheet import KeySheet
from diamondmine.client import Connection
from diamondmine.protocol import classroom, ladder
from tests.arena.arena_support import need_a_sandbox
from tests.arena.collect.downloads import zipped
from tests.arena.marking.seam import digger, part, set_assignment
from tests.page.workshops import LONG, Student, get_workshop, school
from tests.server.ladder.harness import BRIEF, write_settings
from tests.support import ROOT, eventually

MODULES = ROOT / "server" / "page" / "classroom"
LAPTOP = {"width": 1280, "height": 720}
HOSTILE = "=<img src=x onerror=alert(1)>"
COMMENT = "<script>alert(1)</script>\n<b>Well</b> dug"
ROSTER = f'name,id\nAnn Lee,a1\nBo Öst,b2\n"{HOSTILE}",c3\nDi,d4\n'.encode()
WEEK_1 = 'title = "Week 1"\n'
PARTS = part() + part("Secret", "hidden = true", seeds=(2,))
# It earns 40 in each part.
SOURCE = """export async function dig(miner) {
await miner.move(); await miner.pickup("hammer"); await miner.pickup("chisel");
for (const _ of [1, 2]) { await miner.pickup("diamond"); await miner.move(); }
for (;;) await miner.wait();
}"""
# It earns 20 in each part.
JAVA = r"""import java.io.*;
public class Miner {
  static BufferedReader in;
  static PrintStream out;
  static String ask(String fields) throws IOException {
    out.println(("{'op':" + fields + "}").replace('\'', '"'));
    return in.readLine();
  }
  public static void main(String[] arguments) throws IOException {
    var env = System.getenv();
    var server = new java.net.Socket(env.get("MINE_HOST"), Integer.parseInt(env.get("MINE_PORT")));
    server.setTcpNoDelay(true);
    in = new BufferedReader(new InputStreamReader(server.getInputStream()));
    out = new PrintStream(server.getOutputStream(), true);
    ask("'hello','protocol':1");
    ask("'join','match':'" + env.get("MINE_MATCH") + "','key':'" + env.get("MINE_KEY") + "'");
    ask("'ready','wait':true");
    ask("'move'");
    for (var item : "hammer chisel diamond".split(" ")) ask("'pickup','item':'" + item + "'");
    while (ask("'wait'").contains("\"ok\":true")) {}
  }
}"""

# As after a Restore, and after entering the ladder without signing in.
KEEP_LATER_WORK = """async () => {
    const [bot] = (await import("./workshop/bots.js")).keptBots();
    const { keepVersion } = await import("./workshop/versions.js");
    for (const source of [bot.source, "# Flo's better miner"]) keepVersion({ ...bot, source });
    localStorage["ladder key v2 ladder old-key"] = JSON.stringify({ name: "Flo", key: "old-key" });
}"""


def due_in(**span):
    return f"due = {(datetime.now(UTC) + timedelta(**span)).isoformat(timespec='seconds')}\n"


@pytest.fixture(scope="module")
def term(browser, tmp_path_factory):
    need_a_sandbox()
    get_workshop()
    folder = tmp_path_factory.mktemp("term")
    set_assignment(folder / "class" / "week1", WEEK_1 + due_in(hours=3) + PARTS)
    write_settings(folder / "ladder", **BRIEF | {"fill_seconds": 0, "join_seconds": 60})
    options = "--class", folder / "class", "--ladder", folder / "ladder"
    with school(*options, "--limit", "hand_in_bytes=50000") as server:
        server.folder = folder / "class"
        yield server


@pytest.fixture
def enter(visit, term):
    tabs = []

    def enter(fragment, **screen):
        # With a size, it gets a window of its own, in which nobody is signed in.
        tabs.append(visit(fragment, server=term, **{"viewport": LAPTOP} | screen))
        return tabs[-1]

    yield enter
    # Chromium itself tries to style text that replaces a selection, and then reports that.
    for tab in tabs:
        tab.console[:] = [line for line in tab.console if "Content Security Policy" not in line]


@pytest.fixture
def teach(term):
    with Connection("127.0.0.1", term.port) as connection:
        yield lambda op, **fields: connection.request(op, token=term.token, **fields)


@pytest.fixture
def enrol(teach):
    """Puts one more student on the roster, and gives their key."""

    def enrol(name):
        students = teach("roster", sheet=f"name,id\n{name},{name.lower()}".encode())["students"]
        return next(student["key"] for student in students if student["name"] == name)

    return enrol


def follow(tab, link):
    tab.page.get_by_role("link", name=link).first.click()


def confirm(tab, verb):
    tab.dialog.get_by_role("button", name=verb, exact=True).click()
    expect(tab.dialog).to_have_count(0)


def rows(sheet):
    assert sheet.startswith(b"\xef\xbb\xbf")
    return {row["id"]: row for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))}


def decide(teacher, button, label, value):
    teacher.button(button).click()
    teacher.dialog.get_by_label(label).fill(value)
    confirm(teacher, "Save")


def stored(tab):
    return tab.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_term_from_the_roster_to_the_gradebook(enter, term, tmp_path):
    if not shutil.which("javac"):
        pytest.skip("Java is not installed")
    teacher = enter(f"class&roster&token={term.token}", timezone_id="Asia/Kolkata")
    teacher.choose_file("Upload a roster", "students.csv", ROSTER)
    expect(teacher.dialog).to_contain_text(HOSTILE)
    teacher.button("Done").click()
    expect(teacher.dialog).to_contain_text("You have not downloaded them")
    sheet = teacher.download("Download the keys")
    confirm(teacher, "Done")
    keys = rows(sheet)
    enrolled = [row | {"name": row["name"].removeprefix("'")} for row in keys.values()]
    KeySheet(tmp_path / "keys.csv", force=False).add(enrolled, term.url)
    assert sheet == (tmp_path / "keys.csv").read_bytes()
    follow(teacher, "Week 1")
    table = teacher.page.get_by_role("table", name="Marks")

    def line(name):
        return table.get_by_role("row").filter(has_text=name)

    # Ann follows her link, and hands in from the workshop. The same code is the same version.
    ann = enter(keys["a1"]["link"].partition("#")[2])
    expect(ann.region("Versions")).to_contain_text("Nothing has been handed in")
    assert ann.page.url == f"{term.url}#class"
    follow(ann, "Write it in the workshop")
    desk = Student(ann)
    desk.start_from("JavaScript, a miner")
    desk.write(SOURCE.replace("for (;;)", "miner.fly();"))
    desk.do("Check")
    expect(ann.region("Week 1")).to_contain_text("The marker gives 40 out of 100.")
    expect(desk.marked("failed")).to_contain_text("miner.fly()")
    assert "Secret" not in ann.page.content()
    ann.button("See it").click()
    expect(desk.advice).to_contain_text("Line 4: TypeError: miner.fly is not a function")
    desk.write(SOURCE)
    for _ in range(2):
        ann.button("Hand in").click()
        confirm(ann, "Hand it in")
        expect(ann.region("Public points of version 1")).to_contain_text("40 out of 100", **LONG)
    follow(ann, "All versions")
    expect(ann.region("Versions")).to_contain_text("40 out of 100")
    assert "Secret" not in ann.page.content()

    # The others are late. Bo types his key, and drops a zip in Java.
    set_assignment(term.folder / "week1", f"{WEEK_1}late_penalty = 5\n{due_in()}{PARTS}")
    late = datetime.now(UTC) + timedelta(seconds=1)
    bo = enter("class")
    bo.enter("Your key", keys["b2"]["key"])
    expect(bo.region("Versions")).to_be_visible()
    eventually(lambda: datetime.now(UTC) > late)
    java = zipped({"bot/Miner.java": JAVA})
    bo.drop_file("bot.zip", java)
    expect(bo.dialog).to_contain_text("It will be late")
    confirm(bo, "Hand it in")
    eve = enter(f"class&key={keys['c3']['key']}")
    eve.choose_file("Hand in a zip", "bot.zip", zipped(digger(1, then="1 / 0")))
    confirm(eve, "Hand it in")
    expect(bo.region("Versions")).to_contain_text("20 out of 100late −5", **LONG)
    assert bo.download("Download") == java
    bo.button("Open in the workshop").click()
    expect(bo.toast).to_contain_text("cannot run version 1: it is in Java")

    # The fault comes first, and whoever has handed nothing in comes last.
    expect(line("Bo Öst")).to_contain_text("35late −5", **LONG)
    expect(line(HOSTILE)).to_contain_text("2 faults", **LONG)
    expect(table.get_by_role("link").first).to_have_text(HOSTILE)
    expect(line("d4")).to_contain_text("nothing handed in")
    expect(teacher.region("Remarks")).to_contain_text("It crashed")

    follow(teacher, "Bo Öst")
    teacher.button("Code").click()
    expect(teacher.page.get_by_label("Code", exact=True)).to_contain_text("public class Miner")
    confirm(teacher, "Close")
    teacher.region("Games").get_by_role("link", name="Replay").last.click()
    expect(teacher.page.get_by_role("heading", name="Bo Öst: Secret")).to_be_visible()
    follow(teacher, "Back")
    decide(teacher, "Give an extension", "Due", "2099-03-01T17:00")
    expect(teacher.region("Mark")).to_contain_text("40 out of 200")
    assert "2099-03-01T11:30:00" in (term.folder / "week1" / "decisions.json").read_text()

    follow(teacher, "Back to the table")
    follow(teacher, "Ann Lee")
    decide(teacher, "Set the mark", "Mark", "7")
    expect(teacher.region("Mark")).to_contain_text("7 out of 200")
    teacher.button("Take back").click()
    decide(teacher, "Adjust the mark", "Points", "2.5")
    decide(teacher, "Write a comment", "Comment", COMMENT)
    expect(teacher.region("History of decisions")).to_contain_text("Mark for Ann Lee: taken back")

    follow(teacher, "Back to the table")
    teacher.button("Release the marks").click()
    confirm(teacher, "Release them")
    expect(teacher.button("Take the release back")).to_be_visible()
    marks = {
        id: row["mark"] for id, row in rows(teacher.download("Download the gradebook")).items()
    }
    assert marks == {"a1": "82.5", "b2": "40", "c3": "35"}

    ann.page.reload()
    expect(ann.region("Mark")).to_contain_text("82.5 out of 200")
    expect(ann.page.get_by_label("Teacher's comment")).to_have_text(COMMENT)
    expect(ann.button("Hand in a zip")).to_be_hidden()
    ann.region("Mark").get_by_role("button", name="Page").click()
    expect(ann.page.frame_locator("iframe").locator("body")).to_contain_text("<b>Well</b> dug")
    # Bo waits until his extension ends.
    bo.page.reload()
    expect(bo.page.get_by_text("Extended to 1 Mar 2099")).to_be_visible()
    expect(bo.button("Hand in a zip")).to_be_visible()
    expect(bo.region("Mark")).to_have_count(0)
    for tab in (teacher, ann, eve):
        expect(tab.page.locator("main img, main script")).to_have_count(0)

    teacher.button("Sign out").click()
    expect(teacher.field("Your key")).to_be_visible()
    assert term.token not in stored(teacher)


def test_code_follows_its_author_and_leaves_a_lab_computer_with_them(enter, term, enrol):
    set_assignment(term.folder / "week2", 'title = "Week 2"\n' + part())
    key = enrol("Flo")
    tab = enter(f"class&key={key}", viewport={"width": 360, "height": 640})
    follow(tab, "Week 2")
    expect(tab.page.get_by_role("heading", name="Week 2")).to_be_visible()
    for content, refusal in (b"x" * 50_001, "a hand-in may have 50,000"), (b"x", "is not a zip"):
        tab.choose_file("Hand in a zip", "bot.zip", content)
        expect(tab.toast).to_contain_text(refusal)
    source = "def dig(miner):\n    miner.move()  # Flo's own\n"
    files = {"bot.py": source, "bot.toml": 'strategy = "bot.py:dig"\n'}
    tab.choose_file("Hand in a zip", "bot.zip", zipped(files))
    confirm(tab, "Hand it in")
    expect(tab.button("Open in the workshop")).to_be_visible(**LONG)
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    tab.button("Open in the workshop").click()
    desk = Student(tab)
    expect(desk.code).to_contain_text("Flo's own")
    assert zipfile.ZipFile(io.BytesIO(tab.download("Download"))).read("bot.py") == source.encode()
    tab.button("Hand in").click()
    confirm(tab, "Hand it in")
    card = tab.region("Public points of version 2")
    expect(card).to_contain_text("Your function ended while the miner was still", **LONG)
    expect(card).not_to_contain_text("gave up its seat")

    # What the server has goes without a question. What is only here does not.
    follow(tab, "Class")
    tab.button("Sign out").click()
    expect(tab.field("The workshop's bots")).to_have_value("remove")
    confirm(tab, "Cancel")
    follow(tab, "Workshop")
    tab.page.evaluate(KEEP_LATER_WORK)
    follow(tab, "Class")
    tab.button("Sign out").click()
    expect(tab.field("The workshop's bots")).to_have_value("")
    for row, content in ("a later version", b"Flo's better"), ("ladder key of Flo", b"old-key"):
        with tab.page.expect_download() as download:
            tab.dialog.get_by_role("listitem").filter(has_text=row).get_by_role("button").click()
        assert content in download.value.path().read_bytes()
    confirm(tab, "Cancel")
    follow(tab, "Workshop")
    desk.write("# Flo's unsent miner")
    other = tab.page.context.new_page()
    other.goto(f"{term.url}#class")
    other.get_by_role("button", name="Sign out").click()
    question = other.get_by_role("dialog")
    expect(question).to_contain_text("week2-v1only here")
    question.get_by_role("button", name="Sign out").click()
    expect(question.get_by_role("alert")).to_contain_text("must be filled in")
    question.get_by_label("The workshop's bots").select_option("remove")
    with tab.page.expect_event("load"):
        question.get_by_role("button", name="Sign out").click()

    expect(Student(tab).code).not_to_contain_text("Flo")
    for _ in range(4):
        assert key not in tab.page.url
        assert not re.search(f"Flo|{re.escape(key)}", stored(tab) + tab.page.content())
        tab.page.go_back()


def test_another_link_signs_the_last_student_out_and_an_old_key_is_refused(enter, term, enrol):
    first, second = enrol("Gus"), enrol("Hal")
    tab = enter(f"class&key={first}")
    expect(tab.page.locator("main")).to_contain_text("Gus")
    tab.go(f"class&key={second}")
    expect(tab.dialog).to_contain_text("Sign Gus out?")
    with tab.page.expect_event("load"):
        tab.dialog.get_by_role("button", name="Sign out").click()
    expect(tab.page.locator("main")).to_contain_text("Hal")
    assert first not in stored(tab)

    teacher = enter(f"class&roster&token={term.token}")
    teacher.page.get_by_label("Find a student").fill("hal")
    teacher.button("New key").click()
    teacher.button("Make a key").click()
    link = teacher.page.locator(".command code").inner_text()
    tab.page.reload()
    expect(tab.page.locator("main")).to_contain_text("No student has this key")
    tab.enter("Your key", link)
    expect(tab.region("Versions")).to_be_visible()


def test_a_student_plays_on_the_ladder_and_leaves_a_bot_there(enter, enrol):
    key = enrol("Ivy")
    tab = enter("workshop")
    desk = Student(tab)
    desk.start_from("JavaScript, a miner")
    desk.write("export async function dig(miner) { await miner.wait(); }")
    desk.turn_to("Ladder")
    tab.button("Leave it on the ladder").click()
    tab.enter("Your key", key)
    name = tab.dialog.get_by_label("Your name on the board")
    expect(name).to_have_value("Ivy")
    name.fill("<i>Mole</i>")
    confirm(tab, "Leave it there")
    card = tab.region("Ladder")
    expect(card).to_contain_text("<i>Mole</i>")
    expect(card).to_contain_text("Version 1")
    tab.choose_file("Leave a zip", "notes.zip", zipped({"notes.txt": "no program"}))
    confirm(tab, "Leave it there")
    expect(card).to_contain_text("Resting", **LONG)
    expect(card.get_by_label("How it failed")).to_contain_text("bot.toml")
    tab.button("Take it off").click()
    expect(card).to_contain_text("Leave a bot here")

    tab.button("Enter the ladder").click()
    confirm(tab, "Play heats")
    expect(tab.page.get_by_label("Your heats")).to_contain_text("<i>Mole</i>", **LONG)
    assert "ladder key" not in stored(tab)


def test_a_server_without_a_class_offers_none(visit):
    tab = visit("class&key=abc")
    expect(tab.page.get_by_role("heading", name="This server has no class")).to_be_visible()
    expect(tab.page.get_by_role("link", name="Class")).to_have_count(0)
    assert "abc" not in tab.page.url + stored(tab)


def test_which_versions_open_in_the_workshop_and_which_assignment_is_offered(visit):
    page = visit().page
    opening = """async (files) => {
        const { botIn } = await import("./workshop/laid-out.js");
        try { return botIn(files, 1).language; } catch (error) { return error.message; }
    }"""
    helpers = {"library.js": "", "main.js": "", "package.json": "", "bot.toml": ""}
    for files, outcome in [
        ({"bot.js": "a slip", **helpers}, "javascript"),
        ({"bot.py": "a slip", "bot.toml": 'strategy = "bot.py:dig"'}, "python"),
        ({"team.py": "class Mine(Strategy): pass", "README.md": ""}, "python"),
        ({"main.js": "connect()", "bot.toml": ""}, ".*main.js is a program of its own.*"),
        ({"a.py": "import socket\ndef hunt(me): pass"}, ".*a.py is a program of its own.*"),
        ({"bot.py": "def dig(miner): pass", "maps.py": ""}, ".*it has bot.py and maps.py.*"),
        ({"miner.c": "", "wire.h": ""}, ".*it is in C,.*"),
        ({"bot.py": None}, ".*bot.py is too large.*"),
        ({}, ".*it has no bot in Python or JavaScript.*"),
    ]:
        assert re.fullmatch(outcome, page.evaluate(opening, files))

    def work(name, days, versions):
        due = (datetime.now(UTC) + timedelta(days=days)).isoformat()
        return {"assignment": name, "due": due, "open": True, "versions": [{}] * versions}

    choosing = "async (all) => (await import('./classroom/choosing.js')).nextToDo(all).assignment"
    assert page.evaluate(choosing, [work("sent", -1, 1), work("next", 6, 0)]) == "next"
    assert page.evaluate(choosing, [work("missed", -1, 0), work("next", 6, 0)]) == "missed"


def test_the_modules_are_type_checked_against_the_fields_of_the_protocol():
    assert all(file.read_text().startswith("// @ts-check\n") for file in MODULES.iterdir())
    text = (MODULES / "shapes.js").read_text()
    fields = {
        name: {*re.findall(r"\} \[?(\w+)", body)}
        for name, body in re.findall(r"@typedef \{object\} (\w+)\n((?:.*@property.*\n)+)", text)
    }
    for base, name in re.findall(r"@typedef \{(\w+) & \w+\} (\w+)", text):
        fields[name] = fields[base] | fields.pop(f"{name}Fields")
    shapes = vars(ladder) | vars(classroom)
    assert {"OwnWork", "MarkSheet", "KeptBot"} <= fields.keys()
    assert fields == {name: {*get_type_hints(shapes[name])} for name in fields}
