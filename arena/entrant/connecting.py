"""Connects to a ladder's server."""

from diamondmine.client.connection import Connection
from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import page_link
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable


def connect_to_ladder(server: Server) -> Connection:
    """A connection that notices a stall. Raises BadInput for a server that will not do."""
    connection = server.connect()
    try:
        _check(connection)
        connection.expect_pulses()
    except BaseException:
        connection.close()
        raise
    return connection


def _check(connection: Connection) -> None:
    hello, address = connection.hello, connection.address
    if not hello.get("ladder"):
        raise BadInput(f"{address} has no ladder; mine-server --ladder DIR has one")
    if "pulse" not in hello["ops"]:
        wheel = f"diamond_mine-{printable(hello['server'], 40)}-py3-none-any.whl"
        cure = f"pip install --force-reinstall {page_link(address)}{wheel}"
        raise BadInput(f"{address} is of an older release; install its release: {cure}")
