"""Takes a bot from a function to a seat: finds the server and the match, and plays."""

import os
import sys
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, cast

from diamondmine.client.connection import Connection
from diamondmine.client.hunter import Hunter, hunt_to_the_end
from diamondmine.client.link import checked
from diamondmine.client.miner import Miner, RoundOver
from diamondmine.client.private_server import private_server
from diamondmine.client.rounds import Rounds, rounds_wanted
from diamondmine.client.seat import Seat, Server
from diamondmine.client.terse import terse_errors
from diamondmine.commandline.addresses import address_in_environment, page_link, parse_address
from diamondmine.commandline.command import warn
from diamondmine.protocol.replies import Briefing, HuntResult, Message, MineResult
from diamondmine.protocol.text import MAX_LABEL, printable

_IDLE_CURE = (
    " To stop at a breakpoint, turn the idle limit off: play_mine(..., idle_ms=0) in a practice "
    "mine, or mine-arena run --debug."
)


def play_mine(
    bot: Callable[[Miner], object],
    address: str | None = None,
    match: str | None = None,
    *,
    name: str | None = None,
    team: str | None = None,
    key: str | None = None,
    record: str | Path | None = None,
    rounds: int | None = None,
    **settings: Any,
) -> MineResult:
    """Calls `bot` with a fresh Miner for each round, and returns the result of the last.

    What is not given comes from MINE_HOST, MINE_PORT, MINE_PASSWORD, MINE_MATCH, MINE_KEY,
    MINE_TEAM and MINE_ROUNDS. With no match it opens a practice mine with `settings`, and with no
    server it starts a private one. `record` names a file for the last round's recording.
    """
    team = team or os.environ.get("MINE_TEAM") or None
    with terse_errors(seated=False):
        stay = Rounds(wanted := rounds_wanted(rounds))
        practice = {"game": "mine", "seats": 1, "title": "Practice", "repeat": (wanted or 1) > 1}
        with _seated(address, match, practice | settings, name=name, team=team, key=key) as seat:
            play_rounds(bot, seat, stay)
            result = stay.result(seat)
            if record is not None:
                request = {"op": "recording", "match": seat.match, "resume": seat.secret}
                Path(record).write_bytes(b64decode(checked(seat.exchange(request))["recording"]))
            return result


def play_wumpus(
    bot: Callable[[Hunter], object],
    address: str | None = None,
    match: str | None = None,
    *,
    name: str | None = None,
    key: str | None = None,
    games: int | None = None,
    **settings: Any,
) -> list[HuntResult]:
    """Calls `bot` for each game, which it must play to its end. The rest is as `play_mine`.

    `games` is MINE_ROUNDS unless it is given, or else 1.
    """
    with terse_errors(seated=False):
        games = rounds_wanted(None) or 1 if games is None else games
        with _seated(address, match, {"game": "wumpus"} | settings, name=name, key=key) as seat:
            return list(play_games(bot, seat, games))


def play_rounds(bot: Callable[[Miner], object], seat: Seat, rounds: Rounds) -> None:
    """A bot that returns inside the maze gives up its seat."""
    while (reply := rounds.await_next(seat)).get("error") != "over":
        miner = Miner(seat, cast(Briefing, checked(reply)))
        try:
            bot(miner)
        except RoundOver as over:
            if over.code == "stopped":
                rounds.note_stop(seat)
            elif over.code == "removed":
                warn(f"{seat.name}: {over}{_IDLE_CURE * ('no action' in over.message)}")
        else:
            if not miner.is_out:
                # Or it would stand in a corridor until the idle limit.
                seat.exchange({"op": "leave"})
                return


def play_games(bot: Callable[[Hunter], object], seat: Seat, games: int) -> Iterator[HuntResult]:
    hunter = Hunter(seat)
    for game in range(games):
        if game:
            hunter.again()
        hunt_to_the_end(bot, hunter)
        yield checked(seat.exchange({"op": "result", "match": seat.match}))["result"]


@contextmanager
def _seated(
    address: str | None, match: str | None, practice: dict[str, Any], **joining: str | None
) -> Iterator[Seat]:
    environment = os.environ.get
    match = match or environment("MINE_MATCH")
    joining["key"] = joining["key"] or environment("MINE_KEY") or None
    script = printable(Path(sys.argv[0]).stem, MAX_LABEL)
    joining["name"] = joining["name"] or (script if script[:1].isalnum() else None)
    if address is None and (match or environment("MINE_HOST") or environment("MINE_PORT")):
        address = address_in_environment()
    with ExitStack() as stack:
        if address is None:
            private = stack.enter_context(private_server())
            server = Server(private.host, private.port)
            practice["token"] = private.token
            if practice["game"] == "mine":
                # Nobody is watching, so it may run as fast as the bot thinks.
                practice = {"clock": "lockstep", "turn_timeout_ms": 0, "idle_ms": 0} | practice
        else:
            server = Server(*parse_address(address), environment("MINE_PASSWORD"))
        if not match:
            with server.connect() as connection:
                opened = _open_practice(connection, practice | {"key": joining["key"]})
            match = opened["match"]
            if address is not None:
                token = f"&token={opened['watch_token']}" * bool(practice.get("sealed"))
                kind = "mine" if practice["game"] == "mine" else "hunt"
                page = page_link(connection.address, connection.hello.get("public_url"))
                warn(f"Practice {kind} {match}. Watch: {page}#match={match}{token}")
        seat = stack.enter_context(closing(Seat(server.connect, match, patience=15, **joining)))
        with terse_errors(seated=True):
            yield seat


def _open_practice(connection: Connection, settings: dict[str, Any]) -> Message:
    """A maze or caves that the server does not offer by name are sent from the file."""
    from diamondmine import mazes

    if Path(maze := settings.get("maze") or "").is_file():
        settings |= {"maze": None, "maze_text": mazes.write_maze(mazes.load_maze(maze, warn))}
    if Path(caves := settings.get("caves") or "").is_file():
        settings |= {"caves": None, "caves_text": mazes.write_caves(mazes.load_caves(caves, warn))}
    return connection.request("create", **settings)
