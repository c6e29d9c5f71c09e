"""Brings a contest's results up to date: builds and plays what is missing or has changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import partial
from typing import Self, TypeVar

from diamondmine.arena.contest import sources
from diamondmine.arena.contest.games import Game, build, lose, play
from diamondmine.arena.contest.plan import Entrant, Plan
from diamondmine.arena.contest.results import Results
from diamondmine.arena.contest.workers import Workers
from diamondmine.arena.hosted.faults import Fault
from diamondmine.arena.hosted.referee import Patience

# The name under which the built-in crew plays every game, to measure the others by.
YARDSTICK = ""

_Item = TypeVar("_Item")
# These cost no time to try again, and their cure is often outside the entrant: a compiler, say.
_ALWAYS_RETRIED = ("build", "start")


class Contest:
    """No entrant's process may run outside its `with` block, at whose ends it takes stock."""

    def __init__(self, plan: Plan, results: Results) -> None:
        self._plan = plan
        self._results = results
        self._folder = plan.file.absolute().parent.resolve()
        self._entrants = [Entrant(YARDSTICK, self._folder, "crew"), *plan.entrants]
        self._inventories: dict[str, sources.Inventory] = {}

    def __enter__(self) -> Self:
        for entrant in self._entrants:
            self._inventories[entrant.name], playing = self._results.inventory(entrant.name)
            since = sources.after_games if playing else sources.after_a_break
            self._take_stock(entrant, since, playing=True)
        return self

    def __exit__(self, *_: object) -> None:
        for entrant in self._entrants:
            self._take_stock(entrant, sources.after_games, playing=False)

    def bring_up_to_date(
        self, builders: Workers, players: Workers, again: Set[str], retry_faults: bool
    ) -> int:
        """Returns how many games were played. `again` names entrants to play afresh."""

        def due(entrant: Entrant) -> list[Game]:
            games = self._games(entrant)
            return [g for g in games if entrant.name in again or self._is_due(g, retry_faults)]

        entrants = [entrant for entrant in self._entrants if due(entrant)]
        failed = self._build(entrants, builders)
        games = []
        for game in (game for entrant in entrants for game in due(entrant)):
            if fault := failed.get(game.entrant.name):
                self._results.keep(lose(game, fault))
            else:
                games.append(game)
        # Game by game rather than entrant by entrant, so that the time left is a fair guess.
        order = {key: index for index, key in enumerate(self._plan.games)}
        games.sort(key=lambda game: order[game.key[1:]])
        for played in _with_progress(players(play, games), "Playing", len(games)):
            self._results.keep(played)
        return sum(game.entrant.name != YARDSTICK for game in games)

    def _build(self, entrants: list[Entrant], builders: Workers) -> dict[str, Fault]:
        """Those that cannot play, by name."""
        plan, failed = self._plan, {}
        # Entrants that share a directory are built in turn.
        batches: dict[object, list[Entrant]] = {}
        for entrant in entrants:
            if not (entrant.is_built_in or entrant.directory.is_dir()):
                reason = f"Its directory is missing: {entrant.directory}"
                failed[entrant.name] = Fault("start", entrant.name, reason)
            elif entrant.build:
                batches.setdefault(entrant.directory, []).append(entrant)
        work = partial(_build_all, plan.build_wrapper, plan.settings.build_timeout_ms / 1000)
        for found in _with_progress(builders(work, [*batches.values()]), "Building", len(batches)):
            failed |= {fault.who: fault for fault in found}
        for entrant in entrants:
            if entrant.build:
                self._take_stock(entrant, sources.after_a_build, playing=True)
        return failed

    def _games(self, entrant: Entrant) -> Iterator[Game]:
        plan = self._plan
        patience = Patience(plan.settings.join_timeout_ms / 1000, game=plan.game_timeout_ms / 1000)
        files = sources.digest_of(self._inventories[entrant.name])
        for (maze, _), terms in plan.games.items():
            yield Game(entrant, maze, terms, plan.settings.wrapper, patience, files)

    def _is_due(self, game: Game, retry_faults: bool) -> bool:
        kept = self._results.games.get(game.key)
        if kept is None or kept.fingerprint != game.fingerprint:
            return True
        return kept.score.fault in _ALWAYS_RETRIED or (retry_faults and bool(kept.score.fault))

    def _take_stock(
        self,
        entrant: Entrant,
        since: Callable[[sources.Inventory, dict[str, str]], sources.Inventory],
        playing: bool,
    ) -> None:
        if not entrant.is_built_in:
            inventory = since(self._inventories[entrant.name], sources.scan(entrant, self._folder))
            self._inventories[entrant.name] = inventory
            self._results.keep_inventory(entrant.name, inventory, playing)


def _build_all(
    wrapper: tuple[str, ...], seconds: float, entrants: Sequence[Entrant]
) -> list[Fault]:
    return [fault for entrant in entrants if (fault := build(entrant, wrapper, seconds))]


def _with_progress(items: Iterable[_Item], label: str, total: int) -> Iterator[_Item]:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    with progress.Progress(
        label,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "left",
        console=console,
        transient=True,
        # One hung bot can take minutes, and must not be all that the guess rests on.
        speed_estimate_period=3600,
        disable=not (total and console.is_terminal),
    ) as bar:
        task = bar.add_task(label, total=total)
        for item in items:
            yield item
            bar.advance(task)
