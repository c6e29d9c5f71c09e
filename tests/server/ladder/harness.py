"""A server with a ladder, without sockets or real time."""

from unittest.mock import patch

from diamondmine.server.ladder.ladder import Ladder
from diamondmine.server.ladder.queue import RETURN_SECONDS
from diamondmine.server.ladder.settings import LadderSettings
from diamondmine.server.matches.jobs import work_at_once
from diamondmine.server.requests.ladder import ladder_handlers
from diamondmine.server.requests.ops import Ops
from tests.server.harness import Server
from tests.support import drawn

# Three ticks.
BRIEF = {"miners": 1, "minutes": 0.005, "heat_size": 2, "width": 9, "height": 9}
# For `play_a_forfeit`.
LONGER = {"miners": 2, "minutes": 0.025, "heat_size": 3}
_SHAFT = drawn("""
    #######
    #>S*..E
    #>....#
    #######
""")
_DIG = ["move", "pickup hammer", "pickup chisel", "pickup diamond"]
_DIG_AND_LEAVE = [*_DIG, "return hammer", "return chisel", "move", "move", "move", "exit"]


def write_settings(folder, **settings):
    folder.mkdir(exist_ok=True)
    (folder / "ladder.toml").write_text("".join(f"{k} = {v!r}\n" for k, v in settings.items()))


class LadderServer(Server):
    def __init__(self, folder, disk=work_at_once, lobby=None, **settings):
        super().__init__(**(lobby or {}))
        write_settings(folder, **BRIEF | settings)
        self.folder = folder
        self.ladder = Ladder(self.lobby, folder, disk)
        self.ladder._matchmaker._chance.seed(0)
        self.ops = Ops(ladder_handlers(self.ladder))
        self.visitor = self.connect()
        self.keys = {}
        self.wait(0)

    def kill(self):
        """What the end of its process would do."""
        self.ladder.rating_queue.store.database.close()
        self.ladder._lock.close()

    def ok(self, op, **fields):
        return self.visitor.ok(op, **fields)

    def queue(self, name, **options):
        if name not in self.keys:
            self.keys[name] = self.ok("enrol", name=name)["key"]
        client = self.connect(**options)
        client.send("queue", key=self.keys[name])
        return client

    def calls(self, *names, ms=0):
        clients = [self.queue(name) for name in names]
        self.wait(ms)
        return [client.take() for client in clients]

    def seat(self, call):
        """A team's miners, who have sent ready."""
        miners = [self.connect() for _ in range(call["miners"])]
        for miner in miners:
            miner.ok("join", match=call["match"], key=call["key"])
            miner.send("ready")
        return miners

    def seat_house(self, match):
        miners = []
        for crew in self.crews:
            for secret in crew.secrets if crew.match == match and not crew.ended else ():
                miners.append(self.connect())
                miners[-1].ok("join", match=match, resume=secret)
                miners[-1].send("ready", wait=True)
        return miners

    def begin(self, *names, ms=0):
        """The match of a heat that runs, and its miners: the entrants' and then the house's."""
        calls = self.calls(*names, ms=ms)
        miners = [miner for call in calls for miner in self.seat(call)]
        miners += self.seat_house(match := calls[0]["match"])
        assert all(miner.take()["ok"] for miner in miners)
        return match, miners

    def play_out(self, match, miners):
        for _ in range(100):
            if self.lobby.find(match).state == "over":
                return
            for miner in miners:
                miner.replies.clear()
                miner.send("wait")
            self.wait(0)
        raise AssertionError("the heat goes on")

    def play(self, loser, *others):
        """A heat that the first loses by leaving."""
        match, (leaver, *rest) = self.begin(loser, *others)
        leaver.ok("leave")
        self.play_out(match, rest)
        self.wait(RETURN_SECONDS * 1000)
        return match

    def play_a_forfeit(self, leader, *others, meanwhile=lambda: None):
        """One of the leader's miners carries a diamond out, and then the other gives up."""
        with patch.object(LadderSettings, "maze", lambda *_: _SHAFT):
            match, (digger, quitter, *rest) = self.begin(leader, *others)
        for action in _DIG_AND_LEAVE:
            op, _, item = action.partition(" ")
            digger.send(op, item=item or None)
            for miner in (quitter, *rest):
                miner.send("wait")
            self.wait(0)
        meanwhile()
        quitter.replies.clear()
        quitter.ok("leave")
        self.play_out(match, rest)
        self.wait(RETURN_SECONDS * 1000)
        return match

    def board(self):
        return {one["name"]: one for one in self.ok("standings")["standings"]}

    def places(self, match):
        return {one["name"]: one for one in self.ok("heat", match=match)["heat"]["places"]}
