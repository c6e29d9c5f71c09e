"""Connects to the server of a ladder or a class."""

from diamondmine.client.connection import Connection
from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import page_link
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable


def connect_to_ladder(server: Server) -> Connection:
    """Returns a connection that notices a stall. Raises BadInput for a server that will not do."""
    return _connect(server, "ladder", "has no ladder; mine-server --ladder DIR has one")


def connect_to_class(server: Server) -> Connection:
    """Does the same for a class."""
    return _connect(server, "classroom", "has no class; mine-server --class DIR has one")


def _connect(server: Server, offer: str, lack: str) -> Connection:
    connection = server.connect()
    hello, address = connection.hello, connection.address
    try:
        if not hello.get(offer):
            raise BadInput(f"{address} {lack}")
        if "pulse" not in hello["ops"]:
            wheel = f"diamond_mine-{printable(hello['server'], 40)}-py3-none-any.whl"
            cure = f"pip install --force-reinstall {page_link(address)}{wheel}"
            raise BadInput(f"{address} is of an older release; install its release: {cure}")
        connection.expect_pulses()
    except BaseException:
        connection.close()
        raise
    return connection
