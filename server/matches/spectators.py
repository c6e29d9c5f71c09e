"""A match's spectators. Changes are merged into frames, and each frame is encoded once."""

from collections.abc import Iterable
from typing import Protocol

from diamondmine.protocol.framing import Encoding
from diamondmine.protocol.replies import Message
from diamondmine.server.matches.seat import Client
from diamondmine.server.timing import MakeAlarm

FRAME_SECONDS = 1 / 20


class Sight(Protocol):
    """A match, to its spectators."""

    @property
    def moves_by_itself(self) -> bool: ...

    def catch_up(self) -> None: ...

    def view(self) -> Message: ...

    def patch(self) -> Message | None: ...


class Spectators:
    def __init__(self, name: str, match: Sight, alarm: MakeAlarm) -> None:
        self._name = name
        self._match = match
        self._watchers: dict[Client, None] = {}
        # Those for whom the next patch would not do: they missed one, or came between two.
        self._behind: set[Client] = set()
        self._next_frame = alarm(self._show_frame)

    def __len__(self) -> int:
        return len(self._watchers)

    def admit(self, connection: Client) -> None:
        if not self._watchers:
            self._match.patch()
        elif self._next_frame.is_set:
            self._behind.add(connection)
        self._watchers[connection] = None
        self.touch()

    def release(self, connection: Client) -> None:
        if connection in self._watchers:
            connection.watching = None
            del self._watchers[connection]
            self._behind.discard(connection)

    def touch(self) -> None:
        """Something may have changed. A running mine needs no touch: its frames keep coming."""
        if self._watchers:
            self._next_frame.set_unless_set(FRAME_SECONDS)

    def close(self, message: str, only: Iterable[Client] | None = None) -> None:
        """`only` names those who have lost the right to look."""
        watchers = list(self._watchers if only is None else only)
        self._send(
            watchers, "closed", {"message": message} | ({} if only is None else {"sealed": True})
        )
        for connection in watchers:
            self.release(connection)

    def close_to_guests(self, message: str) -> None:
        self.close(message, [watcher for watcher in self._watchers if not watcher.watch_token])

    def flush(self) -> None:
        """Show what has not been shown, without waiting for the next frame."""
        if self._next_frame.is_set:
            self._show_frame()

    def _show_frame(self) -> None:
        if not self._watchers:
            return
        match = self._match
        match.catch_up()
        patch = match.patch()
        if patch is None:
            self._behind.update(self._watchers)
        elif patch:
            self._behind.update(watcher for watcher in self._watchers if watcher.stalled)
            current = (watcher for watcher in self._watchers if watcher not in self._behind)
            self._send(current, "patch", {"patch": patch})
        if caught_up := [watcher for watcher in self._behind if not watcher.stalled]:
            self._behind.difference_update(caught_up)
            self._send(caught_up, "view", {"view": match.view()})
        if match.moves_by_itself:
            self.touch()

    def _send(self, watchers: Iterable[Client], event: str, fields: Message) -> None:
        message = {"event": event, "match": self._name, **fields}
        encoded: dict[Encoding, bytes] = {}
        for watcher in watchers:
            data = encoded.get(watcher.encoding)
            if data is None:
                data = encoded[watcher.encoding] = watcher.encoding.encode(message)
            watcher.send(data)
