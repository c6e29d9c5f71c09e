"""Prints what an installed release promises to programs: `python tests/surface.py > FILE`.

That is its options, its schema, and those of its Python names that its manual shows.
"""

import inspect
import json
import re
from collections import Counter
from importlib import import_module
from pathlib import Path

import click

from diamondmine.protocol.schema import schema

PROGRAMS = {
    "mine-arena": "arena",
    "mine-client": "client",
    "mine-maze": "mazes",
    "mine-server": "server",
}
MODULES = ("client", "mazes", "arena.practice", "arena.envs.mine_v0", "arena.envs.wumpus_v0")
MODULES += ("server.games.walk", "client.bots.hunter", "arena.benchmark", "arena.envs.policies")
# These are inner names, though the manual has the same word for something else.
NAMESAKES = {"Action.request", "PracticeMine.exchange", "Refusal.reply", "Track.maze"}
NAMESAKES |= {f"Maze.{name}" for name in ("diamonds", "exit", "height", "store", "width")}


def commands(command, context):
    """Yields a command and all those below it, each with its context."""
    yield command, context
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        below = command.get_command(context, name)
        yield from commands(below, click.Context(below, context, name))


def all_commands():
    for program, package in PROGRAMS.items():
        members = vars(import_module(f"diamondmine.{package}.cli")).values()
        found = [member for member in members if isinstance(member, click.Command)]
        below = Counter(it for one in found for it, _ in commands(one, click.Context(one)))
        (top,) = (one for one in found if below[one] == 1)
        yield from commands(top, click.Context(top, info_name=program))


def flags(command, path):
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            yield from (f"{path} {flag}" for flag in option.opts)
        yield from (f"{path} {option.opts[-1]}={it}" for it in getattr(option.type, "choices", ()))


def names(value, path, is_shown):
    """Yields a name with its arguments or its members, as far as they are shown."""
    *_, owner, name = path.split(".")
    # A constructor is shown by a call or a subclass.
    pattern = rf"({owner}\(|\w+\({owner}\))" if name == "__init__" else rf"{name}\b"
    if is_shown(pattern) and f"{owner}.{name}" not in NAMESAKES:
        yield path
    elif not inspect.isclass(value):
        return
    if inspect.isfunction(value):
        for place, argument in enumerate(inspect.signature(value).parameters.values()):
            if argument.name == "self" or not is_shown(rf"{argument.name}\b"):
                continue
            is_placed = argument.kind is argument.POSITIONAL_OR_KEYWORD
            yield f"{path}({place}:{argument.name})" if is_placed else f"{path}({argument.name})"
            if argument.default is not argument.empty:
                yield f"{path}({argument.name}=)"
    elif inspect.isclass(value):
        for name, member in vars(value).items():
            if name[0] != "_" or name == "__init__":
                yield from names(member, f"{path}.{name}", is_shown)


def fields(node, path):
    if isinstance(node, list):
        for item in node:
            yield from fields(item, path)
    elif isinstance(node, dict):
        yield from (f"{path}={value}" for value in node.get("enum", ()))
        for name, part in node.get("properties", {}).items():
            yield f"{path}.{name}"
            yield from fields(part, f"{path}.{name}")
        for key in ("items", "anyOf", "oneOf", "allOf"):
            yield from fields(node.get(key), path)


def code_in(docs):
    """Returns all that a manual sets as code, but for the page about the insides."""
    pages = (page for page in docs.rglob("*.md") if page.name != "architecture.md")
    text = "\n".join(page.read_text("utf-8") for page in pages)
    return "\n".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))


def surface(docs=None):
    """Yields what the manual in the folder `docs` shows, or without one all that there is."""
    code = code_in(docs) if docs else None

    def is_shown(pattern):
        return code is None or re.search(rf"\b{pattern}", code)

    for command, context in all_commands():
        yield from flags(command, context.command_path)
    for name in MODULES:
        module = import_module(f"diamondmine.{name}")
        for public in getattr(module, "__all__", ()):
            yield from names(getattr(module, public), f"{name}.{public}", is_shown)
    for name, definition in json.loads(json.dumps(schema()))["$defs"].items():
        yield from fields(definition, name)


if __name__ == "__main__":
    print("\n".join(sorted(set(surface(Path(__file__).parents[1] / "docs")))))
