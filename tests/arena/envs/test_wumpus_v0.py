import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from diamondmine.arena.envs.wumpus_v0 import HAPPENINGS, NO_TUNNEL, UNKNOWN, WARNINGS, WumpusEnv
from diamondmine.client.bots.hunter import Adviser
from diamondmine.mazes import Cave, CaveSystem, generate_caves, load_caves
from diamondmine.protocol.errors import MineError
from diamondmine.server.games.wumpus import Hunt

# The first cave has one tunnel, a loop, and the others have two.
CELL = CaveSystem(tuple(Cave(n, f"Hall {n}", (1, n) if n > 1 else (1,)) for n in range(1, 8)))


def make(**settings):
    return gymnasium.make("diamondmine.arena.envs:Wumpus-v0", **settings)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "settings", [{}, {"caves": "dendrite", "show_grenades": True}, {"caves": CELL}]
)
def test_gymnasiums_own_check(settings):
    check_env(make(**settings).unwrapped)


def test_it_plays_the_servers_game_and_pays_at_the_end():
    env, caves, endings = make(), load_caves(), set()
    for seed in range(40):
        game, hunter = Hunt(caves, seed), Adviser(caves)
        (observation, info), action, is_over = env.reset(seed=seed), None, False
        while not is_over:
            hunter.hear(action, info["percept"])
            action = op, tunnel = hunter.advise()[:2]
            observation, reward, is_over, _, info = env.step(3 * (op == "toss") + tunnel - 1)
            percept = getattr(game, op)(tunnel)
            assert info["percept"] == percept
            assert reward == {None: 0, "won": 1}.get(percept["outcome"], -1)
            assert {name: np.asarray(v).tolist() for name, v in observation.items()} == {
                "cave": percept["cave"]["number"] - 1,
                "tunnels": [(end["number"] or UNKNOWN + 1) - 1 for end in percept["tunnels"]],
                "warnings": [warning in percept["warnings"] for warning in WARNINGS],
                "happened": [event in percept["happened"] for event in HAPPENINGS],
                "captured": percept["captured"],
                "tossed": percept["tossed"],
            }
        endings.add(reward)
    assert endings == {1, -1}
    with pytest.raises(MineError, match="reset"):
        env.step(0)


def test_a_missing_tunnel_is_masked_and_costs_nothing():
    env = make(caves=CELL, show_grenades=True)
    before, info = env.reset(seed=1)
    assert before["tunnels"].tolist() == [0, NO_TUNNEL]
    assert info["action_mask"].tolist() == [1, 0, 1, 0]
    assert data_equivalence(env.step(3)[:4], (before, 0.0, False, False))
    assert env.step(2)[0]["grenades"] == before["grenades"] - 1
    with pytest.raises(MineError, match="0 to 3"):
        env.step(4)


def test_an_endless_walk_is_truncated():
    env = make(caves=CELL)
    env.reset(seed=1)
    assert [env.step(0)[3] for _ in range(1000)].index(True) == 999


def test_it_renders_and_pickles():
    env = make(caves=CELL, render_mode="ansi")
    env.reset(seed=1)
    text = "You are in Hall 1 (cave 1).\nTunnels from Hall 1:\n  1: Hall 1\n"
    assert env.render() == pickle.loads(pickle.dumps(env)).render() == text


@pytest.mark.parametrize("caves", [None, generate_caves(500)])
def test_a_picture_shows_the_hunter_and_the_dangers(caves):
    env = make(caves=caves, render_mode="rgb_array")
    env.reset(seed=1)
    before = env.render()
    assert (before.shape, before.dtype) == ((384, 384, 3), np.uint8)
    assert len({*map(bytes, before.reshape(-1, 3))}) == 6
    assert before[23, 192].tolist() == [255, 255, 255]
    env.step(0)
    assert (env.render() != before).any()


def test_a_wrong_seed_is_named():
    with pytest.raises(MineError, match="seed must be a whole number"):
        WumpusEnv().reset(seed=[1])
