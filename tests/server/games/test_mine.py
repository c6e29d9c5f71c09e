"""The rules of the mine, as tables of before, action and after."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diamondmine.arena.play.headless import set_up
from diamondmine.mazes import Maze, Start
from diamondmine.protocol.actions import OFFSETS, Action
from diamondmine.protocol.errors import Refusal
from diamondmine.server.games.result import result_of
from tests.support import ARROWS, drawn

WAIT, LOOK, LEFT, RIGHT, MOVE, MINE, HAMMER, CHISEL, UNHAMMER, UNCHISEL, EXIT = Action


def mine_of(picture, tools=(None, None), seed=0, teams=None, **shelf):
    maze = drawn(picture, **shelf)
    mine = set_up(maze, teams or [None] * len(maze.starts), seed)
    mine.miners[1].tools = list(tools)
    return mine


def act(mine, *actions, player=1):
    return [mine.act(mine.miners[player], action) for action in actions][-1]


def picture_of(mine):
    rows = [list(row) for row in mine.rows()]
    for miner in mine.miners.values():
        if miner.state == "in":
            rows[miner.y][miner.x] = list(ARROWS)[miner.facing]
    return " ".join(map("".join, rows))


@pytest.mark.parametrize(
    ("before", "tools", "action", "after", "error", "ahead"),
    [
        (">.SE", (None, None), MOVE, ".>SE", None, None),
        (">SE", (None, None), MOVE, ".>E", None, None),
        (">#SE", (None, None), MOVE, None, "blocked", "rock"),
        ("<SE", (None, None), MOVE, None, "blocked", "rock"),
        ("^SE", (None, None), MOVE, None, "blocked", "rock"),
        ("SE> ...", (None, None), MOVE, None, "blocked", "rock"),
        (">*SE", (5, 5), MOVE, None, "blocked", "diamond"),
        (">ES", (None, None), MOVE, None, "blocked", "exit"),
        ("><SE", (None, None), MOVE, None, "blocked", "miner"),
        (">SE", (None, None), LEFT, "^SE", None, None),
        (">SE", (None, None), RIGHT, "vSE", None, None),
        ("^SE", (None, None), LEFT, "<SE", None, None),
        (">SE", (None, None), WAIT, None, None, None),
        (">SE", (None, None), LOOK, None, None, "store"),
        (">.SE", (None, None), LOOK, None, None, "empty"),
        (">*SE", (1, 3), MINE, ">.SE", None, None),
        (">.SE", (None, None), MINE, None, "no_diamond", "empty"),
        (">*SE", (5, None), MINE, None, "no_tools", "diamond"),
        (">*SE", (None, 0), MINE, None, "no_tools", "diamond"),
        (">*SE", (5, 0), MINE, None, "tool_broken", "diamond"),
        (">SE", (5, None), HAMMER, None, "not_in_store", None),
        (">SE", (None, None), UNCHISEL, None, "not_in_store", None),
        (">ES", (None, None), EXIT, ".ES", None, None),
        (">SE", (5, 5), EXIT, None, "no_exit", "store"),
        (">ES", (None, 0), EXIT, None, "holding_tools", "exit"),
    ],
)
def test_one_action(before, tools, action, after, error, ahead):
    mine = mine_of(before, tools)
    reply = act(mine, action)
    assert picture_of(mine) == (after or before)
    assert (reply["ok"], reply.get("error"), reply.get("ahead")) == (not error, error, ahead)


def test_the_store_holds_any_number_and_looks_like_a_store():
    mine = mine_of(">S<E")
    act(mine, MOVE)
    assert act(mine, LOOK, player=2)["ahead"] == "store"
    assert act(mine, MOVE, player=2)["stock"] == {"hammers": 1, "chisels": 1}
    assert "stock" not in act(mine, MOVE)
    assert mine.rows() == [".S.E"]


def test_the_shelf_refuses_in_order():
    mine = mine_of(">SE", chisels=0)
    assert act(mine, MOVE, UNHAMMER)["error"] == "not_holding"
    assert act(mine, HAMMER)["hammer"] == 5
    assert act(mine, HAMMER)["error"] == "already_holding"
    assert act(mine, CHISEL)["error"] == "out_of_stock"


def test_wear_stays_with_the_tool_and_the_least_worn_is_taken():
    mine = mine_of(">S*E .^..", hammers=2)
    act(mine, MOVE, HAMMER, CHISEL, MINE, UNHAMMER, UNCHISEL)
    reply = act(mine, HAMMER, CHISEL)
    assert (reply["hammer"], reply["chisel"]) == (5, 4)
    assert act(mine, MOVE, HAMMER, player=2)["hammer"] == 4


def test_the_fifth_use_succeeds_and_breaks_the_tool():
    mine = mine_of(">S******E")
    reply = act(mine, MOVE, HAMMER, CHISEL, *[MINE, MOVE] * 5)
    assert (reply["diamonds"], reply["hammer"], reply["chisel"]) == (5, 0, 0)
    assert act(mine, MINE)["error"] == "tool_broken"


def test_each_broken_tool_is_mended_on_its_own_within_five_seconds():
    times = []
    for seed in range(200):
        mine = mine_of(">SE", (0, 0), seed, hammers=0, chisels=0)
        act(mine, MOVE, UNHAMMER, UNCHISEL)
        times.append(sorted(at for at, _ in mine.store.mending))
        mine.advance(times[-1][-1] - 1)
        assert sum(act(mine, WAIT)["stock"].values()) < 2
        mine.advance(times[-1][-1])
        assert mine.store.shelves == ([5], [5])
    flat = [at for pair in times for at in pair]
    assert min(flat) < 100 < 4900 < max(flat) <= 5000
    assert sum(pair[0] != pair[-1] for pair in times) > 190


def test_a_removed_miner_hands_back_its_tools_and_keeps_its_diamonds():
    mine = mine_of(">*SE ^...", (3, 1), hammers=0, chisels=0)
    act(mine, MINE)
    mine.remove(mine.miners[1], "Idle.")
    assert act(mine, MOVE, player=2)["ok"]
    mine.advance(mine.duration_ms)
    result = result_of(mine)
    assert mine.store.shelves == ([2], [5])
    assert (result["mined"], result["carried_out"], result["winners"]) == (1, 0, ["Agate"])
    assert result["miners"][0]["why"] == "Idle."


def test_the_result_counts_teams_and_shares_the_win():
    mine = mine_of(">*E*< .^S..", (5, 5), teams=["a", "b", "a"])
    mine.miners[2].tools = [5, 5]
    act(mine, MINE, player=2)
    act(mine, MINE, MOVE)
    mine.miners[1].tools = [None, None]
    act(mine, EXIT)
    mine.advance(10**9)
    result = result_of(mine)
    assert (result["reason"], result["elapsed_ms"]) == ("time", 300_000)
    assert result["winners"] == ["Agate", "Beryl"]
    assert result["teams"] == [
        {"team": "a", "mined": 1, "carried_out": 1, "out": 1}
        | {"rank": 1, "miners": 2, "time_ms": 300_000},
        {"team": "b", "mined": 1, "carried_out": 0, "out": 0}
        | {"rank": 2, "miners": 1, "time_ms": 300_000},
    ]


@pytest.mark.parametrize(
    ("actions", "why"),
    [
        ([], "before it sent any action"),
        ([LEFT, WAIT], "hardly looked around"),
        ([MOVE, MOVE], "before it found the exit"),
        ([MOVE, MOVE, HAMMER], "held tools"),
        ([RIGHT, *[MOVE] * 12], "another miner blocked its last 12 moves"),
        ([MOVE] * 4, "after it had found the exit"),
    ],
)
def test_each_stranded_miner_is_told_why(actions, why):
    mine = mine_of(">.S.E ^####")
    for action in actions:
        act(mine, action)
    mine.advance(mine.duration_ms)
    assert why in result_of(mine)["miners"][0]["why"]
    assert result_of(mine)["winners"] == []


def test_a_miner_whose_mate_found_the_exit_is_not_told_that_it_was_never_found():
    mine = mine_of(">E.S >...")
    act(mine, MOVE)
    for _ in range(2):
        mine.act(mine.miners[2], MOVE)
    mine.advance(mine.duration_ms)
    assert "which a mate had found" in result_of(mine)["miners"][1]["why"]


def test_a_tick_has_a_fair_order_and_percepts_from_its_end():
    firsts = Counter()
    for seed in range(400):
        replies = mine_of(">.< S#E", seed=seed).tick({2: MOVE, 1: MOVE})
        assert {reply["ms_left"] for reply in replies.values()} == {299_900}
        firsts[replies[1]["ok"], replies[2]["ok"]] += 1
    assert firsts.keys() == {(True, False), (False, True)}
    assert min(firsts.values()) > 160


def test_leaving_on_the_last_tick_empties_the_mine():
    mine = mine_of(">ES")
    mine.retime(100, 100)
    mine.tick({1: EXIT})
    assert (mine.reason, mine.now) == ("empty", 100)


def test_start_points_come_first_and_the_rest_are_spread_evenly():
    maze = replace(drawn("S..#E *...."), starts=(Start(4, 1, "west"), Start(1, 0)))
    cells, facings = Counter(), set()
    for seed in range(400):
        first, second, third = set_up(maze, [None] * 3, seed).miners.values()
        assert (first.x, first.y, first.facing, second.x, second.y) == (4, 1, 3, 1, 0)
        cells[third.x, third.y] += 1
        facings.add(second.facing)
    assert cells.keys() == {(2, 0), (1, 1), (2, 1), (3, 1)}
    assert min(cells.values()) > 70
    assert len(facings) == 4


def test_every_cell_can_be_taken_but_no_more():
    assert len({(m.x, m.y) for m in set_up(drawn("S...E"), [None] * 3, 1).miners.values()}) == 3
    with pytest.raises(Refusal, match="4 miners do not fit in the maze's 3 empty cells"):
        set_up(drawn("S...E"), [None] * 4, 1)


@st.composite
def mines(draw):
    width, height = draw(st.integers(2, 5)), draw(st.integers(2, 4))
    rest = draw(st.text("..**#", min_size=width * height - 3, max_size=width * height - 3))
    cells = "".join(draw(st.permutations("SE." + rest)))
    rows = tuple(cells[start : start + width] for start in range(0, len(cells), width))
    maze = Maze(rows, draw(st.integers(0, 3)), draw(st.integers(0, 3)))
    return set_up(maze, [None] * draw(st.integers(1, maze.empty_cells)), draw(st.integers(0, 99)))


def truly_ahead(mine, miner):
    dx, dy = OFFSETS[miner.view()["facing"]]
    x, y = miner.x + dx, miner.y + dy
    inside = 0 <= x < mine.maze.width and 0 <= y < mine.maze.height
    cell = mine.rows()[y][x] if inside else "#"
    if cell == "." and any((m.x, m.y, m.state) == (x, y, "in") for m in mine.miners.values()):
        return "miner"
    return {"#": "rock", ".": "empty", "*": "diamond", "S": "store", "E": "exit"}[cell]


@given(mines(), st.randoms(use_true_random=True))
def test_random_play_conserves_everything_and_reveals_nothing(mine, random):
    known = {"ok", "x", "y", "facing", "ms_left", "step_delay_ms", "diamonds", "hammer", "chisel"}
    for _ in range(400):
        if mine.reason:
            break
        miner = random.choice([m for m in mine.miners.values() if m.state == "in"])
        action = random.choice([*Action, MOVE, MOVE, MINE, HAMMER, CHISEL])
        before, ahead = (miner.view(), mine.rows()), truly_ahead(mine, miner)
        reply = mine.act(miner, action)

        allowed = known | ({"stock"} if (miner.x, miner.y) == mine.maze.store else set())
        if not reply["ok"]:
            allowed |= {"error", "message"}
            assert (miner.view(), mine.rows()) == before
        if action is LOOK or (action in (MOVE, MINE, EXIT) and not reply["ok"]):
            assert reply.pop("ahead") == ahead
        assert known <= reply.keys() <= allowed

        if random.random() < 0.005 and miner.state == "in":
            mine.remove(miner, "Chance.")
        mine.advance(mine.now + random.randrange(200))
        miners = mine.miners.values()
        for kind, count in enumerate((mine.maze.hammers, mine.maze.chisels)):
            held = sum(m.tools[kind] is not None for m in miners)
            mending = sum(of == kind for _, of in mine.store.mending)
            assert held + mending + len(mine.store.shelves[kind]) == count
        left = "".join(mine.rows()).count("*")
        assert left + sum(m.diamonds for m in miners) == mine.maze.diamonds
        cells = [(m.x, m.y) for m in miners if m.state == "in" and (m.x, m.y) != mine.maze.store]
        assert len(cells) == len(set(cells))
        assert all(mine.rows()[y][x] == "." for x, y in cells)
