"""Where a player's requests go: a seat on a server, a game in this process, or the workshop."""

from typing import Protocol

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message


class Link(Protocol):
    def exchange(self, request: Message) -> Message: ...


def checked(reply: Message) -> Message:
    if not reply["ok"]:
        raise Refusal(reply["error"], reply["message"])
    return reply
