"""The speed of a headless game with the crew, planning included, and how that scales.

python -m benchmarks.headless [KIND...]

The baseline is bare steps of Minigrid's FourRooms, from the bench extra. Times are CPU time.
"""

import sys
import time
from collections.abc import Mapping
from random import Random

from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.mazes import generate_maze
from diamondmine.protocol.actions import Action
from diamondmine.protocol.replies import Briefing

MINIGRID_STEPS = 10_000
SMALL_GAMES = 5
# A whole game on the large maze takes millions of actions, so it has the default five minutes.
LARGE_MINUTES = 5


class TimedCrew(Crew):
    def __init__(self, briefings: Mapping[int, Briefing]) -> None:
        super().__init__(briefings)
        TimedCrew.longest = 0.0

    longest = 0.0

    def decide(self, player: int) -> Action:
        began = time.process_time()
        action = super().decide(player)
        TimedCrew.longest = max(TimedCrew.longest, time.process_time() - began)
        return action


def minigrid_rate() -> float:
    import gymnasium
    import minigrid  # noqa: F401 (it registers its environments)

    rooms, dice = gymnasium.make("MiniGrid-FourRooms-v0").unwrapped, Random(1)
    rooms.reset(seed=1)
    began = time.process_time()
    for _ in range(MINIGRID_STEPS):
        _, _, ended, cut_short, _ = rooms.step(dice.randrange(3))
        if ended or cut_short:
            rooms.reset()
    return MINIGRID_STEPS / (time.process_time() - began)


def crew_rate(
    kind: str, side: int, miners: int, minutes: float, games: int = 1, crew: type[Crew] = Crew
) -> float:
    actions, seconds = 0, 0.0
    for seed in range(games):
        mine = set_up(generate_maze(kind, side, side, seed=seed), [None] * miners, seed, minutes)
        began = time.process_time()
        result = play(mine, [(crew, mine.miners)])
        seconds += time.process_time() - began
        actions += sum(miner["actions"] for miner in result["miners"])
    return actions / seconds


def main(*kinds: str) -> None:
    baseline = minigrid_rate()
    print(f"Minigrid FourRooms: {baseline:,.0f} bare steps a second")
    for kind in kinds or ("braid",):
        small = crew_rate(kind, 31, 16, 60, SMALL_GAMES)
        print(f"{kind} 31x31, 16 miners: {small:,.0f} actions a second, {small / baseline:.1f}x")
        large = crew_rate(kind, 256, 256, LARGE_MINUTES)
        print(f"{kind} 256x256, 256 miners: {large:,.0f}, {small / large:.2f}x the cost an action")
        crew_rate(kind, 1024, 16, LARGE_MINUTES, crew=TimedCrew)
        print(f"{kind} 1024x1024, 16 miners: longest decision {1000 * TimedCrew.longest:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
