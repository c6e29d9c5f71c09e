"""The little that the bots in this folder share. Each of them goes wrong in one way.

A bot's docstring has the account that its author gets, in parts that must come in this order.
"""

import json
import os
import socket
import time


class Wire:
    def __init__(self):
        self.socket = socket.create_connection((os.environ["MINE_HOST"], os.environ["MINE_PORT"]))
        self.replies = self.socket.makefile()

    def send(self, op, **fields):
        self.socket.sendall(json.dumps({"op": op, **fields}).encode() + b"\n")

    def read(self):
        return json.loads(self.replies.readline())

    def ask(self, op, **fields):
        self.send(op, **fields)
        return self.read()

    def join(self, **fields):
        self.ask("hello", protocol=1)
        match, key = os.environ["MINE_MATCH"], os.environ["MINE_KEY"]
        return self.ask("join", match=match, key=key, **fields)

    def close(self):
        self.replies.close()
        self.socket.close()


def playing():
    wire = Wire()
    wire.join(name="digger")
    wire.ask("ready")
    return wire


def hang():
    time.sleep(600)
