"""A starter miner, with nothing to install.

    mine-server &
    python3 miner.py

It wanders to whichever neighbouring cell it has tried least, takes tools when it comes upon the
store, mines until they break, takes them back and leaves. It keeps no map: that is yours to add.
"""

import json
import os
import socket
import sys
from collections import Counter
from typing import Any

FACINGS = ["north", "east", "south", "west"]
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]

address = os.environ.get("MINE_HOST", "localhost"), int(os.environ.get("MINE_PORT", "9000"))
try:
    server = socket.create_connection(address).makefile("rw", encoding="utf-8")
except OSError as error:
    sys.exit(f"No server at {address[0]}:{address[1]} ({error}). Start mine-server first.")


def ask(op: str, **fields: object) -> dict[str, Any]:
    """One line out, one line back. A refused action has a position too; any other error ends us."""
    print(json.dumps({"op": op, **fields}), file=server, flush=True)
    reply: dict[str, Any] = json.loads(server.readline() or sys.exit("The server hung up."))
    if not reply["ok"] and "x" not in reply:
        sys.exit(f"{op}: {reply['message']}")
    return reply


def mine(me: dict[str, Any]) -> int:
    tried: Counter[tuple[int, int]] = Counter()
    patience = 2 * me["width"] * me["height"]
    done = False
    while True:
        patience -= 1
        done = done or patience < 0 or me["hammer"] == 0 or me["chisel"] == 0
        if "stock" in me:
            for tool in ("hammer", "chisel"):
                if done and me[tool] is not None:
                    me = ask("return", item=tool)
                elif not done and me[tool] is None:
                    me = ask("pickup", item=tool)

        # Straight on comes first, so it wins a tie: turning takes a step too.
        facing = FACINGS.index(me["facing"])
        ways = [STEPS[(facing + turns) % 4] for turns in range(4)]
        cells = [(me["x"] + dx, me["y"] + dy) for dx, dy in ways]
        turns = min(range(4), key=lambda turns: tried[cells[turns]])
        for side in [[], ["right"], ["right", "right"], ["left"]][turns]:
            ask("turn", to=side)

        # A refused move tells what is in the way, so there is no need to look first.
        me = ask("move", say="leaving" if done else "digging")
        ahead = me.get("ahead")
        tried[cells[turns]] += 1_000_000 if ahead == "rock" else 1
        if ahead == "diamond" and me["hammer"] and me["chisel"]:
            me = ask("pickup", item="diamond")
        elif ahead == "exit" and done and ask("exit")["ok"]:
            return int(me["diamonds"])


ask("hello", protocol=1, password=os.environ.get("MINE_PASSWORD"))
match = os.environ.get("MINE_MATCH")
if not match:
    match = ask("create", game="mine", maze="first-shift", seats=1, step_delay_ms=30)["match"]
    print(f"Practice mine {match}. Watch: http://{address[0]}:{address[1]}/#match={match}")
key, team = os.environ.get("MINE_KEY"), os.environ.get("MINE_TEAM")
ask("join", match=match, name="python", key=key or None, team=team or None)
print(f"Out with {mine(ask('ready'))} diamonds.")
