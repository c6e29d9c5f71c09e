"""Ranks the entrants, and says how sure the ranking is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import hypot

from diamondmine.arena.analysis.intervals import Interval, difference_interval, share_interval
from diamondmine.arena.contest.ratings import Rating
from diamondmine.arena.marking.scores import Score
from diamondmine.protocol.classroom import PartPoints


@dataclass(frozen=True)
class Standing:
    """Totals over all games. `share` is of the yardstick's diamonds or wins, if it has any."""

    rank: int
    name: str
    carried_out: int
    out: int
    time_ms: int
    mined: int
    games: int
    faults: int
    share: float | None
    share_interval: Interval | None
    # None for the last.
    clear_of_next: bool | None
    # The best and the worst rank that the games leave open.
    could_rank: tuple[int, int]
    won: int = 0
    rating: float | None = None
    rating_interval: Interval | None = None
    id: str | None = None
    # Those that it passed, if they were tried.
    skills: list[str] | None = None
    # Whose source it largely has.
    plays_like: str | None = None
    # Whether an earlier attempt counts.
    earlier: bool = False
    # The number of the version that counts. None if its files were not kept.
    version: int | None = None
    # After the penalty and the adjustment. None if there are no marks, or it has a `problem`.
    mark: float | None = None
    parts: Sequence[PartPoints] = ()
    adjust: float = 0
    # Whether the mark is the teacher's own, in place of what it earned.
    overridden: bool = False
    comment: str = ""
    # Why some of its games could not be played.
    problem: str | None = None
    handed_in: str | None = None
    late: bool = False
    # The days of lateness that had begun, if that is known, and the points that they cost.
    days_late: int | None = None
    penalty: float = 0


def rank(
    scores: Mapping[str, Sequence[Score]],
    yardstick: Sequence[Score],
    rated: Mapping[str, Rating] | None = None,
    marks: Mapping[str, float | None] | None = None,
) -> list[Standing]:
    """Everyone's scores are in the same order of games. Ratings come before the totals.

    With `marks`, those alone decide.
    """
    rated = rated or {}
    merits = {name: _merits(games) for name, games in scores.items()}
    totals = {name: [sum(column) for column in columns] for name, columns in merits.items()}
    order = {name: (rated[name].value if rated else 0, totals[name]) for name in scores}
    order |= {name: (-1 if mark is None else mark, []) for name, mark in (marks or {}).items()}
    faults = {name: sum(bool(game.fault) for game in games) for name, games in scores.items()}
    names = sorted(
        sorted(scores, key=lambda n: (faults[n], n)), key=order.__getitem__, reverse=True
    )
    # What could not be built or started would score nothing in any further game either.
    idle = {n for n, games in scores.items() if all(g.fault in ("build", "start") for g in games)}

    def is_clear(above: str, below: str) -> bool:
        if marks:
            return order[above] != order[below]
        if below in idle and any(totals[above][:2]):
            return True
        if rated:
            return _is_rated_clear(rated[above], rated[below])
        return _is_clear(merits[above], merits[below])

    ahead, behind = Counter[str](), Counter[str]()
    for above, below in combinations(names, 2):
        if is_clear(above, below):
            ahead[below] += 1
            behind[above] += 1
    par, standings = _merits(yardstick)[0] if yardstick else (), list[Standing]()
    for name, following in zip(names, [*names[1:], None], strict=False):
        games, rating = scores[name], rated.get(name)
        is_tied = standings and order[standings[-1].name] == order[name]
        standings.append(
            Standing(
                rank=standings[-1].rank if is_tied else len(standings) + 1,
                name=name,
                carried_out=sum(game.carried_out for game in games),
                out=sum(game.out for game in games),
                time_ms=sum(game.time_ms for game in games),
                mined=sum(game.mined for game in games),
                games=len(merits[name][0]),
                faults=faults[name],
                share=totals[name][0] / sum(par) if sum(par) else None,
                share_interval=share_interval(merits[name][0], par),
                clear_of_next=None if following is None else is_clear(name, following),
                could_rank=(1 + ahead[name], len(names) - behind[name]),
                won=sum(game.won for game in games),
                rating=rating.value if rating else None,
                rating_interval=rating.interval if rating else None,
            )
        )
    return standings


def _merits(games: Sequence[Score]) -> list[tuple[int, ...]]:
    """A column for each criterion, the weightiest first. Hunts are paired deal by deal."""
    if wins := tuple(int(won) for game in games for won in game.notes.wins):
        return [wins]
    return list(zip(*(game.merit for game in games), strict=True))


def _is_clear(ours: list[tuple[int, ...]], theirs: list[tuple[int, ...]]) -> bool:
    """By the first criterion in which any game differs: totals that agree by chance say nothing."""
    for own, other in zip(ours, theirs, strict=True):
        if own != other:
            interval = difference_interval(own, other)
            return interval is not None and interval[0] > 0
    return False


def _is_rated_clear(ours: Rating, theirs: Rating) -> bool:
    if ours.reach is None or theirs.reach is None:
        return False
    return ours.value - theirs.value > hypot(ours.reach, theirs.reach)
