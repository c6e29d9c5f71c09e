"""Whether heats are fair, and how soon they rank. It plays without sockets.

python -m benchmarks.heats [MAZE...]

A maze that is given takes the place of the one with start points.
"""

import sys
from collections.abc import Callable, Mapping
from itertools import combinations, cycle, islice
from math import sqrt
from random import Random
from statistics import fmean, stdev

from diamondmine.arena.contest.draw import rounds
from diamondmine.arena.contest.ratings import ratings
from diamondmine.arena.marking.scores import Merit, mine_score
from diamondmine.arena.play.headless import play, set_up_teams
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.client.strategy import MakeStrategy
from diamondmine.mazes import Maze, Start, load_maze
from diamondmine.mazes.generating import maze_of_kind
from diamondmine.protocol.actions import Action
from diamondmine.protocol.replies import Briefing, Percept
from diamondmine.server.games.terms import Terms

HEATS, EACH, RUNS = 200, 20, 5
KINDS = ("braid", "rooms")
# One start is beside the store, and the other far from everything.
LOPSIDED = Maze(
    ("#############", "#.S.*.#.....#", "#*...*#.###.#", "#.*.*...#...E", "#############"),
    hammers=1,
    chisels=1,
    starts=(Start(1, 1, None), Start(9, 3, None)),
)


def heat(teams: Mapping[str, MakeStrategy], terms: Terms) -> dict[str, Merit]:
    mine, rosters = set_up_teams(teams, terms)
    result = play(mine, zip(teams.values(), rosters, strict=True))
    return {team: mine_score(terms, result, team, []).merit for team in teams}


def seats(label: str, maze_for: Callable[[int], Maze], miners: int) -> None:
    teams = dict.fromkeys("1234", Crew)
    games = [
        heat(teams, Terms(maze_for(seed), seed, miners, 1, 100, True)) for seed in range(HEATS)
    ]
    figures = []
    for team in teams:
        gains = [game[team][0] - fmean(merit[0] for merit in game.values()) for game in games]
        figures.append(f"{fmean(gains):+.2f} +/- {1.97 * stdev(gains) / sqrt(HEATS):.2f}")
    mean = fmean(merit[0] for game in games for merit in game.values())
    print(
        f"{label}: of {mean:.1f} diamonds a team, seats 1 to 4 gain {', '.join(figures)}",
        flush=True,
    )


def idler(share: float, seed: str) -> MakeStrategy:
    class Idler(Crew):
        def __init__(self, briefings: Mapping[int, Briefing]) -> None:
            super().__init__(briefings)
            self.idling: dict[int, bool] = {}
            self.dice = Random(seed)

        def decide(self, player: int) -> Action:
            self.idling[player] = self.dice.random() < share
            return Action.WAIT if self.idling[player] else super().decide(player)

        def hear(self, player: int, action: Action, percept: Percept) -> None:
            if not self.idling[player]:
                super().hear(player, action, percept)

    return Idler


def ranking(run: int) -> int:
    names, played = [str(tenths) for tenths in range(8)], []
    draw = zip(range(1000 * run, 1000 * run + EACH), cycle(KINDS), rounds(names, 4), strict=False)
    for seed, kind, heats in islice(draw, EACH):
        terms = Terms(maze_of_kind(kind, seed), seed, 2, 2, 100, True)
        for group in heats:
            teams = {name: idler(int(name) / 10, f"{seed}{name}") for name in group}
            played.append(list(heat(teams, terms).items()))
    rated = ratings(played)
    return sum(rated[a].value > rated[b].value for a, b in combinations(names, 2))


def main() -> None:
    print(f"{HEATS} heats of four equal crews, with 95% intervals")
    seats("generated", lambda seed: maze_of_kind(KINDS[seed % 2], seed), 2)
    for maze in [load_maze(name) for name in sys.argv[1:]] or [LOPSIDED]:
        seats("start points", lambda _, maze=maze: maze, 1)
    pairs = ", ".join(str(ranking(run)) for run in range(RUNS))
    print(f"Crews that idle 0% to 70%, {EACH} heats each: {pairs} of 28 pairs in order; 26 wanted")


if __name__ == "__main__":
    main()
