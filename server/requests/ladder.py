"""The ladder's requests: who may ask, and which of them wait for the disk or for a heat."""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from diamondmine.protocol import requests
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import Request
from diamondmine.server.ladder import history
from diamondmine.server.ladder.ladder import Ladder
from diamondmine.server.requests.connection import Connection
from diamondmine.server.requests.jobs import explained_file

log = logging.getLogger(__name__)


def ladder_handlers(
    ladder: Ladder,
) -> dict[type[Request], Callable[[Connection, Any], Message | None]]:
    return {kind: partial(handler, ladder) for kind, handler in _HANDLERS.items()}


def _from_disk(
    ladder: Ladder,
    connection: Connection,
    work: Callable[[], Mapping[str, object] | None],
    then: Callable[[], object] = lambda: None,
) -> None:
    """`work` gives the reply's fields, or a `job` that will. `then` follows if it succeeds."""

    def done(outcome: Callable[[], Any]) -> None:
        try:
            fields = outcome()
            then()
            if job := (fields or {}).get("job"):
                connection.lobby.jobs.run(connection, job, lambda it: {"ok": True, **it}, 1, False)
            else:
                connection.answer({"ok": True, **(fields or {})})
        except Exception as error:
            connection.reject(error)

    connection.working = True
    ladder.disk(work, done)


def _enrol(ladder: Ladder, connection: Connection, request: requests.Enrol) -> None:
    owner = connection.lobby.check_owner(request.token)
    if connection.lobby.locked and not owner:
        raise Refusal("forbidden", "This server is locked. Ask its owner to enrol you, for a key.")
    if not owner:
        ladder.check_share(connection.guest)

    def then() -> None:
        log.info("ladder: %r enrolled", request.name)
        ladder.enrolled.update(() if owner else (connection.guest, connection.guest.address))

    work = partial(ladder.store.enrol, request.name, ladder.rules.entrants)
    _from_disk(ladder, connection, work, then)


def _queue(ladder: Ladder, connection: Connection, request: requests.Queue) -> None:
    student = ladder.student_queueing_with(request.key)
    if student is None or student in ladder.entrants.by_student:
        return ladder.queue(connection, request.key, request.resume)

    def admitted(outcome: Callable[[], None]) -> None:
        connection.working = False
        try:
            outcome()
            if connection.input_ended:
                connection.close()
            elif not connection.closed:
                _queue(ladder, connection, request)
        except Exception as error:
            connection.reject(error)

    connection.working = True
    ladder.disk(partial(ladder.store.admit, student), admitted)


def _standings(ladder: Ladder, connection: Connection, request: requests.Standings) -> None:
    """Whoever has seen a heat end finds it on the board."""
    rating_queue, ended = ladder.rating_queue, set(ladder.rating_queue.unrated)

    def attempt() -> bool:
        if is_current := bool(rating_queue.notice) or ended.isdisjoint(rating_queue.unrated):
            connection.answer({"ok": True, **ladder.board()})
        return is_current

    connection.working = True
    ladder.hold(connection, attempt)


def _entrant(ladder: Ladder, connection: Connection, request: requests.Entrant) -> None:
    if (request.name is None) == (request.key is None):
        raise Refusal("bad_request", "entrant needs either the field name or the field key.")
    if request.key and (student := ladder.student_with(request.key)):
        career = partial(history.career_of_a_student, ladder.store, student)
        return _from_disk(ladder, connection, career)
    name = request.name or ladder.entrants.with_key(request.key or "").name
    _from_disk(ladder, connection, partial(history.career, ladder.store, name))


def _heats(ladder: Ladder, connection: Connection, request: requests.Heats) -> None:
    latest = partial(history.latest_heats, ladder.store, request.name, request.before)
    _from_disk(ladder, connection, latest)


def _heat(ladder: Ladder, connection: Connection, request: requests.Heat) -> None:
    if (request.heat is None) == (request.match is None):
        raise Refusal("bad_request", "heat needs either the field heat or the field match.")
    which, rating_queue = request.match or request.heat or 0, ladder.rating_queue

    def work() -> Message:
        return {"heat": history.heat(ladder.store, which)}

    def is_pending() -> bool:
        return which in ladder.running or which in rating_queue.unrated

    _when_settled(ladder, connection, request.match, is_pending, work)


def _recording(ladder: Ladder, connection: Connection, request: requests.About) -> None:
    """Or its explanation, which the worker makes from the file."""
    match, rating_queue = request.match, ladder.rating_queue
    if match in ladder.running:
        raise Refusal("forbidden", "This heat is sealed until it ends.")

    def work() -> Message:
        number = history.heat(ladder.store, match)["heat"]
        if isinstance(request, requests.Explain):
            return {"job": partial(explained_file, rating_queue.recordings.path(number))}
        return {"recording": rating_queue.recordings.text(number)}

    def is_pending() -> bool:
        rating_queue.hurry(match)
        return match in rating_queue.unrated or match in rating_queue.unpacked

    _when_settled(ladder, connection, match, is_pending, work)


def _when_settled(
    ladder: Ladder,
    connection: Connection,
    match: str | None,
    is_pending: Callable[[], bool],
    work: Callable[[], Message],
) -> None:
    def attempt() -> bool:
        if match in ladder.voids:
            connection.refuse("stopped", f"The heat is rated for nobody. {ladder.voids[match]}")
        elif not is_pending():
            _from_disk(ladder, connection, work)
        elif ladder.rating_queue.notice and match not in ladder.running:
            connection.refuse("limit", ladder.rating_queue.notice)
        else:
            return False
        return True

    ladder.hold(connection, attempt)


def _rename(ladder: Ladder, connection: Connection, request: requests.Rename) -> None:
    if (request.name is None) == (request.key is None):
        raise Refusal("bad_request", "rename needs either the field name or the field key.")
    if request.key is not None:
        return _choose_name(ladder, connection, request.key, request.to)
    connection.lobby.require_owner(request.token)
    work = partial(ladder.store.rename, request.name or "", request.to)
    note = partial(log.info, "ladder: %r is now %r", request.name, request.to)
    _from_disk(ladder, connection, work, note)


def _choose_name(ladder: Ladder, connection: Connection, key: str, name: str) -> None:
    if (student := ladder.student_with(key)) is None:
        holder = ladder.entrants.with_key(key).name
        raise Refusal("forbidden", f"This key is {holder}'s, whom only the owner can rename.")
    note = partial(log.info, "ladder: the student %r is now %r", student, name)
    _from_disk(ladder, connection, partial(ladder.store.choose_name, student, name), note)


def _take_key(
    ladder: Ladder, connection: Connection, request: requests.Rekey | requests.Unenrol
) -> None:
    connection.lobby.require_owner(request.token)
    entrant, store = ladder.entrants.named(request.name), ladder.store
    stays = isinstance(request, requests.Rekey)

    def then() -> None:
        ladder.shut_out(entrant.id)
        if entrant.student and ladder.stand_ins:
            ladder.stand_ins.take_off(entrant.student)
        log.info("ladder: %r %s", entrant.name, "has a new key" if stays else "was removed")

    change = store.rekey if stays else store.remove
    _from_disk(ladder, connection, lambda: change(entrant.name), then)


def _export(ladder: Ladder, connection: Connection, request: requests.Export) -> Message:
    connection.lobby.require_owner(request.token)
    kept = ladder.stand_ins.document if ladder.stand_ins else None
    return {"ok": True, "csv": history.board_as_csv(ladder.store, kept)}


_HANDLERS: dict[type[Request], Callable[[Ladder, Connection, Any], Message | None]] = {
    requests.Enrol: _enrol,
    requests.Queue: _queue,
    requests.Standings: _standings,
    requests.Entrant: _entrant,
    requests.Heats: _heats,
    requests.Heat: _heat,
    requests.Recording: _recording,
    requests.Explain: _recording,
    requests.Rename: _rename,
    requests.Rekey: _take_key,
    requests.Unenrol: _take_key,
    requests.Export: _export,
}
