"""`mine-client connect`: the lobby, a match or a hunt on any server."""

import sys
from dataclasses import replace
from typing import Any

import click

from diamondmine.client.commands import display
from diamondmine.client.commands.options import hunt_options, plain_option
from diamondmine.client.screens.wire.access import Access, OnOffer, fetch_offer
from diamondmine.client.screens.wire.feed import Feed
from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import parse_address
from diamondmine.commandline.command import print_json, version_option
from diamondmine.commandline.options import json_option
from diamondmine.protocol.errors import BadInput, MineError, Refusal
from diamondmine.protocol.text import counted, printable

_PASSWORD_TRIES = 3
_EXAMPLES = """\b
Examples:
  mine-client connect classroom                     the lobby
  mine-client connect https://example.org/mine      through a proxy
  mine-client connect classroom:9000 --watch main   one match
  mine-client connect classroom --watch m2 --json   its result, when it has one
  mine-client connect classroom --wumpus --name Ann
"""


@click.command(epilog=_EXAMPLES)
@click.argument("address", metavar="ADDRESS")
@click.option(
    "--watch",
    "match",
    type=printable,
    metavar="MATCH",
    help="Skip the lobby, and watch this match.",
)
@click.option("--wumpus", is_flag=True, help="Skip the lobby, and hunt the wumpus.")
@click.option("--list", "only_list", is_flag=True, help="Print the matches, and end.")
@click.option(
    "--token",
    type=printable,
    metavar="TOKEN",
    envvar="MINE_TOKEN",
    help="The owner's or a match's; or MINE_TOKEN.",
)
@click.option(
    "--password", envvar="MINE_PASSWORD", help="The server's; or MINE_PASSWORD; or it is asked for."
)
@click.option("--name", type=printable, metavar="NAME", help="The hunter's name, for spectators.")
# For `mine-arena run --watch`, whose game may be paused and paced but not changed.
@click.option("--hosted", is_flag=True, hidden=True)
@hunt_options
@plain_option
@json_option
@version_option
def connect(
    address: str,
    match: str | None,
    wumpus: bool,
    only_list: bool,
    token: str | None,
    password: str | None,
    hosted: bool,
    plain: bool,
    as_json: bool,
    **hunt: Any,
) -> None:
    """Enter a server's lobby, to watch, run a mine, hunt or race.

    In lines of text there is no lobby: it lists the matches, and follows the first mine to its
    result.
    """
    if (match is not None) + wumpus + only_list > 1:
        raise BadInput("--watch, --wumpus and --list do not go together; choose one")
    if wumpus and as_json:
        raise BadInput("--wumpus and --json do not go together; choose one")
    for name, value in hunt.items():
        if not wumpus and value is not None and value is not False:
            raise BadInput(f"--{name.replace('_', '-')} is for a hunt; add --wumpus")
    access = Access(_unlocked(Server(*parse_address(address), password)), token or None)
    if wumpus:
        display.hunt(access, plain, **hunt)
        return
    on_screen = not only_list and display.has_screen(plain or as_json)
    if match is None:
        offer = _offer_of(access)
        if on_screen:
            from diamondmine.client.screens.lobby import LobbyScreen
            from diamondmine.client.screens.parts.terminal import show

            show(LobbyScreen(access, offer))
            return
        if not as_json:
            _print_matches(offer)
        if only_list:
            if as_json:
                print_json({"matches": offer.matches})
            return
        match = _first_mine(offer)
    feed = _watch(access, match)
    if on_screen:
        display.watch_on_screen(feed, hosted=hosted)
    else:
        display.watch_in_lines(feed, as_json)


def _unlocked(server: Server) -> Server:
    """A person at a terminal is asked for a password that is missing or wrong."""
    for _ in range(_PASSWORD_TRIES if sys.stdin and sys.stdin.isatty() else 0):
        try:
            server.connect().close()
            break
        except Refusal as refusal:
            if refusal.code != "bad_password":
                raise
            click.echo(printable(refusal.message), err=True)
        server = replace(server, password=click.prompt("Password", hide_input=True, err=True))
    return server


def _offer_of(access: Access) -> OnOffer:
    with access.server.connect() as connection:
        return fetch_offer(connection.request, access.tokens())


def _watch(access: Access, match: str) -> Feed:
    """A token that the user gave must fit. A saved one may be stale, and is then done without."""
    try:
        return Feed(access, match, [access.token] if access.token else access.tokens())
    except Refusal as refusal:
        if refusal.code == "forbidden" and not access.token:
            raise BadInput(f"{refusal} Give it with --token or MINE_TOKEN.") from None
        if refusal.code != "no_match":
            raise
    known = ", ".join(listing["match"] for listing in _offer_of(access).matches[:20]) or "none"
    raise BadInput(f"there is no match {match!r}; the server has: {known}")


def _first_mine(offer: OnOffer) -> str:
    for listing in offer.matches:
        if listing["game"] == "mine":
            return listing["match"]
    raise MineError("the server has no mine to watch")


def _print_matches(offer: OnOffer) -> None:
    for listing in offer.matches:
        people = f"{counted(listing['players'], 'player')}, {listing['watchers']} watching"
        facts = f"{listing['game']}, {listing['state']}, {people}"
        click.echo(printable(f"{listing['match']}: {listing['title']} ({facts})"))
