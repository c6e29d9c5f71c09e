"""Takes docs/page.png again: python -m tests.page.portrait"""

from diamondmine.client.connection import Connection
from tests.page.chromium import find_chromium, running_chromium
from tests.page.tab import Tab, open_page
from tests.support import ROOT, eventually, running_server

OPTIONS = "--maze", "brilliant", "--miners", "8", "--seed", "3", "--log-level", "warning"
MINED = 13


def main():
    with (
        running_server(*OPTIONS) as server,
        running_chromium(find_chromium()) as browser,
        Connection("127.0.0.1", server.port) as wire,
    ):
        screen = {"viewport": {"width": 1280, "height": 760}, "color_scheme": "dark"}
        tab = Tab(open_page(browser, **screen), server)
        tab.go(f"match=main&token={server.token}")
        tab.button("Start").wait_for()
        wire.request("start", match="main", token=server.token)
        eventually(lambda: int(tab.gauge("Mined").inner_text()) >= MINED, seconds=120)
        tab.page.screenshot(path=ROOT / "docs" / "page.png")


if __name__ == "__main__":
    main()
