import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from diamondmine.arena.envs import mine_v0
from diamondmine.arena.envs.mine_v0 import FLAT_FIELDS, MAP_SHAPE, MEMORY_FIELDS, Action
from tests.support import drawn


def after(maze, script, observation, miners=1):
    """The first miner does this while the others wait."""
    env = mine_v0.parallel_env(maze, miners, observation=observation, minutes=1)
    steps = [env.reset(seed=1)]
    for name in script.split():
        steps.append(env.step(dict.fromkeys(env.agents, 0) | {"miner_0": Action[name]}))
    return steps


def sketch(observation):
    """The 5x5 cells about the miner."""
    ground, diamond, door, trodden = observation[len(MEMORY_FIELDS) :].reshape(MAP_SHAPE)
    marks = [door < 0, door > 0, diamond > 0, trodden > 0, ground > 0, ground < 0]
    return ["".join(row[3:8]) for row in np.select(marks, list("SE*o.#"), "?")[3:8]]


def test_flat_is_the_percept_scaled():
    seen = after(drawn(">S*E\n####", 2, 3), "MOVE TAKE_HAMMER MINE", "flat")[-1][0]["miner_0"]
    assert {name: value for name, value in zip(FLAT_FIELDS, seen, strict=True) if value} == (
        pytest.approx(
            {"x": 1 / 4, "width": 4 / 20, "height": 2 / 18, "time_left": 597 / 600}
            | {"steps_left": 597 / (597 + 256), "holds_hammer": 1, "hammer": 1, "in_store": 1}
            | {"stock_hammers": 1 / 2, "stock_chisels": 3 / 4, "facing_east": 1}
            | {"ahead_diamond": 1, "error_no_tools": 1}
        )
    )


def test_the_map_keeps_what_was_seen_and_turns_with_the_miner():
    maze, script = drawn("..*..\nS>.E.\n....."), "MOVE LOOK LEFT LOOK"
    north = after(maze, script, "memory")[-1][0]["miner_0"]
    assert sketch(north) == ["#####", "??*??", "SooE?", "?????", "#####"]
    east = after(maze, f"{script} RIGHT", "memory")[-1][0]["miner_0"]
    assert sketch(east) == ["#???#", "#?E?#", "#*o?#", "#?o?#", "#?S?#"]
    fields = dict(zip(MEMORY_FIELDS, east, strict=False))
    bearings = [fields[name] for name in ("exit_found", "exit_ahead", "exit_right", "store_ahead")]
    assert bearings == pytest.approx([1, 1 / 6, 0, -2 / 7])


def test_a_mined_diamond_leaves_the_map():
    steps = after(drawn(">S*E"), "MOVE TAKE_HAMMER TAKE_CHISEL LOOK MINE", "memory")
    assert [sketch(step[0]["miner_0"])[1] for step in steps[-3:]] == ["##?##", "##*##", "##.##"]


@pytest.mark.parametrize("observation", ["flat", "memory"])
def test_nothing_shows_that_this_miner_has_not_seen(observation):
    one = after(drawn("#*#S\nE>.#\n####"), "MOVE LEFT LEFT MOVE", observation)
    other = after(drawn("*.*S\n*>.*\n*E**", 9, 9), "MOVE LEFT LEFT MOVE", observation)
    assert data_equivalence(one, other, exact=True)
    scouted, idle = (after(drawn("S>E^"), s, observation, 2) for s in ("LOOK", "WAIT"))
    assert np.array_equal(scouted[-1][0]["miner_1"], idle[-1][0]["miner_1"])
