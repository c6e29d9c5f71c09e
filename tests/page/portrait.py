"""Takes docs/page.png again: python -m tests.page.portrait"""

import os
import re
import subprocess
import sys

from tests.page.chromium import find_chromium, running_chromium
from tests.page.tab import Tab, open_page
from tests.support import ROOT, running_server

OPTIONS = "--miners", "4", "--seed", "3", "--step-delay", "50", "--log-level", "warning"
# A good part of a map, and a long route across it.
WORTH_SEEING = re.compile(r"\d{3} blue.*a path of \d\d")


def main():
    with running_server(*OPTIONS) as server, running_chromium(find_chromium()) as browser:
        tab = Tab(open_page(browser, viewport={"width": 1280, "height": 760}), server)
        tab.go(f"match=main&token={server.token}")
        where = {"MINE_HOST": "127.0.0.1", "MINE_PORT": str(server.port), "MINE_MATCH": "main"}
        miner = [sys.executable, ROOT / "examples" / "mapping_miner.py"]
        with subprocess.Popen(miner, env=os.environ | where) as bot:
            try:
                tab.miners.nth(4).click()
                tab.button("Start").click()
                tab.page.get_by_label("Its drawing").filter(has_text=WORTH_SEEING).wait_for(
                    timeout=120_000
                )
                tab.page.screenshot(path=ROOT / "docs" / "page.png")
            finally:
                bot.kill()


if __name__ == "__main__":
    main()
