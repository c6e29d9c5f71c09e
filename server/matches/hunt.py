"""A match of Hunt the Wumpus: one seat, and one hunt after another."""

from dataclasses import dataclass

from diamondmine.mazes.caves import CaveSystem
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import Again, Join, Look, Play
from diamondmine.protocol.view import changes
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.wumpus import Hunt
from diamondmine.server.matches.facilities import Facilities
from diamondmine.server.matches.match import Match
from diamondmine.server.matches.seat import Client, Seat
from diamondmine.server.matches.shares import Demand, Guest
from diamondmine.server.matches.states import require
from diamondmine.server.tokens import fresh_seed

# A larger cave system is too much for a screen to draw, and is left out of the result.
_MOST_CAVES_TOLD = 500
_MOST_TUNNELS_TOLD = 5000
_MATCH_BYTES, _VISIT_BYTES = 20_000, 400


@dataclass(frozen=True)
class HuntSettings:
    caves: CaveSystem
    # Its result does not tell the cave system.
    secret: bool = False
    # The memory of the caves, if they were uploaded.
    upload_bytes: int = 0
    show_grenades: bool = False
    seed: int | None = None
    grace_ms: int = 10_000

    def demand(self) -> Demand:
        memory = _MATCH_BYTES + _VISIT_BYTES * len(self.caves.caves) + self.upload_bytes
        return {"matches": 1, "guest_bytes": memory, "guest_upload_bytes": self.upload_bytes}


class HuntMatch(Match):
    game = "wumpus"

    def __init__(
        self,
        facilities: Facilities,
        name: str,
        title: str,
        key: str | None,
        settings: HuntSettings,
        guest: Guest | None = None,
    ) -> None:
        super().__init__(facilities, name, title, key, guest)
        self.settings = settings
        self.round = 0
        self._next_seed = settings.seed
        self._seed = 0
        self._hunt: Hunt | None = None
        self._seat: Seat | None = None
        # Otherwise a bot that crashed and was started again gets the seat at once.
        self._keeps_seat = False
        self._players = 0
        self._actions = 0
        self._shown: Message = {}
        self._grace = self.alarm(self._free_seat)

    @property
    def seats(self) -> list[Seat]:
        return [self._seat] if self._seat else []

    def demand(self) -> Demand:
        return self.settings.demand()

    def configure(self, settings: HuntSettings, reseed: bool, owner: bool) -> None:
        require(self.state, "arrange", "A hunt's settings change only while it has no hunter.")
        self.facilities.shares.make_room(self.guest, settings.demand(), owner, spare=self)
        self.settings = settings
        self.note_demand()
        if reseed:
            self._next_seed = settings.seed
        self.changed()

    def view(self) -> Message:
        return {
            "match": self.name,
            "title": self.title,
            "game": self.game,
            "state": self.state,
            "round": self.round,
            "actions": self._actions,
            "caves": self.settings.caves.name,
            "hunter": self._seat and self._seat.name,
            "percept": self._hunt and self._hunt.percept(),
            "visited": self._hunt.visited() if self._hunt else [],
            "result": self.result,
        }

    def patch(self) -> Message:
        shown, self._shown = self._shown, self.view()
        return changes(shown, self._shown)

    def join(self, connection: Client, request: Join) -> Message:
        self._check_key(request.key)
        if self._seat and (self._seat.connection or self._keeps_seat):
            raise Refusal("limit", "This hunt has its hunter. Create a match of your own.")
        self._free_seat()
        self._players += 1
        self._keeps_seat = request.keep_seat
        self._seat = Seat(self, self._players, request.name or "hunter")
        self._seat.attach(connection)
        self._deal(same=False)
        return self._seat.ticket() | {"round": self.round}

    def resume(self, connection: Client, secret: str) -> Message:
        seat = self._seat_with(secret, self.seats)
        seat.attach(connection)
        self._grace.cancel()
        return seat.ticket() | {"round": self.round, "actions": self._actions, "last": seat.last}

    def play(self, seat: Seat, request: Play) -> Message:
        assert self._hunt is not None
        if isinstance(request, Again):
            if self.state != "over":
                self._hunt.give_up()
                self._finish(self._hunt)
            self._deal(request.same)
        else:
            percept = self._hunt.perform(request)
            if isinstance(request, Look):
                return {"ok": True, **percept}
            self._actions += 1
            if self._hunt.outcome:
                self._finish(self._hunt)
        self.spectators.touch()
        seat.last = {"ok": True, **self._hunt.percept()}
        return seat.last

    def unseat(self, seat: Seat, why: str, refusal: Refusal | None) -> None:
        seat.detach(refusal)
        self._free_seat()

    def _deal(self, same: bool) -> None:
        if not same:
            self._seed = fresh_seed() if self._next_seed is None else self._next_seed
            if self._next_seed is not None:
                self._next_seed = next_seed(self._next_seed)
        self._hunt = Hunt(self.settings.caves, self._seed, self.settings.show_grenades)
        self.state, self.result, self._actions = "running", None, 0
        self.round += 1

    def _finish(self, hunt: Hunt) -> None:
        self.state, self.result = "over", hunt.result()
        caves = self.settings.caves.caves
        small = (
            len(caves) <= _MOST_CAVES_TOLD
            and sum(len(c.tunnels) for c in caves) <= _MOST_TUNNELS_TOLD
        )
        if small and not self.settings.secret:
            self.result["caves"] = [
                {"number": cave.number, "name": cave.name, "tunnels": list(cave.tunnels)}
                for cave in caves
            ]
        self._answer_result({"ok": True, "result": self.result})

    def _free_seat(self) -> None:
        if self._seat is None:
            return
        self._grace.cancel()
        self._seat = self._hunt = self.result = None
        self.state, self._actions = "waiting", 0
        self._answer_result(Refusal("stopped", "The hunter left before the end.").reply())
        self.changed()

    def _dropped(self, seat: Seat) -> None:
        self._grace.set(self.settings.grace_ms / 1000)

    def _has_players(self) -> bool:
        return self._seat is not None

    def _wind_up(self, refusal: Refusal) -> None:
        if self._seat:
            self._seat.detach(Refusal("not_seated", refusal.message))
