"""The port: accepts connections, tells their encoding from the first bytes, and moves the bytes."""

from __future__ import annotations

import errno
import logging
import re
import select
import socket
import sys
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from http import HTTPMethod
from typing import Any

from twisted.internet.interfaces import IAddress, IHalfCloseableProtocol, IPullProducer
from twisted.internet.protocol import Protocol, ServerFactory
from twisted.python.failure import Failure
from zope.interface import implementer  # type: ignore[import-untyped]

from diamondmine.commandline.sockets import keep_alive
from diamondmine.protocol import SMALL_REQUEST
from diamondmine.protocol.errors import BadInput, MineError, Refusal
from diamondmine.protocol.framing import (
    BOM,
    FRAMES,
    JSON_LINES,
    Encoding,
    Frames,
    Inbox,
    Lines,
)
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.net.site import Site
from diamondmine.server.net.web import Visit
from diamondmine.server.requests.connection import Connection, Observer
from diamondmine.server.requests.ops import Ops
from diamondmine.server.timing import Alarm

log = logging.getLogger(__name__)

# Input that is unread at the close would reset the connection, and could take our last reply
# with it. So we close our half, and wait this long for the client to close its own.
_LINGER_SECONDS = 2
_PEEK_SECONDS = 1
# Browsers take turns, at a request or a piece each, so that a class's first visit holds up no game.
_PIECE_BYTES = 64 * 1024
# The shortest pause on Windows is 16 ms, which would make a download crawl.
_TURN_SECONDS = 0 if sys.platform == "win32" else 0.0005
_HTTP_METHODS = tuple(f"{method} ".encode() for method in HTTPMethod)
_NOT_UNDERSTOOD = Refusal(
    "bad_frame",
    "This is a Diamond Mine server. It expects JSON Lines, starting with "
    '{"op":"hello","protocol":1}, or length-prefixed msgpack frames, or HTTP.',
)


@implementer(IHalfCloseableProtocol, IPullProducer)
class Socket(Protocol):
    """One accepted socket. It is its connection's `Line`."""

    transport: Any

    def __init__(self, listener: Listener, address: str) -> None:
        self.listener = listener
        self.address = address
        self.connection: Connection | None = None
        self.stalled = self.is_answering = False
        self.farewell: Callable[[], bytes] | None = None
        # Cleared when our half is closed, with everything sent.
        self.has_unsent = True
        self._receive: Callable[[bytes], None] = self._sniff
        self._observer = listener.observe() if listener.observe else None
        self._first_bytes = b""
        self._unpoured = memoryview(b"")
        self._closing = self._input_ended = False
        self._deadline = Alarm(listener.lobby.clock, self._time_out)
        self._deaf = Alarm(listener.lobby.clock, self._peek)

    @property
    def is_unwelcome(self) -> bool:
        return self.listener.is_crowded(self.address)

    @property
    def is_used(self) -> bool:
        connection = self.connection
        return bool(connection and (connection.seat or connection.watching or connection.awaiting))

    def connectionMade(self) -> None:
        self._send: Callable[[bytes], int] = self.transport.getHandle().send
        # The client may have gone already.
        with suppress(OSError):
            self.transport.setTcpNoDelay(True)
        keep_alive(self.transport.getHandle())
        # As a pull producer, we are told whenever the transport has emptied its buffer.
        self.transport.registerProducer(self, False)
        self._deadline.set(self.listener.lobby.limits.hello_seconds)

    def dataReceived(self, data: bytes) -> None:
        if self._observer:
            self._observer.received(data)
        self._receive(data)

    def readConnectionLost(self) -> None:
        self._input_ended = True
        if self._closing:
            self.transport.loseConnection()
        elif self.connection:
            self.connection.end_input()
        elif not self.is_answering:
            self._turn_away(_NOT_UNDERSTOOD if self._first_bytes else None)

    def writeConnectionLost(self) -> None:
        self.has_unsent = False
        self._deadline.set(_LINGER_SECONDS)

    def connectionLost(self, reason: Failure | None = None) -> None:
        self._closing = True
        self._deadline.cancel()
        self._deaf.cancel()
        self.listener.leave(self)
        if self.connection:
            self.connection.close()
            self.connection = None
        self._receive, self.farewell = _ignore, None

    def resumeProducing(self) -> None:
        self.stalled = False
        if self.connection:
            self.connection.stall(False)
        elif self._unpoured:
            self.listener.await_turn(self.pour)

    def stopProducing(self) -> None:
        pass

    def write(self, data: bytes) -> None:
        if self._closing:
            return
        if not self.stalled:
            # Straight to the kernel, which spares two changes to the reactor's poll and a turn.
            try:
                if (sent := self._send(data)) == len(data):
                    return
                data = data[sent:]
            except OSError:
                # The transport meets the same, and knows what to do.
                pass
            self._stall()
        self.transport.write(data)

    def listen(self, on: bool) -> None:
        if not self._input_ended:
            (self.transport.resumeProducing if on else self.transport.pauseProducing)()
        if on:
            self._deaf.cancel()
        elif hasattr(select, "POLLRDHUP"):
            self._deaf.set(_PEEK_SECONDS)

    def hang_up(self) -> None:
        if self._closing:
            return
        if self.farewell:
            self.write(self.farewell())
        self._closing = True
        self._receive = _ignore
        self.transport.unregisterProducer()
        self._deadline.set(self.listener.lobby.limits.stalled_seconds)
        if self._input_ended:
            self.transport.loseConnection()
        else:
            self.listen(True)
            self.transport.loseWriteConnection()

    def pour(self, data: bytes | None = None) -> None:
        """Without `data`, it goes on."""
        rest = self._unpoured if data is None else memoryview(data)
        self._unpoured = rest[:0] if self._closing else rest[_PIECE_BYTES:]
        self.write(bytes(rest[:_PIECE_BYTES]))
        if not self._unpoured:
            return self.hang_up()
        self._deadline.set(self.listener.lobby.limits.stalled_seconds)
        if not self.stalled:
            self.listener.await_turn(self.pour)

    def readdress(self, address: str) -> None:
        if address != self.address:
            self.listener.leave(self)
            self.address = address
            self.listener.enter(self)

    def converse(self, inbox: Inbox, encoding: Encoding) -> Connection:
        lobby, perform = self.listener.lobby, self.listener.ops.perform
        self.connection = Connection(lobby, perform, self, inbox, encoding, self._observer)
        self._receive = self.connection.receive
        return self.connection

    def _stall(self) -> None:
        """The kernel has not taken all that we wrote: the client may not be reading."""
        self.stalled = True
        if self.connection:
            self.connection.stall(True)
            if self.connection.greeted:
                self._deadline.set(self.listener.lobby.limits.stalled_seconds)

    def _sniff(self, data: bytes) -> None:
        data = self._first_bytes = self._first_bytes + data
        text = re.sub(rb"\A\s*+(?:\xef\xbb\xbf)?\s*+", b"", data)
        if data[0] == 0:
            self.converse(Frames(), FRAMES)
        elif text.startswith(b"{"):
            self.converse(Lines(), JSON_LINES)
        elif text.startswith(_HTTP_METHODS):
            self.transport.pauseProducing()
            return self.listener.await_turn(lambda: self._visit(text))
        else:
            undecided = BOM.startswith(text) or any(m.startswith(text) for m in _HTTP_METHODS)
            if not undecided or len(data) > SMALL_REQUEST:
                self._turn_away(_NOT_UNDERSTOOD)
            return
        self._first_bytes = b""
        if self.connection and self.is_unwelcome:
            self.connection.dismiss("limit", "The server has its limit of connections. Try later.")
        else:
            self._receive(text)

    def _visit(self, request: bytes) -> None:
        if not self._closing:
            self._first_bytes, self._receive = b"", Visit(self.listener.site, self).receive
            self.transport.resumeProducing()
            self._receive(request)

    def _turn_away(self, refusal: Refusal | None) -> None:
        if refusal:
            self.write(JSON_LINES.encode(refusal.reply()))
        self.hang_up()

    def _peek(self) -> None:
        """While we do not read, only the kernel knows that the client has gone."""
        poll = select.poll()
        poll.register(self.transport, select.POLLRDHUP)
        if self.connection and self.connection.is_held and poll.poll(0):
            self.connection.close()
        else:
            self._deaf.set(_PEEK_SECONDS)

    def _time_out(self) -> None:
        if self._closing or self.stalled:
            self.transport.abortConnection()
        elif self.connection is None:
            # An answer that is being made comes in the end, and closes the connection.
            if not self.is_answering:
                self.hang_up()
        elif not self.connection.greeted:
            seconds = self.listener.lobby.limits.hello_seconds
            self.connection.dismiss("hello_first", f"No hello came within {seconds} s.")


def _ignore(data: bytes) -> None:
    pass


class Listener(ServerFactory):
    noisy = False

    def __init__(
        self,
        lobby: Lobby,
        site: Site | None = None,
        ops: Ops | None = None,
        observe: Callable[[], Observer] | None = None,
    ) -> None:
        self.lobby = lobby
        self.site = site or Site()
        self.ops = ops or Ops()
        self.observe = observe
        # Oldest first.
        self.sockets: dict[Socket, None] = {}
        self._from_address: Counter[str] = Counter()
        self._turns: deque[Callable[[], None]] = deque()
        self._turn = Alarm(lobby.clock, self._take_turn)

    def await_turn(self, work: Callable[[], None]) -> None:
        self._turns.append(work)
        self._turn.set_unless_set(_TURN_SECONDS)

    def _take_turn(self) -> None:
        if len(self._turns) > 1:
            self._turn.set(_TURN_SECONDS)
        self._turns.popleft()()

    def buildProtocol(self, addr: IAddress | None) -> Socket | None:
        address = str(getattr(addr, "host", ""))
        if len(self.sockets) >= self.lobby.limits.connections:
            self._make_room(address)
        # A few past the limit are let in to be told so.
        if self.is_crowded(address, margin=64):
            return None
        self.enter(accepted := Socket(self, address))
        return accepted

    def enter(self, accepted: Socket) -> None:
        self.sockets[accepted] = None
        self._from_address[accepted.address] += 1

    def is_crowded(self, address: str, margin: int = 0) -> bool:
        limits = self.lobby.limits
        return (
            len(self.sockets) > limits.connections + margin
            or self._from_address[address] > limits.connections_per_address + margin
        )

    def leave(self, accepted: Socket) -> None:
        if accepted not in self.sockets:
            return
        del self.sockets[accepted]
        self._from_address[accepted.address] -= 1
        if not self._from_address[accepted.address]:
            del self._from_address[accepted.address]

    def _make_room(self, address: str) -> None:
        """The address with the most gives one up: its newest that is unused, if any is."""
        crowd, count = max(self._from_address.items(), key=lambda it: it[1], default=("", 0))
        if count > self._from_address[address] + 1:
            theirs = (accepted for accepted in reversed(self.sockets) if accepted.address == crowd)
            going = min(theirs, key=lambda accepted: accepted.is_used)
            self.leave(going)
            going.transport.abortConnection()


def listen(reactor: Any, listener: Listener, host: str | None, port: int) -> Any:
    """Listen on one address, or with no host on every interface, IPv4 and IPv6."""
    try:
        with _bind(host, port) as bound:
            bound.setblocking(False)
            if hasattr(reactor, "adoptStreamPort") and hasattr(socket, "AF_UNIX"):
                return reactor.adoptStreamPort(bound.fileno(), bound.family, listener)
            port = bound.getsockname()[1]
    except socket.gaierror as error:
        raise BadInput(f"cannot listen on {host}: {error.strerror}") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise MineError(f"port {port} is in use; choose another with --port") from None
        cause = (error.strerror or "").partition(" (while")[0]
        raise MineError(f"cannot listen on {host or 'port'}:{port}: {cause}") from None
    # Windows cannot hand a socket over, and so listens on IPv4 alone unless told otherwise.
    return reactor.listenTCP(port, listener, socket.SOMAXCONN, host or "")


def _bind(host: str | None, port: int) -> socket.socket:
    if host is None and socket.has_dualstack_ipv6():
        return socket.create_server(
            ("::", port), family=socket.AF_INET6, backlog=socket.SOMAXCONN, dualstack_ipv6=True
        )
    found = socket.getaddrinfo(host or "0.0.0.0", port, type=socket.SOCK_STREAM)
    family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return socket.create_server(address[:2], family=family, backlog=socket.SOMAXCONN)
