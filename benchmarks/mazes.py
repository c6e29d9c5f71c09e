"""Reading, checking and generating mazes: the cost of a cell at two sizes, and of a refusal."""

import resource
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from typing import Any

from diamondmine.mazes import KINDS, MazeError, generate_maze, load_maze, read, survey, write_maze
from diamondmine.mazes.limits import MAX_BYTES, MAX_SIDE

SMALL, LARGE = 256, MAX_SIDE

Work = Callable[[], object]


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """In a process of its own, so that no earlier peak of memory hides this one."""
    with get_context("fork").Pool(1) as pool:
        return pool.apply(function, arguments)


def cost(work: Work) -> tuple[float, int]:
    """Seconds of CPU, and bytes added to the peak of memory."""
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    with suppress(MazeError):
        work()
    seconds = time.process_time() - start
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return seconds, grown * (1 if sys.platform == "darwin" else 1024)


def longest_stall(work: Work) -> float:
    """The most CPU time that the work took in a thread without giving this one a turn."""

    def attempt() -> None:
        with suppress(MazeError):
            work()

    worker = threading.Thread(target=attempt)
    longest, last = 0.0, time.process_time()
    worker.start()
    while True:
        worker.join(0.001)
        now = time.process_time()
        longest, last = max(longest, now - last), now
        if not worker.is_alive():
            return longest


def micromouse(rows: list[str]) -> str:
    pieces = ({"#": "+"}, {"#": "---", ".": "   "}), ({"#": "|", ".": " "}, {".": "   "})
    return "\n".join(
        "".join(pieces[y % 2][x % 2][cell] for x, cell in enumerate(row))
        for y, row in enumerate(rows)
    )


def jobs(side: int) -> dict[str, Work]:
    """All on an odd side, which micromouse text needs, but for the generators."""
    maze = generate_maze("braid", side - 1, side - 1)
    bare = [row.translate(str.maketrans("*SE", "..#")) for row in maze.rows]
    plain = "\n".join(bare)
    digits = plain.translate(str.maketrans("#.", "10")).split()
    moving_ai = f"height {maze.height}\nwidth {maze.width}\nmap\n" + plain.replace("#", "@")
    return {
        "read XML": partial(read, write_maze(maze)),
        "read and furnish plain text": partial(read, plain),
        "read and furnish Moving AI": partial(read, moving_ai),
        "read and furnish micromouse": partial(read, micromouse(bare)),
        "read and furnish a grid": partial(read, "\n".join(map(",".join, digits))),
        "check": partial(survey, maze),
    } | {f"generate {kind}": partial(generate_maze, kind, side, side) for kind in KINDS}


def hostile() -> dict[str, str]:
    def filled(head: str, piece: str, tail: str = "") -> str:
        return head + piece * ((MAX_BYTES - len(head + tail)) // len(piece)) + tail

    head = '<maze width="9" height="9">'
    attributes = "".join(f' a{number}=""' for number in range(MAX_BYTES // 12))
    return {
        "a file past 4 MiB": "#" * (MAX_BYTES + 1),
        "a declared size past the limit": filled('<maze width="1025" height="9">', "<row/>"),
        "a DOCTYPE": filled("<!DOCTYPE maze [", '<!ENTITY a "&a;&a;">', "]><maze/>"),
        "deep nesting": filled(head, "<row>"),
        "endless attributes": f"<maze{attributes}/>",
        "one endless row": filled(head + "<row>", ". ", "</row></maze>"),
        "plain text past the limit": filled("", "." * 2000 + "\n"),
        "a grid past the limit": filled("", "1,0," * 1000 + "\n"),
        "millions of lines": filled("", "#\n"),
        "too many caves": filled("", "1 2 3 4 " + "A" * 40 + "\n"),
    }


def main() -> None:
    load_maze()  # Imports lxml, which is no part of any one reading.
    small, large = apart(jobs, SMALL), apart(jobs, LARGE)
    print(f"{LARGE}x{LARGE}, and the cost of a cell as a multiple of that at {SMALL}x{SMALL}")
    print(f"{'':32}{'CPU':>8}{'a cell':>8}{'memory':>10}{'a cell':>8}")
    growth = (LARGE / SMALL) ** 2
    for name, work in large.items():
        base_seconds, base_bytes = min(apart(cost, small[name]) for _ in range(3))
        seconds, grown = apart(cost, work)
        print(
            f"{name:32}{seconds:6.2f} s{seconds / base_seconds / growth:7.2f}x"
            f"{grown / 2**20:6.0f} MiB{grown / max(base_bytes, 1) / growth:7.2f}x"
        )

    largest = large["read and furnish plain text"]
    baseline, _ = apart(cost, largest)
    print(f"\n{'Refusing':32}{'CPU':>9}{'of the largest read':>21}{'longest stall':>15}")
    for name, text in hostile().items():
        seconds, _ = apart(cost, partial(read, text))
        stall = apart(longest_stall, partial(read, text))
        print(f"{name:32}{seconds * 1e3:6.0f} ms{seconds / baseline:21.1%}{stall * 1e3:12.0f} ms")
    stall = apart(longest_stall, largest)
    print(f"{'(the largest read)':32}{baseline * 1e3:6.0f} ms{1:21.1%}{stall * 1e3:12.0f} ms")


if __name__ == "__main__":
    main()
