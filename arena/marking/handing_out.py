"""What students get of an assignment. Of a hidden part, that is never its maze or its seeds."""

from collections.abc import Iterator
from dataclasses import fields
from itertools import product
from pathlib import Path

from diamondmine.arena.hand_ins.archives import EMPTY, Files, Unreadable, read_folder
from diamondmine.arena.hand_ins.starters import EXAMPLE_SEEDS, folder_files, manual
from diamondmine.arena.marking.assignment import Assignment
from diamondmine.arena.marking.limits import Limits, limits_of
from diamondmine.commandline.command import typed
from diamondmine.mazes import KINDS
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted, plain, unique
from diamondmine.server.assignments.parts import Part, Scale
from diamondmine.server.assignments.scoring import task_words
from diamondmine.server.assignments.settings import HAND_OUT_VERSION, Settings
from diamondmine.server.classroom.posted import register_of
from diamondmine.server.games.terms import Terms
from diamondmine.system.toml_files import toml_value

HAND_OUT = "assignment.toml"

# These decide a game too.
_SHARED = ("game", *(field.name for field in fields(Limits)))
_MEASURES = ("mined", "carried_out", "out", "won")
_PACK = """\
Make the file to hand in. This builds and plays a clean copy first, so nothing can be missing.

       mine-arena check-bot --bot mybot --assignment assignment.toml --pack hand-in.zip"""
_SEND = """\
Hand it in, with the server's address and the key that your teacher gave you. You can do so again.

       {}"""
_README = """\
# {title}

Write a bot that earns as many of these {out_of} points as it can.

| Part | Points | What it takes | Game | Time to think in a game |
|---|---|---|---|---|
{rows}

A part earns the mean over its games. The rules are in [rules.md](rules.md), and what a bot can say
is in [protocol.md](protocol.md).{due}

1. {begin}
2. See your mark. If your bot plays the same game each time, you get the same points at marking.

       mine-arena check-bot --bot mybot --assignment assignment.toml

   For each part that lost points, it gives a command that shows you the game. It also tells you if
   your bot is too slow for a hidden part.
3. {hand_in}

## Limits

They are the same here and at marking. A game in which your bot passes one earns nothing.

| Limit | |
|---|---|
| The build | {build} s |
| To join a game, for each process | {join} s |
| Memory, of all its processes together | {memory:,} MiB |
| Files, with what it builds and writes | {disk:,} MiB |
| Processes and threads | {processes:,} |

Each game begins with a fresh copy of your folder. At marking your bot may have no network. It may
not import or name Diamond Mine's built-in players. Print what you like: only the end of it is kept.
"""


def hand_out_files(assignment: Assignment) -> dict[str, bytes]:
    """Returns the hand-out's files, by their paths in its folder."""
    top = {"version": HAND_OUT_VERSION, "title": assignment.title}
    shared = {name: getattr(assignment.settings, name) for name in _SHARED}
    tables = [top | {name: value for name, value in shared.items() if value is not None}]
    copies: dict[Path, str] = {}
    for part in assignment.parts:
        table = _hidden_table(part) if part.hidden else dict(part.fields)
        if isinstance(source := part.source, Path) and not part.hidden:
            stems = [Path(copy).stem.lower() for copy in copies.values()]
            copy = copies.setdefault(source, f"mazes/{unique(source.stem, stems)}{source.suffix}")
            table["caves" if assignment.has_hunts else "maze"] = copy
        tables.append(table)
    lines = ("".join(f"{name} = {toml_value(it)}\n" for name, it in t.items()) for t in tables)
    texts = {HAND_OUT: "\n[[marks]]\n".join(lines), "README.md": _readme(assignment), **manual()}
    files = {name: text.encode() for name, text in texts.items()}
    files |= {copy: source.read_bytes() for source, copy in copies.items()}
    for name, data in starter_files(assignment).items():
        if name[-1] != EMPTY:
            files["/".join(("starter", *name))] = data
    return files


def leaks(assignment: Assignment) -> Iterator[str]:
    """Yields a warning for each hidden part whose maze a student could make."""
    hidden = [part for part in assignment.parts if part.hidden]
    public = [part for part in assignment.parts if not part.hidden]
    for one, other in product(hidden, public):
        if any(game in _boards(other) for game in _boards(one)):
            yield f"{one.name} is hidden, but {other.name} is public and has one of its games."
        elif one.source in KINDS and _seeds(one) & _seeds(other):
            yield f"{one.name} is hidden, but {other.name} is public and has one of its seeds."
    for one in hidden:
        known = _seeds(one) & {*EXAMPLE_SEEDS, *Settings().seeds}
        if known and isinstance(one.source, str):
            yield f"{one.name} is hidden, but students can guess its seed {min(known)}."


def _hidden_table(part: Part) -> dict[str, object]:
    """Its name, its points, its measure and the size of its games."""
    table: dict[str, object] = {"name": part.name, "points": plain(part.points), "hidden": True}
    for measure, (none, full) in part.goals.items():
        if measure in _MEASURES:
            table[measure] = [plain(none), plain(full)] if none < full else plain(full)
    if scale := part.scale:
        names = ["hunts"] if scale.hunts else ["miners", "minutes", "step_delay_ms"]
        table |= {name: getattr(scale, name) for name in names}
    return table


def _seeds(part: Part) -> set[int]:
    return {seed for _, seed in part.games}


def _boards(part: Part) -> list[object]:
    games = part.games.values()
    return [it.maze.rows if isinstance(it, Terms) else (it.caves, it.seed) for it in games]


def starter_files(assignment: Assignment) -> Files:
    """Returns the files of the assignment's starter, if it has one. Raises BadInput."""
    if isinstance(starter := assignment.starter, str):
        texts = folder_files(starter, assignment.settings.game)
        return {(name,): text.encode() for name, text in texts.items()}
    if starter is None or starter.is_file():
        return {(starter.name,): starter.read_bytes()} if starter else {}
    secrets = [assignment.file, *(part.source for part in assignment.parts if part.hidden)]
    for secret in secrets:
        if isinstance(secret, Path) and secret.resolve().is_relative_to(starter.resolve()):
            raise BadInput(f"the starter's folder has {secret}, which students must not get")
    try:
        return read_folder(starter, assignment.settings.disk_mb * 2**20)
    except Unreadable as error:
        raise BadInput(f"{starter}: {error}") from None


def _readme(assignment: Assignment) -> str:
    game = " --game wumpus" if assignment.has_hunts else ""
    begin = f"Make a bot to start from: `mine-arena new python mybot{game}`."
    if assignment.starter:
        begin = "Copy the folder `starter` to `mybot`. It is a bot to start from."
    each = [limits_of(assignment.settings, part.scale) for part in assignment.parts]
    limits = min(each, key=lambda one: one.processes)
    return _README.format(
        title=assignment.title,
        out_of=assignment.out_of,
        rows="\n".join(map(_row, assignment.parts, each)),
        due=_due_words(assignment.settings),
        begin=begin,
        hand_in=_how_to_hand_in(assignment.file),
        build=plain(limits.build_timeout_ms / 1000),
        join=plain(limits.join_timeout_ms / 1000),
        memory=limits.memory_mb,
        disk=limits.disk_mb,
        processes=limits.processes,
    )


def _how_to_hand_in(file: Path) -> str:
    if not register_of(file):
        return _PACK
    words = "mine-arena hand-in ADDRESS --key KEY --bot mybot --assignment"
    return _SEND.format(typed([*words.split(), file.absolute().parent.name]))


def _due_words(settings: Settings) -> str:
    if settings.due is None:
        return ""
    due = f"\n\nIt is due on {settings.due:%A %d %B %Y at %H:%M %Z}."
    cost = f" Each day of lateness that has begun costs {plain(settings.late_penalty)} points."
    return due + cost if settings.late_penalty else due


def _row(part: Part, limits: Limits) -> str:
    scale = part.scale or Scale()
    more = "It is hidden until marking." if part.hidden else part.advice
    size = f"{counted(scale.miners, 'miner')}, {scale.minutes:g} min"
    cells = [
        part.name,
        str(plain(part.points)),
        f"{task_words(part)} {more}".strip(),
        counted(scale.hunts, "hunt") if scale.hunts else size,
        f"{limits.game_timeout_ms / 1000:g} s",
    ]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
