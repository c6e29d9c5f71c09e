"""An environment that any release pickled plays on as it did there.

Each file is an environment in the middle of an episode, and each sum is what `sequel` gave under
that release. test_mine_v0.py has the file of 0.1.0, and test_promises.py a vector_env of 0.2.0,
whose parallel_env pickles to the same bytes as that of 0.3.0.
"""

import pickle
from random import Random
from zlib import crc32

import numpy as np
import pytest

from tests.support import GOLDEN

SUMS = {
    "mine-env-0.3.0": 1630809703,
    "vector-env-0.3.0": 304592943,
    "mine-env-0.4.0": 2285567031,
    "vector-env-0.4.0": 402727851,
}


def sequel(env):
    """Sums up 120 random steps, which pass through several resets."""
    chance, total = Random(1), 0
    for _ in range(120):
        if hasattr(env, "num_envs"):
            seen, rewards, *_ = env.step([chance.randrange(11) for _ in range(env.num_envs)])
        else:
            seen, rewards, *_ = env.step({agent: chance.randrange(11) for agent in env.agents})
            seen, rewards = [*seen.values()], [*rewards.values(), *env.state()]
            if not env.agents:
                env.reset()
        total = crc32(np.rint(997 * np.append(seen, rewards)).astype("<i8"), total)
    if hasattr(env, "num_envs"):
        total = crc32(np.rint(997 * env.reset()[0].astype(float)).astype("<i8"), total)
    return total


@pytest.mark.parametrize("name", SUMS)
def test_a_pickled_environment_plays_on(name):
    env = pickle.loads((GOLDEN / f"{name}.pickle").read_bytes())
    assert sequel(env) == SUMS[name]
    assert env.state_space.contains(env.state())
