"""Turns the settings of `create` and `configure` into a match, or into a change of one."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial

from diamondmine import mazes
from diamondmine.mazes.generating import USUAL, Size
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Game, Message
from diamondmine.protocol.requests import Configure, Create, Settings
from diamondmine.protocol.text import counted
from diamondmine.server.matches.catalog import NOT_A_KIND
from diamondmine.server.matches.hunt import HuntMatch, HuntSettings
from diamondmine.server.matches.limits import Limits
from diamondmine.server.matches.match import Match
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.settings import MineSettings
from diamondmine.server.matches.shares import Guest
from diamondmine.server.requests.connection import Connection
from diamondmine.server.requests.jobs import read_upload

_FIELDS = {"mine": fields(MineSettings), "wumpus": fields(HuntSettings)}
_SHORT_TEXT = 2048


def creator(connection: Connection, token: str | None) -> Guest | None:
    """Whose share a new match counts towards. Raises Refusal if it may not have one."""
    if connection.lobby.check_owner(token):
        return None
    if connection.lobby.locked:
        raise Refusal("forbidden", "This server is locked: only its owner may create matches.")
    return connection.guest


def create(connection: Connection, request: Create) -> Message | None:
    lobby, guest = connection.lobby, creator(connection, request.token)
    owner, facilities = guest is None, lobby.facilities

    def open_match(given: Message) -> Message:
        match: Match
        if request.game == "mine":
            given.setdefault("maze", lobby.catalog.mazes.get(mazes.DEFAULT_MAZE, owner))
            mine = MineSettings(**given)
            check_limits(lobby.limits, given, owner)
            facilities.shares.make_room(guest, mine.demand())
            title = request.title or "Diamond Mine"
            match = MineMatch(facilities, lobby.next_name(), title, request.key, mine, guest)
        else:
            given.setdefault("caves", lobby.catalog.caves.get(mazes.DEFAULT_CAVES, owner))
            hunt = HuntSettings(**given)
            facilities.shares.make_room(guest, hunt.demand())
            name = lobby.next_name()
            title = request.title or f"Wumpus hunt {name.removeprefix('m')}"
            match = HuntMatch(facilities, name, title, request.key, hunt, guest)
        lobby.open(match)
        return {"match": match.name, "token": match.token, "watch_token": match.watch_token}

    return _with_settings(connection, request, request.game, owner, open_match)


def configure(connection: Connection, match: Match, request: Configure) -> Message | None:
    lobby = connection.lobby
    owner = lobby.is_owner(request.token)

    def change(given: Message) -> Message:
        # The match may have gone while its maze was being read.
        lobby.find(match.name).catch_up()
        if isinstance(match, MineMatch):
            if "maze" in given:
                given.setdefault("miners", 0)
            mine = replace(match.settings, **given)
            check_limits(lobby.limits, given, owner)
            match.configure(mine, given.keys(), owner)
        elif isinstance(match, HuntMatch):
            match.configure(replace(match.settings, **given), "seed" in given, owner)
        return {}

    return _with_settings(connection, request, match.game, owner, change)


def check_limits(limits: Limits, given: Message, owner: bool) -> None:
    """Those on one match."""
    who = "This server allows" if owner else "A guest may have"
    maze: mazes.Maze | None = given.get("maze")
    if maze and maze.width * maze.height > (most := limits.of("maze_cells", owner)):
        size = f"{maze.width}x{maze.height}"
        raise Refusal("limit", f"The maze is {size}. {who} at most {most:,} cells.")
    if given.get("miners", 0) > (most := limits.of("miners", owner)):
        raise Refusal("limit", f"{who} at most {counted(most, 'built-in miner')} in a match.")


def _with_settings(
    connection: Connection,
    request: Settings,
    game: Game,
    owner: bool,
    then: Callable[[Message], Message],
) -> Message | None:
    """Calls `then` with the settings that were given, the maze or caves among them read."""
    field = "maze" if game == "mine" else "caves"
    values = ((name, getattr(request, name)) for name in Settings.__struct_fields__)
    given = {name: value for name, value in values if name != "id" and value is not None}
    size = Size(*(given.pop(name, None) for name in Size._fields))
    if size != USUAL and "maze" not in given:
        raise Refusal("bad_request", NOT_A_KIND)
    sources = [name for name in (field, f"{field}_text", f"{field}_bytes") if name in given]
    for name in given:
        if name not in sources and not any(name == known.name for known in _FIELDS[game]):
            raise Refusal("bad_request", f"{name} is not a setting of the game {game}.")
    if len(sources) > 1:
        raise Refusal("bad_request", f"Give {sources[0]} or {sources[1]}, not both.")
    if request.seed == "random":
        given["seed"] = None

    def finish(read: tuple[Message, tuple[str, ...]]) -> Message:
        return {"ok": True, **then(given | read[0]), "warnings": read[1]}

    if not sources:
        return finish(({}, ()))
    source = given.pop(sources[0])
    if sources == [field]:
        given["upload_bytes"] = 0
        return finish(connection.lobby.catalog.choose(game, source, owner, size))
    weight = 0 if len(source) <= _SHORT_TEXT else 1 + len(source) // 2**17
    job = partial(read_upload, game, source, sources[0])
    return connection.lobby.jobs.run(connection, job, finish, weight, owner)
