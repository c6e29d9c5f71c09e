"""The network that corrects the crew's prices, the rule that holds without it, and its fit."""

import json
import subprocess
import sys
from random import Random

import pytest

from benchmarks import soak
from diamondmine.arena.play.headless import play, set_up
from diamondmine.client.bots.crew import prices
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.mazes import KINDS, generate_maze
from diamondmine.protocol.actions import Action
from tests.support import ROOT, drawn

np = pytest.importorskip("numpy")
fitting = pytest.importorskip("benchmarks.prices.__main__")


class Wasteful(Crew):
    def pick(self, prices, situation, offers):
        return prices.index(max(prices))


class Whimsical(Crew):
    def pick(self, prices, situation, offers):
        return Random(str(offers)).randrange(len(prices))


class Workaholic(Crew):
    """It never takes the store or the exit while a cell is on offer."""

    def pick(self, prices, situation, offers):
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
    longest = max(mind.outlook.way_out.steps(m.cell, m.laden) for m in mind.members.values())
    mine.retime(mine.now + int(longest + 50) * mine.step_delay_ms, mine.step_delay_ms)
    list(game)
    assert mine.inside == 0


def test_a_miner_who_hands_in_good_tools_to_leave_does_not_take_them_again():
    takes = []

    class Fickle(Crew):
        def pick(self, prices, situation, offers):
            errands = [offer["returns"] or offer["fetches"] for offer in offers]
            return errands.index(max(errands))

        def hear(self, player, action, percept):
            super().hear(player, action, percept)
            takes.append(action is Action.TAKE_HAMMER)

    mine = set_up(drawn("####### E>S.... ######*"), [None], 1, minutes=0.25)
    assert play(mine, [(Fickle, mine.miners)])["out"] == 1
    assert sum(takes) == 1


@pytest.fixture(scope="module")
def episode():
    return fitting.episodes(prices.fitted_network(), "test 1")[0]


def names_in(file):
    return {group: list(facts) for group, facts in json.loads(file.read_bytes()).items()}


def test_the_weights_are_those_of_the_named_facts_in_their_order(episode):
    assert names_in(prices.FILE) == episode.names


def test_weights_that_overflow_still_give_a_correction_for_each_offer():
    huge = {"steps": [[-(10**6)] * prices.UNITS] * len(prices.REACHES)}
    network = prices.Network({"situation": huge, "offer": huge})
    assert len(network.corrections({"steps": 9}, [{"steps": 5}] * 3)) == 3


def test_the_fitted_weights_carry_out_more_than_the_rough_prices():
    class Unfitted(Crew):
        def pick(self, prices, situation, offers):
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


def test_a_step_of_the_fit_makes_what_went_well_cheaper(episode):
    choices = episode.choices
    policy = fitting.Policy(choices, np.random.default_rng(0))
    assert not policy.corrections(choices).round(3).any()
    policy.learn(choices, np.ones(len(choices.counts)), pace=1)
    corrections = policy.corrections(choices)
    means = np.add.reduceat(corrections, choices.counts.cumsum() - choices.counts) / choices.counts
    assert (corrections[choices.taken] - means).mean() < 0


def test_the_packed_network_is_the_fitted_one(episode):
    choices, names = episode.choices, episode.names
    policy = fitting.Policy(choices, np.random.default_rng(0))
    for _ in range(20):
        policy.learn(choices, np.ones(len(choices.counts)), pace=3)
    network = prices.Network(policy.weights(names, settled=False))

    def named(group, table):
        return [dict(zip(names[group], row, strict=True)) for row in table.tolist()]

    situations = named("situation", choices.shared.repeat(choices.counts, axis=0))
    rows = zip(situations, named("offer", choices.own), strict=True)
    got = [network.corrections(situation, [offer])[0] for situation, offer in rows]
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
    assert names_in(tmp_path / "a") == names_in(prices.FILE)
