"""A recorded game, set up to be played again with another bot in one team's place."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from typing import NamedTuple

from diamondmine.arena.analysis.explaining import unfinished
from diamondmine.arena.play.bots import Bot, BuiltIn
from diamondmine.arena.play.headless import Withdrawal
from diamondmine.arena.play.hosted.hosting import PlayedMine
from diamondmine.client.asking import Asker
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.client.strategy import Strategy
from diamondmine.mazes import Maze, Start
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.actions import EXIT, WAIT, Action
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.recording import (
    Header,
    Packer,
    Reader,
    Record,
    Step,
    action_in,
    add_forfeits,
)
from diamondmine.protocol.replies import Briefing
from diamondmine.protocol.teams import with_forfeits
from diamondmine.protocol.text import seconds
from diamondmine.server.games.audit import Altered, audit
from diamondmine.server.games.terms import Terms
from diamondmine.server.games.transcript import Transcript


class Rematch(NamedTuple):
    teams: dict[str, Bot]
    # Which of them is the new bot.
    own: str
    terms: Terms
    # The rivals that forfeited the recorded game. They repeat it, so they forfeit again.
    forfeits: dict[str, str]


@dataclass
class _Part:
    """What one miner did at each tick, and why it was then removed, if it was."""

    steps: list[Step | None] = field(default_factory=list)
    removed: str | None = None


class _Repeater(Strategy):
    """Under fair play a rival can change nothing for it but the diamonds, so its moves still fit.

    Only a way that it dug, or found dug, may differ.
    """

    def __init__(self, parts: list[_Part], briefings: Mapping[int, Briefing]) -> None:
        super().__init__(briefings)
        self._parts = dict(zip(briefings, parts, strict=True))
        self._steps = {player: iter(part.steps) for player, part in self._parts.items()}

    def decide(self, player: int) -> Action:
        for step in self._steps[player]:
            return action_in(step) if step else WAIT
        if (why := self._parts[player].removed) is not None:
            raise Withdrawal(why)
        return WAIT


def set_up_rematch(reader: Reader, team: str | None, bot: Bot) -> Rematch:
    """Puts `bot` in the place of `team`. Raises BadInput."""
    header, view = reader.header, reader.header["view"]
    rosters: dict[str, list[int]] = {}
    for miner in view["miners"]:
        rosters.setdefault(miner["team"] or "bot", []).append(miner["player"])
    fair_play = view["settings"].get("fair_play", False)
    if view["settings"]["clock"] != "lockstep":
        raise BadInput("that game was on the real clock, which cannot be played again")
    if (
        not rosters
        or len({*map(len, rosters.values())}) > 1
        or (len(rosters) > 1 and not fair_play)
    ):
        raise BadInput("a rematch is for one team alone, or teams of one size under fair play")
    own = team if team in rosters else next(iter(rosters)) if len(rosters) == 1 else None
    if own is None:
        raise BadInput(f"give --as one of that game's teams: {', '.join(rosters)}")
    parts, forfeits = _read_game(reader)
    forfeits.pop(own, None)
    teams = {}
    for name, players in rosters.items():
        theirs = {player: parts[player] for player in players}
        teams[name] = bot if name == own else _rival(header, name, theirs)
    starts = (
        Start(m["x"], m["y"], m["facing"]) for m in view["miners"] if m["player"] in rosters[own]
    )
    tools = view["store"]["hammers"], view["store"]["chisels"]
    maze = Maze(tuple(view["rows"]), *tools, view["settings"]["maze"], tuple(starts))
    times = view["duration_ms"] / 60_000, view["step_delay_ms"]
    terms = Terms(maze, header["seed"], len(rosters[own]), *times, fair_play)
    return Rematch(teams, own, terms, forfeits)


def forfeited(played: PlayedMine, forfeits: dict[str, str]) -> PlayedMine:
    """The game with these teams last, in its result and in its recording."""
    if not (forfeits and played.result and played.recording):
        return played
    recording = partial(_recorded_with, played.recording, forfeits)
    return replace(played, result=with_forfeits(played.result, forfeits), recording=recording)


def _recorded_with(recording: Callable[[], bytes], forfeits: dict[str, str]) -> bytes:
    reader, packer = Reader(BytesIO(recording()), "the recording"), Packer()
    pieces = [packer.add(reader.header)]
    for record in reader:
        if record["input"] == "end":
            add_forfeits(record, forfeits)
        pieces.append(packer.add(record))
    return b"".join([*pieces, packer.finish()])


def _read_game(reader: Reader) -> tuple[dict[int, _Part], dict[str, str]]:
    """Each miner's part, and the forfeits. Rivals can repeat only a whole and lawful game."""
    parts = {miner["player"]: _Part() for miner in reader.header["view"]["miners"]}
    try:
        mine = audit(reader, reader.source, partial(_note, parts))
    except Altered as error:
        raise BadInput(f"{error}; it cannot be played again") from None
    if fate := unfinished(reader):
        raise BadInput(
            f"{reader.source}: {fate} at {seconds(mine.now)}, and a rematch needs a whole game"
        )
    return parts, dict(mine.forfeits)


def _note(parts: dict[int, _Part], record: Record) -> None:
    if record["input"] == "remove":
        parts[record["player"]].removed = record["why"]
    elif record["input"] == "retime":
        raise BadInput("that game's countdown was changed as it ran, so it cannot be played again")
    elif record["input"] == "tick":
        steps = {step["player"]: step for step in record["steps"]}
        for player, part in parts.items():
            if part.removed is None:
                part.steps.append(steps.get(player))


def _rival(header: Header, team: str, parts: dict[int, _Part]) -> Bot:
    """A name proves nothing. A team is built in if that strategy would have done just the same."""
    if all(part.removed is None for part in parts.values()):
        for name in sorted(STRATEGIES, key=lambda name: not team.startswith(name)):
            if all(_agreements(header, name, parts)):
                return Bot(BuiltIn(name))
    return Bot(BuiltIn("recorded", partial(_Repeater, [*parts.values()])))


def _agreements(header: Header, name: str, parts: dict[int, _Part]) -> Iterator[bool]:
    mine = Transcript(header).mine
    mind = Asker(BUILT_IN[name], {p: mine.briefing(mine.miners[p], 1, "lockstep") for p in parts})
    inside = [*parts]
    for tick in range(max(len(part.steps) for part in parts.values())):
        steps = {player: step for player in inside if (step := parts[player].steps[tick])}
        yield len(steps) == len(inside)
        yield from (mind.ask(player)[0] is action_in(step) for player, step in steps.items())
        for player, step in steps.items():
            mind.hear(player, action_in(step), step["reply"])
            if action_in(step) is EXIT and step["reply"]["ok"]:
                inside.remove(player)
                mind.part(player)
