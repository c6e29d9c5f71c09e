"""The work of a contest, one build or one game at a time, in whichever process is given it."""

import hashlib
import time
from dataclasses import dataclass, replace
from socket import gethostname

from diamondmine.arena.contest.plan import Entrant
from diamondmine.arena.headless import play_strategy
from diamondmine.arena.hosted import faults
from diamondmine.arena.hosted.bot_process import BotProcess
from diamondmine.arena.hosted.bots import Bot, strategy_command
from diamondmine.arena.hosted.faults import Fault
from diamondmine.arena.hosted.game import host_game
from diamondmine.arena.hosted.interrupts import held_interrupts
from diamondmine.arena.hosted.referee import Patience
from diamondmine.arena.terms import Terms
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.protocol import RELEASE
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.replies import MineResult
from diamondmine.server.games.mine import duration_ms

# Where these cut a game off depends on the machine, so nothing of that game counts.
_FORFEITS = ("budget", "flood")


@dataclass(frozen=True)
class Score:
    """`time_ms` is the whole countdown unless every miner got out: failing early wins nothing."""

    carried_out: int
    out: int
    time_ms: int
    mined: int
    fault: str | None = None
    reason: str | None = None
    account: str | None = None


@dataclass(frozen=True)
class Game:
    entrant: Entrant
    maze: str
    terms: Terms
    wrapper: tuple[str, ...]
    patience: Patience
    # A digest of the entrant's files.
    files: str

    @property
    def key(self) -> tuple[str, str, int]:
        return self.entrant.name, self.maze, self.terms.seed

    @property
    def fingerprint(self) -> str:
        """It changes with whatever could change the game."""
        entrant, terms, maze = self.entrant, self.terms, self.terms.maze
        starts = [(start.x, start.y, start.facing) for start in maze.starts]
        parts: list[object] = [RELEASE, self.key, maze.rows, maze.hammers, maze.chisels, starts]
        parts += [terms.miners, duration_ms(terms.minutes), terms.step_delay_ms, entrant.strategy]
        if not entrant.is_built_in:
            parts += [entrant.command, entrant.build, entrant.crew, self.files, self.wrapper]
            parts += [self.patience.join, self.patience.game]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Played:
    game: Game
    score: Score
    recording: bytes | None = None


def play(game: Game) -> Played:
    entrant, terms = game.entrant, game.terms
    if entrant.is_built_in:
        name = str(entrant.strategy)
        result, recording = play_strategy(BUILT_IN[name], name, terms, record=True)
        return Played(game, _score(terms, result, []), recording)
    if not entrant.directory.is_dir():
        raise MineError(
            f"{gethostname()} has no folder {entrant.directory}; "
            f"every worker needs the entrants' folders, at the same paths"
        )
    command = strategy_command(entrant.strategy) if entrant.strategy else entrant.command
    crew = entrant.crew or entrant.strategy is not None
    bot = Bot((*game.wrapper, *command), crew, entrant.directory, entrant.name)
    hosted = host_game(bot, terms, game.patience)
    score = _score(terms, hosted.result, hosted.faults)
    return Played(game, score, hosted.recording() if hosted.recording else None)


def lose(game: Game, fault: Fault) -> Played:
    return Played(game, _score(game.terms, None, [fault]))


def build(entrant: Entrant, wrapper: tuple[str, ...], seconds: float) -> Fault | None:
    """Why the entrant could not be built, if so."""
    deadline = time.monotonic() + seconds
    with held_interrupts() as check_interrupts:
        process = BotProcess((*wrapper, *entrant.build), entrant.directory, {})
        try:
            while not (process.has_ended or process.floods) and time.monotonic() < deadline:
                check_interrupts()
                time.sleep(0.02)
            finished = process.has_ended
        finally:
            process.end()
    if process.floods:
        ending = "printed too much"
    elif not finished:
        ending = f"was not done after {seconds:g} s"
    elif process.status == 0:
        return None
    else:
        ending = process.ending.replace("crashed", "failed")
    output = faults.last_lines(process.output)
    return Fault("build", entrant.name, f"Its build {ending}.", output=output)


def _score(terms: Terms, result: MineResult | None, found: list[Fault]) -> Score:
    countdown = duration_ms(terms.minutes)
    found = sorted(found, key=lambda fault: fault.kind not in _FORFEITS)
    score = Score(0, 0, countdown, 0)
    if result and not (found and found[0].kind in _FORFEITS):
        time_ms = result["elapsed_ms"] if result["out"] == terms.miners else countdown
        score = Score(result["carried_out"], result["out"], time_ms, result["mined"])
    if not found:
        return score
    return replace(
        score, fault=found[0].kind, reason=found[0].reason, account=faults.accounts(found)
    )
