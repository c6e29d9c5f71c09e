from random import Random
from zlib import crc32

import pytest

from diamondmine.arena.envs import mine_v0
from diamondmine.arena.envs.policies import PolicyStrategy, StrategyPolicy
from diamondmine.arena.play.headless import play, set_up, set_up_teams
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.client.strategy_files import guarded_strategy
from diamondmine.mazes import load_maze
from diamondmine.protocol.actions import Action
from diamondmine.protocol.errors import MineError
from diamondmine.server.games.terms import Terms
from tests.support import drawn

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


@pytest.mark.parametrize("rival", ["crew", "wall"])
def test_strategies_meet_as_they_do_in_the_arena_and_each_team_has_its_own(rival):
    env = mine_v0.parallel_env(MAZE, 2, teams=3, minutes=0.4)
    crews = StrategyPolicy(env, "crew", env.teams[0] + env.teams[2])
    other = StrategyPolicy(env, rival, env.teams[1])
    env.reset(seed=1)
    while env.agents:
        env.step(crews() | other())
    mine, players = set_up_teams(["team_0", "team_1", "team_2"], Terms(MAZE, 1, 2, 0.4))
    minds = [BUILT_IN[name] for name in ("crew", rival, "crew")]
    assert env.result() == deeds(play(mine, zip(minds, players, strict=True)))
    assert env.result()["mined"]


def test_a_policy_sees_its_mates_until_they_leave_or_are_removed():
    class Watcher(PolicyStrategy):
        observation = "team"

        def choose(self, player, observation, mask):
            return Action.WAIT

        def mates_and_exit(self):
            seen, _ = self.observation_of(1)
            return seen[-121:].sum(), seen[mine_v0.MEMORY_FIELDS.index("exit_found")]

    mine = set_up(drawn("S^^>E"), [None] * 3, 1)
    team = Watcher({p: mine.briefing(miner, 1, "real") for p, miner in mine.miners.items()})
    assert team.mates_and_exit() == (2, 0)
    team.part(2)
    assert team.mates_and_exit() == (1, 0)
    team.hear(3, Action.EXIT, mine.act(mine.miners[3], Action.EXIT))
    team.part(3)
    assert team.mates_and_exit() == (0, 1)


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


@pytest.mark.parametrize("teams", [1, 2])
@pytest.mark.parametrize("kind", ["raw", "flat", "memory", "team"])
def test_a_policy_plays_the_game_that_it_plays_in_the_environment(kind, teams):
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

    env = mine_v0.parallel_env(MAZE, 3, teams=teams, minutes=0.3, observation=kind)
    seen, infos = env.reset(seed=1)
    while env.agents:
        masks = seen if kind == "raw" else infos
        seen, *_, infos = env.step(
            {a: policy(seen[a], masks[a]["action_mask"]) for a in env.agents}
        )
    mine, players = set_up_teams(["team_0", "team_1"][:teams], Terms(MAZE, 1, 3, 0.3))
    assert play(mine, [(Hashing, team) for team in players]) == env.result()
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
