"""Measures how far luck alone can move the points of a part."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from diamondmine.arena.marking.marker import Marked
from diamondmine.arena.marking.marks import earned
from diamondmine.arena.marking.scores import mine_score
from diamondmine.arena.play.headless import play, set_up_teams
from diamondmine.client.bots.dawdlers import Dawdler, Journeyman, Novice
from diamondmine.protocol.replies import Briefing
from diamondmine.protocol.text import plain
from diamondmine.server.assignments.parts import Part
from diamondmine.server.assignments.scoring import scored
from diamondmine.server.games.terms import TEAM, Terms
from diamondmine.system.workers import Workers

# Luck decides a part if it can move this share of its points. More hunts cost next to nothing,
# so a part of hunts is held to a closer bound.
_DECISIVE_IN_MINES = 0.5
_DECISIVE_IN_HUNTS = 0.15
_THROWS_IN_MINES = 6
# Of these, the luckiest and the unluckiest fortieth are left out.
_THROWS_IN_HUNTS = 400
# Over so many games, no bot's luck comes to half of the points.
_ENOUGH_MINES = 16
_MIDDLING: dict[str, type[Dawdler]] = {"novice": Novice, "journeyman": Journeyman}


@dataclass(frozen=True)
class _Swing:
    who: str
    low: float
    high: float

    @property
    def size(self) -> float:
        return self.high - self.low


def lucky_parts(
    parts: Sequence[Part], marked: Mapping[str, Marked], workers: Workers
) -> Iterator[str]:
    """Yields a warning for each part that luck decides. `marked` has the bots that played them."""
    trials = [(part, name) for part in parts if _is_worth_trying(part) for name in _MIDDLING]
    in_mines = [*workers.do(_swing_in_mines, trials, lambda *_: _Swing("", 0, 0))]
    for index, part in enumerate(parts):
        swings = [swing for (tried, _), swing in in_mines if tried is part]
        bound, cure = _DECISIVE_IN_MINES, "more seeds"
        if "won" in part.goals:
            able = {who: one for who, one in marked.items() if one.parts[index].points is not None}
            swings = [_swing_in_hunts(part, who, one) for who, one in able.items()]
            bound, cure = _DECISIVE_IN_HUNTS, "more hunts"
        widest = max(swings, key=lambda swing: (swing.size, swing.who), default=None)
        if widest and widest.size > bound * part.points:
            yield (
                f"Luck decides {part.name}: by its dice alone, a bot like {widest.who} earns from "
                f"{plain(widest.low)} to {plain(widest.high)} of its {plain(part.points)} points. "
                f"Give it {cure}, or a wider range to measure."
            )


def _is_worth_trying(part: Part) -> bool:
    is_a_mine = part.scale is not None and not part.scale.hunts
    return is_a_mine and "skill" not in part.fields and len(part.games) < _ENOUGH_MINES


def _swing_in_mines(trial: tuple[Part, str]) -> _Swing:
    """Plays the part again and again with a built-in team that stands still at random."""
    part, name = trial
    points = [_points_with_dice(part, name, Random(throw)) for throw in range(_THROWS_IN_MINES)]
    return _Swing(f"the built-in {name}", min(points), max(points))


def _points_with_dice(part: Part, name: str, dice: Random) -> float:
    def make(briefings: Mapping[int, Briefing]) -> Dawdler:
        team = _MIDDLING[name](briefings)
        team.dice = dice
        return team

    scores = {}
    for key, terms in part.games.items():
        assert isinstance(terms, Terms)
        mine, (players,) = set_up_teams([TEAM], terms)
        scores[key] = mine_score(terms, play(mine, [(make, players)]), None, [])
    return earned(part, scores).points or 0


def _swing_in_hunts(part: Part, who: str, marked: Marked) -> _Swing:
    """Draws the hunts again and again, each won as often as this bot won them."""
    scores = [marked.scores[key] for key in part.games]
    hunts = len(scores[0].notes.wins)
    rate = sum(score.won for score in scores) / (hunts * len(scores))
    spread = (hunts * rate * (1 - rate)) ** 0.5
    dice = Random(0)
    points = []
    for _ in range(_THROWS_IN_HUNTS):
        wins = (round(dice.gauss(hunts * rate, spread)) for _ in scores)
        points.append(scored(part, [{"won": won, "finished": hunts} for won in wins])[0])
    points.sort()
    tail = _THROWS_IN_HUNTS // 40
    return _Swing(who, points[tail], points[-tail - 1])
