"""A mine on the lockstep clock with no sockets: the same rules and strategies as a live game."""

from collections import Counter
from collections.abc import Iterable, Sequence

from diamondmine.client.strategy import MakeStrategy, Strategy
from diamondmine.mazes.maze import Maze
from diamondmine.protocol import DEFAULT_MINUTES, DEFAULT_STEP_DELAY_MS
from diamondmine.protocol.actions import EXIT, Action
from diamondmine.protocol.annotation import Annotation
from diamondmine.protocol.recording import Header
from diamondmine.protocol.replies import MineResult, SettingsView
from diamondmine.server.games.journal import Journal
from diamondmine.server.games.mine import Mine, check_clock, duration_ms
from diamondmine.server.games.miner import Miner
from diamondmine.server.games.names import built_in_name
from diamondmine.server.games.placement import Starts, check_room
from diamondmine.server.games.result import result_of
from diamondmine.server.games.transcript import header_of
from diamondmine.server.games.view import heading_of, view_of


def set_up(
    maze: Maze,
    teams: Sequence[str | None],
    seed: int,
    minutes: float = DEFAULT_MINUTES,
    step_delay_ms: int = DEFAULT_STEP_DELAY_MS,
    fair_play: bool = False,
) -> Mine:
    """A mine as a server sets it up, with a miner for each entry of `teams`: players 1, 2..."""
    check_clock("lockstep", step_delay_ms)
    check_room(maze, max(Counter(teams).values(), default=0) if fair_play else len(teams))
    mine = Mine(maze, seed, duration_ms(minutes), step_delay_ms, fair_play)
    starts, placed = Starts(maze, seed), Counter[str | None]()
    for index, team in enumerate(teams):
        side = team if fair_play else None
        mine.add(Miner(index + 1, built_in_name(index), team, *starts[placed[side]]))
        placed[side] += 1
    return mine


def start_recording(mine: Mine, strategy: str) -> tuple[Header, Journal]:
    """Call before `play`. `transcript.pack` turns the two into a file afterwards."""
    mine.journal = Journal()
    settings: SettingsView = {
        "maze": mine.maze.name,
        "miners": len(mine.miners),
        "strategy": strategy,
        "seats": 0,
        "clock": "lockstep",
        "sealed": False,
        "repeat": False,
        "fair_play": mine.fair_play,
    }
    return header_of(view_of(mine, heading_of(settings)), mine.seed), mine.journal


def play(mine: Mine, crews: Iterable[tuple[MakeStrategy, Iterable[int]]]) -> MineResult:
    """Play to the end. Each crew is a strategy and the players that it steers."""
    minds: dict[int, Strategy] = {}
    for make, players in crews:
        briefings = {p: mine.briefing(mine.miners[p], 1, "lockstep") for p in sorted(players)}
        minds |= dict.fromkeys(briefings, make(briefings))
    minds = dict(sorted(minds.items()))
    while mine.reason is None:
        actions: dict[int, Action] = {}
        says: dict[int, Annotation] = {}
        for player, mind in minds.items():
            actions[player] = mind.decide(player)
            if (words := mind.say(player)) is not None:
                says[player] = Annotation(words)
        for player, percept in mine.tick(actions, says).items():
            minds[player].hear(player, actions[player], percept)
            if actions[player] is EXIT and percept["ok"]:
                minds.pop(player).part(player)
    return result_of(mine)
