"""The entrants who wait for a heat, and those who are in one. Each is in one heat at a time."""

from collections import Counter
from dataclasses import dataclass

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.server.ladder.matchmaking import Others, Ticket
from diamondmine.server.matches.seat import Client
from diamondmine.server.timing import Clock

# For each heat in a row that it missed after the first, so that it cannot keep others waiting.
BENCH_SECONDS = 30
_MOST_BENCHES = 4
# Whoever plays on has queued again by then.
RETURN_SECONDS = 2
_REPLACED = Refusal("bad_state", "This entrant has queued again on another connection.")


@dataclass
class _Wait:
    """An entrant's latest wait for a heat, which outlasts its connection."""

    resume: str | None
    ticket: Ticket
    # The reply that ended it.
    call: Message | None = None


class Queue:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.waiting: dict[int, tuple[Ticket, Client]] = {}
        # The match of each.
        self.playing: dict[int, tuple[Ticket, str]] = {}
        self._waits: dict[int, _Wait] = {}
        self._due_back: dict[int, float] = {}
        self._missed: Counter[int] = Counter()
        self._benched_until: dict[int, float] = {}

    def add(self, entrant: int, client: Client, resume: str | None, is_kept: bool) -> None:
        """With its last wait's `resume`, it keeps its place, or gets the call that it missed."""
        wait = self._waits.get(entrant)
        if wait is None or resume is None or resume != wait.resume:
            wait = self._begin_wait(entrant, client, resume, is_kept)
        elif wait.call and entrant in self.playing:
            return client.answer(wait.call)
        elif wait.call:
            wait = self._begin_wait(entrant, client, resume, is_kept)
        # The newer one stays, since the older may be of a laptop that has left the network.
        self.answer(entrant, _REPLACED.reply())
        self.waiting[entrant] = wait.ticket, client
        client.awaiting = self
        self._due_back.pop(entrant, None)

    def free(self) -> list[Ticket]:
        """Those who could play now."""
        now = self._clock.seconds()
        return [
            ticket
            for entrant, (ticket, _) in self.waiting.items()
            if entrant not in self.playing and self._benched_until.get(entrant, now) <= now
        ]

    def others(self) -> Others:
        now = self._clock.seconds()
        self._due_back = {entrant: due for entrant, due in self._due_back.items() if due > now}
        return "returning" if self._due_back else "playing" if self.playing else "none"

    def call(self, entrant: int, match: str, reply: Message) -> None:
        self.playing[entrant] = self.waiting[entrant][0], match
        self._waits[entrant].call = reply
        self.answer(entrant, reply)

    def answer(self, entrant: int, reply: Message) -> None:
        if entrant in self.waiting:
            client = self.waiting.pop(entrant)[1]
            client.awaiting = None
            client.answer(reply)

    def drop(self, client: Client) -> None:
        self.waiting = {id: held for id, held in self.waiting.items() if held[1] is not client}

    def note_absence(self, entrant: int) -> None:
        ticket, _ = self.playing.pop(entrant)
        if ticket.is_kept:
            # One that keeps failing rests instead, and its author must not sit out for it.
            return
        benches = min(self._missed[entrant], _MOST_BENCHES)
        self._benched_until[entrant] = self._clock.seconds() + BENCH_SECONDS * benches
        self._missed[entrant] += 1

    def release(self, match: str) -> None:
        for entrant in [id for id, (_, theirs) in self.playing.items() if theirs == match]:
            self.forget(entrant)
            ticket, _ = self.playing.pop(entrant)
            if entrant in self.waiting:
                # Its wait starts now, or the house would fill its heat before its rivals are back.
                self.waiting[entrant][0].since = self._clock.seconds()
            elif not ticket.is_kept:
                self._due_back[entrant] = self._clock.seconds() + RETURN_SECONDS

    def forget(self, entrant: int) -> None:
        self._missed.pop(entrant, None)
        self._benched_until.pop(entrant, None)

    def _begin_wait(self, entrant: int, client: Client, resume: str | None, is_kept: bool) -> _Wait:
        ticket = Ticket(entrant, self._clock.seconds(), client.guest.address, is_kept)
        self._waits[entrant] = _Wait(resume, ticket)
        return self._waits[entrant]
