"""Which unknown cell to try next. Every one that touches the floor is tried in the end."""

from math import inf

from diamondmine.client.bots.crew.chart import FLOOR, TURNS, UNKNOWN, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.odds import DULL
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.search import THOUGHT
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.crew.veins import Veins

# A cell's score is the steps to it, plus these. The lowest wins.
TURN = 1.1
# Scraps first: a cell with few unknown neighbours, or few other sides to be tried from.
UNKNOWN_SIDE = 0.3
OTHER_SIDE = 0.16
# Walls first, since a step onto new floor leaves the walls of this cell behind.
MOVES_ON = 1.1
WALL_LEFT = 1.0
# Far cells first, since the near ones are on the way back. The lost lean towards the store.
FROM_STORE = 0.25
FROM_EXIT = 0.15
TO_STORE = 0.5
# A dull cell is cheapest in passing. It is put off only while finding diamonds matters more.
DULL_IN_PASSING = -1.6
DULL_WITH_SCOUTS = 7.5
DULL_WITH_TOOLS = 6.0
DULL_IN_A_HURRY = 45.0
# Looking behind a diamond now saves coming back, most of all with tools in hand.
BEHIND_DUG = 2.0
BEHIND_DUG_WITH_TOOLS = 3.0
VEIN = 15.0
# When time is short and the exit unknown, the untried edge comes first.
INLAND = 10.0
INLAND_EACH = 1.5
# While getting out is in doubt, scouts work towards the exit.
TO_EXIT = 0.15

# How many more cells are searched for a better score, once there is one.
LOOK_ON = 40
# A search that finds nothing in so many cells is a long one.
FAR_CELLS = 250
# A mate's claim is taken over by whoever is this many steps nearer.
STEAL = 2.0


class Scouting:
    def __init__(
        self, chart: Chart, claims: Claims, traffic: Traffic, veins: Veins, outlook: Outlook
    ) -> None:
        self._chart = chart
        self._claims = claims
        self._traffic = traffic
        self._veins = veins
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
        count, last = 0, inf
        for count, (cost, cell, facing) in enumerate(search, 1):
            if cost > limit + 1 or count > last:
                break
            if count % THOUGHT == 0:
                yield
            if count % FAR_CELLS == 0 and not best and not self._may_look_far(member):
                return None
            unknown = [(way, cell + step) for way, step in ways if grid[cell + step] == UNKNOWN]
            if not unknown:
                continue
            there = cost + self._bearing(member, cell)
            if there + DULL_IN_PASSING >= limit and cell not in chart.dug:
                # No bonus could make it the best.
                continue
            rocks = [chart.rock_odds(target) for _, target in unknown]
            for (way, target), rock in zip(unknown, rocks, strict=True):
                turns = TURNS[way - facing]
                if target in probes and len(probes[target].route) < cost + turns + STEAL:
                    continue
                score = there + TURN * turns + self._reluctance(member, cell, target, rock)
                score += (1 - rock) * (MOVES_ON + WALL_LEFT * (sum(rocks) - rock))
                if score < limit:
                    limit, best = score, (cell, target)
                    last = min(last, count + LOOK_ON * (3 if self._outlook.hurry_scouting else 1))
        if best is None:
            return None
        return Job(Task.SCOUT, search.route(best[0]), best[1], effort=count)

    def _may_look_far(self, member: Member) -> bool:
        """Long searches take turns, or a large crew would do little else. One always goes on."""
        if self._far_sighted is None or self._far_sighted.thinking is None:
            self._far_sighted = member
        return self._far_sighted is member

    def _bearing(self, member: Member, cell: int) -> float:
        chart, outlook, here = self._chart, self._outlook, member.cell
        home, out = chart.to_store.cost, chart.to_exit.cost
        nearer_exit = out.get(here, 0) - out.get(cell, out.get(here, 0))
        if here in home:
            nearer_home = home[here] - home.get(cell, home[here])
            if not outlook.hurry_scouting:
                return FROM_STORE * nearer_home + FROM_EXIT * nearer_exit
            return FROM_STORE * nearer_home * member.laden - TO_EXIT * nearer_exit * outlook.pressed
        if outlook.pressed and here in out:
            return -TO_EXIT * nearer_exit
        return TO_STORE * (chart.blocks(cell, chart.store) - chart.blocks(here, chart.store))

    def _reluctance(self, member: Member, cell: int, target: int, rock: float) -> float:
        chart, outlook = self._chart, self._outlook
        score = UNKNOWN_SIDE * chart.around(target, UNKNOWN)
        score += OTHER_SIDE * (chart.around(target, FLOOR) - 1) - BEHIND_DUG * (cell in chart.dug)
        if outlook.seek_exit:
            if not (inland := chart.edge.distance(*chart.place(target))):
                return score
            if not (member.stays and member.hauls):
                score += INLAND + INLAND_EACH * inland
        if rock > DULL:
            score += DULL_IN_PASSING + DULL_IN_A_HURRY * outlook.hurry_scouting
            if cell not in chart.dug:
                score += outlook.spare * (DULL_WITH_SCOUTS + DULL_WITH_TOOLS * member.laden)
        elif cell in chart.dug and member.uses:
            score -= BEHIND_DUG_WITH_TOOLS + VEIN * self._veins.rate
        return score
