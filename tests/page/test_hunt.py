from itertools import count

from playwright.sync_api import expect

from diamondmine.mazes import load_caves
from diamondmine.server.games.wumpus import Hunt

CAVES = load_caves("dodecahedron")


def wins_by_a_move_and_a_toss(seed):
    hunt = Hunt(CAVES, seed)
    return hunt.move(1)["happened"] == ["moved"] and hunt.toss(2)["outcome"] == "won"


def test_a_hunt_is_played_to_its_end_and_watched(visit):
    seed = next(filter(wins_by_a_move_and_a_toss, count()))
    hunt = Hunt(CAVES, seed)
    tab = visit()
    tab.page.get_by_role("button", name="Hunt the Wumpus").click()
    tab.enter("Seed", seed)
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

    tab.button("The same again").click()
    expect(log).to_have_text(opening)
    tab.button("Leave the seat").click()
    spectator.button("Take the seat").click()
    spectator.enter("Your name", "Bo")
    expect(spectator.button("Move, tunnel 1")).to_be_visible()
    expect(tab.page.locator(".heading")).to_contain_text("Bo")
