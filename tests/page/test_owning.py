"""An owner keeps control, no slip costs a game, and the controls tell the truth."""

import re

from playwright.sync_api import expect

from diamondmine.client.connection import Connection
from diamondmine.mazes import read_maze, write_maze
from diamondmine.mazes.surveying import survey
from tests.page.mines import act, open_mine, owners_link, seated, start, view_of
from tests.support import drawn, eventually, running_server


def test_a_lesser_or_a_wrong_token_takes_nothing_away(visit):
    tab = visit()
    tab.page.get_by_role("button", name="Open a mine").click()
    tab.button("Open it").click()
    tab.button("More").click()
    projector = tab.field("Link for a projector").input_value()
    token = tab.field("This match's token").input_value()
    match = re.search(r"match=(\w+)", projector)[1]
    tab.page.goto(projector)
    expect(tab.dialog).to_have_count(0)
    tab.button("Enter a token").click()
    tab.enter("Token", token[:-1])
    expect(tab.dialog).to_contain_text("not the match's")
    tab.go(f"match={match}&token=wrong")
    expect(tab.toast).to_contain_text("not the match's")
    tab.page.reload()
    expect(tab.button("Start")).to_be_enabled()

    elsewhere = visit(f"match={match}&token={token}")
    expect(elsewhere.button("Start")).to_be_enabled()


def test_no_slip_starts_or_ends_a_game(visit, connect):
    wire = connect()
    match, opened = open_mine(wire, maze_text=None, maze="brilliant")
    seated(connect(), match)
    tab = visit(owners_link(opened))
    for name, value in ("Miners", "9999"), ("Minutes", "-1"):
        tab.field(name).fill(value)
        tab.button("Start").click()
        expect(tab.toast).to_contain_text("Not started")
        assert view_of(wire, opened)["state"] == "waiting"
    tab.button("Start").dblclick()
    expect(tab.state).to_have_text("running")
    expect(tab.toast).to_have_count(0)
    tab.button("Pause").dblclick(delay=100)

    for name in "Maze", "Strategy", "Miners":
        before = tab.field(name).input_value()
        tab.field(name).press("ArrowUp" if name == "Miners" else "ArrowDown")
        expect(tab.dialog).to_contain_text("End this game?")
        tab.page.keyboard.press("Enter")
        expect(tab.field(name)).to_have_value(before)
    tab.button("More").click()
    tab.page.get_by_label("Fair play").check()
    tab.button("Apply").click()
    expect(tab.button("End it")).to_be_visible()
    assert view_of(wire, opened)["state"] == "paused"
    tab.button("End it").click()
    expect(tab.state).to_have_text("waiting")


def test_start_tells_of_a_refused_value_though_another_was_changed_since(visit, connect):
    wire = connect()
    match, opened = open_mine(wire)
    seated(connect(), match)
    tab = visit(owners_link(opened))
    tab.enter("Miners", 9999)
    expect(tab.toast).to_be_visible()
    tab.field("Minutes").fill("2")
    tab.button("Start").click()
    expect(tab.toast).to_contain_text("Not started")
    assert view_of(wire, opened)["state"] == "waiting"

    tab.drop_file("torn.xml", b"<maze")
    tab.button("Change it").click()
    expect(tab.toast).to_contain_text("torn.xml")
    tab.button("Start").click()
    expect(tab.toast).to_contain_text("Not started. torn.xml")

    tab.enter("Minutes", -1)
    tab.field("Minutes").fill("3")
    tab.button("Start").click()
    expect(tab.state).to_have_text("running")


def test_one_arrow_key_loses_neither_a_result_nor_a_loaded_maze(visit, connect):
    wire = connect()
    match, opened = open_mine(wire)
    bot = seated(connect(), match)
    start(wire, opened)
    act(bot, "ready", "leave")
    tab = visit(owners_link(opened))
    expect(tab.field("Maze")).to_contain_text("brilliant")
    for name, key in ("Miners", "ArrowUp"), ("Strategy", "ArrowDown"), ("Maze", "ArrowDown"):
        tab.field(name).press(key)
        expect(tab.dialog).to_contain_text("The result goes")
        tab.button("Cancel").click()
        expect(tab.dialog).to_have_count(0)
    assert view_of(wire, opened)["state"] == "over"

    tab.enter("Miners", 1)
    expect(tab.state).to_have_text("waiting")
    tab.field("Maze").press("ArrowDown")
    expect(tab.dialog).to_contain_text("The maze that you loaded goes")


def test_quit_asks_that_the_game_go_on(visit, connect):
    """tests/server holds the server to it, without waiting for real minutes."""
    wire = connect()
    match, opened = open_mine(wire)
    seated(connect(), match)
    start(wire, opened)
    tab, sent = visit("replay", color_scheme="light"), []
    tab.page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    tab.page.reload()
    tab.go(owners_link(opened))
    tab.page.get_by_role("link", name="Quit").click()
    tab.page.get_by_role("button", name="Open a mine").click()
    tab.button("Open it").click()
    expect(tab.button("Start")).to_be_visible()
    asked = [re.search(r'"op":"(\w+)', text)[1] for text in sent if '"unattended":true' in text]
    assert asked == ["configure", "create"]


def test_the_controls_show_what_is_set(visit, connect):
    wire = connect()
    match, opened = open_mine(wire, seed=41)
    tab = visit(owners_link(opened))
    tab.button("More").click()
    expect(tab.field("Seed")).to_have_value("41")
    tab.enter("Seed", "")
    eventually(lambda: not view_of(wire, opened)["settings"]["seeded"])

    bot = seated(connect(), match)
    start(wire, opened)
    act(bot, "ready", "leave")
    expect(tab.region("Result")).to_be_visible()
    tab.enter("Minutes", 2)
    tab.enter("Step delay, ms", 30)
    eventually(lambda: view_of(wire, opened)["settings"]["step_delay_ms"] == 30)
    tab.page.reload()
    expect(tab.field("Minutes")).to_have_value("2")
    expect(tab.field("Step delay, ms")).to_have_value("30")


def test_a_plain_server_stops_repeating_for_its_owner_and_a_restart_voids_tokens(visit):
    with running_server("--log-level", "warning") as first:
        tab = visit(f"match=main&token={first.token}", first)
        tab.button("Pause").click()
        expect(tab.state).to_have_text("paused")
        tab.enter("Miners", 1)
        tab.button("End it").click()
        expect(tab.region("Waiting")).to_contain_text("Press Start")
        tab.button("More").click()
        expect(tab.page.get_by_label("Repeat")).not_to_be_checked()
        tab.go("")
        tab.page.get_by_role("button", name="Open a mine").click()
        tab.enter("Title", "Mine")
        tab.page.get_by_role("link", name="Quit").click()
        expect(tab.page.get_by_label("You hold a token")).to_have_count(2)

    options = "--miners", "0", "--log-level", "warning"
    with (
        running_server(*options, port=first.port, token="new") as second,
        Connection("127.0.0.1", second.port) as wire,
    ):
        for _ in range(7):
            wire.request("create", game="mine", title="A stranger's")
        expect(tab.region("Matches").get_by_role("link")).to_have_count(8)
        expect(tab.page.get_by_label("You hold a token")).to_have_count(0)
        tab.page.get_by_label("Find a match").fill("gold")
        expect(tab.region("Matches")).to_contain_text("Nothing here is called “gold”")
        tab.page.goto("about:blank")
    tab.excuse_failed_connections()


def test_a_mazes_warnings_are_shown_wherever_it_is_loaded(visit):
    file = write_maze(drawn("##### #S..E #####")).encode()
    (warning,) = survey(read_maze(file, "bare.xml")).warnings
    tab = visit()
    tab.page.get_by_role("button", name="Open a mine").click()
    chosen = {"name": "bare.xml", "mimeType": "text/xml", "buffer": file}
    tab.field("Or a maze file").set_input_files(chosen)
    tab.enter("Miners", 1)
    expect(tab.warnings).to_contain_text(warning)
    tab.field("Maze").select_option("brilliant")
    expect(tab.warnings).to_have_count(0)
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Load a file").click()
    assert chooser.value.element.evaluate("(input) => input.isConnected")
    chooser.value.set_files(chosen)
    expect(tab.warnings).to_contain_text(warning)
    tab.go("editor")
    expect(tab.warnings).to_have_count(0)
    tab.drop_file("bare.xml", file)
    expect(tab.warnings).to_contain_text(warning)


def test_lockstep_has_a_speed_and_a_line_up_nothing_to_arrange(visit, connect):
    wire = connect()
    _, opened = open_mine(wire, clock="lockstep", step_delay_ms=100, pace_ms=250)
    tab = visit(owners_link(opened))
    expect(tab.field("Steps a second").locator(":checked")).to_have_text("4")
    tab.field("Steps a second").select_option(label="20")
    eventually(lambda: view_of(wire, opened)["settings"]["pace_ms"] == 50)
    expect(tab.page.get_by_role("link", name="Ladder", exact=True)).to_be_hidden()

    view = view_of(wire, opened)
    view["settings"]["lineup"] = True
    offered = """async (view) => {
        const {Controls} = await import("./mine/controls.js");
        const controls = new Controls(AbortSignal.abort(), {owner: true, view});
        controls.show(view);
        document.querySelector(".controls").replaceWith(controls.element);
    }"""
    tab.page.evaluate(offered, view)
    controls = tab.region("Owner's controls").locator(":is(button, label > span):visible")
    expect(controls).to_have_text(["Pause", "", "Steps a second"])
