import os
import re
import shlex
import subprocess

import pytest
from playwright.sync_api import expect

from diamondmine.client import Connection
from tests.page.mines import open_mine, owners_link
from tests.server.harness import OWNER
from tests.server.ladder.harness import BRIEF, LONGER, LadderServer, write_settings
from tests.server.ladder.seasons import ODD, ladder_with_a_past, play
from tests.server.net.nginx import behind_nginx
from tests.support import GOLDEN, command, running_server
from tests.test_examples import need

# Waits until the screen has had the answer to its next request for the board.
NEXT_BOARD = """async () => {
    const {server} = await import("./wire/server.js");
    await new Promise((resolve) => {
        server.ask = (op, fields) => {
            delete server.ask;
            return server.ask(op, fields).finally(resolve);
        };
    });
    await server.ask("heats");
}"""


@pytest.fixture(scope="module")
def ladder(browser, tmp_path_factory):
    with ladder_with_a_past(tmp_path_factory.mktemp("ladder")) as server:
        yield server


def rows(tab, name):
    return tab.page.get_by_role("list", name=name).get_by_role("listitem")


def test_the_board_is_live_and_leads_to_an_entrant_and_a_replay(visit, ladder):
    tab = visit("ladder", server=ladder)
    expect(tab.page.get_by_role("link", name="Ladder", exact=True)).to_be_visible()
    expect(rows(tab, "Standings")).to_have_count(9)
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
    expect(rows(tab, "Standings")).to_have_count(9)
    expect(title).not_to_have_text(first)


def test_the_owner_enrols_renames_exports_and_removes_on_a_phone(visit, ladder):
    phone = {"width": 360, "height": 700}
    tab = visit(f"ladder&token={ladder.token}", server=ladder, viewport=phone)
    dialog = tab.page.get_by_role("dialog")
    tab.button("Enrol").click()
    tab.enter("Name", "ann")
    expect(dialog).to_contain_text("is taken")
    tab.enter("Name", "Cy")
    expect(dialog.locator("code")).to_have_text(re.compile(r"--name Cy --key \w{32} --bot"))
    tab.button("Done").click()
    rows(tab, "Standings").filter(has_text="Cy").click()
    tab.button("Rename").click()
    tab.enter("Name", "x" * 99)
    expect(dialog).to_contain_text("will not do")
    tab.enter("Name", "=Di")
    expect(tab.region("Entrant")).to_contain_text("=Di")
    assert b",'=Di,1500," in tab.download("Export CSV")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= phone["width"]
    tab.button("Remove").click()
    dialog.get_by_role("button", name="Remove").click()
    expect(rows(tab, "Standings")).to_have_count(9)


def test_what_is_not_there_is_explained(visit, ladder):
    expect(visit("ladder").page.locator("main")).to_contain_text("This server has no ladder")
    tab = visit("ladder&heat=99", server=ladder)
    expect(tab.page.locator("main")).to_contain_text("No such heat")
    tab.go("ladder&entrant=Nobody")
    expect(tab.region("Entrant")).to_contain_text("Nobody on the ladder is named")


def test_a_newcomer_plays_from_home_in_c_with_the_commands_on_the_page(visit, tmp_path):
    need("cc")
    write_settings(
        tmp_path / "l", **BRIEF | {"fill_seconds": 0, "join_seconds": 60, "minutes": 0.1}
    )
    with behind_nginx(tmp_path, "--ladder", tmp_path / "l", "--password", "two words") as server:
        tab = visit("ladder", server=server, ignore_https_errors=True)
        tab.enter("Password", "two words")
        tab.page.get_by_text("Enter your bot").click()
        commands = tab.page.locator(".command code")
        expect(commands).to_have_count(2)
        tab.field("Your name").fill("Ann Lee")
        expect(commands).to_have_count(3)
        install, new, enter = map(shlex.split, commands.all_inner_texts())
        assert tab.page.request.get(install[-1]).body().startswith(b"PK")
        home = os.environ | {"SSL_CERT_FILE": server.certificate, "XDG_DATA_HOME": str(tmp_path)}
        for name, *words in [word.replace("python", "c") for word in new], [*enter, "--games", "2"]:
            told = subprocess.check_output(
                [command(name), *words], cwd=tmp_path, env=home, text=True
            )
        assert f"Replay: {server.url}#ladder&heat=2" in told and "forfeit" not in told
        expect(rows(tab, "Heats")).to_have_count(2)
        rows(tab, "Heats").first.click()
        expect(tab.region("Places")).to_contain_text("Ann Lee")
        tab.page.close()


def test_a_replay_has_the_ladders_places_and_todays_names(visit, ladder):
    tab = visit("ladder&entrant=Bob", server=ladder)
    expect(tab.region("Entrant")).to_contain_text("Bob")
    with Connection(f"http://{ladder.address}") as owner:
        owner.request("rename", name="Bob", to="Rob", token=ladder.token)
    expect(tab.region("Entrant")).to_contain_text("Rob")
    expect(tab.button("Older heats")).to_be_hidden()
    rows(tab, "Heats").first.click()
    expect(tab.region("Result")).to_contain_text("Rob wins")
    expect(tab.region("Result")).to_contain_text("Ann forfeits, and so comes last. It gave up")
    expect(tab.page.locator("main")).not_to_contain_text("Bob")
    assert tab.download("Save").startswith(b"\x1f\x8b")
    tab.page.get_by_role("link", name="Back").click()
    expect(tab.region("Entrant")).to_contain_text("Rob")


def test_older_heats_stay_live_and_a_projector_does_without_recordings(visit, tmp_path):
    past = LadderServer(tmp_path, recordings_mb=0)
    for _ in range(22):
        past.play("Ann", "Bob")
    past.kill()
    with running_server("--miners", "0", "--log-level", "error", "--ladder", tmp_path) as server:
        server.keys = past.keys
        tab = visit("ladder", server=server)
        tab.button("Older heats").click()
        expect(rows(tab, "Heats")).to_have_count(22)
        play(server, "Bob", "Ann")
        expect(rows(tab, "Heats")).to_have_count(23)
        expect(tab.button("Older heats")).to_be_hidden()
        tab.go("ladder&projector")
        expect(rows(tab, "Heats").first).to_contain_text("Heat 23")
        tab.page.close()


LONG_NAMES = "Annabelle Featherstone", "Bartholomew", "Cy the Gone"


@pytest.fixture(scope="module")
def eventful(browser, tmp_path_factory):
    """The leader forfeited heat 1, and an entrant was removed during it."""
    folder = tmp_path_factory.mktemp("eventful")
    past = LadderServer(folder, **LONGER)
    past.play_a_forfeit(
        *LONG_NAMES, meanwhile=lambda: past.ok("unenrol", name=LONG_NAMES[2], token=OWNER)
    )
    past.kill()
    with running_server("--miners", "0", "--log-level", "error", "--ladder", folder) as server:
        server.keys = past.keys
        yield server


def test_a_replay_and_its_file_have_the_ladders_result(visit, eventful):
    tab = visit("ladder&heat=1", server=eventful)
    teams = tab.region("Result").get_by_role("rowheader").locator("b")
    expect(teams.last).to_have_text(LONG_NAMES[0])
    expect(tab.region("Result")).to_contain_text("Only a team that forfeits got a miner out.")
    expect(tab.region("Result")).to_contain_text("Removed entrant")
    expect(tab.page.locator("main")).not_to_contain_text("Gone")
    files = {"saved.mine": tab.download("Save"), "old.mine": (GOLDEN / "heat-v2.mine").read_bytes()}
    tab.go("replay")
    for (name, data), last in zip(files.items(), (LONG_NAMES[0], "Ann"), strict=True):
        tab.drop_file(name, data)
        expect(tab.page.get_by_role("heading", name=name)).to_be_visible()
        expect(teams.last).to_have_text(last)
        expect(tab.region("Result")).to_contain_text(f"{last} forfeits, and so comes last")
    expect(tab.region("Result").get_by_role("heading")).to_have_text("Bob wins")


def test_why_fits_a_phone_and_starts_with_the_askers_advice(visit, eventful):
    tab = visit(f"ladder&heat=1&entrant={LONG_NAMES[0]}", server=eventful)
    tab.resize(390, 800)
    tab.button("Why?").click()
    advice = tab.dialog.get_by_role("listitem").first
    expect(advice).to_contain_text("It forfeited")
    expect(advice).to_be_in_viewport(ratio=1)
    headings = tab.dialog.get_by_role("columnheader")
    expect(headings).to_have_count(2)
    expect(headings.last).to_have_text(LONG_NAMES[0])
    assert tab.dialog.locator(".explanation").evaluate("it => it.scrollWidth <= it.clientWidth")
    tab.field("Advice for").select_option(LONG_NAMES[1])
    expect(advice).to_contain_text("It idles")


def test_a_narrow_board_shows_names_and_who_is_new_while_they_play(visit, eventful):
    tab = visit("ladder", server=eventful)
    tab.resize(320, 700)
    with Connection("127.0.0.1", eventful.port) as wire:
        wire.send({"op": "queue", "key": eventful.keys["Bartholomew"]})
        row = rows(tab, "Standings").filter(has_text="Bartholomew")
        expect(row.get_by_title("Playing now")).to_be_visible()
        expect(row.get_by_text("new")).to_be_visible()
        assert row.get_by_text("Bartholomew").evaluate("it => it.scrollWidth <= it.clientWidth")


def test_a_busy_board_keeps_the_focus_and_a_slow_click(visit, ladder):
    tab = visit(f"ladder&entrant=Ann&token={ladder.token}", server=ladder)
    rival = tab.region("Won, drawn and lost").get_by_role("link").first
    heat = rows(tab, "Heats").last.get_by_role("link")

    def another_heat_shows():
        count = rows(tab, "Heats").count()
        play(ladder, ODD, "Ann")
        expect(rows(tab, "Heats")).to_have_count(count + 1)

    expect(heat).to_be_visible()
    for part in heat, rival, tab.button("Rename"):
        part.focus()
        another_heat_shows()
        expect(part).to_be_focused()
    with tab.pressing(heat), Connection("127.0.0.1", ladder.port) as wire:
        play(ladder, ODD, "Ann")
        wire.request("standings")
        tab.page.evaluate(NEXT_BOARD)
    expect(tab.page.locator(".stage h1")).to_have_text("Heat 1")


def test_a_refused_setting_is_told_in_a_person_s_words(visit, connect):
    _, opened = open_mine(connect())
    tab = visit(owners_link(opened))
    tab.enter("Step delay, ms", 10**9)
    expect(tab.toast).to_contain_text("The step delay will not do: it must be at most")
