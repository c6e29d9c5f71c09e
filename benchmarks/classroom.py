"""A class's server: a hand-in against `check-bot`, and 200 students at a deadline.

Arguments pick the parts. Nothing else should be running, since the cores are watched.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from shutil import copytree
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.marking import ARENA, ASSIGNMENT
from benchmarks.server import report
from benchmarks.traffic import TOKEN, Load, Target, ask, load, serving
from diamondmine.arena.hand_ins.archives import zipped
from diamondmine.arena.hand_ins.starters import folder_files
from diamondmine.client.connection import Connection
from diamondmine.system.files import write_files

STUDENTS = 200
# Every fifth tries again at once.
AGAIN = 5
RUSH_SECONDS = 60
TURNS = 5
EXAMPLE = Path(__file__).parents[1] / "examples" / "assignment"


@dataclass
class Wait:
    is_first: bool
    sent: float
    begun: float = 0
    marked: float = 0


@contextmanager
def a_class(folder: Path) -> Iterator[tuple[Target, list[str]]]:
    """A server with a small assignment and the worked one, and its students' keys."""
    write_files(folder / "term" / "small", {"contest.toml": ASSIGNMENT.encode()}, overwrite=False)
    copytree(EXAMPLE, folder / "term" / "worked")
    roster = "name,id\n" + "".join(f"Student {number},{number}\n" for number in range(STUDENTS))
    with serving(options=("--class", str(folder / "term"))) as target:
        students = ask(target.owner, "roster", token=TOKEN, sheet=roster.encode())["students"]
        yield target, [student["key"] for student in students]


def starter(language: str, version: object) -> dict[str, bytes]:
    files = folder_files(language, "mine") | {"notes.txt": str(version)}
    return {name: text.encode() for name, text in files.items()}


def quiet() -> None:
    with TemporaryDirectory() as name, a_class(folder := Path(name)) as (target, keys):

        def seconds(words: str) -> float:
            start = time.monotonic()
            subprocess.run([ARENA, *words.split()], cwd=folder, check=True, capture_output=True)
            return time.monotonic() - start

        for assignment, language in (("small", "python"), ("worked", "python"), ("worked", "java")):
            seconds(f"hand-out term/{assignment}/contest.toml -o {assignment} --force")
            there = f"hand-in 127.0.0.1:{target.port} --key {keys[0]} --assignment {assignment}"
            here = f"check-bot --assignment {assignment}/assignment.toml"
            pairs = []
            for turn in range(TURNS):
                write_files(folder / language, starter(language, turn), overwrite=True)
                at_home = seconds(f"{here} --bot {language}")
                pairs.append((seconds(f"{there} --bot {language}"), at_home))
                settle(target, assignment)
            what = f"hand-in against check-bot: {assignment}, {language}"
            report(what, *map(median, zip(*pairs, strict=True)), "s", 1.5)


def settle(target: Target, assignment: str) -> None:
    while not ask(target.owner, "marks", token=TOKEN, assignment=assignment, wait=True)["current"]:
        pass


def hand_in(port: int, key: str, is_first: bool, delay: float) -> Wait:
    time.sleep(delay)
    data = zipped(starter("python", (key, is_first)).items())
    with Connection("127.0.0.1", port) as connection:
        version = connection.request("handin", key=key, assignment="small", zip=data)
        wait = Wait(is_first, time.monotonic())
        asked = {"key": key, "assignment": "small", "version": version["version"], "wait": True}
        while version["state"] != "marked":
            version = connection.request("version", **asked)
            if version["state"] != "waiting":
                wait.begun = wait.begun or time.monotonic()
        assert version["mark"] is not None, version
    wait.marked = time.monotonic()
    return wait


def everyone_hands_in(port: int, keys: list[str]) -> list[Wait]:
    chance = Random(1)
    firsts = [(key, True, chance.uniform(0, RUSH_SECONDS - 1)) for key in keys]
    tries = [*firsts, *((key, False, delay + 1) for key, _, delay in firsts[::AGAIN])]
    with ThreadPoolExecutor(len(tries)) as threads:
        return [*threads.map(lambda one: hand_in(port, *one), tries)]


def rush() -> None:
    with TemporaryDirectory() as name, a_class(Path(name)) as (target, keys):
        [probe] = target.mine(1, step_delay_ms=0)[1]
        settle(target, "small")
        usual = load(target, [probe], 10, think=0.01)
        during, busy = Load([0]), []
        # In a process of their own, so that their threads do not delay the outsider's.
        with ProcessPoolExecutor(1) as process:
            crowd = process.submit(everyone_hands_in, target.port, keys)
            while not crowd.done():
                psutil.cpu_percent()
                during.latencies += load(target, [probe], 1, think=0.01).latencies
                busy.append((time.monotonic(), psutil.cpu_percent()))
            waits = crowd.result()
    firsts = [wait for wait in waits if wait.is_first]
    # News of a start can take a moment to come, so a second's grace is given.
    passed = sum(
        any(first.sent + 1 < other.begun < first.begun - 1 for other in waits if not other.is_first)
        for first in firsts
    )
    print(f"First tries that waited behind a second try: {passed} of {len(firsts)}; 0 wanted")
    queued = [share for at, share in busy if any(one.sent < at - 1 < one.begun for one in waits)]
    print(f"The cores while hand-ins wait: {sum(queued) / len(queued):.0f}% busy; 90% wanted")
    seconds = sorted(wait.marked - wait.sent for wait in firsts)
    print(f"A first try's points took {median(seconds):.1f} s, and {seconds[-1]:.1f} s at most")
    report("An outsider's p99 meanwhile, against its usual", during.p99_ms, usual.p99_ms, "ms", 3)


def main() -> None:
    for part in (quiet, rush):
        if part.__name__ in sys.argv[1:] or len(sys.argv) < 2:
            part()


if __name__ == "__main__":
    main()
