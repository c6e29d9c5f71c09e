import copy
import json
import pickle
import subprocess
import sys
from random import Random
from zlib import crc32

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, render_test, seed_test
from pettingzoo.test import state_test as check_state

from diamondmine.arena.envs import mine_v0
from diamondmine.arena.envs.mine_v0 import ABSENT, AHEAD, ERRORS, FIELDS, Action
from diamondmine.arena.play.headless import set_up
from diamondmine.mazes import KINDS, load_maze, write_maze
from diamondmine.mazes.generating import maze_of_kind
from diamondmine.protocol.actions import FACINGS
from diamondmine.protocol.errors import MineError
from diamondmine.server.games.placement import roomy_maze
from tests.support import ROOT, command, drawn

SETTINGS = [
    {"minutes": 0.2},
    {"maze": "first-shift", "miners": 6, "minutes": 1, "reward": "shared"},
    {"maze": "braid", "width": 9, "height": 7, "miners": 2, "minutes": 0.2},
    {"maze": ["rooms", "first-shift"], "observation": "flat", "minutes": 0.1},
    {"maze": "cavern", "observation": "memory", "minutes": 0.1},
    {"maze": "first-shift", "teams": 2, "miners": 2, "minutes": 0.2},
    {"maze": "rooms", "teams": 2, "observation": "team", "reward": "shared", "minutes": 0.1},
]
WORKSHOP = drawn("""
    >S*E
    ###^
""")
# What the first miner of the workshop does to leave with its diamond.
SHIFT = "MOVE TAKE_HAMMER TAKE_CHISEL MINE RETURN_HAMMER RETURN_CHISEL MOVE EXIT"


def named(observation):
    return dict(zip(FIELDS, observation["observation"].tolist(), strict=True))


def random_steps(env, seed, count=10**9):
    chance = Random(seed)
    while env.agents and (count := count - 1) >= 0:
        actions = {agent: chance.randrange(len(Action)) for agent in env.agents}
        yield actions, env.step(actions)


def work_a_shift(**settings):
    env = mine_v0.parallel_env(WORKSHOP, 2, **settings)
    env.reset(seed=1)
    return env, [env.step({"miner_0": Action[name], "miner_1": 0}) for name in SHIFT.split()]


# PettingZoo exempts its own masked environments from these two by name.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
@pytest.mark.filterwarnings("error::UserWarning:pettingzoo.test.parallel_test")
@pytest.mark.parametrize("settings", SETTINGS)
def test_pettingzoos_own_tests(settings):
    parallel_api_test(mine_v0.parallel_env(**settings))
    api_test(mine_v0.env(**settings), num_cycles=200)
    parallel_seed_test(lambda: mine_v0.parallel_env(**settings), num_cycles=50)
    seed_test(lambda: mine_v0.env(**settings), num_cycles=50)
    check_state(mine_v0.env(**settings), mine_v0.parallel_env(**settings))
    render_test(lambda **mode: mine_v0.env(**settings, **mode))


def test_an_observation_is_the_percept_of_the_same_game_and_the_mask_is_sound():
    maze = drawn("*.*E\n.S.*\n*..*", hammers=2, chisels=2)
    env, errors = mine_v0.parallel_env(maze, 3, minutes=1), set()
    for seed in range(12):
        before, _ = env.reset(seed=seed)
        mine = set_up(maze, [None] * 3, seed, minutes=1)
        for actions, (after, *_) in random_steps(env, seed):
            players = {int(agent[-1]) + 1: Action(action) for agent, action in actions.items()}
            for agent, percept in zip(actions, mine.tick(players).values(), strict=True):
                stock = percept.get("stock", {})
                expected = percept | {
                    "facing": FACINGS.index(percept["facing"]),
                    "stock_hammers": stock.get("hammers"),
                    "stock_chisels": stock.get("chisels"),
                    "ahead": AHEAD.index(percept["ahead"]) if "ahead" in percept else None,
                    "error": None if percept["ok"] else ERRORS.index(percept["error"]),
                    "width": 4,
                    "height": 3,
                    "store_x": 1,
                    "store_y": 1,
                }
                assert named(after[agent]) == {
                    name: ABSENT if expected[name] is None else expected[name] for name in FIELDS
                }
                assert before[agent]["action_mask"][actions[agent]] or not percept["ok"]
                errors.add(percept.get("error"))
            assert all(env.observation_space(a).contains(each) for a, each in after.items())
            before = after
    assert errors >= set(ERRORS) - {"tool_broken"}


def test_nothing_unseen_shows_in_observations_masks_or_spaces():
    def glimpse(picture, tools):
        env = mine_v0.parallel_env(drawn(picture, tools, tools), 1)
        said = [env.reset(seed=1), *(env.step({"miner_0": Action.RIGHT}) for _ in range(4))]
        return said, env.observation_space("miner_0")

    one, one_space = glimpse("#*#S\nE>.#\n####", 1)
    other, other_space = glimpse("*.*S\n*>#*\n*E**", 9)
    assert data_equivalence(one, other, exact=True)
    assert one_space == other_space


def test_the_mask_uses_what_was_seen():
    env = mine_v0.parallel_env(drawn("S^E"), 1)

    def allowed(observations):
        return {Action(n).name for n in observations["miner_0"]["action_mask"].nonzero()[0]}

    assert allowed(env.reset()[0]) == {"WAIT", "LOOK", "LEFT", "RIGHT", "MOVE", "EXIT"}
    assert allowed(env.step({"miner_0": Action.LOOK})[0]) == {"WAIT", "LOOK", "LEFT", "RIGHT"}


@pytest.mark.parametrize(
    ("settings", "worker", "idler"),
    [
        ({}, (1, 1), (0, 0)),
        ({"reward": "shared"}, (1, 1), (1, 1)),
        ({"diamond_reward": 0.5, "exit_reward": 2, "carry_reward": 10}, (0.5, 12), (0, 0)),
    ],
)
def test_rewards(settings, worker, idler):
    _, steps = work_a_shift(**settings)
    for agent, (mining, leaving) in ("miner_0", worker), ("miner_1", idler):
        assert [rewards[agent] for _, rewards, *_ in steps] == [0, 0, 0, mining, 0, 0, 0, leaving]


def test_leaving_terminates_and_the_others_go_on():
    env, steps = work_a_shift()
    assert steps[-1][2:4] == (
        {"miner_0": True, "miner_1": False},
        dict.fromkeys(steps[0][0], False),
    )
    assert (env.agents, env.result()) == (["miner_1"], None)
    assert env.step({"miner_0": None, "miner_1": Action.EXIT})[2] == {"miner_1": True}
    assert (env.agents, env.result()["carried_out"], env.result()["out"]) == ([], 1, 2)


def test_the_countdown_truncates_all_but_a_miner_who_leaves_on_the_last_tick():
    env, steps = work_a_shift(minutes=0.8 / 60)
    assert steps[-1][2] == {"miner_0": True, "miner_1": False}
    assert steps[-1][3] == {"miner_0": False, "miner_1": True}
    with pytest.raises(MineError, match="reset"):
        env.step({"miner_1": 0})


@pytest.mark.parametrize("observation", ["raw", "flat"])
def test_a_miner_who_has_left_can_be_kept_to_the_end(observation):
    env = mine_v0.parallel_env(WORKSHOP, 2, minutes=1 / 60, observation=observation)
    env = pickle.loads(pickle.dumps(mine_v0.KeepAgents(env)))
    parallel_api_test(env)
    env.reset(seed=1)
    script = [*SHIFT.split(), "MOVE", "MOVE"]
    steps = [env.step({"miner_0": Action[name], "miner_1": 0}) for name in script]
    assert [rewards["miner_0"] for _, rewards, *_ in steps[-3:]] == [1, 0, 0]
    assert [[*step[2].values(), *step[3].values()] for step in steps[-3:]] == [
        *[[False] * 4] * 2,
        [True, False, False, True],
    ]
    assert env.observation_space("miner_0").contains(steps[-1][0]["miner_0"])
    assert env.agents == []


def test_the_state_is_the_whole_mine():
    env, _ = work_a_shift()
    store, cells = [299_200, 1, 1, 0], ["empty", "store", "empty", "exit", *["rock"] * 3, "empty"]
    miners = [2, 0, 1, 1, ABSENT, ABSENT, 0, 3, 1, 0, 0, ABSENT, ABSENT, 1]
    assert env.state().tolist() == store + miners + [AHEAD.index(cell) for cell in cells]
    assert env.state_space.contains(env.state())


def test_each_reset_generates_a_maze_and_a_seed_fixes_the_series():
    def series(seed):
        env = mine_v0.parallel_env("cavern", width=14, height=10, diamonds=3, render_mode="ansi")
        return [(env.reset(seed=each), env.render())[1] for each in (seed, None, None)]

    assert series(np.int64(1)) == series(1)
    assert len({*series(1), *series(2), *series(None), *series(None)}) == 12
    assert {picture.count("*") for picture in series(1)} == {3}


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_is_the_maze_that_other_games_play_for_that_seed(kind):
    envs = [mine_v0.parallel_env(maze) for maze in (kind, maze_of_kind(kind, 7))]
    generated, given = ((env.reset(seed=7), env.state()) for env in envs)
    assert data_equivalence(generated, given, exact=True)


def test_a_maze_may_be_a_file(tmp_path):
    (path := tmp_path / "mine.xml").write_text(write_maze(load_maze("warren")))
    starts = [mine_v0.parallel_env(maze).reset(seed=1) for maze in (path, str(path), "warren")]
    assert all(data_equivalence(start, starts[0]) for start in starts)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_from_where_it_was_made(clone):
    env = mine_v0.parallel_env("rooms", 6)
    env.reset()
    list(random_steps(env, 1, 40))
    twin = clone(env)
    sequels = [[*random_steps(each, 2, 40), each.reset(), each.state()] for each in (env, twin)]
    assert data_equivalence(*sequels, exact=True)

    in_turn = mine_v0.env("first-shift", 2)
    in_turn.reset()
    in_turn.step(Action.LEFT)
    twin = clone(in_turn)
    for each in in_turn, twin:
        each.step(Action.MOVE)
    assert data_equivalence(in_turn.last(), twin.last())


def test_rendering(capsys):
    work_a_shift(render_mode="human")
    assert capsys.readouterr().out.count("s left") == 9
    env, _ = work_a_shift(render_mode="ansi")
    assert env.render() == ".S.E\n###^\n299.2 s left, mined 1/1, out 1/2, hammers 1, chisels 1\n"
    env = mine_v0.parallel_env(WORKSHOP, 2, render_mode="rgb_array")
    env.reset()
    picture = env.render()
    assert (picture.shape, picture.dtype) == ((32, 64, 3), np.uint8)
    assert len({tuple(pixel) for pixel in picture[8::16, 8::16].reshape(-1, 3)}) == 6
    # The first miner faces east, so it is broadest in the west.
    miner = (picture[:16, :16] == picture[8, 8]).all(axis=2)
    assert miner[:, :8].sum() > 2 * miner[:, 8:].sum()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"miners": 0}, "miners must be"),
        ({"teams": 1.5}, "teams must be a whole number"),
        ({"maze": "braid", "diamonds": "many"}, "a share of the floor"),
        ({"maze": "braid", "diamonds": 200}, "no room for 200 diamonds"),
        ({"maze": WORKSHOP, "miners": 3}, "do not fit"),
        ({"maze": "atlantis"}, "no such file"),
        ({"maze": "warren", "width": 9}, "to take width"),
        ({"maze": "braid", "width": 2}, "cannot generate"),
        ({"minutes": float("nan")}, "minutes must be"),
        ({"step_delay_ms": 0}, "step_delay_ms must be"),
        ({"maze": []}, "a list of 1 or more"),
        ({"maze": lambda seed: "rooms"}, "must be a Maze"),
        ({"observation": "pixels"}, "raw, flat, memory or team"),
        ({"record": True}, "must be a folder"),
        ({"reward": "team"}, "individual or shared"),
        ({"render_mode": "png"}, "ansi, human or rgb_array"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(MineError, match=cause):
        mine_v0.parallel_env(**settings)


@pytest.mark.parametrize("second", [{}, {"miner_1": -1}, {"miner_1": 11}, {"miner_1": 1.5}])
def test_a_wrong_action_is_named_and_changes_nothing(second):
    env = mine_v0.parallel_env(WORKSHOP, 2)
    env.reset()
    before = env.state()
    with pytest.raises(MineError, match="miner_1 must be 0 to 10"):
        env.step({"miner_0": np.array(Action.MOVE), **second})
    assert (env.state() == before).all()


def test_without_the_extra_the_error_says_what_to_install():
    script = "import sys; sys.modules['gymnasium'] = None; import diamondmine.arena.envs"
    failure = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "diamond-mine[rl]" in failure.stderr


def test_unseeded_copies_play_different_games():
    env = mine_v0.parallel_env("braid")
    copies = [env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert len({(each.reset(), each.state().tobytes())[1] for each in copies}) == 3


def test_an_environment_pickled_by_the_first_release_plays_on_as_it_did_there():
    env, seen = pickle.loads((ROOT / "tests/golden/mine-env-v1.pickle").read_bytes()), []
    for _ in range(2):
        for _, (observations, rewards, *_) in random_steps(env, 1):
            rows = [each["observation"].tolist() for each in observations.values()]
            seen.append((rows, [*rewards.values()]))
        seen.append(env.state().tolist())
        env.reset()
    assert (len(seen), crc32(repr(seen).encode())) == (1052, 2873068576)


def test_a_list_of_mazes_or_a_function_of_the_seed():
    def corridor(seed):
        return drawn("S^E" + "." * (seed % 3))

    def widths(env):
        firsts = [env.reset(seed=seed)[0]["miner_0"] for seed in range(20)]
        assert all(map(env.observation_space("miner_0").contains, firsts))
        return [named(first)["width"] for first in firsts]

    env = mine_v0.parallel_env(corridor, 1)
    assert widths(env)[:4] == [3, 4, 5, 3]
    with pytest.raises(MineError, match="Give the largest width"):
        env.state()
    env = mine_v0.parallel_env([WORKSHOP, "braid", corridor], 1, width=9)
    assert {*widths(env)} == {3, 4, 5, 9} and widths(env) == widths(env)
    assert env.state_space.contains(env.state())


def test_a_cramped_maze_is_passed_over_as_in_other_games():
    room = min(64, maze_of_kind("cavern", 0).empty_cells)
    seed = next(n for n in range(999) if maze_of_kind("cavern", n).empty_cells < room)
    envs = [mine_v0.parallel_env(m, room) for m in ("cavern", roomy_maze("cavern", seed, room))]
    assert data_equivalence(*((env.reset(seed=seed), env.state()) for env in envs), exact=True)


def test_recorded_episodes_verify_and_none_replaces_another(tmp_path):
    env, results = mine_v0.parallel_env("rooms", minutes=0.1, record=tmp_path / "games"), []
    for actions in 1, 2:
        env.reset(seed=7)
        list(random_steps(env, actions))
        results.append(env.result())
    for number, result in enumerate(results, 1):
        verify = [command("mine-arena"), "verify", "--json", f"games/seed-7-{number}.mine"]
        assert json.loads(subprocess.check_output(verify, cwd=tmp_path)) == result


def test_a_wrong_seed_and_actions_without_names_are_named():
    env = mine_v0.parallel_env(WORKSHOP, 2.0)
    with pytest.raises(MineError, match="seed must be a whole number"):
        env.reset(seed=[1, 2])
    env.reset(seed=1)
    with pytest.raises(MineError, match="The action of miner_0"):
        env.step(np.zeros(2, int))
