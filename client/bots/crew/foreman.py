"""Who does what: hauling, scouting, resting or leaving."""

from collections.abc import Collection
from itertools import islice
from math import ceil, inf
from random import Random

from diamondmine.client.bots.crew.chart import UNKNOWN, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.digging import Digging
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.scouting import Scouting
from diamondmine.client.bots.crew.search import THOUGHT, Search
from diamondmine.client.bots.crew.shelf import Shelf
from diamondmine.client.bots.crew.strangers import Strangers
from diamondmine.client.bots.crew.traffic import Traffic, fed_up

BEHIND = 4
GLEAN = 3
PER_HAULER = 2.0
HIDDEN_W = 0.5
SPARE_AREA = 40
MARGIN = 1.1
EXIT_GUESS = 1.0
PER_SCOUT = 3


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
        self._time = inf
        self._no_tools = False

    def review(self) -> None:
        chart, shelf, members = self._chart, self._shelf, self._members
        home = chart.home
        strangers = self._strangers.met
        self._time = (self._countdown.steps_left - 8 - 2.5 * len(members) - 40 * strangers) / (MARGIN + 0.5 * strangers)
        for m in members:
            need = self._steps_out(m)
            late = self._time < (need * 1.3 + 20 + 3 * len(members) if m.late else need + 4)
            if late != m.late:
                m.late = late
                self._claims.assign(m, None)

        sample = list(islice(home.diamonds, 50))
        scale = len(home.diamonds) / len(sample) if sample else 0
        doors = scale * sum(chart.around(d, UNKNOWN) > 0 for d in sample)
        known = scale * sum(map(self.digging.worth, sample))
        seen = chart.width * chart.height - chart.unknown
        unknown = min(chart.unknown, 20 * (len(home.frontier) + doors))
        self._hidden = hidden = unknown * (chart.diamonds_seen + 1) / (seen + 20)
        self._no_tools = shelf.bare_for(200 + 4 * len(chart.regions) if strangers or shelf.pairs else 0)
        pairs = shelf.pairs if shelf.visited else ceil(len(members) / 3)
        wanted = min(max(pairs, 1), ceil((known + int(HIDDEN_W * hidden)) / PER_HAULER))
        if self._no_tools:
            wanted = min(wanted, not home.frontier)
        self._keep = 0
        if home.frontier or (home.diamonds and not self._no_tools):
            self._keep = max(1, min(pairs, ceil((known + hidden) / PER_HAULER)))
            self._keep += ceil(unknown / SPARE_AREA)

        athome = [m for m in members if m.cell in chart.to_store.cost and not m.late]
        free = sorted((m for m in athome if not m.laden), key=lambda m: chart.to_store.cost[m.cell] - 10 * m.hauler)
        vacancies = wanted - len(shelf.holders)
        for index, m in enumerate(free):
            hauler = index < vacancies
            if hauler != m.hauler:
                m.hauler = hauler
                if m.task is not Task.SCOUT or len(m.route) > 3:
                    self._claims.assign(m, None)
        self._scouts = max(0, len(free) - max(0, vacancies))
        self.digging.share = ceil(self.digging.unclaimed / max(1, min(vacancies, len(free)) + 1))

        far = sum(chart.to_store.cost.get(chart.to_store.beside(d) or 0, 0) for d in sample) / (len(sample) or 1)
        hauling = (known + hidden) / 5 * (2 * far + 30 + 3300 / self._countdown.pace) / max(1, min(pairs, len(members)))
        self.digging.hurry = hauling > self._time - self._store_to_exit()
        scouting = 3 * chart.unknown / len(members)
        self.scouting.hurry = scouting > self._time
        self.scouting.seek_exit = chart.exit is None and 1.5 * scouting > self._time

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
        others = (m for m in self._members if m is not member and m.task is not Task.LEAVE and chart.regions[m.cell] is region)
        return len(list(islice(others, keep))) == keep

    def wants_tools(self, member: Member) -> bool:
        if member.late or self._claims is None:
            return False
        reach = self._time - self._store_to_exit() - 12
        if self.digging.unclaimed and self.digging.first(reach):
            return True
        return member.hauler and self._hidden * HIDDEN_W >= 1 + len(self._shelf.holders) and reach > 30 and len(self._chart.home.frontier) > len(self._claims.probes)

    def plan(self, member: Member) -> Thinking:
        job = yield from (self._with_tools(member) if member.laden else self._without(member))
        return job

    def _with_tools(self, member: Member) -> Thinking:
        chart = self._chart
        if fed_up(member):
            self._claims.book(member, [])
            return self._to_store(member, Task.RETURN, self._dice.randrange(5 * member.setbacks))
        if member.uses and not member.late:
            job = None
            if not member.outbound:
                job = yield from self.scouting.plan(member, BEHIND, behind=True)
                if not job and not self._scouts:
                    job = yield from self.scouting.plan(member, GLEAN)
            job = job or (yield from self.digging.plan(member, self._time - self._store_to_exit() - 4))
            job = job or (yield from self.scouting.plan(member))
            if job:
                return job
        self._claims.book(member, [])
        if member.standoffs % 4 == 3 and (job := (yield from self.scouting.plan(member))):
            return job
        return self._to_store(member, Task.RETURN)

    def _without(self, member: Member) -> Thinking:
        chart = self._chart
        way_out = member.cell in chart.to_exit.cost
        stuck = member.standoffs % 4 == 3
        if member.late and way_out and not stuck:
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
        crowded = region is chart.home and len(region.frontier) < PER_SCOUT * len(self._claims.probes)
        if job := (yield from self.scouting.plan(member, 15 if crowded else inf)):
            return job
        if way_out and self.may_leave(member):
            return self._to_exit(member)
        if not way_out and (region is not chart.home or self._no_tools) and self._dice.random() < 0.1:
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
