"""The whole server under any requests from any connections, with drops and time passing."""

import os
from base64 import b64decode
from io import BytesIO

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from diamondmine.mazes import write_maze
from diamondmine.protocol.actions import Action
from diamondmine.protocol.recording import Reader
from diamondmine.server.games.audit import audit
from diamondmine.server.games.result import result_of
from tests.recordings import unpack
from tests.server.harness import OWNER, Server
from tests.support import drawn

EXAMPLES = int(os.environ.get("CONVERSATIONS", "120"))
MAZES = [write_maze(drawn(picture)) for picture in (">ES >*. ...", "S*. .E. *..", ".SE")]
SETTINGS = {
    "maze_text": [*MAZES, "<broken"],
    "miners": [0, 1, 2],
    "strategy": ["crew", "wall"],
    "seats": [0, 1, 2],
    "team_size": [0, 1],
    "minutes": [0.002, 0.05, 5],
    "step_delay_ms": [0, 100, 700],
    "clock": ["real", "lockstep"],
    "turn_timeout_ms": [0, 1000],
    "pace_ms": [0, 300],
    "idle_ms": [0, 900, 30_000],
    "grace_ms": [0, 2000],
    "sealed": [False, True],
    "repeat": [False, True],
    "seed": [1, 2, "random"],
    "fair_play": [False, True],
    "draw_routes": [False, True],
    "unattended": [False, True],
}
DRAWINGS = [{"cells": [[1, 1, "red", "a"]]}, {"path": [[1, 1]]}, {"clear": True}, {}, {"path": 1}]
PLAY = [
    *(action.request() for action in Action),
    *[{"op": "ready"}, {"op": "move", "say": "hi"}, {"op": "exit"}] * 3,
    *({"op": op} for op in ("status", "leave", "unwatch", "again", "list", "walk", "nonsense")),
    {"op": "concede"},
    *({"op": op, "tunnel": 1} for op in ("move", "toss")),
    {"op": "ready", "wait": True},
    *({"op": "wait", "draw": draw} for draw in DRAWINGS),
]
CONTROL = ["start"] * 4 + ["pause", "continue", "step", "step", "stop", "close", "kick"]


class Conversation(RuleBasedStateMachine):
    """Each rule draws from one random stream, which reaches deep states far sooner."""

    @initialize(random=st.randoms(use_true_random=True))
    def begin(self, random):
        self.random = random
        self.server = Server(random.choice([{}, {"guest_matches": 2, "crews": 1}]))
        self.clients = []
        self.owner = self.connect()
        self.create()

    def connect(self):
        client = self.server.connect()
        client.sent = 0
        self.clients.append(client)
        return client

    def send(self, client, op, **fields):
        if not client.hung_up:
            client.sent += 1
            client.send(op, id=client.sent, **fields)

    def anyone(self):
        return self.random.choice(self.clients[1:][-5:] or [self.connect()])

    def match(self):
        return self.random.choice(list(self.server.lobby.matches)[-2:] or ["gone"])

    def some_settings(self, most):
        names = self.random.sample(sorted(SETTINGS), self.random.randint(0, most))
        return {name: self.random.choice(SETTINGS[name]) for name in names}

    def create(self):
        mine = {"game": "mine", "maze_text": MAZES[0]} | self.some_settings(8)
        self.send(self.owner, "create", **self.random.choice([mine] * 4 + [{"game": "wumpus"}]))

    def join(self):
        client = self.connect() if self.random.random() < 0.8 else self.anyone()
        self.send(
            client,
            "join",
            match=self.match(),
            team=self.random.choice([None, "red", "Red ", "house"]),
        )
        if self.random.random() < 0.7:
            self.send(client, "ready")

    def resume(self):
        seats = [(m.name, s.secret) for m in self.server.lobby.matches.values() for s in m.seats]
        if seats:
            match, secret = self.random.choice(seats)
            self.send(self.connect(), "join", match=match, resume=secret)

    def play(self):
        seated = [client for client in self.clients if client.connection.seat]
        for client in self.random.choices(seated or [self.anyone()], k=3):
            self.send(client, **self.random.choice(PLAY))

    def look(self):
        op = self.random.choice(["watch", "watch", "snapshot", "result", "recording"])
        client = self.connect() if self.random.random() < 0.5 else self.anyone()
        self.send(client, op, match=self.match(), token=self.random.choice([None, OWNER]))

    def control(self):
        op = self.random.choice(CONTROL)
        fields = {"player": self.random.randint(1, 4)} if op == "kick" else {}
        client = self.connect() if op == "start" else self.owner
        self.send(client, op, match=self.match(), token=OWNER, **fields)

    def configure(self):
        self.send(self.owner, "configure", match=self.match(), token=OWNER, **self.some_settings(2))

    def crew(self):
        for crew in self.server.crews:
            if crew.ended:
                continue
            if self.random.random() < 0.1:
                crew.died("died")
            while crew.secrets and not crew.ended:
                client = self.connect()
                self.send(client, "join", match=crew.match, resume=crew.secrets.pop())
                self.send(client, "ready", wait=True)

    def drop(self):
        connection = self.anyone().connection
        if not connection.closed:
            self.random.choice([connection.close, connection.end_input])()

    def stall(self):
        self.anyone().connection.stall(self.random.random() < 0.4)

    def wait(self):
        self.server.wait(self.random.choice([0, 30, 100, 100, 1000, 6000]))

    @rule()
    def anything(self):
        moves = [self.play] * 8 + [self.wait, self.join, self.control] * 3 + [self.look] * 2
        moves += [self.create, self.resume, self.configure, self.crew, self.drop, self.stall]
        self.random.choice(moves)()

    @invariant()
    def each_reply_answers_the_next_request(self):
        for client in self.clients:
            assert [reply["id"] for reply in client.replies] == [*range(1, len(client.replies) + 1)]
            assert all(reply["ok"] or reply["message"] for reply in client.replies)

    @rule()
    def spectators_see_what_a_snapshot_shows(self):
        if self.random.random() < 0.8:
            return
        for client in self.clients:
            client.connection.stall(False)
        self.server.wait(0)
        for match in list(self.server.lobby.matches.values()):
            match.spectators.flush()
            match.catch_up()
            for client in self.clients:
                if client.connection.watching is match:
                    assert client.view == match.view()
                    assert client.connection.watch_token or not match.sealed

    def teardown(self):
        if not hasattr(self, "server"):
            return
        self.check_recordings()
        for client in self.clients:
            client.connection.stall(False)
        self.server.wait(0)
        while self.server.lobby.matches:
            self.server.connect().ok("close", match=self.match(), token=OWNER)
            self.server.wait(0)
        for client in self.clients:
            assert client.hung_up or len(client.replies) == client.sent, "a hold has no ending"
        assert self.server.clock.getDelayedCalls() == []
        assert all(crew.ended for crew in self.server.crews)
        assert not +self.server.lobby.facilities.shares.total

    def check_recordings(self):
        for match in self.server.lobby.matches.values():
            if match.game == "mine" and match.state == "over":
                reply = self.server.connect().ok("recording", match=match.name, token=OWNER)
                data = b64decode(reply["recording"])
                assert result_of(audit(Reader(BytesIO(data), ""), "")) == match.result
                *_, last = unpack(data, "").views()
                assert last["rows"] == match.view()["rows"]
                assert last["miners"] == match.view()["miners"]


def test_any_conversation(faults, monkeypatch):
    # Or a failure could not be met again.
    monkeypatch.setattr("secrets.randbelow", lambda _: 5)
    Conversation.TestCase.settings = settings(
        max_examples=EXAMPLES, stateful_step_count=200, phases=[Phase.generate]
    )
    Conversation.TestCase().runTest()
    assert [fault for fault in faults() if "miners' process" not in fault] == []
