"""Waiting near a diamond that may hide more than the mate who has claimed it can carry away."""

from itertools import islice

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.member import Job, Member, Task, Thinking
from diamondmine.client.bots.crew.search import Search
from diamondmine.client.bots.crew.shelf import Shelf
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.crew.veins import Veins
from diamondmine.client.bots.foresight.odds import DIAMOND, UNKNOWN

# By how many diamonds a trip must seem to exceed its tools, to be worth more tools or a scout.
OVERFLOW_FOR_TOOLS = -1.0
OVERFLOW_FOR_A_SCOUT = -2.0
POST_CELLS = 200
MOST_POSTS = 8


class Standby:
    def __init__(
        self, chart: Chart, claims: Claims, shelf: Shelf, traffic: Traffic, veins: Veins
    ) -> None:
        self._chart = chart
        self._claims = claims
        self._shelf = shelf
        self._traffic = traffic
        self._veins = veins

    def door(self, member: Member, with_tools: bool) -> int | None:
        """The nearest such diamond that nobody stands by yet."""
        chart, worth = self._chart, self._veins.worth
        if member.setbacks > 2 or len(self._claims.posts) >= MOST_POSTS:
            return None
        overflow = OVERFLOW_FOR_TOOLS if with_tools else OVERFLOW_FOR_A_SCOUT
        doors = []
        for holder in self._shelf.holders:
            trip = holder.trip
            if self._claims.posts.keys().isdisjoint(trip) and (
                sum(map(worth, trip)) > holder.uses + overflow
            ):
                doors += [d for d in trip if chart.around(d, UNKNOWN) or worth(d) > 1][-1:]
        return min(doors, key=lambda door: chart.blocks(door, member.cell), default=None)

    def plan(self, member: Member) -> Thinking:
        """Go to the free cell that is nearest to that diamond without being on the way to it."""
        chart, traffic = self._chart, self._traffic
        door = self.door(member, member.laden)
        if door is None or (stand := chart.to_store.beside(door)) is None:
            return None
        lane = {stand, *chart.to_store.route(stand), *self._claims.diamonds[door].route}
        for _, post, _ in islice(Search(chart, stand, 0, {}), POST_CELLS):
            free = post not in lane and traffic.at.get(post, member) is member
            if free and not chart.around(post, DIAMOND):
                job = Job(Task.STAND_BY, target=door, pause=10)
                return (yield from traffic.walk_to(member, (post,), job))
        return None
