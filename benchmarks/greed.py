"""Whether a guest is served beside one who loops on a costly request. All is on loopback."""

import socket
import threading
import time
from typing import Any

import msgpack

from benchmarks.traffic import ask, open_maze, read_frame, serving
from diamondmine.mazes import generate_caves, write_caves
from diamondmine.protocol.framing import encode_frame

SECONDS, HEAD_START = 8, 5
COSTLY: dict[str, dict[str, Any]] = {
    "matches": {"op": "create", "game": "mine"},
    "crews": {"op": "create", "game": "mine", "miners": 64},
    "mazes": {"op": "create", "game": "mine", "maze_text": open_maze(360)},
    "caves": {"op": "create", "game": "wumpus", "caves_text": write_caves(generate_caves(10_000))},
    "walks": {"op": "walk", "steps": 100_000},
    "QR codes": {"op": "qr", "text": "x" * 300},
    "lists": {"op": "list"},
}


def loop(client: socket.socket, request: dict[str, Any], until: float) -> None:
    frame = encode_frame(request)
    while time.monotonic() < until:
        client.sendall(frame)
        msgpack.unpackb(read_frame(client))


def visit(client: socket.socket) -> float:
    """Milliseconds to open a mine with a crew, send a maze and take a walk. A refusal is fatal."""
    start = time.monotonic()
    made = ask(client, "create", game="mine", miners=4, maze_text=open_maze(60))
    ask(client, "walk", steps=2000)
    ask(client, "close", match=made["match"], token=made["token"])
    return (time.monotonic() - start) * 1000


def main() -> None:
    for name, request in {"nothing": None, **COSTLY}.items():
        with serving() as server:
            guest, until = server.connect(), time.monotonic() + SECONDS
            visit(guest)
            hog = threading.Thread(
                target=loop, args=[server.connect(), request, until * bool(request)]
            )
            hog.start()
            time.sleep(HEAD_START)
            visits = [visit(guest)]
            while time.monotonic() < until:
                visits.append(visit(guest))
            hog.join()
            slowest, memory = max(visits), server.memory() >> 20
            served = f"{len(visits):5} visits, none refused; slowest {slowest:5.0f} ms"
            print(f"Beside a loop on {name:9}{served}; {memory} MiB", flush=True)


if __name__ == "__main__":
    main()
