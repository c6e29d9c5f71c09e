"""Prints what an installed release offers to programs: `python tests/surface.py > FILE`."""

import inspect
import json
from importlib import import_module

import click

from diamondmine.protocol.schema import schema

COMMANDS = ("arena", "client", "mazes", "server")
MODULES = ("client", "mazes", "arena.practice", "arena.envs.mine_v0", "arena.envs.wumpus_v0")
MODULES += ("server.games.walk", "client.bots.hunter", "arena.benchmark", "arena.envs.policies")


def flags(command, path):
    yield from (f"{path} {flag}" for option in command.params for flag in option.opts)
    for option in command.params:
        yield from (f"{path} {option.opts[-1]}={it}" for it in getattr(option.type, "choices", ()))
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from flags(command.get_command(None, name), f"{path} {name}")


def names(value, path):
    yield path
    if inspect.isfunction(value):
        for place, it in enumerate(inspect.signature(value).parameters.values()):
            is_placed = it.kind is it.POSITIONAL_OR_KEYWORD
            yield f"{path}({f'{place}:' * is_placed}{it.name})"
            yield from [f"{path}({it.name}=)"] * (it.default is not it.empty)
    elif inspect.isclass(value):
        for name, member in vars(value).items():
            if name[0] != "_" or name == "__init__":
                yield from names(member, f"{path}.{name}")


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


def surface():
    for name in COMMANDS:
        members = vars(import_module(f"diamondmine.{name}.cli")).values()
        found = [member for member in members if isinstance(member, click.Command)]
        yield from flags(max(found, key=lambda it: isinstance(it, click.Group)), name)
    for name in MODULES:
        module = import_module(f"diamondmine.{name}")
        for public in getattr(module, "__all__", ()):
            yield from names(getattr(module, public), f"{name}.{public}")
    for name, definition in json.loads(json.dumps(schema()))["$defs"].items():
        yield from fields(definition, name)


if __name__ == "__main__":
    print("\n".join(sorted(set(surface()))))
