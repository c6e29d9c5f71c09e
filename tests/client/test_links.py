"""A connection whose way to the server is quiet, stalled or dead."""

import socket
from contextlib import contextmanager

import pytest

from diamondmine.client import Connection, Disconnected, connection, tunnel
from tests.line import Line
from tests.support import eventually, running_server


@pytest.fixture(scope="module")
def server():
    with running_server("--miners", "0", "--log-level", "error") as server:
        yield server


@contextmanager
def deaf_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]


def test_a_web_link_is_pinged_while_it_waits_and_given_up_when_it_stalls(server, monkeypatch):
    monkeypatch.setattr(tunnel, "_PING_SECONDS", 0.01)
    with Line(server.port) as line, Connection(f"http://{line.address}") as wire:
        wire.send({"op": "result", "match": "main"})
        quiet = line.pieces
        eventually(lambda: line.pieces > quiet + 10)
        assert wire.event(0) is None
        line.stall()
        monkeypatch.setattr(tunnel, "_STALL_SECONDS", 0.05)
        with pytest.raises(Disconnected, match="stopped answering"):
            wire.event()


def test_pulses_are_not_events_and_their_absence_is_a_drop(server, monkeypatch):
    monkeypatch.setattr(connection, "PULSE_MS", 200)
    with Line(server.port) as line, Connection("127.0.0.1", line.port) as wire:
        wire.expect_pulses()
        quiet = line.pieces
        while line.pieces < quiet + 2:
            assert wire.event(0.05) is None
        line.stall()
        with pytest.raises(Disconnected, match="nothing came through it for 1 s"):
            wire.request("list")


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_dead_proxy_is_named_without_its_password(server, monkeypatch, scheme):
    with deaf_port() as port, pytest.raises(Disconnected) as caught:
        monkeypatch.setenv("no_proxy", "elsewhere.invalid")
        monkeypatch.setenv(f"{scheme}_proxy", f"http://ann:secret@127.0.0.1:{port}")
        Connection(f"{scheme}://{server.address}")
    assert f"the proxy 127.0.0.1:{port}, set in {scheme}_proxy," in str(caught.value)
    assert "secret" not in str(caught.value)


def test_a_web_address_where_nobody_listens_may_be_a_proxys(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with deaf_port() as port, pytest.raises(Disconnected, match="the proxy in front of it is down"):
        Connection(f"https://127.0.0.1:{port}/mine")
