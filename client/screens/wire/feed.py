"""A spectator's view of one match, kept current through dropped connections."""

import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import Any

from diamondmine.client.connection import Disconnected
from diamondmine.client.screens.wire.access import Access, ask_with_any
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.replies import Message
from diamondmine.protocol.view import followed

_RETRY_SECONDS = 0.5
# A sealed match may open again, and does not say so.
_KNOCK_SECONDS = 2
# After this long without a word the server is asked for one; after twice more it counts as gone.
_QUIET_SECONDS = 5


class Feed:
    """`view` is replaced, never changed, so another thread may read it at any time."""

    def __init__(self, access: Access, match: str, tokens: list[str | None]) -> None:
        """Watches with the first of the `tokens` that is not refused."""
        self.access, self.match = access, match
        self.view: Any = None
        self.token: str | None = None
        self.owner = False
        self.hello: Message = {}
        # What only an owner is told: the `watch_token`, the `key` and the `seed`.
        self.secrets: Message = {}
        # Whether the right to look is lost, so that `view` must not be shown.
        self.barred = False
        # Why the view is not current, and whether that is for good.
        self.trouble: str | None = None
        self.ended = False
        # Whether the trouble is a dropped connection, and not a closed match.
        self.lost = False
        self.version = 0
        self._closing = threading.Event()
        self._watch(lambda: tokens)

    @property
    def status(self) -> str | None:
        """The trouble, and what is being done about it."""
        return f"{self.trouble} Trying again…" if self.lost and not self.ended else self.trouble

    def changes(self, patience: float | None = None) -> Iterator[None]:
        """Yields after each change. `patience` is the seconds for which a drop is retried.

        Without it the feed also outlasts a shutdown, in case the server is started again.
        """
        while not self.ended:
            try:
                farewell = yield from self._listen()
                self.trouble, self.ended = f"{self.match}: {farewell}", patience is not None
            except Disconnected:
                if self._closing.is_set():
                    return
                self.lost = True
                self.trouble = f"The connection to {self.access.address} dropped."
            finally:
                self._connection.close()
            self.ended |= self.access.private
            yield
            if not self.ended:
                yield from self._retry(patience)
                yield

    def run_in_background(self) -> None:
        def run() -> None:
            for _ in self.changes():
                self.version += 1

        threading.Thread(target=run, daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._connection.close()

    def _watch(self, tokens: Callable[[], list[str | None]]) -> None:
        connection = self.access.server.connect()
        try:
            # Only a server that has answered is sure to have saved its token.
            reply, token = ask_with_any(connection.request, tokens(), "watch", match=self.match)
            if self.view and reply["view"]["game"] != self.view["game"]:
                raise Refusal("no_match", "Another game has taken this match's name.")
        except BaseException:
            connection.close()
            raise
        self._connection, self.token, self.trouble = connection, token, None
        self.view, self.owner = reply.pop("view"), reply.pop("owner")
        self.hello, self.secrets = connection.hello, reply
        self.lost = self.barred = False
        if token and (self.owner or self.match not in self.access.held):
            self.access.held[self.match] = token

    def _listen(self) -> Generator[None, None, str]:
        """Until the match is closed. Returns the server's reason."""
        silences = 0
        while silences < 3 and not self._closing.is_set():
            event = self._connection.event(_QUIET_SECONDS)
            silences = 0 if event else silences + 1
            if event is None:
                self._connection.send({"op": "status"})
            elif event.get("event") == "closed":
                self.barred = bool(event.get("sealed"))
                return str(event["message"])
            elif "event" in event:
                self.view = followed(self.view, event)
                yield
        raise Disconnected("the server has fallen silent")

    def _retry(self, patience: float | None) -> Iterator[None]:
        began = time.monotonic()
        while not self._closing.wait(_KNOCK_SECONDS if self.barred else _RETRY_SECONDS):
            try:
                with suppress(Disconnected):
                    # A token that was refused is not tried each time: the server counts wrong ones.
                    self._watch(
                        lambda: [None] if self.barred else self.access.tokens(first=self.token)
                    )
                    return
            except MineError as refusal:
                sealed = isinstance(refusal, Refusal) and refusal.code == "forbidden"
                if sealed:
                    self.trouble, self.lost, self.barred = f"{self.match}: {refusal}", False, True
                elif self.barred:
                    self.trouble = str(refusal)
                elif self.lost:
                    self.trouble = f"The server is back, but not this match. {refusal}"
                if not sealed or patience is not None:
                    break
                yield
            if patience is not None and time.monotonic() - began > patience:
                break
        self.ended = True
