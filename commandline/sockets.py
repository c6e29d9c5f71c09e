"""What both ends of a connection do with a socket."""

import socket
from contextlib import suppress

# The system probes a quiet connection after so many seconds, at this interval, so many times.
# macOS has its own name for the first, and some systems lack the others.
_PROBES = {"TCP_KEEPIDLE": 60, "TCP_KEEPALIVE": 60, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 6}


def keep_alive(connected: socket.socket) -> None:
    """Keeps routers from forgetting a quiet connection, and fails it if the other end has gone."""
    with suppress(OSError):
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        for name, value in _PROBES.items():
            if hasattr(socket, name):
                connected.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def cause_of(error: Exception) -> str:
    return (getattr(error, "strerror", None) or "").lower() or str(error)
