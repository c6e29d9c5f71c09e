from itertools import pairwise
from random import Random

import pytest

from diamondmine.client.bots.charting.chart import Chart
from diamondmine.client.bots.charting.guesses import NO_WAY, Guesses
from diamondmine.client.bots.charting.search import Search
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
        search = Search(chart, chart.store, facing, tolls)
        return next(n for n, cell, _ in search.cells() if cell == corner)

    assert cost(1, {}) == 5
    assert cost(0, {}) == 6
    assert cost(1, {middle: 10}) == 6


def test_a_guess_leads_through_unseen_cells_and_round_rock():
    chart = charted("S???. .###. .???.")
    corner = chart.cell(4, 0)
    straight = Guesses(chart).steps(chart.store, corner)
    assert straight > 1.5 * chart.blocks(chart.store, corner)
    chart.learn(chart.cell(2, 0), ROCK)
    assert straight < Guesses(chart).steps(chart.store, corner) < NO_WAY
    chart.learn(chart.cell(2, 2), ROCK)
    assert Guesses(chart).steps(chart.store, corner) > NO_WAY


def test_a_guess_over_known_floor_allows_for_turns():
    chart = charted("S.. ##. ...")
    assert Guesses(chart).steps(chart.store, chart.cell(0, 2)) == 8


def test_the_first_gamble_is_on_the_way_and_only_if_that_may_be_shorter():
    chart = charted("####### #S?..?# #.#.#.# #...### #######")
    start = chart.cell(4, 1)

    def gamble(known):
        return Guesses(chart).first_gamble(Search(chart, start, 3, {}), chart.store, known)

    assert gamble(1000) == (chart.cell(3, 1), chart.cell(2, 1))
    assert gamble(3) is None


@pytest.mark.parametrize(("plug", "edge_cells"), [("#", 0), ("*", 1)])
def test_a_pocket_ends_at_rock_and_at_known_floor(plug, edge_cells):
    chart = charted(f"####### #S***.? #.#*#.# #.#{plug}#.# ###?###")
    assert Guesses(chart).pocket(chart.cell(2, 1)).edge_cells == edge_cells


def test_a_cell_that_is_nearly_always_rock_is_no_lead():
    rows = generate_maze("perfect", 15, 15, seed=1, diamonds=0).rows
    chart = charted(" ".join(f"?{row[1:]}" if y < 10 else "?" * 15 for y, row in enumerate(rows)))
    assert chart.regions[chart.cell(1, 1)].frontier > {chart.cell(0, 1)}
    assert {y for _, y in places(chart, Guesses(chart).leads)} == {10}
