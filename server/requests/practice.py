"""The workshop's requests: a game kept for one bot, its points, and whether a change helped."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, get_args

from diamondmine import mazes
from diamondmine.mazes.generating import Size
from diamondmine.protocol import requests
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Game, Message
from diamondmine.protocol.requests import AboutParts, Request
from diamondmine.protocol.text import plain, unique
from diamondmine.server.assignments.lessons import ALL_LESSONS, Lesson, for_the_workshop
from diamondmine.server.assignments.parts import Part, skill_parts
from diamondmine.server.assignments.scoring import scored, task_words
from diamondmine.server.games.placement import roomy_maze
from diamondmine.server.games.sequential import SequentialTest
from diamondmine.server.games.terms import TEAM, Series, Terms
from diamondmine.server.games.wumpus import most_actions
from diamondmine.server.matches.hunt import HuntMatch, HuntSettings
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.settings import Party, lined_up
from diamondmine.server.matches.shares import Guest
from diamondmine.server.requests.compiling import compile_source
from diamondmine.server.requests.connection import Connection
from diamondmine.server.requests.create import check_limits, creator
from diamondmine.server.requests.ops import Handler
from diamondmine.server.tokens import fresh_seed, new_secret

# An assignment's title and parts.
Assignment = tuple[str, list[Part]]

# How many hunts a practice has, unless it is a part.
_HUNTS = 50
# A comparison of more different numbers is too slow to be worked out between two requests.
_FEW_DIFFERENCES = 4


class _Offer(NamedTuple):
    """An assignment, or with no title the skills."""

    title: str | None
    parts: list[Part]

    @property
    def public(self) -> list[Part]:
        return [part for part in self.parts if not part.hidden]

    def named(self, name: str) -> Part:
        if part := next((part for part in self.public if part.name == name), None):
            return part
        raise Refusal("bad_request", "There is no such part. The parts request names them.")


def practice_handlers(assignment: Assignment | None) -> dict[type[Request], Handler]:
    skills = {game: _Offer(None, skill_parts(game)) for game in get_args(Game)}

    def with_offer(
        handler: Callable[[_Offer, Connection, Any], Message],
        connection: Connection,
        request: AboutParts,
    ) -> Message:
        if assignment and request.game == "mine" and not request.skills:
            return handler(_Offer(*assignment), connection, request)
        return handler(skills[request.game], connection, request)

    return {
        requests.Parts: partial(with_offer, _parts),
        requests.Practice: partial(with_offer, _practice),
        requests.Points: partial(with_offer, _points),
        requests.Compile: compile_source,
        requests.Compare: _compare,
    }


def _parts(offer: _Offer, connection: Connection, request: requests.Parts) -> Message:
    return {
        "ok": True,
        "assignment": offer.title,
        "hidden_points": plain(sum(part.points for part in offer.parts if part.hidden)),
        "parts": [
            {
                "name": part.name,
                "out_of": plain(part.points),
                "task": part.fields.get("task") or task_words(part),
                "advice": part.advice,
                "hint": for_the_workshop(part.advice),
                "seeds": [seed for _, seed in part.games],
                "lesson": _lesson(part.name) if offer.title is None else None,
            }
            for part in offer.public
        ],
    }


def _lesson(name: str) -> Message:
    lesson = ALL_LESSONS[name]
    rows = lesson.picture.split() if isinstance(lesson, Lesson) else []
    return {"brief": lesson.brief, "basic": lesson.basic, "rows": rows}


def _practice(offer: _Offer, connection: Connection, request: requests.Practice) -> Message:
    guest = creator(connection, request.token)
    seed = fresh_seed() if request.seed is None else request.seed
    if request.part is not None:
        games = offer.named(request.part).games.values()
        found = next((game for game in games if request.seed in (None, game.seed)), None)
        if found is None:
            raise Refusal("bad_request", "This part has no game with that seed.")
        if isinstance(found, Series):
            return _open_hunts(connection, guest, found)
        return _open_mine(connection, guest, found, (), None)
    if request.game == "wumpus":
        caves = connection.lobby.catalog.caves.get(mazes.DEFAULT_CAVES, guest is None)
        return _open_hunts(connection, guest, Series(caves, seed, _HUNTS))
    terms, size = _asked_terms(connection, request, seed, guest is None)
    miners = terms.miners * (1 + len(request.rivals))
    check_limits(connection.lobby.limits, {"maze": terms.maze, "miners": miners}, guest is None)
    return _open_mine(connection, guest, terms, request.rivals, size)


def _open_mine(
    connection: Connection,
    guest: Guest | None,
    terms: Terms,
    rivals: tuple[str, ...],
    size: Size | None,
) -> Message:
    lobby = connection.lobby
    key = new_secret()
    lineup = [Party(TEAM, terms.miners, key)]
    for rival in rivals:
        team = unique(rival, [party.team for party in lineup])
        lineup.append(Party(team, terms.miners, strategy=rival))
    settings = replace(lined_up(terms, tuple(lineup)), practice=True)
    lobby.turns.make_room(guest, settings.demand(), lobby.clock.seconds())
    match = MineMatch(lobby.facilities, lobby.next_name(), "Practice", None, settings, guest)
    lobby.open(match)
    seats = {"key": key, "team": TEAM, "miners": terms.miners, "seed": terms.seed}
    call = {"ok": True, "match": match.name, "token": match.token}
    return {**call, **seats, "most_score": terms.most_score(size)}


def _open_hunts(connection: Connection, guest: Guest | None, series: Series) -> Message:
    lobby = connection.lobby
    key = new_secret()
    settings = HuntSettings(series.caves, seed=series.seed)
    lobby.turns.make_room(guest, settings.demand(), lobby.clock.seconds())
    match = HuntMatch(lobby.facilities, lobby.next_name(), "Practice", key, settings, guest)
    lobby.open(match)
    hunts = {"seed": series.seed, "hunts": series.games, "most_actions": most_actions(series.caves)}
    return {"ok": True, "match": match.name, "token": match.token, "key": key, **hunts}


def _asked_terms(
    connection: Connection, request: requests.Practice, seed: int, owner: bool
) -> tuple[Terms, Size | None]:
    """Returns the terms, and the size if their maze is a generated one."""
    size = Size(request.width, request.height, request.diamonds)
    chosen, _ = connection.lobby.catalog.choose(
        "mine", request.maze or mazes.DEFAULT_MAZE, owner, size
    )
    if not chosen["kind"]:
        return Terms(chosen["maze"], seed, request.miners, request.minutes), None
    try:
        maze = roomy_maze(chosen["kind"], seed, request.miners, size)
    except mazes.MazeError as error:
        raise Refusal("bad_maze", str(error)) from None
    return Terms(maze, seed, request.miners, request.minutes), size


def _points(offer: _Offer, connection: Connection, request: requests.Points) -> Message:
    part = offer.named(request.part)
    if len(request.games) != len(part.games):
        raise Refusal("bad_request", f"This part needs the figures of {len(part.games)} games.")
    if any(game is not None and part.goals.keys() - game.keys() for game in request.games):
        raise Refusal("bad_request", f"Each game of this part needs {' and '.join(part.goals)}.")
    points, shares, reason = scored(part, request.games)  # type: ignore[arg-type]
    return {"ok": True, "points": plain(points), "shares": shares, "reason": reason}


def _compare(connection: Connection, request: requests.Compare) -> Message | None:
    if max(map(abs, request.differences)) > request.most_score:
        raise Refusal("bad_request", "No difference may be further from 0 than most_score.")
    weight = int(len({*request.differences}) > _FEW_DIFFERENCES)
    work = partial(_tested, request.most_score, request.differences)
    return connection.lobby.jobs.run(connection, work, lambda reply: reply, weight)


def _tested(most_score: int, differences: list[int]) -> Message:
    test = SequentialTest(most_score)
    for difference in differences:
        test.add(difference)
    return {"ok": True, "verdict": test.verdict, "interval": test.interval}
