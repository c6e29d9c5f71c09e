"""The crew in awkward mazes: is every reachable diamond mined, and everyone out who can be?

python -m benchmarks.soak [GAMES [FIRST_SEED]]

GAMES are played alone on the lockstep clock, and a tenth as many in each other setting.
"""

import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

from benchmarks.awkward import attainable, awkward_game
from benchmarks.ragged import ragged_play
from diamondmine.arena.play.headless import MakeStrategy, set_up
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.protocol.actions import EXIT
from diamondmine.server.games.mine import Mine

GAMES = 2000
# Far more than any of these mazes needs, so that only a deadlock runs out of time.
MINUTES = 20


@dataclass(frozen=True)
class Setting:
    """`others` is the strategy of every second miner, who is then a stranger to the rest."""

    strategy: str = "crew"
    others: str | None = None
    ragged: bool = False
    most_miners: int = 64


SETTINGS = {
    "alone": Setting(),
    "on a ragged real clock": Setting(ragged=True),
    "two crews": Setting(others="crew"),
    "two crews on a ragged real clock": Setting(others="crew", ragged=True),
    "among drunkards": Setting(others="drunkard", most_miners=8),
    "rush": Setting("rush"),
    "solo": Setting("solo", most_miners=16),
}


def lockstep_play(mine: Mine, crews: Iterable[tuple[MakeStrategy, list[int]]]) -> Iterator[None]:
    """As `headless.play`, but it yields after each tick, since some games have no other end."""
    minds = {}
    for make, players in crews:
        briefings = {p: mine.briefing(mine.miners[p], 1, "lockstep") for p in players}
        minds |= dict.fromkeys(players, make(briefings))
    while mine.reason is None:
        actions = {player: mind.decide(player) for player, mind in minds.items()}
        for player, percept in mine.tick(actions).items():
            minds[player].hear(player, actions[player], percept)
            if actions[player] is EXIT and percept["ok"]:
                minds.pop(player).part(player)
        yield


def shortfall(seed: int, setting: Setting) -> str | None:
    """What went wrong in this game, if anything."""
    maze, miners = awkward_game(seed)
    mine = set_up(maze, [None] * min(miners, setting.most_miners), seed, MINUTES)
    players = list(mine.miners)
    crews = [(BUILT_IN[setting.strategy], players)]
    if setting.others and len(players) > 1:
        crews = [(crews[0][0], players[::2]), (BUILT_IN[setting.others], players[1::2])]
    # Drunkards may wander off with the tools, so nothing that takes digging can be counted on.
    sober = setting.others != "drunkard"
    diamonds, leavers = attainable(mine, digging=sober)
    inside = [mine.miners[p] for p in leavers if sober or p in crews[0][1]]
    game = ragged_play(mine, crews, Random(seed)) if setting.ragged else lockstep_play(mine, crews)
    for _ in game:
        while inside and inside[-1].state == "out":
            inside.pop()
        if not inside and len(mine.dug) >= diamonds:
            return None
    left = sum(miner.state != "out" for miner in inside)
    if not left and len(mine.dug) >= diamonds:
        return None
    return f"seed {seed} ({maze.name}): {len(mine.dug)} of {diamonds} mined, {left} left inside"


def main(games: int = GAMES, first_seed: int = 0) -> None:
    failed = False
    for name, setting in SETTINGS.items():
        count = games if setting == Setting() else max(1, games // 10)
        began = time.process_time()
        seeds = range(first_seed, first_seed + count)
        faults = [fault for seed in seeds if (fault := shortfall(seed, setting))]
        took = time.process_time() - began
        print(f"{name:34}{count - len(faults):5} of {count} games complete ({took:.0f} s)")
        for fault in faults:
            print(f"    {fault}")
        failed |= bool(faults)
    if failed:
        raise SystemExit(1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
