from collections import Counter, defaultdict
from itertools import combinations, permutations, product
from math import comb
from random import Random

import pytest

from diamondmine.client.bots import belief
from diamondmine.client.bots.belief import Belief
from diamondmine.client.bots.cave_chart import CaveChart
from diamondmine.client.bots.hunter import Adviser
from diamondmine.mazes import Cave, CaveSystem, generate_caves, load_caves
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.server.games.wumpus import Hunt

DODECAHEDRON = load_caves()


def system(tunnels):
    return CaveSystem(tuple(Cave(n, f"Hall {n}", tuple(ends)) for n, ends in tunnels.items()))


def tangle(seed, count, most_tunnels=3):
    """Full of one-way tunnels, loops, doubled tunnels and caves that cannot be reached."""
    chance = Random(seed)
    return system(
        {n: chance.choices(range(count), k=chance.randint(1, most_tunnels)) for n in range(count)}
    )


def ring(count):
    return system({n: ((n + 1) % count, (n - 1) % count) for n in range(count)})


def begin(caves, wumpi, bats, pit, seed=0):
    game = Hunt(caves, seed, placement={"wumpi": wumpi, "bats": bats, "pit": pit})
    hunter = Adviser(caves)
    hunter.hear(None, game.percept())
    return game, hunter


def play(game, most_actions=5000):
    actions = []

    def act(op, tunnel):
        actions.append((op, tunnel))
        assert len(actions) < most_actions
        return getattr(game, op)(tunnel)

    return Adviser(game.caves).play(game.percept(), act), actions


class EveryPlacement:
    """The belief worked out the slow way, with a weight for every whole placement."""

    def __init__(self, caves):
        self.tunnels = {cave.number: cave.tunnels for cave in caves.caves}
        others = list(self.tunnels)[1:]
        self.weights = {
            (pit, bats, frozenset(wumpi)): 1 / comb(len(others) - 2, count)
            for pit, bats in permutations(others, 2)
            for count in (1, 2, 3)
            for wumpi in combinations(set(others) - {pit, bats}, count)
        }

    def hear(self, op, end, percept):
        here = percept["cave"]["number"]
        ends, after = self.tunnels[here], defaultdict(float)
        for (pit, bats, before), weight in self.weights.items():
            for wumpi, odds in self.sequels(op, end, percept, pit, bats, before):
                signs = {"stench": wumpi & set(ends), "draft": pit in ends, "bats": bats in ends}
                warnings = [warning for warning, sign in signs.items() if sign]
                grenades = 3 * (len(wumpi) + percept["captured"]) - percept["tossed"]
                goes_on = wumpi and grenades and here not in (pit, bats, *wumpi)
                told = percept["warnings"], percept.get("grenades", grenades)
                if goes_on and (warnings, grenades) == told:
                    after[pit, bats, wumpi] += weight * odds
        self.weights = {state: weight / sum(after.values()) for state, weight in after.items()}

    def sequels(self, op, end, percept, pit, bats, wumpi):
        if "bats" in percept["happened"]:
            if end == bats:
                yield wumpi, 1 / (len(self.tunnels) - 2 - len(wumpi))
        elif op != "toss":
            yield wumpi, 1
        elif (end in wumpi) == ("captured" in percept["happened"]):
            ends = dict.fromkeys(self.tunnels[percept["cave"]["number"]])
            startled = [lair for lair in ends if lair in wumpi - {end}]
            choices = list(product(*(self.tunnels[lair] for lair in startled)))
            for choice in choices:
                moved = wumpi - {end}
                for lair, way in zip(startled, choice, strict=True):
                    if way not in (pit, bats, *moved):
                        moved = moved - {lair} | {way}
                if percept["cave"]["number"] not in choice:
                    yield moved, 1 / len(choices)

    def odds(self, cave):
        return [
            sum(p for (pit, _, _), p in self.weights.items() if pit == cave),
            sum(p for (_, bats, _), p in self.weights.items() if bats == cave),
            sum(p for (_, _, wumpi), p in self.weights.items() if cave in wumpi),
        ]


def test_the_belief_is_exact_whatever_is_done():
    happened = Counter()
    for seed in range(150):
        caves, chance = tangle(seed, 8), Random(seed)
        game = Hunt(caves, seed, show_grenades=seed % 4 == 0)
        percept, op, end = game.percept(), None, None
        quick, slow = Belief(CaveChart(caves), percept, chance), EveryPlacement(caves)
        while percept["outcome"] is None:
            if op:
                (quick.tossed if op == "toss" else quick.moved)(end, percept)
            slow.hear(op, end, percept)
            happened.update(percept["happened"])
            for cave in slow.tunnels:
                assert list(quick.odds(cave)) == pytest.approx(slow.odds(cave)), seed
            ends = slow.tunnels[percept["cave"]["number"]]
            op, end = chance.choice(["move", "move", "toss"]), chance.choice(ends)
            percept = getattr(game, op)(ends.index(end) + 1)
    assert min(happened[event] for event in ("moved", "bats", "captured", "missed")) >= 10


def test_a_sampled_belief_is_near_the_exact_one(monkeypatch):
    caves = system({n: range(1, 13) if n == 0 else (0,) for n in range(30)})
    percept = Hunt(caves, 0, placement={"wumpi": [1], "bats": 2, "pit": 3}).percept()
    sampled = Belief(CaveChart(caves), percept, Random(1))
    monkeypatch.setattr(belief, "MAX_THEORIES", 10**6)
    exact = Belief(CaveChart(caves), percept, Random(1))
    assert exact.exact and not sampled.exact
    for cave in range(30):
        assert sampled.odds(cave) == pytest.approx(exact.odds(cave), abs=0.025)


def test_the_chart_knows_where_each_cave_leads():
    for seed in range(40):
        chart = CaveChart(tangle(seed, 12, most_tunnels=2))
        for cave in chart.tunnels:
            reached = {cave}
            for _ in chart.tunnels:
                reached |= {end for near in reached for end in chart.tunnels[near]}
            assert chart.reach(cave) == chart.mask(reached)


def test_it_takes_no_risk_while_there_is_a_safe_way():
    game, _ = begin(ring(12), [4], bats=6, pit=9)
    outcome, actions = play(game)
    assert outcome == "won"
    assert [op for op, _ in actions].count("toss") == 1


def test_it_tosses_rather_than_walks_into_a_stench():
    _, hunter = begin(DODECAHEDRON, [DODECAHEDRON.caves[0].tunnels[0]], bats=19, pit=20)
    advice = hunter.advise()
    assert advice.op == "toss"
    assert advice.reason == (
        "Toss a grenade down tunnel 1: the best bet is a 36% chance to hit, at a 24% risk."
    )
    assert hunter.advise() == advice


def test_it_rides_the_bats_to_a_wumpus_that_it_cannot_walk_to():
    for seed in range(10):
        game, _ = begin(ring(12), [6], bats=2, pit=9, seed=seed)
        play(game)
        assert {3, 4, 5, 7, 8} & {cave["number"] for cave in game.visited()}


def test_it_clears_a_region_before_it_leaves_it_for_good():
    tunnels = {0: (5, 1), 1: (0, 2), 2: (1, 3), 3: (2,), 5: (6,), 6: (5, 7), 7: (6,), 8: (8,)}
    game, _ = begin(system(tunnels | {9: (9,)}), [3, 7], bats=8, pit=9)
    assert play(game)[0] == "won"


def test_it_ends_a_game_that_cannot_be_won():
    game, _ = begin(system({n: (n // 2 * 2, n // 2 * 2 + 1) for n in range(6)}), [2], 3, 4)
    assert play(game)[0] == "out_of_grenades"


@pytest.mark.parametrize("most_tunnels", [1, 2, 4])
def test_it_ends_every_game_in_any_tangle(most_tunnels):
    games = [Hunt(tangle(seed, 6 + seed % 20, most_tunnels), seed) for seed in range(120)]
    assert {play(game)[0] for game in games} >= {"won", "out_of_grenades"}


def test_it_starts_afresh_when_its_sample_misses_the_truth(monkeypatch):
    monkeypatch.setattr(belief, "MAX_THEORIES", 20)
    outcomes = Counter(play(Hunt(tangle(seed, 40, 12), seed))[0] for seed in range(60))
    assert outcomes["won"] >= 10


def test_it_wins_in_ten_thousand_caves():
    assert play(Hunt(generate_caves(10_000), 1), most_actions=60_000)[0] == "won"


def test_it_follows_a_person_who_ignores_its_advice():
    outcomes = Counter()
    for seed in range(200):
        game, hunter, chance = Hunt(DODECAHEDRON, seed), Adviser(DODECAHEDRON), Random(seed)
        hunter.hear(None, percept := game.percept())
        while percept["outcome"] is None:
            op, tunnel, reason = hunter.advise()
            assert f"tunnel {tunnel}" in reason
            if not percept["warnings"] and chance.random() < 0.4:
                op, tunnel, reason = "move", chance.randint(1, 3), ""
            percept = getattr(game, op)(tunnel)
            hunter.hear((op, tunnel), percept)
            if "which is safe" in reason or "safe cave" in reason:
                assert percept["happened"] == ["moved"]
            if "sure shot" in reason and op == "toss":
                assert percept["happened"] == ["captured"]
        outcomes[percept["outcome"]] += 1
    assert outcomes["won"] > 150


def test_it_can_take_over_a_game_under_way():
    game, _ = begin(ring(12), [1, 5], bats=7, pit=8)
    game.toss(1)
    game.move(1)
    assert play(game)[0] == "won"


def test_it_has_no_advice_before_or_after_a_game():
    game, hunter = begin(ring(6), [1], bats=3, pit=4)
    hunter.hear(("toss", 1), game.toss(1))
    for idle in hunter, Adviser(ring(6)):
        with pytest.raises(MineError, match="No hunt"):
            idle.advise()


def test_it_refuses_other_caves_and_impossible_actions():
    game, hunter = begin(ring(20), [5], bats=3, pit=4)
    with pytest.raises(BadInput, match="move 0"):
        hunter.hear(("move", 0), game.percept())
    with pytest.raises(BadInput, match="same cave file"):
        Adviser(DODECAHEDRON).hear(None, game.move(1))
