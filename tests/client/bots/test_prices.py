"""The network that corrects the crew's prices, the rule that holds without it, and its fit."""

import json
import subprocess
import sys
from random import Random

import pytest

from benchmarks import soak
from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.crew import prices
from diamondmine.client.bots.crew.facts import CrewFacts, MinerFacts, OfferFacts
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.mazes import KINDS, generate_maze
from tests.support import ROOT

np = pytest.importorskip("numpy")
fitting = pytest.importorskip("benchmarks.prices.__main__")


class Wasteful(Crew):
    def pick(self, prices, crew, miner, offers):
        return prices.index(max(prices))


class Whimsical(Crew):
    def pick(self, prices, crew, miner, offers):
        return Random(str(offers)).randrange(len(prices))


class Workaholic(Crew):
    """It never takes the store or the exit while a cell is on offer."""

    def pick(self, prices, crew, miner, offers):
        return 0


@pytest.mark.parametrize("crew", [Wasteful, Whimsical, Workaholic])
def test_whatever_it_picks_all_is_mined_and_all_get_out(crew, monkeypatch):
    monkeypatch.setitem(soak.BUILT_IN, "crew", crew)
    setting = soak.Setting(most_miners=8)
    assert [fault for seed in range(13) if (fault := soak.shortfall(seed, setting))] == []


@pytest.mark.parametrize("crew", [Wasteful, Whimsical, Workaholic])
@pytest.mark.parametrize("kind", KINDS)
def test_whatever_it_picks_a_miner_with_a_way_out_and_the_time_gets_out(crew, kind):
    maze = generate_maze(kind, 13, 13, seed=5, diamonds="45%", tools=1)
    mine = set_up(maze, [None] * 3, 1, minutes=10)
    mind = crew({p: mine.briefing(miner, 1, "lockstep") for p, miner in mine.miners.items()})
    game = soak.lockstep_play(mine, [(lambda _: mind, [*mine.miners])])
    ways = mind.chart.to_exit.cost
    assert any(mine.dug and all(m.cell in ways for m in mind.members.values()) for _ in game)
    longest = max(mind.outlook.steps_out(m.cell, m.laden) for m in mind.members.values())
    mine.retime(mine.now + int(longest + 50) * mine.step_delay_ms, mine.step_delay_ms)
    list(game)
    assert mine.inside == 0


def test_the_weights_are_those_of_the_named_facts():
    assert list(json.loads(prices.FILE.read_bytes())) == [*prices.SIZES, "bias"]


def test_weights_that_overflow_still_give_a_correction_for_each_offer():
    weights = {name: [[-(10**6)] * prices.UNITS] * 2 for name in prices.SIZES}
    network = prices.Network(weights | {"bias": [[0] * prices.UNITS]})
    assert len(network.corrections(CrewFacts(), MinerFacts(), [OfferFacts()] * 3)) == 3


def test_the_fitted_weights_carry_out_more_than_the_rough_prices():
    class Unfitted(Crew):
        def pick(self, prices, crew, miner, offers):
            return prices.index(min(prices))

    def carried_out(crew, seed):
        maze = generate_maze(KINDS[seed % len(KINDS)], 15, 15, seed=seed, diamonds=12)
        mine = set_up(maze, [None] * 2, seed, minutes=0.45)
        return play(mine, [(crew, mine.miners)])["carried_out"]

    assert sum(carried_out(Crew, seed) - carried_out(Unfitted, seed) for seed in range(24)) > 0


def test_playing_needs_no_numpy():
    script = """if True:
        import sys
        sys.modules["numpy"] = None
        from diamondmine.arena.play.headless import play, set_up
        from diamondmine.client.bots.catalog import BUILT_IN
        from diamondmine.mazes import generate_maze
        mine = set_up(generate_maze("rooms", 9, 9, diamonds=3), [None], 1)
        print(play(mine, [(BUILT_IN["crew"], mine.miners)])["carried_out"])
    """
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"3"


@pytest.fixture(scope="module")
def choices():
    (episode,) = fitting.episodes(prices.fitted_network(), "test 1")[:1]
    return episode.choices


def test_a_step_of_the_fit_makes_what_went_well_cheaper(choices):
    policy = fitting.Policy(choices, np.random.default_rng(0))
    assert not policy.corrections(choices).round(3).any()
    policy.learn(choices, np.ones(len(choices.counts)), pace=1)
    corrections = policy.corrections(choices)
    means = np.add.reduceat(corrections, choices.counts.cumsum() - choices.counts) / choices.counts
    assert (corrections[choices.taken] - means).mean() < 0


def test_the_packed_network_is_the_fitted_one(choices):
    policy = fitting.Policy(choices, np.random.default_rng(0))
    for _ in range(20):
        policy.learn(choices, np.ones(len(choices.counts)), pace=3)
    network = prices.Network(policy.weights(settled=False))
    shared = choices.shared.repeat(choices.counts, axis=0).astype(int).tolist()
    rows = zip(shared, choices.own.astype(int).tolist(), strict=True)
    got = [network.corrections(tuple(facts), (), [own])[0] for facts, own in rows]
    wanted = policy.corrections(choices)
    assert wanted.std() > 1
    assert abs(got - wanted).mean() < 0.25
    assert abs(got - wanted).max() < 1.25


def test_a_fit_repeats_from_its_seed(tmp_path):
    script = """if True:
        import sys
        from benchmarks.prices import __main__ as fitting
        fitting.JOBS_A_ROUND, fitting.STEPS_A_ROUND, fitting.GAMES_A_JOB = 2, 1, 1
        fitting.WARM_UP, fitting.CRITIC_BATCHES = 0, 2
        fitting.main("1", "1", sys.argv[1])
    """
    for name in "ab":
        subprocess.run([sys.executable, "-c", script, tmp_path / name], check=True, cwd=ROOT)
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()
    assert list(json.loads((tmp_path / "a").read_text())) == [*prices.SIZES, "bias"]
