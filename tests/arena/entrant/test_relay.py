"""A bot that never resumes, behind a relay whose link to the server fails."""

import json
import socket
from contextlib import closing, contextmanager

import msgpack
import pytest

from diamondmine.arena.play.hosted import uplink
from diamondmine.arena.play.hosted.progress import Waits
from diamondmine.arena.play.hosted.relay import Relay
from diamondmine.client import Connection, connection
from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import parse_address
from diamondmine.protocol.framing import encode_frame, encode_line
from tests.line import Line
from tests.support import eventually, running_server

STEPS = [{"op": "turn", "to": "left", "id": 7}, {"op": "status"}, {"op": "move"}, {"op": "look"}]


class Bot:
    def __init__(self, port, is_framed=False):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self._input = self.socket.makefile("rb")
        self._is_framed = is_framed

    def send(self, *requests):
        self.socket.sendall(
            b"".join(map(encode_frame if self._is_framed else encode_line, requests))
        )

    def read(self):
        if self._is_framed:
            return msgpack.unpackb(self._input.read(int.from_bytes(self._input.read(4))))
        return json.loads(self._input.readline() or "null")

    def ask(self, op, **fields):
        self.send({"op": op, **fields})
        return self.read()

    def join(self, call, **fields):
        assert self.ask("hello", protocol=1)["ok"]
        return self.ask("join", match=call["match"], **fields or {"key": call["key"]})

    def close(self):
        self._input.close()
        self.socket.close()


@pytest.fixture(scope="module")
def server():
    with running_server("--miners", "0", "--log-level", "error") as server:
        yield server


@pytest.fixture
def owner(server, monkeypatch):
    monkeypatch.setattr(uplink, "_RETRY_SECONDS", 0.005)
    with Connection("127.0.0.1", server.port) as owner:
        yield owner


@contextmanager
def relayed(server, scheme="", is_framed=False):
    with Line(server.port) as line:
        relay = Relay(Server(*parse_address(scheme + line.address)), Waits())
        with closing(relay), closing(Bot(relay.port, is_framed)) as bot:
            yield line, relay, bot


def practice(owner, **terms):
    return owner.request("practice", maze="first-shift", seed=3, **terms)


def miners_of(owner, call):
    return owner.request("snapshot", match=call["match"], token=call["token"])["view"]["miners"]


@pytest.mark.parametrize(("scheme", "is_framed"), [("", False), ("", True), ("http://", False)])
def test_whichever_message_is_lost_the_bot_hears_the_same(server, owner, scheme, is_framed):
    def play(cut_at):
        with relayed(server, scheme, is_framed) as (line, relay, bot):
            line.cut_at = cut_at
            assert bot.join(practice(owner))["ok"]
            bot.send({"op": "ready"}, *STEPS)
            heard = [bot.read() for _ in range(1 + len(STEPS))]
            assert relay.stage == "playing" and relay.trouble is None
            return heard, line.pieces

    unbroken, pieces = play(None)
    assert unbroken[1]["id"] == 7 and unbroken[-1]["ms_left"] == 300_000 - 300
    for cut_at in range(1, pieces + 1):
        assert play(cut_at)[0] == unbroken, cut_at


@pytest.mark.parametrize("scheme", ["", "http://"])
def test_a_stalled_link_is_replaced(server, owner, monkeypatch, scheme):
    monkeypatch.setattr(connection, "PULSE_MS", 100)
    with relayed(server, scheme) as (line, _, bot):
        bot.join(practice(owner))
        before = bot.ask("ready")["ms_left"]
        line.stall()
        assert bot.ask("wait")["ms_left"] == before - 100


def test_a_bot_that_resumes_by_itself_finds_the_seat_that_was_taken_anew(server, owner):
    with relayed(server) as (line, relay, first), closing(Bot(relay.port)) as second:
        ticket = first.join(call := practice(owner))
        with line.cut():
            eventually(lambda: owner.request("list") and line.refused > 1)
        assert first.ask("ready")["ok"]
        assert second.join(call, resume=ticket["resume"])["ok"]
        line.hang_up()
        assert first.ask("wait")["error"] == "not_seated" and second.ask("wait")["ok"]


def test_a_bot_that_hangs_up_in_a_hold_loses_its_seat_at_once(server, owner):
    with relayed(server) as (_, relay, bot):
        bot.join(call := practice(owner, miners=2))
        bot.send({"op": "ready"})
        eventually(lambda: miners_of(owner, call)[0]["ready"])
        bot.close()
        eventually(lambda: not (relay.is_open or miners_of(owner, call)[0]["ready"]))


def test_the_servers_refusals_and_its_own_close_reach_the_bot(server, owner):
    with relayed(server) as (_, _, bot):
        bot.socket.sendall(b"{nonsense\n")
        assert bot.read()["error"] == "bad_frame"
        assert bot.ask("pulse", ms=100)["ok"] and bot.read() == {"event": "pulse"}
        bot.send({"op": "hello", "protocol": 2})
        while "event" in (reply := bot.read()):
            pass
        assert reply["error"] == "bad_version" and bot.read() is None
