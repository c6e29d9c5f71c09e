"""The crew against the crew of another checkout: head to head, and the cost of an action.

python -m benchmarks.rivals CHECKOUT [DUELS [FIRST_SEED]]

The duels are on a new ladder's terms. The costs are CPU time.
"""

import sys
import time
from importlib import import_module
from pathlib import Path
from statistics import fmean, stdev
from unittest.mock import patch

import diamondmine.client
from benchmarks.slope import FIRST_SEED, duel
from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.client.strategy import MakeStrategy
from diamondmine.mazes import KINDS, generate_maze

BOTS = "diamondmine.client.bots"
# The games in which thinking is timed: the maze's side, miners, minutes, and how many games.
TIMED = (31, 8, 0.5, 8), (31, 8, 10, 8), (256, 256, 5, 1)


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


def costs(
    crews: list[MakeStrategy], side: int, miners: int, minutes: float, games: int
) -> list[float]:
    """CPU seconds an action. The crews take turns, so that a busy machine slows both."""
    seconds, actions = [0.0] * len(crews), [0] * len(crews)
    for seed in range(games):
        maze = generate_maze(KINDS[(seed + 1) % len(KINDS)], side, side, seed=seed)
        for index, crew in enumerate(crews):
            mine = set_up(maze, [None] * miners, seed, minutes)
            began = time.process_time()
            result = play(mine, [(crew, mine.miners)])
            seconds[index] += time.process_time() - began
            actions[index] += sum(miner["actions"] for miner in result["miners"])
    return [spent / count for spent, count in zip(seconds, actions, strict=True)]


def main(checkout: str, duels: str = "400", first_seed: str = str(FIRST_SEED)) -> None:
    crews = [BUILT_IN["crew"], crew_of(Path(checkout))]
    played = [duel(crews, int(first_seed) + index) for index in range(int(duels))]
    won, ours, theirs = map(fmean, zip(*played, strict=True))
    error = stdev(share for share, _, _ in played) / len(played) ** 0.5
    print(f"Ours wins {won:.1%} of {duels} duels, with a standard error of {error:.1%}")
    print(f"It carries out {ours:.1f} against {theirs:.1f}", flush=True)
    for side, miners, minutes, games in TIMED:
        our_cost, their_cost = costs(crews, side, miners, minutes, games)
        print(
            f"{miners} miners on {side}x{side} for {minutes} minutes: "
            f"an action costs {1e6 * our_cost:.0f} µs, {our_cost / their_cost:.2f} times theirs",
            flush=True,
        )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
