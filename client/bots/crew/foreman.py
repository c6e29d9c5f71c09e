"""Gives a miner its next job. Each list of choices reads from the most urgent down."""

from collections.abc import Generator
from itertools import islice
from math import inf
from random import Random

from diamondmine.client.bots.crew.beeline import beeline
from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.deadline import Deadline
from diamondmine.client.bots.crew.digging import Digging
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.rota import CROWDED_OUT, Rota
from diamondmine.client.bots.crew.scouting import Scouting
from diamondmine.client.bots.crew.shelf import Shelf
from diamondmine.client.bots.crew.standby import Standby
from diamondmine.client.bots.crew.strangers import Strangers
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.crew.veins import Veins

# The highest scouting score that a miner with tools stops for: between the diamonds of a trip,
GLEAN = 4.0
# ... while scouting lags, for each step to a diamond within GRAB steps, or with none so near,
EXPLORE_EACH, EXPLORE_EACH_IN_A_HURRY = 1.0, 0.7
GRAB, GRAB_IN_A_HURRY = 22.0, 50.0
EXPLORE = 35.0
# ... and with no diamond to go for.
LONG_WAIT = 85.0
PUSHY = 30.0
ROAM = 100.0
# The diamonds that must be expected for it to pay to scout with tools: when it lags, and when not.
PROSPECTS = 1.0
PROSPECTS_WITH_SCOUTS = 4.0
# With fewer frontier cells than this for each scout at work, one more goes only so far for one.
CELLS_A_SCOUT = 1.5
SHORT_WALK = 24.0
# The chance, at each rest, that a miner who is shut in looks whether a stranger has dug it out.
RESTLESS = 0.05
# After so many tries that strangers have thwarted, a miner rests in the store, for up to so long.
SULKS, LONGEST_SULK = 3, 100
# No trip to look for diamonds is worth beginning with fewer steps.
LEAST_PROSPECTING = 30


class Foreman:
    def __init__(
        self,
        members: dict[int, Member],
        chart: Chart,
        claims: Claims,
        countdown: Countdown,
        shelf: Shelf,
        traffic: Traffic,
        strangers: Strangers,
        veins: Veins,
        dice: Random,
        deadline: Deadline,
    ) -> None:
        self._members = members
        self._chart = chart
        self._claims = claims
        self._countdown = countdown
        self._traffic = traffic
        self._strangers = strangers
        self._dice = dice
        self._deadline = deadline
        self.outlook = outlook = Outlook(chart, claims, countdown, shelf, veins, deadline)
        self._scouting = Scouting(chart, claims, traffic, outlook)
        self._digging = Digging(chart, claims, traffic, veins, outlook, deadline)
        self._standby = Standby(chart, claims, shelf, traffic, veins)
        self.rota = Rota(members.values(), chart, claims, shelf, strangers, outlook, deadline)

    def plan(self, member: Member) -> Thinking:
        return self._with_tools(member) if member.laden else self._without_tools(member)

    def wants_tools(self, member: Member) -> bool:
        """Tools are taken only for a purpose, or they would be taken and returned for ever."""
        outlook, digging = self.outlook, self._digging
        if member.late or self.rota.gives_up(member):
            return False
        if digging.unclaimed and digging.first(member) is not None:
            return True
        if not member.duty.hauler or self._deadline.reach(member) < LEAST_PROSPECTING:
            return False
        enough = PROSPECTS if outlook.scouting_lags else PROSPECTS_WITH_SCOUTS
        if outlook.hidden >= enough and len(self._chart.home.frontier) > len(self._claims.probes):
            return True
        return not self._strangers.met and self._standby.door(member, with_tools=True) is not None

    def _with_tools(self, member: Member) -> Thinking:
        if member.uses and not (member.late or member.fed_up or self.rota.gives_up(member)):
            job = yield from self._mine(member)
            if job := job or (yield from self._roam(member)):
                return job
        self._claims.book(member, [])
        if job := (yield from self._another_way(member)):
            return job
        pause = self._dice.randrange(5 * member.setbacks) if member.fed_up else 0
        return self._to_store(member, Task.RETURN, pause)

    def _mine(self, member: Member) -> Thinking:
        digging = self._digging
        if not (member.duty.outbound and member.trip):
            near, limit = None, -inf if member.cell == self._chart.store else GLEAN
            if self.outlook.scouting_lags:
                # It scouts like the rest, and mines what it comes across.
                hurry = self.outlook.hurry_scouting
                near = digging.nearest(member, GRAB_IN_A_HURRY if hurry else GRAB)
                each = EXPLORE_EACH_IN_A_HURRY if hurry else EXPLORE_EACH
                limit = each * near[0] if near else EXPLORE
                self._claims.book(member, [])
            if job := (yield from self._scouting.plan(member, limit)):
                return job
            if near and near[1] in self._chart.home.diamonds:
                self._claims.book(member, [near[1]])
            else:
                digging.book(member, self._countdown.step)
        if not member.trip:
            return None
        member.duty.outbound = True
        return (yield from digging.head_for(member, member.trip[0]))

    def _roam(self, member: Member) -> Thinking:
        """What a miner with sound tools does when it has no diamond to go for."""
        outlook = self.outlook
        if outlook.scouting_lags or not self.rota.scouts or outlook.hidden >= 0.5:
            anywhere = outlook.scouting_lags or member.cell == self._chart.store
            if job := (yield from self._scouting.plan(member, inf if anywhere else ROAM)):
                return job
        pushy = outlook.hidden >= 0.5 and self.rota.scouts
        if pushy and (job := (yield from self._scouting.plan(member, PUSHY, pushy=True))):
            return job
        if self._digging.unclaimed or self._strangers.met:
            return None
        return (yield from self._standby.plan(member))

    def _without_tools(self, member: Member) -> Thinking:
        for choose in (
            self._another_way,
            self._get_out,
            self._sulk,
            self._fetch,
            self._beeline,
            self._scout,
            self._stand_by,
            self._knock_off,
            self._see_if_dug_out,
        ):
            found = choose(member)
            if job := (yield from found) if isinstance(found, Generator) else found:
                return job
        # In a large crew each looks for work less often, or the idle would do all the thinking.
        return self._to_store(member, Task.REST, 4 + len(self._members) // 8)

    def _get_out(self, member: Member) -> Job | None:
        must = member.late or self.rota.thwarted(member) > CROWDED_OUT
        return self._knock_off(member) if must else None

    def _knock_off(self, member: Member) -> Job | None:
        if member.cell not in self._chart.to_exit.cost or not self.rota.may_leave(member):
            return None
        route = self._chart.to_exit.route(member.cell)
        return Job(Task.LEAVE, route, target=route.pop())

    def _sulk(self, member: Member) -> Job | None:
        is_away = self._chart.to_store.cost.get(member.cell)
        if is_away and self.rota.thwarted(member) > SULKS and member.setbacks > 1:
            return self._to_store(member, Task.REST, self._dice.randrange(LONGEST_SULK))
        return None

    def _stand_by(self, member: Member) -> Thinking | None:
        can = member.cell in self._chart.to_store.cost and not self._strangers.met
        return self._standby.plan(member) if can else None

    def _see_if_dug_out(self, member: Member) -> Thinking | None:
        chart = self._chart
        can_dig = member.cell in chart.to_store.cost and not self.outlook.no_tools
        if member.cell in chart.to_exit.cost or (can_dig and not self.rota.gives_up(member)):
            return None
        return self._look_at_a_diamond(member) if self._dice.random() < RESTLESS else None

    def _another_way(self, member: Member) -> Thinking:
        """Every fourth standoff it looks for a way round: unseen, or since dug by a stranger."""
        if member.standoffs % 4 != 3 or member.cell == self._chart.store:
            return None
        if self._dice.random() < 0.5:
            return (yield from self._look_at_a_diamond(member))
        return (yield from self._scouting.plan(member))

    def _fetch(self, member: Member) -> Thinking:
        """While its tools are being mended, a hauler scouts as far as it can and still be back."""
        is_hauler = member.duty.hauler and member.cell in self._chart.to_store.cost
        if not is_hauler or member.late or self.rota.gives_up(member):
            return None
        spare = (member.duty.tools_due - self._countdown.ms) / self._countdown.pace
        limit = (spare - self._chart.to_store.cost[member.cell]) / 2
        worth_it = self.outlook.scouting_lags or spare > LONG_WAIT
        if limit > 0 and worth_it and (job := (yield from self._scouting.plan(member, limit))):
            return job
        return self._to_store(member, Task.FETCH)

    def _beeline(self, member: Member) -> Job | None:
        chart = self._chart
        if member.standoffs or not chart.regions[member.cell].frontier:
            return None
        if (
            not member.late
            and member in self.rota.seekers
            and member.cell not in chart.to_store.cost
        ):
            job = beeline(chart, member, chart.store)
            rival = self._claims.probes.get(job.target) if job and job.target else None
            return None if job and rival and len(rival.route) <= len(job.route) else job
        # One who seems too far from the exit, and has no tools, loses little by trying.
        leaving = member.late or (member.stays and self._deadline.must_leave)
        if leaving and chart.exit is not None and member.cell not in chart.to_exit.cost:
            return beeline(chart, member, chart.exit)
        return None

    def _scout(self, member: Member) -> Thinking:
        region = self._chart.regions[member.cell]
        scarce = len(region.frontier) < CELLS_A_SCOUT * len(self._claims.probes)
        crowded = scarce and region is self._chart.home
        return self._scouting.plan(member, SHORT_WALK if crowded else inf)

    def _look_at_a_diamond(self, member: Member) -> Thinking:
        diamonds = self._chart.regions[member.cell].diamonds
        if not diamonds:
            return None
        diamond = next(islice(diamonds, self._dice.randrange(len(diamonds)), None))
        return (yield from self._digging.head_for(member, diamond))

    def _to_store(self, member: Member, task: Task, pause: int = 0) -> Job:
        if member.cell not in self._chart.to_store.cost:
            return Job(Task.REST, pause=4)
        return Job(task, self._chart.to_store.route(member.cell), pause=pause)
