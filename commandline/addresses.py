"""HOST:PORT as people type it, and the owner's token that a server leaves for its own account."""

import ipaddress
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from diamondmine.protocol import DEFAULT_PORT
from diamondmine.protocol.errors import BadInput


def parse_address(text: str) -> tuple[str, int]:
    """`host`, `host:port`, `::1` or `[::1]:port`. A pasted `http://host:port/` does too."""
    address = text.removeprefix("http://").partition("/")[0]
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


def format_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def saved_token(host: str, port: int) -> str | None:
    """The token of this user's server on that port. It is never given for another machine."""
    with suppress(ValueError, OSError):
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
