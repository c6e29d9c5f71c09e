"""A loopback port that carries one bot process's connections to a server, and listens in."""

import socket
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from diamondmine.arena.hosted.conversations import Conversation
from diamondmine.arena.hosted.faults import Stage
from diamondmine.arena.hosted.hosting import HOST
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import (
    FRAMES,
    JSON_LINES,
    LARGE_REQUEST,
    SMALL_REQUEST,
    Frames,
    Inbox,
    Lines,
    TooLarge,
)
from diamondmine.protocol.replies import Message, is_percept

_CONNECT_SECONDS = 10


class RelayedConnection:
    """One connection: its conversation, and how far its miner has come."""

    def __init__(self) -> None:
        self.conversation = Conversation()
        self.joined = self.ready = self.began = self.finished = False
        self.is_open = True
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

    def from_server(self, data: bytes) -> None:
        with self._lock, suppress(TooLarge):
            self._replies.feed(data)
            while (body := self._replies.take(LARGE_REQUEST)) is not None:
                if "event" in (reply := {"ok": True} | self._decoded(body)):
                    continue
                request = self._asked.popleft() if self._asked else b""
                self.conversation.hear(reply)
                self.conversation.held = self._asked[0] if self._asked else None
                self.joined |= "resume" in reply
                self.began |= is_percept(reply) and reply["x"] is not None
                self.finished |= reply.get("error") in ("out", "over", "removed")
                if b"exit" in request and reply["ok"] and is_percept(reply):
                    self.finished |= self._decoded(request).get("op") == "exit"

    def _decoded(self, body: bytes) -> Message:
        with suppress(Refusal):
            return (self.conversation.encoding or JSON_LINES).decode(body)
        return {}


class Relay:
    def __init__(self, host: str, port: int) -> None:
        self._server = host, port
        self._listener = socket.create_server((HOST, 0))
        self._sockets = [self._listener]
        self._closed = False
        self.port: int = self._listener.getsockname()[1]
        self.connections: list[RelayedConnection] = []
        # Why the server could not be reached, which is no fault of the bot's.
        self.trouble: OSError | None = None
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
        if began := [one for one in self.connections if one.began]:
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
        try:
            self._sockets.append(server := socket.create_connection(self._server, _CONNECT_SECONDS))
            server.settimeout(None)
            for one in (bot, server):
                one.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        except OSError as error:
            self.trouble = error
            bot.close()
            return
        self.connections.append(relayed := RelayedConnection())
        _in_thread(_pump, server, bot, relayed.from_server)
        _pump(bot, server, relayed.from_bot)
        relayed.is_open = False


def _pump(source: socket.socket, sink: socket.socket, listen: Callable[[bytes], None]) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            listen(data)
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def _in_thread(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()
