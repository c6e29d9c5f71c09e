"""The hunter's win rate and speed, against one who walks at random and tosses on a stench.

python -m benchmarks.hunter [GAMES]
"""

import sys
import time
from collections.abc import Iterable, Iterator
from random import Random

from diamondmine.arena.analysis.intervals import rate_interval
from diamondmine.arena.play.bots import Bot, BuiltIn
from diamondmine.arena.play.hosted.hosting import Hosting
from diamondmine.arena.play.playing import run_hunts
from diamondmine.mazes import CaveSystem, bundled_caves, generate_caves, load_caves
from diamondmine.server.games.terms import Series
from diamondmine.server.games.wumpus import Hunt

GAMES = 10_000


def naive_hunts(caves: CaveSystem, games: int) -> Iterator[str]:
    chance = Random(1)
    for seed in range(games):
        game = Hunt(caves, seed)
        percept = game.percept()
        # A hunter who is shut in with no wumpus would walk for ever.
        for _ in range(50 * len(caves.caves)):
            act = game.toss if "stench" in percept["warnings"] else game.move
            percept = act(chance.randint(1, len(percept["tunnels"])))
            if percept["outcome"]:
                break
        yield percept["outcome"] or "gave_up"


def wins(outcomes: Iterable[str]) -> int:
    return sum(outcome == "won" for outcome in outcomes)


def main(games: int = GAMES) -> None:
    few = max(1, games // 20)
    trials = [(load_caves(), games)]
    trials += [(load_caves(name), few) for name in bundled_caves() if name != "dodecahedron"]
    trials += [(generate_caves(count), max(1, few * 100 // count)) for count in (500, 10_000)]
    print(f"{'Caves':<18}{'Games':>7}{'Won':>8}{'95% interval':>16}{'Naive':>8}{'ms a game':>11}")
    for caves, count in trials:
        began = time.process_time()
        hunts = run_hunts("", Bot(BuiltIn("hunter")), Series(caves, 1, count), Hosting()).hunts
        won = wins(hunt.outcome for hunt in hunts)
        ms = (time.process_time() - began) * 1000 / count
        interval = "{:.1%}-{:.1%}".format(*rate_interval(won, count))
        naive = wins(naive_hunts(caves, count)) / count
        print(
            f"{caves.name:<18}{count:>7,}{won / count:>8.1%}{interval:>16}{naive:>8.1%}{ms:>11.1f}"
        )
    print("Target on the dodecahedron: at least 86%. No hunter can pass 88.6% in the long run.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
