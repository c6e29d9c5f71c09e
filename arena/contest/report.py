"""A finished contest: what counts, and how it is ranked."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from diamondmine.arena.contest.entrants import YARDSTICK, Entrant
from diamondmine.arena.contest.likeness import likenesses
from diamondmine.arena.contest.old_attempts import old_attempts
from diamondmine.arena.contest.originals import shipped, starters
from diamondmine.arena.contest.plan import Plan
from diamondmine.arena.contest.ratings import Heat, ratings
from diamondmine.arena.contest.results import Kept, Results
from diamondmine.arena.contest.running import Outcome
from diamondmine.arena.contest.standings import Standing, rank
from diamondmine.arena.marking.marker import Marked, marked_by
from diamondmine.arena.marking.marks import mark_of
from diamondmine.arena.marking.scores import Merit
from diamondmine.protocol.text import counted, plain
from diamondmine.server.assignments.parts import Fixture


@dataclass(frozen=True)
class Report:
    plan: Plan
    folder: Path
    standings: list[Standing]
    # By entrant, the yardstick too: the attempt that counts, and the latest.
    counting: dict[str, Outcome]
    latest: dict[str, Outcome]
    # What counted for each by the games of an earlier release alone, if any did.
    before_the_upgrade: dict[str, Outcome]
    replaced: list[Kept]
    # By entrant: the earlier versions that might have counted, had they been played.
    passed_over: dict[str, list[Outcome]]

    def games(self, name: str) -> dict[Fixture, Kept]:
        return self.counting[name].games

    def marked(self, name: str) -> Marked:
        return self.counting[name].marked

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
        return sum(kept.score.haul for kept in self.games(YARDSTICK).values())

    @property
    def yardstick(self) -> str:
        return "the built-in hunter" if self.plan.has_hunts else "the built-in crew"

    @property
    def par_words(self) -> str:
        if self.plan.has_hunts:
            return f"the {counted(self.par, 'hunt')} that {self.yardstick} won"
        company = " beside house teams" if self.plan.has_heats else ""
        return f"the {counted(self.par, 'diamond')} that {self.yardstick} carried out{company}"


def report_of(plan: Plan, results: Results, outcomes: dict[str, list[Outcome]]) -> Report:
    """Chooses the attempts that count, and ranks them."""
    old = _old_outcomes(plan, results)
    latest = {name: own[-1] for name, own in outcomes.items()}
    counting = dict(latest)
    for name in (entrant.name for entrant in plan.entrants):
        counting[name] = _counting(plan, [*old.get(name, ()), *outcomes[name]])
    before = {name: _counting(plan, own) for name, own in old.items()}
    marks = {one.name: final_mark(one, counting[one.name]) for one in plan.entrants}
    ranked_by = plan.ranked or plan.games
    scores = {name: [counting[name].marked.scores[key] for key in ranked_by] for name in marks}
    yardstick = [*counting[YARDSTICK].marked.scores.values()]
    rated = ratings(_heats(plan, counting)) if plan.has_heats else None
    entrants = {entrant.name: entrant for entrant in plan.entrants}
    copies = _copies(plan, counting, latest)
    standings = []
    for standing in rank(scores, yardstick, rated, None if plan.ranked else marks):
        name = standing.name
        standing = replace(
            standing,
            mark=marks[name],
            plays_like=copies.get(name),
            earlier=counting[name] is not latest[name],
        )
        standings.append(_described(plan, standing, entrants[name], counting[name]))
    replaced = results.read("replaced")
    passed_over = {
        name: [one for one in own[:-1] if one.marked.unplayed] for name, own in outcomes.items()
    }
    return Report(plan, results.folder, standings, counting, latest, before, replaced, passed_over)


def final_mark(entrant: Entrant, outcome: Outcome) -> float | None:
    """Returns its mark after any penalty and adjustment, or the teacher's own in its place."""
    if entrant.mark is not None:
        return plain(entrant.mark)
    return mark_of(outcome.marked.parts, entrant.adjust, outcome.lateness.penalty)


def _described(plan: Plan, standing: Standing, entrant: Entrant, outcome: Outcome) -> Standing:
    marked, version = outcome.marked, outcome.version
    lateness = outcome.lateness
    # Otherwise the site's word on the latest hand-in stands.
    is_own = standing.earlier or entrant.uploads or lateness.days is not None
    receipt = version if version and is_own else entrant.receipt
    return replace(
        standing,
        id=entrant.id,
        skills=[skill.name for skill in marked.skills if skill.passed] if plan.skills else None,
        version=version.number if version else None,
        parts=[part.document() for part in marked.parts],
        adjust=plain(entrant.adjust),
        overridden=entrant.mark is not None,
        comment=entrant.comment,
        problem=marked.unplayed.reason if marked.unplayed else None,
        handed_in=receipt.handed_in,
        late=receipt.late if lateness.days is None else lateness.is_late,
        days_late=lateness.days,
        penalty=lateness.penalty,
    )


def _counting(plan: Plan, outcomes: list[Outcome]) -> Outcome:
    """Of equally good attempts, one that was on time counts, and then the later."""
    if plan.settings.keep == "latest":
        return outcomes[-1]
    return max(reversed(outcomes), key=partial(_merit, plan))


def _merit(plan: Plan, outcome: Outcome) -> list[float]:
    marked = outcome.marked
    merits = (marked.scores[key].merit for key in plan.ranked)
    mark = mark_of(marked.parts, penalty=outcome.lateness.penalty)
    totals = map(sum, zip(*merits, strict=True))
    return [-1 if mark is None else mark, *totals, not outcome.lateness.is_late]


def _old_outcomes(plan: Plan, results: Results) -> dict[str, list[Outcome]]:
    outcomes = defaultdict[str, list[Outcome]](list)
    for name, attempts in old_attempts(plan, results).items():
        for games in attempts:
            attempt = next(iter(games.values())).slot.attempt
            skills = results.old_skills(name, attempt) if plan.skills else []
            marked = marked_by(plan, {key: kept.score for key, kept in games.items()}, skills, [])
            outcomes[name].append(Outcome(marked, {key: games[key] for key in marked.scores}))
    return outcomes


def _copies(plan: Plan, counting: dict[str, Outcome], latest: dict[str, Outcome]) -> dict[str, str]:
    entrants = [entrant for entrant in plan.entrants if not entrant.is_built_in]
    # An attempt of an earlier release has no files to compare.
    outcomes = {name: one if one.version else latest[name] for name, one in counting.items()}
    sources = {entrant.name: outcomes[entrant.name].source for entrant in entrants}
    # Partners have one folder or one upload, or are one group to the course's site.
    partners = defaultdict[object, set[str]](set)
    for entrant in entrants:
        folder = entrant.directory and (entrant.directory, sources[entrant.name])
        for bond in filter(None, (folder, entrant.id, *entrant.receipt.members, *entrant.uploads)):
            partners[bond].add(entrant.name)
    return likenesses(sources, starters(plan), shipped(), partners.values()) if sources else {}


def _heats(plan: Plan, counting: dict[str, Outcome]) -> list[Heat]:
    entrants = defaultdict[str, list[tuple[str | None, Merit]]](list)
    house: dict[str, tuple[Merit, ...]] = {}
    for entrant in plan.entrants:
        for kept in (counting[entrant.name].games[key] for key in plan.ranked):
            heat = kept.slot.fingerprint
            entrants[heat].append((entrant.name, kept.score.merit))
            house[heat] = house.get(heat) or kept.score.notes.house
    return [[*teams, *((None, merit) for merit in house[key])] for key, teams in entrants.items()]
