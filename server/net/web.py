"""HTTP on the game's port: the page's files, forms, `/healthz`, and the way to the WebSocket."""

import logging
from collections.abc import Callable, Mapping
from email.utils import formatdate
from functools import partial
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import h11
from twisted.internet.defer import Deferred
from wsproto import ConnectionType, WSConnection
from wsproto.events import AcceptConnection
from wsproto.utilities import RemoteProtocolError

from diamondmine.protocol.errors import MineError
from diamondmine.protocol.text import printable
from diamondmine.server.net.forms import Form, FormTaker
from diamondmine.server.net.site import LENT, TYPES, Reading, Site
from diamondmine.server.net.websocket import WEBSOCKET, WebSocketInbox
from diamondmine.server.net.wire import Wire

log = logging.getLogger(__name__)

_MAX_HEAD = 16 * 1024
_MAX_FORM = 64 * 1024
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# A worker has the policy of its own script. This one runs a bot's code, and reaches no other site.
_WORKER = "/workshop/worker.js"
_WORKERS_POLICY = (
    "default-src 'none'; script-src 'self' blob: 'wasm-unsafe-eval'; connect-src 'self'"
)
# A page of feedback has styles of its own and no script, and only our page may frame it.
_LENT_HEADERS = (
    (
        "Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'",
    ),
    ("Cache-Control", "no-store"),
)
_WEBSOCKET_OFFER = (
    ("Sec-WebSocket-Version", "13"),
    ("Upgrade", "websocket"),
    ("Connection", "upgrade"),
)


class Visit:
    """One HTTP request. Its answer ends the connection, or turns it into a WebSocket."""

    def __init__(self, site: Site, line: Wire) -> None:
        self._site = site
        self._line = line
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=_MAX_HEAD)
        self._is_head: bool | None = None
        self._has_asked = False
        # While a posted form is still coming: what has come, and what takes it once it is whole.
        self._body = b""
        self._take_body: Callable[[str], None] | None = None

    def receive(self, data: bytes) -> None:
        """The first data holds the whole method."""
        if self._has_asked and not self._take_body:
            return
        if self._is_head is None:
            self._is_head = data.startswith(b"HEAD ")
        self._http.receive_data(data)
        try:
            if not self._has_asked and isinstance(request := self._http.next_event(), h11.Request):
                self._has_asked = True
                self._route(request)
            if self._take_body:
                self._read_body(self._take_body)
        except (h11.RemoteProtocolError, ValueError):
            self._respond(HTTPStatus.BAD_REQUEST, "This is not a request that can be understood.")

    def _read_body(self, take: Callable[[str], None]) -> None:
        while isinstance(event := self._http.next_event(), h11.Data):
            self._body += event.data
        if len(self._body) > _MAX_FORM:
            self._respond(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "This form is too large.")
        elif isinstance(event, h11.EndOfMessage):
            self._take_body = None
            take(self._body.decode("latin-1"))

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
        site, line = self._site, self._line
        forwarded = (value for name, value in request.headers if name == b"x-forwarded-for")
        line.readdress(site.client_address(line.address, b",".join(forwarded).decode("latin-1")))
        # A proxy may take the public path off, or leave it on.
        path = path if site.has(path) else path.removeprefix(site.prefix)
        # A browser hides why a WebSocket was refused, so the page asks with a plain request.
        origin = headers.get("origin", dict(parse_qsl(query)).get("origin"))
        is_bot = path == "/ws" and origin is None
        is_posted = request.method == b"POST" and path in site.takers
        if request.method not in (b"GET", b"HEAD") and not is_posted:
            allow = "Allow", "GET, HEAD"
            self._respond(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET is served here.", allow)
        elif path == "/healthz":
            self._respond(HTTPStatus.OK, "ok")
        elif not (is_bot or site.allows(host)):
            name = printable(host, 100)
            cure = f"Use its IP address, or start it with --allow-host {name}"
            self._respond(HTTPStatus.FORBIDDEN, f"This server is not {name}. {cure}")
        elif line.is_unwelcome:
            self._respond(HTTPStatus.SERVICE_UNAVAILABLE, "Too many connections. Try later.")
        elif path == "/ws" and not self._is_head:
            if origin is None or site.is_own_page(origin.lower(), authority):
                site.is_loading = False
                self._upgrade(request, headers)
            else:
                self._respond(HTTPStatus.FORBIDDEN, site.refuse_origin(origin, authority))
        elif is_posted:
            self._take_body = partial(self._take_form, site.takers[path], headers, True)
        elif path in site.takers:
            self._take_form(site.takers[path], headers, False, query)
        elif site.has(path) and path != "/ws":
            site.is_loading |= path == "/"
            self._get(path, "gzip" in headers.get("accept-encoding", ""))
        elif not path:
            self._respond(HTTPStatus.FOUND, "It ends in a slash.", ("Location", f"{site.prefix}/"))
        else:
            self._respond(HTTPStatus.NOT_FOUND, "There is no such page. The lobby is at /.")

    def _take_form(
        self, taker: FormTaker, headers: Mapping[str, str], is_posted: bool, encoded: str
    ) -> None:
        async def respond() -> None:
            try:
                answer = await taker(Form(dict(parse_qsl(encoded)), headers, is_posted))
                self._send(answer.status, answer.kind, answer.body, *answer.headers)
            except Exception:
                log.exception("a form could not be answered")
                self._respond(HTTPStatus.INTERNAL_SERVER_ERROR, "There is a fault in the server.")

        self._line.is_answering = True
        Deferred.fromCoroutine(respond())

    def _get(self, path: str, takes_gzip: bool) -> None:
        site, self._line.is_answering = self._site, True
        kind = TYPES.get(Path(site.files.get(path, path)).suffix, "application/gzip")
        extra = [("Content-Security-Policy", _WORKERS_POLICY)] if path == _WORKER else []
        if path.startswith(LENT):
            extra += _LENT_HEADERS
        if path.startswith(site.installed):
            extra += [("Cache-Control", "max-age=31536000, immutable"), ("Vary", "Accept-Encoding")]
            if takes_gzip and site.has(f"{path}.gz"):
                path, extra = f"{path}.gz", [*extra, ("Content-Encoding", "gzip")]
        site.read(path, partial(self._send_file, kind, extra))

    def _send_file(self, kind: str, extra: list[tuple[str, str]], read: Reading) -> None:
        try:
            self._send(HTTPStatus.OK, kind, read(), *extra)
        except (OSError, MineError) as error:
            self._respond(HTTPStatus.SERVICE_UNAVAILABLE, f"{getattr(error, 'strerror', error)}.")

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
        headers = [
            ("Content-Type", kind),
            ("Content-Length", str(len(body))),
            *(_HEADERS | dict(extra)).items(),
        ]
        headers += [("Date", formatdate(usegmt=True)), ("Connection", "close")]
        response = h11.Response(status_code=status.value, headers=headers, reason=status.phrase)
        self._line.write(self._http.send(response) or b"")
        self._line.pour(b"" if self._is_head else body)
