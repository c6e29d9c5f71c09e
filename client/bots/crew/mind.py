"""The crew as a strategy: it turns replies into knowledge, and jobs into actions."""

from collections.abc import Mapping
from typing import Any

from diamondmine.client.bots.crew.chart import KIND, Chart
from diamondmine.client.bots.crew.claims import Claims
from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.deadline import Deadline
from diamondmine.client.bots.crew.foreman import Foreman
from diamondmine.client.bots.crew.member import Job, Member, Task
from diamondmine.client.bots.crew.muster import Muster
from diamondmine.client.bots.crew.shelf import Shelf
from diamondmine.client.bots.crew.sketch import Sketch
from diamondmine.client.bots.crew.strangers import Strangers
from diamondmine.client.bots.crew.traffic import Traffic
from diamondmine.client.bots.crew.veins import Veins
from diamondmine.client.bots.foresight.odds import DIAMOND, FLOOR, UNKNOWN
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import (
    EXIT,
    FACINGS,
    LEFT,
    LOOK,
    MINE,
    MOVE,
    RETURN_CHISEL,
    RIGHT,
    WAIT,
    Action,
)
from diamondmine.protocol.chance import stream_for
from diamondmine.protocol.replies import Briefing, Percept

# The crew checks the time every so many steps, and the rota at most every so many actions.
REVIEW_STEPS = 4
ROTA_ACTIONS = 16
# The cells that each action pays for: of repairs to the ways home and out, and of second thoughts.
REPAIR_CELLS = 8
RETHINK_CELLS = 50
MOST_REPAIR_CELLS = 1000
SECOND_LOOK_STEPS = 25
# Plans fall through, and so may the next. After so many in one step the miner waits.
TRIES = 4

_FACING = {name: index for index, name in enumerate(FACINGS)}


class Crew(Strategy):
    """Mines what it can, and gets out in time."""

    must_leave = True

    def __init__(self, briefings: Mapping[int, Briefing], draw_routes: bool = False) -> None:
        super().__init__(briefings)
        first = next(iter(briefings.values()))
        x, y = first["store"]
        self._chart = chart = Chart(first["width"], first["height"], (x, y))
        self._members = members = {
            player: Member(rank, chart.cell(b["x"], b["y"]), _FACING[b["facing"]], b["ms_left"])
            for rank, (player, b) in enumerate(briefings.items())
        }
        dice = stream_for(briefings.values())
        self._claims = claims = Claims()
        self._countdown = countdown = Countdown(first)
        self._shelf = shelf = Shelf(countdown)
        self._veins = veins = Veins(chart)
        self._traffic = traffic = Traffic(chart, claims)
        self._strangers = strangers = Strangers(chart, claims, traffic, dice)
        self._foreman = Foreman(
            members,
            chart,
            claims,
            countdown,
            shelf,
            traffic,
            strangers,
            veins,
            dice,
            Deadline(chart, countdown, self.must_leave),
        )
        self._muster = Muster(members.values(), chart, claims, traffic, dice)
        for member in members.values():
            chart.learn(member.cell, FLOOR)
            traffic.enter(member)
        self._actions = self._next_review = self._next_rota = self._repairs = 0
        self._said: dict[int, str] = {}
        self._sketches = {p: Sketch(chart, m) for p, m in members.items()} if draw_routes else {}

    def decide(self, player: int) -> Action:
        member = self._members[player]
        self._keep_up()
        for _ in range(TRIES):
            if (action := self._act(member)) is not None:
                break
        member.doing = action = action or WAIT
        if action is MOVE:
            self._strangers.sent(member, self._ahead(member))
        return action

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        super().hear(player, action, percept)
        member = self._members[player]
        ahead = self._ahead(member)
        self._countdown.hear(member, percept)
        member.doing, member.facing = None, _FACING[percept["facing"]]
        member.hammer, member.chisel = percept["hammer"], percept["chisel"]
        if action is MOVE:
            self._strangers.answered(member, percept.get("ahead") == "miner")
        if "ahead" in percept:
            if percept["ahead"] == "empty":
                self._miss(ahead)
            self._learn(member, ahead, KIND[percept["ahead"]])
        elif action is MOVE:
            self._learn(member, ahead, FLOOR)
            self._traffic.moved(member, ahead)
        elif action is MINE:
            self._learn(member, ahead, DIAMOND)
            self._learn(member, ahead, FLOOR)
            self._veins.dig(ahead)
            member.duty.outbound = False
            self._claims.assign(member, None)
        if "stock" in percept:
            self._shelf.hear(member, percept["stock"])
            if member.trip and not member.uses:
                self._claims.book(member, [])
            if action is RETURN_CHISEL:
                self._next_review = self._next_rota = 0

    def part(self, player: int) -> None:
        super().part(player)
        member = self._members.pop(player)
        self._strangers.answered(member, bumped=False)
        self._traffic.step_aside(member, None)
        self._traffic.vacate(member)
        self._claims.assign(member, None)
        self._claims.book(member, [])
        self._shelf.part(member)
        self._muster.note_progress()

    def say(self, player: int) -> str | None:
        member = self._members[player]
        words = "giving way" if member.aside else member.job.task.value if member.job else None
        if self._muster.calls(member):
            words = "regrouping"
        if words is None or words == self._said.get(player):
            return None
        self._said[player] = words
        return words

    def draw(self, player: int) -> Mapping[str, Any] | None:
        return self._sketches[player].changes() if self._sketches else None

    def _keep_up(self) -> None:
        """The crew's own chores, spread so that each action bears the same share of them."""
        chart, rota = self._chart, self._foreman.rota
        self._actions += 1
        effort = min(self._repairs + REPAIR_CELLS, MOST_REPAIR_CELLS)
        self._repairs = chart.to_exit.repair(chart.to_store.repair(effort))
        if self._actions >= self._next_review:
            self._next_review = self._actions + REVIEW_STEPS * len(self._members)
            self._strangers.forget(self._countdown.step)
            rota.call_out()
            self._muster.review(REVIEW_STEPS)
            if self._actions >= self._next_rota:
                self._next_rota = self._actions + ROTA_ACTIONS
                rota.revise()

    def _miss(self, cell: int) -> None:
        """The cell is empty. If it was a diamond, and no mate is just mining, a rival has it."""
        if self._chart.grid[cell] == DIAMOND:
            mining = (m for m in self._members.values() if m.doing is MINE)
            self._foreman.outlook.rivals |= cell not in map(self._ahead, mining)

    def _learn(self, member: Member, cell: int, kind: int) -> None:
        if not self._chart.learn(cell, kind):
            return
        member.setbacks = member.standoffs = self._strangers.standoffs = 0
        self._muster.note_progress()
        if kind != DIAMOND:
            self._claims.release(cell)

    def _act(self, member: Member) -> Action | None:
        """The member's next action, or None if its plan has just changed."""
        if self._muster.calls(member):
            return self._regroup(member)
        if (aside := member.aside) and self._traffic.still_aside(member, aside):
            if aside.route:
                return self._walk(member)
            # It does not sit out a long standoff with tools that somebody else could use.
            sitting_out = member.cell == self._chart.store and member.standoffs > 3
            return self._shelf.hand_in(member) if sitting_out and member.laden else WAIT
        job = member.job
        if job is None or self._stale(member, job):
            if job:
                self._claims.assign(member, None)
            if member.cell == self._chart.store and (action := self._at_counter(member)):
                member.thinking = None
                return action
            if (job := self._think(member)) is None:
                return WAIT
        if not job.route:
            return self._work(member, job)
        # A cell that it happens to face costs one step now, and at least three later.
        unhurried = not member.late and (member.uses or not member.laden)
        if unhurried and self._chart.grid[self._ahead(member)] == UNKNOWN:
            return MINE if member.uses > 1 else LOOK
        if member.urgent:
            self._traffic.clear_ahead(member)
        return self._walk(member)

    def _regroup(self, member: Member) -> Action:
        if member.cell == self._chart.store:
            return self._shelf.hand_in(member) if member.laden else WAIT
        return self._turn(member, self._chart.to_store.onward(member.cell)) or MOVE

    def _think(self, member: Member) -> Job | None:
        member.thinking = member.thinking or self._foreman.plan(member)
        try:
            next(member.thinking)
        except StopIteration as done:
            self._claims.assign(member, done.value)
        return member.job

    def _stale(self, member: Member, job: Job) -> bool:
        if job.task is Task.RETURN and member.uses and job.route:
            # On the way home it may pass diamonds that it could not see from afar.
            return member.steps % SECOND_LOOK_STEPS == 0
        if job.target is None or job.task is Task.LEAVE:
            return False
        if job.task is not Task.SCOUT:
            return job.target not in self._chart.regions[member.cell].diamonds
        if self._chart.grid[job.target] == UNKNOWN and self._claims.probes.get(job.target) is job:
            return False
        # It walks on for as long as thinking again would take: there is work where it is going.
        job.effort -= RETHINK_CELLS
        return job.effort <= 0 or not job.route

    def _at_counter(self, member: Member) -> Action | None:
        shelf = self._shelf
        if member.laden:
            return None if member.uses else shelf.take(member) or shelf.hand_in(member)
        if shelf.free_pairs <= 0:
            if self._strangers.met:
                shelf.put_off(member)
            return None
        return shelf.take(member) if self._foreman.wants_tools(member) else None

    def _walk(self, member: Member) -> Action | None:
        traffic, cell = self._traffic, member.route[0]
        if cell in traffic.at:
            if traffic.meet(member, traffic.at[cell]):
                return None
        elif member.bumps > 1 and self._strangers.meet(member, self._countdown.step):
            return None
        if turn := self._turn(member, cell):
            return turn
        # A move into a mate costs no more than waiting, and the mate may have gone.
        return WAIT if member.cell == self._chart.store and traffic.oncoming(member) else MOVE

    def _work(self, member: Member, job: Job) -> Action | None:
        if job.target is None or job.task is Task.STAND_BY:
            return self._arrive(member, job)
        if turn := self._turn(member, job.target):
            return turn
        if job.task is Task.SCOUT:
            # Either tells what is there, and the right one saves a step.
            odds = self._chart.odds(job.target)
            return MINE if member.uses and 2 * odds.diamond > 1 - odds.rock else MOVE
        if job.task is Task.LEAVE and self._foreman.rota.may_leave(member):
            return EXIT
        self._claims.assign(member, None)
        if job.task is Task.DIG:
            return MINE if member.uses else LOOK
        return None

    def _arrive(self, member: Member, job: Job) -> Action | None:
        if job.pause:
            job.pause -= 1
            return WAIT
        self._claims.assign(member, None)
        if member.cell != self._chart.store:
            return None
        done_with_tools = member.laden and not member.fed_up
        member.setbacks = 0
        if done_with_tools:
            return self._shelf.hand_in(member)
        # It waits facing the door by which it came in.
        return self._at_counter(member) or self._turn(member, member.came_from) or WAIT

    def _ahead(self, member: Member) -> int:
        return member.cell + self._chart.steps[member.facing]

    def _turn(self, member: Member, cell: int) -> Action | None:
        chart = self._chart
        quarters = (chart.steps.index(cell - member.cell) - member.facing) % 4
        # Turning round, it goes by the side that it has not seen.
        if quarters == 2 and chart.grid[member.cell + chart.steps[member.facing - 1]] == UNKNOWN:
            return LEFT
        return (None, RIGHT, RIGHT, LEFT)[quarters]


class Rush(Crew):
    """Mines to the last step, and leaves only when there is no work."""

    must_leave = False
