"""What was last said on one of a bot's connections."""

import json
from collections import Counter, deque
from math import inf

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import Encoding, Inbox
from diamondmine.protocol.replies import Message, is_percept
from diamondmine.protocol.text import printable

MOST_COMPLAINTS = 100

_EXCHANGES = 5
WIDTH = 160
_KEPT_BYTES = 4096
_UNTOLD = ("step_delay_ms", "ops", "limits", "resume")


class Conversation:
    def __init__(self) -> None:
        self.first_bytes = b""
        self.encoding: Encoding | None = None
        self.inbox: Inbox | None = None
        self.greeted = False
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
        self.greeted |= reply["ok"]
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
        return [printable(line, WIDTH) for line in lines]

    def _shown(self, request: bytes) -> str:
        assert self.encoding
        try:
            return _json(self.encoding.decode(request))
        except (Refusal, TypeError, RecursionError):
            return request.decode(errors="replace").strip()


def _json(message: Message) -> str:
    return json.dumps(message, separators=(",", ":"), default=repr)
