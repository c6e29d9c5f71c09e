"""The time left, in steps at the pace that the crew really makes."""

from diamondmine.client.bots.crew.member import Member
from diamondmine.protocol.replies import Briefing, Percept

# What a thread may lose at any moment on the real clock, and how that slows a queue behind it.
HICCUP_MS = 300
RAGGED = 1.2


class Countdown:
    def __init__(self, briefing: Briefing) -> None:
        self.real = briefing["clock"] == "real"
        self._delay = briefing["step_delay_ms"]
        self._ms_left = briefing["ms_left"]
        self.pace = float(self._delay or 1)
        # The steps of the quickest miner, and the game time that has surely passed.
        self.step = 0
        self.ms = 0.0
        self.steps_left = self._steps_left()

    def hear(self, member: Member, percept: Percept) -> None:
        took = member.ms_left - percept["ms_left"]
        member.ms_left = self._ms_left = percept["ms_left"]
        member.steps += 1
        if percept["step_delay_ms"] != self._delay:
            self._delay = percept["step_delay_ms"]
            self.pace = float(self._delay or 1)
        # A leap is the owner changing the duration, and says nothing about the pace.
        if took != self.pace:
            took = min(max(took, 0), int(4 * self.pace) + HICCUP_MS * self.real)
            self.pace = max(self.pace + (took - self.pace) / 64, self._delay, 0.05)
        if member.steps > self.step:
            self.step = member.steps
            self.ms += took
        self.steps_left = self._steps_left()

    @property
    def steps_at_best(self) -> float:
        """With no allowance for the real clock: caution must not make a miner give up."""
        return self._ms_left / (self._delay or self.pace)

    def _steps_left(self) -> float:
        if self.real:
            return (self._ms_left - HICCUP_MS) / (RAGGED * self.pace)
        return self._ms_left / self.pace
