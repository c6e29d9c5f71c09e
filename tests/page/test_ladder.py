import pytest
from playwright.sync_api import expect

from tests.server.ladder.seasons import ODD, ladder_with_a_past, play


@pytest.fixture(scope="module")
def ladder(browser, tmp_path_factory):
    with ladder_with_a_past(tmp_path_factory.mktemp("ladder")) as server:
        yield server


def rows(tab, name):
    return tab.page.get_by_role("list", name=name).get_by_role("listitem")


def test_the_board_is_live_and_leads_to_an_entrant_and_a_replay(visit, ladder):
    tab = visit("ladder", server=ladder)
    expect(tab.page.get_by_role("link", name="Ladder", exact=True)).to_be_visible()
    expect(rows(tab, "Standings")).to_have_count(7)
    expect(rows(tab, "Heats")).to_have_count(4)
    play(ladder, "Ann", ODD)
    expect(rows(tab, "Heats").first).to_contain_text("Heat 5")

    rows(tab, "Standings").filter(has_text=ODD).click()
    expect(tab.region("Entrant")).to_contain_text(ODD)
    expect(tab.region("Entrant").get_by_role("img", name="Its rating went from")).to_be_visible()
    expect(tab.region("Won, drawn and lost")).to_contain_text("Ann1–0–3")
    expect(tab.button("Remove")).to_have_count(0)
    rows(tab, "Heats").first.click()
    expect(tab.region("Places")).to_contain_text(f"1{ODD}")
    expect(tab.surface).to_be_visible()
    tab.button("Why?").click()
    expect(tab.page.get_by_role("dialog").get_by_role("columnheader").first).to_have_text(ODD)
    assert tab.page.locator("main img, dialog img").count() == 0


def test_a_projector_plays_one_heat_after_another(visit, ladder):
    tab = visit("ladder&projector", server=ladder)
    title = tab.page.locator(".stage h1")
    first = title.inner_text()
    expect(rows(tab, "Standings")).to_have_count(7)
    expect(title).not_to_have_text(first)


def test_the_owner_enrols_renames_exports_and_removes_on_a_phone(visit, ladder):
    phone = {"width": 360, "height": 700}
    tab = visit(f"ladder&token={ladder.token}", server=ladder, viewport=phone)
    dialog = tab.page.get_by_role("dialog")
    tab.button("Enrol").click()
    tab.enter("Name", "ann")
    expect(dialog).to_contain_text("is taken")
    tab.enter("Name", "Cy")
    assert len(dialog.locator("code").inner_text()) == 32
    tab.button("Done").click()
    rows(tab, "Standings").filter(has_text="Cy").click()
    tab.button("Rename").click()
    tab.enter("Name", "=Di")
    expect(tab.region("Entrant")).to_contain_text("=Di")
    assert b",'=Di,1500," in tab.download("Export CSV")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= phone["width"]
    tab.button("Remove").click()
    dialog.get_by_role("button", name="Remove").click()
    expect(rows(tab, "Standings")).to_have_count(7)


def test_what_is_not_there_is_explained(visit, ladder):
    expect(visit("ladder").page.locator("main")).to_contain_text("This server has no ladder")
    tab = visit("ladder&heat=99", server=ladder)
    expect(tab.page.locator("main")).to_contain_text("No such heat")
    tab.go("ladder&entrant=Nobody")
    expect(tab.region("Entrant")).to_contain_text("Nobody on the ladder is named")
