import json
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from diamondmine.protocol.annotation import COLOURS, MAX_CELLS
from diamondmine.protocol.view import patched
from tests.page.mines import SIZE, act, open_mine, owners_link, seated, start, view_of
from tests.support import eventually

PALETTE = [[x, 3, colour] for x, colour in enumerate(COLOURS, 1)]
PATIENT = {"step_delay_ms": 100, "turn_timeout_ms": 0}


def together(bots, *requests):
    with ThreadPoolExecutor(len(bots)) as threads:
        replies = threads.map(lambda bot, request: bot.exchange(request), bots, requests)
        assert all(reply["ok"] for reply in replies)


def test_a_drawing_is_shown_live_and_in_the_replay(visit, connect):
    wire = connect()
    # So that Bo starts beside Ada, and not by chance on her drawing.
    match, opened = open_mine(wire, fair_play=True)
    ada, bo = seated(connect(), match, name="Ada"), seated(connect(), match, name="Bo")
    start(wire, opened)
    ada.request("ready")
    tab = visit(owners_link(opened))
    ada.request("wait", draw={"cells": PALETTE, "path": [[4, 1], [8, 1]]})
    wire.request("kick", match=match, token=opened["token"], player=2)
    bo.close()
    drawer = tab.miners.filter(has=tab.page.get_by_label("draws"))
    expect(drawer).to_contain_text("Ada")

    def shows(colour, cell):
        return tab.colour(colour) in tab.air(cell, SIZE)

    expect(drawer).to_have_attribute("aria-pressed", "true")
    expect(tab.page.get_by_label("Its drawing")).to_contain_text("a path of 2 cells to (8, 1)")
    eventually(lambda: shows("chalk", (6, 1)))
    assert all(shows(f"drawn-{colour}", (x, y)) for x, y, colour in PALETTE)
    outlines = "async () => (await import('./mine/drawing.js')).MARKS"
    assert len({tab.page.evaluate(outlines)[colour] for colour in COLOURS}) == len(COLOURS)

    ada.request("wait", draw={"cells": [[1, 3, None], [2, 3, "red", "dead"]], "path": []})
    eventually(lambda: shows("drawn-red", (2, 3)) and shows("chalk", (2, 3)))
    assert shows("drawn-blue", (3, 3))
    assert not shows("drawn-red", (1, 3)) and not shows("chalk", (6, 1))

    act(ada, "leave")
    tab.button("Replay").click()
    tab.rewind()
    tab.page.get_by_label("Its requests and replies").locator("li").first.click()
    eventually(lambda: shows("drawn-red", (1, 3)) and shows("chalk", (6, 1)))
    tab.button("Step forward").click()
    eventually(lambda: shows("drawn-red", (2, 3)) and not shows("drawn-red", (1, 3)))


def test_a_replay_shows_every_route_while_nobody_is_chosen_and_outlasts_a_reload(visit, connect):
    match, opened = open_mine(connect(), fair_play=True, seats=2, clock="lockstep", **PATIENT)
    bots = [seated(connect(), match, name=name) for name in ("Ada", "Bo")]
    together(bots, {"op": "ready"}, {"op": "ready"})
    together(bots, *({"op": "wait", "draw": {"path": [[4, y], [8, y]]}} for y in (1, 3)))
    together(bots, {"op": "wait"}, {"op": "wait"})
    together(bots, {"op": "leave"}, {"op": "leave"})
    tab = visit(owners_link(opened))
    tab.button("Replay").click()
    tab.rewind()
    tab.button("Step forward").click()
    tab.button("Show everything").click()

    def shows_both():
        return all(tab.colour(f"hue-{n}") in tab.air((6, 1 + 2 * n), SIZE) for n in (0, 1))

    eventually(shows_both)
    tab.page.reload()
    expect(tab.page.get_by_role("heading", name=f"{match}-round1.mine")).to_be_visible()
    eventually(shows_both)


def test_the_built_in_miners_draw_when_asked(visit, connect):
    tab = visit(owners_link(open_mine(connect(), miners=2, step_delay_ms=300)[1]))
    tab.button("More").click()
    tab.page.get_by_label("draw their routes").check()
    tab.button("Apply").click()
    tab.button("Start").click()
    expect(tab.miners.get_by_label("draws").first).to_be_visible()


def test_a_full_drawing_loses_the_same_cells_as_in_python(visit):
    def draw(rows):
        return {"player": 1, "draw": {"cells": [[x, y, "red"] for y in rows for x in range(64)]}}

    patch = {"miners": [draw(range(MAX_CELLS // 64)), draw([0, 100, 101])]}
    view = {"miners": [{"player": 1}]}
    in_page = """async (both) =>
        JSON.stringify((await import("./wire/view.js")).patched(...JSON.parse(both)))"""
    shown = json.loads(visit("replay").page.evaluate(in_page, json.dumps([view, patch])))
    assert len(shown["miners"][0]["drawing"]["cells"]) == MAX_CELLS
    assert shown == json.loads(json.dumps(patched(view, patch)))


def test_requests_and_replies_are_read_in_full_and_refusals_jumped_to(visit, connect):
    wire = connect()
    match, opened = open_mine(wire, seats=1)
    bot = seated(connect(), match, name="Ada")
    bot.request("ready")
    refusals = []
    for waits in 3, 100:
        act(bot, *["wait"] * waits)
        refusals.append(bot.exchange({"op": "exit", "say": f"after {waits}"}))
    act(bot, "look", "leave")
    assert view_of(wire, opened)["state"] == "over"

    tab = visit(owners_link(opened))
    tab.button("Replay").click()
    tab.rewind()
    tab.miners.click()
    rows = tab.page.get_by_label("Its requests and replies").locator("li")
    full = tab.page.get_by_label("The request and its reply")
    expect(tab.region("Chosen miner")).to_contain_text("2 of 106 refused")
    tab.button("Next refusal").click()
    expect(full).to_contain_text("after 3")
    tab.page.keyboard.press("n")
    for text in "after 100", refusals[1]["message"], "chisel: null":
        expect(full).to_contain_text(text)
    expect(tab.button("Next refusal")).to_be_disabled()
    tab.button("Previous refusal").click()
    expect(rows.filter(has_text="look")).to_have_count(0)
    rows.nth(3).hover()
    tab.page.mouse.wheel(0, 5000)
    rows.filter(has_text="look").click()
    expect(full).to_contain_text("ahead")
