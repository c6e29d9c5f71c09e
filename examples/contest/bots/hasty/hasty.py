"""Has a bug on purpose, to show what a contest reports: a move that succeeds has no `ahead`."""

import json
import os
import socket
from typing import Any

address = os.environ["MINE_HOST"], int(os.environ["MINE_PORT"])
server = socket.create_connection(address).makefile("rw")


def ask(op: str, **fields: object) -> Any:
    print(json.dumps({"op": op, **fields}), file=server, flush=True)
    return json.loads(server.readline())


ask("hello", protocol=1)
ask("join", match=os.environ["MINE_MATCH"], key=os.environ["MINE_KEY"], name="hasty")
ask("ready")
while ask("move")["ahead"] != "exit":
    ask("turn", to="right")
ask("exit")
