"""A starter hunter for Hunt the Wumpus, with nothing to install.

    mine-arena hunt -- python3 hunter.py

It tosses a grenade at a stench, backs away from a draft, and otherwise explores. It never works
out where the dangers are: that is yours to add.
"""

import json
import os
import random
import socket
import sys
from typing import Any

address = os.environ.get("MINE_HOST", "localhost"), int(os.environ.get("MINE_PORT", "9000"))
try:
    server = socket.create_connection(address).makefile("rw", encoding="utf-8")
except OSError as error:
    sys.exit(f"No server at {address[0]}:{address[1]} ({error}). Start mine-server first.")


def ask(op: str, **fields: object) -> dict[str, Any]:
    """One line out, one line back. Any error ends us."""
    print(json.dumps({"op": op, **fields}), file=server, flush=True)
    reply: dict[str, Any] = json.loads(server.readline() or sys.exit("The server hung up."))
    if not reply["ok"]:
        sys.exit(f"{op}: {reply['message']}")
    return reply


def hunt(me: dict[str, Any]) -> bool:
    # Seeded, so that the same deal gives the same game.
    dice = random.Random(1)
    while me["outcome"] is None:
        # Tunnels count from 1. A cave that we have not visited has no number.
        tunnels = list(enumerate(me["tunnels"], 1))
        new = [tunnel for tunnel, cave in tunnels if cave["number"] is None]
        known = [tunnel for tunnel, cave in tunnels if cave["number"] is not None]
        if "stench" in me["warnings"]:
            me = ask("toss", tunnel=dice.choice(new or known))
        elif "draft" in me["warnings"] and dice.random() < 0.9:
            me = ask("move", tunnel=dice.choice(known or new))
        else:
            me = ask("move", tunnel=dice.choice(new or known))
    return bool(me["outcome"] == "won")


ask("hello", protocol=1, password=os.environ.get("MINE_PASSWORD"))
match = os.environ.get("MINE_MATCH")
games = int(os.environ.get("MINE_ROUNDS") or 1)
if not match:
    match = ask("create", game="wumpus")["match"]
    print(f"Practice hunt {match}. Watch: http://{address[0]}:{address[1]}/#match={match}")
ask("join", match=match, name="python", key=os.environ.get("MINE_KEY") or None)
won = sum(hunt(ask("again" if game else "look")) for game in range(games))
print(f"Won {won} of {games}.")
