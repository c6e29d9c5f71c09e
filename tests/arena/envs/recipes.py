"""The recipes in docs/learning.md. `make trainers` runs this file, which pytest does not find."""

import numpy as np
import pytest
import supersuit
import torch
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecMonitor
from torch.optim.optimizer import register_optimizer_step_post_hook

from diamondmine.arena.envs import mine_v0
from diamondmine.arena.envs.mine_v0 import Action
from diamondmine.arena.envs.sb3 import MineVecEnv
from tests.arena.envs.test_examples import RECIPES
from tests.arena.envs.test_mine_v0 import SHIFT, WORKSHOP


@pytest.mark.parametrize("recipe", RECIPES, ids=["stable-baselines3", "supersuit", "torchrl"])
def test_a_recipe_trains(recipe):
    gradients = []

    def note(optimiser, *_):
        gradients.append(float(optimiser.param_groups[0]["params"][0].grad.norm()))

    torch.manual_seed(1)
    with register_optimizer_step_post_hook(note):
        exec(recipe, {})
    assert np.isfinite(gradients).all() and any(gradients)


def test_the_adapter_ends_an_episode_as_stable_baselines3_expects():
    env = VecMonitor(MineVecEnv(mine_v0.vector_env(1, WORKSHOP, 2, pool=1, minutes=0.8 / 60)))
    first = env.reset()
    assert env.env_method("action_masks", indices=1).shape == (1, len(Action))
    for name in SHIFT.split():
        seen, _, dones, infos = env.step(np.array([Action[name], 0]))
    assert dones.all() and np.array_equal(seen, first)
    endings = [(each["episode"]["r"], each["TimeLimit.truncated"]) for each in infos]
    assert endings == [(2, False), (0, True)]
    assert infos[1]["terminal_observation"][mine_v0.FLAT_FIELDS.index("time_left")] == 0


def test_supersuits_copies_play_different_mazes():
    env = mine_v0.KeepAgents(mine_v0.parallel_env("rooms", 4, observation="flat"))
    copies = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 3)
    assert len({each.tobytes() for each in copies.reset()[0].reshape(3, -1)}) == 3


def test_make_vec_env_takes_the_hunt():
    env = make_vec_env("diamondmine.arena.envs:Wumpus-v0", 2)
    env.reset()
    assert env.render().ndim == 3
