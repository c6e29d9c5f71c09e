"""The crew as a strategy: it turns replies into knowledge, and jobs into actions."""

from collections.abc import Mapping
from heapq import nsmallest
from typing import Any

from diamondmine.client.bots.charting.chart import KIND, Chart
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.facts import crew_facts
from diamondmine.client.bots.crew.foreman import RESTLESS, WAIT_STEPS, Foreman
from diamondmine.client.bots.crew.member import Job, Member, Task
from diamondmine.client.bots.crew.muster import Muster
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.prices import Facts, Network, fitted_network
from diamondmine.client.bots.crew.sketch import Sketch
from diamondmine.client.bots.crew.strangers import Strangers
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.foresight.odds import DIAMOND, FLOOR, UNKNOWN
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import EXIT, FACINGS, LEFT, LOOK, MINE, MOVE, RIGHT, WAIT, Action
from diamondmine.protocol.chance import stream_for
from diamondmine.protocol.replies import Briefing, Percept

# The crew reviews its outlook every so many steps, and so many actions more.
REVIEW_STEPS = 3
REVIEW_ACTIONS = 8
# It does so this many actions sooner for each pair of tools that is handed in.
HAND_IN_ACTIONS = 32
# The cells of repairs to the ways home and out that each action pays for.
REPAIR_CELLS = 8
MOST_REPAIR_CELLS = 1000
# The mates that a miner keeps an eye on.
NEIGHBOURS = 2
# In a hurry, a miner stops to look at a cell only for these odds.
LIKELY_EXIT = 0.005
LIKELY_DIAMOND = 0.2
# Plans fall through, and so may the next. After so many in one step the miner waits.
TRIES = 4

_FACING = {name: index for index, name in enumerate(FACINGS)}


class Crew(Strategy):
    """Mines what it can, and gets out in time."""

    must_leave = True

    def __init__(
        self,
        briefings: Mapping[int, Briefing],
        draw_routes: bool = False,
        network: Network | None = None,
    ) -> None:
        super().__init__(briefings)
        first = next(iter(briefings.values()))
        x, y = first["store"]
        self.chart = chart = Chart(first["width"], first["height"], (x, y))
        self.members = members = {
            player: Member(rank, chart.cell(b["x"], b["y"]), _FACING[b["facing"]], b["ms_left"])
            for rank, (player, b) in enumerate(briefings.items())
        }
        for member in members.values():
            chart.learn(member.cell, FLOOR)
        dice = stream_for(briefings.values())
        self.outlook = outlook = Outlook(members.values(), chart, Countdown(first), self.must_leave)
        self._countdown, self._shelf = outlook.countdown, outlook.shelf
        self._way_out = outlook.way_out
        self._traffic = Traffic(chart)
        self._foreman = Foreman(outlook, self._traffic, self.pick, dice)
        self._strangers = Strangers(chart, self._traffic, dice)
        self._muster = Muster(chart, dice)
        for member in members.values():
            self._traffic.enter(member, member.cell)
            member.came_from = self._ahead(member)
        self._network = network or fitted_network()
        self._actions = self._next_review = self._repairs = 0
        self._said: dict[int, str] = {}
        self._sketches = {p: Sketch(chart, m) for p, m in members.items()} if draw_routes else {}

    def decide(self, player: int) -> Action:
        member = self.members[player]
        self._keep_up(member)
        member.job.steps -= 1
        for _ in range(TRIES):
            if (action := self._act(member)) is not None:
                break
        if action is MOVE or action is MINE:
            self._strangers.expect(member, action, self._ahead(member))
        return action or WAIT

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        super().hear(player, action, percept)
        member = self.members[player]
        ahead, seen = self._ahead(member), percept.get("ahead")
        self._countdown.hear(member, percept)
        member.facing, member.diamonds = _FACING[percept["facing"]], percept["diamonds"]
        member.hammer, member.chisel = hammer, chisel = percept["hammer"], percept["chisel"]
        member.laden = hammer is not None or chisel is not None
        member.uses = min(hammer or 0, chisel or 0)
        self._strangers.hear(member, action, ahead, seen)
        if seen:
            self._learn(member, ahead, KIND[seen])
        elif action is MOVE:
            self._learn(member, ahead, FLOOR)
            member.came_from = member.cell
            self._traffic.enter(member, ahead)
        elif action is MINE:
            self._learn(member, ahead, DIAMOND)
            self._learn(member, ahead, FLOOR)
        if "stock" in percept:
            self._shelf.hear(member, percept["stock"])
            if action is Action.RETURN_CHISEL:
                self._next_review -= HAND_IN_ACTIONS

    def part(self, player: int) -> None:
        super().part(player)
        member = self.members.pop(player)
        self._strangers.part(member)
        self._traffic.vacate(member)
        self._traffic.assign(member)
        self._shelf.part(member)
        self._muster.jostled = 0

    def say(self, player: int) -> str | None:
        words = self.members[player].job.task.value
        if words == self._said.get(player):
            return None
        self._said[player] = words
        return words

    def draw(self, player: int) -> Mapping[str, Any] | None:
        return self._sketches[player].changes() if self._sketches else None

    def pick(self, prices: list[float], situation: Facts, offers: list[Facts]) -> int:
        """Returns the index of the offer to take. Fitting tries others too."""
        corrections = self._network.corrections(situation, offers)
        corrected = [price + more for price, more in zip(prices, corrections, strict=True)]
        return corrected.index(min(corrected))

    def _keep_up(self, member: Member) -> None:
        """Does the crew's own chores, spread so that each action bears the same share of them."""
        chart, outlook, members = self.chart, self.outlook, self.members.values()
        self._actions += 1
        effort = min(self._repairs + REPAIR_CELLS, MOST_REPAIR_CELLS)
        self._repairs = chart.to_exit.repair(chart.to_store.repair(effort))
        if self._actions >= self._next_review:
            actions = REVIEW_STEPS * len(members) + REVIEW_ACTIONS
            self._next_review = self._actions + actions
            self._strangers.forget(self._countdown.step)
            self._muster.review(members, actions // len(members))
            outlook.review()
            self._foreman.facts = crew_facts(outlook)
        if member.steps % (8 + len(members)) == 0:
            blocks = {m: chart.blocks(m.cell, member.cell) for m in members if m is not member}
            member.neighbours = nsmallest(NEIGHBOURS, blocks, blocks.__getitem__)
        if self._way_out.is_late(member) != member.late:
            member.late = not member.late
            self._traffic.assign(member)

    def _learn(self, member: Member, cell: int, kind: int) -> None:
        if self.chart.learn(cell, kind):
            member.setbacks = member.wavered = self._muster.jostled = 0

    def _act(self, member: Member) -> Action | None:
        """Returns the member's next action, or None if its plan has just changed."""
        if self._muster.calls(member):
            return self._regroup(member)
        if self._foreman.is_over(member):
            self._traffic.assign(member, self._foreman.next_job(member))
        job = member.job
        if not job.route:
            return self._work(member, job)
        if self._is_worth_a_look(member, self._ahead(member)):
            return MINE if member.uses > 1 else LOOK
        if self._way_out.waits_for(member, self._shelf.holders):
            return self._turn(member, job.route[0]) or WAIT
        if mate := self._traffic.at.get(job.route[0]):
            self._traffic.meet(member, mate)
        elif member.bumps > 1:
            self.outlook.strangers = True
            self._strangers.meet(member, self._countdown.step)
        if member.job is not job:
            return None
        # Only the store has room to wait for a mate, and in a large maze one is always coming.
        may_wait = member.cell == self.chart.store and not self._way_out.is_large
        must_wait = may_wait and self._traffic.oncoming(member)
        return self._turn(member, job.route[0]) or (WAIT if must_wait else MOVE)

    def _is_worth_a_look(self, member: Member, cell: int) -> bool:
        """Whether to stop for a cell that it faces. That is one step now, and three later."""
        if self.chart.grid[cell] != UNKNOWN or member.late or (member.laden and not member.uses):
            return False
        odds = self.chart.odds(cell)
        may_be_exit = self._way_out.seeks_exit and odds.exit > LIKELY_EXIT
        return not self.outlook.hurry or may_be_exit or odds.diamond > LIKELY_DIAMOND

    def _work(self, member: Member, job: Job) -> Action | None:
        """Returns what the member does at the end of its route."""
        if job.task is Task.REST or job.task is Task.GIVE_WAY:
            # It does not sit out a long standoff with tools, or keep them when it has to leave.
            is_done = member.laden and (member.setbacks > RESTLESS or member.late)
            in_store = member.cell == self.chart.store
            return self._shelf.hand_in(member) if is_done and in_store else WAIT
        if job.target == self.chart.store:
            return self._at_counter(member, job)
        if turn := self._turn(member, job.target):
            return turn
        if job.kind == UNKNOWN:
            # Either tells what is there, and the right one saves a step.
            odds = self.chart.odds(job.target)
            is_digging = member.uses and job.task is Task.SCOUT
            return MINE if is_digging and odds.diamond > 0.4 * (1 - odds.rock) else MOVE
        if job.task is Task.DIG:
            job.steps = 0
            return MINE if member.uses else LOOK
        return EXIT

    def _at_counter(self, member: Member, job: Job) -> Action | None:
        if job.task is Task.RETURN and member.laden:
            job.steps = max(job.steps, 1)
            return self._shelf.hand_in(member)
        if job.task is Task.FETCH and not member.uses:
            if action := self._shelf.take(member):
                job.steps = max(job.steps, 1)
                return action
            if not member.laden:
                job.steps = min(job.steps, WAIT_STEPS)
                # It waits facing the door by which it came in.
                return self._turn(member, member.came_from) or WAIT
        self._traffic.assign(member)
        return None

    def _regroup(self, member: Member) -> Action:
        route = self.chart.to_store.route(member.cell)
        self._traffic.assign(member, Job(Task.REST, route))
        member.setbacks = member.waited = 0
        if route:
            return self._turn(member, route[0]) or MOVE
        return self._shelf.hand_in(member) if member.laden else WAIT

    def _ahead(self, member: Member) -> int:
        return member.cell + self.chart.steps[member.facing]

    def _turn(self, member: Member, cell: int) -> Action | None:
        chart = self.chart
        quarters = (chart.steps.index(cell - member.cell) - member.facing) % 4
        # Turning round, it goes by the side that it has not seen.
        if quarters == 2 and chart.grid[member.cell + chart.steps[member.facing - 1]] == UNKNOWN:
            return LEFT
        return (None, RIGHT, RIGHT, LEFT)[quarters]


class Rush(Crew):
    """Mines to the last step, and leaves only when there is no work."""

    must_leave = False
