"""The points that a bot's games earn, and why. They are the same at home and at marking."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

from diamondmine.arena.contest.parts import Fixture, Goal, Part
from diamondmine.arena.contest.scores import Score
from diamondmine.commandline.command import typed
from diamondmine.mazes.generating import Size

_WORDS = {
    "mined": ("diamond", "mined"),
    "carried_out": ("diamond", "carried out"),
    "out": ("miner", "out"),
    "won": ("hunt", "won"),
    "finished": ("hunt", "finished"),
}
_OPTIONS = {
    name: f"--{name}" for name in ("maze", "caves", "seed", "miners", "minutes", *Size._fields)
}
_OPTIONS |= {"step_delay_ms": "--step-delay", "hunts": "--games"}


@dataclass(frozen=True)
class Earned:
    part: Part
    # None if one of its games could not be played.
    points: float | None
    # What was asked, and what the bot did.
    reason: str
    # The game that earned the least.
    worst: Fixture
    score: Score

    @property
    def is_full(self) -> bool:
        return self.points == self.part.points

    @property
    def cause(self) -> str:
        """What went wrong in the worst game, if the game itself tells."""
        stayed = self.score.notes.losses[:1] if not self.score.notes.wins else ()
        return self.score.reason or "".join(stayed)

    def document(self) -> dict[str, object]:
        points = None if self.points is None else plain(self.points)
        return {"name": self.part.name, "points": points, "out_of": plain(self.part.points)}

    def command(self, *arguments: str) -> str:
        """What plays the worst game again. `arguments` name the assignment and the bot."""
        words = ["mine-arena", "check-bot", "--only", self.part.name]
        words += ["--seed", str(self.worst[1])] if len(self.part.games) > 1 else []
        words += [] if {"won", "finished"} & self.part.goals.keys() else ["--watch"]
        return typed([*words, *arguments])

    def own_command(self) -> str:
        """The same for a hidden part, which no hand-out has."""
        fields, hunts = self.part.fields, bool(self.score.notes.wins)
        if "skill" in fields:
            only = [] if hunts else ["--only", fields["skill"], "--watch"]
            return typed(["mine-arena", "check-bot", *only, "--bot", "mybot"])
        words = ["mine-arena", *(["hunt"] if hunts else ["run", "--watch"]), "--bot", "mybot"]
        for name, value in (fields | {"seed": self.worst[1]}).items():
            words += [_OPTIONS[name], str(value)] if name in _OPTIONS else []
        return typed(words)


def earned(part: Part, scores: Mapping[Fixture, Score]) -> Earned:
    games = {key: scores[key] for key in part.games}
    if unplayed := next((key for key, score in games.items() if score.is_unplayed), None):
        return Earned(part, None, "It could not be played.", unplayed, games[unplayed])
    shares = {key: _share(part.goals, score) for key, score in games.items()}
    worst = min(shares, key=lambda key: (shares[key], not games[key].fault))
    share = fmean(shares.values())
    # Rounding must not give full points for nearly everything.
    points = part.points if share == 1 else min(round(part.points * share, 2), part.points - 0.01)
    reason = f"{task_words(part)} {_feat(part, games.values())}"
    return Earned(part, max(0, points), reason, worst, games[worst])


def mark_of(parts: Iterable[Earned], adjust: float = 0) -> float | None:
    """None unless every part was played. An adjustment stops at nothing, and at full marks."""
    total = out_of = 0.0
    for one in parts:
        if one.points is None:
            return None
        total, out_of = total + one.points, out_of + one.part.points
    return plain(min(out_of, max(0, total + adjust))) if out_of else None


def plain(points: float) -> float:
    """To two places, and 10 for 10.0."""
    return int(points) if (points := round(points, 2)) == int(points) else points


def task_words(part: Part) -> str:
    needs = " and ".join(_amount(measure, full) for measure, (_, full) in part.goals.items())
    slopes = [f"{none:g} or fewer" for none, full in part.goals.values() if none < full]
    each = f" in each of {len(part.games)} games" if len(part.games) > 1 else ""
    return f"Full points take {needs}{each}" + (f"; {slopes[0]} earn none." if slopes else ".")


def _share(goals: Mapping[str, Goal], score: Score) -> float:
    def share(got: int, none: float, full: float) -> float:
        return 1.0 if got >= full else 0.0 if got <= none else (got - none) / (full - none)

    return min(share(getattr(score, measure), *goal) for measure, goal in goals.items())


def _feat(part: Part, scores: Iterable[Score]) -> str:
    feats = []
    for measure in part.goals:
        *others, last = figures = [getattr(score, measure) for score in scores]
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
