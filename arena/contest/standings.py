"""Ranks the entrants, and says how sure the ranking is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from diamondmine.arena.contest.confidence import Interval, difference_interval, share_interval
from diamondmine.arena.contest.games import Score


@dataclass(frozen=True)
class Standing:
    """Totals over all games. `share` is of the built-in crew's `carried_out`, if it has any."""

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


def rank(scores: Mapping[str, Sequence[Score]], yardstick: Sequence[Score]) -> list[Standing]:
    """Everyone's scores are in the same order of games."""
    merits = {name: _merits(games) for name, games in scores.items()}
    totals = {name: [sum(column) for column in columns] for name, columns in merits.items()}
    faults = {name: sum(bool(game.fault) for game in games) for name, games in scores.items()}
    names = sorted(scores, key=lambda name: ([-n for n in totals[name]], faults[name], name))
    par = [game.carried_out for game in yardstick]
    standings = []
    for name, below in zip(names, [*names[1:], None], strict=True):
        carried_out, out, speed = totals[name]
        standings.append(
            Standing(
                rank=1 + sum(other > totals[name] for other in totals.values()),
                name=name,
                carried_out=carried_out,
                out=out,
                time_ms=-speed,
                mined=sum(game.mined for game in scores[name]),
                games=len(scores[name]),
                faults=faults[name],
                share=carried_out / sum(par) if sum(par) else None,
                share_interval=share_interval(merits[name][0], par),
                clear_of_next=None if below is None else _is_clear(merits[name], merits[below]),
            )
        )
    return standings


def _merits(games: Sequence[Score]) -> list[list[int]]:
    """A column for each criterion, the weightiest first. More is better."""
    return [[g.carried_out for g in games], [g.out for g in games], [-g.time_ms for g in games]]


def _is_clear(ours: list[list[int]], theirs: list[list[int]]) -> bool:
    """By the first criterion in which any game differs: totals that agree by chance say nothing."""
    for own, other in zip(ours, theirs, strict=True):
        if own != other:
            interval = difference_interval(own, other)
            return interval is not None and interval[0] > 0
    return False
