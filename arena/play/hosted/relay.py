"""A loopback port that carries one bot process's connections to a server, and listens in."""

import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.faults import Stage
from diamondmine.arena.play.hosted.hosting import HOST
from diamondmine.client.connection import Disconnected, open_socket
from diamondmine.protocol import LARGE_REQUEST, SMALL_REQUEST
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import (
    FRAMES,
    JSON_LINES,
    Frames,
    Inbox,
    Lines,
    TooLarge,
)
from diamondmine.protocol.replies import Message, is_percept


class Span:
    """For how many seconds anything at all has been in it."""

    def __init__(self) -> None:
        self._inside: set[object] = set()
        self._before = self._since = 0.0
        self._lock = threading.Lock()

    @property
    def seconds(self) -> float:
        return self._before + (time.monotonic() - self._since if self._inside else 0)

    def note(self, who: object, is_inside: bool) -> None:
        with self._lock:
            self._before, self._since = self.seconds, time.monotonic()
            (self._inside.add if is_inside else self._inside.discard)(who)


class Waits:
    """A team's relays share one. Each side waits for the other in turn."""

    def __init__(self) -> None:
        self.for_the_bot, self.to_join = Span(), Span()


class RelayedConnection:
    """One connection: its conversation, and how far its miner has come."""

    def __init__(self, waits: Waits) -> None:
        self._waits = waits
        self.conversation = Conversation()
        self.joined = self.ready = self.began = self.finished = False
        self.is_open = True
        self.player: int | None = None
        self._asked: deque[bytes] = deque()
        self._replies: Inbox = Lines()
        self._lock = threading.Lock()

    def from_bot(self, data: bytes) -> None:
        with self._lock, suppress(TooLarge):
            conversation = self.conversation
            if conversation.inbox is None:
                # A frame starts with its length, and a bot's first is short.
                kind, conversation.encoding = (Lines, JSON_LINES) if data[0] else (Frames, FRAMES)
                conversation.inbox, self._replies = kind(), kind()
                conversation.first_bytes = data[:SMALL_REQUEST]
            conversation.inbox.feed(data)
            while (request := conversation.inbox.take(LARGE_REQUEST)) is not None:
                self._asked.append(request[:SMALL_REQUEST])
                conversation.held = self._asked[0]
                if not self.ready:
                    self.ready = self._decoded(request).get("op") == "ready"
            self._note_turn()

    def from_server(self, data: bytes) -> None:
        with self._lock, suppress(TooLarge):
            self._replies.feed(data)
            while (body := self._replies.take(LARGE_REQUEST)) is not None:
                if "event" in (reply := {"ok": True} | self._decoded(body)):
                    continue
                request = self._asked.popleft() if self._asked else b""
                self.conversation.hear(reply)
                self.conversation.held = self._asked[0] if self._asked else None
                if "resume" in reply:
                    self.joined, self.player = True, reply.get("player")
                self.began |= is_percept(reply) and reply["x"] is not None
                self.finished |= reply.get("error") in ("out", "over", "removed")
                if b"exit" in request and reply["ok"] and is_percept(reply):
                    self.finished |= self._decoded(request).get("op") == "exit"
            self._note_turn()

    def close(self) -> None:
        self.is_open = False
        self._note_turn()

    def _note_turn(self) -> None:
        is_playing = self.is_open and self.began and not self.finished
        self._waits.for_the_bot.note(self, is_playing and not self._asked)
        self._waits.to_join.note(self, self.is_open and bool(self._asked) and not self.joined)

    def _decoded(self, body: bytes) -> Message:
        with suppress(Refusal):
            return (self.conversation.encoding or JSON_LINES).decode(body)
        return {}


class Relay:
    def __init__(self, host: str, port: int, waits: Waits) -> None:
        self._server, self._waits = (host, port), waits
        self._listener = socket.create_server((HOST, 0))
        self._sockets = [self._listener]
        self._closed = False
        self.port: int = self._listener.getsockname()[1]
        self.connections: list[RelayedConnection] = []
        # Why the server could not be reached, which is no fault of the bot's.
        self.trouble: Disconnected | None = None
        _in_thread(self._accept)

    @property
    def suspect(self) -> Conversation | None:
        def innocence(one: RelayedConnection) -> tuple[bool, ...]:
            talk = one.conversation
            return not talk.complaints, not one.joined, one.finished, talk.held is not None

        return min(self.connections, key=innocence).conversation if self.connections else None

    @property
    def is_open(self) -> bool:
        return any(one.is_open for one in self.connections)

    @property
    def stage(self) -> Stage:
        # One that has resumed takes the place of the connection that had its seat.
        if began := {one.player: one for one in self.connections if one.began}.values():
            return "finished" if all(one.finished for one in began) else "playing"
        return "seated" if self.joined else "connected" if self.connections else "unconnected"

    @property
    def joined(self) -> list[bool]:
        return [one.ready for one in self.connections if one.joined]

    def close(self) -> None:
        self._closed = True
        # Only a connection wakes `accept` on every system.
        with suppress(OSError):
            socket.create_connection((HOST, self.port), 1).close()
        for one in self._sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                self._sockets.append(bot := self._listener.accept()[0])
                if self._closed:
                    bot.close()
                    return
                _in_thread(self._carry, bot)

    def _carry(self, bot: socket.socket) -> None:
        self._waits.to_join.note(bot, True)
        try:
            self._sockets.append(server := open_socket(*self._server))
        except Disconnected as error:
            self.trouble = error
            return bot.close()
        finally:
            self._waits.to_join.note(bot, False)
        with suppress(OSError):
            server.settimeout(None)
            bot.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.connections.append(relayed := RelayedConnection(self._waits))
        _in_thread(_pump, server, bot, relayed.from_server)
        _pump(bot, server, relayed.from_bot)
        relayed.close()


def _pump(source: socket.socket, sink: socket.socket, listen: Callable[[bytes], None]) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            listen(data)
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def _in_thread(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()
