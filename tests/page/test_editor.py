from dataclasses import replace
from random import Random

from lxml import etree
from playwright.sync_api import expect

from diamondmine.mazes import load_maze, read_maze, write_maze
from diamondmine.mazes.maze import Maze, Start
from diamondmine.mazes.surveying import survey
from tests.page.mines import SHAFT
from tests.page.tab import Tab
from tests.support import ROOT, eventually

SIZE = [21, 13]


def paint(tab, brush, *cells):
    tab.page.get_by_role("radio", name=brush).check()
    box, mouse = tab.surface.bounding_box(), tab.page.mouse
    for cell in cells:
        middle = tab.middle_of(cell, SIZE)
        mouse.move(box["x"] + middle["x"], box["y"] + middle["y"])
        if cell == cells[0]:
            mouse.down()
    mouse.up()


def test_a_maze_is_painted_checked_saved_and_played(visit, connect):
    tab = visit("editor")
    check = tab.region("Check")
    paint(tab, "Diamond", (2, 2), (2, 4))
    expect(check).to_contain_text("3 diamonds are all within reach")
    paint(tab, "Rock", (5, 1), (5, 11))
    expect(check).to_contain_text("3 diamonds are out of reach")
    eventually(lambda: any(tab.is_covered((3, y), SIZE) for y in range(1, 12)))
    assert not any(tab.is_covered((7, y), SIZE) for y in range(1, 11))
    tab.page.keyboard.press("Control+z")
    expect(check).to_contain_text("within reach")
    tab.button("Redo").click()
    expect(check).to_contain_text("out of reach")

    # A door by keyboard: the cursor is where the pointer last was.
    paint(tab, "Start", (8, 6))
    tab.surface.focus()
    for key in "2", *["ArrowLeft"] * 3, " ":
        tab.page.keyboard.press(key)
    expect(tab.surface).to_be_focused()
    expect(check).to_contain_text("within reach")
    tab.enter("Width", 20)
    expect(check).to_contain_text("Place the exit")
    expect(tab.button("Save XML")).to_be_disabled()
    tab.button("Undo").click()
    tab.enter("Name", 'Tom & "Jo" <3')
    tab.enter("Hammers", 3)

    tab.page.reload()
    saved = tab.download("Save XML")
    etree.XMLSchema(file=ROOT / "mazes" / "maze.xsd").assertValid(etree.fromstring(saved))
    maze = read_maze(saved, "saved")
    assert saved.decode() == write_maze(maze)
    assert (maze.name, maze.hammers, maze.starts) == ('Tom & "Jo" <3', 3, (Start(8, 6, "north"),))
    assert "".join(row[5] for row in maze.rows) == "######.######"

    tab.button("Play it").click()
    tab.button("Load it").click()
    tab.enter("Step delay, ms", 1)
    match = tab.page.url.rpartition("=")[2]
    assert connect().request("snapshot", match=match)["view"]["rows"] == list(maze.rows)
    tab.button("Start").click()
    expect(tab.region("Result")).to_contain_text("3 of 3")

    tab.go("editor")
    paint(tab, "Diamond", (12, 2))
    tab.button("Play it").click()
    tab.field("Where").select_option(match)
    tab.button("Load it").click()
    expect(tab.page.get_by_role("group", name="Mined")).to_contain_text("/ 4")
    assert tab.page.url.endswith(match)


def test_files_open_as_people_save_them(visit, connect):
    wire, tab = connect(), visit("editor")
    matches = len(wire.request("list")["matches"])
    starts = Start(2, 1), Start(3, 1, "west")
    for encoding, name in {
        "utf-8-sig": "Grüße",
        "utf-16": "坑道",
        "utf-16-be": "Öre",
        "windows-1252": "5 € café",
        "iso-8859-2": "Łódź",
    }.items():
        maze = replace(load_maze("first-shift"), name=name, starts=starts)
        text = write_maze(maze).replace("UTF-8", encoding).replace("\n", "\r\n")
        tab.drop_file("mine.xml", text.encode(encoding))
        expect(tab.field("Name")).to_have_value(name)
    assert read_maze(tab.download("Save XML"), "saved") == maze
    assert len(wire.request("list")["matches"]) <= matches


def test_reach_is_counted_as_mine_maze_check_counts_it(visit):
    chance, mazes = Random(1), []
    for _ in range(300):
        cells = [*"SE.", *chance.choices("#.*", k=21)]
        chance.shuffle(cells)
        rows = tuple("".join(cells[start : start + 6]) for start in range(0, 24, 6))
        mazes.append(Maze(rows, chance.randrange(4), 1))
    drafts = [{"rows": maze.rows, "hammers": maze.hammers, "chisels": 1} for maze in mazes]
    in_page = visit("editor").page.evaluate(
        """async (drafts) => drafts.map((await import("./editor/survey.js")).survey)
            .map(({reachable, warnings}) => [reachable, warnings])""",
        drafts,
    )
    for maze, (reachable, warnings) in zip(mazes, in_page, strict=True):
        found = survey(maze)
        assert reachable == found.reachable_diamonds
        assert ("The exit is out of reach." not in warnings) == found.exit_reachable
        assert len(warnings) == len(found.warnings)


def drawn_in(tab):
    return read_maze(tab.download("Save XML"), "saved")


def test_nothing_typed_cut_off_or_moved_is_lost(visit):
    tab = visit("editor")
    tab.page.get_by_role("radio", name="Diamond").check()
    for row, (name, value) in enumerate({"Name": "Deep", "Hammers": "7", "Height": "14"}.items()):
        tab.field(name).fill(value)
        tab.surface.click(position=tab.middle_of((19, 2 + 2 * row), SIZE))
        expect(tab.field(name)).to_have_value(value)
    assert [row[19] for row in drawn_in(tab).rows[2:7:2]] == ["*"] * 3
    tab.enter("Height", 13)
    paint(tab, "Start", (18, 9))
    whole = drawn_in(tab)
    assert (whole.name, whole.hammers, "".join(whole.rows).count("*")) == ("Deep", 7, 3)
    tab.enter("Width", 12)
    tab.enter("Width", 21)
    assert drawn_in(tab) == whole

    for cell in (5, 5), (19, 2), (20, 6):
        paint(tab, "Exit", cell)
    paint(tab, "Start", (18, 9), (17, 9), (15, 9))
    assert drawn_in(tab) == replace(whole, starts=(Start(15, 9, "north"),))


def test_neither_another_tab_nor_new_loses_a_draft(visit, server):
    first = visit("editor")
    first.enter("Name", "First")
    second = Tab(first.page.context.new_page(), server)
    second.go("editor")
    second.enter("Name", "Second")
    first.enter("Hammers", 5)
    for tab, name in (first, "First"), (second, "Second"):
        tab.page.reload()
        expect(tab.field("Name")).to_have_value(name)
    second.page.close()

    first.button("New").click()
    first.button("Cancel").click()
    expect(first.field("Name")).to_have_value("First")
    first.button("New").click()
    first.button("Start anew").click()
    expect(first.field("Name")).to_have_value("")
    first.button("Drafts").click()
    expect(first.field("Draft").locator("option")).to_contain_text(["First", "Second"])
    first.field("Draft").select_option(index=1)
    first.button("Open").click()
    expect(first.field("Name")).to_have_value("Second")


def test_opening_mazes_pushes_no_drawing_out_of_drafts(visit):
    tab = visit("editor")
    tab.enter("Name", "Mine")
    tab.button("Server's mazes").click()
    tab.button("Open").click()
    expect(tab.field("Name")).not_to_have_value("Mine")
    for number in range(20):
        tab.drop_file("a.xml", write_maze(replace(SHAFT, name=str(number))).encode())
        expect(tab.field("Name")).to_have_value(str(number))
    tab.button("Drafts").click()
    expect(tab.field("Draft").locator("option")).to_contain_text(["Mine"])


def test_save_waits_for_a_refused_value_and_takes_a_corrected_one(visit):
    tab = visit("editor")
    tab.field("Hammers").fill("-1")
    tab.button("Save XML").click()
    expect(tab.toast).to_contain_text("Not saved. “Hammers” takes a whole number")
    tab.field("Hammers").fill("4")
    assert drawn_in(tab).hammers == 4
    expect(tab.toast).to_have_count(0)

    tab.field("Name").fill("Typed")
    with tab.page.expect_download() as download:
        tab.field("Name").press("Control+s")
    assert download.value.suggested_filename == "Typed.xml"
    expect(tab.field("Name")).to_be_focused()


def test_a_guest_is_told_at_once_of_a_maze_too_large_to_play(visit, server):
    tab = visit("editor")
    for side in "Width", "Height":
        tab.enter(side, 400)
    expect(tab.region("Check")).to_contain_text("lets you play 131,072 at most")
    tab.go(f"editor&token={server.token}")
    expect(tab.page.get_by_text("Server's owner")).to_be_visible()
    expect(tab.region("Check")).not_to_contain_text("lets you play")


def test_the_draft_of_release_0_1_opens(visit):
    tab = visit("replay")
    rows = ["#####", "#S.*E", "#####"]
    draft = {"name": "Old", "hammers": 1, "chisels": 3, "rows": rows, "starts": []}
    tab.page.evaluate("(draft) => localStorage.setItem('draft v1', JSON.stringify(draft))", draft)
    tab.go("editor")
    tab.page.reload()
    assert drawn_in(tab) == Maze(tuple(rows), 1, 3, "Old")
