"""`mine-arena hand-in`: sends a bot to a class's server, and shows its points."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import cast

import click

from diamondmine.arena.commands.part_lines import part_lines
from diamondmine.arena.entrant.connecting import connect_to_class
from diamondmine.arena.entrant.text import kept_text
from diamondmine.arena.hand_ins.archives import zipped
from diamondmine.arena.hand_ins.packing import zip_of
from diamondmine.client.connection import Connection, Disconnected
from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import key_in, page_link, parse_address
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.options import json_option
from diamondmine.protocol.classroom import HandedIn, OwnWork
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.ladder import KeptBot
from diamondmine.protocol.text import plain, printable

# For so long it waits out a server that restarts, or a marker that is held up.
_PATIENCE_SECONDS = 15
_RETRY_SECONDS = 0.5


@click.command()
@click.argument("address", metavar="ADDRESS")
@click.option("--key", envvar="MINE_CLASS_KEY", required=True, help="Yours, or MINE_CLASS_KEY.")
@click.option(
    "--bot",
    "folder",
    type=click.Path(exists=True, path_type=Path),
    required=True,
    metavar="DIR",
    help="The bot's folder, a zip of it, or its one file.",
)
@click.option("--assignment", metavar="NAME", help="Needed if more than one is open.")
@click.option("--ladder", is_flag=True, help="Leave it on the ladder; with --assignment, do both.")
@click.option("--no-wait", is_flag=True, help="End as soon as the server has it.")
@click.option("--password", envvar="MINE_PASSWORD", help="The server's, or MINE_PASSWORD.")
@json_option
def hand_in(
    address: str,
    key: str,
    folder: Path,
    assignment: str | None,
    ladder: bool,
    no_wait: bool,
    password: str | None,
    as_json: bool,
) -> int:
    """Hand a bot in to a mine-server --class, and see the points of the public parts.

    You can hand in again. The status is 1 if the server has it but cannot play it.

    \b
    Examples:
      mine-arena hand-in lab3 --key KEY --bot mybot --assignment week1
      mine-arena hand-in lab3 --key KEY --bot mybot --ladder
    """
    server = Server(*parse_address(address), password)
    key = key_in(key)
    data = _packed(folder)
    with connect_to_class(server) as connection:
        _check_size(folder, data, connection)
        if ladder and not assignment:
            return _leave_on_the_ladder(connection, key, data, as_json)
        name = assignment or _only_open_assignment(connection, key)
        reply = connection.request("handin", key=key, assignment=name, zip=data)
        version = cast(HandedIn, reply)
        warn(_receipt(version, name))
        page = f"{page_link(connection.address, connection.hello['public_url'])}#class"
        # Second, so that a refusal cannot make the hand-in late.
        more = {"kept": _keep(connection, key, data)} if ladder else {}
    if not no_wait:
        version = _wait(server, key, name, version)
    if as_json:
        print_json({"assignment": name, **{k: v for k, v in version.items() if k != "ok"}, **more})
    elif version["state"] == "marked":
        click.echo(_points_text(version, page))
    if ladder and not as_json:
        click.echo(kept_text(more["kept"]))
    if version["state"] != "marked":
        warn(f"It has no points yet, but it is safe on the server. They will show at {page}")
    return int(bool(version["problem"]))


def _keep(connection: Connection, key: str, data: bytes) -> KeptBot:
    return cast(KeptBot, connection.request("keep", key=key, zip=data)["kept"])


def _leave_on_the_ladder(connection: Connection, key: str, data: bytes, as_json: bool) -> int:
    kept = _keep(connection, key, data)
    if as_json:
        print_json({"kept": kept})
    else:
        name = connection.request("entrant", key=key)["standing"]["name"]
        asking = f"mine-arena ladder {connection.address} --key KEY"
        click.echo(kept_text(kept))
        click.echo(printable(f"Your name on the board is {name}."))
        click.echo(f"{asking} tells how it fares. Add --name to choose another name.")
    return int(kept["state"] == "resting")


def _packed(bot: Path) -> bytes:
    if bot.is_dir():
        return zip_of(bot)
    data = bot.read_bytes()
    return data if bot.suffix.lower() == ".zip" else zipped([(bot.name, data)])


def _check_size(folder: Path, data: bytes, connection: Connection) -> None:
    limits = connection.hello["limits"]
    # The rest of the request needs a little room too.
    most = min(limits["hand_in_bytes"], limits["request_bytes"] - limits["seated_request_bytes"])
    if len(data) > most:
        size = f"{folder} packs to {len(data):,} bytes, and a hand-in may have {most:,}"
        raise BadInput(f"{size}; take out the files that the bot does not need")


def _only_open_assignment(connection: Connection, key: str) -> str:
    works: list[OwnWork] = connection.request("class", key=key)["assignments"]
    names = [work["assignment"] for work in works if work["open"]]
    if len(names) != 1:
        raise BadInput(
            f"give --assignment {' or '.join(names)}"
            if names
            else "no assignment is open for hand-ins now"
        )
    return names[0]


def _receipt(version: HandedIn, assignment: str) -> str:
    at = datetime.fromisoformat(version["at"]).astimezone()
    words = f"The server has it as version {version['version']} of {assignment}, from {at:%F %T}."
    if version["penalty"]:
        return f"{words} It is late, which costs {version['penalty']} points."
    return f"{words} It is late." if version["late"] else words


def _wait(server: Server, key: str, assignment: str, version: HandedIn) -> HandedIn:
    """Returns the version once it is marked, or when there is no more hope of that for now."""
    asked = {"key": key, "assignment": assignment, "version": version["version"], "wait": True}
    last_hope = time.monotonic()
    with _progress() as show:
        while version["state"] != "marked" and time.monotonic() < last_hope + _PATIENCE_SECONDS:
            try:
                with connect_to_class(server) as connection:
                    while True:
                        show(version)
                        version = cast(HandedIn, connection.request("version", **asked))
                        if version["state"] in ("marked", "stalled"):
                            break
                        last_hope = time.monotonic()
            except Disconnected:
                pass
            if version["state"] != "marked":
                time.sleep(_RETRY_SECONDS)
    return version


@contextmanager
def _progress() -> Iterator[Callable[[HandedIn], None]]:
    """Gives a function that shows, on a terminal, how far the marking has come."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console

    with Console(stderr=True).status("") as status:

        def show(version: HandedIn) -> None:
            is_marking = version["state"] == "marking"
            part = f"Playing part {version['parts_played'] + 1}."
            status.update(part if is_marking else "Waiting for its turn. Ctrl-C loses nothing.")

        yield show


def _points_text(version: HandedIn, page: str) -> str:
    doubts = [printable(f"In your hand-in: {doubt}") for doubt in version["doubts"]]
    if problem := version["problem"]:
        told = [*map(printable, problem.splitlines())]
        return "\n".join(
            [
                *told,
                *doubts,
                "",
                "It could not be played. Mend it, and hand it in again: this version has no mark.",
            ]
        )
    parts = (part_lines(part, part.get("notes", ())) for part in version["parts"])
    total = f"The public parts: {version['mark']} out of {plain(version['out_of'])}."
    return "\n".join([*parts, *doubts, "", total, f"Its page is at {page}"])
