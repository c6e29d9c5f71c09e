"""What a hunter can work out about where the pit, the bats and the wumpi are.

Caves that nothing has been learnt about are all alike, so a theory names none of them: it says
that a thing is FAR, in any of them with equal odds. That keeps the belief exact and small, however
many caves there are. Only caves with many tunnels make it so large that it has to be sampled.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, permutations, product
from math import comb, perm, prod
from random import Random
from typing import NamedTuple

from diamondmine.client.bots.cave_chart import CaveChart
from diamondmine.protocol.replies import HuntPercept

FAR = -1
MAX_WUMPI = 3
GRENADES_PER_WUMPUS = 3
MAX_THEORIES = 4000

# The pit, the bats and the wumpi, sorted.
Theory = tuple[int, int, tuple[int, ...]]
# Whether some caves hold the pit, the bats and a wumpus.
Signs = tuple[bool, bool, bool]
_NOTHING: Signs = (False, False, False)
_BATS: Signs = (False, True, False)


class Odds(NamedTuple):
    """Of what one cave holds."""

    pit: float = 0.0
    bats: float = 0.0
    wumpus: float = 0.0

    @property
    def death(self) -> float:
        return self.pit + self.wumpus


class Toss(NamedTuple):
    """The odds that a toss hits, and that it loses the game."""

    hit: float
    loss: float


class _Arrival(NamedTuple):
    """Which of a theory's FAR things turn out to be in some new caves, and the odds of that."""

    theory: Theory
    pit: bool
    bats: bool
    wumpi: int
    weight: float


class Belief:
    """Starts from one percept. `theories` is empty once a percept has contradicted them all."""

    def __init__(self, chart: CaveChart, percept: HuntPercept, chance: Random) -> None:
        self.exact = True
        self.theories: dict[Theory, float] = {
            (FAR, FAR, (FAR,) * wumpi): 1.0
            for wumpi in range(1, MAX_WUMPI - percept["captured"] + 1)
        }
        self._chart, self._tunnels = chart, chart.tunnels
        self._chance = chance
        # The caves that FAR does not stand for.
        self._near = {_cave_of(percept)}
        self._near_mask = chart.mask(self._near)
        self._odds: dict[int, Odds] = {}
        # The caves that a stench has put under suspicion.
        self.suspects: set[int] = set()
        # By region.
        self._stranded: dict[int, float] = {}
        self._count_grenades(percept)
        self._look_around(percept)

    def moved(self, end: int, percept: HuntPercept) -> None:
        if "bats" in percept["happened"]:
            self._sense([end], _BATS)
            # The fewer the empty caves, the likelier it was to land in this one.
            room = len(self._tunnels) - 2
            self.theories = {t: p / (room - len(t[2])) for t, p in self.theories.items()}
        self._look_around(percept)

    def tossed(self, end: int, percept: HuntPercept) -> None:
        hit = "captured" in percept["happened"]
        self.theories = {
            (pit, bats, tuple(lair for lair in wumpi if lair != end)): weight
            for (pit, bats, wumpi), weight in self.theories.items()
            if (end in wumpi) == hit and len(wumpi) > hit
        }
        self._count_grenades(percept)
        self._stir(self._here)
        self._look_around(percept)

    def odds(self, cave: int) -> Odds:
        return self._odds.get(cave if cave in self._near else FAR, _EMPTY)

    def is_uncharted(self, cave: int) -> bool:
        """Whether it leads to a cave that nothing is known about."""
        return FAR in self._odds and not self._near.issuperset(self._tunnels[cave])

    def doubts(self, cave: int) -> Signs:
        """Which warnings there the theories disagree about, FAR things aside."""
        ends = self._odds.keys() & self._tunnels[cave]
        if not ends:
            return _NOTHING
        pit, bats, wumpus = zip(*{_signs(theory, ends) for theory in self.theories}, strict=True)
        return len(set(pit)) > 1, len(set(bats)) > 1, len(set(wumpus)) > 1

    def tosses(self, cave: int) -> dict[int, Toss]:
        """For each suspect next to a cave that is not uncharted, the odds of a toss at it."""
        # The odds that a wumpus there, once startled, does not charge.
        calm = {
            end: 1 - self._tunnels[end].count(cave) / len(self._tunnels[end])
            for end in dict.fromkeys(self._tunnels[cave])
            if end in self.suspects
        }
        if not calm:
            return {}
        # The odds of losing if every toss missed, and how much of that a hit on each cave spares.
        loss, spared = 0.0, dict.fromkeys(calm, 0.0)
        for (_, _, wumpi), weight in self.theories.items():
            has_more = self._grenades(len(wumpi)) > 1
            near = [lair for lair in wumpi if lair in calm]
            after_miss = has_more * prod(calm[lair] for lair in near)
            loss += weight * (1 - after_miss)
            for end in near:
                after_hit = (has_more or len(wumpi) == 1) * prod(calm[w] for w in near if w != end)
                spared[end] += weight * (after_hit - after_miss)
        return {end: Toss(self.odds(end).wumpus, round(loss - spared[end], 9)) for end in calm}

    def stranded(self, cave: int) -> float:
        """The odds that, from there, a wumpus is out of reach and so are the bats."""
        region = self._chart.region[cave]
        if region not in self._stranded:
            self._stranded[region] = self._odds_beyond(self._chart.reach(cave))
        return self._stranded[region]

    def _odds_beyond(self, reach: int) -> float:
        room = len(self._tunnels) - len(self._near)
        within = {
            near: float(bool(reach & self._chart.mask([near])))
            for near in self._odds
            if near != FAR
        }
        within[FAR] = (reach & ~self._near_mask).bit_count() / max(room, 1)
        return sum(
            weight * (1 - within[bats]) * (1 - prod(within[lair] for lair in wumpi))
            for (_, bats, wumpi), weight in self.theories.items()
        )

    def _grenades(self, wumpi: int) -> int:
        return GRENADES_PER_WUMPUS * (wumpi + self._captured) - self._tossed

    def _count_grenades(self, percept: HuntPercept) -> None:
        self._captured, self._tossed = percept["captured"], percept["tossed"]
        shown = percept.get("grenades")
        self.theories = {
            theory: weight
            for theory, weight in self.theories.items()
            if (left := self._grenades(len(theory[2]))) > 0 and shown in (None, left)
        }

    def _look_around(self, percept: HuntPercept) -> None:
        self._here = here = _cave_of(percept)
        warnings = percept["warnings"]
        self._sense([here], _NOTHING)
        signs = ("draft" in warnings, "bats" in warnings, "stench" in warnings)
        self._sense(self._tunnels[here], signs)
        self._thin()
        self._sum_up()

    def _sense(self, caves: Iterable[int], signs: Signs | None) -> None:
        """Make these caves near, and keep the theories under which they give these signs."""
        ends = set(caves)
        fresh = sorted(ends - self._near)
        if not fresh:
            if signs is not None:
                self.theories = {t: p for t, p in self.theories.items() if _signs(t, ends) == signs}
            return
        arrivals = list(self._arrivals(ends, len(fresh), signs))
        self._near.update(fresh)
        self._near_mask |= self._chart.mask(fresh)
        ways = [_ways(arrival, len(fresh)) for arrival in arrivals]
        quotas = self._quotas(ways, [arrival.weight for arrival in arrivals])
        theories: defaultdict[Theory, float] = defaultdict(float)
        for arrival, count, quota in zip(arrivals, ways, quotas, strict=True):
            (pit, bats, wumpi), pit_comes, bats_come, coming, weight = arrival
            for hazards, lairs in self._spots(fresh, pit_comes + bats_come, coming, count, quota):
                theory = (
                    hazards[0] if pit_comes else pit,
                    hazards[-1] if bats_come else bats,
                    tuple(sorted(wumpi[coming:] + lairs)),
                )
                theories[theory] += weight / quota
        self.theories = theories

    def _arrivals(self, ends: set[int], fresh: int, signs: Signs | None) -> Iterator[_Arrival]:
        room = len(self._tunnels) - len(self._near)
        for theory, weight in self.theories.items():
            pit, bats, wumpi = theory
            far = (pit == FAR, bats == FAR, wumpi.count(FAR))
            wanted = signs or (None, None, None)
            choices = map(_how_many_come, far, _signs(theory, ends), wanted)
            things = sum(far)
            for pit_comes, bats_come, coming in product(*choices):
                come = pit_comes + bats_come + coming
                ways = comb(far[2], coming) * perm(fresh, come) * perm(room - fresh, things - come)
                if ways:
                    share = ways / perm(room, things)
                    yield _Arrival(theory, pit_comes > 0, bats_come > 0, coming, weight * share)

    def _spots(
        self, caves: list[int], hazards: int, wumpi: int, ways: int, quota: int
    ) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
        """`quota` of the ways to put the hazards and the wumpi in distinct caves."""
        if quota == ways:
            for spots in permutations(caves, hazards):
                for lairs in combinations([cave for cave in caves if cave not in spots], wumpi):
                    yield spots, lairs
        else:
            for _ in range(quota):
                drawn: dict[int, None] = {}
                while len(drawn) < hazards + wumpi:
                    drawn[self._pick(caves)] = None
                yield tuple(drawn)[:hazards], tuple(drawn)[hazards:]

    def _stir(self, here: int) -> None:
        """Each wumpus next to the hunter has tried a tunnel, and none has found the hunter."""
        tunnels = self._tunnels
        order = {end: place for place, end in enumerate(dict.fromkeys(tunnels[here]))}
        lairs = {lair for _, _, wumpi in self.theories for lair in wumpi if lair in order}
        self._sense((end for lair in lairs for end in tunnels[lair]), None)
        self._thin()
        startled = [sorted(order.keys() & t[2], key=order.__getitem__) for t in self.theories]
        ways = [prod(len(tunnels[lair]) for lair in each) for each in startled]
        quotas = self._quotas(ways, self.theories.values())
        theories: defaultdict[Theory, float] = defaultdict(float)
        for ((pit, bats, wumpi), weight), movers, count, quota in zip(
            self.theories.items(), startled, ways, quotas, strict=True
        ):
            exits = [tunnels[lair] for lair in movers]
            drawn = (tuple(map(self._pick, exits)) for _ in range(quota))
            for ends in product(*exits) if quota == count else drawn:
                if here not in ends:
                    after = list(wumpi)
                    for lair, end in zip(movers, ends, strict=True):
                        if end not in (pit, bats, *after):
                            after[after.index(lair)] = end
                    theories[pit, bats, tuple(sorted(after))] += weight / quota
        self.theories = theories

    def _quotas(self, ways: list[int], weights: Collection[float]) -> list[int]:
        """How many of its ways each theory may follow: all of them, if there is room."""
        if sum(ways) <= MAX_THEORIES:
            return ways
        self.exact = False
        scale = MAX_THEORIES / sum(weights)
        return [min(count, 1 + int(p * scale)) for count, p in zip(ways, weights, strict=True)]

    def _thin(self) -> None:
        """Drop light theories at random, and give their weight to the light ones that stay."""
        if len(self.theories) > MAX_THEORIES:
            least, draw = sum(self.theories.values()) / MAX_THEORIES, self._chance.random
            self.theories = {
                t: max(p, least) for t, p in self.theories.items() if draw() * least < p
            }

    def _pick(self, caves: Sequence[int]) -> int:
        return caves[int(self._chance.random() * len(caves))]

    def _sum_up(self) -> None:
        total = sum(self.theories.values())
        self.theories = {theory: weight / total for theory, weight in self.theories.items()}
        sums: defaultdict[int, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
        for (pit, bats, wumpi), weight in self.theories.items():
            sums[pit][0] += weight
            sums[bats][1] += weight
            for lair in wumpi:
                sums[lair][2] += weight
        if FAR in sums:
            sums[FAR] = [each / (len(self._tunnels) - len(self._near)) for each in sums[FAR]]
        self._odds = {cave: Odds(*each) for cave, each in sums.items()}
        self.suspects = {cave for cave, odds in self._odds.items() if odds.wumpus} - {FAR}
        self._stranded.clear()


_EMPTY = Odds()


def _cave_of(percept: HuntPercept) -> int:
    number = percept["cave"]["number"]
    assert number is not None
    return number


def _signs(theory: Theory, caves: set[int]) -> Signs:
    pit, bats, wumpi = theory
    return pit in caves, bats in caves, not caves.isdisjoint(wumpi)


def _how_many_come(far: int, is_there: bool, sign: bool | None) -> range:
    """How many of `far` things of one kind may be in the new caves, to fit the sign."""
    if sign is False:
        return range(0 if is_there else 1)
    return range(1 if sign and not is_there else 0, far + 1)


def _ways(arrival: _Arrival, caves: int) -> int:
    hazards = arrival.pit + arrival.bats
    return perm(caves, hazards) * comb(caves - hazards, arrival.wumpi)
