"""Decides which stored games still count, and keeps the new ones."""

from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass, field

from diamondmine.arena.contest.entrants import YARDSTICK
from diamondmine.arena.contest.histories import Attempt
from diamondmine.arena.contest.plan import Plan
from diamondmine.arena.contest.results import Kept, Results, Slot
from diamondmine.arena.marking.games import Game, digest
from diamondmine.arena.marking.scores import Score
from diamondmine.server.assignments.parts import Fixture


@dataclass(frozen=True)
class Ledger:
    plan: Plan
    results: Results
    # The entrants that are to play afresh.
    again: Set[str] = frozenset()
    retries_faults: bool = False
    # The entrants of each game that this run has played, but for skills and the yardstick's.
    played: list[list[str]] = field(default_factory=list)
    # The ids of the games that this process has kept. It plays none of them twice.
    tried: set[int] = field(default_factory=set)

    def slots(self, attempts: Sequence[Attempt], fixture: Fixture, game: Game) -> list[Slot]:
        """Returns each attempt's place in a game that they play together."""
        teams = [
            (
                attempt.entrant.name if game.purpose == "rank" else attempt.owner,
                attempt.key(self.plan),
            )
            for attempt in attempts
        ]
        fingerprint = digest([fixture, game.task, game.purpose, teams, game.house])
        is_limited = not all(attempt.is_built_in for attempt in attempts)
        limits = asdict(game.limits(self.plan.conditions)) if is_limited else {}
        return [Slot((name, *fixture), fingerprint, key, game.task, limits) for name, key in teams]

    def find(self, slot: Slot) -> Kept | None:
        """Returns the game for this slot, unless it is missing or is to be tried again."""
        kept = self.results.find(slot)
        if kept is None or kept.id in self.tried:
            return kept
        if slot.key[0] in self.again or kept.score.is_unplayed:
            return None
        return None if kept.score.faults and self.retries_faults else kept

    def keep(
        self, game: Game, scores: Sequence[tuple[Slot, Score]], recording: bytes | None
    ) -> list[Kept]:
        """Stores one game, with a score for each of its slots."""
        names = [slot.key[0] for slot, _ in scores]
        has_begun = not all(score.notes.was_absent for _, score in scores)
        if has_begun and game.purpose != "skill" and YARDSTICK not in names:
            self.played.append(names)
        games = self.results.keep(scores, recording)
        self.tried.update(kept.id for kept in games if kept.score.fault != "machine")
        return games
