"""Plays a contest's heats, in which several entrants meet in one mine."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from diamondmine.arena.contest.draw import rounds
from diamondmine.arena.contest.entrants import YARDSTICK
from diamondmine.arena.contest.histories import Attempt
from diamondmine.arena.contest.ledger import Ledger
from diamondmine.arena.contest.results import Kept, Key, Slot
from diamondmine.arena.marking.builds import Built
from diamondmine.arena.marking.games import Game, Job, do_games
from diamondmine.arena.marking.marker import build
from diamondmine.arena.marking.scores import Score, absent_score
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.commandline.command import with_progress
from diamondmine.server.assignments.parts import Fixture
from diamondmine.system.workers import Workers


@dataclass(frozen=True)
class _Heat:
    fixture: Fixture
    game: Game
    # By entrant.
    slots: dict[str, Slot]


class Heats:
    def __init__(self, ledger: Ledger, workers: Workers, latest: Mapping[str, Attempt]) -> None:
        self._ledger = ledger
        self._workers = workers
        self._latest = latest
        # By entrant. Its parts are played with the same build.
        self.builds: dict[str, Built | Fault] = {}
        self.games: dict[Key, Kept] = {}

    def bring_up_to_date(self) -> None:
        """Plays the heats that are due, and fills `games` with all of them."""
        ledger, draw = self._ledger, [*self._draw()]
        slots = [slot for heat in draw for slot in heat.slots.values()]
        self._build({slot.key[0] for slot in slots if not ledger.find(slot)})
        due = [heat for heat in draw if any(map(self._is_owed, heat.slots.values()))]
        self._build({name for heat in due for name in heat.slots})
        self.games = {slot.key: kept for slot in slots if (kept := ledger.results.find(slot))}
        for games in with_progress(self._workers.side_by_side(self._play, due), "Heats", len(due)):
            self.games |= {kept.slot.key: kept for kept in games}

    def _draw(self) -> Iterator[_Heat]:
        plan = self._ledger.plan
        size = plan.settings.heat_size
        each_round = rounds((entrant.name for entrant in plan.entrants), size)
        for fixture, terms in plan.ranked.items():
            for names in ([YARDSTICK], *next(each_round)):
                game = Game(terms, "rank", house=size - len(names))
                slots = self._ledger.slots([self._latest[name] for name in names], fixture, game)
                yield _Heat(fixture, game, dict(zip(names, slots, strict=True)))

    def _is_owed(self, slot: Slot) -> bool:
        name = slot.key[0]
        if self._ledger.find(slot):
            return False
        if (kept := self._ledger.results.find(slot)) is None or name in self._ledger.again:
            return True
        # One that still cannot be built or parsed is no reason for its rivals to play again.
        is_unparsed = kept.score.fault == "build" and not kept.score.notes.was_absent
        return isinstance(self.builds[name], Built) and not is_unparsed

    def _build(self, names: set[str]) -> None:
        def build_one(name: str) -> tuple[str, Built | Fault]:
            hand_in = self._latest[name].hand_in()
            return name, build(self._ledger.plan.conditions, hand_in, self._workers)

        due = sorted(names - self.builds.keys())
        built = self._workers.side_by_side(build_one, due)
        self.builds |= dict(with_progress(built, "Building", len(due)))

    def _play(self, heat: _Heat) -> list[Kept]:
        teams: dict[str, Built] = {}
        scores: dict[str, Score] = {}
        for name in heat.slots:
            built, team = self.builds[name], self._latest[name].team
            if isinstance(built, Fault):
                scores[team] = absent_score(heat.game.terms, built)
            else:
                teams[team] = built
        recording = None
        if teams:
            job = Job(heat.fixture, heat.game, teams)
            ((_, played),) = do_games(self._ledger.plan.conditions, [job], self._workers)
            scores |= played.scores
            recording = played.recording
        rows = [(slot, scores[self._latest[name].team]) for name, slot in heat.slots.items()]
        return self._ledger.keep(heat.game, rows, recording)
