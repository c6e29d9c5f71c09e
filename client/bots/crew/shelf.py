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
        self._taking: dict[Member, None] = {}
        # The step and the time at which there last was a pair, on the shelf or in a mate's hands.
        self._last_pair = (0, 0.0)

    def hear(self, member: Member, stock: Stock) -> None:
        """A reply from inside the store."""
        self._hammers, self._chisels = stock["hammers"], stock["chisels"]
        if member.laden:
            self.holders[member] = None
        else:
            self.holders.pop(member, None)
        if member.uses or not member.laden:
            self._taking.pop(member, None)
        on_shelf = min(self._hammers, self._chisels)
        self.pairs = max(self.pairs, on_shelf, len(self.holders))
        if on_shelf or self.holders or not self.visited:
            self._last_pair = self._countdown.step, self._countdown.ms
        self.visited = True

    def part(self, member: Member) -> None:
        self._taking.pop(member, None)
        if member in self.holders:
            del self.holders[member]
            self._last_pair = self._countdown.step, self._countdown.ms

    def bare_for(self, steps: int) -> bool:
        """Whether there has been no pair for this long, and for longer than any mending takes."""
        step, ms = self._last_pair
        return (
            self.visited
            and not self.holders
            and not min(self._hammers, self._chisels)
            and self._countdown.step - step > steps
            and self._countdown.ms - ms > 1.2 * MAX_MENDING_MS
        )

    @property
    def free_pairs(self) -> int:
        """Those on the shelf that no mate is in the middle of taking."""
        hammers = self._hammers - sum(member.hammer is None for member in self._taking)
        return min(hammers, self._chisels - len(self._taking))

    def take(self, member: Member) -> Action | None:
        """The next step towards holding a sound pair, or None if that cannot be had now."""
        if member.hammer == 0 or member.chisel == 0:
            return None
        if member.hammer is None and member.chisel is None and self.free_pairs > 0:
            self._taking[member] = None
            return actions.TAKE_HAMMER
        if member in self._taking and self._chisels:
            return actions.TAKE_CHISEL
        return None

    def hand_in(self, member: Member) -> Action:
        self._taking.pop(member, None)
        if 0 in (member.hammer, member.chisel):
            member.duty.tools_due = self._countdown.ms + 0.9 * MENDING_MS
        return actions.RETURN_CHISEL if member.hammer is None else actions.RETURN_HAMMER

    def put_off(self, member: Member) -> None:
        """If tools are overdue then strangers have them, and the member may as well go scouting."""
        now = self._countdown.ms
        if now > member.duty.tools_due + MAX_MENDING_MS:
            member.duty.tools_due = now + 2 * MAX_MENDING_MS
