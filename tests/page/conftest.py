import os

import pytest
from playwright.sync_api import expect

from diamondmine.client.connection import Connection
from tests.page.chromium import MISSING, find_chromium, running_chromium
from tests.page.tab import PATIENCE_MS, Tab, open_page
from tests.support import running_server

expect.set_options(timeout=PATIENCE_MS)


# Not for the session: Playwright keeps an event loop running, which other tests must not meet.
@pytest.fixture(scope="package")
def browser():
    if not (path := find_chromium()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    with running_chromium(path) as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser):
    with running_server("--miners", "0", "--log-level", "warning") as server:
        yield server


@pytest.fixture
def connect(server):
    """Makes connections beside the page's: for bots, and to see what the server really did."""
    connections = []

    def connect():
        connections.append(Connection("127.0.0.1", server.port))
        return connections[-1]

    yield connect
    for connection in connections:
        connection.close()


@pytest.fixture(scope="package")
def spare_pages(browser):
    """Windows that earlier tests are done with. Opening one costs more than most tests do."""
    return []


@pytest.fixture
def visit(browser, server, spare_pages):
    """Opens tabs that share nothing. A test fails if any of them writes to its console.

    One with options for its `screen` gets a window of its own, which no later test has.
    """
    tabs = {}

    def visit(fragment="", server=server, **screen):
        page = spare_pages.pop() if spare_pages and not screen else open_page(browser, **screen)
        tab = Tab(page, server)
        tabs[tab] = screen
        tab.go(fragment)
        return tab

    yield visit
    written = [line for tab in tabs for line in tab.console]
    for tab, screen in tabs.items():
        if screen or tab.page.is_closed():
            tab.page.context.close()
        else:
            spare_pages.append(tab.wipe(server))
    assert written == []
