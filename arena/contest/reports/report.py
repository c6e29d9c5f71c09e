"""A finished contest: what counts, and how it is ranked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from diamondmine.arena.contest.attempts import counting_games
from diamondmine.arena.contest.games import YARDSTICK
from diamondmine.arena.contest.likeness import SAMPLE, likenesses
from diamondmine.arena.contest.originals import Original
from diamondmine.arena.contest.plan import Fixture, Plan
from diamondmine.arena.contest.reports.ratings import Heat, ratings
from diamondmine.arena.contest.reports.standings import Standing, rank
from diamondmine.arena.contest.results import Kept, Results
from diamondmine.arena.contest.scores import Merit
from diamondmine.arena.course.skills import Mark
from diamondmine.protocol.text import counted


@dataclass(frozen=True)
class Report:
    plan: Plan
    folder: Path
    standings: list[Standing]
    # By entrant, the yardstick too.
    games: dict[str, dict[Fixture, Kept]]
    marks: dict[str, list[Mark]]

    @property
    def terms(self) -> str:
        settings = self.plan.settings
        seeds = counted(len(settings.seeds), "seed")
        if self.plan.has_hunts:
            caves = counted(len(settings.caves), "cave system")
            return f"{caves}, {seeds}; {counted(settings.hunts, 'hunt')} for each"
        game = f"heat of {settings.heat_size} teams" if self.plan.has_heats else "game"
        return (
            f"{counted(len(settings.mazes), 'maze')}, {seeds}; "
            f"{counted(settings.miners, 'miner')} and {settings.minutes:g} min a {game}"
        )

    @property
    def subtitle(self) -> str:
        return f"{counted(len(self.standings), 'entrant')}, {self.terms}"

    @property
    def par(self) -> int:
        return sum(kept.score.haul for kept in self.games[YARDSTICK].values())

    @property
    def yardstick(self) -> str:
        return "the built-in hunter" if self.plan.has_hunts else "the built-in crew"

    @property
    def par_words(self) -> str:
        if self.plan.has_hunts:
            return f"the {counted(self.par, 'hunt')} that {self.yardstick} won"
        company = " beside house teams" * self.plan.has_heats
        return f"the {counted(self.par, 'diamond')} that {self.yardstick} carried out{company}"


def report_of(plan: Plan, results: Results, originals: Sequence[Original] = ()) -> Report:
    games = counting_games(plan, results)
    scores = {name: [kept.score for kept in rows.values()] for name, rows in games.items()}
    yardstick = scores.pop(YARDSTICK)
    rated = ratings(_heats(plan, games)) if plan.has_heats else None
    known = defaultdict[tuple[str, str], list[str | None]](list)
    for original in originals:
        known[original.name, original.label].append(results.originals.get(original.key))
    handed_in = (entrant.name for entrant in plan.entrants if not entrant.bot.is_built_in)
    actions = {name: [score.notes.actions for score in scores[name][:SAMPLE]] for name in handed_in}
    copies = likenesses(actions, [(label, played) for (_, label), played in known.items()])
    ids, standings, marks = {entrant.name: entrant.id for entrant in plan.entrants}, [], {}
    for standing in rank(scores, yardstick, rated):
        name = standing.name
        key, kept = next(iter(games[name].items()))
        marks[name] = (plan.settings.skills and results.skills(name, kept.attempt)) or []
        passed = [mark.name for mark in marks[name] if mark.passed]
        standings.append(
            replace(
                standing,
                id=ids[name],
                skills=passed if plan.settings.skills else None,
                plays_like=copies.get(name),
                earlier=kept.attempt != results.games[name, *key].attempt,
            )
        )
    return Report(plan, results.folder, standings, games, marks)


def _heats(plan: Plan, games: dict[str, dict[Fixture, Kept]]) -> list[Heat]:
    entrants = defaultdict[str, list[tuple[str | None, Merit]]](list)
    house: dict[str, tuple[Merit, ...]] = {}
    for entrant in plan.entrants:
        for kept in games[entrant.name].values():
            entrants[kept.fingerprint].append((entrant.name, kept.score.merit))
            house[kept.fingerprint] = house.get(kept.fingerprint) or kept.score.notes.house
    return [[*teams, *((None, merit) for merit in house[key])] for key, teams in entrants.items()]
