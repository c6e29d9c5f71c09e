"""The crew as a strategy: it turns replies into knowledge, and jobs into actions."""

from collections.abc import Mapping

from diamondmine.client.bots.crew.chart import DIAMOND, FLOOR, KIND, UNKNOWN, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.foreman import Foreman
from diamondmine.client.bots.crew.member import Job, Member, Task
from diamondmine.client.bots.crew.shelf import Shelf
from diamondmine.client.bots.crew.strangers import Strangers
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.dice import dice_for
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import (
    EXIT,
    FACINGS,
    LEFT,
    LOOK,
    MAX_MENDING_MS,
    MINE,
    MOVE,
    RIGHT,
    WAIT,
    Action,
)
from diamondmine.protocol.replies import Briefing, Percept

REVIEW_STEPS = 4
DUE_MS = 2844.157
VEIN = 0.4
_FACING = {name: index for index, name in enumerate(FACINGS)}


class Crew(Strategy):
    def __init__(self, briefings: Mapping[int, Briefing]) -> None:
        super().__init__(briefings)
        first = next(iter(briefings.values()))
        x, y = first["store"]
        self._chart = chart = Chart(first["width"], first["height"], (x, y))
        self._members = {
            player: Member(rank, chart.cell(b["x"], b["y"]), _FACING[b["facing"]], b["ms_left"])
            for rank, (player, b) in enumerate(briefings.items())
        }
        dice = dice_for(briefings.values())
        self._claims = Claims()
        self._countdown = Countdown(first)
        self._shelf = Shelf(self._countdown)
        self._traffic = Traffic(chart, self._claims)
        self._strangers = Strangers(chart, self._claims, self._traffic, dice)
        self._foreman = Foreman(self._members.values(), chart, self._claims, self._countdown, self._shelf, self._traffic, self._strangers, dice)
        for member in self._members.values():
            chart.learn(member.cell, FLOOR)
            self._traffic.enter(member)
        self._until_review = 0
        self._effort = 0
        self._said: dict[int, str] = {}

    def decide(self, player: int) -> Action:
        member, chart = self._members[player], self._chart
        self._until_review -= 1
        if self._until_review <= 0:
            self._until_review = REVIEW_STEPS * len(self._members)
            self._strangers.forget(self._countdown.step)
            self._foreman.review()
        self._effort = chart.to_exit.repair(chart.to_store.repair(min(self._effort + 8, 1000)))
        action = None
        # A plan can fall through at once, and so can the next, but not for ever.
        for _ in range(4):
            if (action := self._act(member)) is not None:
                break
        member.doing = action = action or WAIT
        if action is MOVE:
            ahead = member.cell + chart.steps[member.facing]
            self._strangers.entering[member] = ahead
            member.behind_mate = ahead in self._traffic.at
        return action

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        self.percepts[player] = percept
        member, chart = self._members[player], self._chart
        self._countdown.hear(member, percept)
        member.doing = None
        ahead = member.cell + chart.steps[member.facing]
        member.facing = _FACING[percept["facing"]]
        member.hammer, member.chisel = percept["hammer"], percept["chisel"]
        if action is MOVE:
            del self._strangers.entering[member]
        if "ahead" in percept:
            self._learn(member, ahead, KIND[percept["ahead"]])
            if action is MOVE and percept["ahead"] == "miner":
                self._strangers.bumped(member, ahead)
        elif action is MOVE:
            self._learn(member, ahead, FLOOR)
            self._traffic.moved(member, ahead)
        elif action is MINE:
            self._learn(member, ahead, DIAMOND)
            self._learn(member, ahead, FLOOR)
            member.outbound = False
            if chart.around(ahead, DIAMOND):
                member.planned_at = -1
            if not member.uses:
                self._claims.assign(member, None)
        if "stock" in percept:
            self._shelf.hear(member, percept["stock"])

    def part(self, player: int) -> None:
        super().part(player)
        member = self._members.pop(player)
        self._strangers.entering.pop(member, None)
        self._traffic.step_aside(member, None)
        self._traffic.vacate(member)
        self._claims.assign(member, None)
        self._claims.book(member, [])
        self._shelf.part(member)

    def say(self, player: int) -> str | None:
        member = self._members[player]
        words = "giving way" if member.aside else member.job.task.value if member.job else None
        if words is None or words == self._said.get(player):
            return None
        self._said[player] = words
        return words

    def _learn(self, member: Member, cell: int, kind: int) -> None:
        was = self._chart.grid[cell]
        if was == kind or was == FLOOR:
            return
        self._chart.learn(cell, kind)
        member.setbacks = member.standoffs = 0
        if was == UNKNOWN:
            self._foreman.digging.found(cell, kind)
        elif was == DIAMOND:
            self._claims.release(cell)

    def _act(self, member: Member) -> Action | None:
        """The member's next action, or None if its plan has just changed."""
        if member.aside and self._traffic.still_aside(member, member.aside):
            return self._walk(member) if member.aside.route else WAIT
        job = member.job
        if job is None or self._stale(job):
            if job:
                self._claims.assign(member, None)
            if member.cell == self._chart.store and (action := self._at_counter(member)):
                return action
            member.thinking = member.thinking or self._foreman.plan(member)
            try:
                next(member.thinking)
                return WAIT
            except StopIteration as done:
                job = done.value
            self._claims.assign(member, job)
            if job is None:
                return WAIT
        if job.route:
            if (member.uses or not member.laden) and not member.late and self._chart.grid[member.cell + self._chart.steps[member.facing]] == UNKNOWN:
                return MINE if member.uses > 1 else LOOK
            if member.laden:
                self._traffic.clear_ahead(member)
            return self._walk(member)
        return self._work(member, job)

    def _stale(self, job: Job) -> bool:
        if job.target is None or job.task is Task.LEAVE:
            return False
        if job.task is Task.DIG or job.task is Task.STAND_BY:
            return self._chart.grid[job.target] != DIAMOND
        if self._chart.grid[job.target] == UNKNOWN and self._claims.probes.get(job.target) is job:
            return False
        job.effort -= 50
        return job.effort <= 0 or not job.route

    def _at_counter(self, member: Member) -> Action | None:
        shelf = self._shelf
        if member.uses:
            return None
        if member.laden:
            if member.hammer == 0 or member.chisel == 0:
                member.tools_due = self._countdown.ms + DUE_MS
            return shelf.take(member) or shelf.hand_in(member)
        if shelf.free_pairs > 0 and self._foreman.wants_tools(member):
            return shelf.take(member)
        if self._countdown.ms > member.tools_due + MAX_MENDING_MS and shelf.free_pairs <= 0 and self._strangers.met:
            member.tools_due = self._countdown.ms + 2 * MAX_MENDING_MS
        return None

    def _walk(self, member: Member) -> Action | None:
        traffic, cell = self._traffic, member.route[0]
        if cell in traffic.at:
            if traffic.meet(member, traffic.at[cell]):
                return None
        elif member.bumps > 1 and self._strangers.meet(member, self._countdown.step):
            return None
        turn = self._turn(member, cell)
        if turn is None and member.cell == self._chart.store and traffic.oncoming(member):
            return WAIT
        return turn or MOVE

    def _work(self, member: Member, job: Job) -> Action | None:
        if job.target is None or job.task is Task.STAND_BY:
            if job.pause:
                job.pause -= 1
                return WAIT
            self._claims.assign(member, None)
            if member.cell != self._chart.store:
                return None
            was_fed_up, member.setbacks = member.setbacks >= 6, 0
            if member.laden and not was_fed_up:
                if member.hammer == 0 or member.chisel == 0:
                    member.tools_due = self._countdown.ms + DUE_MS
                return self._shelf.hand_in(member)
            return self._at_counter(member) or WAIT
        if turn := self._turn(member, job.target):
            return turn
        if job.task is Task.LEAVE:
            if self._foreman.may_leave(member):
                return EXIT
            self._claims.assign(member, None)
            return None
        if job.task is Task.DIG:
            if member.uses:
                return MINE
            self._claims.assign(member, None)
            return LOOK
        if member.uses and member.cell in self._chart.dug and self._foreman.digging.vein > VEIN:
            return MINE
        return MOVE

    def _turn(self, member: Member, cell: int) -> Action | None:
        chart = self._chart
        quarters = (chart.steps.index(cell - member.cell) - member.facing) % 4
        if quarters == 2 and chart.grid[member.cell + chart.steps[member.facing - 1]] == UNKNOWN:
            return LEFT
        return (None, RIGHT, RIGHT, LEFT)[quarters]
