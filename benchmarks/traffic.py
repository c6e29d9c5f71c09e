"""Servers as processes on loopback, and a light crowd of clients to load them. Linux only."""

import gc
import resource
import select
import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import msgpack
import psutil
from websocket import ABNF, create_connection

from diamondmine.mazes import Maze, write_maze
from diamondmine.protocol.actions import LEFT, LOOK, MOVE, RIGHT
from diamondmine.protocol.framing import encode_frame, encode_json

TOKEN = "benchmark"
ACTIONS = [encode_frame(a.request()) for a in (MOVE, MOVE, LEFT, MOVE, LOOK, MOVE, RIGHT, LEFT)]


def as_message(request: dict[str, Any]) -> bytes:
    return ABNF.create_frame(encode_json(request).decode(), ABNF.OPCODE_TEXT).format()


MESSAGES = [as_message(msgpack.unpackb(frame[4:])) for frame in ACTIONS]


def open_maze(side: int) -> str:
    return write_maze(Maze(("SE" + "." * (side - 2), *["." * side] * (side - 1)), 1, 1))


class Target:
    """A running server, ours or the bare one."""

    def __init__(self, process: subprocess.Popen[bytes], bare: bool) -> None:
        assert process.stdout
        self.bare = bare
        self.port = int(process.stdout.readline().rpartition(b":")[2])
        self.sockets: list[socket.socket] = []
        self._process = psutil.Process(process.pid)
        self.owner = self.connect()

    def cpu(self) -> float:
        return sum(self._process.cpu_times()[:2])

    def memory(self) -> int:
        return int(self._process.memory_info().rss)

    def memory_with_children(self) -> int:
        """Pages that processes share count once."""
        total = 0
        for process in self._process, *self._process.children(recursive=True):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        return total

    def children(self) -> int:
        return len(self._process.children(recursive=True))

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Keep its spectators' frames off the CPU while another server is measured."""
        self._process.suspend()
        try:
            yield
        finally:
            self._process.resume()

    def connect(self) -> socket.socket:
        client = socket.create_connection(("127.0.0.1", self.port))
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.sockets.append(client)
        ask(client, "hello", protocol=1)
        return client

    def mine(self, remote: int, **settings: Any) -> tuple[str, list[socket.socket]]:
        """A running mine, and its remote miners."""
        settings = {"minutes": 60, "idle_ms": 0, "token": TOKEN} | settings
        created = ask(self.owner, "create", game="mine", **settings)
        match = created.get("match", f"m{len(self.sockets)}")
        clients = [self.connect() for _ in range(remote)]
        for client in clients:
            ask(client, "join", match=match)
        ask(self.owner, "start", match=match, token=TOKEN)
        for client in clients:
            ask(client, "ready")
        return match, clients

    def over_websocket(self, remote: int) -> list[socket.socket]:
        """The miners of a running mine with no step delay."""
        settings = {"minutes": 60, "idle_ms": 0, "step_delay_ms": 0, "seats": remote}
        match = ask(self.owner, "create", game="mine", **settings)["match"]
        tabs = [create_connection(f"ws://127.0.0.1:{self.port}/ws") for _ in range(remote)]
        for request in (
            {"op": "hello", "protocol": 1},
            {"op": "join", "match": match},
            {"op": "ready"},
        ):
            for tab in tabs:
                tab.sock.sendall(as_message(request))
            assert all('"ok":true' in tab.recv() for tab in tabs)
        self.sockets += [tab.sock for tab in tabs]
        return self.sockets[-remote:]

    def watch(self, match: str, frame_bytes: int) -> socket.socket:
        client = self.connect()
        ask(client, "watch", match=match, bytes=frame_bytes if self.bare else None)
        return client


@contextmanager
def serving(bare: bool = False, options: tuple[str, ...] = ()) -> Iterator[Target]:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    ours = "diamondmine.server --host 127.0.0.1 --port 0 --miners 0 --log-level error --token"
    command = ["benchmarks.bare_server"] if bare else [*ours.split(), TOKEN, *options]
    with subprocess.Popen([sys.executable, "-m", *command], stdout=subprocess.PIPE) as process:
        try:
            target = Target(process, bare)
            yield target
        finally:
            process.terminate()
    for client in target.sockets:
        client.close()


def read_frame(client: socket.socket) -> bytes:
    return client.recv(int.from_bytes(client.recv(4, socket.MSG_WAITALL)), socket.MSG_WAITALL)


def ask(client: socket.socket, op: str, **fields: Any) -> dict[str, Any]:
    client.sendall(encode_frame({"op": op, **fields}))
    reply: dict[str, Any] = msgpack.unpackb(read_frame(client))
    assert reply["ok"], reply
    return reply


@dataclass
class Load:
    replies: list[int]
    latencies: list[float] = field(default_factory=list)
    cpu: float = 0
    frames: int = 0
    frame_bytes: int = 0

    @property
    def cpu_us_a_command(self) -> float:
        return 1e6 * self.cpu / sum(self.replies)

    @property
    def p99_ms(self) -> float:
        return 1000 * sorted(self.latencies)[int(0.99 * len(self.latencies))]


def load(
    target: Target,
    miners: list[socket.socket],
    seconds: float,
    think: float = 0,
    spectators: tuple[socket.socket, ...] = (),
    actions: list[bytes] = ACTIONS,
) -> Load:
    """Each miner sends an action, reads the reply, thinks, and sends the next."""
    result = Load([0] * len(miners))
    poll = select.epoll()
    numbers = {client.fileno(): number for number, client in enumerate(miners)}
    watching = {client.fileno(): client for client in spectators}
    for descriptor in (*numbers, *watching):
        poll.register(descriptor, select.EPOLLIN)
    gc.collect()
    for descriptor, _ in poll.poll(0, len(watching) + 1):
        watching[descriptor].recv(2**22)
    gc.disable()
    sent = [0.0] * len(miners)
    cpu, start = target.cpu(), time.perf_counter()
    # Spread out, as independent bots are.
    waking = deque((start + think * number / len(miners), number) for number in numbers.values())
    unanswered, end = 0, start + seconds
    while (now := time.perf_counter()) < end or (unanswered and now < end + 5):
        while waking and waking[0][0] <= now < end:
            number = waking.popleft()[1]
            sent[number] = time.perf_counter()
            miners[number].send(actions[(result.replies[number] + number) % len(ACTIONS)])
            unanswered += 1
        for descriptor, _ in poll.poll(0.001):
            if descriptor in watching:
                result.frames += 1
                result.frame_bytes += len(watching[descriptor].recv(65536))
                continue
            number = numbers[descriptor]
            miners[number].recv(4096)
            now = time.perf_counter()
            unanswered -= 1
            result.latencies.append(now - sent[number])
            result.replies[number] += now < end
            waking.append((now + think, number))
    result.cpu = target.cpu() - cpu
    gc.enable()
    poll.close()
    return result
