"""A finished contest: what counts, and how it is ranked."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from diamondmine.arena.contest.attempts import counting_games, parts_earned
from diamondmine.arena.contest.originals import originals_of, sample_of
from diamondmine.arena.contest.ratings import Heat, ratings
from diamondmine.arena.contest.results import Kept, Key, Results
from diamondmine.arena.contest.standings import Standing, rank
from diamondmine.arena.marking.games import YARDSTICK
from diamondmine.arena.marking.likeness import likenesses
from diamondmine.arena.marking.marks import Earned, mark_of
from diamondmine.arena.marking.plan import Plan
from diamondmine.arena.marking.scores import Merit
from diamondmine.arena.marking.skills import Skill
from diamondmine.protocol.text import counted, plain
from diamondmine.server.assignments.parts import Fixture


@dataclass(frozen=True)
class Report:
    plan: Plan
    folder: Path
    standings: list[Standing]
    # By entrant, the yardstick too.
    games: dict[str, dict[Fixture, Kept]]
    skills: dict[str, list[Skill]]
    earned: dict[str, list[Earned]]
    replaced: list[tuple[Key, Kept]]

    @property
    def terms(self) -> str:
        plan = self.plan
        marks = [f"{counted(len(plan.parts), 'part')}, out of {plan.out_of}"] if plan.parts else []
        return ", and ".join([*marks, *([self._ranked_terms] if plan.ranked else [])])

    @property
    def _ranked_terms(self) -> str:
        settings = self.plan.settings
        seeds = counted(len(settings.seeds), "seed")
        if self.plan.has_hunts:
            caves = counted(len(settings.places), "cave system")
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


def report_of(plan: Plan, results: Results) -> Report:
    games, entrants = counting_games(plan, results), {one.name: one for one in plan.entrants}
    earned = {name: parts_earned(plan, games[name]) for name in entrants}
    marks = {name: mark_of(earned[name], one.adjust) for name, one in entrants.items()}
    scores = {
        name: [games[name][key].score for key in plan.ranked or plan.games] for name in entrants
    }
    yardstick = [kept.score for kept in games[YARDSTICK].values()]
    rated = ratings(_heats(plan, games)) if plan.has_heats else None
    copies, standings, skills = _copies(plan, results, games), [], {}
    for standing in rank(scores, yardstick, rated, None if plan.ranked else marks):
        entrant = entrants[name := standing.name]
        key, kept = next(iter(games[name].items()))
        skills[name] = (plan.settings.skills and results.skills(name, kept.attempt)) or []
        passed = [skill.name for skill in skills[name] if skill.passed]
        standings.append(
            replace(
                standing,
                id=entrant.id,
                skills=passed if plan.settings.skills else None,
                plays_like=copies.get(name),
                earlier=kept.attempt != results.games[name, *key].attempt,
                mark=marks[name],
                parts=[part.document() for part in earned[name]],
                adjust=plain(entrant.adjust),
                comment=entrant.comment,
                problem=next(
                    (k.score.reason for k in games[name].values() if k.score.is_unplayed), None
                ),
                handed_in=entrant.receipt.handed_in,
                late=entrant.receipt.late,
            )
        )
    return Report(plan, results.folder, standings, games, skills, earned, results.replaced())


def _copies(plan: Plan, results: Results, games: dict[str, dict[Fixture, Kept]]) -> dict[str, str]:
    known = [
        (one.label, [results.originals.get(one.key(game)) for game in one.games])
        for one in originals_of(plan)
    ]
    sample, names = sample_of(plan), (one.name for one in plan.entrants if not one.bot.is_built_in)
    actions = {name: [games[name][key].score.notes.actions for key in sample] for name in names}
    return likenesses(actions, known, plan.has_heats)


def _heats(plan: Plan, games: dict[str, dict[Fixture, Kept]]) -> list[Heat]:
    entrants = defaultdict[str, list[tuple[str | None, Merit]]](list)
    house: dict[str, tuple[Merit, ...]] = {}
    for entrant in plan.entrants:
        for kept in (games[entrant.name][key] for key in plan.ranked):
            entrants[kept.fingerprint].append((entrant.name, kept.score.merit))
            house[kept.fingerprint] = house.get(kept.fingerprint) or kept.score.notes.house
    return [[*teams, *((None, merit) for merit in house[key])] for key, teams in entrants.items()]
