"""A blocking connection to a server, in msgpack frames."""

import socket
import time
from collections import deque
from contextlib import suppress
from math import inf
from typing import Any, Self

import msgpack

from diamondmine.client.link import checked
from diamondmine.commandline.addresses import format_address, is_web, parse_url
from diamondmine.commandline.sockets import cause_of, keep_alive
from diamondmine.protocol import DEFAULT_PORT, PROTOCOL_VERSION
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.framing import Frames, TooLarge, encode_frame
from diamondmine.protocol.replies import Message

# A link has stalled when so many pulses in a row have not come.
PULSE_MS = 1000
_MISSED_PULSES = 5
_CONNECT_SECONDS = 10
MAX_REPLY = 2**28


class Disconnected(MineError):
    """The server cannot be reached, or the connection to it has dropped."""


class Connection:
    """Connects and says hello. One thread uses it at a time, but any may close it."""

    def __init__(self, host: str, port: int = DEFAULT_PORT, password: str | None = None) -> None:
        host, port = parse_url(host) if is_web(host) else (host, port)
        self.address = format_address(host, port)
        self._frames = Frames()
        self._events: deque[Message] = deque()
        self._most_silence = inf
        self._heard_at = time.monotonic()
        self._socket = open_socket(host, port)
        try:
            self.send({"op": "hello", "protocol": PROTOCOL_VERSION, "password": password})
            if (hello := self._receive(_CONNECT_SECONDS)) is None:
                raise Disconnected(f"{self.address} does not answer")
            if "ok" not in hello:
                raise foreign(self.address)
            self.hello = checked(hello)
        except BaseException:
            self.close()
            raise

    def expect_pulses(self) -> None:
        """From now on, a wait on a link that has stalled raises Disconnected within seconds."""
        self._most_silence = stall_seconds(PULSE_MS)
        self._heard_at = time.monotonic()
        self.request("pulse", ms=PULSE_MS)

    def request(self, op: str, **fields: Any) -> Message:
        """The reply, however long it is held. Raises Refusal if it is not ok."""
        return checked(self.exchange({"op": op, **fields}))

    def exchange(self, request: Message) -> Message:
        """The reply, ok or not. Events that come before it are kept for `event`."""
        self.send(request)
        while True:
            message = self._receive(inf)
            assert message is not None
            if "ok" in message:
                return message
            self._events.append(message)

    def send(self, request: Message) -> None:
        try:
            self._allow(inf)
            self._socket.sendall(encode_frame(request))
        except OSError as error:
            raise self._dropped(cause_of(error)) from None

    def event(self, timeout: float | None = None) -> Message | None:
        """The next event of a `watch` or reply to a `send`, or None if none comes in time."""
        if self._events:
            return self._events.popleft()
        return self._receive(inf if timeout is None else timeout)

    def close(self) -> None:
        # The shutdown wakes a thread that is waiting for a reply.
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _receive(self, seconds: float) -> Message | None:
        """The next message that is not a pulse, or None if nothing comes for so long."""
        deadline = time.monotonic() + seconds
        try:
            while True:
                while (body := self._frames.take(MAX_REPLY)) is None:
                    if not self._read(deadline):
                        return None
                message = msgpack.unpackb(body)
                if not isinstance(message, dict):
                    raise foreign(self.address)
                if not (self._most_silence < inf and message.get("event") == "pulse"):
                    return message
        except OSError as error:
            raise self._dropped(cause_of(error)) from None
        except (TooLarge, ValueError):
            raise foreign(self.address) from None

    def _read(self, deadline: float) -> bool:
        """Returns whether anything came in time."""
        stalls_at = self._heard_at + self._most_silence
        self._allow(min(deadline, stalls_at) - time.monotonic())
        try:
            data = self._socket.recv(65536)
        except (TimeoutError, BlockingIOError) as error:
            if isinstance(error, TimeoutError) and error.errno:
                # The system has given the connection up.
                raise
            if stalls_at <= deadline:
                raise self._dropped(stalled(self._most_silence)) from None
            return False
        if not data:
            raise self._dropped(closed_by(self.address))
        self._frames.feed(data)
        self._heard_at = time.monotonic()
        return True

    def _allow(self, seconds: float) -> None:
        timeout = None if seconds == inf else max(seconds, 0)
        # Setting it is a system call, which a miner would pay for at each action.
        if timeout != self._socket.gettimeout():
            self._socket.settimeout(timeout)

    def _dropped(self, cause: str) -> Disconnected:
        return dropped(self.address, cause)


def open_socket(host: str, port: int) -> socket.socket:
    """It has a timeout. Raises Disconnected."""
    address = format_address(host, port)
    try:
        if is_web(host):
            # Its libraries would slow the start of every other bot.
            from diamondmine.client.tunnel import open_tunnel

            return open_tunnel(host, _CONNECT_SECONDS)
        opened = socket.create_connection((host, port), _CONNECT_SECONDS)
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        keep_alive(opened)
        return opened
    except ConnectionRefusedError:
        cure = "start mine-server there, or check the port"
        if is_web(host):
            cure = "the server or the proxy in front of it is down, or the address is wrong"
        raise Disconnected(f"nobody is listening on {address}; {cure}") from None
    except (OSError, UnicodeError) as error:
        raise Disconnected(f"cannot reach {address}: {cause_of(error)}") from None


def stall_seconds(pulse_ms: int) -> float:
    return _MISSED_PULSES * pulse_ms / 1000


def stalled(seconds: float) -> str:
    return f"nothing came through it for {seconds:g} s"


def closed_by(address: str) -> str:
    if is_web(address):
        return "the server or a proxy closed it, or stopped answering"
    return "the server closed it"


def foreign(address: str) -> Disconnected:
    return Disconnected(f"{address} is not a Diamond Mine server")


def dropped(address: str, cause: str) -> Disconnected:
    return Disconnected(f"the connection to {address} dropped: {cause}")
