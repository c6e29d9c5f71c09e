"""`mine-client play`: a game on a private server, which ends on leaving."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from diamondmine.client.commands import display
from diamondmine.client.commands.options import GroupWithDefault, hunt_options, plain_option
from diamondmine.client.connection import Connection, Disconnected
from diamondmine.client.private_server import private_server
from diamondmine.client.screens.walk import words as walk_words
from diamondmine.client.screens.walk.words import FARTHEST
from diamondmine.client.screens.wire.access import Access, maze_settings
from diamondmine.client.screens.wire.feed import Feed
from diamondmine.client.seat import Server
from diamondmine.commandline.command import print_json, version_option, warn
from diamondmine.commandline.options import json_option, mine_options, seed_option
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.text import printable

_MINE_EXAMPLES = """\b
Examples:
  mine-client play --maze warren --miners 12
  mine-client play --maze mine.xml --step-delay 2 --json
  mine-client play --web
"""
_WUMPUS_EXAMPLES = """\b
Examples:
  mine-client play wumpus --caves moebius-strip --show-grenades
  printf 'm 2\\nt 1\\nq\\n' | mine-client play wumpus --seed 7
"""
_WALK_EXAMPLES = """\b
Examples:
  mine-client play walk --avenue 6 --street 23
  mine-client play walk --walker Ann --steps 5000 --all-repeats --plain
"""
_EXAMPLES = """\b
Examples:
  mine-client play --maze warren --miners 12    `play mine --help` has the options
  mine-client play wumpus
  mine-client play walk --avenue 6 --street 23
"""
_COORDINATE = click.IntRange(-FARTHEST, FARTHEST)
# The largest count that a request can carry.
_MOST = 2**31 - 1
_RACE_STEPS, _LONE_STEPS = 200, 2000


@click.group(cls=GroupWithDefault, default="mine", epilog=_EXAMPLES)
@version_option
def play() -> None:
    """Play the mine, wumpus or walk on a private server.

    With no game named, it is the mine.
    """


@play.command(epilog=_MINE_EXAMPLES)
@mine_options()
@click.option("--web", is_flag=True, help="Open the game in the browser.")
@plain_option
@json_option
@version_option
def mine(maze: str | None, web: bool, plain: bool, as_json: bool, **settings: Any) -> None:
    """Watch built-in miners clear a maze, as its owner."""
    if web and as_json:
        raise BadInput("--web and --json do not go together; choose one")
    settings |= maze_settings(maze, (), warn)
    with _private_access() as access, access.server.connect() as connection:
        opened = connection.request("create", game="mine", token=access.token, **settings)
        match = opened["match"]
        if not (web or as_json) and display.has_screen(plain):
            display.watch_on_screen(Feed(access, match, [access.token]), start=True)
            return
        connection.request("start", match=match, token=access.token)
        if web:
            _serve_page(access, match, connection)
        elif as_json:
            print_json(connection.request("result", match=match)["result"])
        else:
            display.watch_in_lines(Feed(access, match, [access.token]))


@play.command(epilog=_WUMPUS_EXAMPLES)
@hunt_options
@plain_option
@version_option
def wumpus(plain: bool, caves: str | None, **settings: Any) -> None:
    """Hunt the wumpus. In lines of text it reads m 2, t 1, hint, map and q."""
    with _private_access() as access:
        display.hunt(access, plain, caves, **settings)


@play.command(epilog=_WALK_EXAMPLES)
@click.option("--avenue", type=_COORDINATE, metavar="N", help="Where they start.")
@click.option("--street", type=_COORDINATE, metavar="N", help="Both are asked for, or else 0.")
@click.option(
    "--steps",
    type=click.IntRange(0, _MOST),
    metavar="N",
    help=f"{_RACE_STEPS} in a race and {_LONE_STEPS} for a lone walker, unless given.",
)
@click.option(
    "--walker",
    "walkers",
    multiple=True,
    metavar="NAME",
    help="Once for each walker; Billy and Harvey unless given.",
)
@seed_option
@click.option("--all-repeats", is_flag=True, help="List every intersection visited twice.")
@plain_option
@json_option
@version_option
def walk(
    avenue: int | None,
    street: int | None,
    steps: int | None,
    walkers: tuple[str, ...],
    seed: int | None,
    all_repeats: bool,
    plain: bool,
    as_json: bool,
) -> None:
    """Race drunkards. Whoever ends farthest from the start wins."""
    race = {
        "avenue": _ask("avenue") if avenue is None else avenue,
        "street": _ask("street") if street is None else street,
        "steps": (_LONE_STEPS if len(walkers) == 1 else _RACE_STEPS) if steps is None else steps,
        "walkers": [printable(name) for name in walkers] or None,
        "seed": seed,
    }
    with _private_access() as access:
        with access.server.connect() as connection:
            result = connection.request("walk", token=access.token, **race)["result"]
        if not as_json and display.has_screen(plain):
            from diamondmine.client.screens.parts.terminal import show
            from diamondmine.client.screens.walk.screen import WalkScreen

            show(screen := WalkScreen(access, race, result))
            result = screen.result
    if as_json:
        print_json(result)
    else:
        click.echo("\n".join(walk_words.account(result, all_repeats)))


@contextmanager
def _private_access() -> Iterator[Access]:
    with private_server() as private:
        yield Access(Server(private.host, private.port), private.token, private=True)


def _ask(what: str) -> int:
    """On standard error, which leaves the output to the result. Only a terminal is asked."""
    while sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        click.echo(f"Starting {what} [0]: ", nl=False, err=True)
        if not (line := sys.stdin.readline()):
            raise click.Abort
        with suppress(ValueError):
            if abs(number := int(line.strip() or 0)) <= FARTHEST:
                return number
        warn("Give a whole number of at most 12 digits, such as 6 or -23.")
    return 0


def _serve_page(access: Access, match: str, connection: Connection) -> None:
    """Until Ctrl-C, or until the server is shut down from the page."""
    import webbrowser

    link = f"http://{access.address}/#match={match}&token={access.token}"
    click.echo(f"The game is at {link}\nPress Ctrl-C to end it.")
    # With some browsers, opening lasts until they are closed.
    threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    # Watching also keeps the match from being closed as abandoned.
    connection.request("watch", match=match, token=access.token)
    farewell = None
    with suppress(Disconnected):
        while event := connection.event():
            farewell = event.get("message")
    if farewell is None:
        raise MineError("the private server has died")
    warn(farewell)
