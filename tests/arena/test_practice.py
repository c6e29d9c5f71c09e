import pytest

from diamondmine.arena.practice import PracticeMine, practice_hunter
from diamondmine.client import MineError, Refusal, RoundOver


def test_a_bot_that_never_ends_is_shown_where_time_ran_out():
    mine = PracticeMine("S>E", minutes=0.01)
    with pytest.raises(RoundOver, match="S<E"):
        while True:
            mine.miner.turn("left")
    assert mine.steps == 6


def test_a_miner_that_is_out_can_do_no_more():
    mine = PracticeMine("S>E")
    assert (mine.miner.exit(), mine.miner.is_out, str(mine)) == (True, True, "S.E")
    with pytest.raises(RoundOver, match="has left"):
        mine.miner.look()


def test_mistakes_get_the_servers_messages():
    with pytest.raises(Refusal, match="it must be left or right"):
        PracticeMine("S>E").miner.turn("around")
    with pytest.raises(MineError, match="needs a store"):
        PracticeMine("#>E")


def test_a_practice_hunt_can_be_dealt_again():
    hunter = practice_hunter(placement={"wumpi": [2], "bats": 10, "pit": 20})
    assert hunter.move(1)["outcome"] == "mauled"
    hunter.again(same=True)
    assert hunter.toss(1)["outcome"] == "won"


@pytest.mark.parametrize("tunnel", [None, 0, 4, "1"])
def test_a_practice_hunt_refuses_what_the_rules_refuse(tunnel):
    with pytest.raises(Refusal, match="tunnel"):
        practice_hunter().move(tunnel)
