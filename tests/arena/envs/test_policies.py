from random import Random
from zlib import crc32

import pytest

from diamondmine.arena.envs import mine_v0
from diamondmine.arena.envs.policies import PolicyStrategy, StrategyPolicy
from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.client.strategy_files import guarded_strategy
from diamondmine.mazes import load_maze
from diamondmine.protocol.errors import MineError

MAZE = load_maze("first-shift")


def deeds(result):
    """An environment has no place for what the miners say."""
    return result | {"miners": [miner | {"say": None} for miner in result["miners"]]}


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_strategy_plays_the_game_that_it_plays_in_the_arena(name):
    env = mine_v0.parallel_env(MAZE, 3, minutes=0.4)
    policy = StrategyPolicy(env, name)
    for seed in 1, 2:
        env.reset(seed=seed)
        while env.agents:
            assert policy() == policy()
            env.step(policy())
        mine = set_up(MAZE, [None] * 3, seed, 0.4)
        assert env.result() == deeds(play(mine, [(BUILT_IN[name], mine.miners)]))


def test_a_mixed_team():
    env = mine_v0.parallel_env(MAZE, 3, minutes=0.5, observation="flat")
    crew = StrategyPolicy(env, "crew", ["miner_2", "miner_0"])
    wall = StrategyPolicy(env, BUILT_IN["wall"], ["miner_1"])
    env.reset(seed=1)
    while env.agents:
        env.step(crew() | wall())
    mine = set_up(MAZE, [None] * 3, 1, 0.5)
    crews = [(BUILT_IN["crew"], [1, 3]), (BUILT_IN["wall"], [2])]
    assert env.result() == deeds(play(mine, crews))


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_teacher_goes_on_when_its_advice_is_not_taken(name):
    env, chance = mine_v0.parallel_env(["first-shift", "rooms"], 3, minutes=0.4), Random(1)
    teacher = StrategyPolicy(env, name)
    for seed in range(6):
        env.reset(seed=seed)
        while env.agents:
            advice = teacher()
            assert [*advice] == env.agents
            env.step({k: chance.choice([v, chance.randrange(11)]) for k, v in advice.items()})


def test_misuse_is_named():
    env = mine_v0.parallel_env(MAZE, 1)
    with pytest.raises(MineError, match="agents must be"):
        StrategyPolicy(env, "crew", "miner_0")
    with pytest.raises(MineError, match="no strategy is named"):
        StrategyPolicy(env, "gang")
    policy = StrategyPolicy(env, "crew")
    env.reset()
    env.step(policy())
    env.step({"miner_0": 0})
    with pytest.raises(MineError, match="missed a step"):
        policy()


@pytest.mark.parametrize("kind", ["raw", "flat", "memory"])
def test_a_policy_plays_the_game_that_it_plays_in_the_environment(kind):
    def policy(observation, mask):
        """Any bit of the observation sways it."""
        allowed = mask.nonzero()[0]
        return allowed[
            crc32(observation["observation"] if kind == "raw" else observation) % len(allowed)
        ]

    class Hashing(PolicyStrategy):
        observation = kind

        def choose(self, player, observation, mask):
            return policy(observation, mask)

    env = mine_v0.parallel_env(MAZE, 3, minutes=0.3, observation=kind)
    seen, infos = env.reset(seed=1)
    while env.agents:
        masks = seen if kind == "raw" else infos
        seen, *_, infos = env.step(
            {a: policy(seen[a], masks[a]["action_mask"]) for a in env.agents}
        )
    mine = set_up(MAZE, [None] * 3, 1, 0.3)
    assert play(mine, [(Hashing, mine.miners)]) == env.result()
    assert [m.seen for m in mine.miners.values()] == [m.seen for m in env._mine.miners.values()]


def test_a_wrong_choice_is_placed_in_the_users_file(tmp_path):
    (path := tmp_path / "net.py").write_text(
        "from diamondmine.arena.envs.policies import PolicyStrategy\n"
        "class Net(PolicyStrategy):\n"
        "    def choose(self, player, observation, mask): return 0.5\n"
    )
    cause = r"net.py:3: choose must return 0 to 10, not 0.5"
    with pytest.raises(MineError, match=cause), guarded_strategy(f"{path}:Net") as make:
        play(set_up(MAZE, [None], 1), [(make, [1])])
