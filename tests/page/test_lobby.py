import re
import signal

import pytest
from playwright.sync_api import expect

from tests.support import ROOT, eventually, running_server


def test_the_lobby_is_live_and_opens_a_mine(visit, connect):
    wire, tab = connect(), visit()
    listed = tab.region("Matches").get_by_role("link", name="Night shift")
    expect(tab.page.get_by_text("Watch", exact=True)).to_be_visible()
    wire.request("create", game="mine", title="Night shift", miners=3)
    expect(listed).to_contain_text("3 miners")
    listed.click()
    expect(tab.miners).to_have_count(3)
    expect(tab.region("Owner's controls")).to_be_hidden()

    tab.page.go_back()
    tab.page.get_by_role("button", name="Open a mine").click()
    tab.field("Maze").select_option("first-shift")
    tab.enter("Miners", 65)
    expect(tab.page.get_by_role("dialog").get_by_role("alert")).not_to_be_empty()
    tab.enter("Miners", 2)
    expect(tab.miners).to_have_count(2)
    expect(tab.field("Maze")).to_have_value("first-shift")


def test_a_locked_server_offers_a_guest_nothing_that_it_would_refuse(visit):
    with running_server("--locked", "--miners", "0", "--log-level", "warning") as server:
        tab = visit(server=server)
        doors = tab.page.get_by_role("button", name=re.compile("Open a mine|Hunt the Wumpus"))
        expect(tab.page.get_by_text("This server is locked")).to_be_visible()
        expect(doors).to_have_count(0)
        tab.go("editor")
        expect(tab.button("Server's mazes")).to_be_disabled()
        tab.button("Play it").click()
        expect(tab.toast).to_contain_text("This server is locked")
        tab.go(f"token={server.token}")
        expect(tab.region("Matches").get_by_role("link")).to_have_count(1)
        expect(doors).to_have_count(2)
        tab.page.goto("about:blank")


def test_user_select_always_has_the_prefix_that_ios_needs():
    styles = "".join(path.read_text() for path in (ROOT / "server/page/style").iterdir())
    assert styles.count(" user-select:") == styles.count("-webkit-user-select:") > 0


def test_it_asks_for_the_password_says_when_it_is_offline_and_comes_back(visit):
    options = "--password", "chalk", "--log-level", "warning"
    with running_server(*options, "--miners", "2", token="a+b") as first:
        tab = visit("token=a+b", server=first)
        tab.enter("Password", "cheese")
        expect(tab.page.get_by_role("dialog")).to_contain_text("The password is wrong")
        tab.enter("Password", "chalk")
        tab.page.get_by_text("Run it", exact=True).click()
        expect(tab.miners).to_have_count(2)
        tab.button("More").click()
        tab.button("Shut the server down").click()
        tab.button("Shut it down").click()
        assert first.wait(30) == 0
    expect(tab.page.get_by_text("Offline")).to_be_visible()

    with running_server(*options, "--miners", "3", token="new", port=first.port):
        expect(tab.miners).to_have_count(3)
        expect(tab.page.get_by_text("Offline")).to_be_hidden()
        expect(tab.toast).to_contain_text("The server has a new token")
        expect(tab.region("Owner's controls")).to_be_hidden()
        tab.page.close()
    tab.excuse_failed_connections()


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP")
def test_a_connection_that_falls_silent_counts_as_offline(visit, server):
    # Any option gets it a window of its own, which is needed: a clock cannot be taken out again.
    tab = visit(color_scheme="dark")
    tab.page.clock.install()
    tab.page.reload()
    expect(tab.region("Matches").get_by_role("link").first).to_be_visible()
    banner = tab.page.get_by_text("Offline")
    server.send_signal(signal.SIGSTOP)
    try:
        eventually(lambda: tab.page.clock.fast_forward(3000) or banner.is_visible())
    finally:
        server.send_signal(signal.SIGCONT)
    expect(banner).to_be_hidden()
