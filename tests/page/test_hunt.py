import json
from itertools import count

from playwright.sync_api import expect

from diamondmine.mazes import load_caves
from diamondmine.server.games.wumpus import Hunt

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
    tab.page.keyboard.type("t2")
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
