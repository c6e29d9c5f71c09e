import pytest

from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.member import Member


def after(steps, clock="real", delay=20, ms_left=600_000):
    """A countdown that has heard one miner's steps, each as (ms taken, step delay)."""
    countdown = Countdown({"clock": clock, "step_delay_ms": delay, "ms_left": ms_left})
    member = Member(0, 0, 0, ms_left)
    for took, delay in steps:
        ms_left -= took
        countdown.hear(member, {"ms_left": ms_left, "step_delay_ms": delay})
    return countdown


def test_the_pace_is_the_one_observed():
    assert after([(50, 20)] * 400).pace == pytest.approx(50, rel=0.01)


def test_with_no_step_delay_the_steps_left_are_finite():
    assert 10**5 < after([(0, 0)] * 1000, delay=0).steps_left < 10**8


def test_a_new_step_delay_counts_at_once():
    assert after([(20, 20)] * 50 + [(20, 500)]).pace == 500


def test_a_cut_in_the_duration_is_not_taken_for_slowness():
    countdown = after([(20, 20)] * 50 + [(590_000, 20)])
    assert countdown.pace < 30
    assert 250 < countdown.steps_left < 450
    assert countdown.ms < 2000
