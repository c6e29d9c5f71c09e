"""The model of unseen cells, and the script that fits it."""

from math import log
from random import Random
from statistics import fmean

import pytest

from diamondmine.client.bots.charting.chart import Chart
from diamondmine.client.bots.foresight import network
from diamondmine.client.bots.foresight.odds import FACTS, FLOOR, ROCK
from diamondmine.mazes import generate_maze

np = pytest.importorskip("numpy")
fitting = pytest.importorskip("benchmarks.foresight")


@pytest.mark.parametrize(("kind", "most"), [("perfect", 0.25), ("rooms", 0.25), ("cavern", 0.65)])
def test_it_foresees_rock_in_mazes_that_it_was_not_fitted_on(kind, most):
    losses = []
    for seed in range(4):
        rows = list(generate_maze(kind, 21, 21, seed=2**53 + seed).rows)
        for chart, truth, cell in fitting.explored(rows, Random(seed), None):
            rock = chart.odds(cell).rock
            losses.append(-log(rock if truth[cell] == ROCK else 1 - rock + 0.01))
    assert fmean(losses) < most


@pytest.mark.parametrize(("pillar", "expected"), [(ROCK, 1), (FLOOR, 0)])
def test_it_learns_from_one_end_of_a_maze_what_the_other_is_like(pillar, expected):
    chart = Chart(31, 31, (1, 1))
    for x in range(1, 30):
        for y in range(1, 8):
            chart.learn(chart.cell(x, y), FLOOR if x % 2 or y % 2 else pillar)
    assert round(chart.odds(chart.cell(20, 20)).rock) == expected


def test_the_exit_is_expected_on_the_edge_but_ruled_out_nowhere():
    chart = Chart(15, 15, (7, 7))
    for x in range(1, 8):
        chart.learn(chart.cell(x, 13), FLOOR)
    edge, inland = (chart.odds(chart.cell(3, y)).exit for y in (14, 12))
    assert edge > 3 * inland > 0
    chart.learn(chart.cell(5, 1), ROCK)
    assert len(chart.foresight.untried) == 4 * 13 - 1


def test_fitting_repeats_and_the_packed_network_is_the_fitted_one(tmp_path, monkeypatch):
    facts, wanted = map(np.concatenate, zip(*map(fitting.samples, "abcdefgh"), strict=True))
    weights = fitting.fitted(facts, wanted, 0)
    assert (weights == fitting.fitted(facts, wanted, 0)).all()
    assert (fitting.samples("a")[0] == facts[: len(fitting.samples("a")[0])]).all()
    monkeypatch.setattr(network, "FILE", tmp_path / "weights.json")
    network.FILE.write_text(str(weights.tolist()))
    packed = network.weights.__wrapped__()
    for bits in np.unpackbits(facts[::50], axis=1, bitorder="little"):
        units = np.maximum(bits @ weights / 16 / network.TWELFTHS, 0)
        sums = np.add.reduceat(units, network.GROUPS[:-1])
        got = network.outputs(sum(packed[fact] for fact in range(FACTS) if bits[fact]))
        assert got == pytest.approx(sums[::2] - sums[1::2] + network.USUAL, abs=0.5)
