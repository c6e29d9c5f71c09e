"""Rival teams, a team's one map, and the state. test_vector.py holds the kernel to all this."""

import json
import subprocess

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from diamondmine.arena.envs import mine_v0
from diamondmine.arena.envs.mine_v0 import ABSENT, FIELDS, MEMORY_FIELDS, TEAM_MAP_SHAPE, Action
from diamondmine.protocol.errors import MineError
from tests.arena.envs.test_features import sketch
from tests.arena.envs.test_mine_v0 import SHIFT, WORKSHOP, random_steps
from tests.support import command, drawn

MEMORY = len(MEMORY_FIELDS) + np.prod(mine_v0.MAP_SHAPE)


def act(env, *scripts, seed=1):
    """The first agents follow these scripts, and the others wait. Returns every step's answer."""
    env.reset(seed=seed)
    steps = []
    for names in zip(*map(str.split, scripts), strict=True):
        actions = {f"miner_{number}": Action[name] for number, name in enumerate(names)}
        steps.append(env.step(dict.fromkeys(env.agents, Action.WAIT) | actions))
    return steps


def mates(observation):
    """How far ahead and to the right each one is."""
    plane = observation[len(MEMORY_FIELDS) :].reshape(TEAM_MAP_SHAPE)[-1]
    return {(5 - line, column - 5) for line, column in np.argwhere(plane)}


def test_teams_start_alike_and_are_numbered_team_by_team():
    env = mine_v0.parallel_env("rooms", 2, teams=3)
    assert env.teams == [["miner_0", "miner_1"], ["miner_2", "miner_3"], ["miner_4", "miner_5"]]
    rows = [each["observation"].tolist() for each in env.reset(seed=1)[0].values()]
    assert rows == rows[:2] * 3 and rows[0] != rows[1]
    vector = mine_v0.vector_env(2, "rooms", 2, teams=3, observation="raw", pool=2)
    assert vector.reset(seed=1)[0]["observation"][:6].tolist() == rows


def test_a_shared_reward_stays_in_the_team():
    steps = act(mine_v0.parallel_env(WORKSHOP, 2, teams=2, reward="shared"), SHIFT)
    assert [[*steps[step][1].values()] for step in (3, 7)] == [[1, 1, 0, 0]] * 2


def test_either_team_may_win_a_diamond_that_both_mine_at_once():
    script = "MOVE TAKE_HAMMER TAKE_CHISEL MINE"
    env = mine_v0.parallel_env(WORKSHOP, 1, teams=2)
    outcomes = {tuple(act(env, script, script, seed=n)[-1][1].values()) for n in range(12)}
    assert outcomes == {(1, 0), (0, 1)}
    vector = mine_v0.vector_env(400, WORKSHOP, 1, teams=2, pool=1)
    vector.reset(seed=1)
    for name in script.split():
        rewards = vector.step(np.full(800, Action[name]))[1].reshape(400, 2)
    assert (rewards.sum(axis=1) == 1).all() and 150 < rewards[:, 0].sum() < 250


def test_a_team_has_one_map_with_its_mates_on_it_and_no_rival():
    env = mine_v0.parallel_env(drawn("..*..\nS^^>E\n....."), 3, teams=2, observation="team")
    seen = act(env, "WAIT", "LOOK", "LOOK")[-1][0]
    assert sketch(seen["miner_0"][:MEMORY]) == ["#####", "#??*?", "#Sooo", "#????", "#####"]
    assert (mates(seen["miner_0"]), mates(seen["miner_2"])) == (
        {(0, 1), (0, 2)},
        {(-1, 0), (-2, 0)},
    )
    found = [each[MEMORY_FIELDS.index("exit_found")] for each in seen.values()]
    assert found == [1, 1, 1, 0, 0, 0]
    idle = act(env, "WAIT")[-1][0]
    assert all(np.array_equal(seen[agent], idle[agent]) for agent in env.teams[1])


def test_a_mate_who_leaves_shows_the_exit_and_goes_off_the_map():
    env = mine_v0.parallel_env(drawn("S^>E"), 2, observation="team")
    seen = act(env, "WAIT", "EXIT")[-1][0]["miner_0"]
    assert (sketch(seen[:MEMORY])[2], mates(seen)) == ("#SooE", set())


def test_mates_in_the_store_see_each_other_and_nobody_sees_itself():
    env = mine_v0.parallel_env(drawn(">S<E"), 2, observation="team")
    steps = act(env, "MOVE WAIT", "WAIT MOVE")
    assert [mates(step[0]["miner_0"]) for step in steps] == [{(1, 0)}, {(0, 0)}]


def test_a_diamond_that_one_mate_mines_as_another_looks_at_it_stays_gone():
    env = mine_v0.parallel_env(drawn(">S*<E"), 2, observation="team")
    for seed in range(8):
        steps = act(env, "MOVE TAKE_HAMMER TAKE_CHISEL MINE", "WAIT WAIT LOOK LOOK", seed=seed)
        assert [sketch(step[0]["miner_1"][:MEMORY])[1] for step in steps[2:]] == ["##*##", "##.##"]


def test_a_team_of_one_observes_its_memory():
    envs = [mine_v0.parallel_env("cavern", 1, observation=kind) for kind in ("memory", "team")]
    plays = [(env.reset(seed=1), [*random_steps(env, 1, 200)])[1] for env in envs]
    for (_, (memory, *_)), (_, (team, *_)) in zip(*plays, strict=True):
        assert np.array_equal(team["miner_0"], np.pad(memory["miner_0"], (0, 121)))


def test_the_state_and_the_text_have_each_teams_shelf():
    env = mine_v0.parallel_env(WORKSHOP, 1, teams=2, render_mode="ansi")
    act(env, "MOVE TAKE_HAMMER")
    stores, miners = [0, 1, 0, 1, 1, 0], [1, 0, 1, 0, 5, ABSENT, 1, 0, 0, 1, 0, ABSENT, ABSENT, 1]
    assert env.state()[:-8].tolist() == [299_800, *stores, *miners]
    assert env.render().endswith("hammers 0 and 1, chisels 1 and 1\n")


def test_each_team_is_drawn_in_one_colour():
    env = mine_v0.parallel_env(drawn("v.vE\n.S.*"), 2, teams=2, render_mode="rgb_array")
    act(env, "MOVE", "MOVE")
    (theirs, _, their_mate, _), (ours, _, our_mate, _) = env.render()[8::16, 8::16].tolist()
    assert ours == our_mate != theirs == their_mate


def test_a_recorded_game_between_teams_verifies(tmp_path):
    env = mine_v0.parallel_env("rooms", 2, teams=2, minutes=0.1, record=tmp_path)
    env.reset(seed=7)
    list(random_steps(env, 1))
    verify = [command("mine-arena"), "verify", "--json", tmp_path / "seed-7-1.mine"]
    assert json.loads(subprocess.check_output(verify)) == env.result()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_states_go_with_the_observations_through_resets(mode):
    settings = {"observation": "raw", "pool": 9, "minutes": 0.01, "autoreset_mode": mode}
    env = mine_v0.vector_env(3, ["rooms", "first-shift"], 2, teams=2, **settings)
    with pytest.raises(MineError, match="Call reset"):
        env.state()
    env.reset(seed=1)
    chance = np.random.default_rng(1)
    for step in range(20):
        # Nobody leaves, and so nobody observes zeros.
        rows = env.step(chance.integers(Action.EXIT, size=12))[0]["observation"]
        if step == 8:
            rows = env.reset(options={"reset_mask": np.arange(12) >= 8})[0]["observation"]
        states, rows = env.state(), rows.reshape(3, 4, -1)
        assert env.state_space.contains(states) and env.single_state_space.contains(states[0])
        assert (states[:, :1] == rows[:, :, FIELDS.index("ms_left")]).all()
        assert np.array_equal(states[:, 7:35].reshape(3, 4, 7)[:, :, :3], rows[:, :, :3])
        # Both teams are in the same maze.
        assert data_equivalence(rows[:, :2, -4:], rows[:, 2:, -4:])


def test_a_reset_mask_takes_every_team_of_a_mine():
    env = mine_v0.vector_env(2, WORKSHOP, 1, teams=2, pool=1)
    env.reset()
    with pytest.raises(MineError, match="miners of a mine"):
        env.reset(options={"reset_mask": np.array([True, False, False, False])})


def test_a_maze_that_is_too_large_for_the_state_is_named():
    env = mine_v0.vector_env(3, lambda seed: drawn("S^E" + "." * seed.bit_count()), 1, pool=3)
    env.reset(seed=1)
    with pytest.raises(MineError, match="Give the largest width"):
        env.state()
