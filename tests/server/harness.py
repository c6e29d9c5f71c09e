"""A whole server without sockets or real time."""

import json

from twisted.internet.task import Clock

from diamondmine.mazes import write_maze
from diamondmine.protocol.framing import JSON_LINES, Lines
from diamondmine.protocol.view import followed
from diamondmine.server.matches.limits import Limits
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.requests.connection import Connection
from diamondmine.server.requests.ops import Ops
from tests.support import drawn

OWNER = "owner-token"
YARD = """
    #######
    #>S.*.E
    #>....#
    #######
"""


class FakeProcess:
    def __init__(self, match, strategy, secrets, died, draw, shares_process):
        self.match, self.strategy, self.secrets, self.died = match, strategy, secrets, died
        self.draw, self.ended = draw, False
        self.shares_process = shares_process

    def end(self):
        self.ended = True


class Client:
    """Plays the transport too."""

    def __init__(self, lobby, ops, address):
        self.address = address
        self.connection = Connection(lobby, ops.perform, self, Lines(), JSON_LINES)
        self.replies, self.events, self.ops = [], [], []
        self.view = None
        self.hung_up = False
        self.listening = True

    def write(self, data):
        assert not self.hung_up
        for message in map(json.loads, data.splitlines()):
            if "event" in message:
                self.events.append(message)
                self.view = followed(self.view, message)
            else:
                self.replies.append(message)
                if self.ops and self.ops.pop(0) == "watch":
                    self.view = message.get("view", self.view)

    def listen(self, on):
        self.listening = on

    def hang_up(self):
        self.hung_up = True

    def send(self, op, **fields):
        self.ops.append(op)
        self.connection.receive(json.dumps({"op": op, **fields}).encode() + b"\n")

    def take(self):
        """The next reply, or None while it is held."""
        return self.replies.pop(0) if self.replies else None

    def ask(self, op, **fields):
        assert not self.replies
        self.send(op, **fields)
        return self.take()

    def ok(self, op, **fields):
        reply = self.ask(op, **fields)
        assert reply and reply["ok"], reply
        return reply

    def error(self, op, **fields):
        return self.ask(op, **fields).get("error")

    def drop(self):
        self.connection.close()


class Table:
    """One match, with its owner at hand."""

    def __init__(self, server, **settings):
        self.server = server
        self.owner = server.connect()
        created = self.owner.ok("create", **settings)
        self.name, self.token = created["match"], created["token"]
        self.watch_token = created["watch_token"]

    def ask(self, op, **fields):
        return self.owner.ask(op, match=self.name, token=self.token, **fields)

    def do(self, op, **fields):
        return self.owner.ok(op, match=self.name, token=self.token, **fields)

    @property
    def view(self):
        return self.do("snapshot")["view"]

    def join(self, **fields):
        client = self.server.connect()
        client.ticket = client.ok("join", match=self.name, **fields)
        return client

    def start(self, miners=1):
        clients = [self.join() for _ in range(miners)]
        self.do("start")
        for client in clients:
            client.ok("ready")
        return clients

    def watch(self, **fields):
        client = self.server.connect()
        client.ok("watch", match=self.name, **fields)
        return client

    def seat_built_ins(self):
        """Take the built-in miners' seats, as their process would."""
        clients = [self.join(resume=secret) for secret in self.server.crews[-1].secrets]
        for client in clients:
            client.send("ready", wait=True)
        return clients


class Server:
    def __init__(self, limits=None, **options):
        self.clock = Clock()
        self.crews = []
        self.ops = Ops()
        limits = Limits(**(limits or {}))
        self.lobby = Lobby(self.clock, OWNER, limits=limits, launcher=self._launch, **options)

    def _launch(self, *orders):
        self.crews.append(FakeProcess(*orders))
        return self.crews[-1]

    def connect(self, hello=True, address="127.0.0.1"):
        client = Client(self.lobby, self.ops, address)
        if hello:
            client.ok("hello", protocol=1, password=self.lobby.password)
        return client

    def mine(self, picture=YARD, **settings):
        if "maze" not in settings:
            settings["maze_text"] = write_maze(drawn(picture))
        return Table(self, game="mine", **settings)

    def hunt(self, **settings):
        return Table(self, game="wumpus", **settings)

    def wait(self, ms):
        """Each timer rings at its own time, as on a server that is never late."""
        end = self.clock.seconds() + ms / 1000 + 1e-9
        while (calls := self.clock.getDelayedCalls()) and calls[0].getTime() <= end:
            self.clock.advance(max(0, calls[0].getTime() - self.clock.seconds()))
        self.clock.advance(end - self.clock.seconds())
