"""What each request does: who may ask, and which part of the server answers."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec import Raw

from diamondmine.protocol import PROTOCOL_VERSION, RELEASE, RULES_VERSION, STRATEGIES, requests
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import FRAMES, LARGE_REQUEST, SMALL_REQUEST
from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import About, Configure, Join, Play, Request
from diamondmine.server.matches.match import Match
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.requests import create
from diamondmine.server.requests.jobs import encoded_race, recording_text, run_job
from diamondmine.server.tokens import fresh_seed, same

if TYPE_CHECKING:
    from diamondmine.server.matches.lobby import Lobby
    from diamondmine.server.requests.connection import Connection

log = logging.getLogger(__name__)

_HELLO = f'{{"op":"hello","protocol":{PROTOCOL_VERSION}}}'
_NOT_SEATED = Refusal("not_seated", "This connection has no seat. Join a match first.")
_SHORT_WALK = 2000
_MAX_SEEN = 10_000


def perform(connection: Connection, request: Request) -> Message | None:
    """The reply, or None if the request is answered through a hold. Raises Refusal."""
    match = None
    try:
        if isinstance(request, Play):
            seat = connection.seat
            if seat is None:
                return (connection.unseated or _NOT_SEATED).reply()
            match = seat.match
            return match.play(seat, request)
        if not isinstance(request, About | Configure | Join):
            return _GENERAL[type(request)](connection, request)
        match = connection.lobby.find(request.match)
        match.catch_up()
        if type(request) in _OPEN:
            return _OPEN[type(request)](connection, match, request)
        assert not isinstance(request, Join)
        if not match.is_controlled_by(request.token):
            raise Refusal("forbidden", "This takes the match's token, or the server's.")
        return _control(connection, match, request)
    except Refusal:
        raise
    except Exception:
        if match is None:
            raise
        match.fail()
        connection.reject(Refusal("internal", "A fault in the server ended the match."))
        return None


def check_greeting(lobby: Lobby, fields: Message) -> None:
    """The checks that come ahead of any other."""
    if fields.get("op") != "hello":
        raise Refusal("hello_first", f"Say hello first: {_HELLO}.")
    version, password = fields.get("protocol"), fields.get("password")
    if type(version) is not int or version != PROTOCOL_VERSION:
        cure = f"Connect again, and send {_HELLO}"
        raise Refusal("bad_version", f"This server speaks protocol {PROTOCOL_VERSION}. {cure}.")
    if lobby.password and not (isinstance(password, str) and same(password, lobby.password)):
        cause = "This server needs a password" if password is None else "The password is wrong"
        raise Refusal("bad_password", f"{cause}. Ask the server's owner for it.")


def _hello(connection: Connection, request: requests.Hello) -> Message:
    connection.greeted = True
    sizes = {"request_bytes": LARGE_REQUEST, "seated_request_bytes": SMALL_REQUEST}
    return {
        "ok": True,
        "protocol": PROTOCOL_VERSION,
        "server": RELEASE,
        "rules": RULES_VERSION,
        "ops": list(requests.REQUESTS),
        "limits": sizes | asdict(connection.lobby.limits),
    }


def _list(connection: Connection, request: requests.List) -> Message:
    lobby = connection.lobby
    owner = lobby.check_owner(request.token)
    return {
        "ok": True,
        "matches": [match.listing() for match in lobby.matches.values()],
        "mazes": lobby.catalog.mazes.names(owner),
        "caves": lobby.catalog.caves.names(owner),
        "strategies": list(STRATEGIES),
    }


def _leave(connection: Connection, request: requests.Leave) -> Message:
    if (seat := connection.seat) is None:
        return _NOT_SEATED.reply()
    seat.match.guarded(seat.match.catch_up)
    seat.match.guarded(seat.match.unseat, seat, "It gave up its seat with leave.", None)
    return {"ok": True}


def _unwatch(connection: Connection, request: requests.Unwatch | None = None) -> Message:
    if match := connection.watching:
        match.spectators.release(connection)
        match.changed()
    return {"ok": True}


def _walk(connection: Connection, request: requests.Walk) -> Message | None:
    lobby = connection.lobby
    most = lobby.limits.of("walk_steps", lobby.check_owner(request.token))
    steps = request.steps * len(request.walkers)
    if steps > most:
        raise Refusal("limit", f"The walkers may take {most:,} steps in all, not {steps:,}.")
    seed = fresh_seed() if request.seed is None else request.seed
    job = partial(encoded_race, request, seed, as_json=connection.encoding is not FRAMES)
    weight = 0 if steps <= _SHORT_WALK else 1 + steps // 50_000
    return run_job(connection, job, lambda result: {"ok": True, "result": Raw(result)}, weight)


def _shutdown(connection: Connection, request: requests.Shutdown) -> None:
    if not connection.lobby.is_owner(request.token):
        raise Refusal("forbidden", "Shutting down takes the server's token.")
    log.info("the owner asked for a shutdown")
    connection.answer({"ok": True})
    connection.lobby.on_shutdown()


def _join(connection: Connection, match: Match, request: Join) -> Message:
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
        if not match.is_opened_by(token):
            raise Refusal("forbidden", "This token is not the match's, nor the server's.")
    elif match.sealed:
        raise Refusal("forbidden", "This match is sealed. Looking at it takes a token.")
    elif connection.seat:
        raise Refusal("forbidden", "A seated connection needs a token to look at a match.")


def _snapshot(connection: Connection, match: Match, request: About) -> Message:
    _check_sight(connection, match, request.token)
    reply = {"ok": True, "view": match.view(), "owner": match.is_controlled_by(request.token)}
    if reply["owner"]:
        reply["watch_token"] = match.watch_token
        if isinstance(match, MineMatch):
            reply["starts"] = match.settings.maze.starts[: connection.lobby.limits.players]
    return reply


def _watch(connection: Connection, match: Match, request: requests.Watch) -> Message:
    reply = _snapshot(connection, match, request)
    _unwatch(connection)
    connection.watch_token = request.token is not None
    match.spectators.admit(connection)
    match.changed()
    return reply


def _seen(connection: Connection, match: Match, request: requests.Seen) -> Message:
    _check_sight(connection, match, request.token)
    mine = _as_mine(match).mine
    if request.player not in mine.miners:
        raise Refusal("bad_request", f"The field player is wrong: there is no {request.player}.")
    cells = mine.seen(mine.miners[request.player], request.since, _MAX_SEEN)
    return {"ok": True, "round": match.round, "cells": cells}


def _recording(connection: Connection, match: Match, request: requests.Recording) -> Message | None:
    played = _as_mine(match).recorder.finished
    if played is None:
        raise Refusal("bad_state", "No round of this match has ended yet.")
    if not match.is_opened_by(request.token):
        secret = request.resume or (connection.seat.secret if connection.seat else None)
        if played.sealed or match.sealed:
            raise Refusal("forbidden", "This match is sealed. Its recording takes a token.")
        if not any(same(secret, known) for known in played.secrets):
            raise Refusal("forbidden", "A recording takes a token, or a player's resume secret.")
    if played.journal is None:
        raise Refusal("limit", "The round was too long to keep. Run the server with --record.")

    def keep(text: str) -> Message:
        played.text = text
        return {"ok": True, "recording": text}

    if played.text:
        return keep(played.text)
    job = partial(recording_text, played.header, played.journal)
    return run_job(connection, job, keep, weight=1 + len(played.journal) // 50_000)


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


_GENERAL: dict[type[Request], Callable[[Connection, Any], Message | None]] = {
    requests.Hello: _hello,
    requests.List: _list,
    requests.Create: create.create,
    requests.Leave: _leave,
    requests.Unwatch: _unwatch,
    requests.Walk: _walk,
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
}
