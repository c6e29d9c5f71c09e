"""The crew at the store's counter: it takes tools in pairs, and never waits holding one."""

from diamondmine.client.bots.crew.countdown import Countdown
from diamondmine.client.bots.crew.member import Member
from diamondmine.protocol import actions
from diamondmine.protocol.actions import MAX_MENDING_MS, Action
from diamondmine.protocol.replies import Stock

# The later of two mendings takes two thirds of the longest, on average.
MENDING_MS = 2 * MAX_MENDING_MS // 3


class Shelf:
    def __init__(self, countdown: Countdown) -> None:
        self._countdown = countdown
        self.visited = False
        # The most pairs of tools that are known to exist.
        self.pairs = 0
        self.holders: dict[Member, None] = {}
        self._hammers = self._chisels = 0
        self._taking: set[Member] = set()
        # The step by which each pair that was handed in broken is likely to be mended.
        self._mended: list[int] = []
        # The step and the time of the last look at the shelf, and of the last pair there or held.
        self._last_look = self._last_pair = (0, 0.0)

    def hear(self, member: Member, stock: Stock) -> None:
        """Takes in a reply from inside the store."""
        self._hammers, self._chisels = stock["hammers"], stock["chisels"]
        if member.laden:
            self.holders[member] = None
        else:
            self.holders.pop(member, None)
        if member.uses or not member.laden:
            self._taking.discard(member)
        on_shelf = min(self._hammers, self._chisels)
        self.pairs = max(self.pairs, on_shelf, len(self.holders))
        if on_shelf or self.holders or not self.visited:
            self._last_pair = self._countdown.step, self._countdown.ms
        self._last_look = self._countdown.step, self._countdown.ms
        self.visited = True

    def part(self, member: Member) -> None:
        self._taking.discard(member)
        if member in self.holders:
            del self.holders[member]
            self._last_pair = self._countdown.step, self._countdown.ms

    def bare_for(self, steps: int) -> bool:
        """Whether it was seen to have no pair for this long, and for longer than any mending."""
        (step, ms), (last_step, last_ms) = self._last_pair, self._last_look
        return last_step - step > steps and last_ms - ms > 1.2 * MAX_MENDING_MS

    @property
    def free_pairs(self) -> int:
        """Those on the shelf that no mate is in the middle of taking."""
        hammers = self._hammers - sum(member.hammer is None for member in self._taking)
        return min(hammers, self._chisels - len(self._taking))

    @property
    def mending_steps(self) -> int:
        return int(MENDING_MS / self._countdown.pace)

    def steps_until(self, place: int) -> int:
        """Guesses when there will be a pair for a miner who has so many ahead of it."""
        newer = self.pairs - len(self.holders) - place
        if not self.visited or place < self.free_pairs or newer > len(self._mended):
            return 0
        if newer <= 0:
            return 2 * self.mending_steps
        return max(self._mended[-newer] - self._countdown.step, 0)

    def take(self, member: Member) -> Action | None:
        """Returns the next step towards holding a pair, or None if that cannot be had now."""
        if member.laden:
            can_finish = member in self._taking and self._chisels
            return actions.TAKE_CHISEL if can_finish else None
        self._taking.discard(member)
        if self.free_pairs <= 0:
            return None
        self._taking.add(member)
        return actions.TAKE_HAMMER

    def hand_in(self, member: Member) -> Action:
        self._taking.discard(member)
        if member.hammer is not None:
            member.has_downed_tools = member.uses > 0
        if member.hammer == 0:
            self._mended.append(self._countdown.step + self.mending_steps)
        return actions.RETURN_CHISEL if member.hammer is None else actions.RETURN_HAMMER
