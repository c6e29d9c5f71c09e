"""Long work for one request, done away from the reactor so that other matches go on."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import msgspec

from diamondmine import mazes
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.recording import Header
from diamondmine.protocol.replies import Game, Message
from diamondmine.protocol.requests import Walk
from diamondmine.server.games.journal import Journal
from diamondmine.server.games.transcript import pack
from diamondmine.server.games.walk import race

if TYPE_CHECKING:
    from diamondmine.server.requests.connection import Connection

Value = TypeVar("Value")


def run_job(
    connection: Connection,
    job: Callable[[], Value],
    then: Callable[[Value], Message],
    weight: int,
) -> Message | None:
    """`job` goes to another process, so it must pickle. `then` makes the reply from its value.

    A job of weight 0 takes a millisecond or two, and is done on the spot.
    """
    if not weight:
        return then(job())
    lobby = connection.lobby
    if lobby.jobs + weight > lobby.limits.jobs:
        raise Refusal("limit", "The server is busy with large requests. Try again in a moment.")
    lobby.jobs += weight
    connection.working = True

    def done(outcome: Callable[[], Value]) -> None:
        lobby.jobs -= weight
        if connection.closed:
            return
        try:
            connection.answer(then(outcome()))
        except Exception as error:
            connection.reject(error)

    lobby.worker(job, done)
    return None


def read_text(game: Game, text: str) -> mazes.Maze | mazes.CaveSystem:
    try:
        if game == "mine":
            return mazes.read_maze(text, "maze_text")
        return mazes.read_caves(text, "caves_text")
    except mazes.MazeError as error:
        raise Refusal("bad_maze", str(error)) from None


def encoded_race(request: Walk, seed: int, as_json: bool) -> bytes:
    """Encoded here, since that takes as long as a pause that other matches would notice."""
    result = race(request.walkers, request.avenue, request.street, request.steps, seed)
    return msgspec.json.encode(result) if as_json else msgspec.msgpack.encode(result)


def recording_text(header: Header, journal: Journal) -> str:
    return b64encode(pack(header, journal)).decode()
