"""A port for one bot process on the arena's own server, which follows each conversation."""

from __future__ import annotations

import time

from diamondmine.arena.play.hosted.conversations import WIDTH, Conversation
from diamondmine.arena.play.hosted.faults import Stage
from diamondmine.protocol.framing import Inbox
from diamondmine.protocol.replies import Message
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.match import Match
from diamondmine.server.net.listener import Listener
from diamondmine.server.requests.connection import Connection


class BotPort:
    """Each process has a port of its own, which tells whose a connection is."""

    def __init__(self, lobby: Lobby, match: Match) -> None:
        self.listener = Listener(lobby, observe=lambda: _Follower(self))
        self.match = match
        # The conversation that was last added to, and that of each player seated through this port.
        self.latest: Conversation | None = None
        self.conversations: dict[int, Conversation] = {}

    @property
    def suspect(self) -> Conversation | None:
        return self.latest

    @property
    def is_open(self) -> bool:
        return bool(self.listener.sockets)

    @property
    def stage(self) -> Stage:
        if not self.conversations:
            return "connected" if self.latest else "unconnected"
        if self.match.game == "wumpus":
            return "hunting"
        return "seated" if self.match.state == "waiting" else "playing"

    @property
    def joined(self) -> list[bool]:
        return [True] * len(self.conversations)

    def served(self, connection: Connection) -> None:
        """A request was answered, or is held."""

    def replying(self, connection: Connection, request: bytes | None, reply: Message) -> Message:
        return reply

    def closing(self, connection: Connection) -> None:
        pass


class _Follower:
    """The observer of one connection."""

    def __init__(self, port: BotPort) -> None:
        self._port, self._conversation = port, Conversation()
        port.latest = port.latest or self._conversation

    def received(self, data: bytes) -> None:
        conversation = self._port.latest = self._conversation
        if conversation.encoding is None:
            conversation.first_bytes = (conversation.first_bytes + data)[:WIDTH]

    def opened(self, connection: Connection, inbox: Inbox) -> None:
        self._connection = connection
        self._conversation.encoding, self._conversation.inbox = connection.encoding, inbox

    def admits(self, request: bytes) -> bool:
        if self._conversation.is_nonsense:
            # It is heard no more, or a good request could clear it before the referee looks.
            return False
        self._conversation.held = request
        return True

    def served(self) -> None:
        if seat := self._connection.seat:
            self._port.conversations[seat.player] = self._conversation
            self._port.served(self._connection)

    def replying(self, reply: Message) -> Message:
        reply = self._port.replying(self._connection, self._conversation.held, reply)
        self._conversation.hear(reply)
        return reply

    def closing(self) -> None:
        self._port.closing(self._connection)
        self._conversation.closed_at = time.monotonic()
