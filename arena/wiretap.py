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
from diamondmine.server.connection import Connection
from diamondmine.server.lobby import Lobby
from diamondmine.server.mine_match import MineMatch
from diamondmine.server.network import Door, Socket
from diamondmine.server.seat import MineSeat

MOST_COMPLAINTS = 100

_EXCHANGES = 5
_WIDTH = 160
_UNTOLD = ("step_delay_ms", "ops", "limits", "resume")
_ONE_SEAT = Refusal(
    "limit", "This process has its seat. To seat every miner from one process, run it as a crew."
)


class Talk:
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


class Wiretap(Door):
    def __init__(self, match: MineMatch, crew: bool) -> None:
        super().__init__(match.lobby, make_connection=_TappedConnection)
        self.match = match
        self.crew = crew
        # The conversation that was last added to, and that of each seat taken through this port.
        self.latest: Talk | None = None
        self.talks: dict[MineSeat, Talk] = {}

    @property
    def seats(self) -> list[MineSeat]:
        return [seat for seat in self.talks if seat.player in self.match.roster.seats]

    def buildProtocol(self, addr: IAddress | None) -> Socket | None:
        if self.is_crowded(""):
            return None
        accepted = _TappedSocket(self)
        self.sockets.add(accepted)
        self.latest = self.latest or accepted.talk
        return accepted

    def leave(self, accepted: Socket) -> None:
        self.sockets.remove(accepted)


class _TappedSocket(Socket):
    def __init__(self, tap: Wiretap) -> None:
        super().__init__(tap, "")
        self.tap = tap
        self.talk = Talk()

    def dataReceived(self, data: bytes) -> None:
        self.tap.latest = self.talk
        if self.talk.encoding is None:
            self.talk.first_bytes = (self.talk.first_bytes + data)[:_WIDTH]
        super().dataReceived(data)


class _TappedConnection(Connection):
    def __init__(self, lobby: Lobby, line: _TappedSocket, inbox: Inbox, encoding: Encoding) -> None:
        super().__init__(lobby, line, inbox, encoding)
        self._tap, self._talk = line.tap, line.talk
        self._talk.encoding, self._talk.inbox = encoding, inbox

    def serve(self, body: bytes) -> int:
        if self._talk.is_nonsense:
            # It is heard no more, or a good request could clear it before the referee looks.
            return 1
        self._talk.held = body[:4096]
        effort = super().serve(body)
        if seat := cast(MineSeat | None, self.seat):
            self._tap.talks[seat] = self._talk
            # An action sent just before the end of input counts, be it the tick's first or last.
            self.working |= seat.action is not None and not self._tap.crew
        return effort

    def answer(self, reply: Message) -> None:
        if self.closed:
            return
        tap, seat = self._tap, self.seat
        if seat and "resume" in reply and seat not in tap.talks and tap.seats and not tap.crew:
            # Or who gets the other seats would be a race between the processes.
            tap.match.unseat(cast(MineSeat, seat), _ONE_SEAT.message, None)
            reply = _ONE_SEAT.reply()
        self._talk.hear(reply)
        super().answer(reply)

    def close(self) -> None:
        seat, match = cast(MineSeat | None, self.seat), self._tap.match
        if seat and seat.miner.state == "in" and match.state == "running":
            # The others would play on without it, for as many ticks as the machine can manage.
            match.pause()
        self._talk.closed_at = min(self._talk.closed_at, self.lobby.clock.seconds())
        super().close()
