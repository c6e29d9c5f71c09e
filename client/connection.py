"""A blocking connection to a server, in msgpack frames."""

import socket
from collections import deque
from contextlib import suppress
from typing import Any, Self

import msgpack

from diamondmine.client.link import checked
from diamondmine.commandline.addresses import format_address, is_web, parse_url
from diamondmine.protocol import DEFAULT_PORT, PROTOCOL_VERSION
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.framing import Frames, TooLarge, encode_frame
from diamondmine.protocol.replies import Message

_CONNECT_SECONDS = 10
_MAX_REPLY = 2**28


class Disconnected(MineError):
    """The server cannot be reached, or the connection to it has dropped."""


class Connection:
    """Connects and says hello. One thread uses it at a time, but any may close it."""

    def __init__(self, host: str, port: int = DEFAULT_PORT, password: str | None = None) -> None:
        host, port = parse_url(host) if is_web(host) else (host, port)
        self.address = format_address(host, port)
        self._frames = Frames()
        self._events: deque[Message] = deque()
        self._socket = open_socket(host, port)
        try:
            self.hello = self.request("hello", protocol=PROTOCOL_VERSION, password=password)
            self._socket.settimeout(None)
        except BaseException:
            self.close()
            raise

    def request(self, op: str, **fields: Any) -> Message:
        """The reply, however long it is held. Raises Refusal if it is not ok."""
        return checked(self.exchange({"op": op, **fields}))

    def exchange(self, request: Message) -> Message:
        """The reply, ok or not. Events that come before it are kept for `event`."""
        self.send(request)
        while "ok" not in (message := self._receive()):
            self._events.append(message)
        return message

    def send(self, request: Message) -> None:
        try:
            self._socket.sendall(encode_frame(request))
        except OSError as error:
            raise self._dropped(_cause(error)) from None

    def event(self, timeout: float | None = None) -> Message | None:
        """The next event of a `watch` or reply to a `send`, or None if none comes in time."""
        if self._events:
            return self._events.popleft()
        try:
            self._socket.settimeout(timeout)
            return self._receive()
        except _Quiet:
            return None
        except OSError as error:
            raise self._dropped(_cause(error)) from None
        finally:
            with suppress(OSError):
                self._socket.settimeout(None)

    def close(self) -> None:
        # The shutdown wakes a thread that is waiting for a reply.
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _receive(self) -> Message:
        try:
            while (body := self._frames.take(_MAX_REPLY)) is None:
                if not (data := self._socket.recv(65536)):
                    raise self._dropped("the server closed it")
                self._frames.feed(data)
            message = msgpack.unpackb(body)
            if not isinstance(message, dict):
                raise ValueError
        except (TimeoutError, BlockingIOError):
            raise _Quiet(f"{self.address} does not answer") from None
        except OSError as error:
            raise self._dropped(_cause(error)) from None
        except (TooLarge, ValueError):
            raise Disconnected(f"{self.address} is not a Diamond Mine server") from None
        return message

    def _dropped(self, cause: str) -> Disconnected:
        return Disconnected(f"the connection to {self.address} dropped: {cause}")


class _Quiet(Disconnected):
    pass


def open_socket(host: str, port: int) -> socket.socket:
    """It has a timeout. Raises Disconnected."""
    address = format_address(host, port)
    try:
        if is_web(host):
            # Its libraries would slow the start of every other bot.
            from diamondmine.client.tunnel import open_tunnel

            return open_tunnel(host, _CONNECT_SECONDS)
        opened = socket.create_connection((host, port), _CONNECT_SECONDS)
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        opened.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        return opened
    except ConnectionRefusedError:
        cure = "start mine-server there, or check the port"
        raise Disconnected(f"nobody is listening on {address}; {cure}") from None
    except (OSError, UnicodeError) as error:
        raise Disconnected(f"cannot reach {address}: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or "").lower() or str(error)
