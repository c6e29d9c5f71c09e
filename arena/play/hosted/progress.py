"""How far the miners behind a relay have come, and who has been waiting for whom."""

import threading
import time
from collections import deque

from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.protocol import SMALL_REQUEST
from diamondmine.protocol.framing import Encoding, Inbox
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


class Progress:
    """One connection: its conversation, and how far its miner has come."""

    def __init__(self, waits: Waits) -> None:
        self._waits = waits
        self.conversation = Conversation()
        self.joined = self.ready = self.began = self.finished = False
        self.is_open = True
        self.player: int | None = None
        # The start and the op of each request that awaits its reply.
        self._asked: deque[tuple[bytes, object]] = deque()

    def open(self, first_bytes: bytes, encoding: Encoding, inbox: Inbox) -> None:
        self.conversation.first_bytes = first_bytes[:SMALL_REQUEST]
        self.conversation.encoding = encoding
        self.conversation.inbox = inbox

    def ask(self, body: bytes, request: Message) -> None:
        self._asked.append((body[:SMALL_REQUEST], request.get("op")))
        self.ready |= request.get("op") == "ready"
        self._note_turn()

    def hear(self, reply: Message) -> None:
        op = self._asked.popleft()[1] if self._asked else None
        self.conversation.hear(reply)
        if "resume" in reply:
            self.joined = True
            self.player = reply.get("player")
        self.began |= is_percept(reply) and reply["x"] is not None
        self.finished |= reply.get("error") in ("out", "over", "removed")
        self.finished |= op == "exit" and reply["ok"]
        self._note_turn()

    def close(self) -> None:
        self.is_open = False
        self._note_turn()

    def _note_turn(self) -> None:
        self.conversation.held = self._asked[0][0] if self._asked else None
        is_playing = self.is_open and self.began and not self.finished
        self._waits.for_the_bot.note(self, is_playing and not self._asked)
        self._waits.to_join.note(self, self.is_open and bool(self._asked) and not self.joined)
