"""The WebSocket encoding: one JSON object a text message.

It uses wsproto directly, since Twisted's wrapper reassembles a message before anyone can refuse it.
"""

from collections import deque

from wsproto import WSConnection
from wsproto.events import CloseConnection, Message, Ping
from wsproto.frame_protocol import CloseReason, FrameProtocol

from diamondmine.protocol.framing import Encoding, TooLarge, decode_json, encode_json
from diamondmine.server.net.wire import Wire

# A server's frames are not masked, so one frame can go to every spectator.
_frames = FrameProtocol(client=False, extensions=[])

WEBSOCKET = Encoding(
    encode=lambda message: bytes(_frames.send_data(encode_json(message).decode())),
    decode=decode_json,
)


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

    def __len__(self) -> int:
        return self._size

    def feed(self, data: bytes) -> None:
        if self._has_ended:
            return
        self._websocket.receive_data(data)
        for event in self._websocket.events():
            if isinstance(event, Message):
                piece = event.data.encode() if isinstance(event.data, str) else event.data
                self._part += piece
                self._size += len(piece) + event.message_finished
                if event.message_finished:
                    self._whole.append(bytes(self._part))
                    self._part.clear()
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

    def peek(self, data: bytes) -> None:
        return None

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
