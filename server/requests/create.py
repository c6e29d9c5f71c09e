"""Turns the settings of `create` and `configure` into a match, or into a change of one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from diamondmine import mazes
from diamondmine.mazes.maze import Maze
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Game, Message
from diamondmine.protocol.requests import Configure, Create, Settings
from diamondmine.protocol.text import counted
from diamondmine.server.matches.hunt import HuntMatch, HuntSettings
from diamondmine.server.matches.match import Match
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.settings import MineSettings
from diamondmine.server.requests.jobs import read_text, run_job

if TYPE_CHECKING:
    from diamondmine.server.matches.lobby import Lobby
    from diamondmine.server.requests.connection import Connection

_HUNT_FIELDS = {"caves", "caves_text", "show_grenades"}
_SHORT_TEXT = 2048


def create(connection: Connection, request: Create) -> Message | None:
    lobby = connection.lobby
    owner = lobby.check_owner(request.token)
    if lobby.locked and not owner:
        raise Refusal("forbidden", "This server is locked: only its owner may create matches.")

    def open_match(given: Message) -> Message:
        most = lobby.limits.of("matches", owner)
        if len(lobby.matches) >= most:
            raise Refusal("limit", f"The server has its limit of {most:,} matches. Try later.")
        match: Match
        if request.game == "mine":
            given.setdefault("maze", lobby.catalog.mazes.get(mazes.DEFAULT_MAZE, owner))
            settings = MineSettings(**given)
            check_limits(lobby, None, given, owner)
            title = request.title or "Diamond Mine"
            match = MineMatch(lobby, lobby.next_name(), title, request.key, settings)
        else:
            given.setdefault("caves", lobby.catalog.caves.get(mazes.DEFAULT_CAVES, owner))
            title = request.title or "Hunt the Wumpus"
            match = HuntMatch(lobby, lobby.next_name(), title, request.key, HuntSettings(**given))
        match.open()
        tokens = {"token": match.token, "watch_token": match.watch_token}
        return {"ok": True, "match": match.name, **tokens}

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
            settings = replace(match.settings, **given)
            check_limits(lobby, match.name, given, owner)
            match.configure(settings, given.keys())
        elif isinstance(match, HuntMatch):
            match.configure(replace(match.settings, **given), reseed="seed" in given)
        return {"ok": True}

    return _with_settings(connection, request, match.game, owner, change)


def check_limits(lobby: Lobby, match: str | None, given: Message, owner: bool) -> None:
    limits, who = lobby.limits, "This server allows" if owner else "A guest may have"
    maze: Maze | None = given.get("maze")
    if maze and maze.width * maze.height > (most := limits.of("maze_cells", owner)):
        size = f"{maze.width}x{maze.height}"
        raise Refusal("limit", f"The maze is {size}. {who} at most {most:,} cells.")
    if miners := given.get("miners"):
        if miners > (most := limits.of("miners", owner)):
            raise Refusal("limit", f"{who} at most {counted(most, 'built-in miner')} in a match.")
        others = [count for name, count in lobby.crews.items() if name != match]
        if len(others) >= limits.crews or sum(others) + miners > limits.all_miners:
            raise Refusal("limit", "The server has its limit of built-in miners. Try later.")


def _with_settings(
    connection: Connection,
    request: Settings,
    game: Game,
    owner: bool,
    then: Callable[[Message], Message],
) -> Message | None:
    """Calls `then` with the settings that were given, the maze or caves among them read."""
    given: dict[str, Any] = {}
    for name in Settings.__struct_fields__:
        if name != "id" and (value := getattr(request, name)) is not None:
            if name != "seed" and (name in _HUNT_FIELDS) != (game == "wumpus"):
                raise Refusal("bad_request", f"{name} is not a setting of the game {game}.")
            given[name] = value
    catalog = connection.lobby.catalog
    field = "maze" if game == "mine" else "caves"
    text = given.pop(f"{field}_text", None)
    if text is not None and field in given:
        raise Refusal("bad_request", f"Give {field} or {field}_text, not both.")
    if game == "mine" and (text is not None or field in given):
        given["secret"] = request.maze in catalog.mazes.secret
    if text is None:
        if field in given:
            offer = catalog.mazes if game == "mine" else catalog.caves
            given[field] = offer.get(given[field], owner)
        return then(given)
    weight = 0 if len(text) <= _SHORT_TEXT else 1 + len(text) // 2**17
    job = partial(read_text, game, text)
    return run_job(connection, job, lambda content: then(given | {field: content}), weight)
