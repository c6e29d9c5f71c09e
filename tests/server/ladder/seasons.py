"""A real server whose ladder has a past, for the tests of its screens."""

from contextlib import contextmanager

from diamondmine.client import Connection
from tests.server.ladder.harness import LadderServer
from tests.support import running_server

# It must stay text wherever it is shown.
ODD = "<img src=x onerror=alert(1)>&#=鉱"


@contextmanager
def ladder_with_a_past(folder):
    """Ann has beaten ODD three times, and lost to Bob."""
    past = LadderServer(folder)
    for pair in [(ODD, "Ann")] * 3 + [("Ann", "Bob")]:
        past.play(*pair)
    past.kill()
    with running_server("--miners", "0", "--log-level", "error", "--ladder", folder) as server:
        server.keys = past.keys
        yield server


def play(server, loser, winner):
    with Connection("127.0.0.1", server.port) as one, Connection("127.0.0.1", server.port) as other:
        wires = {loser: one, winner: other}
        for name, wire in wires.items():
            wire.send({"op": "queue", "key": server.keys[name]})
        for wire in wires.values():
            call = wire.event()
            wire.request("join", match=call["match"], key=call["key"])
            wire.send({"op": "ready"})
        assert one.event()["ok"] and other.event()["ok"]
        one.request("leave")
        while other.exchange({"op": "wait"})["ok"]:
            pass
