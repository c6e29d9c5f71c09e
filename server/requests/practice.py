"""The workshop's requests: a mine kept for one bot, and the points for its games."""

from dataclasses import replace
from functools import partial

from diamondmine import mazes
from diamondmine.mazes.generating import Size
from diamondmine.protocol import requests
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import Request
from diamondmine.protocol.text import plain, unique
from diamondmine.server.assignments.parts import Part, skill_parts
from diamondmine.server.assignments.scoring import scored, task_words
from diamondmine.server.games.placement import roomy_maze
from diamondmine.server.games.terms import TEAM, Terms
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.settings import Party, lined_up
from diamondmine.server.requests.connection import Connection
from diamondmine.server.requests.create import check_limits, creator
from diamondmine.server.requests.ops import Handler
from diamondmine.server.tokens import fresh_seed, new_secret

# An assignment's title and parts.
Assignment = tuple[str, list[Part]]


def practice_handlers(assignment: Assignment | None) -> dict[type[Request], Handler]:
    title, parts = assignment or (None, skill_parts())
    public = [part for part in parts if not part.hidden]
    listing = {
        "ok": True,
        "assignment": title,
        "hidden_points": plain(sum(part.points for part in parts if part.hidden)),
        "parts": [
            {
                "name": part.name,
                "out_of": plain(part.points),
                "task": part.fields.get("task") or task_words(part),
                "advice": part.advice,
                "seeds": [seed for _, seed in part.games],
            }
            for part in public
        ],
    }
    return {
        requests.Parts: lambda *_: listing,
        requests.Practice: partial(_practice, public),
        requests.Points: partial(_points, public),
    }


def _practice(parts: list[Part], connection: Connection, request: requests.Practice) -> Message:
    lobby, guest = connection.lobby, creator(connection, request.token)
    if request.part is None:
        terms = _asked_terms(connection, request, guest is None)
    else:
        games = _named(parts, request.part).games.values()
        found = next((game for game in games if request.seed in (None, game.seed)), None)
        if not isinstance(found, Terms):
            raise Refusal("bad_request", "This part has no game with that seed.")
        terms = found
    lineup = [Party(TEAM, terms.miners, key := new_secret())]
    for rival in request.rivals if request.part is None else ():
        team = unique(rival, [party.team for party in lineup])
        lineup.append(Party(team, terms.miners, strategy=rival))
    settings = replace(lined_up(terms, tuple(lineup)), practice=True)
    if request.part is None:
        check_limits(
            lobby.limits, {"maze": terms.maze, "miners": terms.miners * len(lineup)}, guest is None
        )
    lobby.turns.make_room(guest, settings.demand(), lobby.clock.seconds())
    match = MineMatch(lobby.facilities, lobby.next_name(), "Practice", None, settings, guest)
    lobby.open(match)
    seats = {"key": key, "team": TEAM, "miners": terms.miners, "seed": terms.seed}
    return {"ok": True, "match": match.name, "token": match.token, **seats}


def _asked_terms(connection: Connection, request: requests.Practice, owner: bool) -> Terms:
    seed = fresh_seed() if request.seed is None else request.seed
    size = Size(request.width, request.height, request.diamonds)
    chosen, _ = connection.lobby.catalog.choose(
        "mine", request.maze or mazes.DEFAULT_MAZE, owner, size
    )
    try:
        maze = (
            roomy_maze(chosen["kind"], seed, request.miners, size)
            if chosen["kind"]
            else chosen["maze"]
        )
    except mazes.MazeError as error:
        raise Refusal("bad_maze", str(error)) from None
    return Terms(maze, seed, request.miners, request.minutes)


def _points(parts: list[Part], connection: Connection, request: requests.Points) -> Message:
    part = _named(parts, request.part)
    if len(request.games) != len(part.games):
        raise Refusal("bad_request", f"This part needs the figures of {len(part.games)} games.")
    points, shares, reason = scored(part, request.games)  # type: ignore[arg-type]
    return {"ok": True, "points": plain(points), "shares": shares, "reason": reason}


def _named(parts: list[Part], name: str) -> Part:
    if part := next((part for part in parts if part.name == name), None):
        return part
    raise Refusal("bad_request", "There is no such part. The parts request names them.")
