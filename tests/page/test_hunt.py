import json
import re
from itertools import count

import pytest
from playwright.sync_api import expect

from diamondmine.mazes import load_caves
from diamondmine.protocol.errors import Refusal
from diamondmine.server.games.wumpus import Hunt, deal
from tests.page.tab import Tab
from tests.support import eventually

CAVES = load_caves("dodecahedron")


def wins_by_a_move_and_a_toss(seed):
    hunt = Hunt(CAVES, seed)
    return hunt.move(1)["happened"] == ["moved"] and hunt.toss(2)["outcome"] == "won"


def hunting(tab, seed):
    tab.page.get_by_role("button", name="Hunt the Wumpus").click()
    tab.enter("Seed", seed)
    expect(tab.button("Move, tunnel 1")).to_be_visible()
    return tab


def test_a_hunt_is_played_to_its_end_and_watched(visit):
    seed = next(filter(wins_by_a_move_and_a_toss, count()))
    hunt = Hunt(CAVES, seed)
    tab = hunting(visit(), seed)
    log = tab.page.get_by_role("log").locator("p")
    expect(log).to_have_text(opening := hunt.percept()["messages"])
    spectator = visit(tab.page.url.partition("#")[2])
    expect(spectator.region("This cave")).to_contain_text("unknown")
    expect(spectator.region("This cave").get_by_role("button")).to_have_count(0)

    tab.button("Move, tunnel 1").click()
    percept = hunt.move(1)
    expect(log).to_have_text(opening + percept["messages"])
    for either in tab, spectator:
        expect(either.page.get_by_role("img", name=percept["cave"]["name"])).to_be_visible()

    # A reload keeps the seat and the game.
    tab.page.reload()
    expect(tab.button("Toss, tunnel 2")).to_be_visible()
    tab.page.keyboard.type("T2")
    hunt.toss(2)
    for either in tab, spectator:
        expect(either.region("Result")).to_contain_text("Every wumpus is captured")
        for name in hunt.result()["names"].values():
            expect(either.region("Result")).to_contain_text(name)

    expect(tab.page.get_by_role("img", name="The map of all 20 caves")).to_be_visible()

    # A result ignores the first moment's clicks.
    tab.button("The same again").click(delay=600)
    expect(log).to_have_text(opening)
    tab.button("Leave the seat").click()
    spectator.button("Take the seat").click()
    spectator.enter("Your name", "Bo")
    expect(spectator.button("Move, tunnel 1")).to_be_visible()
    expect(tab.page.locator(".heading")).to_contain_text("Bo")


def test_a_double_click_plays_one_turn_and_a_phone_shows_what_it_did(visit, connect):
    seed = next(filter(wins_by_a_move_and_a_toss, count()))
    wire, tab = connect(), hunting(visit(), seed)
    match = tab.page.url.rpartition("=")[2]

    def fits_a_phone(*parts):
        for size in (390, 720), (740, 340):
            tab.resize(*size)
            for part in tab.page.locator(".last-event"), tab.surface, *parts:
                expect(part).to_be_in_viewport(ratio=0.99)

    def click_twice(name, then):
        """The second half lands on whatever the first has brought."""
        tab.button(name).click()
        then.hover()
        tab.page.mouse.down(click_count=2)
        tab.page.mouse.up(click_count=2)

    tab.button("Move, tunnel 1").dblclick()
    expect(tab.gauge("Caves seen")).to_have_text("2")
    expect(tab.page.locator(".last-event")).to_contain_text("You walk into")
    fits_a_phone(tab.button("Move, tunnel 1"), tab.button("Toss, tunnel 3"))
    click_twice("Toss, tunnel 2", then=tab.button("New hunt"))
    fits_a_phone(tab.region("Result").get_by_role("heading"))
    view = wire.request("snapshot", match=match)["view"]
    assert (view["round"], view["actions"], view["state"]) == (1, 2, "over")


def test_a_hunt_outlasts_a_locked_phone_and_another_screen(visit):
    """The server keeps a seat for `grace_ms`, which tests/server holds it to."""
    tab, sent = visit(color_scheme="light"), []
    tab.page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    hunting(tab, next(filter(wins_by_a_move_and_a_toss, count())))
    (created,) = (json.loads(text) for text in sent if '"create"' in text)
    assert created["grace_ms"] >= 30 * 60_000
    tab.button("Move, tunnel 1").click()
    expect(tab.gauge("Caves seen")).to_have_text("2")
    tab.page.get_by_role("link", name="Lobby").click()
    tab.page.get_by_role("link", name="your hunt").click()
    expect(tab.page.get_by_role("log").locator("li")).to_have_count(2)
    tab.button("Toss, tunnel 2").click()
    expect(tab.region("Result")).to_contain_text("Every wumpus is captured")


def test_a_hunt_outlasts_its_tab_and_no_bot_gets_the_seat(visit, server, connect):
    first = visit(color_scheme="light")
    first.page.get_by_role("button", name="Hunt the Wumpus").click()
    first.field("Your name").fill("Ann")
    first.enter("Seed", next(filter(wins_by_a_move_and_a_toss, count())))
    expect(first.button("Move, tunnel 1")).to_be_visible()
    match = first.page.url.rpartition("=")[2]
    second, third = (Tab(first.page.context.new_page(), server) for _ in range(2))
    first.page.close()

    second.go("")
    link = second.page.get_by_role("link", name="your hunt")
    expect(link).to_contain_text("Ann's hunt")
    with pytest.raises(Refusal, match="has its hunter"):
        connect().request("join", match=match)
    link.click()
    expect(second.button("Move, tunnel 1")).to_be_visible()

    # Either of two open tabs can play.
    third.go(f"match={match}")
    third.button("Move, tunnel 1").click()
    expect(second.gauge("Caves seen")).to_have_text("2")
    second.button("Toss, tunnel 2").click()
    expect(third.region("Result")).to_contain_text("Every wumpus is captured")
    assert second.console == third.console == []


def test_a_hunter_whose_seat_is_gone_is_told(visit, server, connect):
    tab = hunting(visit(), 3)
    match = tab.page.url.rpartition("=")[2]
    tab.page.get_by_role("link", name="Lobby").click()
    connect().request("kick", match=match, player=1, token=server.token)
    tab.go(f"match={match}")
    expect(tab.toast).to_contain_text("Your hunt is over")
    expect(tab.button("Take the seat")).to_be_visible()


def test_the_end_marks_each_wumpus_once_though_one_has_moved(visit):
    tab = hunting(visit(), 3)
    tab.page.keyboard.type("t1M1t1")
    expect(tab.region("Result")).to_contain_text("Mauled")
    marked = re.findall(r"wumpus in (\d+)", tab.surface.get_attribute("aria-label"))
    assert list(map(int, marked)) == deal(CAVES, 3)["wumpi"]
    tab.page.keyboard.type("m1")
    expect(tab.toast).to_contain_text("Press New hunt")


def quiet_way(seed, length):
    """Tunnels that each lead to a new and empty cave, if the first unknown ones do."""
    hunt, way = Hunt(CAVES, seed), []
    for _ in range(length):
        ends = [end["number"] for end in hunt.percept()["tunnels"]]
        if None not in ends or hunt.move(ends.index(None) + 1)["happened"] != ["moved"]:
            return None
        way.append(ends.index(None) + 1)
    return way


def test_a_phone_shows_the_hunters_cave_at_a_readable_size_and_giving_up_shows_all(visit):
    seed = next(seed for seed in count() if quiet_way(seed, 10))
    tab = hunting(visit(), seed)
    tab.resize(390, 720)
    tab.page.keyboard.type("".join(f"m{tunnel}" for tunnel in quiet_way(seed, 10)))
    expect(tab.gauge("Caves seen")).to_have_text("11")
    width_of_colour = """(canvas, colour) => {
        const {width, height} = canvas;
        const {data} = canvas.getContext("2d").getImageData(0, 0, width, height);
        const xs = [];
        for (let at = 0; at < data.length; at += 4) {
            if (colour.every((part, index) => data[at + index] === part)) xs.push((at / 4) % width);
        }
        return Math.max(...xs) - Math.min(...xs);
    }"""
    air, lamp = tab.surface.locator("canvas").last, tab.colour("lamp")
    eventually(lambda: 22 <= air.evaluate(width_of_colour, lamp) <= 32)

    tab.button("Give up").click()
    tab.button("Give it up").click()
    expect(tab.region("Result")).to_contain_text("Where everything began")
    expect(tab.page.get_by_role("img", name="The map of all 20 caves")).to_be_visible()


def test_the_end_shows_the_whole_map(visit):
    tab = hunting(visit(), next(filter(wins_by_a_move_and_a_toss, count())))
    tab.button("Move, tunnel 1").click()
    expect(tab.gauge("Caves seen")).to_have_text("2")
    tab.button("Zoom in").click()
    zoomed = tab.page.locator(".viewport.zoomed")
    expect(zoomed).to_be_visible()
    tab.button("Toss, tunnel 2").click()
    expect(tab.region("Result")).to_be_visible()
    expect(zoomed).to_have_count(0)


def test_what_is_off_the_screen_has_no_name_on_it(visit):
    labelled = """async (xs) => {
        const {drawLabel} = await import("./parts/labels.js");
        const pen = new OffscreenCanvas(200, 200).getContext("2d");
        return xs.map((x) => {
            const taken = [];
            drawLabel(pen, "Cave", x, 100, 12, {gap: 10, taken});
            return taken.length;
        });
    }"""
    assert visit("replay").page.evaluate(labelled, [-50, 5, 195, 250]) == [0, 1, 1, 0]
