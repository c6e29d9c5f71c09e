"""The long jobs. They run in another process, so what they take and give must pickle."""

from base64 import b64encode
from pathlib import Path

import msgspec

from diamondmine import mazes
from diamondmine.mazes.formats.reading import caves_of, maze_of
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.recording import Header, Reader, RecordingError
from diamondmine.protocol.replies import Explanation, Game, Message
from diamondmine.protocol.requests import Walk
from diamondmine.server.games.explanation import explain
from diamondmine.server.games.journal import Journal
from diamondmine.server.games.transcript import Transcript, pack
from diamondmine.server.games.walk import race

# The memory of a start point, a cave and a tunnel.
_START_BYTES, _CAVE_BYTES, _TUNNEL_BYTES = 200, 400, 40


def read_upload(game: Game, data: bytes | str, source: str) -> tuple[Message, tuple[str, ...]]:
    """The settings that the file stands for, and its warnings."""
    try:
        reading = mazes.read(data, source)
        if game == "mine":
            maze = maze_of(reading, source)
            size = maze.width * maze.height + _START_BYTES * len(maze.starts)
            chosen: Message = {"maze": maze, "kind": None}
        else:
            chosen = {"caves": (caves := caves_of(reading, source))}
            size = sum(_CAVE_BYTES + _TUNNEL_BYTES * len(cave.tunnels) for cave in caves.caves)
    except mazes.MazeError as error:
        raise Refusal("bad_maze", str(error)) from None
    return chosen | {"secret": False, "upload_bytes": size}, reading.all_warnings()


def encoded_race(request: Walk, seed: int, as_json: bool) -> bytes:
    """Encoded here, since that takes as long as a pause that other matches would notice."""
    result = race(request.walkers, request.avenue, request.street, request.steps, seed)
    return msgspec.json.encode(result) if as_json else msgspec.msgpack.encode(result)


def recording_text(header: Header, journal: Journal) -> str:
    return b64encode(pack(header, journal)).decode()


def explained_round(header: Header, journal: Journal) -> Explanation:
    return explain(header, Transcript(header).records(journal.read(0, len(journal))))


def explained_file(path: Path) -> Explanation:
    try:
        with path.open("rb") as file:
            return explain((reader := Reader(file, path.name)).header, reader)
    except (OSError, RecordingError):
        raise Refusal("no_match", "This heat's recording is not kept.") from None
