"""A relay's connection to a server, in its bot's own encoding, which notices a stall."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Self

import msgspec

from diamondmine.client import connection
from diamondmine.client.connection import Disconnected, closed_by, dropped, open_socket
from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import format_address
from diamondmine.commandline.sockets import cause_of
from diamondmine.protocol import PROTOCOL_VERSION
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import (
    FRAMES,
    JSON_LINES,
    Encoding,
    Frames,
    Inbox,
    Lines,
    TooLarge,
)
from diamondmine.protocol.replies import Message


class Stream(NamedTuple):
    """One of the two ways to put messages on a socket."""

    encoding: Encoding
    inbox: Callable[[], Inbox]
    # Gives the bytes that carry a message's body.
    wrap: Callable[[bytes], bytes]
    # Unlike the encoding's own `decode`, it takes a message of any size and shape.
    parse: Callable[[bytes], object]

    def request(self, body: bytes) -> Message:
        """Its fields, or none if the server is going to refuse it."""
        with suppress(Refusal):
            return self.encoding.decode(body)
        return {}


_FRAMES = Stream(FRAMES, Frames, lambda body: len(body).to_bytes(4) + body, msgspec.msgpack.decode)
_LINES = Stream(JSON_LINES, Lines, lambda body: body + b"\n", msgspec.json.decode)


def stream_for(first_bytes: bytes) -> Stream:
    # A frame starts with its length, and a bot's first is short.
    return _LINES if first_bytes[0] else _FRAMES


class ServerLink:
    """Says hello and asks for pulses. Whatever fails raises Disconnected."""

    def __init__(self, server: Server, stream: Stream, pulse_ms: int | None) -> None:
        self._address = format_address(server.host, server.port)
        self._stream = stream
        self._inbox = stream.inbox()
        self._is_sending = True
        self.socket = open_socket(server.host, server.port)
        self._heard_at = time.monotonic()
        pulse_ms = pulse_ms or connection.PULSE_MS
        self.expect_pulses(pulse_ms)
        hello = {"op": "hello", "protocol": PROTOCOL_VERSION, "password": server.password}
        greeting = [hello, {"op": "pulse", "ms": pulse_ms}]
        try:
            # Together, which saves a round trip.
            self.send(b"".join(map(stream.encoding.encode, greeting)))
            for _ in greeting:
                if not (reply := self._reply())["ok"]:
                    raise dropped(self._address, str(reply.get("message")))
        except Disconnected:
            self.socket.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    @property
    def seconds_to_stall(self) -> float:
        return max(self._heard_at + self._most_silence - time.monotonic(), 0)

    def expect_pulses(self, ms: int) -> None:
        self._most_silence = connection.stall_seconds(max(ms, connection.PULSE_MS))
        self.socket.settimeout(self._most_silence)

    def stall(self) -> Disconnected:
        return dropped(self._address, connection.stalled(self._most_silence))

    def exchange(self, request: Message) -> Message:
        self.send(self._stream.encoding.encode(request))
        return self._reply()

    def send(self, data: bytes) -> None:
        try:
            self.socket.sendall(data)
        except OSError as error:
            raise dropped(self._address, cause_of(error)) from None

    def end_output(self) -> None:
        if self._is_sending:
            self._is_sending = False
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)

    def read(self) -> None:
        """Waits for more input, until the link counts as stalled."""
        try:
            data = self.socket.recv(65536)
        except TimeoutError:
            raise self.stall() from None
        except OSError as error:
            raise dropped(self._address, cause_of(error)) from None
        if not data:
            raise dropped(self._address, closed_by(self._address))
        self._inbox.feed(data)
        self._heard_at = time.monotonic()

    def take(self) -> tuple[Message, bytes] | None:
        """The next reply or event that has been read, with the bytes that carried it."""
        with suppress(TooLarge, msgspec.DecodeError):
            if (body := self._inbox.take(connection.MAX_REPLY)) is None:
                return None
            message = self._stream.parse(body)
            if isinstance(message, dict) and ("ok" in message or "event" in message):
                return message, self._stream.wrap(body)
        raise connection.foreign(self._address)

    def _reply(self) -> Message:
        while True:
            if (taken := self.take()) is None:
                self.read()
            elif "ok" in taken[0]:
                return taken[0]
