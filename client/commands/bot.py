"""`mine-client bot`: miners as threads on this machine, in a match on any server."""

import time
from contextlib import ExitStack, closing
from math import inf
from typing import Any, cast

import click

from diamondmine.client.connection import Connection
from diamondmine.client.launch import play_games, play_rounds
from diamondmine.client.rounds import Rounds, rounds_wanted
from diamondmine.client.seat import Seat, Server
from diamondmine.client.strategy_files import guarded_strategy, team_name
from diamondmine.client.threads import Gang, run_threads
from diamondmine.commandline.addresses import address_in_environment, parse_address
from diamondmine.commandline.command import print_json, version_option, warn
from diamondmine.commandline.options import json_option
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.replies import Game, MineResult
from diamondmine.protocol.text import counted, printable

_EXAMPLES = """\b
Examples:
  mine-client bot localhost --miners 4 --team blue --rounds 3
  mine-client bot classroom:9000 --match m2 --strategy mybot.py:dig
"""


@click.command(epilog=_EXAMPLES)
@click.argument("address", metavar="ADDRESS", required=False)
@click.option("--match", envvar="MINE_MATCH", default="main", show_default=True, help="Its name.")
@click.option(
    "--miners",
    type=click.IntRange(1, 4096),
    envvar="MINE_MINERS",
    default=1,
    metavar="N",
    help="How many miners; 1 unless given.",
)
@click.option(
    "--strategy",
    default=STRATEGIES[0],
    show_default=True,
    help=f"{', '.join(STRATEGIES)}, or file.py:Name for a Strategy or a function of a Miner.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1),
    metavar="N",
    help="Stay for this many rounds, or MINE_ROUNDS. Otherwise, until the match is over.",
)
@click.option("--team", envvar="MINE_TEAM", help="The miners' team.")
@click.option("--name", help="The miners' name; the server numbers them.")
@click.option("--key", envvar="MINE_KEY", help="The match's key, if it has one.")
@click.option("--password", envvar="MINE_PASSWORD", help="The server's password, if it has one.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Give up if your strategy takes longer over an action.",
)
@click.option("--quiet", is_flag=True, help="Print only what the strategy prints, and errors.")
@json_option
@version_option
def bot(
    address: str | None,
    match: str,
    miners: int,
    strategy: str,
    rounds: int | None,
    team: str | None,
    name: str | None,
    key: str | None,
    password: str | None,
    timeout: float | None,
    quiet: bool,
    as_json: bool,
) -> None:
    """Run miners from this machine, a thread and a connection each.

    In a hunt, a function of a Hunter plays.
    """
    server = Server(*parse_address(address or address_in_environment()), password)
    name = name or team or team_name(strategy)
    stay = Rounds(rounds := rounds_wanted(rounds))
    with ExitStack() as stack:
        mind = stack.enter_context(guarded_strategy(strategy, timeout or inf))
        with server.connect() as lobby:
            game = _await_next_round(lobby, match)
        if game != "mine" and isinstance(mind, type):
            raise BadInput(f"{match} is a hunt, not a mine")
        seats = [
            stack.enter_context(
                closing(Seat(server.connect, match, patience=15, name=name, team=team, key=key))
            )
            for _ in range(miners)
        ]
        if game != "mine":
            hunts = list(play_games(cast(Any, mind), seats[0], rounds or 1))
            won = sum(hunt["outcome"] == "won" for hunt in hunts)
            if as_json:
                print_json(hunts)
            elif not quiet:
                click.echo(f"Won {won} of {len(hunts)}.")
            return
        if not quiet:
            warn(f"{counted(miners, 'miner')} seated in {match}. They dig when it runs.")
        if isinstance(mind, type):
            Gang(mind, seats, stay).run()
        else:
            run_threads(seats, lambda seat: play_rounds(mind, seat, stay))
        result = stay.result(seats[0])
    if as_json:
        print_json(result)
    elif not quiet:
        _print_ours(result, {seat.player for seat in seats})


def _await_next_round(lobby: Connection, match: str) -> Game:
    """Miners join only while a match waits, so sit out a round that is under way.

    A final holds the request to join, and then does not start without it.
    """
    told = False
    while True:
        listed = {entry["match"]: entry for entry in lobby.request("list")["matches"]}
        if match not in listed:
            known = ", ".join(list(listed)[:20]) or "none"
            raise Refusal("no_match", f"there is no match {match!r}; the server has: {known}")
        game: Game = listed[match]["game"]
        if game != "mine" or listed[match]["state"] == "waiting":
            return game
        if not told:
            warn(f"{match} is {listed[match]['state']}. Waiting for its next round.")
            told = True
        if listed[match].get("final"):
            return game
        time.sleep(0.5)


def _print_ours(result: MineResult, players: set[int]) -> None:
    for miner in result["miners"]:
        if miner["player"] in players:
            fate = miner.get("why", "It got out.")
            click.echo(
                printable(f"{miner['name']}: {counted(miner['diamonds'], 'diamond')}. {fate}")
            )
    click.echo(
        f"In all, {result['mined']} of {counted(result['diamonds'], 'diamond')} mined, "
        f"and {result['out']} of {counted(len(result['miners']), 'miner')} out."
    )
