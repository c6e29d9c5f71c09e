"""Who does what: hauling, scouting, resting or leaving."""

from collections.abc import Collection
from itertools import islice
from math import ceil, inf
from random import Random

from diamondmine.client.bots.crew.chart import DIAMOND, UNKNOWN, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.digging import Digging
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.odds import DULL
from diamondmine.client.bots.crew.scouting import Scouting
from diamondmine.client.bots.crew.search import THOUGHT, Search
from diamondmine.client.bots.crew.shelf import Shelf
from diamondmine.client.bots.crew.strangers import Strangers
from diamondmine.client.bots.crew.traffic import Traffic, fed_up

GLEAN_0 = 4.0

GLEAN_G = 0.1
GLEAN_H = 0.0
SEEK = 1.0
SEEK_0 = 2
ROAM = 50.0
ROAM_HIDDEN = 0.583
PER_HAULER = 2.5
HIDDEN_W = 0.5
TAKE_HIDDEN = 1.0
TAKE_SCOUTS = 3.0
SPARE_AREA = 70.0
MARGIN = 1.08
CROWD = 2.0
EXIT_GUESS = 1.0
PER_SCOUT = 1.719
CROWDED = 24.46
HORIZON = 1.338
HORIZON_S = 0.487
HOP = 8.0
BEHIND_EACH = 40.0
HURRY_DIG = 1.0
HURRY_SCOUT = 3.0
HURRY_EXIT = 4.5

STICKY = 10.503
FIRST = 0.448

SPENT = 0.5
EXPLORE = 2.5
E_STORE = 1
E_GRAB = 15.0
E_0 = 0.0
E_NEAR = 0.7
E_FAR = 20.0
BACKUP = 0.3
ESCORT = -1.5


class Foreman:
    def __init__(self, members: Collection[Member], chart: Chart, claims: Claims, countdown: Countdown, shelf: Shelf, traffic: Traffic, strangers: Strangers, dice: Random) -> None:
        self._members = members
        self._chart = chart
        self._claims = claims
        self._countdown = countdown
        self._shelf = shelf
        self._traffic = traffic
        self._strangers = strangers
        self._dice = dice
        self.scouting = Scouting(chart, claims, traffic)
        self.digging = Digging(chart, claims, traffic)
        self._hidden = 0.0
        self._keep = 0
        self._scouts = 0
        self._seekers: list[Member] = []
        self._explore = False
        self._time = inf
        self._no_tools = False

    def review(self) -> None:
        chart, shelf, members = self._chart, self._shelf, self._members
        home = chart.home
        strangers = self._strangers.met
        self._time = (self._countdown.steps_left - 8 - CROWD * len(members) - 40 * strangers) / (MARGIN + 0.5 * strangers)
        for m in members:
            need = self._steps_out(m)
            late = self._time < (need * 1.3 + 20 + 3 * len(members) if m.late else need + 4)
            if late != m.late:
                m.late = late
                self._claims.assign(m, None)

        digging, odds = self.digging, chart.odds
        sample = list(islice(home.diamonds, 30))
        scale = len(home.diamonds) / len(sample) if sample else 0
        doors = scale * sum(map(digging.hides, sample))
        known = scale * sum(map(digging.worth, sample))
        edge = list(islice(home.frontier, 20))
        lively = len(home.frontier) * sum(odds.rock(*chart.place(c)) <= DULL for c in edge) / (len(edge) or 1)
        unknown = min(odds.unseen, BEHIND_EACH * (lively + doors) + len(home.frontier))
        self._hidden = hidden = min(odds.unseen_diamonds, BEHIND_EACH * lively * odds.density)
        self._no_tools = shelf.bare_for(200 + 4 * len(chart.regions) if strangers or shelf.pairs else 0)
        pairs = shelf.pairs if shelf.visited else ceil(len(members) * FIRST)
        unclaimed = known * digging.unclaimed / (len(home.diamonds) or 1)
        spent = sum(not m.uses for m in shelf.holders)
        wanted = min(max(pairs, 1), ceil((known + int(HIDDEN_W * hidden)) / PER_HAULER) + int(SPENT * spent))
        if unclaimed:
            wanted = max(wanted, min(pairs, len(shelf.holders) + 1))
        if self._no_tools:
            wanted = min(wanted, not home.frontier)
        self._keep = 0
        if home.frontier or (home.diamonds and not self._no_tools):
            self._keep = max(1, min(pairs, ceil((known + hidden) / PER_HAULER)))
            self._keep += ceil(unknown / SPARE_AREA)

        athome = [m for m in members if m.cell in chart.to_store.cost and not m.late]
        free = sorted((m for m in athome if not m.laden), key=lambda m: chart.to_store.cost[m.cell] - STICKY * m.hauler)
        vacancies = wanted - len(shelf.holders)
        for index, m in enumerate(free):
            hauler = index < vacancies
            if hauler != m.hauler:
                m.hauler = hauler
                if m.task is not Task.SCOUT or len(m.route) > 3:
                    self._claims.assign(m, None)
        lost = [m for m in members if chart.regions[m.cell] is not home and chart.regions[m.cell].frontier]
        lost.sort(key=lambda m: chart.blocks(m.cell, chart.store))
        self._seekers = lost[: ceil(SEEK * max(0, (pairs if shelf.visited else max(pairs, SEEK_0)) - len(athome)))]
        self._scouts = max(0, len(free) - max(0, vacancies))
        self.scouting.vein = digging.vein
        self.scouting.spare = max(0, 1 - max(pairs, 1) / len(members))

        far = sum(min(digging.depth(d), 1e6) for d in sample) / (len(sample) or 1)
        each = (2 * far + 3300 / self._countdown.pace) / 5 + HOP
        hands = max(1, min(pairs, len(athome)))
        busy = [max(m.trip_steps - m.steps, chart.to_store.cost.get(m.cell, 0)) for m in shelf.holders]
        hauling = (sum(busy) + (unclaimed + hidden) * each) / hands
        scouting = unknown / len(members)
        to_scout = min(odds.unseen, BEHIND_EACH * lively + len(home.frontier))
        self._explore = EXPLORE * to_scout > hauling * max(0, len(athome) - pairs)
        digging.horizon = max(HORIZON * hauling, HORIZON_S * scouting, *busy) if hands > 1 else inf
        digging.hurry = HURRY_DIG * hauling > self._time - self._store_to_exit()
        self.scouting.hurry = HURRY_SCOUT * odds.unseen / len(members) > self._time
        self.scouting.seek_exit = chart.exit is None and HURRY_EXIT * odds.unseen / len(members) > self._time

    def _store_to_exit(self) -> float:
        chart = self._chart
        if chart.store in chart.to_exit.cost:
            return chart.to_exit.cost[chart.store]
        return EXIT_GUESS * (chart.width + chart.height) if chart.exit is None and chart.home.frontier else 0

    def _steps_out(self, member: Member) -> float:
        chart = self._chart
        if member.laden:
            return chart.to_store.cost.get(member.cell, 0) + 4 + self._store_to_exit()
        return chart.to_exit.cost.get(member.cell, self._store_to_exit())

    def may_leave(self, member: Member) -> bool:
        chart = self._chart
        if member.late:
            return True
        region = chart.regions[member.cell]
        if region is chart.home:
            keep = self._keep
            if region.frontier or (region.diamonds and not self._no_tools):
                keep = max(keep, 1)
        else:
            keep = len(region.frontier)
        if member.standoffs > 5:
            keep = min(keep, 1)
        others = (m for m in self._members if m is not member and m.task is not Task.LEAVE and chart.regions[m.cell] is region)
        return len(list(islice(others, keep))) == keep

    def wants_tools(self, member: Member) -> bool:
        if member.late:
            return False
        reach = self._time - self._store_to_exit() - 12
        if self.digging.unclaimed and self.digging.first(reach) is not None:
            return True
        if not member.hauler or reach < 30:
            return False
        if self._hidden >= TAKE_HIDDEN + TAKE_SCOUTS * (not self._explore) and len(self._chart.home.frontier) > len(self._claims.probes):
            return True
        return self._door(member, laden=True) is not None

    def plan(self, member: Member) -> Thinking:
        job = yield from (self._with_tools(member) if member.laden else self._without(member))
        return job

    def _with_tools(self, member: Member) -> Thinking:
        chart = self._chart
        if fed_up(member):
            self._claims.book(member, [])
            return self._to_store(member, Task.RETURN, self._dice.randrange(5 * member.setbacks))
        if member.uses and not member.late:
            if job := (yield from self._dig(member)):
                return job
        self._claims.book(member, [])
        if member.standoffs % 4 == 3 and (job := (yield from self.scouting.plan(member))):
            return job
        return self._to_store(member, Task.RETURN)

    def _dig(self, member: Member) -> Thinking:
        chart, digging = self._chart, self.digging
        reach = self._time - self._store_to_exit() - 4
        if not (member.outbound and member.trip):
            out = member.cell != chart.store
            if self._explore and (out or not digging.unclaimed or E_STORE > 0):
                near = digging.nearest(member, reach, E_GRAB)
                if job := (yield from self.scouting.plan(member, E_0 + near[1] * E_NEAR if near else E_FAR)):
                    self._claims.book(member, [])
                    return job
                if near:
                    self._claims.book(member, [near[0]])
                    return (yield from digging.head_for(member, near[0]))
            elif out:
                gap = chart.blocks(member.cell, member.trip[0]) if member.trip else 10
                glean = GLEAN_0 + GLEAN_G * gap - GLEAN_H * digging.hurry
                if job := (yield from self.scouting.plan(member, glean)):
                    return job
            digging.book(member, reach)
        if member.trip:
            member.outbound = True
            return (yield from digging.head_for(member, member.trip[0]))
        if self._explore or not self._scouts or self._hidden >= ROAM_HIDDEN:
            anywhere = self._explore or not out
            if job := (yield from self.scouting.plan(member, inf if anywhere else ROAM)):
                return job
        if digging.unclaimed:
            return None
        return (yield from self._stand_by(member))

    def _door(self, member: Member, laden: bool) -> int | None:
        chart, claims, digging = self._chart, self._claims, self.digging
        if self._strangers.met or member.setbacks > 2:
            return None
        doors = []
        for holder in self._shelf.holders:
            if holder.trip and not any(d in claims.posts for d in holder.trip):
                over = sum(map(digging.worth, holder.trip)) - holder.uses
                if over > (BACKUP if laden else ESCORT):
                    doors += [d for d in holder.trip if chart.around(d, UNKNOWN) or digging.worth(d) > 1][-1:]
        return min(doors, key=lambda d: chart.blocks(d, member.cell), default=None)

    def _stand_by(self, member: Member) -> Thinking:
        chart = self._chart
        if (door := self._door(member, member.laden)) is None:
            return None
        stand = chart.to_store.beside(door)
        if stand is None:
            return None
        lane = {stand, *chart.to_store.route(stand), *self._claims.diamonds[door].route}
        cells = (cell for _, cell, _ in islice(Search(chart, stand, 0, {}), 200))
        post = next((c for c in cells if c not in lane and self._traffic.at.get(c, member) is member and not chart.around(c, DIAMOND)), None)
        if post is None:
            return None
        search = Search(chart, member.cell, member.facing, self._traffic.tolls)
        for count, (_, cell, _) in enumerate(search, 1):
            if cell == post:
                return Job(Task.STAND_BY, search.route(cell), door, pause=10)
            if count % THOUGHT == 0:
                yield
        return None

    def _without(self, member: Member) -> Thinking:
        chart = self._chart
        way_out = member.cell in chart.to_exit.cost
        stuck = member.standoffs % 4 == 3
        if way_out and not stuck and (member.late or (member.standoffs > 5 and self.may_leave(member))):
            return self._to_exit(member)
        if member.hauler and not member.late and not stuck:
            spare = (member.tools_due - self._countdown.ms) / self._countdown.pace
            reach = (spare - chart.to_store.cost.get(member.cell, 0)) / 2
            if reach > 0 and (job := (yield from self.scouting.plan(member, reach))):
                return job
            if way_out and self._no_tools and self.may_leave(member):
                return self._to_exit(member)
            if way_out or not self._no_tools:
                return self._to_store(member, Task.FETCH)
        region = chart.regions[member.cell]
        if member in self._seekers and region is not chart.home and (job := self.scouting.make_for(member, chart.store)):
            return job
        crowded = region is chart.home and len(region.frontier) < PER_SCOUT * len(self._claims.probes)
        if job := (yield from self.scouting.plan(member, CROWDED if crowded else inf)):
            return job
        if way_out and self.may_leave(member):
            return self._to_exit(member)
        if region is chart.home and (job := (yield from self._stand_by(member))):
            return job
        if not way_out and (region is not chart.home or self._no_tools) and self._dice.random() < 0.03:
            if job := (yield from self._check_diamond(member)):
                return job
        return self._to_store(member, Task.REST, 4)

    def _check_diamond(self, member: Member) -> Thinking:
        chart = self._chart
        diamonds = chart.regions[member.cell].diamonds
        if not diamonds:
            return None
        diamond = self._dice.choice(list(diamonds))
        search = Search(chart, member.cell, member.facing, self._traffic.tolls)
        for count, (_, cell, _) in enumerate(search, 1):
            if diamond - cell in chart.steps:
                return Job(Task.DIG, search.route(cell), diamond)
            if count % THOUGHT == 0:
                yield
        return None

    def _to_store(self, member: Member, task: Task, pause: int = 0) -> Job:
        if member.cell not in self._chart.to_store.cost:
            return Job(Task.REST, pause=4)
        return Job(task, self._chart.to_store.route(member.cell), pause=pause)

    def _to_exit(self, member: Member) -> Job:
        route = self._chart.to_exit.route(member.cell)
        return Job(Task.LEAVE, route, route.pop())
