"""The bots that anyone has, and could hand in: the built-in ones, the starters and the examples."""

import shutil
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from diamondmine.arena.hand_ins.starters import EXAMPLES, LANGUAGES, starter, starter_file
from diamondmine.arena.marking import jobs, sources
from diamondmine.arena.marking.entrants import Entrant, entrant_in
from diamondmine.arena.marking.games import ContestGame, conditions_of, digest, task_of
from diamondmine.arena.marking.plan import Plan
from diamondmine.arena.play.bots import BUILT_INS, Bot, BotFile, BuiltIn, described_bot
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.protocol import RELEASE
from diamondmine.protocol.replies import Game
from diamondmine.server.assignments.parts import Fixture
from diamondmine.server.games.terms import Terms

# So many games of a contest are compared.
_SAMPLE = 6
_EXAMPLES: dict[Game, dict[str, BotFile]] = {
    "mine": {
        "mapping_miner.py": BotFile(command=("python3", "mapping_miner.py")),
        "team.py": BotFile(strategy="team.py:Team"),
        "library_miner.py": BotFile(command=("python3", "library_miner.py")),
        "contest/bots/lefty/lefty.py": BotFile(strategy="lefty.py:dig"),
        "contest/bots/hasty/hasty.py": BotFile(command=("python3", "hasty.py")),
    },
    "wumpus": {"library_hunter.py": BotFile(command=("python3", "library_hunter.py"))},
}


@dataclass(frozen=True)
class Original:
    """One of them, which is to play some games."""

    name: str
    label: str
    games: tuple[ContestGame, ...]
    # Its file or folder, unless it is built in; and how that starts, unless it says so itself.
    source: Path | None = None
    file: BotFile | None = None

    def key(self, game: ContestGame) -> str:
        return digest([RELEASE, self.name, game.task])


def sample_of(plan: Plan) -> list[Fixture]:
    """In a small maze all good bots play alike, so the parts with the largest are taken."""

    def cells(key: Fixture) -> int:
        terms = plan.games[key]
        return sum(map(len, terms.maze.rows)) if isinstance(terms, Terms) else terms.games

    return [*(plan.ranked or sorted(plan.games, key=cells, reverse=True))][:_SAMPLE]


def originals_of(plan: Plan) -> list[Original]:
    if all(entrant.bot.is_built_in for entrant in plan.entrants):
        return []
    kind, conditions = plan.settings.game, conditions_of(plan, wrapped=False)
    games = tuple(
        ContestGame((), (), key[0], plan.games[key], task_of(plan.games[key]), conditions)
        for key in sample_of(plan)
    )
    found = [Original(name, f"the built-in {name}", games) for name in BUILT_INS[kind]]
    # The four starter miners play alike. The hunters each draw their own random numbers.
    for language in ["python"] if kind == "mine" else LANGUAGES:
        source, file = starter(language, kind), starter_file(language, kind)
        found.append(Original(language, "the starter", games, source, file))
    for name, file in _EXAMPLES[kind].items():
        found.append(Original(name, f"the example {Path(name).name}", games, EXAMPLES / name, file))
    if isinstance(own := plan.starter, Path):
        bot = described_bot(BotFile(command=(own.name,)), own if own.is_dir() else own.parent, kind)
        version = digest(sorted(sources.scan(bot, conditions.file).items()))
        found.insert(0, Original(version, "your starter", games, own))
    return found


def play_original(original: Original) -> dict[str, str | None]:
    """Its actions by each game's key, but for games in which the machine failed."""
    conditions, source = original.games[0].conditions, original.source
    with TemporaryDirectory() as folder:
        entrant = Entrant("original", Bot(BuiltIn(original.name), conditions.game))
        if source:
            copy = partial(shutil.copytree, dirs_exist_ok=True) if source.is_dir() else shutil.copy
            copy(source, folder)
            entrant = entrant_in(Path(folder), entrant.name, conditions.game, original.file)
        # A language that this machine lacks is no entrant's either.
        if isinstance(built := jobs.build(conditions, [entrant])[entrant.name], Fault):
            return dict.fromkeys(map(original.key, original.games))
        entrants = (built,)
        played = (jobs.play(replace(game, entrants=entrants)) for game in original.games)
        scores = {original.key(one.game): one.scores[entrant.name] for one in played}
    return {key: score.notes.actions for key, score in scores.items() if score.fault != "machine"}
