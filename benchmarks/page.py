"""The web page's frame time on a 256x256 maze with 256 miners, against the default maze.

python -m benchmarks.page [SECONDS]

Each is a recording of the built-in crew, played at its own speed in a 1920x1080 window, so that
every miner acts ten times a second however busy the machine is. Without a GPU, all of the drawing
is in the CPU times.
"""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from diamondmine.mazes import generate_maze, write_maze
from tests.page.chromium import MISSING, find_chromium, running_chromium
from tests.support import command, running_server

SECONDS = 3.0
ROUNDS = 3
MOST_TIMES = 3
_WARM_UP = 1.0
# By this time both crews are mining.
_FROM_MS = 10_000

# Counts the frames in which the miners were drawn: each begins by clearing their canvas.
_PLAY = """async (seconds) => {
    const pen = document.querySelector(".surface canvas:last-child").getContext("2d");
    let frames = 0;
    pen.clearRect = (...box) => {
        frames += 1;
        Object.getPrototypeOf(pen).clearRect.apply(pen, box);
    };
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    return frames;
}"""


def record(path: Path, *options: str) -> Path:
    run = ["run", "--seed", "1", "--minutes", "2", "--record", str(path), *options]
    subprocess.run([command("mine-arena"), *run], check=True, stdout=subprocess.DEVNULL)
    return path


def measure(browser: Browser, address: str, recording: Path, seconds: float) -> list[float]:
    """Frames a second, and the CPU ms a frame of the page's thread and of the whole browser."""
    page = browser.new_page(viewport={"width": 1920, "height": 1080})
    page.goto(f"http://{address}/#replay")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a recording").click()
    chooser.value.set_files(recording)
    page.get_by_label("Position").fill(str(_FROM_MS))
    page.evaluate(_PLAY, _WARM_UP)
    tab, system = page.context.new_cdp_session(page), browser.new_browser_cdp_session()
    tab.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> tuple[float, float]:
        metrics = tab.send("Performance.getMetrics")["metrics"]
        processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
        thread = next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")
        return thread, sum(process["cpuTime"] for process in processes)

    before = spent()
    frames = page.evaluate(_PLAY, seconds)
    costs = [1000 * (end - start) / frames for start, end in zip(before, spent(), strict=True)]
    page.close()
    return [frames / seconds, *costs]


def main(seconds: float = SECONDS) -> None:
    if not (chromium := find_chromium()):
        print(f"skipped: {MISSING}")
        return
    with (
        TemporaryDirectory() as name,
        running_server("--miners", "0", "--log-level", "warning") as server,
        running_chromium(chromium) as browser,
    ):
        folder = Path(name)
        (maze := folder / "large.xml").write_text(write_maze(generate_maze("rooms", 256, 256)))
        crowd = "--maze", str(maze), "--miners", "256"
        recordings = {
            "default maze, 8 miners": record(folder / "default.mine"),
            "256x256, 256 miners": record(folder / "large.mine", *crowd),
        }
        rounds = [
            [measure(browser, server.address, path, seconds) for path in recordings.values()]
            for _ in range(ROUNDS)
        ]
    small, large = ([*map(median, zip(*runs, strict=True))] for runs in zip(*rounds, strict=True))
    print(f"{'':24}{'frames/s':>9}{'page thread':>14}{'whole browser':>16}")
    for name, (rate, thread, whole) in zip(recordings, (small, large), strict=True):
        print(f"{name:24}{rate:9.0f}{thread:11.2f} ms{whole:13.2f} ms")
    ratios = f"{large[1] / small[1]:13.2f}x{large[2] / small[2]:15.2f}x"
    print(f"{f'ratio (at most {MOST_TIMES})':33}{ratios}")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
