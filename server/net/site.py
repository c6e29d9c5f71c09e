"""What is served over HTTP, under which names, and to whom."""

import ipaddress
import logging
import socket
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from urllib.parse import urlsplit

from diamondmine.protocol.text import printable
from diamondmine.server.downloads import workshop
from diamondmine.server.downloads.guide import guide
from diamondmine.server.downloads.packaging import WHEEL, wheel
from diamondmine.server.matches.jobs import Worker, work_at_once
from diamondmine.server.net.forms import FormTaker
from diamondmine.server.tokens import new_secret

log = logging.getLogger(__name__)

_PAGE = Path(__file__).parent.with_name("page")
_EXAMPLES = _PAGE.parents[1] / "examples"
LENT = "/lent/"
_LOAN_SECONDS = 300
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".mjs": "text/javascript; charset=utf-8",
    ".py": "text/plain; charset=utf-8",
    ".json": "application/json",
    ".wasm": "application/wasm",
    ".whl": "application/zip",
    ".zip": "application/zip",
}

# It gives a file's bytes, or raises.
Reading = Callable[[], bytes]


class Site:
    def __init__(self, allowed_hosts: Iterable[str] = (), public_url: str | None = None) -> None:
        """`public_url` is where a proxy on this machine serves it."""
        self.public_url, public = public_url, urlsplit(public_url or "")
        self.prefix, self._origin = public.path.rstrip("/"), f"{public.scheme}://{public.netloc}"
        allowed_hosts = *allowed_hosts, public.hostname or "localhost"
        own = socket.gethostname().lower()
        short = own.partition(".")[0]
        self._hosts = {"localhost", own, short, f"{short}.local", *map(str.lower, allowed_hosts)}
        self._warned_of: set[str] = set()
        # Set from when a browser asks for the page until a page connects.
        self.is_loading = False
        self.worker: Worker = work_at_once
        # The files that take long to make, each made once; and who waits for them.
        self.makers: dict[str, Reading] = {
            f"/{WHEEL}": wheel,
            "/workshop/library.zip": workshop.library,
            "/workshop/guide.json": guide,
        }
        self.installed = f"/workshop/{workshop.folder().name}/"
        for name in (file + ending for file in workshop.FILES for ending in ("", ".gz")):
            self.makers[self.installed + name] = (workshop.folder() / name).read_bytes
        # The addresses that take a form, by GET or POST.
        self.takers: dict[str, FormTaker] = {}
        self._made: dict[str, bytes] = {}
        # By their paths: for whom, until when, and the page.
        self._lent: dict[str, tuple[Hashable, float, bytes]] = {}
        self._waiting: dict[str, list[Callable[[Reading], None]]] = {}

    @cached_property
    def files(self) -> dict[str, Path]:
        """A closed list, so that no request can name another file."""
        paths = (path for path in _PAGE.rglob("*") if path.suffix in TYPES)
        files = {f"/{path.relative_to(_PAGE).as_posix()}": path for path in paths}
        starters = *_EXAMPLES.glob("workshop*"), _EXAMPLES / "team.py"
        files |= {f"/workshop/examples/{path.name}": path for path in starters}
        return files | {"/": _PAGE / "index.html", "/favicon.ico": _PAGE / "diamond.svg"}

    def workshop(self) -> str | None:
        return self.installed[1:] if workshop.folder().is_dir() else None

    def lend(self, borrower: Hashable, page: bytes) -> str:
        """Serves a private page for a while, in place of the borrower's last. Returns its path."""
        now, path = time.monotonic(), f"{LENT}{new_secret()}.html"
        self._lent = {at: it for at, it in self._lent.items() if it[0] != borrower and it[1] > now}
        self._lent[path] = borrower, now + _LOAN_SECONDS, page
        return path[1:]

    def has(self, path: str) -> bool:
        if path in self._lent:
            return self._lent[path][1] > time.monotonic()
        tables = self.files, self.makers, self.takers, ("/ws", "/healthz")
        return any(path in table for table in tables)

    def read(self, path: str, then: Callable[[Reading], None]) -> None:
        if path in self.files:
            then(self.files[path].read_bytes)
        elif path in self._lent:
            then(lambda: self._lent[path][2])
        elif path in self._made:
            then(lambda: self._made[path])
        else:
            self._waiting.setdefault(path, []).append(then)
            if len(self._waiting[path]) == 1:
                self.worker(self.makers[path], partial(self._hand_out, path))

    def _hand_out(self, path: str, made: Reading) -> None:
        with suppress(Exception):
            self._made[path] = made()
        for then in self._waiting.pop(path):
            then(made)

    def client_address(self, peer: str, forwarded: str) -> str:
        """Only the last entry of X-Forwarded-For is our proxy's word. The rest is the client's."""
        with suppress(ValueError):
            if self.public_url and ipaddress.ip_address(peer.removeprefix("::ffff:")).is_loopback:
                return str(ipaddress.ip_address(forwarded.rpartition(",")[2].strip()))
        return peer

    def is_own_page(self, origin: str, authority: str) -> bool:
        return origin == self._origin or urlsplit(origin).netloc == authority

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
            f"but the Host header says {printable(authority, 100)}. Behind a proxy, give "
            "mine-server the page's address as --public-url."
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
