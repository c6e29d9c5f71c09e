import json

from playwright.sync_api import expect

from diamondmine.server.games.walk import race


def test_a_race_is_played_scrubbed_detailed_and_kept(visit):
    result = race(["Ada", "Bo", "Cy"], -5, 12, 300, seed=4)
    tab = visit("walk")
    tab.page.emulate_media(reduced_motion="no-preference")
    tab.enter("Steps", 10**7)
    expect(tab.toast).to_contain_text("steps in all")
    asked = {"Walkers, with commas": "Ada, Bo,Cy", "Avenue": -5, "Street": 12, "Steps": 300}
    for name, value in asked.items():
        tab.field(name).fill(str(value))
    tab.enter("Seed", 4)

    # The page follows each path by itself, and must end where the server says.
    blocks = tab.region("Blocks from the start").locator(".score")
    tab.button("To the end").click()
    expect(blocks).to_have_text([str(walker["distance"]) for walker in result["walkers"]])
    expect(tab.region("Result")).to_contain_text(f"{result['winners'][0]} wins")
    assert json.loads(tab.download("Save the details")) == result
    ada = result["walkers"][0]
    for fact in "avenue {}, street {}".format(*ada["end"]), f"{len(ada['repeats'])} visited more":
        expect(tab.region("Details of Ada")).to_contain_text(fact)

    tab.page.get_by_label("Position").fill("100")
    shorter = race(["Ada", "Bo", "Cy"], -5, 12, 100, seed=4)
    expect(blocks).to_have_text([str(walker["distance"]) for walker in shorter["walkers"]])
    expect(tab.region("Result")).to_have_count(0)

    # Neither leaving nor a reload loses it.
    tab.page.get_by_role("link", name="Editor").click()
    expect(tab.surface).to_have_attribute("role", "application")
    for come_back in tab.page.go_back, tab.page.reload:
        come_back()
        expect(tab.field("Walkers, with commas")).to_have_value("Ada, Bo,Cy")
        expect(blocks).to_have_text([str(walker["distance"]) for walker in shorter["walkers"]])
