"""Takes a bot from a function to a seat: finds the server and the match, and plays."""

import os
import sys
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from diamondmine.client.connection import Connection, checked
from diamondmine.client.hunter import Hunter
from diamondmine.client.miner import Miner, RoundOver
from diamondmine.client.private_server import private_server
from diamondmine.client.seat import Seat, Server
from diamondmine.commandline.addresses import parse_address
from diamondmine.protocol.replies import Briefing, HuntResult, MineResult
from diamondmine.protocol.text import MAX_LABEL, printable


def play_mine(
    bot: Callable[[Miner], object],
    address: str | None = None,
    match: str | None = None,
    *,
    name: str | None = None,
    team: str | None = None,
    key: str | None = None,
    record: str | Path | None = None,
    **settings: Any,
) -> MineResult:
    """Calls `bot` with a fresh Miner for each round, and returns the result of the last.

    What is not given comes from MINE_HOST, MINE_PORT, MINE_PASSWORD, MINE_MATCH, MINE_KEY and
    MINE_TEAM. With no match it opens a practice mine with `settings`, and with no server it starts
    a private one. `record` names a file for the round's recording.
    """
    team = team or os.environ.get("MINE_TEAM") or None
    practice = {"game": "mine", "seats": 1, "title": "Practice"} | settings
    with _seated(address, match, practice, name=name, team=team, key=key) as seat:
        play_rounds(bot, seat)
        result = checked(seat.exchange({"op": "result", "match": seat.match}))["result"]
        if record is not None:
            request = {"op": "recording", "match": seat.match, "resume": seat.secret}
            Path(record).write_bytes(b64decode(checked(seat.exchange(request))["recording"]))
        return cast(MineResult, result)


def play_wumpus(
    bot: Callable[[Hunter], object],
    address: str | None = None,
    match: str | None = None,
    *,
    name: str | None = None,
    key: str | None = None,
    games: int = 1,
    **settings: Any,
) -> list[HuntResult]:
    """Calls `bot` for each game, which it must play to its end. The rest is as `play_mine`."""
    results = []
    with _seated(address, match, {"game": "wumpus"} | settings, name=name, key=key) as seat:
        hunter = Hunter(seat)
        for game in range(games):
            if game:
                hunter.again()
            bot(hunter)
            if hunter.outcome is None:
                raise ValueError("the bot returned before its hunt had an outcome")
            results.append(checked(seat.exchange({"op": "result", "match": seat.match}))["result"])
    return results


def play_rounds(bot: Callable[[Miner], object], seat: Seat) -> None:
    """Until the match is over for good. A bot that returns inside the maze gives up its seat."""
    while True:
        reply = seat.exchange({"op": "ready"})
        if reply.get("error") == "over":
            return
        if reply.get("error") == "stopped":
            continue
        briefing = cast(Briefing, checked(reply))
        miner = Miner(seat, briefing)
        with suppress(RoundOver):
            bot(miner)
            if not miner.is_out:
                # Or it would stand in a corridor until the idle limit.
                seat.exchange({"op": "leave"})
                return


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
        host = environment("MINE_HOST") or "localhost"
        address = f"[{host}]:{environment('MINE_PORT', '')}"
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
                match = _open_practice(connection, practice | {"key": joining["key"]})
        yield stack.enter_context(closing(Seat(server.connect, match, patience=15, **joining)))


def _open_practice(connection: Connection, settings: dict[str, Any]) -> str:
    """A maze or caves that the server does not offer by name are sent from the file."""
    from diamondmine import mazes

    if Path(maze := settings.get("maze") or "").is_file():
        settings |= {"maze": None, "maze_text": mazes.write_maze(mazes.load_maze(maze))}
    if Path(caves := settings.get("caves") or "").is_file():
        settings |= {"caves": None, "caves_text": mazes.write_caves(mazes.load_caves(caves))}
    return str(connection.request("create", **settings)["match"])
