"""One client's conversation: requests in, exactly one reply each, in order. It knows no sockets."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import Protocol

from diamondmine.protocol import LARGE_REQUEST, PROTOCOL_VERSION, SMALL_REQUEST
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import Encoding, Inbox, TooLarge
from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import Play, Request, id_of, parse
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.seat import TAKEN_OVER, Client
from diamondmine.server.matches.shares import Guest
from diamondmine.server.timing import Alarm
from diamondmine.server.tokens import same

log = logging.getLogger(__name__)

# After a burst, the other connections get their turn. An action counts 1 towards it.
_BURST = 32
_COSTLY = 16
_BURST_BYTES = 64 * 1024
_MAX_QUEUED_BYTES = 16 * 1024
_HELLO = f'{{"op":"hello","protocol":{PROTOCOL_VERSION}}}'
_CLOSING_ERRORS = ("bad_version", "bad_password")

# Bots send the same few actions over and over, so each is parsed once.
_MAX_FAMILIAR, _MAX_FAMILIAR_BYTES = 1024, 64
_familiar: dict[Encoding, dict[bytes, Request]] = {}


class Line(Protocol):
    """The transport's side of a connection."""

    address: str

    def write(self, data: bytes) -> None: ...

    def listen(self, on: bool) -> None:
        """Read from the client, or leave its input waiting."""

    def hang_up(self) -> None:
        """Close, once what was written has gone out."""


class Observer(Protocol):
    """Follows one connection, for the arena's account of a bot."""

    def received(self, data: bytes) -> None:
        """Told of all input, before its encoding is known too."""

    def opened(self, connection: Connection, inbox: Inbox) -> None: ...

    def admits(self, request: bytes) -> bool:
        """A request that it does not admit is never answered."""

    def served(self) -> None: ...

    def replying(self, reply: Message) -> Message:
        """Returns the reply that is to be sent."""

    def closing(self) -> None: ...


class Connection(Client):
    def __init__(
        self,
        lobby: Lobby,
        perform: Callable[[Connection, Request], Message | None],
        line: Line,
        inbox: Inbox,
        encoding: Encoding,
        observer: Observer | None = None,
    ) -> None:
        super().__init__(encoding, Guest(line.address))
        self.lobby = lobby
        self.greeted = False
        self._perform = perform
        self._observer = observer
        self._line = line
        self._inbox = inbox
        self._familiar = _familiar.setdefault(encoding, {})
        self._unanswered = False
        self._id: int | str | None = None
        self._burst: bytearray | None = None
        self._listening = True
        self._wrong_secrets = 0
        self._discarded_bytes = 0
        self._next_turn = Alarm(lobby.clock, self._serve_queue)
        self._pulse: Alarm | None = None
        lobby.admit(self)
        if observer:
            observer.opened(self, inbox)

    @property
    def is_held(self) -> bool:
        """Whether the request in hand waits for a match, and so may wait long."""
        return self._unanswered and not self.working

    def receive(self, data: bytes) -> None:
        if self.closed:
            return
        # Nearly all traffic is one known action at a time, which needs no queue.
        if not (self._unanswered or self.stalled or self._observer):
            body = self._inbox.peek(data)
            if body is not None and body in self._familiar:
                self._serve(body)
                return
        self._inbox.feed(data)
        if self._next_turn.is_set:
            self._pace_input(blocked=True)
        else:
            self._serve_queue()

    def end_input(self) -> None:
        self.input_ended = True
        self._inbox.end()
        self._serve_queue()

    def stall(self, stalled: bool) -> None:
        self.stalled = stalled
        if not stalled and not self.closed:
            self._next_turn.set_unless_set(0)
            if self.watching:
                self.watching.changed()

    def answer(self, reply: Message) -> None:
        if self.closed:
            return
        if self._observer:
            reply = self._observer.replying(reply)
        self._unanswered = self.working = False
        if self._id is not None:
            reply = {"ok": reply["ok"], "id": self._id, **reply}
        if self._burst is not None:
            self._burst += self.encoding.encode(reply)
            return
        self._line.write(self.encoding.encode(reply))
        if self.input_ended or len(self._inbox):
            # Not at once: our caller is in the middle of changing a match.
            self._next_turn.set_unless_set(0)

    def send_pulses(self, seconds: float) -> None:
        """Sends an event at this interval, which tells the client that the link still carries."""

        def beat() -> None:
            pulse.set(seconds)
            if not self.stalled:
                self.send(self.encoding.encode({"event": "pulse"}))

        if self._pulse:
            self._pulse.cancel()
        pulse = self._pulse = Alarm(self.lobby.clock, beat)
        pulse.set(seconds)

    def discard_queue(self) -> None:
        self._discarded_bytes = len(self._inbox)

    def refuse(self, code: str, message: str) -> None:
        self.answer(Refusal(code, message).reply())

    def send(self, data: bytes) -> None:
        if self._burst is not None:
            self._burst += data
        elif not self.closed:
            self._line.write(data)

    def dismiss(self, code: str, message: str) -> None:
        if not self._unanswered:
            self._id = None
        self.refuse(code, message)
        self.close()

    def part(self, code: str, message: str) -> None:
        if self._unanswered:
            self.refuse(code, message)
        self.close()

    def close(self) -> None:
        """Also called when the transport has gone."""
        if self.closed:
            return
        if self._observer:
            self._observer.closing()
        if self._burst:
            self._line.write(bytes(self._burst))
            self._burst.clear()
        self.closed = True
        self._next_turn.cancel()
        if self._pulse:
            self._pulse.cancel()
        self._inbox.clear()
        self.lobby.forget(self)
        for keeper in {self.watching, self.awaiting, self.seat.match if self.seat else None}:
            if keeper:
                keeper.drop(self)
        self._line.hang_up()

    def _serve_queue(self) -> None:
        burst = self._burst = bytearray()
        inbox, effort = self._inbox, 0
        while not (self._unanswered or self.stalled or self.closed) and (queued := len(inbox)):
            if effort >= _BURST or len(burst) > _BURST_BYTES:
                self._next_turn.set(0)
                break
            limit = LARGE_REQUEST if self.seat is None and self.greeted else self.encoding.small
            try:
                body = inbox.take(limit)
            except TooLarge:
                self.dismiss("too_large", _too_large(limit))
                break
            if body is None:
                break
            if self._observer is None:
                effort += self._serve(body)
            elif self._observer.admits(body):
                effort += self._serve(body)
                self._observer.served()
            if self._discarded_bytes:
                self._discarded_bytes = max(0, self._discarded_bytes - queued + len(inbox))
        self._burst = None
        if burst:
            self._line.write(bytes(burst))
        if self.input_ended:
            if not (self.working or self.stalled or self._next_turn.is_set):
                self.close()
        elif len(inbox) > SMALL_REQUEST or not self._listening or self in self.lobby.half_sent:
            self._pace_input(self._unanswered or self.stalled or self._next_turn.is_set)

    def _serve(self, body: bytes) -> int:
        """Answer one request, or leave it held. Returns the effort that it took."""
        self._unanswered, self._id = True, None
        try:
            request = self._familiar.get(body) if self.greeted else None
            if request is None:
                request = self._read(body)
            self._id = request.id
            reply = TAKEN_OVER.reply() if self._discarded_bytes else self._perform(self, request)
        except Exception as error:
            self.reject(error)
        else:
            if reply is not None:
                self.answer(reply)
            if isinstance(request, Play):
                return 1
        return _COSTLY

    def reject(self, error: Exception) -> None:
        if isinstance(error, Refusal):
            refusal = error
        else:
            log.error("a request failed", exc_info=error)
            refusal = Refusal("internal", "The server failed on this. Its log has the cause.")
        if not self._unanswered:
            return
        self._wrong_secrets += refusal.code == "forbidden"
        self.answer(refusal.reply())
        if refusal.code in _CLOSING_ERRORS or self._wrong_secrets > self.lobby.limits.wrong_secrets:
            self.close()

    def _read(self, body: bytes) -> Request:
        fields = self.encoding.decode(body)
        try:
            if not self.greeted or fields.get("op") == "hello":
                _check_greeting(self.lobby, fields)
            request = parse(fields)
        except Refusal:
            self._id = id_of(fields)
            raise
        if request.id is None and isinstance(request, Play) and len(body) <= _MAX_FAMILIAR_BYTES:
            if len(self._familiar) >= _MAX_FAMILIAR:
                self._familiar.clear()
            self._familiar[body] = request
        return request

    def _pace_input(self, blocked: bool) -> None:
        """Stop reading from a client that has queued too much; account for a half-sent request."""
        if self.closed:
            return
        queued = len(self._inbox)
        listening = not blocked or queued <= _MAX_QUEUED_BYTES
        if listening != self._listening:
            self._listening = listening
            self._line.listen(listening)
        if not blocked:
            self.lobby.note_half_sent(self, queued if queued > SMALL_REQUEST else 0)


def _too_large(limit: int) -> str:
    if limit == LARGE_REQUEST:
        return "A request can be 8 MiB at most."
    return f"A request can be {limit // 1024} KiB at most before hello or while seated."


def _check_greeting(lobby: Lobby, fields: Message) -> None:
    """The checks that come ahead of any other."""
    if fields.get("op") != "hello":
        raise Refusal("hello_first", f"Say hello first: {_HELLO}.")
    version, password = fields.get("protocol"), fields.get("password")
    if type(version) is not int or version != PROTOCOL_VERSION:
        cure = f"Connect again, and send {_HELLO}"
        raise Refusal("bad_version", f"This server speaks protocol {PROTOCOL_VERSION}. {cure}.")
    if lobby.password and not (isinstance(password, str) and same(password, lobby.password)):
        cause = "This server needs a password" if password is None else "The password is wrong"
        raise Refusal("bad_password", f"{cause}. Ask the server's owner for it.")
