"""An accepted socket, to HTTP and the WebSocket."""

from collections.abc import Callable
from typing import Protocol

from diamondmine.protocol.framing import Encoding, Inbox
from diamondmine.server.requests.connection import Connection, Line


class Wire(Line, Protocol):
    connection: Connection | None
    stalled: bool
    # Set once it has asked for a file or sent a form, whose answer it gets even if it closes
    # its half.
    is_answering: bool
    # Gives what is sent last of all.
    farewell: Callable[[], bytes] | None

    @property
    def is_unwelcome(self) -> bool:
        """Whether it is past the limit on connections."""

    def pour(self, data: bytes) -> None:
        """Write it a piece at a time, and then hang up."""

    def readdress(self, address: str) -> None:
        """Count it as this address's, whose connection a proxy carries."""

    def converse(self, inbox: Inbox, encoding: Encoding) -> Connection: ...
