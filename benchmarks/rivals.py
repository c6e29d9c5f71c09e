"""The crew against the crew of another checkout: head to head, and the cost of an action.

python -m benchmarks.rivals CHECKOUT [HEATS [FIRST_SEED]]

A heat is two teams of three under fair play, for two minutes, in a generated 21x15 maze.
"""

import sys
import time
from importlib import import_module
from pathlib import Path
from statistics import fmean, stdev
from unittest.mock import patch

import diamondmine.client
from diamondmine.arena.play.headless import play, set_up, set_up_teams
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.client.strategy import MakeStrategy
from diamondmine.mazes import KINDS, generate_maze
from diamondmine.server.games.terms import Terms

BOTS = "diamondmine.client.bots"
# The minutes of the games in which thinking is timed: too few, and plenty.
TIMED_MINUTES = (0.5, 10)


def crew_of(checkout: Path) -> MakeStrategy:
    """Only its bots are loaded, so both crews play by today's rules."""
    if not (checkout / "client" / "bots" / "catalog.py").is_file():
        raise SystemExit(f"{checkout} is not a checkout of this project: it has no client/bots")
    place = {"__path__": [str(checkout / "client")], "bots": None}
    with patch.dict(sys.modules), patch.dict(vars(diamondmine.client), place):
        for name in [name for name in sys.modules if name.startswith(BOTS)]:
            del sys.modules[name]
        crew: MakeStrategy = import_module(f"{BOTS}.catalog").BUILT_IN["crew"]
    return crew


def heat(teams: dict[str, MakeStrategy], seed: int) -> list[int]:
    """What each team carried out."""
    maze = generate_maze(KINDS[seed % len(KINDS)], 21, 15, seed=seed, diamonds=40)
    mine, rosters = set_up_teams(teams, Terms(maze, seed, miners=3, minutes=2))
    result = play(mine, zip(teams.values(), rosters, strict=True))
    out = [miner for miner in result["miners"] if miner["state"] == "out"]
    return [sum(miner["diamonds"] for miner in out if miner["team"] == team) for team in teams]


def costs(teams: dict[str, MakeStrategy], minutes: float) -> list[float]:
    """CPU seconds an action. The crews take turns, so that a busy machine slows both."""
    seconds, actions = dict.fromkeys(teams, 0.0), dict.fromkeys(teams, 0)
    for seed in range(2 * len(KINDS)):
        maze = generate_maze(KINDS[seed % len(KINDS)], 31, 31, seed=seed)
        for team, crew in teams.items():
            mine = set_up(maze, [None] * 8, seed, minutes)
            began = time.process_time()
            result = play(mine, [(crew, mine.miners)])
            seconds[team] += time.process_time() - began
            actions[team] += sum(miner["actions"] for miner in result["miners"])
    return [seconds[team] / actions[team] for team in teams]


def main(checkout: str, heats: str = "200", first_seed: str = "0") -> None:
    teams = {"ours": BUILT_IN["crew"], "theirs": crew_of(Path(checkout))}
    for minutes in TIMED_MINUTES:
        our_cost, their_cost = costs(teams, minutes)
        print(f"With {minutes} minutes, an action costs {our_cost / their_cost:.2f} times theirs")
    hauls = [heat(teams, int(first_seed) + index) for index in range(int(heats))]
    ours, theirs = map(fmean, zip(*hauls, strict=True))
    error = stdev(a - b for a, b in hauls) / len(hauls) ** 0.5
    print(f"Carried out: {ours:.1f} against {theirs:.1f}, or {ours / theirs:.2f} times as many")
    print(f"The standard error of the difference is {error:.1f}, over {heats} heats")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
