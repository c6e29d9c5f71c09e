import os
import pickle
import shutil
import subprocess
import sys
from collections import Counter
from copy import deepcopy
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from diamondmine.arena.envs import mine_v0
from diamondmine.arena.envs.features import DX, DY
from diamondmine.arena.envs.mine_v0 import ERRORS, FIELDS, Action
from diamondmine.arena.envs.policies import StrategyPolicy
from diamondmine.mazes import generate_maze
from diamondmine.protocol.actions import MAX_MENDING_MS
from diamondmine.protocol.errors import MineError
from diamondmine.server.games import store
from tests.arena.envs.test_mine_v0 import SHIFT, WORKSHOP
from tests.support import ROOT, drawn

CRAMPED = [
    drawn("*****\n*...*\n*.S.E\n*...*\n*****", hammers=2, chisels=1),
    drawn("***.**\n**S..*\n*E..**", hammers=2, chisels=3),
    lambda seed: generate_maze("rooms", 9 - seed % 3, 7, seed=seed, diamonds=9, tools=1),
]


class Luck:
    """The kernel's SplitMix64 over again, so that the rules draw the same lots and mendings."""

    def __init__(self, state):
        self.state = int(state)

    def random(self):
        self.state = bits = (self.state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return ((bits ^ bits >> 31) >> 11) / 2**53


def busy_action(miner, mask, chance):
    """Random, but keen enough on work to wear tools out."""
    if chance.random() < 0.3:
        return chance.choice(list(Action))
    weights = dict.fromkeys(Action, 1.0) | {Action.MOVE: 3, Action.MINE: 4, Action.EXIT: 0.2}
    for action, uses in zip((Action.RETURN_HAMMER, Action.RETURN_CHISEL), miner.tools, strict=True):
        weights[action] = 9 if uses == 0 else 0.1
    return chance.choices(list(weights), [weights[action] * mask[action] for action in weights])[0]


def is_contested(mine, actions):
    """Whether miners of two teams are about to mine the same diamond."""
    claims = set()
    for miner, action in zip(mine.miners.values(), actions, strict=False):
        x, y = miner.x + DX[miner.facing], miner.y + DY[miner.facing]
        is_diamond = y in range(mine.maze.height) and mine.rows()[y][x : x + 1] == "*"
        if action == Action.MINE and all(miner.tools) and is_diamond:
            claims.add(((x, y), miner.team))
    return len(dict(claims)) < len(claims)


def share_luck(mine, vector):
    """Has the rules draw what the kernel will, in its first mine."""
    sides = dict.fromkeys(miner.side for miner in mine.miners.values())
    for side, state in zip(sides, vector._world.mines["chance"], strict=False):
        side.order = side.store._chance = Luck(state)


def share_order(mine, vector):
    """Has the rules' teams act in the order that the kernel's will, in the next step."""
    teams = vector._settings.teams
    lots = deepcopy(vector.np_random).random(teams)
    # The rules also draw for the classic game's side, which is empty under fair play.
    mine._order = SimpleNamespace(random=iter([0, *lots]).__next__)


@pytest.mark.parametrize("has_rivals", [False, True])
@pytest.mark.parametrize("observation", ["raw", "flat", "memory", "team"])
def test_the_kernel_plays_by_the_rules(observation, has_rivals, monkeypatch):
    met, chance = Counter(), Random(observation)

    def mending_time(luck, limit):
        met["mending"] += 1
        assert limit == MAX_MENDING_MS + 1
        return int(luck.random() * limit)

    monkeypatch.setattr(store, "below", mending_time)
    for game in range(30):
        seed, size = chance.randrange(2**40), 1 + game % 4
        teams = chance.choice([2, 2, 3]) if has_rivals else 1
        miners = teams * size
        reward = chance.choice(["individual", "shared"])
        settings = {"observation": observation, "reward": reward, "carry_reward": 0.25}
        settings |= {"minutes": 0.7, "step_delay_ms": chance.choice([110, 170, 400])}
        rules = mine_v0.parallel_env(CRAMPED, size, teams=teams, **settings)
        # The mine that is compared has neighbours, some of them larger.
        vector = mine_v0.vector_env(3, CRAMPED, size, teams=teams, pool=3, **settings)
        (expected, infos), (got, _) = rules.reset(seed=seed), vector.reset(seed=seed)
        mine, crew = rules._mine, StrategyPolicy(rules, "rush")
        share_luck(mine, vector)
        while True:
            assert np.array_equal(vector.state()[0], rules.state())
            actions, masks = np.zeros(3 * miners, int), vector.action_masks()
            for slot, agent in enumerate(rules.possible_agents):
                if agent not in expected:
                    assert masks[slot].tolist() == [1] + [0] * 10
                elif observation == "raw":
                    assert data_equivalence({k: got[k][slot] for k in got}, expected[agent], True)
                    met[expected[agent]["observation"][FIELDS.index("error")]] += 1
                else:
                    assert np.array_equal(got[slot], expected[agent])
                    assert np.array_equal(masks[slot], infos[agent]["action_mask"])
                actions[slot] = busy_action(mine.miners[slot + 1], masks[slot], chance)
            if not rules.agents:
                break
            # Only miners with a plan finish the job, and wear out tool after tool.
            for agent, action in crew().items() if game % 3 else ():
                if chance.random() < 0.7:
                    actions[rules.possible_agents.index(agent)] = action
            # No plan would try a broken tool on a diamond.
            for slot, miner in enumerate(mine.miners.values()):
                if 0 in miner.tools and chance.random() < 0.75:
                    actions[slot] = chance.choice([Action.MINE, Action.RIGHT])
            # Teams that act alike at first reach the same diamond in the same tick.
            if game % 5 < 3 and not mine.dug:
                actions[:miners] = np.tile(actions[:size], teams)
            actions[miners:] = chance.choices(range(len(Action)), k=2 * miners)
            share_order(mine, vector)
            met["contests"] += is_contested(mine, actions)
            expected, pay, *_, infos = rules.step(
                dict(zip(rules.possible_agents, actions, strict=False))
            )
            got, rewards, left, stranded, news = vector.step(actions)
            assert rewards[:miners].tolist() == [pay.get(a, 0) for a in rules.possible_agents]
            playing = [agent in rules.agents for agent in rules.possible_agents]
            assert news["playing"][:miners].tolist() == playing
            assert (left | stranded)[:miners].tolist() == [not rules.agents] * miners
            met["jams"] += any(miner.jammed for miner in mine.miners.values())
        result = rules.result()
        assert left[:miners].tolist() == [miner.state == "out" for miner in mine.miners.values()]
        totals = {each["team"]: each["carried_out"] for each in result["teams"]}
        carried = [totals.get(each["team"], result["carried_out"]) for each in result["miners"]]
        assert news["score"][:miners].tolist() == [each / result["diamonds"] for each in carried]
        met[result["reason"]] += 1
        met["out"] += result["out"]
    assert all(met[each] >= 3 for each in ("mending", "jams", "time", "empty", "out")), met
    assert not has_rivals or met["contests"] >= 3, met
    assert observation != "raw" or all(met[error] for error in range(len(ERRORS))), met


def roll(env, seed, steps=30):
    env.action_space.seed(1)
    return [env.reset(seed=seed), *(env.step(env.action_space.sample()) for _ in range(steps))]


@pytest.mark.parametrize("teams", [1, 2])
@pytest.mark.parametrize("observation", ["raw", "flat", "memory", "team"])
def test_a_seed_fixes_everything_through_resets_and_no_seed_fixes_nothing(observation, teams):
    env = mine_v0.vector_env(5, teams=teams, observation=observation, pool=4, minutes=0.01)
    twin = pickle.loads(pickle.dumps(env))
    assert not data_equivalence(roll(env, None), roll(twin, None))
    assert data_equivalence(roll(env, 1), roll(twin, 1), exact=True)
    assert not data_equivalence(roll(env, 1), roll(twin, 2))
    assert all(env.observation_space.contains(step[0]) for step in roll(env, 3))


def test_a_copy_goes_on_from_where_it_was_made():
    env = mine_v0.vector_env(2, observation="memory", pool=3, minutes=0.01)
    roll(env, 1, 4)
    sequels = [
        [each.step([Action.MOVE] * 8) for _ in range(9)]
        for each in (pickle.loads(pickle.dumps(env)), env)
    ]
    assert data_equivalence(*sequels, exact=True)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_both_kinds_of_auto_reset(mode):
    settings = {"observation": "memory", "pool": 1, "minutes": 0.8 / 60, "autoreset_mode": mode}
    env = RecordEpisodeStatistics(mine_v0.vector_env(1, WORKSHOP, 2, **settings))
    first, _ = env.reset(seed=1)
    for _ in range(2):
        for name in SHIFT.split():
            seen, _, left, stranded, infos = env.step(np.array([Action[name], 0]))
        assert (left.tolist(), stranded.tolist()) == ([True, False], [False, True])
        assert (infos["episode"]["r"].tolist(), infos["score"].tolist()) == ([2, 0], [1, 1])
        if mode == "NextStep":
            last = seen
            seen, rewards, left, stranded, infos = env.step(np.array([Action.MOVE, 0]))
            assert not (rewards.any() or left.any() or stranded.any())
        else:
            last = infos["final_obs"]
        assert last[1][mine_v0.FLAT_FIELDS.index("time_left")] == 0
        assert np.array_equal(seen, first) and infos["playing"].all()


def test_resets_draw_on_the_whole_pool():
    mazes = [drawn("S^E" + "." * extra) for extra in range(3)]
    env = mine_v0.vector_env(1, mazes, 1, observation="raw", pool=20, minutes=0.001)
    widths = {step[0]["observation"][0, FIELDS.index("width")] for step in roll(env, 1, 60)}
    assert widths == {3, 4, 5}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"mines": 0}, "mines must be"),
        ({"pool": 0}, "pool must be"),
        ({"teams": 0}, "teams must be"),
        ({"miners": 2.5}, "miners must be a whole number"),
        ({"width": "9"}, "width must be a whole number"),
        ({"minutes": "5"}, "minutes must be a finite number"),
        ({"exit_reward": float("nan")}, "exit_reward must be a finite number"),
        ({"autoreset_mode": "Disabled"}, "NextStep or SameStep"),
        ({"observation": "pixels"}, "raw, flat, memory or team"),
        ({"record": "games"}, "Use parallel_env"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(MineError, match=cause):
        mine_v0.vector_env(**settings)


def test_whole_numbers_may_be_written_as_floats():
    env = mine_v0.vector_env(1e1, miners=2.0, pool=2.0, width=9.0)
    twin = mine_v0.vector_env(10, miners=2, pool=2, width=9)
    assert data_equivalence(roll(env, 1.0, 3), roll(twin, 1, 3), exact=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seed": [1, 2]}, "one number for all the mines"),
        ({"seed": -1}, "seed must be"),
        ({"options": {"reset_mask": np.array([True, False])}}, "4 booleans"),
        ({"options": {"reset_mask": np.array([True, False, True, True])}}, "miners of a mine"),
    ],
)
def test_a_wrong_reset_is_named(arguments, cause):
    env = mine_v0.vector_env(2, WORKSHOP, 2, pool=1)
    env.reset()
    with pytest.raises(MineError, match=cause):
        env.reset(**arguments)


def test_a_reset_mask_resets_its_mines_and_leaves_the_others_alone():
    env, twin = (mine_v0.vector_env(2, WORKSHOP, 2, observation="memory", pool=1) for _ in "ab")
    (first, _), *_, (last, *_) = roll(env, 1, 5)
    kept, mask = last.copy(), np.array([True, True, False, False])
    seen, _ = env.reset(options={"reset_mask": mask})
    assert np.array_equal(seen, np.where(mask[:, None], first, kept))
    assert np.array_equal(last, kept) and not np.array_equal(first, kept)
    roll(twin, 1, 5)
    ours, theirs = (each.step(np.zeros(4, int))[0] for each in (env, twin))
    assert np.array_equal(ours[2:], theirs[2:]) and not np.array_equal(ours[:2], theirs[:2])


def test_a_mine_that_ended_and_was_reset_by_mask_is_not_reset_again():
    env = mine_v0.vector_env(1, WORKSHOP, 1, pool=1, minutes=0.001)
    assert roll(env, 1, 1)[1][3].all()
    env.reset(options={"reset_mask": np.array([True])})
    assert env.step([0])[3].all()


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    """Files stand where the folders would be, which stops even root."""
    copy = shutil.copytree(
        ROOT / "arena/envs", tmp_path / "envs", ignore=lambda *_: ["__pycache__"]
    )
    (copy / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(copy / "pool.py"))
    script = (
        f"from diamondmine.arena import envs; envs.__path__[:] = [{str(copy)!r}];"
        "from diamondmine.arena.envs import mine_v0; mine_v0.vector_env(2, pool=2).reset()"
    )
    subprocess.run([sys.executable, "-c", script], env=os.environ | nowhere, check=True)


def test_wrong_actions_never_reach_the_kernel():
    env = mine_v0.vector_env(1, WORKSHOP, 2, pool=1)
    with pytest.raises(MineError, match="Call reset"):
        env.step([0, 0])
    env.reset()
    for actions, cause in [
        ([0], "2 integers"),
        ([0.0, 1.0], "2 integers"),
        ([0, 11], "slot 1"),
        ([-1, 0], "slot 0 .* not -1"),
        ([[0, 1], [0]], "ragged"),
    ]:
        with pytest.raises(MineError, match=cause):
            env.step(actions)


def test_without_the_extra_the_error_says_what_to_install():
    script = (
        "import sys; sys.modules['numba'] = None; from diamondmine.arena.envs import mine_v0;"
        "mine_v0.parallel_env(observation='memory').reset(); mine_v0.vector_env()"
    )
    failure = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "diamond-mine[vector]" in failure.stderr
