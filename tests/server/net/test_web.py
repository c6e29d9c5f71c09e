"""The guards on HTTP and the WebSocket."""

import json
import time
from email.utils import parsedate_to_datetime
from http.client import HTTPConnection

import pytest
from wsproto import ConnectionType, WSConnection
from wsproto.events import AcceptConnection, CloseConnection, Ping, Pong, Request, TextMessage

from diamondmine.client import Connection, MineError
from diamondmine.mazes import Maze, write_maze
from diamondmine.server.downloads import workshop
from tests.server.net.test_listener import logged_server
from tests.server.wire import dial, everything, was_reset
from tests.support import eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    options = "--allow-host", "Mine.Example", "--limit", "stalled_seconds=1"
    with logged_server(tmp_path_factory.mktemp("server"), *options) as server:
        yield server


def get(server, path, method="GET", **headers):
    http = HTTPConnection("127.0.0.1", server.port, timeout=30)
    http.request(method, path, headers=headers)
    response = http.getresponse()
    response.text = response.read().decode()
    return response


class Tab:
    def __init__(self, server, origin=None, headers=()):
        self.socket, self.websocket = dial(server), WSConnection(ConnectionType.CLIENT)
        origin = origin or f"http://{server.address}"
        self.send(
            Request(server.address, "/ws", extra_headers=[(b"Origin", origin.encode()), *headers])
        )
        self.handshake = self.next()

    def send(self, *events):
        self.socket.sendall(b"".join(map(self.websocket.send, events)))

    def next(self):
        while (event := next(self.websocket.events(), None)) is None:
            self.websocket.receive_data(self.socket.recv(65536) or None)
        return event


def test_the_page_has_a_strict_policy_and_nothing_else_is_served(server):
    page = get(server, "/?x=1")
    assert (page.status, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert (get(server, "/healthz").text, get(server, "/", "HEAD").text) == ("ok\n", "")
    for path in ("/../web.py", "/%2e%2e/web.py", "//etc/passwd", "/nothing"):
        assert get(server, path).status == 404
    assert (get(server, "/", "POST").status, get(server, "/ws").status) == (405, 400)


@pytest.mark.parametrize("host", ["localhost:1", "[::1]:9000", "192.0.2.1", "mine.example:80"])
def test_addresses_and_known_names_are_served(server, host):
    assert get(server, "/", Host=host).status == 200


def test_another_name_is_told_how_to_be_allowed(server):
    refused = get(server, "/", Host="rebound.example")
    assert (refused.status, "--allow-host rebound.example" in refused.text) == (403, True)


def test_an_endless_head_is_cut_off(server):
    with dial(server) as client:
        client.sendall(b"GET / HTTP/1.1\r\n" + b"X: y\r\n" * 50_000)
        assert everything(client).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_a_websocket_from_another_origin_is_forbidden(server, origin):
    assert Tab(server, origin).handshake.status_code == 403


def test_a_websocket_speaks_the_protocol_in_fragments_too(server):
    tab = Tab(server)
    assert isinstance(tab.handshake, AcceptConnection)
    tab.send(TextMessage('{"op":"hello",', message_finished=False), Ping(b"?"))
    assert tab.next() == Pong(b"?")
    tab.send(TextMessage('"protocol":1}'), TextMessage(""))
    assert [json.loads(tab.next().data).get("error") for _ in range(2)] == [None, "bad_frame"]
    tab.send(CloseConnection(1000))
    assert tab.next().code == 1000


def test_the_size_limit_holds_before_a_message_is_whole(server):
    tab = Tab(server)
    tab.send(*[TextMessage(" " * 1000, message_finished=False)] * 13)
    assert json.loads(tab.next().data)["error"] == "too_large"
    assert tab.next().code == 1009


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        (b"\x81\x02{}", 1002),
        (b"\x83\x80\0\0\0\0", 1002),
        (b"\x81\x81\0\0\0\0\xff", 1007),
        (b"\x88\x82\0\0\0\0\x03\xe9", 1001),
        (b"\x88\x80\0\0\0\0", 1005),
    ],
    ids=["unmasked", "unknown opcode", "not UTF-8", "going away", "no code"],
)
def test_the_close_code_tells_the_cause(server, frame, code):
    tab = Tab(server)
    tab.socket.sendall(frame)
    assert (tab.next().code, everything(tab.socket)) == (code, b"")


def test_requests_in_the_same_read_as_close_are_answered(server):
    tab = Tab(server)
    lists = [TextMessage('{"op":"list"}')] * 5
    tab.send(TextMessage('{"op":"hello","protocol":1}'), *lists, CloseConnection(1000))
    assert [json.loads(tab.next().data)["ok"] for _ in range(6)] == [True] * 6
    assert tab.next().code == 1000


def test_another_websocket_version_is_told_ours(server):
    handshake = {
        "Upgrade": "websocket",
        "Connection": "upgrade",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    refused = get(server, "/ws", **handshake, **{"Sec-WebSocket-Version": "8"})
    assert (refused.status, refused.headers["Sec-WebSocket-Version"]) == (426, "13")


@pytest.mark.parametrize("method", ["POST", "TRACE", "OPTIONS"])
def test_another_method_is_told_what_is_allowed_and_when(server, method):
    refused = get(server, "/", method)
    assert (refused.status, refused.headers["Allow"]) == (405, "GET, HEAD")
    assert abs(parsedate_to_datetime(refused.headers["Date"]).timestamp() - time.time()) < 600


@pytest.mark.parametrize(
    ("head", "status"),
    [
        ("HEAD / HTTP/1.1\r\nHost: localhost", 200),
        ("\r\nHEAD /nothing HTTP/1.0", 404),
        ("HEAD / HTTP/1.1", 400),
        ("HEAD / HTTP/1.1\r\nHost: [", 400),
        ("HEAD http://localhost:1?x HTTP/1.1\r\nHost: rebound.example", 200),
        ("HEAD HTTP://mine.example/healthz HTTP/1.1\r\nHost: localhost", 200),
        ("HEAD http://rebound.example/ HTTP/1.1\r\nHost: localhost", 403),
    ],
)
def test_head_has_no_body_and_a_target_may_be_absolute(server, head, status):
    with dial(server) as client:
        client.sendall(f"{head}\r\n\r\n".encode())
        answer, _, body = everything(client).partition(b"\r\n\r\n")
    assert (int(answer.split()[1]), body) == (status, b"")


def test_a_tab_that_stops_reading_is_dropped(server):
    maze = write_maze(Maze(("SE" + "." * 298, *["." * 300] * 299), 1, 1))
    with Connection("127.0.0.1", server.port) as owner:
        match = owner.request("create", game="mine", maze_text=maze)["match"]
        tab = Tab(server)
        tab.send(TextMessage('{"op":"hello","protocol":1}'))
        tab.send(*[TextMessage(json.dumps({"op": "watch", "match": match}))] * 1000)
        eventually(lambda: was_reset(tab.socket))
        assert owner.request("list")["matches"][-1]["watchers"] == 0


def test_a_known_action_is_served_alike_whole_in_pieces_or_in_pairs(server):
    tab = Tab(server)

    def ask(**fields):
        tab.send(TextMessage(json.dumps(fields)))
        return json.loads(tab.next().data)

    ask(op="hello", protocol=1)
    ask(op="join", match=ask(op="create", game="mine", seats=1, step_delay_ms=0)["match"])
    start, turn = ask(op="ready")["facing"], TextMessage('{"op":"turn","to":"left"}')
    facings = []
    for count, cut in (1, 0), (1, 0), (1, 3), (1, 0), (2, 0), (2, 33):
        data = b"".join(tab.websocket.send(turn) for _ in range(count))
        for piece in filter(None, (data[:cut], data[cut:])):
            tab.socket.sendall(piece)
            get(server, "/healthz")
        facings += [json.loads(tab.next().data)["facing"] for _ in range(count)]
    assert facings == facings[:4] * 2 and len(set(facings)) == 4 and facings[-1] == start


def test_a_web_address_carries_large_messages_both_ways(server):
    maze = write_maze(Maze(("SE" + "." * 298, *["." * 300] * 299), 1, 1))
    with Connection(f"http://{server.address}") as wire:
        match = wire.request("create", game="mine", maze_text=maze)["match"]
        assert len(wire.request("watch", match=match)["view"]["rows"]) == 300
        assert wire.event(0.01) is None and wire.exchange({"op": "nap"})["error"] == "unknown_op"
    with pytest.raises(MineError, match="does not speak HTTPS"):
        Connection(f"https://{server.address}")


def test_the_largest_drawing_of_a_frame_gets_through_a_web_address(server):
    with Connection(f"http://{server.address}") as wire:
        wire.request("join", match=wire.request("create", game="mine", seats=1)["match"])
        wire.request("ready")
        assert wire.request("wait", draw={"path": [[10, 10]] * 1000, "cells": [[1, 1, None]] * 250})


def test_the_workshops_files_are_compressed_and_cacheable_and_only_its_worker_may_run_code(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    folder = tmp_path / "diamond-mine/workshop" / workshop.folder().name
    folder.mkdir(parents=True)
    text = "".join(map(str, range(10**6)))
    (folder / "pyodide.mjs").write_text(text)
    (folder / "pyodide.mjs.gz").write_text("packed")
    with logged_server(tmp_path) as server, Connection("127.0.0.1", server.port) as wire:
        path = f"/{wire.hello['workshop']}pyodide.mjs"
        plain, packed = get(server, path), get(server, path, **{"Accept-Encoding": "br, gzip"})
        policies = [
            get(server, f"/workshop/{name}.js").headers["Content-Security-Policy"]
            for name in ("worker", "desk")
        ]
    assert (plain.text, packed.text, packed.headers["Content-Encoding"]) == (text, "packed", "gzip")
    assert "immutable" in packed.headers["Cache-Control"]
    assert ["unsafe" in policy for policy in policies] == [True, False]
