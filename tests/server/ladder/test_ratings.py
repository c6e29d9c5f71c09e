from random import Random

import pytest

from benchmarks.climbing import WANTED, Class, climb, gap_between_copies, stopper_wins
from diamondmine.server.ladder.matchmaking import Matchmaker, Ticket
from diamondmine.server.ladder.ratings import HOUSE, Rating, rated


@pytest.mark.parametrize("seed", range(1000, 1004))
def test_the_board_is_in_order_and_follows_a_bot_up_and_down(seed):
    up, down, misplaced = climb(seed, luck=3)
    assert 0 < up <= WANTED and 0 < down <= WANTED and misplaced < 3


@pytest.mark.parametrize("size", range(2, 9))
def test_one_heat_of_any_size_leaves_a_newcomer_in_doubt(size):
    for rival in Rating(1500, 20), Rating(1500, 1), Rating():
        winner, *_ = rated([Rating(), *[rival] * (size - 1)], range(size))
        # Even its exact showing, with a luck of 60, would leave 54.
        assert 54 < winner.sigma < 120 and 1500 < winner.mu < 1500 + 2 * 120


@pytest.mark.parametrize("size", [2, 8])
def test_the_board_holds_with_the_smallest_heats_and_the_largest(size):
    up, down, misplaced = climb(1000, luck=3, size=size)
    assert 0 < up <= WANTED and 0 < down <= WANTED and misplaced < 3


def test_stopping_when_lucky_does_not_pay_and_copies_end_level():
    seeds = range(1000, 1030)
    assert sum(stopper_wins(seed, earliest=20) for seed in seeds) <= 5
    assert sum(gap_between_copies(seed, 3, "in mid-field") <= 60 for seed in seeds) >= 27


def test_doubt_grows_while_others_meet_or_days_pass_but_not_while_one_plays_the_house():
    group = Class(0, 1, [0] * 5, house=1)
    for _ in range(40):
        group.play()

    def growth(teams, days=0):
        board = group.board
        for _ in range(30):
            board = board.after(dict.fromkeys(teams, 1), days)
        return board.standings[4]["uncertainty"] - group.board.standings[4]["uncertainty"]

    assert growth([0, 1]) == 0 and growth([1, 2]) > 5 and growth([0, 1], days=1) > 20


def test_an_upset_counts_for_more_and_a_draw_between_equals_for_nothing():
    strong, weak = Rating(1700, 40), Rating(1300, 40)
    expected, upset = (rated([strong, weak], places) for places in ([1, 2], [2, 1]))
    assert 0 < expected[0].mu - strong.mu < upset[1].mu - weak.mu
    assert [rating.mu for rating in rated([weak, weak], [1, 1])] == [1300, 1300]


def test_like_meets_like_until_a_wait_outweighs_the_gap():
    ratings = {0: 1500, 1: 2000, 2: 1520, 3: 1000}

    def rival(tickets):
        return sum(Matchmaker(2, 3, [], Random(0)).pick(tickets, [], ratings, 100))

    assert rival([Ticket(0, 0), Ticket(1, 99), Ticket(2, 99), Ticket(3, 99)]) == 2
    assert rival([Ticket(0, 0), Ticket(1, 1), Ticket(2, 99), Ticket(3, 99)]) == 1


def test_one_machine_with_many_entrants_does_not_keep_another_waiting():
    waiting = [Ticket(one, 0, "many") for one in range(9)] + [Ticket(9, 5, "one")]
    matchmaker = Matchmaker(2, 3, [], Random(0))
    assert 9 in matchmaker.pick(waiting, [Ticket(10, 0, "many")], dict.fromkeys(range(10), 0), 6)


@pytest.mark.parametrize(("rating", "nearest"), [(1250, {3, 4, 5}), (1900, {0, 1, 2})])
def test_the_house_teams_nearest_to_the_entrant_fill_its_heats(rating, nearest):
    ratings = {n: start.mu for n, start in enumerate(HOUSE.values())} | {9: rating}
    matchmaker = Matchmaker(4, 0, range(len(HOUSE)), Random(0))
    for _ in range(5):
        assert set(matchmaker.pick([Ticket(9, 0)], [], ratings, 0)) == {9, *nearest}
