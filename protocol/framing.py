"""The two encodings of a byte stream, frames and JSON Lines: splitting, decoding, encoding."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import msgpack
import msgspec

from diamondmine.protocol import SMALL_REQUEST
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message

BOM = b"\xef\xbb\xbf"

# A large request is a flat map with at most one short list. Bounds on its shape keep it from
# unpacking into many times its size.
_MAX_ENTRIES = 128
_MAX_CONTAINERS = 8
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)', re.DOTALL)

_T = TypeVar("_T")


class TooLarge(Exception):
    """The next request is past the limit."""


class Inbox(Protocol):
    """Bytes that have arrived, given out a request at a time."""

    def __len__(self) -> int: ...

    def feed(self, data: bytes) -> None: ...

    def peek(self, data: bytes) -> bytes | None:
        """In place of `feed`, when nothing is queued: what `data` holds if it is one request."""

    def take(self, limit: int) -> bytes | None:
        """The next whole request, if any. Raises TooLarge without waiting for all of it."""

    def end(self) -> None:
        """No more will come."""

    def clear(self) -> None: ...


class _Stream:
    def __init__(self) -> None:
        self._buffer = bytearray()

    def __len__(self) -> int:
        return len(self._buffer)

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def end(self) -> None:
        pass

    def clear(self) -> None:
        self._buffer.clear()


class Frames(_Stream):
    """A 4-byte big-endian length before each message."""

    def peek(self, data: bytes) -> bytes | None:
        is_one = not self._buffer and int.from_bytes(data[:4]) + 4 == len(data)
        return data[4:] if is_one else None

    def take(self, limit: int) -> bytes | None:
        buffer = self._buffer
        if len(buffer) < 4:
            return None
        size = int.from_bytes(buffer[:4])
        if size > limit:
            raise TooLarge
        if len(buffer) < 4 + size:
            return None
        body = bytes(buffer[4 : 4 + size])
        del buffer[: 4 + size]
        return body


class Lines(_Stream):
    """A message a line. Blank lines are skipped."""

    # How much is known to hold no newline, so that a line that comes in pieces is searched once.
    _searched = 0

    def peek(self, data: bytes) -> bytes | None:
        return data[:-1] if not self._buffer and data.find(b"\n") + 1 == len(data) else None

    def take(self, limit: int) -> bytes | None:
        buffer = self._buffer
        if buffer[:1].isspace():
            buffer = self._buffer = buffer.lstrip()
        newline = buffer.find(b"\n", self._searched)
        end = len(buffer) if newline < 0 else newline
        if end > limit and end - buffer.endswith(b"\r", 0, end) > limit:
            raise TooLarge
        if newline < 0:
            self._searched = end
            return None
        line = bytes(buffer[:newline])
        del buffer[: newline + 1]
        self._searched = 0
        return line

    def end(self) -> None:
        """The last line needs no newline."""
        self._buffer += b"\n"


def encode_frame(message: Message) -> bytes:
    body = _pack(message)
    return len(body).to_bytes(4) + body


def encode_line(message: Message) -> bytes:
    return encode_json(message) + b"\n"


def json_as_frame(text: bytes) -> bytes:
    return encode_frame(msgspec.json.decode(text))


def decode_frame(body: bytes) -> Message:
    containers = 0

    def count(container: _T) -> _T:
        nonlocal containers
        containers += 1
        if containers > _MAX_CONTAINERS:
            raise ValueError("too many lists and maps")
        return container

    try:
        if len(body) <= SMALL_REQUEST:
            fields = msgpack.unpackb(body)
        else:
            fields = msgpack.unpackb(
                body,
                max_array_len=_MAX_ENTRIES,
                max_map_len=_MAX_ENTRIES,
                list_hook=count,
                object_hook=count,
            )
        if type(fields) is not dict:
            raise ValueError("it holds something else")
        if bytes in map(type, fields):
            raise ValueError("a key is not a string")
    except (ValueError, TypeError, OverflowError) as error:
        raise _bad_frame("frame is not one msgpack map", error) from None
    return fields


def decode_json(body: bytes, small: int = SMALL_REQUEST) -> Message:
    try:
        if len(body) > small:
            _check_shape(body)
        fields = msgspec.json.decode(body.removeprefix(BOM))
        if type(fields) is not dict:
            raise ValueError("it holds something else")
    except (ValueError, RecursionError) as error:
        what = 'line is not one JSON object, such as {"op":"list"}'
        raise _bad_frame(what, error, _typing_slip(body[:SMALL_REQUEST])) from None
    return fields


def _check_shape(body: bytes) -> None:
    """Outside its strings, even a large request is small."""
    rest = _JSON_STRING.sub(b"", body, count=4 * _MAX_ENTRIES)
    if sum(map(rest.count, b",[{")) > 4 * _MAX_ENTRIES:
        raise ValueError("it has too many parts")


def _typing_slip(line: bytes) -> str:
    """A cure for the slips of people at a keyboard."""
    if line.startswith(b">"):
        return " Leave out the > at the start."
    if b'"' not in line or "\u201c".encode() in line:
        return ' Put names and text in straight double quotes, ".'
    if line.count(b"{") > line.count(b"}") or line.count(b'"') % 2:
        return " A closing } or quote is missing."
    return ""


def _bad_frame(what: str, error: Exception, cure: str = "") -> Refusal:
    cause = str(error)[:120].removeprefix("JSON is malformed: ") or "it is nested too deeply"
    return Refusal("bad_frame", f"This {what}: {cause}.{cure}")


# msgspec writes the same bytes as msgpack does, in a third of the time.
_pack = msgspec.msgpack.Encoder().encode
encode_json = msgspec.json.Encoder().encode


@dataclass(frozen=True, eq=False)
class Encoding:
    encode: Callable[[Message], bytes]
    decode: Callable[[bytes], Message]
    # The most bytes of a request before hello, or while seated.
    small: int = SMALL_REQUEST


FRAMES = Encoding(encode_frame, decode_frame)
JSON_LINES = Encoding(encode_line, decode_json)
