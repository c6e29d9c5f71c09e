"""A server as one user meets it: which tokens to try there, and what it has on offer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import format_address, saved_token
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Listing, Message

Request = Callable[..., Message]
Warn = Callable[[str], None]


class OnOffer(NamedTuple):
    """The reply to `list`. `token` is the server's own, if we have it."""

    token: str | None
    matches: list[Listing]
    mazes: list[str]
    caves: list[str]
    strategies: list[str]
    may_create: bool = True


@dataclass(frozen=True)
class Access:
    """`token` is one that the user gave, of any kind. A private server never comes back."""

    server: Server
    token: str | None = None
    private: bool = False
    # The best token that has opened each match.
    held: dict[str, str] = field(default_factory=dict)

    @property
    def address(self) -> str:
        return format_address(self.server.host, self.server.port)

    def tokens(self, first: str | None = None) -> list[str | None]:
        """In the order to try them. The last is none at all, since a saved one may be stale."""
        held = first, self.token, saved_token(self.server.host, self.server.port)
        return [*dict.fromkeys(filter(None, held)), None]


def ask_with_any(
    request: Request, tokens: Sequence[str | None], op: str, **fields: object
) -> tuple[Message, str | None]:
    """The reply to the first token that is not forbidden, and that token."""
    for token in tokens[:-1]:
        try:
            return request(op, token=token, **fields), token
        except Refusal as refusal:
            if refusal.code != "forbidden":
                raise
    return request(op, token=tokens[-1], **fields), tokens[-1]


def fetch_offer(request: Request, tokens: Sequence[str | None]) -> OnOffer:
    reply, token = ask_with_any(request, tokens, "list")
    return OnOffer(token, **{name: reply[name] for name in OnOffer._fields if name in reply})


def maze_settings(wanted: str | None, offered: Sequence[str], warn: Warn) -> Message:
    """A maze that the server does not offer by name is read here, and sent as text."""
    if wanted is None or wanted in offered:
        return {"maze": wanted}
    from diamondmine.mazes import load_maze, write_maze
    from diamondmine.mazes.loading import is_kind

    if is_kind(wanted):
        return {"maze": wanted}
    return {"maze_text": write_maze(load_maze(wanted, warn))}
