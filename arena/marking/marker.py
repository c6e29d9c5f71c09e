"""The one way to mark: an assignment and a hand-in's files in, one plain result out."""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from diamondmine.arena.hand_ins.folders import is_described
from diamondmine.arena.hand_ins.unused import unused_files
from diamondmine.arena.hand_ins.versions import Start
from diamondmine.arena.marking.assignment import Assignment
from diamondmine.arena.marking.builds import Built, HandIn, build_as
from diamondmine.arena.marking.conditions import Conditions
from diamondmine.arena.marking.games import Game, Job, do_games, machine_fault, persisting
from diamondmine.arena.marking.guessing import guess
from diamondmine.arena.marking.marks import Earned, earned, mark_of
from diamondmine.arena.marking.scores import Score, absent_score
from diamondmine.arena.marking.skills import Skill, skill_of
from diamondmine.arena.play.bots import BOT_FILE, Bot, BotFile, BuiltIn, bot_file_of, check_game
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.machine import MachineTrouble
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable
from diamondmine.server.assignments.parts import Fixture, Part
from diamondmine.server.games.terms import TEAM
from diamondmine.system.toml_files import load_toml
from diamondmine.system.workers import Workers


@dataclass(frozen=True)
class Marked:
    """What a hand-in earned. Tables and pages only put this into words."""

    parts: list[Earned]
    skills: list[Skill]
    # Of the games that rank it, and of its parts'.
    scores: dict[Fixture, Score]
    # What may not be as its author meant it.
    doubts: list[str]

    @property
    def mark(self) -> float | None:
        return mark_of(self.parts)

    @property
    def unplayed(self) -> Score | None:
        """A game that could not be played, and so leaves it with no mark. A public one first."""
        keys = [key for key, score in self.scores.items() if score.is_unplayed]
        return self.scores[min(keys, key=self._hidden.__contains__)] if keys else None

    @property
    def _hidden(self) -> set[Fixture]:
        return {key for one in self.parts if one.part.hidden for key in one.part.games}

    def redacted(self, secret: Set[Fixture] = frozenset()) -> "Marked":
        """Returns it without what the bot printed, raised or saw in hidden and `secret` games."""
        hidden = self._hidden | secret
        scores = {key: it.redacted() if key in hidden else it for key, it in self.scores.items()}
        parts = [replace(one, score=scores[one.worst]) for one in self.parts]
        return replace(self, parts=parts, scores=scores)


class Witness:
    """Hears of each game and part as it ends, and may know games already. This one does neither."""

    def recall(self, fixture: Fixture, game: Game) -> Score | None:
        """Returns the score of a game that need not be played again."""
        return None

    def hear_game(
        self, fixture: Fixture, game: Game, score: Score, recording: bytes | None
    ) -> None:
        pass

    def hear_part(self, part: Earned) -> None:
        pass

    def hear_skill(self, skill: Skill) -> None:
        pass


def mark(
    assignment: Assignment,
    hand_in: HandIn,
    witness: Witness | None = None,
    workers: Workers | None = None,
    built: Built | Fault | None = None,
) -> Marked:
    """Marks a hand-in. It is built once, and only if there is a game to play and no `built`."""
    witness = witness or Witness()
    player = _Player(assignment.conditions, hand_in, witness, workers or Workers(), built)
    ranked = {key: Game(terms, "rank") for key, terms in assignment.ranked.items()}
    # Hidden parts come last: without a sandbox, a bot could carry what it saw to a later game.
    untold = sorted(assignment.parts, key=lambda part: part.hidden)
    games = {key: Game(terms, "part") for part in untold for key, terms in part.games.items()}
    scores: dict[Fixture, Score] = {}
    for key, score in player.scores(ranked | games):
        scores[key] = score
        while untold and untold[0].games.keys() <= scores.keys():
            witness.hear_part(earned(untold.pop(0), scores))
    skills = [*_try_skills(assignment.skills, player, witness)]
    return marked_by(assignment, scores, skills, unused_files(hand_in.files))


def marked_by(
    assignment: Assignment, scores: Mapping[Fixture, Score], skills: list[Skill], unused: list[str]
) -> Marked:
    """Returns what these scores earn."""
    ordered = {key: scores[key] for key in assignment.games}
    guessed = {score.notes.doubt for score in ordered.values() if score.notes.doubt}
    parts = [earned(part, ordered) for part in assignment.parts]
    return Marked(parts, skills, ordered, [*unused, *sorted(guessed)])


def build(conditions: Conditions, hand_in: HandIn, workers: Workers) -> Built | Fault:
    """Makes a hand-in ready to play, or returns why it cannot."""
    game = conditions.settings.game
    if hand_in.problem:
        return Fault("start", hand_in.name, printable(hand_in.problem))
    if hand_in.in_place:
        return Built(hand_in.in_place)
    if hand_in.is_built_in(game):
        return Built(Bot(BuiltIn(str(hand_in.start.strategy)), game))
    work = partial(_build, conditions)
    ((_, built),) = workers.do(work, [hand_in], lambda one, lost: machine_fault(one.name, lost))
    return built


def described(hand_in: HandIn) -> BotFile | None:
    """Returns how a hand-in starts, or None if nobody has said. Raises BadInput."""
    if hand_in.start.is_whole:
        return hand_in.start.over(BotFile())
    if hand_in.bot_file is None or not is_described(hand_in.bot_file):
        return None
    return hand_in.start.over(bot_file_of(load_toml(hand_in.bot_file, Path(BOT_FILE))))


def _build(conditions: Conditions, hand_in: HandIn) -> Built | Fault:
    try:
        if file := described(hand_in):
            check_game(file, "its folder", conditions.settings.game)
    except BadInput as error:
        # The file is the student's, so a slip in it must not stop the marking.
        return Fault("start", hand_in.name, f"Its {BOT_FILE} is of no use: {error}")
    work: Callable[[], Built | Fault] = partial(guess, conditions, hand_in)
    if file:
        work = partial(build_as, conditions, hand_in, file)
    try:
        built = persisting(work)
    except MachineTrouble as trouble:
        return machine_fault(hand_in.name, trouble)
    if isinstance(built, Built) and hand_in.start.is_whole:
        return replace(built, doubt=_passed_over(hand_in))
    return built


def _passed_over(hand_in: HandIn) -> str | None:
    """Tells what its bot.toml asks for in vain, as the teacher has said how it starts."""
    try:
        own = described(replace(hand_in, start=Start(home=hand_in.start.home))) or BotFile()
    except BadInput:
        return None
    start = hand_in.start
    unused = ["build"] if own.build and start.build is None else []
    if own.crew and start.command and start.crew is None:
        unused.append("crew")
    cause = f"as the contest's file says how it starts, and gives no {' or '.join(unused)}"
    return f"Its {BOT_FILE} is not used, {cause}." if unused else None


class _Player:
    """Gets one hand-in's scores: from the witness where it can, and otherwise by playing."""

    def __init__(
        self,
        conditions: Conditions,
        hand_in: HandIn,
        witness: Witness,
        workers: Workers,
        built: Built | Fault | None,
    ) -> None:
        self._conditions = conditions
        self._hand_in = hand_in
        self._witness = witness
        self._workers = workers
        self._built = built

    def scores(self, games: Mapping[Fixture, Game]) -> Iterator[tuple[Fixture, Score]]:
        """Yields each game's score, as it is known."""
        due = {}
        for key, game in games.items():
            if score := self._witness.recall(key, game):
                yield key, score
            else:
                due[key] = game
        for key, score, recording in self._play(due) if due else ():
            self._witness.hear_game(key, due[key], score, recording)
            yield key, score

    def _play(self, games: dict[Fixture, Game]) -> Iterator[tuple[Fixture, Score, bytes | None]]:
        self._built = built = self._built or build(self._conditions, self._hand_in, self._workers)
        if isinstance(built, Fault):
            yield from ((key, absent_score(game.terms, built), None) for key, game in games.items())
            return
        # In a part the team always has one name, so that the entrant's own changes no game.
        jobs = [
            Job(key, game, {self._hand_in.name if game.purpose == "rank" else TEAM: built})
            for key, game in games.items()
        ]
        for job, played in do_games(self._conditions, jobs, self._workers):
            (score,) = played.scores.values()
            yield job.fixture, score, played.recording


def _try_skills(parts: list[Part], player: _Player, witness: Witness) -> Iterator[Skill]:
    is_hopeless = False
    # Several of a hunter's skills are judged by one series.
    known: dict[str, Score] = {}
    for part in parts:
        if is_hopeless:
            yield skill_of(part, None)
            continue
        ((key, terms),) = part.games.items()
        game = Game(terms, "skill", is_recorded=len(parts) == 1)
        if game.task not in known:
            known[game.task] = dict(player.scores({key: game}))[key]
        skill = skill_of(part, earned(part, {key: known[game.task]}))
        # It would break down in every game, and make its author wait each time.
        is_hopeless = bool(skill.faults) and skill.basic
        witness.hear_skill(skill)
        yield skill
