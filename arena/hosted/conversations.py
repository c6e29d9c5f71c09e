"""A port for one bot process, which remembers what was last said on each connection."""

from __future__ import annotations

import json
import time
from collections import Counter, deque
from collections.abc import Collection
from math import inf

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import Encoding, Inbox
from diamondmine.protocol.replies import Message, is_percept
from diamondmine.protocol.text import printable
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.match import Match
from diamondmine.server.net.listener import Listener
from diamondmine.server.requests.connection import Connection

MOST_COMPLAINTS = 100

_EXCHANGES = 5
_WIDTH = 160
_KEPT_BYTES = 4096
_UNTOLD = ("step_delay_ms", "ops", "limits", "resume")


class Conversation:
    """The end of one connection's conversation."""

    def __init__(self) -> None:
        self.first_bytes = b""
        self.encoding: Encoding | None = None
        self.inbox: Inbox | None = None
        self.closed_at = inf
        self.exchanges: deque[tuple[bytes | None, Message]] = deque(maxlen=_EXCHANGES)
        # The request that awaits its reply.
        self.held: bytes | None = None
        # The last refusal that was not the rules', and how many came since the last action.
        self.complaint = ""
        self.complaints = 0
        # The rules' refusals, by their message.
        self.refusals: Counter[str] = Counter()

    @property
    def is_nonsense(self) -> bool:
        return self.complaints >= MOST_COMPLAINTS

    def hear(self, reply: Message) -> None:
        self.exchanges.append((self.held and self.held[:_KEPT_BYTES], reply))
        self.held = None
        if is_percept(reply):
            self.complaints = 0
            if not reply["ok"] and reply["error"] != "blocked":
                self.refusals[reply["message"]] += 1
        elif "tunnels" in reply:
            self.complaints = 0
        elif not reply["ok"] and reply["error"] not in ("out", "over"):
            self.complaint = f"{reply['error']}: {reply['message']}"
            self.complaints += 1

    def lines(self) -> list[str]:
        lines = []
        if self.encoding is None and self.first_bytes:
            lines.append(f"> {self.first_bytes.decode(errors='replace').strip()}")
        for request, reply in self.exchanges:
            if request is not None:
                lines.append(f"> {self._shown(request)}")
            # What went wrong comes first, since the line may be cut.
            first = {key: reply[key] for key in ("ok", "error", "message", "ahead") if key in reply}
            lines.append(
                f"< {_json({k: v for k, v in (first | reply).items() if k not in _UNTOLD})}"
            )
        if self.held is not None:
            lines.append(f"> {self._shown(self.held)}")
        return [printable(line, _WIDTH) for line in lines]

    def _shown(self, request: bytes) -> str:
        assert self.encoding
        try:
            return _json(self.encoding.decode(request))
        except (Refusal, TypeError, RecursionError):
            return request.decode(errors="replace").strip()


def _json(message: Message) -> str:
    return json.dumps(message, separators=(",", ":"), default=repr)


class BotPort:
    """Each process has a port of its own, which tells whose a connection is."""

    def __init__(self, lobby: Lobby, match: Match) -> None:
        self.listener = Listener(lobby, observe=lambda: _Follower(self))
        self.match = match
        # The conversation that was last added to, and that of each player seated through this port.
        self.latest: Conversation | None = None
        self.conversations: dict[int, Conversation] = {}

    @property
    def sockets(self) -> Collection[object]:
        return self.listener.sockets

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
            conversation.first_bytes = (conversation.first_bytes + data)[:_WIDTH]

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
