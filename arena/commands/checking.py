"""What the two kinds of `check-bot` share: the user's wishes, and the verdict."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from diamondmine.arena.marking.conditions import Conditions
from diamondmine.arena.marking.games import Game
from diamondmine.arena.marking.marker import Witness
from diamondmine.arena.marking.scores import Score
from diamondmine.arena.play.hosted.hosting import Hosting
from diamondmine.server.assignments.parts import Fixture
from diamondmine.system.files import write_file


@dataclass(frozen=True)
class Check:
    how: Hosting
    only: str | None
    strict: bool
    as_json: bool
    record: Path | None
    force: bool
    # The words that name the bot and the assignment, for a command that the user can copy.
    words: list[str]

    def at_home(self, conditions: Conditions) -> Conditions:
        """Returns the conditions, with the author watching or debugging if they asked to."""
        is_capped = conditions.is_capped and not self.how.debug
        return replace(conditions, watch=self.how.watch, debug=self.how.debug, is_capped=is_capped)


class Verdict(NamedTuple):
    passed: bool
    # Whether it got through any game, and so is worth handing in.
    plays: bool


class Viewer(Witness):
    """Saves the recording that the user asked for."""

    def __init__(self, check: Check) -> None:
        self.check = check

    def hear_game(
        self, fixture: Fixture, game: Game, score: Score, recording: bytes | None
    ) -> None:
        if self.check.record and recording:
            write_file(self.check.record, recording, overwrite=self.check.force)
