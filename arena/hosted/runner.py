"""One process of a bot in a game, with its port and its fault."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf

from diamondmine.arena.hosted import faults
from diamondmine.arena.hosted.bot_process import BotProcess
from diamondmine.arena.hosted.conversations import Conversation
from diamondmine.arena.hosted.faults import Fault, Kind
from diamondmine.arena.hosted.ports import BotPort


@dataclass(frozen=True)
class Patience:
    """In seconds: for a process to join or resume, for an action, and for all a team's thinking."""

    join: float = inf
    action: float = inf
    game: float = inf


@dataclass(eq=False)
class Runner:
    process: BotProcess
    port: BotPort
    patience: Patience
    team: str
    # What it is called in an account.
    name: str
    started_at: float = field(default_factory=time.monotonic)
    fault: Fault | None = None

    def blame(self, kind: Kind, reason: str, conversation: Conversation | None) -> None:
        """Its first fault is the one that is told."""
        if self.fault is None:
            requests = tuple(conversation.lines() if conversation else ())
            self.fault = Fault(kind, self.name, reason, requests, team=self.team)

    def check_process(self, conversation: Conversation | None) -> None:
        """Blames it if it floods, talks nonsense or has ended."""
        process = self.process
        if process.floods:
            self.blame("flood", faults.flooded(), conversation)
        elif conversation and conversation.is_nonsense:
            self.blame("nonsense", faults.nonsense(conversation), conversation)
        elif process.has_ended and not self.port.sockets:
            kind: Kind = "start" if process.status is None else "crash"
            self.blame(kind, faults.ended(process, self.port, conversation), conversation)


def end_all(runners: Sequence[Runner]) -> None:
    """Each fault then has what its process printed."""
    for runner in runners:
        runner.process.dismiss()
    for runner in runners:
        runner.process.end()
        # Whether a flood is seen before the game's end is a matter of chance.
        if runner.process.floods:
            runner.blame("flood", faults.flooded(), runner.port.latest)
        if runner.fault:
            runner.fault = replace(runner.fault, output=faults.last_lines(runner.process.output))
