"""What each request does: who may ask, and which part of the server answers."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from msgspec import Raw

from diamondmine.mazes import KINDS
from diamondmine.protocol import (
    LARGE_REQUEST,
    PROTOCOL_VERSION,
    RELEASE,
    RULES_VERSION,
    SMALL_REQUEST,
    STRATEGIES,
    requests,
)
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import FRAMES
from diamondmine.protocol.ladder import HEAT_PREFIX
from diamondmine.protocol.recording import Header
from diamondmine.protocol.replies import Explanation, Message
from diamondmine.protocol.requests import About, Configure, Join, Play, Request
from diamondmine.server.games.journal import Journal
from diamondmine.server.matches.hunt import HuntMatch
from diamondmine.server.matches.match import Match
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.recorder import FinishedRound
from diamondmine.server.matches.seat import Host
from diamondmine.server.requests import create
from diamondmine.server.requests.connection import Connection
from diamondmine.server.requests.jobs import encoded_race, explained_round, recording_text
from diamondmine.server.tokens import fresh_seed, same

log = logging.getLogger(__name__)

# It gives the reply, or None if the request is answered through a hold. It raises Refusal.
Handler = Callable[[Connection, Any], Message | None]

_NOT_SEATED = Refusal("not_seated", "This connection has no seat. Join a match first.")
_SHORT_WALK = 2000
_MAX_SEEN = 10_000


class Ops:
    """`more` has the handlers of the workshop's requests, and of a ladder's and a class's."""

    def __init__(self, more: Mapping[type[Request], Handler] | None = None) -> None:
        self._has_ladder = requests.Enrol in (more or {})
        self._has_class = requests.Class in (more or {})
        in_class = (
            kind for kind in requests.REQUESTS.values() if issubclass(kind, requests.InClass)
        )
        no_kept_bots = _no_ladder if self._has_class else _no_class
        self._general: dict[type[Request], Handler] = {
            **_GENERAL,
            **dict.fromkeys(requests.OnLadder.__subclasses__(), _no_ladder),
            **dict.fromkeys(in_class, _no_class),
            **dict.fromkeys(requests.AboutKept.__subclasses__(), no_kept_bots),
            **dict.fromkeys(requests.AboutParts.__subclasses__(), _no_workshop),
            **dict.fromkeys((requests.Compile, requests.Compare), _no_workshop),
            requests.Hello: self._hello,
            **(more or {}),
        }

    def perform(self, connection: Connection, request: Request) -> Message | None:
        host: Host | None = None
        try:
            if isinstance(request, Play):
                seat = connection.seat
                if seat is None:
                    return (connection.unseated or _NOT_SEATED).reply()
                host = seat.match
                return host.play(seat, request)
            if not isinstance(request, About | Configure | Join):
                return self._general[type(request)](connection, request)
            if type(request) in self._general and request.match.startswith(HEAT_PREFIX):
                # A heat's recording outlasts its match.
                return self._general[type(request)](connection, request)
            host = match = connection.lobby.find(request.match)
            match.catch_up()
            if type(request) in _OPEN:
                return _OPEN[type(request)](connection, match, request)
            assert not isinstance(request, Join)
            if not connection.lobby.controls(request.token, match):
                raise Refusal("forbidden", "This takes the match's token, or the server's.")
            return _control(connection, match, request)
        except Refusal:
            raise
        except Exception:
            if host is None:
                raise
            host.fail()
            connection.reject(Refusal("internal", "A fault in the server ended the match."))
            return None

    def _hello(self, connection: Connection, request: requests.Hello) -> Message:
        connection.greeted, lobby = True, connection.lobby
        sizes = {"request_bytes": LARGE_REQUEST, "seated_request_bytes": SMALL_REQUEST}
        return {
            "ok": True,
            "protocol": PROTOCOL_VERSION,
            "server": RELEASE,
            "rules": RULES_VERSION,
            "ops": list(requests.REQUESTS),
            "limits": sizes | asdict(lobby.limits),
            "instance": lobby.instance,
            "address": lobby.address(),
            "public_url": lobby.public_url,
            "workshop": lobby.workshop(),
            "locked": lobby.locked,
            "password": bool(lobby.password),
            "ladder": self._has_ladder,
            "classroom": self._has_class,
        }


def _no_ladder(connection: Connection, request: Request) -> None:
    raise Refusal("no_ladder", "This server has no ladder. Its owner can add --ladder DIR.")


def _no_class(connection: Connection, request: Request) -> None:
    raise Refusal("no_class", "This server has no class. Its owner can add --class DIR.")


def _no_workshop(connection: Connection, request: Request) -> None:
    raise Refusal("bad_state", "This is one game of the arena. Only mine-server has a workshop.")


def _pulse(connection: Connection, request: requests.Pulse) -> Message:
    connection.send_pulses(request.ms / 1000)
    return {"ok": True}


def _list(connection: Connection, request: requests.List) -> Message:
    lobby = connection.lobby
    owner = lobby.check_owner(request.token)
    return {
        "ok": True,
        "matches": [match.listing() for match in lobby.matches.values()],
        "mazes": lobby.catalog.mazes.names(owner),
        "kinds": list(KINDS),
        "caves": lobby.catalog.caves.names(owner),
        "strategies": list(STRATEGIES),
        "may_create": owner or not lobby.locked,
    }


def _leave(connection: Connection, request: requests.Leave) -> Message:
    if (seat := connection.seat) is None:
        return _NOT_SEATED.reply()
    seat.match.leave(seat)
    return {"ok": True}


def _unwatch(connection: Connection, request: requests.Unwatch | None = None) -> Message:
    if connection.watching:
        connection.watching.unwatch(connection)
    return {"ok": True}


def _walk(connection: Connection, request: requests.Walk) -> Message | None:
    lobby = connection.lobby
    owner = lobby.check_owner(request.token)
    most = lobby.limits.of("walk_steps", owner)
    steps = request.steps * len(request.walkers)
    if steps > most:
        raise Refusal("limit", f"The walkers may take {most:,} steps in all, not {steps:,}.")
    seed = fresh_seed() if request.seed is None else request.seed
    job = partial(encoded_race, request, seed, as_json=connection.encoding is not FRAMES)
    weight = 0 if steps <= _SHORT_WALK else 1 + steps // 50_000
    return lobby.jobs.run(
        connection, job, lambda it: {"ok": True, "result": Raw(it)}, weight, owner
    )


def _qr(connection: Connection, request: requests.QR) -> Message:
    import segno

    # Choosing the best of the eight masks would take most of the time.
    matrix = segno.make_qr(request.text, error="L", mask=2).matrix
    return {"ok": True, "rows": ["".join(".#"[cell] for cell in row) for row in matrix]}


def _shutdown(connection: Connection, request: requests.Shutdown) -> None:
    if not connection.lobby.is_owner(request.token):
        raise Refusal("forbidden", "Shutting down takes the server's token.")
    log.info("the owner asked for a shutdown")
    connection.answer({"ok": True})
    connection.lobby.on_shutdown()


def _join(connection: Connection, match: Match, request: Join) -> Message | None:
    if connection.seat:
        raise Refusal("bad_state", "This connection has a seat. Leave it, or connect again.")
    if request.resume is None:
        reply = match.join(connection, request)
    else:
        reply = match.resume(connection, request.resume)
    match.changed()
    return reply


def _check_sight(connection: Connection, match: Match, token: str | None) -> None:
    if token is not None:
        if not connection.lobby.opens(token, match):
            raise Refusal("forbidden", "This token is not the match's, nor the server's.")
    elif match.sealed:
        raise Refusal("forbidden", "This match is sealed. Looking at it takes a token.")
    elif connection.seat:
        raise Refusal("forbidden", "A seated connection needs a token to look at a match.")


def _snapshot(connection: Connection, match: Match, request: About) -> Message:
    _check_sight(connection, match, request.token)
    owner = connection.lobby.controls(request.token, match)
    reply = {"ok": True, "view": match.view(), "owner": owner}
    if owner:
        assert isinstance(match, MineMatch | HuntMatch)
        reply.update(watch_token=match.watch_token, key=match.key, seed=match.settings.seed)
        if isinstance(match, MineMatch):
            reply["starts"] = match.mine.maze.starts[: connection.lobby.limits.players]
    return reply


def _watch(connection: Connection, match: Match, request: requests.Watch) -> Message:
    reply = _snapshot(connection, match, request)
    _unwatch(connection)
    connection.watch_token = request.token is not None
    match.watch(connection)
    return reply


def _seen(connection: Connection, match: Match, request: requests.Seen) -> Message:
    _check_sight(connection, match, request.token)
    mine = _as_mine(match).mine
    if request.player not in mine.miners:
        raise Refusal("bad_request", f"The field player is wrong: there is no {request.player}.")
    cells = mine.seen(mine.miners[request.player], request.since, _MAX_SEEN)
    return {"ok": True, "round": match.round, "cells": cells}


def _last_round(match: Match) -> FinishedRound:
    if (played := _as_mine(match).recorder.finished) is None:
        raise Refusal("bad_state", "No round of this match has ended yet.")
    return played


def _from_journal(
    connection: Connection,
    played: FinishedRound,
    token: str | None,
    work: Callable[[Header, Journal], Any],
    then: Callable[[Any], Message],
) -> Message | None:
    if played.journal is None:
        raise Refusal("limit", "The round was too long to keep. Run the server with --record.")
    job, lobby = partial(work, played.header, played.journal), connection.lobby
    weight = 1 + len(played.journal) // 50_000
    return lobby.jobs.run(connection, job, then, weight, lobby.is_owner(token))


def _explain(connection: Connection, match: Match, request: requests.Explain) -> Message | None:
    _check_sight(connection, match, request.token)
    played = _last_round(match)

    def keep(explanation: Explanation) -> Message:
        played.explanation = explanation
        return {"ok": True, **explanation}

    if played.explanation:
        return keep(played.explanation)
    return _from_journal(connection, played, request.token, explained_round, keep)


def _recording(connection: Connection, match: Match, request: requests.Recording) -> Message | None:
    lobby, played = connection.lobby, _last_round(match)
    if not lobby.opens(request.token, match):
        secret = request.resume or (connection.seat.secret if connection.seat else None)
        if played.sealed or match.sealed:
            raise Refusal("forbidden", "This match is sealed. Its recording takes a token.")
        if not any(same(secret, known) for known in played.secrets):
            raise Refusal("forbidden", "A recording takes a token, or a player's resume secret.")

    def keep(text: str) -> Message:
        played.text = text
        match.note_demand()
        return {"ok": True, "recording": text}

    if played.text:
        return keep(played.text)
    return _from_journal(connection, played, request.token, recording_text, keep)


def _control(connection: Connection, match: Match, request: About | Configure) -> Message | None:
    match request:
        case Configure():
            return create.configure(connection, match, request)
        case requests.Close():
            match.close("Its owner closed it.")
        case requests.Kick(player=player):
            seat = next((seat for seat in match.seats if seat.player == player), None)
            if seat is None:
                raise Refusal("bad_request", f"The field player is wrong: {player} has no seat.")
            why = "The match's owner kicked it."
            match.unseat(seat, why, Refusal("removed", f"This player was removed. {why}"))
        case requests.Start():
            _as_mine(match).start(connection)
            return None
        case requests.Pause():
            _as_mine(match).pause()
        case requests.Continue():
            _as_mine(match).carry_on()
        case requests.Step():
            _as_mine(match).step()
        case requests.Stop():
            _as_mine(match).stop()
    return {"ok": True}


def _as_mine(match: Match) -> MineMatch:
    if not isinstance(match, MineMatch):
        raise Refusal("bad_state", "This is a hunt, and that request is for a mine.")
    return match


_GENERAL: dict[type[Request], Handler] = {
    requests.Pulse: _pulse,
    requests.List: _list,
    requests.Create: create.create,
    requests.Leave: _leave,
    requests.Unwatch: _unwatch,
    requests.Walk: _walk,
    requests.QR: _qr,
    requests.Shutdown: _shutdown,
}
# The requests about a match that do not take its owner.
_OPEN: dict[type[Request], Callable[[Connection, Match, Any], Message | None]] = {
    Join: _join,
    requests.Snapshot: _snapshot,
    requests.Watch: _watch,
    requests.Seen: _seen,
    requests.Result: lambda connection, match, _: match.await_result(connection),
    requests.Recording: _recording,
    requests.Explain: _explain,
}
