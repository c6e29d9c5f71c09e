"""The points that a bot's games earn, and why. They are the same at home and at marking."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from diamondmine.arena.marking.scores import Score
from diamondmine.commandline.command import typed
from diamondmine.mazes.generating import Size
from diamondmine.protocol.classroom import PartPoints
from diamondmine.protocol.text import counted, plain
from diamondmine.server.assignments.parts import Fixture, Part
from diamondmine.server.assignments.scoring import scored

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
    # The games that had a fault, and earned nothing.
    lost_to_faults: tuple[Fixture, ...] = ()

    @property
    def is_full(self) -> bool:
        return self.points == self.part.points

    @property
    def cause(self) -> str:
        """What went wrong in the worst game, if the game itself tells."""
        stayed = self.score.notes.losses[:1] if not self.score.notes.wins else ()
        return self.score.reason or "".join(stayed)

    @property
    def line(self) -> str | None:
        """The line of the bot's own source at which it failed in the worst game."""
        return self.score.faults[0].line if self.score.faults else None

    @property
    def notes(self) -> list[str]:
        """Why it lost points, in a few lines."""
        advice = self.part.advice and f"Advice: {self.part.advice}"
        return [note for note in (self.reason, self.cause, self.line, advice) if note]

    def document(self) -> PartPoints:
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
    """Works out a part's points from the scores of its games."""
    games = {key: scores[key] for key in part.games}
    if unplayed := next((key for key, score in games.items() if score.is_unplayed), None):
        return Earned(part, None, "It could not be played.", unplayed, games[unplayed])
    figures = [
        None if score.is_forfeit else {name: getattr(score, name) for name in part.goals}
        for score in games.values()
    ]
    points, shares, reason = scored(part, figures)
    if missed := sum(score.hunts_missed for score in games.values()):
        reason += f" {missed_hunts(missed)}"
    share_of = dict(zip(games, shares, strict=True))
    # Of two games that earned as little, one with a fault has more to tell.
    worst = min(games, key=lambda key: (share_of[key], not games[key].faults))
    lost = tuple(key for key in games if games[key].faults and not share_of[key])
    return Earned(part, points, reason, worst, games[worst], lost)


def missed_hunts(count: int) -> str:
    were = "was" if count == 1 else "were"
    return f"{counted(count, 'hunt')} {were} never played, as the hunter had failed too often."


def mark_of(parts: Iterable[Earned], adjust: float = 0, penalty: float = 0) -> float | None:
    """Returns None unless every part was played.

    The penalty is taken off first, down to nothing. The adjustment stops there and at full marks.
    """
    total = out_of = 0.0
    for one in parts:
        if one.points is None:
            return None
        total, out_of = total + one.points, out_of + one.part.points
    total = max(0, total - penalty)
    return plain(min(out_of, max(0, total + adjust))) if out_of else None
