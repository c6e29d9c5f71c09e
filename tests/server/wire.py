"""Raw clients for tests over real sockets."""

import errno
import json
import socket
from unittest.mock import Mock

HELLO = b'{"op":"hello","protocol":1}\n'


def dial(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=30)


def everything(client):
    return b"".join(iter(lambda: client.recv(65536), b""))


def was_reset(client):
    """Without reading, which would end a stall."""
    return client.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR) == errno.ECONNRESET


def accept(listener, data=b""):
    """A socket with no network behind it, for a listener whose clock the test moves."""
    accepted, transport = listener.buildProtocol(None), Mock(written=bytearray())
    transport.getHandle().send = lambda data: transport.written.extend(data) or len(data)
    accepted.makeConnection(transport)
    if data:
        accepted.dataReceived(data)
        # A browser waits for its turn.
        listener.lobby.clock.advance(0 if accepted.connection else 0.001)
    return accepted


def replies(server, data, end=True):
    """As `echo ... | nc` does."""
    with dial(server) as client:
        client.sendall(data)
        if end:
            client.shutdown(socket.SHUT_WR)
        return [json.loads(line) for line in everything(client).splitlines()]
