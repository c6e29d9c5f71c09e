"""A mine on the lockstep clock with no sockets: the same rules and strategies as a live game."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from diamondmine.arena.play.bots import Bot, BuiltIn
from diamondmine.client.asking import Asker
from diamondmine.client.strategy import MakeStrategy, Strategy
from diamondmine.client.strategy_files import Mind
from diamondmine.mazes.maze import Maze
from diamondmine.protocol import DEFAULT_MINUTES, DEFAULT_STEP_DELAY_MS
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
from diamondmine.server.games.terms import Terms
from diamondmine.server.games.transcript import header_of
from diamondmine.server.games.view import heading_of, view_of

# A strategy, and those of its players who are still in the maze.
Team = tuple[Asker, list[int]]


class Withdrawal(Exception):
    """Raised by `decide`, for a miner that a recording shows to have been removed. It has why."""


def mind_of(bot: Bot) -> MakeStrategy:
    # Not at the top: a hand-in may use `practice` where it may not use the built-in players.
    from diamondmine.client.bots.catalog import BUILT_IN

    assert isinstance(bot.source, BuiltIn)
    return bot.source.make or BUILT_IN[bot.source.name]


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


def set_up_teams(teams: Collection[str], terms: Terms) -> tuple[Mine, list[list[int]]]:
    """The mine, and each team's players. They are numbered team by team, as in a hosted game."""
    fair_play = terms.fair_play or len(teams) > 1
    names = [team if fair_play else None for team in teams for _ in range(terms.miners)]
    mine = set_up(terms.maze, names, terms.seed, terms.minutes, terms.step_delay_ms, fair_play)
    players = iter(mine.miners)
    return mine, [list(islice(players, terms.miners)) for _ in teams]


def team_of(mine: Mine, make: MakeStrategy, players: Iterable[int]) -> Team:
    briefings = {p: mine.briefing(mine.miners[p], 1, "lockstep") for p in players}
    return Asker(make, briefings), sorted(briefings)


def play(mine: Mine, teams: Iterable[tuple[MakeStrategy, Iterable[int]]]) -> MineResult:
    return play_on(mine, [team_of(mine, *team) for team in teams])


def play_on(mine: Mine, teams: Sequence[Team]) -> MineResult:
    """The first team is asked first and told last, so if it raises, the others can play on."""
    while mine.reason is None:
        actions: dict[int, Action] = {}
        annotations: dict[int, Annotation] = {}
        for mind, players in teams:
            for player in players[:]:
                try:
                    actions[player], annotation = mind.ask(player)
                except Withdrawal as why:
                    players.remove(player)
                    mine.remove(mine.miners[player], str(why))
                    continue
                if annotation is not None:
                    annotations[player] = annotation
        percepts = mine.tick(actions, annotations) if actions else {}
        for mind, players in reversed(teams):
            for player in players[:]:
                mind.hear(player, actions[player], percepts[player])
                if actions[player] is EXIT and percepts[player]["ok"]:
                    players.remove(player)
                    mind.part(player)
    return result_of(mine)
