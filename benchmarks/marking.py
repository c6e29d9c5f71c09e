"""What marking costs: 120 hand-ins against 12, and the strict sandbox against none."""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.server import report
from diamondmine.arena.hand_ins.archives import zipped
from diamondmine.arena.hand_ins.starters import folder_files
from diamondmine.arena.marking import jobs
from diamondmine.arena.marking.games import ContestGame, conditions_of
from diamondmine.arena.marking.plan import read_plan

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


def marking(count: int, folder: Path) -> float:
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
    start, arena = time.monotonic(), Path(sys.executable).with_name("mine-arena")
    for words in (
        "collect download.zip -o week",
        "contest week/contest.toml --gradebook grades.csv --feedback pages.zip --html report.html",
    ):
        subprocess.run([arena, *words.split()], cwd=folder, check=True, capture_output=True)
    assert ",,50" not in (folder / "grades-marked.csv").read_text()
    return time.monotonic() - start


def sandboxing(folder: Path) -> None:
    plan = read_plan(folder / "week" / "contest.toml", print)
    for (name, _), terms in plan.games.items():
        game = ContestGame(plan.entrants[:1], (), name, terms, "", conditions_of(plan), 0, True)
        bare = replace(game, conditions=conditions_of(plan, wrapped=False))
        times: tuple[list[float], list[float]] = [], []
        for _ in range(TURNS):
            for own, each in zip(times, (game, bare), strict=True):
                start = time.monotonic()
                assert not any(score.fault for score in jobs.play_once(each).scores.values())
                own.append(time.monotonic() - start)
        report(f"{name} in the strict sandbox, against none", *map(median, times), "s", 1.2)


def main() -> None:
    with TemporaryDirectory() as few, TemporaryDirectory() as many:
        small, large = marking(12, Path(few)), marking(120, Path(many))
        report("Marking 120 hand-ins, against 12", large, small, "s", 12)
        sandboxing(Path(few))


if __name__ == "__main__":
    main()
