"""What a bot in a sandbox may ask of a ladder's server: only what its own seat needs."""

from dataclasses import dataclass

from diamondmine.protocol import requests
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message

_ANYWHERE = requests.Hello, requests.Pulse, requests.List, requests.Leave, requests.Play
_IN_ITS_MATCH = requests.Join, requests.Result, requests.Snapshot
_BARRED = Refusal("forbidden", "A kept bot can only play its own heat.")


@dataclass(frozen=True)
class SeatOnly:
    match: str
    # A process that has made so many connections gets no more.
    connections: int

    def refusal(self, request: Message) -> Message | None:
        """Returns the reply to a request that must not reach the server."""
        kind = requests.REQUESTS.get(str(request.get("op")))
        # The server refuses what is no request, in better words.
        if kind is None or issubclass(kind, _ANYWHERE):
            return None
        if issubclass(kind, _IN_ITS_MATCH) and request.get("match") == self.match:
            return None
        id = requests.id_of(request)
        return _BARRED.reply() | ({} if id is None else {"id": id})
