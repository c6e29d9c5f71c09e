from contextlib import ExitStack
from dataclasses import replace

from playwright.sync_api import expect

from diamondmine.client.connection import Connection
from diamondmine.mazes import Start, write_maze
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
)
from tests.support import eventually, running_server

TEAMS = ["Moles", "Owls", "Picks", "Gems", "Rocks", "Lamps"]


def test_rivals_share_a_cell_have_their_own_shelves_and_are_ranked_as_teams(visit, connect):
    wire = connect()
    match, opened = open_mine(wire)
    tab = visit(owners_link(opened))
    tab.button("More").click()
    tab.page.get_by_label("Fair play").check()
    tab.button("Apply").click()
    expect(tab.page.locator(".heading")).to_contain_text("fair play")
    bots = [seated(connect(), match, team=team, name=f"{team[0]}o") for team in TEAMS[:4]]
    expect(tab.miners).to_have_count(4)
    hues = {tab.colour(f"hue-{number}") for number in range(4)}
    eventually(lambda: hues <= set(tab.air((1, 1), SIZE, part=1.2)))

    start(wire, opened)
    for bot in bots:
        bot.request("ready")
    act(bots[0], *MINE_ONE)
    moles, owls = (tab.page.locator("li.team", has_text=team) for team in TEAMS[:2])
    expect(moles.get_by_label("On the shelf: 0 hammers, 0 chisels")).to_be_visible()
    expect(moles.get_by_label("1 diamond")).to_be_visible()
    expect(owls.get_by_label("On the shelf: 1 hammer, 1 chisel")).to_be_visible()

    # The best miner is not of the winning team.
    act(bots[3], "move", *WALK_OUT[2:])
    for bot in bots[:3]:
        act(bot, "leave")
    expect(tab.region("Result").get_by_role("heading")).to_have_text("Gems wins")
    ranked = tab.region("Result").get_by_role("rowheader").locator("b")
    expect(ranked).to_have_text(["Gems", "Moles", "Owls", "Picks"])


def test_a_projector_shows_all_of_a_final_and_its_running_totals(visit):
    options = "--final", "--team-size", "4", "--key", "hush", "--log-level", "warning"
    with running_server(*options) as server, ExitStack() as stack:
        wire, *bots = (stack.enter_context(Connection("127.0.0.1", server.port)) for _ in range(25))
        main = {"match": "main", "token": server.token}
        brief = {"minutes": 0.001, "pace_ms": 0, "turn_timeout_ms": 1, "idle_ms": 0}
        wire.request("configure", **main, **brief, maze_text=write_maze(SHAFT))
        for bot, team in zip(bots, TEAMS * 4, strict=True):
            seated(bot, "main", team=team, key="hush")
        tab = visit(f"match=main&token={wire.request('snapshot', **main)['watch_token']}", server)
        tab.resize(1920, 1080)

        def all_show(*regions):
            expect(tab.miners).to_have_count(24)
            for part in tab.miners.first, tab.miners.last, *map(tab.region, regions):
                expect(part).to_be_in_viewport(ratio=0.99)

        all_show("Waiting")
        expect(tab.region("Waiting")).to_contain_text("--team YOUR-TEAM --key KEY")
        assert "hush" not in tab.page.content()
        for title in "Totals after 1 round", "Totals after 2 rounds":
            wire.request("start", **main)
            all_show("Result", title)
        expect(tab.region(title).get_by_role("rowheader")).to_have_count(6)
        wire.request("stop", **main)
        all_show("Waiting", title)
        tab.page.goto("about:blank")


def test_a_final_tells_its_own_story(visit):
    with running_server("--final", "--log-level", "warning") as server, ExitStack() as stack:
        wire, *bots = (stack.enter_context(Connection("127.0.0.1", server.port)) for _ in range(8))
        main = {"match": "main", "token": server.token}
        patient = {"clock": "real", "step_delay_ms": 0, "idle_ms": 0}
        wire.request("configure", **main, **patient, maze_text=write_maze(SHAFT))
        for bot, team in zip(bots, [*TEAMS, "Moles"], strict=True):
            seated(bot, "main", team=team, name=team)
        tab = visit(owners_link(main), server)
        tab.field("Maze").select_option("first-shift")
        expect(tab.page.locator(".heading")).to_contain_text("first-shift")
        aside = replace(SHAFT, starts=(*SHAFT.starts, Start(1, 3)))
        wire.request("configure", **main, maze_text=write_maze(aside))

        def play(bot, *actions):
            wire.request("configure", **main, minutes=5)
            start(wire, main)
            act(bot, "ready", *actions)
            wire.request("configure", **main, minutes=1e-5)
            wire.request("result", match="main")

        start(wire, main)
        wire.request("stop", **main)
        play(bots[0], *MINE_ONE, *WALK_OUT)
        expect(tab.region("Result")).to_contain_text("by one miner: Moles #1, 1 diamond")
        for bot in bots[:2]:
            play(bot, *MINE_ONE, *WALK_OUT)
        totals, result = tab.region("Totals after 3 rounds"), tab.region("Result")
        expect(totals).to_contain_text("Moles wins the final")
        expect(result.get_by_role("heading")).to_have_text("This round: Owls wins")
        expect(result.locator(".verdict")).to_have_count(0)
        expect(tab.page.locator(".heading")).to_contain_text("round 3 of 3")
        expect(tab.page.locator(".chart li")).to_have_text(["All", *TEAMS])
        tab.button("Next round").click()
        expect(tab.page.locator(".heading")).to_contain_text("round 4, an extra one")
        expect(totals).to_contain_text("Moles wins the final")
        tab.page.goto("about:blank")


def test_a_close_final_is_read_whole_on_any_projector_and_its_teams_keep_their_colours(visit):
    options = "--final", "--rounds", "2", "--clock", "real", "--log-level", "warning"
    with running_server(*options) as server, ExitStack() as stack:

        def connected():
            return stack.enter_context(Connection("127.0.0.1", server.port))

        wire, main = connected(), {"match": "main", "token": server.token}
        patient = {"step_delay_ms": 2, "idle_ms": 0, "grace_ms": 0}
        bare = replace(SHAFT, rows=tuple(row.replace("*", ".") for row in SHAFT.rows))
        wire.request("configure", **main, **patient, maze_text=write_maze(bare))
        bots = {team: seated(connected(), "main", team=team) for team in TEAMS}
        tab = visit(f"match=main&token={wire.request('snapshot', **main)['watch_token']}", server)

        def colours():
            rows = tab.page.locator("li.team")
            expect(rows).to_have_count(len(TEAMS))
            badges = (rows.filter(has_text=team).locator(".badge") for team in TEAMS)
            return [badge.get_attribute("class") for badge in badges]

        def walk_out(teams):
            for team in teams:
                act(bots[team], "ready", *["move"] * 8, "exit")

        before = colours()
        start(wire, main)
        bots["Moles"].close()
        bots["Moles"] = connected()
        bots["Moles"].send({"op": "join", "match": "main", "team": "Moles"})
        expect(tab.page.get_by_role("alert").filter(has_text="join the next round")).to_be_visible()
        walk_out(TEAMS[1:])
        expect(tab.region("Totals after 1 round")).to_contain_text("Owls leads the final")
        wire.request("stop", **main)
        assert bots["Moles"].event()["ok"]
        tab.page.reload()
        assert colours() == before
        for bot in bots.values():
            bot.send({"op": "ready"})
        start(wire, main)
        assert all(bot.event()["ok"] for bot in bots.values())
        walk_out(TEAMS[1:] + TEAMS[:1])

        totals = tab.region("Totals after 2 rounds")
        expect(totals).to_contain_text("Owls wins the final")
        expect(totals).to_contain_text("and more rounds won")
        expect(totals.get_by_role("columnheader").last).to_have_text("Time")
        for size in (1920, 1080), (1280, 720), (1024, 768):
            tab.resize(*size)
            expect(totals).to_be_in_viewport(ratio=0.99)
            for name in totals.get_by_role("rowheader").locator("b").all():
                assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
        tab.page.goto("about:blank")


def test_the_owner_is_told_when_a_seal_opens_and_a_guest_loses_the_maze(visit, connect):
    wire = connect()
    match, opened = open_mine(wire)
    bot = seated(connect(), match)
    owner, guest = visit(owners_link(opened)), visit(f"match={match}")
    sealed = guest.page.get_by_role("heading", name="This match is sealed")
    expect(guest.surface).to_be_visible()
    owner.button("More").click()
    owner.page.get_by_label("Sealed").check()
    owner.button("Apply").click()
    expect(owner.region("Waiting")).to_contain_text("Then anyone can see the maze")
    expect(sealed).to_be_visible()
    expect(guest.surface).to_have_count(0)

    start(wire, opened)
    act(bot, "ready", "leave")
    expect(guest.region("Result")).to_be_visible()
    owner.button("Stop").click()
    expect(sealed).to_be_visible()
    expect(guest.surface).to_have_count(0)
