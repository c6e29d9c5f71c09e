"""Carries one of a bot's connections to a server, and resumes its seat when the link drops.

The bot sees one unbroken connection. Its requests go up one at a time, because a resumed seat
tells only of its last action.
"""

from __future__ import annotations

import selectors
import socket
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from diamondmine.arena.play.hosted.progress import Progress
from diamondmine.arena.play.hosted.seat_only import SeatOnly
from diamondmine.arena.play.hosted.server_link import ServerLink, stream_for
from diamondmine.client.connection import Disconnected
from diamondmine.client.seat import Server, Steps
from diamondmine.protocol import LARGE_REQUEST
from diamondmine.protocol.framing import TooLarge
from diamondmine.protocol.replies import Message, is_percept
from diamondmine.protocol.requests import Pulse

# These two cost no system call to set up.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_RETRY_SECONDS = 0.2
# A bot that sends more than this ahead of its replies is not read from meanwhile.
_MOST_QUEUED_BYTES = 64 * 1024
# The server closes the connection after these, so that is no drop.
_LAST_ERRORS = ("bad_version", "bad_password", "too_large")


@dataclass
class KeptSeat:
    """What it takes to get a seat back."""

    # The request that took it.
    join: Message
    secret: str
    steps: Steps
    holder: Uplink


class _Request(NamedTuple):
    data: bytes
    fields: Message


class _BotGone(Exception):
    """Nothing more can pass between the bot and the server."""


class Uplink:
    def __init__(
        self,
        bot: socket.socket,
        server: Server,
        seats: dict[str, KeptSeat],
        progress: Progress,
        seat_only: SeatOnly | None = None,
    ) -> None:
        """A process's connections share `seats`, which is by the secret that the bot was told."""
        self._bot = bot
        self._server = server
        self._seats = seats
        self._progress = progress
        self._seat_only = seat_only
        self._seat: KeptSeat | None = None
        self._asked: deque[_Request] = deque()
        self._link: ServerLink | None = None
        self._input_ended = False
        self._is_stopped = False
        # The interval that the bot itself asked for, if it did.
        self._pulse_ms: int | None = None
        self._has_left = False
        # The last drop, until the miner has played on after it.
        self._drop: Disconnected | None = None
        self._was_refused = False

    @property
    def trouble(self) -> Disconnected | None:
        """The drop that has kept the miner from playing on, if one has."""
        is_held_up = self._link is None or self._asked or self._was_refused
        return self._drop if is_held_up and not self._has_left else None

    def run(self) -> None:
        """Returns when the bot's connection is over."""
        with self._bot, suppress(_BotGone):
            self._await_first_bytes()
            while not (self._is_stopped or self._input_ended):
                try:
                    with ServerLink(self._server, self._stream, self._pulse_ms) as link:
                        self._take_up(link)
                        self._carry(link)
                except Disconnected as drop:
                    if not (self._is_stopped or self._input_ended):
                        self._note_drop(drop)
        self._progress.close()

    def stop(self) -> None:
        """For another thread."""
        self._is_stopped = True
        with suppress(OSError):
            self._bot.shutdown(socket.SHUT_RDWR)

    def _await_first_bytes(self) -> None:
        if not (data := self._from_bot()):
            raise _BotGone
        self._stream = stream_for(data)
        self._inbox = self._stream.inbox()
        self._inbox.feed(data)
        self._progress.open(data, self._stream.encoding, self._inbox)
        self._take_requests()

    def _note_drop(self, drop: Disconnected) -> None:
        self._link = None
        self._drop = drop
        self._was_refused = False
        time.sleep(_RETRY_SECONDS)
        if self._await_input([], 0):
            self._read_bot()
        self._take_requests()

    def _take_up(self, link: ServerLink) -> None:
        """Gets the seat back on a new link, and settles the request that was in hand."""
        lost = self._retake(link, self._seat) if self._seat and self._seat.holder is self else None
        self._link = link
        if not self._asked:
            return
        request = self._asked[0]
        if lost and request.fields.get("op") != "ready":
            echo = {} if request.fields.get("id") is None else {"id": request.fields["id"]}
            self._answer(lost | echo, self._stream.encoding.encode(lost | echo))
        else:
            link.send(request.data)

    def _retake(self, link: ServerLink, seat: KeptSeat) -> Message | None:
        """Returns the reply that was lost, if one was. A seat that is gone stays so."""
        ticket = link.exchange({"op": "join", "match": seat.join["match"], "resume": seat.secret})
        if ticket["ok"]:
            return seat.steps.lost_reply(ticket)
        # A match that is waiting frees a dropped seat at once.
        ticket = link.exchange(seat.join)
        if ticket["ok"]:
            seat.secret, seat.steps = ticket["resume"], Steps(ticket)
        else:
            self._retry_if_full(ticket)
            self._seat = None
        return None

    def _retry_if_full(self, ticket: Message) -> None:
        """After a drop, the server may not have freed the seat yet that a `join` took before it."""
        if self._drop and ticket.get("error") == "limit":
            raise self._drop.with_traceback(None)

    def _carry(self, link: ServerLink) -> None:
        while True:
            while taken := link.take():
                self._hear(*taken)
            for request in self._take_requests():
                link.send(request.data)
            if self._input_ended:
                link.end_output()
            ready = self._await_input([link.socket], link.seconds_to_stall)
            if self._bot in ready:
                self._read_bot()
            if link.socket in ready:
                link.read()
            elif not link.seconds_to_stall:
                raise link.stall()

    def _await_input(self, others: list[socket.socket], seconds: float) -> list[object]:
        """Those of the bot's socket and the others that can be read."""
        is_ahead = self._asked and len(self._inbox) > _MOST_QUEUED_BYTES
        sockets = others if self._input_ended or is_ahead else [self._bot, *others]
        if not sockets:
            return []
        with _Selector() as selector:
            for one in sockets:
                selector.register(one, selectors.EVENT_READ)
            return [key.fileobj for key, _ in selector.select(seconds)]

    def _read_bot(self) -> None:
        if data := self._from_bot():
            self._inbox.feed(data)
        else:
            self._input_ended = True
            if len(self._inbox):
                self._inbox.end()

    def _take_requests(self) -> list[_Request]:
        """Those that may go up now. At the end of input nothing is resumed, so all may."""
        taken = []
        while self._input_ended or not self._asked:
            try:
                body = self._inbox.take(LARGE_REQUEST)
            except TooLarge:
                raise _BotGone from None
            if body is None:
                break
            request = self._as_sent(body)
            refusal = self._seat_only.refusal(request.fields) if self._seat_only else None
            if refusal and self._asked:
                # Its input has ended, and this reply would overtake another.
                continue
            self._asked.append(request)
            self._progress.ask(body, request.fields)
            if refusal:
                self._answer(refusal, self._stream.encoding.encode(refusal))
            else:
                taken.append(request)
        return taken

    def _as_sent(self, body: bytes) -> _Request:
        """A bot that resumes by itself may not know that its seat has a new secret."""
        fields = self._stream.request(body)
        if seat := self._seat_named_in(fields):
            return _Request(self._stream.encoding.encode(fields | {"resume": seat.secret}), fields)
        if self._seat_only and fields.get("op") == "hello":
            # A bot in a sandbox is not told the password.
            hello = fields | {"password": self._server.password}
            return _Request(self._stream.encoding.encode(hello), fields)
        return _Request(self._stream.wrap(body), fields)

    def _seat_named_in(self, fields: Message) -> KeptSeat | None:
        return self._seats.get(str(fields["resume"])) if "resume" in fields else None

    def _hear(self, message: Message, data: bytes) -> None:
        if "event" in message:
            if message["event"] != "pulse" or self._pulse_ms:
                self._to_bot(data)
            return
        if self._asked and self._asked[0].fields.get("op") == "join":
            self._retry_if_full(message)
        if is_percept(message):
            self._drop = None
        elif not message["ok"]:
            self._was_refused = True
        self._answer(message, data)
        if message.get("error") in _LAST_ERRORS:
            raise _BotGone

    def _answer(self, reply: Message, data: bytes) -> None:
        request = self._asked.popleft().fields if self._asked else {}
        self._follow(request, reply)
        self._progress.hear(reply)
        self._to_bot(data)

    def _follow(self, request: Message, reply: Message) -> None:
        """Keeps what a new link would need."""
        op = request.get("op")
        self._has_left |= op in ("exit", "leave") and reply["ok"]
        if op == "join" and reply["ok"]:
            known = self._seat_named_in(request)
            seat = known or KeptSeat(request, reply["resume"], Steps(reply), self)
            seat.steps, seat.holder = Steps(reply), self
            self._seat = self._seats[reply["resume"]] = seat
        elif op == "pulse" and reply["ok"]:
            self._pulse_ms = request.get("ms") or Pulse().ms
            if self._link:
                self._link.expect_pulses(self._pulse_ms)
        elif op == "leave":
            self._seat = None
        elif self._seat and self._seat.holder is self:
            self._seat.steps.count(op, reply)

    def _from_bot(self) -> bytes:
        try:
            return self._bot.recv(65536)
        except OSError:
            return b""

    def _to_bot(self, data: bytes) -> None:
        try:
            self._bot.sendall(data)
        except OSError:
            raise _BotGone from None
