"""HTTP on the game's port: the page's files, `/healthz`, and the way to the WebSocket."""

import ipaddress
import logging
import socket
from collections.abc import Iterable, Mapping
from email.utils import formatdate
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import h11
from wsproto import ConnectionType, WSConnection
from wsproto.events import AcceptConnection
from wsproto.utilities import RemoteProtocolError

from diamondmine.protocol.text import printable
from diamondmine.server.net.websocket import WEBSOCKET, WebSocketInbox
from diamondmine.server.net.wire import Wire

log = logging.getLogger(__name__)

_PAGE = Path(__file__).parent.with_name("page")
_MAX_HEAD = 16 * 1024
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "no-referrer"),
    ("Cache-Control", "no-cache"),
]
_WEBSOCKET_OFFER = (
    ("Sec-WebSocket-Version", "13"),
    ("Upgrade", "websocket"),
    ("Connection", "upgrade"),
)


class Site:
    def __init__(self, allowed_hosts: Iterable[str] = ()) -> None:
        own = socket.gethostname().lower()
        short = own.partition(".")[0]
        self._hosts = {"localhost", own, short, f"{short}.local", *map(str.lower, allowed_hosts)}
        self._warned_of: set[str] = set()
        # Set from when a browser asks for the page until a page connects.
        self.is_loading = False

    @cached_property
    def files(self) -> dict[str, Path]:
        """A closed list, so that no request can name another file."""
        paths = (path for path in _PAGE.rglob("*") if path.suffix in _TYPES)
        files = {f"/{path.relative_to(_PAGE).as_posix()}": path for path in paths}
        return files | {"/": _PAGE / "index.html", "/favicon.ico": _PAGE / "diamond.svg"}

    def allows(self, host: str) -> bool:
        """Another name could be a stranger's, pointed here to reach us through a browser."""
        try:
            ipaddress.ip_address(host)
        except ValueError:
            return host.removesuffix(".") in self._hosts
        return True

    def refuse_origin(self, origin: str, authority: str) -> str:
        cause = (
            f"Only this server's own page may connect: the page is at {printable(origin, 100)}, "
            f"but the Host header says {printable(authority, 100)}. A proxy must pass that header "
            "on. In nginx: proxy_set_header Host $http_host;"
        )
        self._warn_once("Host", cause)
        return cause

    def refuse_handshake(self, headers: Mapping[str, str]) -> str:
        if "sec-websocket-key" not in headers or "upgrade" in headers:
            return "This address takes a WebSocket handshake, of version 13."
        cause = (
            "A WebSocket handshake came without its Upgrade header. A proxy must pass that on. "
            "In nginx: proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; "
            "proxy_set_header Connection upgrade;"
        )
        self._warn_once("Upgrade", cause)
        return cause

    def _warn_once(self, header: str, cause: str) -> None:
        """A page tries again and again."""
        if header not in self._warned_of:
            log.warning("%s", cause)
        self._warned_of.add(header)


class Visit:
    """One HTTP request. Its answer ends the connection, or turns it into a WebSocket."""

    def __init__(self, site: Site, line: Wire) -> None:
        self._site = site
        self._line = line
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=_MAX_HEAD)
        self._is_head: bool | None = None

    def receive(self, data: bytes) -> None:
        """The first data holds the whole method."""
        if self._is_head is None:
            self._is_head = data.startswith(b"HEAD ")
        self._http.receive_data(data)
        try:
            request = self._http.next_event()
            if isinstance(request, h11.Request):
                self._route(request)
        except (h11.RemoteProtocolError, ValueError):
            self._respond(HTTPStatus.BAD_REQUEST, "This is not a request that can be understood.")

    def _route(self, request: h11.Request) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in request.headers}
        authority, target = headers.get("host", "localhost"), request.target.decode("latin-1")
        if target.lower().startswith(("http://", "https://")):
            # The form for proxies, whose host counts in place of the header.
            url = urlsplit(target)
            authority, target = url.netloc, f"{url.path or '/'}?{url.query}"
        authority = authority.lower()
        host = urlsplit(f"//{authority}").hostname or ""
        path, _, query = target.partition("?")
        if request.method not in (b"GET", b"HEAD"):
            allow = "Allow", "GET, HEAD"
            self._respond(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET is served here.", allow)
        elif path == "/healthz":
            self._respond(HTTPStatus.OK, "ok")
        elif not self._site.allows(host):
            name = printable(host, 100)
            cure = f"Use its IP address, or start it with --allow-host {name}"
            self._respond(HTTPStatus.FORBIDDEN, f"This server is not {name}. {cure}")
        elif self._line.is_unwelcome:
            self._respond(HTTPStatus.SERVICE_UNAVAILABLE, "Too many connections. Try later.")
        elif path == "/ws" and not self._is_head:
            # A browser hides why a WebSocket was refused, so the page asks with a plain request.
            origin = headers.get("origin", dict(parse_qsl(query)).get("origin"))
            if origin is None or urlsplit(origin.lower()).netloc == authority:
                self._site.is_loading = False
                self._upgrade(request, headers)
            else:
                self._respond(HTTPStatus.FORBIDDEN, self._site.refuse_origin(origin, authority))
        elif file := self._site.files.get(path):
            self._site.is_loading |= path == "/"
            try:
                self._send(HTTPStatus.OK, _TYPES[file.suffix], file.read_bytes())
            except OSError as error:
                self._respond(HTTPStatus.SERVICE_UNAVAILABLE, f"{error.strerror}.")
        else:
            self._respond(HTTPStatus.NOT_FOUND, "There is no such page. The lobby is at /.")

    def _upgrade(self, request: h11.Request, headers: Mapping[str, str]) -> None:
        websocket = WSConnection(ConnectionType.SERVER)
        try:
            websocket.initiate_upgrade_connection(list(request.headers), request.target)
        except RemoteProtocolError:
            is_other_version = headers.get("sec-websocket-version", "13") != "13"
            status = HTTPStatus.UPGRADE_REQUIRED if is_other_version else HTTPStatus.BAD_REQUEST
            self._respond(status, self._site.refuse_handshake(headers), *_WEBSOCKET_OFFER)
            return
        self._line.write(websocket.send(AcceptConnection()))
        inbox = WebSocketInbox(websocket, self._line)
        self._line.farewell = inbox.farewell
        connection = self._line.converse(inbox, WEBSOCKET)
        if early := self._http.trailing_data[0]:
            connection.receive(early)

    def _respond(self, status: HTTPStatus, text: str, *extra: tuple[str, str]) -> None:
        self._send(status, "text/plain; charset=utf-8", f"{text}\n".encode(), *extra)

    def _send(self, status: HTTPStatus, kind: str, body: bytes, *extra: tuple[str, str]) -> None:
        headers = [("Content-Type", kind), ("Content-Length", str(len(body))), *_HEADERS, *extra]
        headers += [("Date", formatdate(usegmt=True)), ("Connection", "close")]
        response = h11.Response(status_code=status.value, headers=headers, reason=status.phrase)
        self._line.write((self._http.send(response) or b"") + (b"" if self._is_head else body))
        self._line.hang_up()
