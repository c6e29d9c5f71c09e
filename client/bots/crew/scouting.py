"""The one search for work: it prices the unknown cells and the diamonds that a miner comes to."""

from math import inf, log
from typing import NamedTuple

from diamondmine.client.bots.charting.chart import TURNS, Chart
from diamondmine.client.bots.charting.search import Search
from diamondmine.client.bots.crew.member import Member, Offer, Task
from diamondmine.client.bots.foresight.odds import DIAMOND, UNKNOWN

# The most cells that are offered for their price, and how much dearer than the best they may be.
MOST_OFFERS = 4
DEARER = 10
# So many veins are offered whatever their price.
VEINS = 3
# A search ends so many steps beyond its best price, or so many cells after its first offer.
# Each step of a poor cell's price adds some cells, and a known diamond adds cells and steps.
FARTHER = 2
LOOK_ON = 70
LEAD_CELLS = 5
DIAMOND_CELLS, DIAMOND_STEPS = 300, 30
# A mate's cell is taken over by whoever is this many steps nearer.
STEAL = 3
# The price for each mate who is going to the same cell. It fades to nothing so many blocks away.
CROWD_PRICE = 7
CROWD_BLOCKS = 5
# What an unknown cell promises: at least, at most, to be poor, and to be as good as a diamond.
LEAST_PROMISE, MOST_PROMISE, POOR, AS_A_DIAMOND = 0.01, 25.0, 0.15, 3
# What floor adds to that, a diamond to a miner with tools and to one without, and as many diamonds
# beyond the cell as are usual in this maze. The exit adds most, while it is sought.
FLOOR_PROMISE = 0.3
DIGGER_PROMISE, SCOUT_PROMISE = 2, 0.4
BEYOND_PROMISE = 0.2
EXIT_PROMISE = 400
# The price of each step in the log of a promise: in a hurry, and with time to spare.
HURRIED, THOROUGH = 4, 0.3
# In a hurry, a cell that promises next to nothing costs far more: this, divided by its promise.
WASTE = 0.3
# With time to spare, what counts is not having to come back. So there is a price for a step onto
# new floor, which leaves this cell's walls untried, and for each unknown side.
MOVING_ON = 0.7
UNKNOWN_SIDE = 0.4
# Those prices are surer, so they count so many times over against the network's corrections.
SURER = 3

# The fields of an offer. Most are never offered, and a plain tuple is made sooner.
Found = tuple[float, Task, int, int, int]


class Wishes(NamedTuple):
    """What one miner is after, at one moment."""

    hurry: bool
    seeks_exit: bool
    # Where the mates are going who could take its work.
    crowd: list[int]
    # The price of each step farther from the store, of scouting at all, and of a poor cell.
    depth: float
    scouting: float
    poor: float
    # How far it is worth going.
    limit: float


def crowding(chart: Chart, cell: int, others: list[int]) -> float:
    """Counts the others that are near the cell, the nearest in full."""
    total, rows = 0.0, CROWD_BLOCKS * chart.stride
    for other in others:
        if -rows < cell - other < rows and (blocks := chart.blocks(cell, other)) < CROWD_BLOCKS:
            total += 1 - blocks / CROWD_BLOCKS
    return total


class Scouting:
    def __init__(self, chart: Chart, claims: dict[int, Member]) -> None:
        self._chart = chart
        self._claims = claims

    def offers(self, member: Member, search: Search, wishes: Wishes) -> list[Offer]:
        """Returns the cheapest cells to try or dig, priced from 0."""
        chart = self._chart
        grid, ways, depths, uses = chart.grid, chart.ways, chart.to_store.cost, member.uses
        depth, limit = depths.get(member.cell, 0), wishes.limit
        found: dict[int, Found] = {}
        # The best price, and the count of cells at which it stops looking for unknown ones.
        best = last = inf
        # For a diamond it looks farther, until it has found one.
        extra = DIAMOND_STEPS if wishes.scouting else 0
        for count, (cost, cell, facing) in enumerate(search.cells()):
            is_near = cost <= limit and count <= last
            if not is_near and (not extra or cost > limit + extra or count > last + DIAMOND_CELLS):
                break
            for way, step in ways:
                kind = grid[target := cell + step]
                if not (is_near if kind == UNKNOWN else kind == DIAMOND and uses):
                    continue
                steps = cost + TURNS[way - facing]
                if target in self._claims and not self._may_take(member, cell, target, steps):
                    continue
                price = steps + wishes.depth * (depths.get(cell, depth) - depth)
                if kind == UNKNOWN:
                    price += self._price(member, wishes, cell, target)
                else:
                    extra = 0
                if wishes.crowd and price < best + DEARER:
                    price += CROWD_PRICE * crowding(chart, target, wishes.crowd)
                if target not in found or price < found[target][0]:
                    task = Task.DIG if kind == DIAMOND else Task.SCOUT
                    found[target] = price, task, cell, target, steps
                    if price < best:
                        best, last = price, min(last, count + LOOK_ON + LEAD_CELLS * wishes.poor)
                        limit = min(limit, max(price, steps) + FARTHER)
        return self._shortlist(sorted(found.values()), wishes)

    def _may_take(self, member: Member, stand: int, target: int, steps: int) -> bool:
        """Whether it may have a cell that has been claimed."""
        owner = self._claims[target]
        # Behind a diamond there are often more, so that is for one who has tools.
        has_priority = member.uses > 0 and not owner.uses and stand in self._chart.dug
        return owner is member or has_priority or steps + STEAL <= len(owner.job.route)

    def _shortlist(self, ranked: list[Found], wishes: Wishes) -> list[Offer]:
        """Returns the cheapest offers. Dearer ones add another vein, or a likelier exit."""
        offers: list[Offer] = []
        veins: list[int] = []
        exit_odds, scale = 0.0, 1 if wishes.hurry else SURER
        for price, task, stand, target, steps in ranked:
            dearer = scale * (price - ranked[0][0])
            is_wanted = dearer < DEARER and len(offers) < MOST_OFFERS
            if task is Task.DIG:
                is_wanted |= len(veins) < VEINS and crowding(self._chart, target, veins) < 0.5
                if is_wanted:
                    veins.append(target)
            elif wishes.seeks_exit and (odds := self._chart.odds(target).exit) > exit_odds:
                is_wanted |= odds > 2 * exit_odds and dearer < 2 * DEARER
                exit_odds = odds if is_wanted else exit_odds
            if is_wanted:
                # A dear offer is made to seem nearer, so that the network can still prefer it.
                offers.append(Offer(min(dearer, DEARER + dearer / 10), task, stand, target, steps))
        return offers

    def _price(self, member: Member, wishes: Wishes, stand: int, target: int) -> float:
        """Returns the price of trying an unknown cell, but for the way there."""
        chart = self._chart
        rock, diamond, beyond, exit = chart.odds(target)
        for_diamond = DIGGER_PROMISE if member.uses else SCOUT_PROMISE
        promise = LEAST_PROMISE + FLOOR_PROMISE * (1 - rock) + for_diamond * diamond
        beyond = BEYOND_PROMISE * beyond / chart.foresight.density
        promise += beyond if beyond < 1 else 1.0
        if wishes.seeks_exit:
            promise += EXIT_PROMISE * exit
        if promise > MOST_PROMISE:
            promise = MOST_PROMISE
        price = 0.0 if stand in chart.dug else wishes.scouting
        if wishes.hurry:
            price += HURRIED * log(AS_A_DIAMOND / promise) + WASTE / promise
            # The price of a poor cell fades quickly once the promise is more than poor.
            fading = 1 + (promise / POOR) ** 4
            return price + wishes.poor / fading
        price += THOROUGH * log(AS_A_DIAMOND / promise)
        price += (1 - rock) * (MOVING_ON + chart.walls_round(stand) - rock)
        return price + UNKNOWN_SIDE * chart.sides(target).count(UNKNOWN)
