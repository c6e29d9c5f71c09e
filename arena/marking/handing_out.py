"""What students get of an assignment. Of a hidden part, that is only its name and its points."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from diamondmine.arena.hand_ins.archives import EMPTY, folder_entries
from diamondmine.arena.hand_ins.starters import folder_files, manual
from diamondmine.arena.marking.plan import Plan
from diamondmine.mazes import KINDS
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import plain, unique
from diamondmine.server.assignments.parts import Part
from diamondmine.server.assignments.scoring import task_words
from diamondmine.server.games.terms import Terms
from diamondmine.system.toml_files import VERSION, toml_value

HAND_OUT = "assignment.toml"

# These decide a game too.
_SHARED = ("game", "join_timeout_ms", "game_timeout_ms", "build_timeout_ms")
_README = """\
# {title}

Write a bot that earns as many of these {out_of} points as it can.

| Part | Points | What it takes |
|---|---|---|
{rows}

A part earns the mean over its games. The rules are in [rules.md](rules.md), and what a bot can say
is in [protocol.md](protocol.md).

1. {begin}
2. See your mark. If your bot plays the same game each time, you get the same points at marking.

       mine-arena check-bot --bot mybot --assignment assignment.toml

   For each part that lost points, it gives a command that shows you the game. At marking your bot
   may have no network, and the files that one of its processes writes may be seen by no other.
3. Make the file to hand in. This builds and plays a clean copy first, so nothing can be missing.

       mine-arena check-bot --bot mybot --assignment assignment.toml --pack hand-in.zip
"""


def hand_out_files(plan: Plan) -> dict[str, bytes]:
    """By their paths in the hand-out's folder."""
    top = {"title": plan.title, **{name: getattr(plan.settings, name) for name in _SHARED}}
    tables = [{"version": VERSION} | {name: it for name, it in top.items() if it is not None}]
    copies: dict[Path, str] = {}
    for part in plan.parts:
        fields = {"name": part.name, "points": plain(part.points), "hidden": True}
        if not part.hidden:
            fields = dict(part.fields)
        if isinstance(source := part.source, Path) and not part.hidden:
            stems = [Path(copy).stem.lower() for copy in copies.values()]
            copy = copies.setdefault(source, f"mazes/{unique(source.stem, stems)}{source.suffix}")
            fields["caves" if plan.has_hunts else "maze"] = copy
        tables.append(fields)
    lines = ("".join(f"{name} = {toml_value(it)}\n" for name, it in t.items()) for t in tables)
    texts = {HAND_OUT: "\n[[marks]]\n".join(lines), "README.md": _readme(plan), **manual()}
    files = {name: text.encode() for name, text in texts.items()}
    return files | {copy: source.read_bytes() for source, copy in copies.items()} | _starter(plan)


def leaks(plan: Plan) -> Iterator[str]:
    """Each hidden part whose maze a public part gives away."""
    hidden, public = ([part for part in plan.parts if part.hidden is it] for it in (True, False))
    for one, other in product(hidden, public):
        if any(game in _boards(other) for game in _boards(one)):
            yield f"{one.name} is hidden, but {other.name} is public and has one of its games."
        elif one.source in KINDS and {s for _, s in one.games} & {s for _, s in other.games}:
            yield f"{one.name} is hidden, but {other.name} is public and has one of its seeds."


def _boards(part: Part) -> list[object]:
    games = part.games.values()
    return [it.maze.rows if isinstance(it, Terms) else (it.caves, it.seed) for it in games]


def _starter(plan: Plan) -> dict[str, bytes]:
    if isinstance(starter := plan.starter, str):
        texts = folder_files(starter, plan.settings.game)
        return {f"starter/{name}": text.encode() for name, text in texts.items()}
    if starter is None or starter.is_file():
        return {f"starter/{starter.name}": starter.read_bytes()} if starter else {}
    secrets = [plan.file, *(part.source for part in plan.parts if part.hidden)]
    for secret in secrets:
        if isinstance(secret, Path) and secret.resolve().is_relative_to(starter.resolve()):
            raise BadInput(f"the starter's folder has {secret}, which students must not get")
    files = {}
    for entry in folder_entries(starter, starter):
        with entry.open() as file:
            files["/".join(("starter", *entry.name))] = file.read()
    return {name: data for name, data in files.items() if not name.endswith(f"/{EMPTY}")}


def _readme(plan: Plan) -> str:
    rows = []
    for part in plan.parts:
        task = "It is hidden until marking." if part.hidden else f"{task_words(part)} {part.advice}"
        cells = (
            cell.strip().replace("|", "\\|") for cell in (part.name, str(plain(part.points)), task)
        )
        rows.append(f"| {' | '.join(cells)} |")
    game = " --game wumpus" if plan.has_hunts else ""
    begin = f"Make a bot to start from: `mine-arena new python mybot{game}`."
    if plan.starter:
        begin = "Copy the folder `starter` to `mybot`. It is a bot to start from."
    return _README.format(title=plan.title, out_of=plan.out_of, rows="\n".join(rows), begin=begin)
