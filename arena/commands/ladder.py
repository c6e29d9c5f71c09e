"""`mine-arena ladder`: enters a bot on a server's ladder, shows the board, and serves its owner."""

import os
import shutil
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, cast

import click

from diamondmine.arena.commands.options import (
    chosen_bot,
    command_argument,
    crew_option,
    folder_option,
)
from diamondmine.arena.entrant.connecting import connect_to_ladder
from diamondmine.arena.entrant.keys import key_to_play_with
from diamondmine.arena.entrant.run import LadderRun
from diamondmine.arena.entrant.text import board_text, heat_text, kept_text, standing_text
from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.faults import accounts, check_started
from diamondmine.client.connection import Connection, Disconnected
from diamondmine.client.link import checked
from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import page_link, parse_address, saved_token
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.options import json_option
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.ladder import Board, RatedHeat
from diamondmine.protocol.text import printable
from diamondmine.system.files import write_file

_NOTHING_ASKED = "give --bot, --strategy or -- COMMAND to play, or --standings to look"


@click.command()
@click.argument("address", metavar="ADDRESS")
@click.option("--name", help="Your name on the board. With no --key, its first use enrols it.")
@click.option(
    "--key", envvar="MINE_LADDER_KEY", help="An entrant's or a student's, or MINE_LADDER_KEY."
)
@click.option(
    "--games",
    type=click.IntRange(1, 10**9),
    default=10,
    metavar="N",
    help="Heats; 10 unless given.",
)
@folder_option
@click.option("--strategy", metavar="NAME", help="A built-in strategy, or yours as file.py:Name.")
@crew_option
@click.option("--standings", is_flag=True, help="Print the board, and play nothing.")
@click.option("--unkeep", is_flag=True, help="Take off the bot that hand-in --ladder left.")
@click.option("--password", envvar="MINE_PASSWORD", help="The server's, or MINE_PASSWORD.")
@click.option("--token", envvar="MINE_TOKEN", help="The owner's, or MINE_TOKEN; for these five:")
@click.option("--enrol", metavar="NAME", help="Enrol somebody, and print the key.")
@click.option("--new-key", metavar="NAME", help="Replace an entrant's key, and print it.")
@click.option("--rename", nargs=2, metavar="OLD NEW", help="Rename an entrant.")
@click.option("--remove", metavar="NAME", help="Remove an entrant for good.")
@click.option("--csv", type=click.Path(path_type=Path), metavar="FILE", help="Export the board.")
@click.option("-f", "--force", is_flag=True, help="Replace that FILE if it exists.")
@json_option
@command_argument
def ladder(
    address: str,
    name: str | None,
    key: str | None,
    games: int,
    folder: Path | None,
    strategy: str | None,
    crew: bool,
    password: str | None,
    token: str | None,
    force: bool,
    as_json: bool,
    command: tuple[str, ...],
    **board_options: Any,
) -> int:
    """Play rated heats on the ladder of a mine-server --ladder.

    Your bot runs here, as it does for `run`. If it fails you are told why, no more heats are
    played, and the status is 1. A student's --key with no bot tells how their kept bot fares.

    \b
    Examples:
      mine-arena ladder lab3 --name Ann --games 20 -- python bot.py
      mine-arena ladder https://example.org/mine --bot mybot
      mine-arena ladder lab3 --standings
    """
    asked = [f"--{option.replace('_', '-')}" for option, given in board_options.items() if given]
    asked += ["a bot"] * bool(command or strategy or folder)
    if not (asked or key):
        raise BadInput(_NOTHING_ASKED)
    unkeep = board_options.pop("unkeep")
    if unkeep and not key:
        raise BadInput("--unkeep needs your --key")
    if len(asked) > 1:
        raise BadInput(f"give {asked[0]} or {asked[1]}, not both")
    if address in ("python", "python3", "node", "java") or address.startswith("./"):
        raise BadInput(f"give the server before the bot: mine-arena ladder HOST -- {address} ...")
    # Before a name is enrolled for good.
    if command and not (command[0].startswith("python") or shutil.which(command[0])):
        cure = "put its interpreter before it" if os.path.isfile(command[0]) else "check its name"
        raise BadInput(f"the bot could not be started ({command[0]} is not a program; {cure})")
    bot = chosen_bot(command, strategy, folder, "mine", crew)
    server = Server(*parse_address(address), password)
    with connect_to_ladder(server) as connection:
        if key and (unkeep or not asked):
            return _see_to_kept_bot(connection, name, key, unkeep, as_json)
        if bot is None:
            token = token or saved_token(server.host, server.port)
            _show_or_manage(connection, token, force, as_json, **board_options)
            return 0
        key = key_to_play_with(connection, name, key, token)
    page = page_link(connection.address, connection.hello["public_url"])
    return _climb(bot, server, key, games, page, as_json)


def _see_to_kept_bot(
    connection: Connection, name: str | None, key: str, unkeep: bool, as_json: bool
) -> int:
    key = key_to_play_with(connection, name, key, None)
    reply = connection.exchange({"op": "unkeep" if unkeep else "keep", "key": key})
    if not (reply["ok"] or unkeep):
        raise BadInput(_NOTHING_ASKED)
    kept = checked(reply)["kept"]
    standing = connection.request("entrant", key=key)["standing"]
    if as_json:
        print_json({"standing": standing, "kept": kept})
    elif standing["heats"]:
        click.echo(standing_text(standing, len(connection.request("standings")["standings"])))
    else:
        click.echo(printable(f"Your name on the board is {standing['name']}."))
    if not as_json:
        click.echo(kept_text(kept))
    return int(kept is not None and kept["state"] == "resting")


def _climb(bot: Bot, server: Server, key: str, games: int, page: str, as_json: bool) -> int:
    heats, standing, faults = [], None, []
    try:
        for played in islice(LadderRun(bot, server, key).heats(), games):
            if heat := played.heat:
                link = f"{page}#ladder&heat={heat['heat']}"
                advice = _advice(server, heat, played.team)
                heats.append(
                    {**heat, "replay": link if heat["recorded"] else None, "advice": advice}
                )
                if not as_json:
                    click.echo(heat_text(heat, played.entrant, link, advice))
            if faults := played.faults:
                check_started(faults)
                click.echo(accounts(faults), err=True)
                lost = "That heat counts as lost. " * (not heat)
                warn(f"{lost}No more heats are played. Try the bot at home with mine-arena run.")
                break
        with suppress(Disconnected), connect_to_ladder(server) as connection:
            standing = connection.request("entrant", key=key)["standing"]
            if heats and not as_json:
                click.echo(
                    standing_text(standing, len(connection.request("standings")["standings"]))
                )
    except KeyboardInterrupt:
        warn("Stopped. If a heat was under way, it counts as lost.")
        raise
    finally:
        if as_json:
            print_json({"standing": standing, "heats": heats})
    return int(bool(faults))


def _advice(server: Server, heat: RatedHeat, team: str) -> list[str]:
    """The advice for this team. A heat whose recording is not kept has none."""
    with suppress(MineError), connect_to_ladder(server) as connection:
        teams = connection.request("explain", match=heat["match"])["teams"]
        return next((one["advice"] for one in teams if one["team"] == team), [])
    return []


def _show_or_manage(
    connection: Connection,
    token: str | None,
    force: bool,
    as_json: bool,
    standings: bool,
    enrol: str | None,
    new_key: str | None,
    rename: tuple[str, str] | None,
    remove: str | None,
    csv: Path | None,
) -> None:
    if standings:
        reply = connection.request("standings")
        text = board_text(cast(Board, reply))
    elif csv:
        reply = connection.request("export", token=token)
        # The mark at its start tells a spreadsheet that it is UTF-8.
        write_file(csv, reply["csv"].encode("utf-8-sig"), overwrite=force)
        text = ""
    elif rename:
        reply = connection.request("rename", name=rename[0], to=rename[1], token=token)
        text = printable(f"{rename[0]} is now {rename[1]}.")
    elif remove:
        reply = connection.request("unenrol", name=remove, token=token)
        text = printable(f"{remove} was removed.")
    else:
        reply = connection.request(
            "enrol" if enrol else "rekey", name=enrol or new_key, token=token
        )
        text = printable(f"The key of {reply['name']} is {reply['key']}")
    del reply["ok"]
    if as_json:
        print_json(reply)
    elif text:
        click.echo(text)
