"""Brings a contest's results up to date: marks each attempt, and plays only what is missing."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from diamondmine.arena.contest.entrants import YARDSTICK, yardstick
from diamondmine.arena.contest.heats import Heats
from diamondmine.arena.contest.histories import Attempt, take_stock
from diamondmine.arena.contest.lateness import Lateness, lateness_of
from diamondmine.arena.contest.ledger import Ledger
from diamondmine.arena.contest.likeness import Source, source_of
from diamondmine.arena.contest.old_attempts import identify_first_release
from diamondmine.arena.contest.results import Kept, Key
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
    lateness: Lateness = field(default_factory=Lateness)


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
        name, version, hand_in = attempt.entrant.name, attempt.version, attempt.hand_in()
        assignment = replace(plan, parts=[], skills=[]) if name == YARDSTICK else plan
        keeper = Keeper(ledger, attempt, heats.games, is_latest=attempt is latest[name])
        # Partners share their games, as does a version that repeats an earlier one.
        with locks.setdefault((attempt.owner, attempt.key(plan)), threading.Lock()):
            marked = mark(assignment, hand_in, keeper, workers, heats.builds.get(name))
        # The games that were found too: an entrant may have gone back to an old version.
        keeper.note(keeper.games.values())
        games = {key: keeper.games[key] for key in marked.scores}
        lateness = lateness_of(plan.settings, attempt.entrant, version) if version else Lateness()
        return attempt, Outcome(marked, games, version, source_of(hand_in.files), lateness)

    locks: dict[tuple[str, str], threading.Lock] = {}
    first = -1 if plan.settings.keep == "latest" else 0
    counting = {name: attempts[first:] for name, attempts in histories.items()}
    due = [attempt for attempts in counting.values() for attempt in attempts]
    outcomes = dict(with_progress(workers.side_by_side(mark_one, due), "Marking", len(due)))
    return {name: [outcomes[one] for one in attempts] for name, attempts in counting.items()}


class Keeper(Witness):
    """Finds and keeps the games of one attempt. `heats` have been played already."""

    def __init__(
        self,
        ledger: Ledger,
        attempt: Attempt,
        heats: Mapping[Key, Kept] | None = None,
        is_latest: bool = False,
    ) -> None:
        self._ledger = ledger
        self._attempt = attempt
        self._heats = heats or {}
        self._is_latest = is_latest
        self.games: dict[Fixture, Kept] = {}

    def recall(self, fixture: Fixture, game: Game) -> Score | None:
        (slot,) = self._ledger.slots([self._attempt], fixture, game)
        if kept := self._heats.get(slot.key) or self._ledger.find(slot):
            self.games[fixture] = kept
        return kept.score if kept else None

    def hear_game(
        self, fixture: Fixture, game: Game, score: Score, recording: bytes | None
    ) -> None:
        (slot,) = self._ledger.slots([self._attempt], fixture, game)
        (self.games[fixture],) = self._ledger.keep(game, [(slot, score)], recording)
        self.note([self.games[fixture]])

    def note(self, games: Iterable[Kept]) -> None:
        """Puts them in the results' view of the latest games, if this attempt is the latest."""
        if self._is_latest:
            self._ledger.results.note_latest(games)
