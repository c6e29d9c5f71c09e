"""A socket that speaks frames or JSON Lines, and whose other end is a server's WebSocket."""

import socket
import ssl
import threading
import time
from contextlib import suppress
from selectors import EVENT_READ, DefaultSelector
from urllib.parse import urlsplit

import truststore
from websocket import ABNF, WebSocket, WebSocketBadStatusException, WebSocketException
from websocket._url import get_proxy_info

from diamondmine.commandline.addresses import format_address
from diamondmine.commandline.sockets import cause_of
from diamondmine.protocol import LARGE_REQUEST
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import (
    Frames,
    Inbox,
    Lines,
    TooLarge,
    decode_frame,
    encode_json,
    json_as_frame,
)
from diamondmine.protocol.text import printable

# A quiet link is pinged, so that no proxy cuts it. One that answers no ping has stalled.
_PING_SECONDS = 5.0
_STALL_SECONDS = 30.0
# A ping waits behind what was sent before it, on a link that may be as slow as this.
_SLOWEST_BYTES_A_SECOND = 10_000


def open_tunnel(url: str, seconds: float) -> socket.socket:
    """Raises OSError. A certificate is checked against the system's authorities."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    web = WebSocket(sslopt={"context": context}, skip_utf8_validation=True)
    try:
        # A redirect could lead away from encryption.
        address = f"ws{url.removeprefix('http')}ws"
        web.connect(address, timeout=seconds, suppress_origin=True, redirect_limit=0)  # type: ignore[no-untyped-call]
    except ssl.SSLCertVerificationError as error:
        cause = str(getattr(error, "verify_message", None) or error).rstrip(".")
        cure = "check the address, or tell the server's owner"
        raise OSError(f"its certificate cannot be trusted ({cause}); {cure}") from None
    except ssl.SSLEOFError:
        raise OSError("it closed the connection") from None
    except ssl.SSLError:
        raise OSError("it does not speak HTTPS on that port; try http://") from None
    except WebSocketBadStatusException as error:
        is_ours = (error.resp_headers or {}).get("content-type", "").startswith("text/plain")
        told = (error.resp_body or b"").decode(errors="replace").strip() if is_ours else ""
        cure = "check the address" if error.status_code < 500 else "the server is down"
        cause = printable(told, 300) if error.status_code != 404 else ""
        raise OSError(f"it answers HTTP {error.status_code}; {cause or cure}") from None
    except (WebSocketException, ValueError, OSError) as error:
        cause = printable(cause_of(error), 200)
        if proxy := _proxy_for(url):
            raise OSError(f"{proxy} does not carry the connection ({cause})") from None
        raise error if isinstance(error, OSError) else OSError(cause) from None
    if web.status != 101:
        web.shutdown()  # type: ignore[no-untyped-call]
        raise OSError("it redirects; give the address that a browser ends up at")
    web.settimeout(_STALL_SECONDS)
    near, far = socket.socketpair()
    near.settimeout(seconds)
    threading.Thread(target=_carry, args=[far, web], daemon=True).start()
    return near


def _proxy_for(url: str) -> str | None:
    """Names the proxy that the environment sets for this address, without its password."""
    parts = urlsplit(url)
    variable = f"{parts.scheme}_proxy"
    try:
        host, port, _ = get_proxy_info(parts.hostname or "", parts.scheme == "https")
    except ValueError:
        return f"the proxy in {variable}"
    return f"the proxy {format_address(host, port or 80)}, set in {variable}," if host else None


class _Pinger:
    """Pings a quiet WebSocket, and tells when it has stalled."""

    def __init__(self, web: WebSocket) -> None:
        self._web = web
        self._gives_up_at: float | None = None
        self._unconfirmed_bytes = 0

    def note_sent(self, request: bytes) -> None:
        self._unconfirmed_bytes += len(request)

    def note_heard(self) -> None:
        self._gives_up_at = None
        self._unconfirmed_bytes = 0

    def note_quiet(self) -> None:
        """Raises TimeoutError once pings have gone unanswered for too long."""
        if self._gives_up_at is None:
            upload_seconds = self._unconfirmed_bytes / _SLOWEST_BYTES_A_SECOND
            self._gives_up_at = time.monotonic() + _STALL_SECONDS + upload_seconds
        elif time.monotonic() > self._gives_up_at:
            raise TimeoutError
        self._web.ping()


def _carry(plain: socket.socket, web: WebSocket) -> None:
    """One thread does both ways, since two may not share a TLS connection."""
    inbox: Inbox | None = None
    pinger = _Pinger(web)
    wire = web.sock
    assert wire
    with plain, wire, DefaultSelector() as both, suppress(OSError, WebSocketException, TooLarge):
        both.register(plain, EVENT_READ)
        both.register(wire, EVENT_READ)
        while True:
            is_pending = isinstance(wire, ssl.SSLSocket) and wire.pending()
            ready = [wire] if is_pending else [key.fileobj for key, _ in both.select(_PING_SECONDS)]
            if not ready:
                pinger.note_quiet()
            elif ready[0] is wire:
                kind, reply = web.recv_data(control_frame=True)
                pinger.note_heard()
                if kind == ABNF.OPCODE_CLOSE:
                    return
                if kind == ABNF.OPCODE_TEXT:
                    is_framed = isinstance(inbox, Frames)
                    plain.sendall(json_as_frame(reply) if is_framed else reply + b"\n")
            elif data := plain.recv(65536):
                if inbox is None:
                    inbox = Lines() if data[0] else Frames()
                inbox.feed(data)
                while (request := inbox.take(LARGE_REQUEST)) is not None:
                    web.send_binary(_as_json(request) if isinstance(inbox, Frames) else request)
                    pinger.note_sent(request)
            else:
                both.unregister(plain)
                web.send_close()


def _as_json(frame: bytes) -> bytes:
    """One that has no JSON goes as it is, for the server to refuse."""
    with suppress(Refusal, TypeError):
        return encode_json(decode_frame(frame))
    return frame
