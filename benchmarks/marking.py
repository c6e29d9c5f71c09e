"""What marking costs: 120 hand-ins against 12, and the sandbox against none.

    python -m benchmarks.marking [MINE-ARENA]

Given the mine-arena of another release, it also has that one mark the same 120.
"""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.server import report
from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.hand_ins.archives import read_folder, zipped
from diamondmine.arena.hand_ins.starters import folder_files
from diamondmine.arena.marking.builds import HandIn
from diamondmine.arena.marking.marker import mark

ASSIGNMENT = """
sandbox = "strict"
[[marks]]
name = "Tools"
points = 10
skill = "tools"
[[marks]]
name = "Haul"
points = 40
maze = "braid"
seeds = [1]
miners = 3
minutes = 2
mined = [0, 8]
"""
TURNS = 15
ARENA = Path(sys.executable).with_name("mine-arena")


def marking(count: int, folder: Path, arena: Path = ARENA) -> float:
    """Seconds from the download to the gradebook. Every other hand-in has no bot.toml."""
    files = [
        (f"Student {number}_{number}_assignsubmission_file/{name}", text.encode())
        for number in range(count)
        for name, text in folder_files("python", "mine").items()
        if number % 2 == 0 or name != "bot.toml"
    ]
    rows = "".join(f"Participant {number},Student {number},,50\n" for number in range(count))
    (folder / "grades.csv").write_text(f"Identifier,Full name,Grade,Maximum Grade\n{rows}")
    (folder / "download.zip").write_bytes(zipped(files))
    (folder / "week").mkdir()
    (folder / "week" / "contest.toml").write_text(ASSIGNMENT)
    start = time.monotonic()
    for words in (
        "collect download.zip -o week",
        "contest week/contest.toml --gradebook grades.csv --feedback pages.zip --html report.html",
    ):
        subprocess.run([arena, *words.split()], cwd=folder, check=True, capture_output=True)
    assert ",,50" not in (folder / "grades-marked.csv").read_text()
    return time.monotonic() - start


def sandboxing(folder: Path) -> None:
    plan = read_plan(folder / "week" / "contest.toml", print)
    hand_in = HandIn(read_folder(folder / "week" / "student-0", 2**20))
    for part in plan.parts:
        sandboxed = replace(plan, parts=[part])
        bare = replace(sandboxed, conditions=replace(plan.conditions, isolation=None))
        times: tuple[list[float], list[float]] = [], []
        for _ in range(TURNS):
            for own, assignment in zip(times, (sandboxed, bare), strict=True):
                start = time.monotonic()
                assert not mark(assignment, hand_in).parts[0].score.faults
                own.append(time.monotonic() - start)
        report(f"{part.name} in the sandbox, against none", *map(median, times), "s", 1.2)


def main() -> None:
    with TemporaryDirectory() as few, TemporaryDirectory() as many:
        small, large = marking(12, Path(few)), marking(120, Path(many))
        report("Marking 120 hand-ins, against 12", large, small, "s", 12)
        sandboxing(Path(few))
    for other in sys.argv[1:]:
        with TemporaryDirectory() as folder:
            theirs = marking(120, Path(folder), Path(other).absolute())
        report("Marking 120 hand-ins, against the other release", large, theirs, "s", 1)


if __name__ == "__main__":
    main()
