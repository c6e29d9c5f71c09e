"""The bots that anyone has, and could hand in: the built-in ones and the starters."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from diamondmine.arena.bots import BUILT_INS, Bot, BuiltIn, described_bot
from diamondmine.arena.contest import jobs
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.games import ContestGame, digest
from diamondmine.arena.course.starters import LANGUAGES, starter, starter_file
from diamondmine.protocol import RELEASE
from diamondmine.protocol.replies import Game


@dataclass(frozen=True)
class Original:
    """One of them in one game. `name` is a strategy's, or a starter's language."""

    name: str
    game: ContestGame

    @property
    def label(self) -> str:
        return "the starter" if self.name in LANGUAGES else f"the built-in {self.name}"

    @property
    def key(self) -> str:
        return digest([RELEASE, self.name, self.game.task])


def original_names(game: Game) -> list[str]:
    # The four starter miners play alike. The hunters each draw their own random numbers.
    return [*BUILT_INS[game], *(["python"] if game == "mine" else LANGUAGES)]


def play_original(original: Original) -> tuple[str, str | None] | None:
    """Its key and its actions, unless the machine failed."""
    conditions = replace(original.game.conditions, wrapper=(), build_wrapper=(), sandbox=None)
    with TemporaryDirectory() as folder:
        entrant = Entrant("original", Bot(BuiltIn(original.name), conditions.game))
        if original.name in LANGUAGES:
            source = starter(original.name, conditions.game)
            Path(folder, source.name).write_bytes(source.read_bytes())
            file = starter_file(original.name, conditions.game)
            entrant = Entrant("original", described_bot(file, Path(folder), conditions.game))
        # A language that this machine lacks is no entrant's either.
        if jobs.build(conditions, [entrant]):
            return original.key, None
        game = replace(
            original.game, entrants=(entrant,), conditions=conditions, house=0, absent={}
        )
        score = jobs.play(game).scores[entrant.name]
        return None if score.fault == "machine" else (original.key, score.notes.actions)
