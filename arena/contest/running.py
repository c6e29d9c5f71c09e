"""Brings a contest's results up to date: marks each attempt, and plays only what is missing."""

from dataclasses import dataclass, field, replace

from diamondmine.arena.contest.entrants import YARDSTICK, yardstick
from diamondmine.arena.contest.heats import Heats
from diamondmine.arena.contest.histories import Attempt, take_stock
from diamondmine.arena.contest.ledger import Ledger
from diamondmine.arena.contest.likeness import Source, source_of
from diamondmine.arena.contest.old_attempts import identify_first_release
from diamondmine.arena.contest.results import Kept
from diamondmine.arena.hand_ins.versions import Version
from diamondmine.arena.marking.games import Game
from diamondmine.arena.marking.marker import Marked, Witness, mark
from diamondmine.arena.marking.scores import Score
from diamondmine.commandline.command import with_progress
from diamondmine.server.assignments.parts import Fixture
from diamondmine.system.workers import Workers


@dataclass(frozen=True)
class Outcome:
    """What came of one attempt."""

    marked: Marked
    games: dict[Fixture, Kept]
    # None if it has no files, or they were not kept.
    version: Version | None = None
    source: Source = field(default_factory=Source)


def bring_up_to_date(ledger: Ledger, workers: Workers) -> dict[str, list[Outcome]]:
    """Returns the outcomes that can count for each entrant and the yardstick, the latest last."""
    plan, results = ledger.plan, ledger.results
    histories = {YARDSTICK: [Attempt(yardstick(plan.settings.game))]}
    histories |= take_stock(plan, results.folder)
    latest = {name: attempts[-1] for name, attempts in histories.items()}
    identify_first_release(plan, results, latest)
    heats = Heats(ledger, workers, latest)
    if plan.has_heats:
        heats.bring_up_to_date()

    def mark_one(attempt: Attempt) -> tuple[Attempt, Outcome]:
        name, hand_in = attempt.entrant.name, attempt.hand_in()
        assignment = replace(plan, parts=[], skills=[]) if name == YARDSTICK else plan
        witness = _Keeper(ledger, heats, attempt, is_latest=attempt is latest[name])
        marked = mark(assignment, hand_in, witness, workers, heats.builds.get(name))
        witness.finish()
        games = {key: witness.games[key] for key in marked.scores}
        return attempt, Outcome(marked, games, attempt.version, source_of(hand_in.files))

    counting = {name: _can_count(attempts, ledger) for name, attempts in histories.items()}
    due = [attempt for attempts in counting.values() for attempt in attempts]
    outcomes = dict(with_progress(workers.side_by_side(mark_one, due), "Marking", len(due)))
    return {name: [outcomes[one] for one in attempts] for name, attempts in counting.items()}


def _can_count(attempts: list[Attempt], ledger: Ledger) -> list[Attempt]:
    if ledger.plan.settings.keep == "latest":
        return attempts[-1:]
    # A student may go back to the files of an earlier version, which are then marked once.
    last_of_each = {attempt.key(ledger.plan): attempt for attempt in attempts}.values()
    return [attempt for attempt in attempts if attempt in last_of_each]


class _Keeper(Witness):
    """Finds and keeps the games of one attempt."""

    def __init__(self, ledger: Ledger, heats: Heats, attempt: Attempt, is_latest: bool) -> None:
        self._ledger = ledger
        self._heats = heats
        self._attempt = attempt
        self._is_latest = is_latest
        self.games: dict[Fixture, Kept] = {}

    def recall(self, fixture: Fixture, game: Game) -> Score | None:
        (slot,) = self._ledger.slots([self._attempt], fixture, game)
        if kept := self._heats.games.get(slot.key) or self._ledger.find(slot):
            self.games[fixture] = kept
        return kept.score if kept else None

    def hear_game(
        self, fixture: Fixture, game: Game, score: Score, recording: bytes | None
    ) -> None:
        (slot,) = self._ledger.slots([self._attempt], fixture, game)
        (self.games[fixture],) = self._ledger.keep(game, [(slot, score)], recording)
        if self._is_latest:
            self._ledger.results.note_latest([self.games[fixture]])

    def finish(self) -> None:
        """Notes the games that were found, too: an entrant may have gone back to an old version."""
        if self._is_latest:
            self._ledger.results.note_latest(self.games.values())
