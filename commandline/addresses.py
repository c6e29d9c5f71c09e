"""A server's address as people type it, and the token that a server leaves for its own account.

An address is a host and a port. The host of a web address is its whole URL.
"""

import ipaddress
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

from diamondmine.protocol import DEFAULT_PORT
from diamondmine.protocol.errors import BadInput

_WEB_PORTS = {"http": 80, "https": 443}


def parse_address(text: str) -> tuple[str, int]:
    """`host`, `host:port`, `::1`, `[::1]:port`, or a link to a server's page."""
    if is_web(text):
        return parse_url(text)
    address = text.partition("/")[0]
    if address.startswith("["):
        host, _, port = address[1:].partition("]")
        port = port.removeprefix(":")
    elif address.count(":") > 1:
        host, port = address, ""
    else:
        host, _, port = address.partition(":")
    if not host or (port and not (port.isdecimal() and len(port) < 6 and 0 < int(port) < 65536)):
        raise BadInput(f"{text!r} is not HOST or HOST:PORT, with a port from 1 to 65535")
    return host, int(port or DEFAULT_PORT)


def parse_url(text: str) -> tuple[str, int]:
    """The page's URL as a browser would write it, ending in a slash; and its port."""
    with suppress(ValueError, KeyError):
        url = urlsplit(text.strip())
        usual, host = _WEB_PORTS[url.scheme], (url.hostname or "").encode("idna").decode()
        if host and url.port != 0 and url.username is None:
            authority = format_address(host, port := url.port or usual).removesuffix(f":{usual}")
            path = quote(url.path.removesuffix("/index.html").rstrip("/"), "/%~@:+,=")
            return f"{url.scheme}://{authority}{path}/", port
    raise BadInput(f"{text!r} is not a web address such as https://host/path or http://host:9000")


def is_web(host: str) -> bool:
    return "://" in host


def address_in_environment() -> str:
    """MINE_HOST, with MINE_PORT unless it is a web address."""
    host = os.environ.get("MINE_HOST") or "localhost"
    return host if is_web(host) else f"[{host}]:{os.environ.get('MINE_PORT', '')}"


def format_address(host: str, port: int) -> str:
    return host if is_web(host) else f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def page_link(address: str, public_url: str | None = None) -> str:
    """`address` is formatted. `public_url` is from the server's `hello`."""
    return public_url or (address if is_web(address) else f"http://{address}/")


def key_in(typed: str) -> str:
    """Returns a student's key, given the key or the whole link that signs them in."""
    return typed.strip().rpartition("key=")[2]


def saved_token(host: str, port: int) -> str | None:
    """The token of this user's server on that port. It is never given for another machine."""
    with suppress(ValueError, OSError):
        host = urlsplit(host).hostname or "" if is_web(host) else host
        if host == "localhost" or ipaddress.ip_address(host).is_loopback:
            return _token_file(port).read_text().strip()
    return None


@contextmanager
def saving_token(token: str, port: int) -> Iterator[None]:
    """Without a usable folder, the server still runs: its owner has the printed token."""
    path = _token_file(port)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        path.unlink(missing_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(token)
    try:
        yield
    finally:
        forget_token(port)


def forget_token(port: int) -> None:
    with suppress(OSError):
        _token_file(port).unlink()


def _token_file(port: int) -> Path:
    import platformdirs

    return platformdirs.user_state_path("diamond-mine") / f"token-{port}"
