"""Takes docs/ladder.png again: python -m tests.page.ladder_portrait [FOLDER]

The example bots first play for some minutes, unless the folder has a ladder already.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.page.chromium import find_chromium, running_chromium
from tests.page.tab import Tab, open_page
from tests.support import ROOT, command, eventually, running_server

BOTS = {
    "Mapping miner": ["--", "python3", "mapping_miner.py"],
    "Python starter": ["--", "python3", "miner.py"],
    "Node starter": ["--", "node", "miner.js"],
    "Right hand": ["--strategy", "library_miner.py:dig"],
    "Lefty": ["--strategy", "contest/bots/lefty/lefty.py:dig"],
    "Copy of solo": ["--strategy", "solo"],
    "Copy of crew": ["--strategy", "crew"],
}
MINED = 15


def play(address, keys):
    options = {"cwd": ROOT / "examples", "env": os.environ | {"XDG_DATA_HOME": keys}}
    arena = [command("mine-arena"), "ladder", address, "--games", "60", "--name"]
    for run in [subprocess.Popen([*arena, name, *bot], **options) for name, bot in BOTS.items()]:
        run.wait()


def main(folder):
    is_new = not Path(folder, "ladder.sqlite").exists()
    with running_server("--miners", "0", "--log-level", "warning", "--ladder", folder) as server:
        if is_new:
            play(server.address, folder)
        with running_chromium(find_chromium()) as browser:
            screen = {"viewport": {"width": 1400, "height": 720}, "color_scheme": "dark"}
            tab = Tab(open_page(browser, **screen), server)
            tab.go("ladder&projector")
            eventually(lambda: int(tab.gauge("Mined").inner_text()) >= MINED, seconds=120)
            tab.page.screenshot(path=ROOT / "docs" / "ladder.png")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1] if sys.argv[1:] else scratch)
