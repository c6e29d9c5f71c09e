"""A maze or a cave system as lines for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from math import ceil

import click

from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.maze import DIAMOND, EMPTY, EXIT, ROCK, STORE, Maze

_START = "o"
_ARROWS = {"north": "^", "east": ">", "south": "v", "west": "<", None: _START}
# From the palette of 256, which themes leave alone.
_COLOURS = {ROCK: 95, EMPTY: 234, DIAMOND: 51, STORE: 220, EXIT: 41} | dict.fromkeys(
    _ARROWS.values(), 255
)
_GLYPHS = {DIAMOND: "◆ ", STORE: "S ", EXIT: "E ", ROCK: "  ", EMPTY: "  "}
_LEGEND = {ROCK: "rock", DIAMOND: "diamond", STORE: "store", EXIT: "exit"}


def maze_in_colour(maze: Maze, columns: int) -> Iterator[str]:
    """With square cells, as large as fit the width."""
    rows = _with_starts(maze)
    legend = _LEGEND | ({_START: "start"} if maze.starts else {})
    if 2 * maze.width <= columns:
        for row in rows:
            yield "".join(_wide(cell, len(list(run))) for cell, run in groupby(row))
        yield "  ".join(f"{_wide(cell, 1)} {name}" for cell, name in legend.items())
        return
    scale = ceil(maze.width / columns)
    yield from _half_blocks(_shrunk(rows, scale))
    yield "  ".join(
        f"{click.style('█', fg=_COLOURS[cell])} {name}" for cell, name in legend.items()
    )
    if scale > 1:
        yield f"Shrunk {scale} times to fit. --plain prints every cell."


def cave_table(caves: CaveSystem) -> Iterator[str]:
    tunnels = {cave.number: cave.tunnels for cave in caves.caves}
    names = max(len(cave.name) for cave in caves.caves)
    yield f"{'Cave':>5}  {'Name':{names}}  Tunnels"
    for cave in caves.caves:
        ends = (
            f"{end}" if cave.number in tunnels[end] else f"{end} (one way)" for end in cave.tunnels
        )
        yield f"{cave.number:5}  {cave.name:{max(names, 4)}}  {', '.join(ends)}"


def _with_starts(maze: Maze) -> list[str]:
    cells = [list(row) for row in maze.rows]
    for start in maze.starts:
        cells[start.y][start.x] = _ARROWS[start.facing]
    return ["".join(row) for row in cells]


def _wide(cell: str, count: int) -> str:
    glyphs = _GLYPHS.get(cell, f"{cell} ") * count
    if cell in (ROCK, STORE, EXIT):
        return click.style(glyphs, fg=_COLOURS[EMPTY], bg=_COLOURS[cell], bold=True)
    return click.style(glyphs, fg=_COLOURS[cell], bg=_COLOURS[EMPTY])


def _half_blocks(rows: Sequence[str]) -> Iterator[str]:
    for upper, lower in zip_longest(rows[::2], rows[1::2], fillvalue=""):
        yield "".join(
            click.style("▀" * len(list(run)), fg=_COLOURS[top], bg=_COLOURS.get(bottom))
            for (top, bottom), run in groupby(zip_longest(upper, lower, fillvalue=""))
        )


def _shrunk(rows: Sequence[str], scale: int) -> list[str]:
    def one_for(block: str) -> str:
        landmarks = [cell for cell in (STORE, EXIT) if cell in block]
        return landmarks[0] if landmarks else max(block, key=block.count)

    return [
        "".join(
            one_for("".join(row[x : x + scale] for row in rows[y : y + scale]))
            for x in range(0, len(rows[0]), scale)
        )
        for y in range(0, len(rows), scale)
    ]
