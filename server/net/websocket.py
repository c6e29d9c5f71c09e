"""The WebSocket encoding: one JSON object a text message.

It uses wsproto directly, since Twisted's wrapper reassembles a message before anyone can refuse it.
Replies and known actions go round wsproto, which costs several times what the rest of them does.
"""

from collections import deque

from wsproto import WSConnection
from wsproto.events import CloseConnection, Message, Ping
from wsproto.frame_protocol import CloseReason, FrameProtocol

from diamondmine.protocol import SMALL_REQUEST
from diamondmine.protocol.framing import Encoding, TooLarge, decode_json, encode_json
from diamondmine.protocol.replies import Message as Reply
from diamondmine.server.net.wire import Wire

_frames = FrameProtocol(client=False, extensions=[])

_WHOLE_TEXT, _WHOLE_BINARY, _MASKED, _SHORT = 0x81, 0x82, 0x80, 126
_HEADS = [bytes((_WHOLE_TEXT, size)) for size in range(_SHORT)]


def _encode(message: Reply) -> bytes:
    """A server's frames are not masked, so one frame can go to every spectator."""
    size = len(text := encode_json(message))
    if size < _SHORT:
        return _HEADS[size] + text
    length = b"\x81\x7e" + size.to_bytes(2) if size < 2**16 else b"\x81\x7f" + size.to_bytes(8)
    return length + text


def _lone_message(data: bytes) -> bytes | None:
    """What the data holds, if it is one short frame."""
    size = len(data) - 6
    if 0 < size < _SHORT and data[1] == _MASKED | size and _WHOLE_TEXT <= data[0] <= _WHOLE_BINARY:
        mask = int.from_bytes((data[2:6] * 32)[:size])
        return (int.from_bytes(data[6:]) ^ mask).to_bytes(size)
    return None


# Room for any small frame that a client's tunnel has turned into JSON.
_SMALL = 3 * SMALL_REQUEST
WEBSOCKET = Encoding(_encode, lambda body: decode_json(body, _SMALL), _SMALL)


class WebSocketInbox:
    def __init__(self, websocket: WSConnection, line: Wire) -> None:
        self._websocket = websocket
        self._line = line
        self._whole: deque[bytes] = deque()
        self._part = bytearray()
        # Each whole message counts one more than its bytes, so that empty ones add up too.
        self._size = 0
        self._close_code: int = CloseReason.NORMAL_CLOSURE
        self._has_ended = False
        # Whether wsproto is known to hold no part of a frame.
        self._is_between = False

    def __len__(self) -> int:
        return self._size

    def feed(self, data: bytes) -> None:
        if self._has_ended:
            return
        self._websocket.receive_data(data)
        self._is_between = False
        for event in self._websocket.events():
            if isinstance(event, Message):
                piece = event.data.encode() if isinstance(event.data, str) else event.data
                self._part += piece
                self._size += len(piece) + event.message_finished
                if event.message_finished:
                    self._whole.append(bytes(self._part))
                    self._part.clear()
                    self._is_between = self._whole[-1] == _lone_message(data)
            elif isinstance(event, Ping) and not self._line.stalled:
                self._line.write(self._websocket.send(event.response()))
            elif isinstance(event, CloseConnection):
                # The client's own code, or wsproto's for a broken frame or for broken UTF-8.
                self._close_code, self._has_ended = event.code, True
                if self._line.connection:
                    self._line.connection.end_input()
                return

    def farewell(self) -> bytes:
        return bytes(_frames.close(self._close_code))

    def peek(self, data: bytes) -> bytes | None:
        return _lone_message(data) if self._is_between and not self._size else None

    def take(self, limit: int) -> bytes | None:
        if len(self._whole[0] if self._whole else self._part) > limit:
            self._close_code = CloseReason.MESSAGE_TOO_BIG
            raise TooLarge
        if not self._whole:
            return None
        self._size -= len(self._whole[0]) + 1
        return self._whole.popleft()

    def end(self) -> None:
        pass

    def clear(self) -> None:
        self._whole.clear()
        self._part.clear()
        self._size = 0
