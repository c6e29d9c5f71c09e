"""The points that a part's games earn: at home, in the workshop and at marking."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from diamondmine.server.assignments.parts import Goal, Part

# What a bot did in one game, by what a part measures.
Figures = Mapping[str, int]

_WORDS = {
    "mined": ("diamond", "mined"),
    "carried_out": ("diamond", "carried out"),
    "out": ("miner", "out"),
    "won": ("hunt", "won"),
    "finished": ("hunt", "finished"),
}


def scored(part: Part, games: Sequence[Figures | None]) -> tuple[float, list[float], str]:
    """Returns the points, each game's share of them, and what was asked and done.

    A game that was cut off has no figures, and earns nothing.
    """
    shares = [0.0 if game is None else _share(part.goals, game) for game in games]
    share = fmean(shares)
    # Rounding must not give full points for nearly everything.
    points = part.points if share == 1 else min(round(part.points * share, 2), part.points - 0.01)
    whole = [game for game in games if game is not None]
    sentences = [task_words(part)]
    if whole:
        sentences.append(_feat(part, whole))
    if lost := len(games) - len(whole):
        which = "Its game" if len(games) == 1 else f"{lost} of its {len(games)} games"
        sentences.append(f"{which} earned nothing, whatever the bot had done, as it was cut off.")
    return max(0, points), shares, " ".join(sentences)


def task_words(part: Part) -> str:
    needs = " and ".join(_amount(measure, full) for measure, (_, full) in part.goals.items())
    slopes = [f"{none:g} or fewer" for none, full in part.goals.values() if none < full]
    each = f" in each of {len(part.games)} games" if len(part.games) > 1 else ""
    return f"Full points take {needs}{each}" + (f"; {slopes[0]} earn none." if slopes else ".")


def _share(goals: Mapping[str, Goal], score: Figures) -> float:
    def share(got: int, none: float, full: float) -> float:
        return 1.0 if got >= full else 0.0 if got <= none else (got - none) / (full - none)

    return min(share(score[measure], *goal) for measure, goal in goals.items())


def _feat(part: Part, scores: Iterable[Figures]) -> str:
    feats = []
    for measure in part.goals:
        *others, last = figures = [score[measure] for score in scores]
        if others and set(others) == {last}:
            feats.append(f"{_amount(measure, last)} in each")
        elif len(figures) > 6:
            feats.append(f"{min(figures)} to {_amount(measure, max(figures))}")
        else:
            before = f"{', '.join(map(str, others))} and " if others else ""
            feats.append(before + _amount(measure, last, bool(others)))
    return f"Your bot had {', with '.join(feats)}."


def _amount(measure: str, number: float, is_plural: bool = False) -> str:
    noun, verb = _WORDS[measure]
    return f"{number:g} {noun}{'' if number == 1 and not is_plural else 's'} {verb}"
