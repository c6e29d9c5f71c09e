"""The bots that ask to join a final during or after a round, and wait for the next."""

from collections.abc import Callable

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.requests import Join
from diamondmine.server.matches.seat import Client

_MOST_NAMED = 4


class Latecomers:
    def __init__(self, changed: Callable[[], object]) -> None:
        self._changed = changed
        self._held: dict[Client, Join] = {}

    def __bool__(self) -> bool:
        return bool(self._held)

    @property
    def notice(self) -> str | None:
        """Tells the room who is waiting."""
        teams = list(dict.fromkeys((join.team or "").strip() for join in self._held.values()))
        if not teams:
            return None
        more = ", and more" if len(teams) > _MOST_NAMED else ""
        return f"Waiting to join the next round: {', '.join(teams[:_MOST_NAMED])}{more}."

    def hold(self, client: Client, request: Join) -> None:
        self._held[client] = request
        client.awaiting = self
        self._changed()

    def drop(self, client: Client) -> None:
        self._held.pop(client, None)
        self._changed()

    def release(self) -> dict[Client, Join]:
        """Their requests, in the order that they came. The caller must answer each."""
        held, self._held = self._held, {}
        for client in held:
            client.awaiting = None
        return held

    def turn_away(self, refusal: Refusal) -> None:
        for client in self.release():
            client.answer(refusal.reply())
