"""Raw clients for tests over real sockets."""

import json
import socket

HELLO = b'{"op":"hello","protocol":1}\n'


def dial(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=30)


def everything(client):
    return b"".join(iter(lambda: client.recv(65536), b""))


def replies(server, data, end=True):
    """As `echo ... | nc` does."""
    with dial(server) as client:
        client.sendall(data)
        if end:
            client.shutdown(socket.SHUT_WR)
        return [json.loads(line) for line in everything(client).splitlines()]
