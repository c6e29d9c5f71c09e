"""Which unknown cell to try next. Every one that touches the floor is tried in the end."""

from math import inf, log
from typing import NamedTuple

from diamondmine.client.bots.crew.chart import DULL, TURNS, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.search import THOUGHT
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.foresight.odds import FLOOR, UNKNOWN, Odds


class Manner(NamedTuple):
    """A cell's score is the steps to it, plus these. The lowest wins."""

    turn: float
    # Scraps first: a cell with few unknown neighbours, or few other sides to be tried from.
    unknown_side: float
    other_side: float
    # Walls first, since a step onto new floor leaves the walls of this cell behind.
    moves_on: float
    wall_left: float
    # Far cells first, since the near ones are on the way back.
    from_store: float
    # For each step in the log of what it promises; and the most that can be off a score.
    promise: float
    most_off: float
    # Without tools and with them, which are better used on a diamond that is known.
    extra: tuple[float, float]
    # How many more cells are searched for a better score, once there is one.
    look_on: int


THOROUGH = Manner(1.05, 0.35, 0.1, 0.7, 1.0, 0.3, 0.15, 1.3, (0, 0), 40)
HURRIED = Manner(1.4, 0.9, 0.4, 2.3, 0.4, 0.2, 5.0, 7.5, (-2.0, 5.0), 70)
# What a cell promises: floor, a diamond in it (without tools, or with) or beyond it, and the exit.
FLOOR_WORTH, DIAMOND_WORTH, BEYOND_WORTH = 0.33, (0.6, 0.3), 0.65
EXIT_WORTH, EXIT_WORTH_TO_A_STAYER = 30.0, 0.4
LEAST_PROMISE, MOST_PROMISE = 0.007, 4.5
# The lost lean towards the store. Others lean away from the exit, unless getting out is in doubt.
TO_STORE, FROM_EXIT, TO_EXIT = 0.5, 0.15, 0.15
# For the thorough, a dull cell is cheapest in passing, and is put off only to find diamonds sooner.
DULL_IN_PASSING, DULL_WITH_SCOUTS, DULL_WITH_TOOLS = -1.3, 11.0, 6.0
# Looking behind a diamond now saves them coming back, most of all with tools in hand.
BEHIND_DUG, BEHIND_DUG_WITH_TOOLS, VEIN = 2.0, 3.0, 15.0
# A search that finds nothing in so many cells is a long one.
FAR_CELLS = 250
# A mate's claim is taken over by whoever is this many steps nearer.
STEAL = 2.0


class Scouting:
    def __init__(self, chart: Chart, claims: Claims, traffic: Traffic, outlook: Outlook) -> None:
        self._chart = chart
        self._claims = claims
        self._traffic = traffic
        self._outlook = outlook
        self._far_sighted: Member | None = None

    def plan(self, member: Member, limit: float = inf, pushy: bool = False) -> Thinking:
        """The probe with the lowest score, if that is under the limit.

        One who is `pushy` takes no notice of its mates' claims.
        """
        chart, probes = self._chart, {} if pushy else self._claims.probes
        frontier = chart.regions[member.cell].frontier
        if not frontier:
            return None
        if len(frontier) <= len(probes) and frontier <= probes.keys():
            limit = min(limit, 10)
        grid, ways = chart.grid, tuple(enumerate(chart.steps))
        search = self._traffic.search(member)
        best: tuple[int, int] | None = None
        manner = HURRIED if self._outlook.hurry_scouting else THOROUGH
        for_floor, for_diamond, for_beyond, for_exit = self._worths(member)
        extra, count, last = manner.extra[member.laden], 0, inf
        for count, (cost, cell, facing) in enumerate(search, 1):
            if cost > limit + manner.most_off - extra or count > last:
                break
            if count % THOUGHT == 0:
                yield
            if count % FAR_CELLS == 0 and not best and not self._may_look_far(member):
                return None
            unknown = [(way, cell + step) for way, step in ways if grid[cell + step] == UNKNOWN]
            if not unknown:
                continue
            there = cost + extra + self._bearing(member, cell, manner)
            if there - manner.most_off >= limit and cell not in chart.dug:
                continue
            all_odds = [chart.odds(target) for _, target in unknown]
            walls = sum([odds.rock for odds in all_odds])
            for (way, target), odds in zip(unknown, all_odds, strict=True):
                turns, (rock, diamond, beyond, exit) = TURNS[way - facing], odds
                if target in probes and len(probes[target].route) < cost + turns + STEAL:
                    continue
                worth = for_floor * (1 - rock) + for_diamond * diamond + for_beyond * beyond
                promise = min(LEAST_PROMISE + worth + for_exit * exit, MOST_PROMISE)
                score = there + manner.turn * turns - manner.promise * log(promise)
                score += (1 - rock) * (manner.moves_on + manner.wall_left * (walls - rock))
                if manner is THOROUGH:
                    score += self._thoroughness(member, cell, odds)
                if score < limit:
                    score += manner.unknown_side * chart.around(target, UNKNOWN)
                    score += manner.other_side * (chart.around(target, FLOOR) - 1)
                if score < limit:
                    limit, best = score, (cell, target)
                    last = min(last, count + manner.look_on)
        if best is None:
            return None
        return Job(Task.SCOUT, search.route(best[0]), best[1], effort=count)

    def _may_look_far(self, member: Member) -> bool:
        """Long searches take turns, or a large crew would do little else. One always goes on."""
        if self._far_sighted is None or self._far_sighted.thinking is None:
            self._far_sighted = member
        return self._far_sighted is member

    def _worths(self, member: Member) -> tuple[float, float, float, float]:
        """Of floor, a diamond, diamonds beyond and the exit. A usual cell promises about 1."""
        chart, outlook = self._chart, self._outlook
        stays = member.stays and member.hauls
        exit = EXIT_WORTH_TO_A_STAYER if stays else EXIT_WORTH * outlook.urgency**0.5
        exit *= outlook.seek_exit * (chart.width + chart.height)
        diamond = DIAMOND_WORTH[bool(member.uses)]
        usual = (FLOOR_WORTH + diamond + BEYOND_WORTH + exit / 40) / 2
        rare = usual * chart.foresight.density
        return FLOOR_WORTH / usual, diamond / rare, BEYOND_WORTH / rare, exit / usual

    def _bearing(self, member: Member, cell: int, manner: Manner) -> float:
        chart, here = self._chart, member.cell
        home, out = chart.to_store.cost, chart.to_exit.cost
        nearer_exit = out[here] - out.get(cell, out[here]) if here in out else 0
        pull = -TO_EXIT * self._outlook.pressed if manner is HURRIED else FROM_EXIT
        if here in home:
            return (
                manner.from_store * (home[here] - home.get(cell, home[here])) + pull * nearer_exit
            )
        if self._outlook.pressed and here in out:
            return -TO_EXIT * nearer_exit
        return TO_STORE * (chart.blocks(cell, chart.store) - chart.blocks(here, chart.store))

    def _thoroughness(self, member: Member, cell: int, odds: Odds) -> float:
        is_dull = odds.rock > DULL
        if cell in self._chart.dug:
            vein = (BEHIND_DUG_WITH_TOOLS + VEIN * odds.diamond) * bool(member.uses)
            return -BEHIND_DUG + (DULL_IN_PASSING if is_dull else -vein)
        put_off = self._outlook.spare * (DULL_WITH_SCOUTS + DULL_WITH_TOOLS * member.laden)
        return (DULL_IN_PASSING + put_off) * is_dull
