from playwright.sync_api import expect

from diamondmine.client.connection import Connection
from diamondmine.mazes import write_maze
from tests.page.mines import (
    MINE_ONE,
    SHAFT,
    SIZE,
    WALK_OUT,
    act,
    open_mine,
    owners_link,
    seated,
    start,
    view_of,
)
from tests.recordings import unpack
from tests.support import eventually, running_server

MARKUP = "<img src=x onerror=alert(1)>"


def test_an_owner_loads_a_maze_sets_the_miners_and_runs_it(visit, connect):
    wire = connect()
    match, opened = open_mine(wire, maze_text=None, miners=2, step_delay_ms=100)
    tab = visit(f"match={match}&token={opened['token']}")
    expect(tab.miners).to_have_count(2)
    assert tab.page.url.endswith(f"/#match={match}")

    tab.choose_file("Load a file", "torn.xml", write_maze(SHAFT).replace(".E", "E").encode())
    expect(tab.toast).to_contain_text("torn.xml:5: row 2 has 10 cells")
    tab.choose_file("Load a file", "shaft.xml", write_maze(SHAFT).encode())
    expect(tab.miners).to_have_count(0)
    assert view_of(wire, opened)["rows"] == list(SHAFT.rows)

    tab.field("Strategy").select_option("drunkard")
    tab.enter("Miners", 999)
    expect(tab.toast).to_contain_text("empty cells")
    expect(tab.field("Miners")).to_have_value("0")
    tab.field("Miners").fill("6")
    tab.button("Start").click()
    expect(tab.state).to_have_text("running")
    expect(tab.miners).to_have_count(6)

    tab.button("Pause").click()
    expect(tab.state).to_have_text("paused")
    frozen = view_of(wire, opened)["ms_left"]
    tab.enter("Step delay, ms", 250)
    tab.enter("Minutes", 6)
    tab.button("Step").click()
    eventually(lambda: view_of(wire, opened)["ms_left"] == frozen + 60_000 - 250)
    tab.button("Continue").click()
    expect(tab.state).to_have_text("running")
    tab.button("Stop").click()
    expect(tab.state).to_have_text("waiting")
    expect(tab.gauge("Time left")).to_have_text("6:00")

    # The token is no longer in the address, but the tab still has it.
    tab.page.reload()
    tab.button("More").click()
    tab.button("Close the match").click()
    tab.button("Close it").click()
    expect(tab.region("Matches")).to_be_visible()
    assert match not in [listing["match"] for listing in wire.request("list")["matches"]]


def test_a_sealed_match_takes_a_token_and_a_watch_token_controls_nothing(visit, connect):
    wire = connect()
    match, opened = open_mine(wire, miners=1, sealed=True)
    tab = visit(f"match={match}&token=wrong")
    expect(tab.page.get_by_role("heading", name="This match is sealed")).to_be_visible()

    tab.go(f"match={match}&token={opened['watch_token']}")
    tab.miners.click()
    expect(tab.region("Chosen miner")).to_be_visible()
    expect(tab.region("Owner's controls")).to_be_hidden()
    expect(tab.page.get_by_role("button", name="Kick")).to_have_count(0)
    tab.surface.press(" ")
    tab.drop_file("other.txt", b"#####\n#S.*E\n#####\n")
    expect(tab.toast).to_contain_text("Only the owner")
    view = view_of(wire, opened)
    assert (view["state"], view["rows"]) == ("waiting", list(SHAFT.rows))

    tab.button("Enter a token").click()
    tab.enter("Token", opened["token"])
    expect(tab.button("Start")).to_be_enabled()
    tab.button("More").click()
    assert tab.field("Link for a projector").input_value().endswith(opened["watch_token"])


def test_a_round_is_shown_from_the_first_step_to_the_result(visit, connect):
    wire, bot = connect(), connect()
    match, opened = open_mine(wire, seats=1)
    tab = visit(f"match={match}&token={opened['watch_token']}")
    tab.page.emulate_media(reduced_motion="no-preference")
    bot.request("join", match=match, name="Ada", team="red")
    expect(tab.miners).to_contain_text("Ada")
    expect(tab.gauge("hammers")).to_have_text("1")
    floor = eventually(lambda: any(colour := tab.ground((5, 3), SIZE)) and colour)
    assert len({tuple(tab.ground(cell, SIZE)) for cell in [(5, 3), (3, 1), (5, 2)]}) == 3

    bot.request("ready")
    act(bot, "move", "pickup hammer", "pickup chisel", "pickup diamond")
    expect(tab.gauge("Mined")).to_have_text("1")
    expect(tab.gauge("hammers")).to_have_text("0")
    expect(tab.miners.get_by_label("hammer, 4 uses left")).to_be_visible()
    expect(tab.region("Diamonds over time").get_by_label("1 mined after")).to_be_visible()
    eventually(lambda: tab.ground((3, 1), SIZE) == floor)

    act(bot, "return hammer", "return chisel", *["move"] * 5)
    eventually(lambda: tab.is_covered((7, 1), SIZE) and not tab.is_covered((4, 1), SIZE))
    assert not tab.is_covered((5, 3), SIZE)
    tab.surface.click(position=tab.middle_of((7, 1), SIZE))
    expect(tab.region("Chosen miner")).to_contain_text("At (7, 1), facing east")
    eventually(lambda: tab.is_covered((5, 3), SIZE))
    assert not tab.is_covered((4, 1), SIZE)
    tab.page.keyboard.press("Escape")
    eventually(lambda: not tab.is_covered((5, 3), SIZE))

    act(bot, "move", "move", "exit")
    expect(tab.region("Result")).to_contain_text("red wins")
    expect(tab.region("Result")).to_contain_text("Most mined by one miner: Ada, 1 diamond")
    expect(tab.gauge("Out")).to_have_text("1")
    tab.button("Why?").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Carried out1")
    tab.button("Close").click()
    *_, last = unpack(tab.download("Save the recording"), "saved").views()
    assert last["result"]["miners"] == view_of(wire, opened)["result"]["miners"]
    tab.button("Replay").click()
    expect(tab.page.get_by_role("heading", name=f"{match}-round1.mine")).to_be_visible()


def test_a_click_on_a_row_that_changes_meanwhile_is_not_lost(visit, connect):
    match, opened = open_mine(connect(), seats=1)
    bot = seated(connect(), match, name="Ada")
    bot.request("ready")
    tab = visit(owners_link(opened))
    with tab.pressing(tab.miners.get_by_text("Ada")):
        act(bot, *MINE_ONE)
        expect(tab.gauge("Mined")).to_have_text("1")
    expect(tab.region("Chosen miner")).to_be_visible()
    expect(tab.miners.get_by_label("1 diamond")).to_be_visible()


def test_markup_from_players_stays_text(visit, connect):
    wire, bot = connect(), connect()
    match, _ = open_mine(wire, seats=1, title=MARKUP)
    bot.request("join", match=match, name=MARKUP, team=f"a {MARKUP}")
    bot.request("ready")
    bot.request("move", say=MARKUP)
    tab = visit()
    tab.page.get_by_role("link", name=MARKUP).click()
    expect(tab.region("Scoreboard").locator("b, q")).to_have_text([f"a {MARKUP}", MARKUP, MARKUP])
    tab.miners.click()
    act(bot, "pickup hammer", "pickup chisel", "pickup diamond", "leave")
    expect(tab.region("Result")).to_contain_text(f"Most mined by one miner: {MARKUP}")
    expect(tab.region("Chosen miner")).to_contain_text(MARKUP)
    expect(tab.page.locator("main img")).to_have_count(0)


def test_the_whole_maze_fits_a_phone_and_zooms_from_the_keyboard(visit, connect):
    match, opened = open_mine(connect(), miners=2, title="W" * 40)
    phone = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
    tab = visit(f"match={match}&token={opened['token']}", color_scheme="dark", **phone)
    expect(tab.button("Start")).to_be_visible()
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
    eventually(lambda: tab.is_covered(SHAFT.exit, SIZE))

    dark = tab.ground((5, 3), SIZE)
    tab.button("Light or dark").tap()
    eventually(lambda: sum(tab.ground((5, 3), SIZE)) > sum(dark))

    floor = tab.ground((9, 2), SIZE)
    tab.surface.press("+")
    eventually(lambda: tab.ground((9, 2), SIZE) != floor)
    tab.surface.press("0")
    eventually(lambda: tab.ground((9, 2), SIZE) == floor)


def test_a_notice_and_a_closing_are_shown(visit, tmp_path):
    with (
        running_server("--miners", "0", "--seats", "1", "--record", tmp_path) as server,
        Connection("127.0.0.1", server.port) as bot,
    ):
        tab = visit(f"match=main&token={server.token}", server=server)
        tmp_path.rmdir()
        bot.request("configure", match="main", token=server.token, idle_ms=0)
        bot.request("join", match="main", name="Ada")
        bot.request("ready")
        expect(tab.page.get_by_text("The recording has stopped")).to_be_visible()
        tab.miners.click()
        tab.button("Kick Ada").click()
        expect(tab.miners).to_contain_text("removed")
        bot.request("close", match="main", token=server.token)
        expect(tab.page.get_by_text("Its owner closed it")).to_be_visible()
        expect(tab.region("Result")).to_be_visible()
        expect(tab.region("Owner's controls")).to_be_hidden()
        tab.button("Try again").click()
        expect(tab.page.get_by_role("heading", name="No such match")).to_be_visible()
        tab.page.close()


def test_nothing_that_matters_is_covered_or_out_of_sight(visit, connect):
    wire = connect()
    match, opened = open_mine(wire, fair_play=True)
    ada, bo = (seated(connect(), match, name=name) for name in ("Ada", "Bo"))
    start(wire, opened)
    tab = visit(owners_link(opened))
    act(bo, "ready", *MINE_ONE, *WALK_OUT[:-1])
    tab.miners.filter(has_text="Bo").click()
    eventually(lambda: tab.is_covered((5, 3), SIZE))
    bo.request("look")
    eventually(lambda: tab.colour("exit") in tab.air(SHAFT.exit, SIZE))
    tab.page.keyboard.press("Escape")

    # Ada stands where Bo's speech would go.
    act(ada, "ready", *["move"] * 8)
    for bot in ada, bo:
        bot.request("turn", to="right")
    act(bo, "move")

    def helmet():
        return tab.air((9, 1), SIZE).count(tab.colour("hue-0"))

    # Only his own colour shows that Bo has arrived: in an earlier frame, fog covers that cell.
    eventually(lambda: tab.colour("hue-1") in tab.air((9, 2), SIZE))
    whole = helmet()
    silence = tab.air((8, 3), SIZE)
    bo.request("wait", say="a long speech, as wide as three cells")
    eventually(lambda: tab.air((8, 3), SIZE) != silence)
    assert helmet() == whole > 0

    tab.resize(390, 720)
    tab.enter("Minutes", -1)
    expect(tab.toast).to_be_visible()
    tab.page.evaluate("scrollTo(0, 0)")
    error, countdown = tab.toast.bounding_box(), tab.gauge("Time left").bounding_box()
    assert error["y"] + error["height"] <= countdown["y"]
    tab.enter("Minutes", 4)
    expect(tab.toast).to_have_count(0)
    for bot in ada, bo:
        act(bot, "leave")
    for size in (390, 720), (740, 340):
        tab.resize(*size)
        expect(tab.region("Result").get_by_role("heading")).to_be_in_viewport(ratio=0.99)
