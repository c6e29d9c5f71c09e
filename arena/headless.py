"""A mine on the lockstep clock with no sockets: the same rules and strategies as a live game."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from diamondmine.arena.terms import Terms
from diamondmine.client.asking import Asker
from diamondmine.client.strategy import MakeStrategy, Strategy
from diamondmine.client.strategy_files import Mind
from diamondmine.mazes.maze import Maze
from diamondmine.protocol import DEFAULT_MINUTES, DEFAULT_STEP_DELAY_MS, STRATEGIES
from diamondmine.protocol.actions import EXIT, Action
from diamondmine.protocol.annotation import Annotation
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.recording import Header
from diamondmine.protocol.replies import MineResult, SettingsView
from diamondmine.server.games.journal import Journal
from diamondmine.server.games.mine import Mine, check_clock, duration_ms
from diamondmine.server.games.miner import Miner
from diamondmine.server.games.names import built_in_name
from diamondmine.server.games.placement import Starts, check_room
from diamondmine.server.games.result import result_of
from diamondmine.server.games.transcript import header_of, pack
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


def strategy_class(mind: Mind, name: str) -> type[Strategy]:
    if not isinstance(mind, type):
        raise BadInput(f"{name} is a function, which needs a server; give a Strategy class")
    return mind


def play(mine: Mine, crews: Iterable[tuple[MakeStrategy, Iterable[int]]]) -> MineResult:
    """Play to the end. Each crew is a strategy and the players that it steers."""
    minds: dict[int, Asker] = {}
    for make, players in crews:
        briefings = {p: mine.briefing(mine.miners[p], 1, "lockstep") for p in players}
        minds |= dict.fromkeys(briefings, Asker(make, briefings))
    minds = dict(sorted(minds.items()))
    while mine.reason is None:
        actions: dict[int, Action] = {}
        annotations: dict[int, Annotation] = {}
        for player, mind in minds.items():
            actions[player], annotation = mind.ask(player)
            if annotation is not None:
                annotations[player] = annotation
        for player, percept in mine.tick(actions, annotations).items():
            minds[player].hear(player, actions[player], percept)
            if actions[player] is EXIT and percept["ok"]:
                minds.pop(player).part(player)
    return result_of(mine)


def play_teams(
    teams: Mapping[str, MakeStrategy], terms: Terms, *, record: bool, strategy: str = STRATEGIES[0]
) -> tuple[MineResult, bytes | None]:
    """A game and its recording. The players are numbered team by team, as in a hosted game."""
    fair_play = terms.fair_play or len(teams) > 1
    names = [team if fair_play else None for team in teams for _ in range(terms.miners)]
    mine = set_up(terms.maze, names, terms.seed, terms.minutes, terms.step_delay_ms, fair_play)
    begun = start_recording(mine, strategy) if record else None
    players = iter(mine.miners)
    result = play(mine, [(make, list(islice(players, terms.miners))) for make in teams.values()])
    return result, pack(*begun) if begun else None
