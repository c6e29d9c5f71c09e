"""mine-maze: checks, draws, converts and generates maze and cave files."""

import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from random import SystemRandom
from typing import Any

import click

from diamondmine.commandline.command import (
    HELP_OPTIONS,
    Command,
    print_json,
    run,
    version_option,
    warn,
)
from diamondmine.commandline.options import Diamonds, json_option, seed_option
from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.drawing import cave_table, maze_in_colour
from diamondmine.mazes.errors import located
from diamondmine.mazes.formats.reading import Reading, read
from diamondmine.mazes.formats.writing import write_caves, write_maze
from diamondmine.mazes.generating import KINDS, MIN_SIDE, USUAL_CAVES, generate_caves, generate_maze
from diamondmine.mazes.limits import MAX_CAVES, MAX_SIDE, MAX_TOOLS, MIN_CAVES
from diamondmine.mazes.loading import bundled_caves, bundled_mazes, fetch, first_bytes
from diamondmine.mazes.maze import Maze
from diamondmine.mazes.surveying import survey
from diamondmine.protocol.amounts import Amount
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted, printable
from diamondmine.system.files import check_writable, write_file

# The largest odd size that the game's screen shows whole in an 80x24 terminal.
_USUAL_WIDTH, _USUAL_HEIGHT = 25, 19


def _examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  mine-maze {line}" for line in lines)


def _writing_options(command: Command) -> Command:
    options = [
        click.option(
            "-o",
            "--output",
            type=click.Path(path_type=Path, readable=False),
            callback=lambda _context, _option, path: None if path == Path("-") else path,
            metavar="OUT",
            help="The file to write. Default: standard output.",
        ),
        click.option("-f", "--force", is_flag=True, help="Replace OUT if it exists."),
        click.option(
            "--diamonds",
            type=Diamonds,
            metavar="N",
            help="Diamonds to lay: a number, or a share such as 35%. Default: by the area.",
        ),
        click.option(
            "--tools",
            type=click.IntRange(0, MAX_TOOLS),
            metavar="N",
            help="This many hammers, and as many chisels. Default: they grow with the area.",
        ),
        seed_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _size_option(name: str, least: int, most: int, text: str) -> Callable[[Command], Command]:
    return click.option(name, type=click.IntRange(least, most), metavar="N", help=text)


@click.group(
    context_settings=HELP_OPTIONS,
    epilog=_examples(
        "show warren", "check mine.xml", "convert arena.map -o arena.xml", "generate cavern"
    ),
)
@version_option
def mine_maze() -> None:
    """Check, draw, convert and generate mazes and cave systems.

    FILE is a bundled name, - for standard input, or a file: a maze as XML, a grid of symbols, a
    Moving AI map or a +--+ drawing, or a cave file. Its kind is told from its content.
    """


@mine_maze.command(epilog=_examples("check mine.xml", "check caves.txt --json"))
@click.argument("file")
@json_option
@version_option
def check(file: str, as_json: bool) -> None:
    """Read a file, and warn of what would spoil a game.

    The exit status is 0 if the file can be played, warnings or not, and 2 if it is refused.
    """
    reading = _read(file)
    content, warnings = reading.content, list(reading.warnings)
    if isinstance(content, Maze):
        found = survey(content)
        warnings += found.warnings
        report = asdict(found)
    else:
        names = [cave.name for cave in content.caves]
        report = {"caves": len(names), "tunnels": _tunnels(content), "names": names}
    if as_json:
        print_json(report | {"warnings": warnings})
        return
    click.echo(f"{printable(file)}: {_summary(content)}")
    for warning in warnings:
        click.echo(f"Warning: {warning}.")
    if not warnings:
        click.echo("Everything can be reached. No warnings.")


@mine_maze.command(epilog=_examples("show warren", "generate braid | mine-maze show -"))
@click.argument("file")
@click.option("--plain", is_flag=True, help="One character a cell, as without a terminal.")
@version_option
def show(file: str, plain: bool) -> None:
    """Draw a maze, or list caves with their tunnels."""
    reading = _read(file)
    content = reading.content
    if isinstance(content, CaveSystem):
        lines = list(cave_table(content))
    elif plain or not _has_colour():
        lines = list(content.rows)
    else:
        lines = list(maze_in_colour(content, shutil.get_terminal_size().columns))
    if sys.stdout.isatty():
        lines.append(f"{content.name or printable(file)}: {_summary(content)}")
    click.echo("\n".join(lines))
    _tell(file, reading)


@mine_maze.command(
    epilog=_examples(
        "convert japan.txt -o japan.xml",
        "convert arena.map --diamonds 50 --seed 2",
        "convert grid.csv --rock 1",
    )
)
@click.argument("file")
@click.option(
    "--rock", metavar="SYMBOLS", help="What stands for rock in a grid; the rest is floor."
)
@_writing_options
@version_option
def convert(
    file: str,
    rock: str | None,
    output: Path | None,
    force: bool,
    diamonds: Amount | None,
    tools: int | None,
    seed: int | None,
) -> None:
    """Write a maze as XML, adding what it lacks.

    A missing store, exit or diamonds are placed by the seed, which is 0 unless given. --diamonds
    and --tools also replace those of a complete maze. Caves are written in the counted layout.
    """
    if output:
        check_writable(output, overwrite=force)
    reading = _read(file, seed=seed or 0, diamonds=diamonds, tools=tools, rock=rock)
    if isinstance(reading.content, CaveSystem):
        _refuse_for("caves", diamonds=diamonds, tools=tools)
    _tell(file, reading)
    _write(reading.content, output, force)


@mine_maze.command(
    epilog=_examples(
        "generate cavern --width 60 --height 30 --seed 7 -o round-1.xml",
        "generate caves --caves 30 -o caves.txt",
    )
)
@click.argument("kind", type=click.Choice([*KINDS, "caves"]), metavar="KIND")
@_size_option("--width", MIN_SIDE, MAX_SIDE, f"In cells. Default: {_USUAL_WIDTH}.")
@_size_option("--height", MIN_SIDE, MAX_SIDE, f"In cells. Default: {_USUAL_HEIGHT}.")
@_size_option("--caves", MIN_CAVES, MAX_CAVES, f"How many caves. Default: {USUAL_CAVES}.")
@_writing_options
@version_option
def generate(
    kind: str,
    width: int | None,
    height: int | None,
    caves: int | None,
    output: Path | None,
    force: bool,
    diamonds: Amount | None,
    tools: int | None,
    seed: int | None,
) -> None:
    """Make a new maze or cave system. The same seed gives the same file.

    \b
    KIND is one of:
      perfect  corridors, with one way between any two cells
      braid    corridors, with loops and no dead ends
      rooms    rooms joined by doors
      cavern   hollows dug by a drunkard's walk
      caves    a cave file, for Hunt the Wumpus
    """
    if output:
        check_writable(output, overwrite=force)
    chosen = SystemRandom().randrange(10**9) if seed is None else seed
    content: Maze | CaveSystem
    if kind == "caves":
        _refuse_for("caves", width=width, height=height, diamonds=diamonds, tools=tools)
        content = generate_caves(caves or USUAL_CAVES, seed=chosen)
    else:
        _refuse_for("a maze", caves=caves)
        size = width or _USUAL_WIDTH, height or _USUAL_HEIGHT
        content = generate_maze(kind, *size, seed=chosen, diamonds=diamonds, tools=tools)
    _write(content, output, force)
    if seed is None:
        warn(f"To make the same again, add --seed {chosen}")


@mine_maze.command("list", epilog=_examples("list"))
@version_option
def list_bundled() -> None:
    """List the bundled mazes and cave systems."""
    for name in bundled_mazes() + bundled_caves():
        click.echo(f"{name:16} {_summary(_read(name).content)}")


def _read(file: str, **choices: Any) -> Reading:
    names = bundled_mazes() + bundled_caves()
    data = first_bytes(sys.stdin.buffer) if file == "-" else fetch(file, names)
    return read(data, file, **choices)


def _write(content: Maze | CaveSystem, output: Path | None, force: bool) -> None:
    data = (write_maze(content) if isinstance(content, Maze) else write_caves(content)).encode()
    if output:
        write_file(output, data, overwrite=force)
        warn(f"Wrote {output}: {_summary(content)}")
    else:
        click.echo(data, nl=False)


def _tell(file: str, reading: Reading) -> None:
    for warning in reading.all_warnings():
        warn(located(file, None, warning))


def _refuse_for(what: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise BadInput(f"--{name} does not apply to {what}; leave it out")


def _summary(content: Maze | CaveSystem) -> str:
    if isinstance(content, CaveSystem):
        return f"{counted(len(content.caves), 'cave')}, {counted(_tunnels(content), 'tunnel')}"
    return (
        f"{content.width}x{content.height} cells, {counted(content.diamonds, 'diamond')}, "
        f"{counted(content.hammers, 'hammer')}, {counted(content.chisels, 'chisel')}"
    )


def _tunnels(caves: CaveSystem) -> int:
    return sum(len(cave.tunnels) for cave in caves.caves)


def _has_colour() -> bool:
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf")


def main() -> None:
    run(mine_maze, "mine-maze")
