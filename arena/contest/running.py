"""Brings a contest's results up to date: builds and plays what is missing or has changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import replace
from functools import partial
from typing import Self

from diamondmine.arena.contest import heats
from diamondmine.arena.contest.attempts import identify_first_release
from diamondmine.arena.contest.originals import originals_of, play_original
from diamondmine.arena.contest.results import Results
from diamondmine.arena.marking import jobs, sources
from diamondmine.arena.marking.entrants import Entrant
from diamondmine.arena.marking.games import YARDSTICK, ContestGame, conditions_of, task_of
from diamondmine.arena.marking.plan import Plan
from diamondmine.arena.play.bots import BUILT_INS, Bot, BuiltIn
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.commandline.command import with_progress
from diamondmine.system.workers import Workers


class Contest:
    """No entrant's process may run outside its `with` block, at whose ends it takes stock."""

    def __init__(self, plan: Plan, results: Results) -> None:
        self._plan, self._results, self._conditions = plan, results, conditions_of(plan)
        game = plan.settings.game
        yardstick = Entrant(YARDSTICK, Bot(BuiltIn(BUILT_INS[game][0]), game))
        self._entrants = {entrant.name: entrant for entrant in (yardstick, *plan.entrants)}
        self._inventories: dict[str, sources.Inventory] = {name: {} for name in self._entrants}
        self._draw = list(self._fixtures())

    def __enter__(self) -> Self:
        identify_first_release(self._draw, self._results)
        for entrant in self._entrants.values():
            self._inventories[entrant.name], playing = self._results.inventory(entrant.name)
            since = sources.after_games if playing else sources.after_a_break
            self._take_stock(entrant, since, playing=True)
        return self

    def __exit__(self, *_: object) -> None:
        for entrant in self._entrants.values():
            self._take_stock(entrant, sources.after_games, playing=False)

    def bring_up_to_date(
        self, local: Workers, players: Workers, again: Set[str], retry_faults: bool
    ) -> int:
        """Returns how many games were played. `again` names entrants to play afresh."""
        results = self._results

        def is_retried(game: ContestGame, entrant: Entrant) -> bool:
            kept = results.games.get(game.key(entrant))
            is_owed = kept and (kept.score.is_unplayed or (kept.score.fault and retry_faults))
            return entrant.name in again or bool(is_owed)

        retried = {e.name for game in self._draw for e in game.entrants if is_retried(game, e)}
        playing = {e.name for game in self._games({}) if self._is_new(game) for e in game.entrants}
        absent = self._build(retried | playing | {e.name for e in self._untried(retried)}, local)
        games = []
        for game in self._games(absent):
            present = [entrant for entrant in game.entrants if entrant.name not in absent]
            is_due = self._is_new(game) or any(is_retried(game, entrant) for entrant in present)
            if is_due and present:
                games.append(game)
            elif is_due or any(is_retried(game, entrant) for entrant in game.entrants):
                results.keep(jobs.forfeited(game))
        for played in with_progress(players(jobs.play, games, jobs.spoilt), "Playing", len(games)):
            self._note_products(played.game.entrants, played.products)
            results.keep(played)
        self._try_skills([e for e in self._untried(retried) if e.name not in absent], players)
        self._play_originals(local)
        return sum(game.entrants[0].name != YARDSTICK for game in games)

    def _fixtures(self) -> Iterator[ContestGame]:
        """Maze by maze rather than entrant by entrant, so that the time left is a fair guess."""
        plan = self._plan
        size = plan.settings.heat_size if plan.has_heats else 1
        names = [entrant.name for entrant in plan.entrants]
        rounds = heats.rounds(names, size)
        for (maze, seed), terms in plan.games.items():
            task = task_of(terms)
            groups = [[name] for name in names]
            if is_ranked := (maze, seed) in plan.ranked:
                groups = [[YARDSTICK], *(next(rounds) if size > 1 else groups)]
            for group in groups:
                entrants = tuple(self._entrants[name] for name in group)
                house = size - len(group) if is_ranked else 0
                yield ContestGame(
                    entrants, (), maze, terms, task, self._conditions, house, not is_ranked
                )

    def _games(self, absent: Mapping[str, Fault]) -> Iterator[ContestGame]:
        attempts = {name: self._attempt(entrant) for name, entrant in self._entrants.items()}
        for game in self._draw:
            names = [entrant.name for entrant in game.entrants]
            missing = {name: absent[name] for name in names if name in absent}
            entrants = tuple(self._entrants[name] for name in names)
            own = tuple(attempts[name] for name in names)
            yield replace(game, entrants=entrants, attempts=own, absent=missing)

    def _attempt(self, entrant: Entrant) -> str:
        return self._conditions.attempt(entrant, sources.digest_of(self._inventories[entrant.name]))

    def _is_new(self, game: ContestGame) -> bool:
        rows = (self._results.games.get(game.key(entrant)) for entrant in game.entrants)
        return any(kept is None or kept.fingerprint != game.fingerprint for kept in rows)

    def _build(self, names: Set[str], builders: Workers) -> dict[str, Fault]:
        """Those that cannot play, by name."""
        absent: dict[str, Fault] = {}
        # Entrants that share a directory are built in turn.
        batches: dict[object, list[Entrant]] = {}
        for entrant in self._entrants.values():
            is_due = entrant.name in names and (entrant.bot.build or entrant.is_guessed)
            if is_due or entrant.problem:
                batches.setdefault(entrant.bot.directory, []).append(entrant)
        built: Iterator[Mapping[str, Entrant | Fault]] = builders(
            partial(jobs.build, self._conditions),
            [*batches.values()],
            lambda batch, trouble: {one.name: jobs.machine_fault(one, trouble) for one in batch},
        )
        for found in with_progress(built, "Building", len(batches)):
            for name, one in found.items():
                if isinstance(one, Fault):
                    absent[name] = one
                else:
                    self._entrants[name] = one
        for entrant in self._entrants.values():
            if entrant.bot.directory in batches:
                self._take_stock(entrant, sources.after_a_build, playing=True)
        return absent

    def _untried(self, retried: Set[str]) -> Iterator[Entrant]:
        for entrant in [*self._entrants.values()][1:] if self._plan.settings.skills else ():
            is_known = self._results.skills(entrant.name, self._attempt(entrant))
            if entrant.bot.strategy != "hunter" and (entrant.name in retried or not is_known):
                yield entrant

    def _try_skills(self, entrants: list[Entrant], players: Workers) -> None:
        work = partial(jobs.try_entrant, self._conditions)
        trials = players(work, entrants, lambda entrant, _: jobs.Tried(entrant, None))
        for tried in with_progress(trials, "Trying skills", len(entrants)):
            self._note_products([tried.entrant], tried.products)
            if tried.skills:
                self._results.keep_skills(
                    tried.entrant.name, self._attempt(tried.entrant), tried.skills
                )

    def _play_originals(self, local: Workers) -> None:
        known, due = self._results.originals, []
        for one in originals_of(self._plan):
            if games := tuple(game for game in one.games if one.key(game) not in known):
                due.append(replace(one, games=games))
        for played in with_progress(
            local(play_original, due, lambda *_: {}), "Comparing", len(due)
        ):
            for key, actions in played.items():
                self._results.keep_original(key, actions)

    def _note_products(self, players: Iterable[Entrant], paths: Set[str]) -> None:
        """Before the game is kept, so that a kill cannot make them a person's."""
        folders = {entrant.bot.directory for entrant in players}
        for name, entrant in self._entrants.items() if paths else ():
            products = sources.names_of(entrant.bot, paths)
            if products and entrant.bot.directory in folders:
                self._inventories[name] = sources.with_products(self._inventories[name], products)
                self._results.keep_inventory(name, self._inventories[name], playing=True)

    def _take_stock(
        self,
        entrant: Entrant,
        since: Callable[[sources.Inventory, dict[str, str]], sources.Inventory],
        playing: bool,
    ) -> None:
        if not entrant.bot.is_built_in:
            files = sources.scan(entrant.bot, self._conditions.file)
            self._inventories[entrant.name] = since(self._inventories[entrant.name], files)
            self._results.keep_inventory(entrant.name, self._inventories[entrant.name], playing)
