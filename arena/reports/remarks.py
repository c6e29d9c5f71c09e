"""The teacher's list of what to look into. The gravest comes first."""

from collections import Counter
from collections.abc import Iterator

from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.report import Report
from diamondmine.arena.contest.standings import Standing
from diamondmine.arena.contest.uploads import Uploaded
from diamondmine.arena.marking.marks import Earned, mark_of, missed_hunts
from diamondmine.protocol.text import counted, plain

_MOST_REASONS = 3
_MOST_NAMED = 10


def remarks(report: Report) -> Iterator[str]:
    """Yields each missing mark and each zero that a fault caused, and then all the rest."""
    entrants = {entrant.name: entrant for entrant in report.plan.entrants}
    for standing in report.standings:
        if standing.problem and not standing.overridden:
            yield f"{standing.name} has no mark. {standing.problem}"
    for standing in report.standings:
        yield from _zeros(report, standing.name)
    for standing in report.standings:
        yield from _other_faults(report, standing.name)
    yield from report.plan.warnings
    yield from _untimed(report)
    for standing in report.standings:
        for words in dict.fromkeys(_doubts(report, standing, entrants[standing.name])):
            yield f"{standing.name}: {words}"
    if absent := "; ".join(entrant.name for entrant in report.plan.absent):
        yield f"Nothing has come from: {absent}"


def _untimed(report: Report) -> Iterator[str]:
    """Yields a warning if a penalty was asked for, and some hand-ins came without their times."""
    collected = {entrant.name for entrant in report.plan.entrants if entrant.student}
    untimed = [one for one in report.standings if one.name in collected and one.days_late is None]
    if untimed and report.plan.settings.late_penalty:
        count = counted(len(untimed), "hand-in")
        if len(untimed) <= _MOST_NAMED:
            count += f" ({'; '.join(one.name for one in untimed)})"
        yield f"The download does not tell the time of {count}, so late_penalty takes nothing off."


def _zeros(report: Report, name: str) -> Iterator[str]:
    marked = report.marked(name)
    lost: dict[str | None, list[str]] = {}
    for one in marked.parts:
        for reason, count in Counter(marked.scores[k].reason for k in one.lost_to_faults).items():
            lost.setdefault(reason, []).append(_share_of(one, count))
    for reason, parts in lost.items():
        yield f"{name} got 0 for {', '.join(parts)}, by a fault. {reason}"


def _share_of(one: Earned, games: int) -> str:
    if games == len(one.part.games):
        return one.part.name
    return f"{games} of the {len(one.part.games)} games of {one.part.name}"


def _other_faults(report: Report, name: str) -> Iterator[str]:
    marked = report.marked(name)
    told = {key for one in marked.parts for key in one.lost_to_faults}
    scores = [it for key, it in marked.scores.items() if key not in told and not it.is_unplayed]
    reasons = Counter(score.reason for score in scores if score.reason)
    for reason, count in reasons.most_common(_MOST_REASONS):
        yield f"{name}, in {counted(count, 'game')}: {reason}"
    if missed := sum(score.hunts_missed for score in marked.scores.values()):
        yield f"{name}: {missed_hunts(missed)}"


def _doubts(report: Report, standing: Standing, entrant: Entrant) -> Iterator[str]:
    marked, latest = report.marked(entrant.name), report.latest[entrant.name].marked
    yield from (*entrant.doubts, *marked.doubts)
    if entrant.uploads and not isinstance(report.counting[entrant.name].version, Uploaded):
        yield "its folder counts, in place of what came through the server."
    due = report.plan.settings.due
    if due and entrant.due and entrant.due < due:
        yield f"its own due, {entrant.due:%Y-%m-%d %H:%M}, is earlier than everyone else's."
    if standing.plays_like:
        yield f"its source is much like that of {standing.plays_like}."
    if standing.earlier and latest.unplayed:
        yield f"an earlier attempt counts, as the latest has no mark. {latest.unplayed.reason}"
    elif standing.earlier:
        yield "an earlier attempt counts, as it did better."
    for outcome in report.passed_over[entrant.name] if standing.mark != report.plan.out_of else ():
        if outcome.version and outcome.marked.unplayed:
            number, reason = outcome.version.number, outcome.marked.unplayed.reason
            yield f"its version {number} has no mark, and so could not count. {reason}"
    if standing.overridden:
        own = "no mark" if marked.mark is None else marked.mark
        why = f" {standing.problem}" if standing.problem else ""
        yield f"its mark is your {standing.mark}, in place of {own}.{why}"
    if standing.adjust:
        yield _adjustment(standing, mark_of(marked.parts, penalty=standing.penalty))
    if standing.penalty:
        days = counted(standing.days_late or 0, "day")
        yield f"it was {days} late, which costs {standing.penalty}."
    elif standing.late and standing.days_late is None and report.plan.settings.late_penalty:
        yield "it was late, but the download does not say how late. Give it an adjust."
    elif standing.late and not standing.adjust:
        yield "it was handed in late."


def _adjustment(standing: Standing, earned: float | None) -> str:
    adjust = f"{standing.adjust:+}"
    if standing.overridden:
        return f"its adjust of {adjust} is not used, as you have given it a mark."
    if standing.mark is None or earned is None:
        return f"its adjust of {adjust} is not used, as it has no mark to adjust."
    if plain(earned + standing.adjust) != standing.mark:
        return f"its adjust of {adjust} takes it from {earned} to {standing.mark}, and no further."
    return f"its mark is adjusted by {adjust}."
