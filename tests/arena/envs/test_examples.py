import heapq
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from diamondmine.arena.benchmark import TRACKS
from diamondmine.arena.envs import mine_v0
from diamondmine.arena.envs.policies import StrategyPolicy
from diamondmine.arena.play.headless import play, set_up
from diamondmine.mazes.generating import maze_of_kind
from tests.support import GOLDEN, ROOT, drawn


def blocks(text):
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


MANUAL = (ROOT / "docs" / "learning.md").read_text()
RECIPES = blocks(MANUAL.partition("\n## Other trainers")[2].partition("\n## ")[0])


def test_the_manuals_examples_run(capsys):
    for block in blocks(MANUAL):
        if block not in RECIPES:
            exec(block, {})
    assert "(256, 523)" in capsys.readouterr().out


@pytest.fixture
def example(monkeypatch, tmp_path):
    """Imports an example by its name, in a working folder that has no weights."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    return __import__


def test_the_examples_gradients_are_those_of_its_objective(example):
    learn, chance = example("learn"), np.random.default_rng(1)
    network = learn.Network.untrained(chance)
    network.parameters = [each + chance.normal(0, 0.05, each.shape) for each in network.parameters]
    inputs, masks = (
        chance.normal(size=(40, len(network.parameters[0]))),
        chance.random((40, 11)) < 0.7,
    )
    odds, _ = network(inputs, masks)
    actions, rows = learn.sample(odds, chance), np.arange(40)
    old = odds[rows, actions] * chance.uniform(0.6, 1.4, 40)
    advantages, returns = chance.normal(size=(2, 40))
    advantages = (advantages - advantages.mean()) / advantages.std()

    def objective():
        odds, values = network(inputs, masks)
        ratios = odds[rows, actions] / old
        gain = np.minimum(ratios * advantages, ratios.clip(0.8, 1.2) * advantages)
        entropy = -(odds * np.log(odds + 1e-12)).sum(axis=1)
        return (gain + 0.1 * entropy - (returns - values) ** 2 / 2).sum()

    gradients = learn.gradients(network, [inputs, masks, actions, old, advantages, returns], 0.1)
    for parameter, gradient in zip(network.parameters, gradients, strict=True):
        before, nudge = objective(), chance.normal(0, 1e-8, parameter.shape)
        parameter += nudge
        assert objective() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_the_example_trains_takes_the_benchmark_and_plays_over_tcp(tmp_path):
    example = [sys.executable, ROOT / "examples" / "learn.py", "--steps", "1", "--games", "2"]
    printed = subprocess.check_output(example, text=True, cwd=tmp_path, stderr=subprocess.STDOUT)
    assert re.search(r"(?s)steps: .*duel.*short +0\.\d+ .*score +0\.\d+ .*TCP.*Mined \d+", printed)
    assert "3 miners seated" in printed
    assert (tmp_path / "learnt.npz").is_file()


def test_large_preferences_keep_their_odds(example):
    """Preferences drift upwards together in training, which collapsed when they were clipped."""
    chance = np.random.default_rng(1)
    network = example("learn_network").Network.untrained(chance)
    inputs, masks = chance.normal(size=(5, len(network.parameters[0]))), np.tri(5, 11, 3)
    before, _ = network(inputs, masks)
    network.parameters[-1] += 1000
    assert network(inputs, masks)[0] == pytest.approx(before)


def test_a_seed_fixes_the_training(example):
    one, twin, other = (example("learn").train(1, seed).parameters[0] for seed in (1, 1, 2))
    assert np.array_equal(one, twin) and not np.array_equal(one, other)


def test_a_team_that_carries_nothing_out_is_replaced(example, monkeypatch, capsys):
    learn = example("learn")
    monkeypatch.setattr(learn, "GAMES", {"short": learn.GAMES["short"]})
    monkeypatch.setattr(learn, "TRIAL_STEPS", learn.SLOTS * learn.HORIZON)
    monkeypatch.setattr(learn, "ATTEMPTS", 2)
    with pytest.raises(SystemExit, match="None of 2 teams"):
        learn.train(1, seed=1)
    assert capsys.readouterr().out.count("Starting again") == 2
    monkeypatch.setattr(learn, "LEAST_SHARE", 0)
    assert learn.train(1, seed=1).parameters


def cheapest(costs, start):
    """Dijkstra's distances from a cell. Each cell on the way counts but the first."""
    found, queue = {}, [(0, start)]
    while queue:
        distance, (x, y) = heapq.heappop(queue)
        if (x, y) not in found:
            found[x, y] = distance
            for cell in {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & costs.keys():
                heapq.heappush(queue, (distance + costs[cell], cell))
    return found


@pytest.mark.parametrize("seed", range(4))
def test_the_routes_are_the_shortest_ways_through_what_the_team_has_tried(example, seed):
    module = example("learn_routes")
    env = mine_v0.parallel_env(["braid", "cavern"], 2, width=11, height=9, observation="team")
    wall, routes = StrategyPolicy(env, "wall"), module.Routes(2, 12, 12)
    seen, mine = np.array([*env.reset(seed=seed)[0].values()]), env._mine
    routes.begin(1, seen)
    while mine.now < 3000 and len(env.agents) == 2:
        routes(seen, np.ones(2, int))
        seen = np.array([*env.step(wall())[0].values()])
    for _ in range(30):
        _, distances = routes(seen, np.ones(2, int))
    costs = {(x, y): module.UNTRIED_COST for x in range(11) for y in range(9)}
    for miner in mine.miners.values():
        for x, y in mine.seen(miner, 0, 999):
            costs[x, y] = module.FLOOR_COST if mine.rows()[y][x] in ".S" else module.FAR
    costs |= {(miner.x, miner.y): module.MINER_COST for miner in mine.miners.values()}
    to_store = cheapest(costs, mine.maze.store)
    for miner, distance in zip(mine.miners.values(), distances[module.STORE], strict=True):
        beside = [(miner.x + dx, miner.y + dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))]
        assert distance == min(to_store[cell] for cell in beside)


def test_the_routes_lead_to_a_diamond_until_it_is_mined_and_to_the_exit(example):
    module = example("learn_routes")
    env = mine_v0.parallel_env(drawn("#####\n#>S*E\n#####"), 1, observation="team")
    routes, told = module.Routes(1, 5, 3), []
    routes.begin(0, env.reset()[0]["miner_0"][None])
    for name in ["MOVE", "LOOK", "TAKE_HAMMER", "TAKE_CHISEL", "MINE", "MOVE", "LOOK", "LEFT"]:
        seen = env.step({"miner_0": mine_v0.Action[name]})[0]["miner_0"][None]
        ways, distances = routes(seen, np.zeros(1, int))
        told.append(distances[module.DIAMOND, 0])
    assert told[:5] == [module.FAR, 0, 0, 0, module.FAR]
    merits = ways[0, : 4 * len(module.GOALS)].reshape(-1, 4)
    # It faces north, with the exit on its right and the store on its left.
    assert merits[[module.EXIT, module.STORE]].argmax(axis=1).tolist() == [1, 3]


def test_the_shipped_team_plays_at_once_and_carries_diamonds_out(example):
    bot, track = example("learn_bot"), TRACKS["short"]
    assert bot.SHIPPED_WEIGHTS.stat().st_size < 1_000_000
    carried_out = 0
    for seed in range(12):
        mine = set_up(track.maze(seed), [None] * track.miners, seed, track.minutes)
        carried_out += play(mine, [(bot.Learnt, mine.miners)])["carried_out"]
    assert carried_out > 0.2 * 12 * track.diamonds


def test_weights_that_the_third_release_trained_play_as_they_did(example):
    shutil.copy(GOLDEN / "learnt-0.3.0.npz", "learnt.npz")
    mine = set_up(maze_of_kind("cavern", 1), [None], 1, 0.3)
    [miner] = play(mine, [(example("learn_bot").Learnt, [1])])["miners"]
    assert (miner["x"], miner["y"], miner["facing"]) == (7, 6, "north")
