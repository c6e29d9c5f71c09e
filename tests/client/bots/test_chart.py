from itertools import pairwise
from random import Random

import pytest

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.search import Search
from diamondmine.client.bots.crew.veins import Veins
from diamondmine.client.bots.foresight.odds import DIAMOND, EXIT, FLOOR, ROCK
from diamondmine.mazes import KINDS, generate_maze

KIND = {".": FLOOR, "S": FLOOR, "#": ROCK, "*": DIAMOND, "E": EXIT}


def charted(picture):
    """A chart that knows every cell but those drawn as a question mark."""
    rows = picture.split()
    cells = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    chart = Chart(len(rows[0]), len(rows), next(at for at in cells if cells[at] == "S"))
    for at, cell in cells.items():
        if cell != "?":
            chart.learn(chart.cell(*at), KIND[cell])
    chart.to_store.repair(10**6)
    return chart


def places(chart, cells):
    return {chart.place(cell) for cell in cells}


def test_a_region_knows_its_own_frontier_and_diamonds():
    chart = charted("?S.*.?")
    assert places(chart, chart.home.frontier) == {(0, 0)}
    assert places(chart, chart.home.diamonds) == {(3, 0)}
    assert places(chart, chart.regions[chart.cell(4, 0)].frontier) == {(5, 0)}


def test_mining_a_plug_joins_two_regions():
    chart = charted("?S.*.?")
    chart.learn(chart.cell(3, 0), FLOOR)
    chart.to_store.repair(100)
    assert places(chart, chart.home.frontier) == {(0, 0), (5, 0)}
    assert not chart.home.diamonds
    assert chart.to_store.cost[chart.cell(4, 0)] == 3


def test_late_word_of_a_diamond_does_not_bring_it_back():
    chart = charted("S*")
    assert chart.learn(chart.cell(1, 0), FLOOR)
    assert not chart.learn(chart.cell(1, 0), DIAMOND)
    assert not chart.home.diamonds


@pytest.mark.parametrize("kind", KINDS)
def test_the_way_home_is_sound_however_far_behind_its_repairs_are(kind):
    maze, dice = generate_maze(kind, 15, 15, seed=1), Random(1)
    chart = Chart(15, 15, maze.store)
    cells = [(x, y) for x in range(15) for y in range(15)]
    for x, y in dice.sample(cells, len(cells)):
        chart.learn(chart.cell(x, y), KIND[maze.rows[y][x]])
        chart.to_store.repair(dice.randrange(2))
        start = dice.choice(list(chart.to_store.cost))
        way = [start, *chart.to_store.route(start)]
        assert way[-1] == chart.store
        assert all(b in chart.neighbours(a) and chart.grid[b] == FLOOR for a, b in pairwise(way))
    chart.to_store.repair(10**6)
    assert chart.to_store.cost.keys() == set(chart.home.cells)


def test_a_search_counts_turns_and_tolls():
    chart = charted("S.. ... ...")
    corner, middle = chart.cell(2, 2), chart.cell(1, 0)

    def cost(facing, tolls):
        return next(n for n, cell, _ in Search(chart, chart.store, facing, tolls) if cell == corner)

    assert cost(1, {}) == 5
    assert cost(0, {}) == 6
    assert cost(1, {middle: 10}) == 6


def test_a_diamond_is_worth_those_known_behind_it():
    chart = charted("##### #S**# #*### #####")
    veins = Veins(chart)
    assert veins.worth(chart.cell(2, 1)) == 2
    assert veins.worth(chart.cell(1, 2)) == 1
