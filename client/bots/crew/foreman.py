"""Gives a miner its next job: the cheapest offer, once the network has corrected the prices."""

from collections import deque
from collections.abc import Callable
from math import inf
from random import Random

from diamondmine.client.bots.charting.search import Search
from diamondmine.client.bots.crew.facts import miner_facts, offer_facts
from diamondmine.client.bots.crew.member import Job, Member, Offer, Task
from diamondmine.client.bots.crew.offers import Offers
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.prices import Facts
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.foresight.odds import UNKNOWN

# A miner who walks thinks again after so many steps, and one who waits after so many.
WALK_STEPS = 10
WAIT_STEPS = 4
# After so many changes of mind it gets there first, so that it cannot waver for ever.
MOST_WAVERING = 3
# After so many setbacks among strangers a miner tries anything, then leaves if a mate stays, and
# at last leaves even if none does.
RESTLESS = 3
CROWDED_OUT = 8
GIVES_UP = 30
# The chances that a restless miner goes to look at a diamond, and that it rests in the store.
LOOK_CHANCE = 0.15
REST_CHANCE = 0.3

# Returns the index of the offer to take, given the rough prices, the situation and the offers.
Pick = Callable[[list[float], Facts, list[Facts]], int]


class Foreman:
    def __init__(self, outlook: Outlook, traffic: Traffic, pick: Pick, dice: Random) -> None:
        self._chart = outlook.chart
        self._outlook = outlook
        self._traffic = traffic
        self._offers = Offers(outlook, traffic.claims)
        self._pick = pick
        self._dice = dice
        self.facts: Facts = {}

    def is_over(self, member: Member) -> bool:
        """Whether the member's job is done, or is no longer worth doing."""
        job = member.job
        if job.steps < 0:
            return True
        if job.task is Task.GIVE_WAY:
            is_fed_up = self._outlook.strangers and member.setbacks > GIVES_UP
            is_going = job.leader and job.leader.job.task is Task.LEAVE
            return bool(is_fed_up and is_going) or not self._traffic.is_needed(job)
        is_claim = job.task is Task.SCOUT or job.task is Task.DIG
        is_lost = is_claim and self._traffic.claims.get(job.target) is not member
        is_risky = member.late and job.kind == UNKNOWN
        return self._chart.grid[job.target] != job.kind or is_lost or is_risky

    def next_job(self, member: Member) -> Job:
        chart, outlook, search = self._chart, self._outlook, self._traffic.search(member)
        outlook.guesses.refresh()
        offer = self._last_resort(member, search) or self._best_offer(member, search)
        member.wavered += offer.target != member.aim
        member.aim = offer.target
        route, target = self._route(member, offer, search)
        steps = WALK_STEPS
        if target == chart.store and not route:
            steps = WAIT_STEPS
        elif member.wavered > MOST_WAVERING or member.late or not outlook.hurry:
            steps += 3 * len(route)
        if offer.task is Task.REST:
            setbacks = min(member.setbacks, GIVES_UP) if outlook.strangers else member.setbacks
            # In a large crew each looks for work less often, or the idle would do all the thinking.
            steps += len(outlook.members) // 8 + self._dice.randrange(1 + 5 * setbacks)
        return Job(offer.task, route, target, steps, chart.grid[target])

    def _best_offer(self, member: Member, search: Search) -> Offer:
        outlook, offers = self._outlook, self._offers.gather(member, search)
        # The network was not fitted on crowds of that size, and would cost one much time.
        if len(offers) == 1 or outlook.is_crowd:
            return min(offers)
        own = miner_facts(outlook, member)
        facts = list(offer_facts(outlook, member, own, offers))
        return offers[self._pick([offer.price for offer in offers], self.facts | own, facts)]

    def _route(self, member: Member, offer: Offer, search: Search) -> tuple[deque[int], int]:
        """Returns the cells to walk through, and the target at their end."""
        chart, stand, target = self._chart, offer.stand, offer.target
        field = chart.to_exit if offer.task is Task.LEAVE else chart.to_store
        if not stand:
            search = self._traffic.search(member)
            known = field.cost.get(member.cell, inf)
            if gamble := self._outlook.guesses.first_gamble(search, target, known):
                return search.route(gamble[0]), gamble[1]
        if offer.task is Task.LEAVE:
            route = field.route(member.cell)
            return route, route.pop()
        if target == chart.store:
            return field.route(member.cell) if offer.steps else deque(), target
        if member.cell == chart.store and not search.has_reached(stand):
            return deque(reversed([stand, *chart.to_store.route(stand)][:-1])), target
        return search.route(stand), target

    def _last_resort(self, member: Member, search: Search) -> Offer | None:
        """Returns what a miner does whom strangers keep from its work, or who is shut in."""
        chart, offers, dice = self._chart, self._offers, self._dice
        setbacks = member.setbacks if self._outlook.strangers else 0
        if member.laden:
            return offers.known_way(member, Task.RETURN) if setbacks > CROWDED_OUT else None
        has_way_out = member.cell in chart.to_exit.cost
        if has_way_out and setbacks > CROWDED_OUT:
            if setbacks > GIVES_UP or offers.can_be_spared(member, keep=1):
                return offers.known_way(member, Task.LEAVE)
        elif setbacks and member.cell == chart.store:
            member.setbacks = min(setbacks, CROWDED_OUT - 1)
        region = chart.regions[member.cell]
        can_be_dug_out = region is chart.home and not self._outlook.no_tools
        is_shut_in = not (has_way_out or region.frontier or can_be_dug_out)
        may_look = (is_shut_in or setbacks > RESTLESS) and region.diamonds
        if may_look and dice.random() < LOOK_CHANCE / len(self._outlook.members):
            # A stranger may have dug a way.
            diamond = dice.choice(sorted(region.diamonds))
            stands = (each for each in search.cells() if diamond in chart.neighbours(each[1]))
            steps, stand, _ = next(stands)
            return Offer(0, Task.DIG, stand, diamond, steps)
        may_rest = setbacks > RESTLESS and region is chart.home and not member.late
        if may_rest and dice.random() < REST_CHANCE:
            return offers.known_way(member, Task.REST)
        return None
