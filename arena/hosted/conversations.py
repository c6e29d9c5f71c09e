"""A port for one bot process, which remembers what was last said on each connection."""

from __future__ import annotations

import json
from collections import Counter, deque
from math import inf
from typing import cast

from twisted.internet.interfaces import IAddress

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import Encoding, Inbox
from diamondmine.protocol.replies import Message
from diamondmine.protocol.text import printable
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.seat import MineSeat
from diamondmine.server.net.listener import Listener, Socket
from diamondmine.server.requests.connection import Connection

MOST_COMPLAINTS = 100

_EXCHANGES = 5
_WIDTH = 160
_UNTOLD = ("step_delay_ms", "ops", "limits", "resume")
_ONE_SEAT = Refusal(
    "limit", "This process has its seat. To seat every miner from one process, run it as a crew."
)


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
        self.exchanges.append((self.held, reply))
        self.held = None
        if "x" in reply:
            self.complaints = 0
            if not reply["ok"] and reply["error"] != "blocked":
                self.refusals[reply["message"]] += 1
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


class BotPort(Listener):
    def __init__(self, match: MineMatch, crew: bool) -> None:
        super().__init__(match.lobby, make_connection=_TappedConnection)
        self.match = match
        self.crew = crew
        # The conversation that was last added to, and that of each seat taken through this port.
        self.latest: Conversation | None = None
        self.conversations: dict[MineSeat, Conversation] = {}

    @property
    def seats(self) -> list[MineSeat]:
        return [seat for seat in self.conversations if seat.player in self.match.roster.seats]

    def buildProtocol(self, addr: IAddress | None) -> Socket | None:
        if self.is_crowded(""):
            return None
        accepted = _TappedSocket(self)
        self.sockets.add(accepted)
        self.latest = self.latest or accepted.conversation
        return accepted

    def leave(self, accepted: Socket) -> None:
        self.sockets.remove(accepted)


class _TappedSocket(Socket):
    def __init__(self, port: BotPort) -> None:
        super().__init__(port, "")
        self.port = port
        self.conversation = Conversation()

    def dataReceived(self, data: bytes) -> None:
        self.port.latest = self.conversation
        if self.conversation.encoding is None:
            self.conversation.first_bytes = (self.conversation.first_bytes + data)[:_WIDTH]
        super().dataReceived(data)


class _TappedConnection(Connection):
    def __init__(self, lobby: Lobby, line: _TappedSocket, inbox: Inbox, encoding: Encoding) -> None:
        super().__init__(lobby, line, inbox, encoding)
        self._port, self._conversation = line.port, line.conversation
        self._conversation.encoding, self._conversation.inbox = encoding, inbox

    def serve(self, body: bytes) -> int:
        if self._conversation.is_nonsense:
            # It is heard no more, or a good request could clear it before the referee looks.
            return 1
        self._conversation.held = body[:4096]
        effort = super().serve(body)
        if seat := cast(MineSeat | None, self.seat):
            self._port.conversations[seat] = self._conversation
            # An action sent just before the end of input counts, be it the tick's first or last.
            self.working |= seat.action is not None and not self._port.crew
        return effort

    def answer(self, reply: Message) -> None:
        if self.closed:
            return
        port, seat = self._port, self.seat
        if (
            seat
            and "resume" in reply
            and seat not in port.conversations
            and port.seats
            and not port.crew
        ):
            # Or who gets the other seats would be a race between the processes.
            port.match.unseat(cast(MineSeat, seat), _ONE_SEAT.message, None)
            reply = _ONE_SEAT.reply()
        self._conversation.hear(reply)
        super().answer(reply)

    def close(self) -> None:
        seat, match = cast(MineSeat | None, self.seat), self._port.match
        if seat and seat.miner.state == "in" and match.state == "running":
            # The others would play on without it, for as many ticks as the machine can manage.
            match.pause()
        self._conversation.closed_at = min(self._conversation.closed_at, self.lobby.clock.seconds())
        super().close()
