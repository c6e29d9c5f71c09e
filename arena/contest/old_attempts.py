"""Attempts from results older than version 4. Their files are gone, but their games can count."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import msgspec

from diamondmine.arena.contest.histories import Attempt
from diamondmine.arena.contest.plan import Plan
from diamondmine.arena.contest.results import Kept, Results
from diamondmine.arena.marking.games import Game, digest, mine_terms
from diamondmine.arena.marking.marker import described
from diamondmine.arena.play.bots import BotFile
from diamondmine.protocol.errors import BadInput
from diamondmine.server.assignments.parts import Fixture, scale_of
from diamondmine.server.games.terms import Terms

# The only release that wrote results of version 1, and the time that it allowed.
_FIRST_RELEASE = "0.1.0"
_LEAST_MS = 30_000
_MS_AN_ACTION = 5


def old_attempts(plan: Plan, results: Results) -> dict[str, list[dict[Fixture, Kept]]]:
    """Returns, by entrant, each old attempt that played all of today's games, the latest last."""
    old = results.read("played WHERE limits IS NULL")
    tasks = {key: Game(terms, "rank").task for key, terms in plan.games.items()} if old else {}
    attempts: dict[tuple[str, str | None], dict[Fixture, Kept]] = {}
    for kept in old:
        name, maze, seed = kept.slot.key
        if kept.slot.task and kept.slot.task == tasks.get((maze, seed)):
            games = attempts.pop((name, kept.slot.attempt), {})
            attempts[name, kept.slot.attempt] = games | {(maze, seed): kept}
    whole = defaultdict[str, list[dict[Fixture, Kept]]](list)
    for (name, _), games in attempts.items():
        if len(games) == len(tasks):
            whole[name].append(games)
    return whole


def identify_first_release(plan: Plan, results: Results, latest: Mapping[str, Attempt]) -> None:
    """Finishes the upgrade from version 1, which kept only a digest of a game's terms.

    A game whose digest fits today's terms becomes part of an attempt. Each is looked at once.
    """
    games = plan.games
    with results.transaction() as database:
        for kept in results.read("played WHERE id IN (SELECT id FROM unidentified)"):
            name, maze, seed = kept.slot.key
            terms = games.get((maze, seed))
            if name not in latest or not isinstance(terms, Terms) or terms.fair_play:
                continue
            own = _as_first_told(plan, results, latest[name], terms)
            told = [_FIRST_RELEASE, kept.slot.key, *mine_terms(terms), *own]
            if digest(told) == kept.slot.fingerprint:
                query = "UPDATE played SET attempt = ?, task = ? WHERE id = ?"
                database.execute(query, (_FIRST_RELEASE, Game(terms, "rank").task, kept.id))
        database.execute("DELETE FROM unidentified")


def _as_first_told(plan: Plan, results: Results, attempt: Attempt, terms: Terms) -> list[object]:
    """What the first release put in a game's digest, of an entrant and its limits."""
    entrant, settings = attempt.entrant, plan.settings
    if entrant.is_built_in:
        return [entrant.start.strategy]
    file = BotFile()
    with suppress(BadInput):
        file = described(replace(attempt.hand_in(), start=entrant.start)) or file
    query = "SELECT inventory FROM files WHERE entrant = ?"
    row = results.database.execute(query, [entrant.name]).fetchone()
    inventory = msgspec.json.decode(row["inventory"]) if row else {}
    files = sorted((path, seen["digest"]) for path, seen in inventory.items() if seen["is_source"])
    usual_ms = max(_LEAST_MS, terms.miners * scale_of(terms).turns * _MS_AN_ACTION)
    return [
        *(file.strategy, file.command, file.build, file.crew and not file.strategy),
        *(digest(files), plan.conditions.wrapper, settings.join_timeout_ms / 1000),
        (settings.game_timeout_ms or usual_ms) / 1000,
    ]
