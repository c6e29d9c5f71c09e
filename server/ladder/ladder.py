"""A running ladder: it makes heats from its queue, and hands their outcomes over to be rated."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from diamondmine.protocol.errors import BadInput, MineError, Refusal
from diamondmine.protocol.ladder import Board
from diamondmine.server.classroom.kept import KeptBots
from diamondmine.server.classroom.register import Roster
from diamondmine.server.ladder.entrants import Entrant, Entrants
from diamondmine.server.ladder.first_terms import keep_first_terms
from diamondmine.server.ladder.heat import Heat
from diamondmine.server.ladder.matchmaking import Matchmaker
from diamondmine.server.ladder.outcome import Outcome
from diamondmine.server.ladder.queue import Queue
from diamondmine.server.ladder.rating_queue import RatingQueue
from diamondmine.server.ladder.recordings import Spooled
from diamondmine.server.ladder.settings import read_settings
from diamondmine.server.ladder.stand_ins import Sender, StandIns
from diamondmine.server.matches.jobs import Worker
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.mine.recorder import FinishedRound
from diamondmine.server.matches.seat import Client
from diamondmine.server.matches.shares import Guest
from diamondmine.server.timing import Alarm
from diamondmine.system.databases import lock_folder

log = logging.getLogger(__name__)

_LOOK_AGAIN_SECONDS = 1
# Heats wait for the disk and the packer, or a busy ladder's spool would grow without end.
_MOST_BEHIND = 32
_VOIDS_REMEMBERED = 256
# What a connection and an address may always enrol. A class may have one address.
_FEW, _CLASSFUL = 10, 100
_KEY_GONE = Refusal("forbidden", "The server's owner has removed this entrant or changed its key.")


class Ladder:
    def __init__(self, lobby: Lobby, folder: Path, disk: Worker) -> None:
        """`disk` does one job at a time, in this process. Raises BadInput."""
        self._lobby, self.disk = lobby, disk
        self._lock = lock_folder(folder, BadInput(f"{folder}: another server is using it"))
        try:
            keep_first_terms(folder)
            self.rules = rules = read_settings(folder / "ladder.toml")
            quota = rules.recordings_mb * 10**6
            rating = RatingQueue(folder, quota, lobby.clock, disk, lobby.worker, self._changed)
        except MineError as error:
            self._lock.close()
            raise BadInput(f"cannot open the ladder: {error}") from None
        self.rating_queue, self.store = rating, rating.store
        # By guest and by address, since the server's start.
        self.enrolled = Counter[Guest | str]()
        self._queue = Queue(lobby.clock)
        house = [one.id for one in self.entrants.by_id.values() if one.house]
        self._matchmaker = Matchmaker(rules.heat_size, rules.fill_seconds, house, Random())
        self._pairing = Alarm(lobby.clock, self._pair)
        # The matches of the heats under way, and why each of the latest void ones is so.
        self.running: set[str] = set()
        self.voids: dict[str, str] = {}
        self._held: dict[Client, Callable[[], bool]] = {}
        self._hindrance: str | None = None
        self._is_closed = False
        self.stand_ins: StandIns | None = None

    def play_kept_bots(self, bots: KeptBots, disk: Worker, send: Sender) -> StandIns:
        """`disk` is the class's own thread."""
        clock, size = self._lobby.clock, self.rules.heat_size
        self.stand_ins = StandIns(clock, self._queue, self.store, size, bots, disk, send)
        return self.stand_ins

    def follow(self, roster: Roster) -> None:
        """Takes the class's students as they are now. A wait ends if its key was replaced."""
        before, self.store.roster = self.store.roster, roster
        for entrant, (ticket, _) in [*self._queue.waiting.items()]:
            one = self.entrants.by_id.get(entrant)
            if one and one.student and not ticket.is_kept:
                old, new = before.with_id(one.student), roster.with_id(one.student)
                if not (old and new and old.key_sha256 == new.key_sha256):
                    self.shut_out(entrant)

    def student_with(self, key: str) -> str | None:
        """Returns the id of the student whose own key this is."""
        student = self.store.roster.with_key(key)
        return student.id if student else None

    def student_queueing_with(self, key: str) -> str | None:
        """Does the same for a key that may be a stand-in's, which opens nothing but the queue."""
        stood_in_for = self.stand_ins.student_of(key) if self.stand_ins else None
        return stood_in_for or self.student_with(key)

    @property
    def entrants(self) -> Entrants:
        return self.store.entrants

    def board(self) -> Board:
        entrants, queue = self.entrants, self._queue
        names = {id: one["name"] for id, one in entrants.standings.items()}
        return {
            "ladder": self.store.id,
            "standings": list(entrants.standings.values()),
            "rated": self.store.rated,
            "queued": [
                names[id] for id in queue.waiting if id in names and id not in queue.playing
            ],
            "playing": [names[id] for id in queue.playing if id in names],
            "terms": self.rules.terms,
            "notice": self.rating_queue.notice or self._hindrance,
        }

    def check_share(self, guest: Guest) -> None:
        """A connection may enrol a tenth of the entrants, and an address half of the room."""
        most = self.rules.entrants
        shares: dict[Guest | str, int] = {
            guest: max(most // 10, _FEW),
            guest.address: max(most - self.entrants.enrolled, _CLASSFUL),
        }
        if any(self.enrolled[who] >= share for who, share in shares.items()):
            raise Refusal("limit", "You have enrolled your share. Ask the server's owner.")

    def queue(self, client: Client, key: str, resume: str | None) -> None:
        """A student must have been admitted to the store."""
        student = self.student_queueing_with(key)
        entrant = self.entrants.by_student[student] if student else self.entrants.with_key(key)
        is_kept = student is not None and self.student_with(key) is None
        if student and self.stand_ins:
            self.stand_ins.has_queued(student, is_kept)
        self._queue.add(entrant.id, client, resume, is_kept)
        self._pairing.set(0)

    def shut_out(self, entrant: int) -> None:
        """Its key is no longer good. A heat that it is in goes on."""
        self._queue.answer(entrant, _KEY_GONE.reply())
        self._queue.forget(entrant)
        self._matchmaker.forget(entrant)

    def hold(self, client: Client, attempt: Callable[[], bool]) -> None:
        """Tries it now and whenever a heat has moved on, until it says that it is done."""
        self._held.pop(client, None)
        client.awaiting = None
        if not attempt():
            self._held[client], client.awaiting = attempt, self

    def drop(self, client: Client) -> None:
        self._held.pop(client, None)

    def close(self) -> None:
        """Before the lobby shuts down. What is still in the spool waits for the next start."""
        self._is_closed = True
        self._pairing.cancel()
        if self.stand_ins:
            self.stand_ins.close()
        self.rating_queue.save()

    # What a heat tells and asks

    def absent(self, entrant: int) -> None:
        self._queue.note_absence(entrant)
        self._pairing.set(0)

    def excuses(self, entrant: int, since: float, is_slow: bool) -> bool:
        ticket, _ = self._queue.playing.get(entrant, (None, None))
        is_kept = ticket is not None and ticket.is_kept
        return is_kept and self.stand_ins is not None and self.stand_ins.excuses(since, is_slow)

    def substitute(self, teams: Sequence[int]) -> Entrant | None:
        house = self._matchmaker.substitute(teams, self.entrants.ratings)
        return None if house is None else self.entrants.by_id[house]

    def finished(self, outcome: Outcome, played: FinishedRound) -> None:
        journal = None if played.journal is None else played.journal.to_bytes()
        self._release(outcome.match)
        self.rating_queue.enter(Spooled(2, outcome, played.header, journal))

    def voided(self, match: str, why: str) -> None:
        log.info("%s: rated for nobody. %s", match, why)
        self.voids[match] = why
        if len(self.voids) > _VOIDS_REMEMBERED:
            del self.voids[next(iter(self.voids))]
        self._release(match)
        self._changed()

    def _release(self, match: str) -> None:
        self.running.discard(match)
        self._queue.release(match)

    def _changed(self) -> None:
        if not self._is_closed:
            self._pairing.set(0)
            for client, attempt in list(self._held.items()):
                if client in self._held:
                    self.hold(client, attempt)

    def _pair(self) -> None:
        """One heat at a time, so that other matches have their turns between."""
        rating, queue, now = self.rating_queue, self._queue, self._lobby.clock.seconds()
        if self._is_closed or not queue.waiting:
            return
        self._pairing.set(_LOOK_AGAIN_SECONDS)
        is_behind = rating.notice or len(rating.unrated) + len(rating.unpacked) >= _MOST_BEHIND
        entrants = self.entrants
        free = [ticket for ticket in queue.free() if ticket.entrant in entrants.by_id]
        if self.stand_ins and not self.stand_ins.may_begin():
            free = [ticket for ticket in free if not ticket.is_kept]
        if is_behind or len(self.running) >= self.rules.heats_at_once or not free:
            return
        if wait := self._matchmaker.seconds_to_wait(free, queue.others(), now):
            self._pairing.set(min(wait, _LOOK_AGAIN_SECONDS))
            return
        playing = [ticket for ticket, _ in queue.playing.values()]
        picked = self._matchmaker.pick(free, playing, entrants.ratings, now)
        try:
            heat = Heat(self._lobby, self.rules, [entrants.by_id[id] for id in picked], self)
        except Refusal as refusal:
            self._hindrance = f"No heat can start. {refusal}"
            return
        self._hindrance = None
        self.running.add(heat.name)
        for entrant, call in heat.calls.items():
            queue.call(entrant, heat.name, {"ok": True, **call})
        heat.open()
        self._pairing.set(0)
