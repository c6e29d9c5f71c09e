"""Good and bad clients on a real socket. The log must stay free of faults throughout."""

import random
import select
import socket
from contextlib import ExitStack, contextmanager, suppress

import pytest
import pytest_twisted
from twisted.internet.defer import Deferred
from twisted.internet.protocol import ClientCreator
from twisted.internet.task import Clock
from twisted.protocols.basic import LineReceiver

from diamondmine.client import Connection, Refusal
from diamondmine.mazes import Maze, write_maze
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.net.listener import Listener, listen
from tests.server.wire import HELLO, accept, dial, everything, replies, was_reset
from tests.support import eventually, running_server


@contextmanager
def logged_server(folder, *options, **popen):
    log = folder / "log"
    with (
        log.open("w") as file,
        running_server("--miners", "0", *options, stderr=file, **popen) as server,
    ):
        yield server
    assert server.returncode == 0
    assert " error " not in log.read_text() and "Traceback" not in log.read_text()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with logged_server(tmp_path_factory.mktemp("server")) as server:
        yield server


def test_a_pipe_into_nc_is_answered_even_when_there_is_work_to_do(server):
    data = b"\xef\xbb\xbf \r\n" + HELLO + b'\r\n{"op":"walk","steps":20000}\n{"op":"list"}'
    _, walk, listing = replies(server, data)
    assert (walk["result"]["walkers"][0]["steps"], listing["matches"][0]["match"]) == (
        20000,
        "main",
    )


def test_a_byte_at_a_time():
    accepted = accept(Listener(Lobby(Clock())))
    for byte in b"\xef\xbb\xbf" + HELLO:
        accepted.dataReceived(bytes([byte]))
    assert accepted.transport.written.startswith(b'{"ok":true')


@pytest.mark.parametrize("data", [b"hello\n", b"\x16\x03\x01", b"[1]\n", b"GEX", b" " * 5000])
def test_anything_else_is_told_what_the_port_expects(server, data):
    [reply] = replies(server, data, end=False)
    assert "expects JSON Lines" in reply["message"]


def test_a_request_too_large_is_refused_although_more_keeps_coming(server):
    assert replies(server, b"{" + b" " * 3_000_000, end=False)[0]["error"] == "too_large"
    with dial(server) as client:
        client.sendall(b"\0\xff\xff\xff")
        assert b"too_large" in everything(client)


@pytest.mark.skipif(not hasattr(select, "POLLRDHUP"), reason="only Linux tells")
def test_a_client_that_goes_with_a_long_queue_behind_a_hold_is_noticed(server):
    with Connection("127.0.0.1", server.port) as onlooker:
        with dial(server) as client:
            client.sendall(HELLO + b'{"op":"join","match":"main"}\n{"op":"ready"}\n')
            client.sendall(b'{"op":"wait"}\n' * 2000)
            eventually(lambda: onlooker.request("list")["matches"][0]["players"] == 1)
        eventually(lambda: onlooker.request("list")["matches"][0]["players"] == 0)


def test_random_bytes_and_sudden_resets_harm_nobody(server):
    noise = random.Random(1)
    for start in (b"", b"\0\0\0\x20", b"{", HELLO, b"GET /ws HTTP/1.1\r\n") * 20:
        with dial(server) as client:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, b"\1\0\0\0\0\0\0\0")
            client.sendall(start + noise.randbytes(noise.randrange(2000)))
    assert replies(server, HELLO)[0]["ok"]


def test_the_silent_are_dropped_and_the_rest_are_not():
    listener = Listener(Lobby(clock := Clock()))
    silent, dawdler, good = (accept(listener, data).transport for data in (b"", b'{"op"', HELLO))
    clock.advance(listener.lobby.limits.hello_seconds)
    assert [each.loseWriteConnection.called for each in (silent, dawdler, good)] == [1, 1, 0]
    assert silent.written == b"" and b"No hello came" in dawdler.written


def test_the_deaf_are_dropped_and_the_rest_are_not(tmp_path):
    maze = write_maze(Maze(("SE" + "." * 298, *["." * 300] * 299), 1, 1))
    with (
        logged_server(tmp_path, "--limit", "stalled_seconds=1") as server,
        Connection("127.0.0.1", server.port) as good,
        dial(server) as deaf,
    ):
        match = good.request("create", game="mine", maze_text=maze)["match"]
        deaf.sendall(HELLO + b'{"op":"watch","match":"%s"}\n' % match.encode() * 2000)
        eventually(lambda: was_reset(deaf))
        assert good.request("list")["matches"][-1]["watchers"] == 0


def test_connections_past_the_limit_are_told_so(tmp_path):
    with logged_server(tmp_path, "--limit", "connections_per_address=2") as server:
        with (
            Connection("127.0.0.1", server.port),
            Connection("127.0.0.1", server.port),
            pytest.raises(Refusal, match="limit of connections"),
        ):
            Connection("127.0.0.1", server.port)
        eventually(lambda: replies(server, HELLO)[0]["ok"])


def test_running_out_of_file_descriptors_is_survived(tmp_path):
    resource = pytest.importorskip("resource")

    def few():
        resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))

    def answers():
        with suppress(OSError):
            return replies(server, HELLO)

    with (
        running_server("--miners", "1", preexec_fn=few) as server,
        Connection("127.0.0.1", server.port) as owner,
    ):
        with ExitStack() as stack:
            flood = [stack.enter_context(dial(server)) for _ in range(80)]
            assert everything(flood[-1]) == b""
            with pytest.raises(Refusal, match="could not start: Too many open files"):
                owner.request("start", match="main", token=server.token)
        eventually(answers)
        owner.request("start", match="main", token=server.token)


@pytest_twisted.ensureDeferred
async def test_a_door_in_this_process_leaves_no_timer_and_no_connection_behind():
    from twisted.internet import reactor

    class Greeter(LineReceiver):
        delimiter = b"\n"

        def connectionMade(self):
            self.transport.write(HELLO + b'{"op":"hello","protocol":2}\n')

        def lineReceived(self, line):
            heard.append(line)

    class Watched(Listener):
        def leave(self, accepted):
            super().leave(accepted)
            reactor.callLater(0, left.callback, None)

    heard, left, lobby = [], Deferred(), Lobby(reactor)
    before = set(reactor.getDelayedCalls())
    port = listen(reactor, Watched(lobby), "127.0.0.1", 0)
    await ClientCreator(reactor, Greeter).connectTCP("127.0.0.1", port.getHost().port)
    await left
    await port.stopListening()
    assert [b"bad_version" in line for line in heard] == [False, True]
    assert (lobby.connections, set(reactor.getDelayedCalls()) - before) == (set(), set())


@pytest.mark.parametrize("name", ["TCP_KEEPIDLE", "TCP_KEEPALIVE"])
def test_keep_alive_is_set_under_the_name_that_the_system_has(name, monkeypatch):
    monkeypatch.delattr(socket, "TCP_KEEPIDLE", raising=False)
    monkeypatch.setattr(socket, name, 16, raising=False)
    transport = accept(Listener(Lobby(Clock()))).transport
    transport.getHandle().setsockopt.assert_any_call(socket.IPPROTO_TCP, 16, 60)
