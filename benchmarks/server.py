"""The server against bare Twisted, and against itself at other sizes. Arguments pick the parts."""

import socket
import sys
import threading
import time
from collections.abc import Callable
from statistics import median

from benchmarks.traffic import (
    MESSAGES,
    TOKEN,
    Load,
    Target,
    ask,
    load,
    open_maze,
    read_frame,
    serving,
)
from diamondmine.mazes import generate_maze, write_maze
from diamondmine.protocol.framing import encode_frame

ROUNDS = 3


def report(what: str, ours: float, baseline: float, unit: str, most: float) -> None:
    ratio = f"{ours / baseline:.2f}x, at most {most:g}x wanted"
    print(f"{what:58}{ours:8.2f} against {baseline:8.2f} {unit:3} {ratio}", flush=True)


def crowd(target: Target, miners: int, each: int, **settings: object) -> list[socket.socket]:
    return [c for _ in range(miners // each) for c in target.mine(each, **settings)[1]]


def commands() -> None:
    for count in (64, 1000):
        with serving() as ours, serving(bare=True) as bare:
            crowds = {target: crowd(target, count, 8, step_delay_ms=0) for target in (ours, bare)}
            costs: dict[Target, list[float]] = {ours: [], bare: []}
            for _ in range(3 * ROUNDS):
                for target, miners in crowds.items():
                    costs[target].append(load(target, miners, 1).cpu_us_a_command)
            what = f"CPU a command, {count} connections, against bare"
            report(what, median(costs[ours]), median(costs[bare]), "us", 1 if count == 64 else 1.5)


def websocket() -> None:
    with serving() as target:
        framed = crowd(target, 64, 8, step_delay_ms=0)
        tabs = [tab for _ in range(8) for tab in target.over_websocket(8)]
        pairs = [
            (load(target, tabs, 1, actions=MESSAGES), load(target, framed, 1))
            for _ in range(3 * ROUNDS)
        ]
    costs = (median(one.cpu_us_a_command for one in side) for side in zip(*pairs, strict=True))
    report("CPU a command over the WebSocket, against a frame", *costs, "us", 1.5)


def school() -> None:
    def fill(target: Target, frame_bytes: int) -> Callable[[float, float], Load]:
        mines = [target.mine(10) for _ in range(100)]
        miners = [client for _, clients in mines for client in clients]
        spectators = tuple(target.watch(match, frame_bytes) for match, _ in mines * 2)
        return lambda seconds, think: load(target, miners, seconds, think, spectators)

    with serving() as ours, serving(bare=True) as bare:
        load_ours = fill(ours, 0)
        eager = load_ours(10, 0)
        with ours.suspended():
            load_bare = fill(bare, eager.frame_bytes // eager.frames)
        pairs = []
        # A tail is at the mercy of the machine's other work, so the two take many short turns.
        for _ in range(3 * ROUNDS):
            # Bots that wait out their own pause are never held, so their latency is the server's.
            with bare.suspended():
                ours_p99 = load_ours(2, 0.1).p99_ms
            with ours.suspended():
                pairs.append((ours_p99, load_bare(2, 0.1).p99_ms))
    p99 = map(median, zip(*pairs, strict=True))
    report("p99, 1,000 miners and 200 spectators, against bare", *p99, "ms", 1.5)
    print(f"  the slowest miner got {min(eager.replies)} of its 100 steps; 98 wanted")


def built_in() -> None:
    maze = write_maze(generate_maze("braid", 256, 256))

    def outsider(remote: int, miners: int) -> float:
        with serving() as target:
            _, others = target.mine(remote, miners=miners, maze_text=maze)
            [probe] = target.mine(1, step_delay_ms=0)[1]
            noise = threading.Thread(target=load, args=[target, others, 4])
            if others:
                noise.start()
            p99 = load(target, [probe], 4, think=0.002).p99_ms
            if others:
                noise.join()
            return p99

    pairs = [(outsider(0, 256), outsider(256, 0)) for _ in range(ROUNDS)]
    p99 = map(median, zip(*pairs, strict=True))
    report("An outsider's p99 beside 256 built-in, against remote", *p99, "ms", 3)


def spectators() -> None:
    def run(bare: bool, frame_bytes: int) -> Load:
        with serving(bare) as target:
            match, miners = target.mine(8)
            spectators = tuple(target.watch(match, frame_bytes) for _ in range(500))
            return load(target, miners, 6, 0.1, spectators)

    ours = run(False, 0)
    bare = run(True, ours.frame_bytes // ours.frames)
    costs = (1e6 * one.cpu / one.frames for one in (ours, bare))
    report("CPU a frame sent, 500 spectators, against bare", *costs, "us", 1.5)


def sizes() -> None:
    with serving() as target:
        mines = [target.mine(64, maze_text=open_maze(n), step_delay_ms=0)[1] for n in (1024, 32)]
        costs = [[load(target, m, 2).cpu_us_a_command for m in mines] for _ in range(ROUNDS)]
    cost = map(median, zip(*costs, strict=True))
    report("CPU a command on 1024x1024, against 32x32", *cost, "us", 1.3)


def memory() -> None:
    with serving() as target:
        before = target.memory()
        for _ in range(4000):
            target.connect()
        each = (target.memory() - before) / 4000 / 1024
        report("Memory an idle connection, against the allowance", each, 16, "KB", 1)
    with serving() as target:
        used = {}
        for made in range(1, 10_001):
            match = ask(target.owner, "create", game="mine", seats=1)["match"]
            ask(target.owner, "join", match=match)
            ask(target.owner, "ready")
            ask(target.owner, "close", match=match, token=TOKEN)
            if made % 1000 == 0:
                used[made] = target.memory() / 2**20
        report("Memory after 10,000 matches, against 1,000", used[10_000], used[1000], "MB", 1.1)


def stalls() -> None:
    largest = generate_maze("braid", 1024, 1024)
    unfurnished = "\n".join(largest.rows).translate(str.maketrans("*SE", "..#"))
    create = {"op": "create", "game": "mine", "token": TOKEN}
    requests = {
        "nothing": {"op": "list"},
        "loading 1024x1024 XML": create | {"maze_text": write_maze(largest)},
        "furnishing 1024x1024 text": create | {"maze_text": unfurnished},
        "sending its view": {"op": "watch", "match": "m2"},
        "the longest walk": {"op": "walk", "steps": 1_000_000, "token": TOKEN},
    }
    with serving() as target:
        [probe] = target.mine(1, step_delay_ms=0)[1]
        for what, request in requests.items():
            replies: list[bytes] = []
            frame = encode_frame(request)

            def work(frame: bytes = frame, replies: list[bytes] = replies) -> None:
                target.owner.sendall(frame)
                replies.append(read_frame(target.owner))
                time.sleep(0.2)

            worker = threading.Thread(target=work)
            longest = 0.0
            worker.start()
            while worker.is_alive():
                sent = time.perf_counter()
                ask(probe, "look")
                longest = max(longest, time.perf_counter() - sent)
                time.sleep(0.001)
            assert b"\xa2ok\xc3" in replies[0][:8], replies[0][:200]
            print(f"{'Longest wait of another miner: ' + what:58}{1000 * longest:8.2f} ms")
            if request["op"] == "watch":
                ask(target.owner, "unwatch")


PARTS: list[Callable[[], None]] = [
    commands,
    websocket,
    school,
    built_in,
    spectators,
    sizes,
    memory,
    stalls,
]


def main() -> None:
    for part in PARTS:
        if part.__name__ in sys.argv[1:] or len(sys.argv) < 2:
            part()


if __name__ == "__main__":
    main()
