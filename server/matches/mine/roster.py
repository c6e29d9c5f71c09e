"""Who sits in a mine, in which team, and where each starts."""

from collections import Counter
from collections.abc import Hashable
from itertools import count, filterfalse

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.text import counted, unique
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.miner import Miner
from diamondmine.server.games.names import built_in_name, folded
from diamondmine.server.games.placement import Starts
from diamondmine.server.matches.mine.seat import MineSeat
from diamondmine.server.matches.mine.settings import MineSettings, Party
from diamondmine.server.matches.seat import Host
from diamondmine.server.timing import Clock
from diamondmine.server.tokens import new_secret, same

HOUSE = "house"
_MOST_TEAMS_REMEMBERED = 256


class Roster:
    """`enter` gives it each round's mine, and comes first."""

    def __init__(self, match: Host, clock: Clock, most: int) -> None:
        self._match, self._clock, self._most = match, clock, most
        self.seats: dict[int, MineSeat] = {}
        self._names: set[str] = set()
        self._players = 0
        # The seats of each team, by what makes it one; and the starts taken on each side.
        self._teams: dict[Hashable, list[MineSeat]] = {}
        self._slots: dict[Hashable, set[int]] = {}
        # The latest spelling of each team that has had a seat, in the order that they first came.
        self._known_teams: dict[str, str] = {}

    @property
    def team_order(self) -> list[str]:
        return list(self._known_teams.values())

    @property
    def built_in(self) -> list[MineSeat]:
        return [seat for seat in self.seats.values() if seat.built_in]

    @property
    def remote(self) -> list[MineSeat]:
        return [seat for seat in self.seats.values() if not seat.built_in]

    def enter(self, mine: Mine, place_anew: bool) -> None:
        """Put everyone in a new round's mine, at their old starts or at new ones."""
        if place_anew:
            self._starts = Starts(mine.maze, mine.seed)
        self._mine = mine
        self._teams.clear()
        self._slots.clear()
        for seat in self.seats.values():
            # Under fair play no team may skip a start, as it would if its first miner had left.
            self._place(seat, anew=place_anew or mine.fair_play)

    def add_remote(self, settings: MineSettings, name: str | None, team: str | None) -> MineSeat:
        team = (team or "").strip() or None
        if settings.seats and len(self.remote) >= settings.seats:
            raise Refusal("limit", f"The match is full: it has {counted(settings.seats, 'seat')}.")
        if len(self.seats) >= self._most:
            raise Refusal("limit", f"The match is full: this server seats {self._most:,} in one.")
        check_team(settings, team)
        mates = self._teams.get(folded(team), []) if team else []
        if 0 < settings.team_size <= len(mates):
            size = counted(settings.team_size, "miner")
            raise Refusal("limit", f"Team {team} is full: a team has {size} at most.")
        settings.check_room(1 + len(mates if settings.fair_play else self.seats))
        return self._add(name or f"miner-{self._players + 1}", team=team)

    def add_built_in(self, miners: int) -> None:
        for index in range(miners):
            self._add(built_in_name(index), built_in=True)

    def line_up(self, parties: tuple[Party, ...]) -> None:
        for party in parties:
            for _ in range(party.miners):
                self._add(built_in_name(self._players), party.strategy is not None, party=party)

    def seats_for(self, key: str | None) -> list[MineSeat]:
        """Those of the party that has this key. Raises Refusal."""
        seats = [s for s in self.remote if s.party and s.party.key and same(key, s.party.key)]
        if not seats:
            raise Refusal("forbidden", "This match has a key for each team. Join with key.")
        return seats

    def claim(self, key: str | None, name: str | None) -> MineSeat:
        """The party's first vacant seat."""
        seats = self.seats_for(key)
        seat = next((seat for seat in seats if seat.vacant), None)
        if seat is None:
            raise Refusal("limit", f"The team is full: it has {counted(len(seats), 'seat')}.")
        self._names.discard(seat.name)
        seat.name = seat.miner.name = unique(name or f"miner-{seat.player}", self._names)
        self._names.add(seat.name)
        seat.vacant = False
        return seat

    def vacate(self, seat: MineSeat) -> None:
        """A line-up keeps the seat for its party. Any other match gives it up."""
        if seat.party:
            seat.vacant, seat.secret, seat.miner.ready = True, new_secret(), False
        else:
            self.remove(seat)

    def remove(self, seat: MineSeat) -> None:
        del self.seats[seat.player]
        self._names.discard(seat.name)
        team = _team_key(seat, self._mine.fair_play)
        self._slots[team if self._mine.fair_play else None].discard(seat.slot)
        self._teams[team].remove(seat)
        if not self._teams[team]:
            del self._teams[team]
            if self._mine.fair_play:
                del self._slots[team]

    def largest_side(self, fair_play: bool) -> int:
        """Of the remote miners, apart from a line-up."""
        sides = [
            _team_key(seat, True) if fair_play else None for seat in self.remote if not seat.party
        ]
        return max(Counter(sides).values(), default=0)

    def _add(
        self, name: str, built_in: bool = False, team: str | None = None, party: Party | None = None
    ) -> MineSeat:
        self._players += 1
        unplaced = Miner(self._players, unique(name, self._names), None, 0, 0, 0)
        seat = MineSeat(
            self._match, unplaced.player, unplaced.name, miner=unplaced, built_in=built_in
        )
        seat.team, seat.party, seat.vacant = team, party, bool(party) and not built_in
        seat.seated_at = self._clock.seconds()
        self._place(seat, anew=True)
        self.seats[seat.player] = seat
        self._names.add(seat.name)
        return seat

    def _place(self, seat: MineSeat, anew: bool) -> None:
        key = _team_key(seat, self._mine.fair_play)
        taken = self._slots.setdefault(key if self._mine.fair_play else None, set())
        if anew:
            seat.slot = next(filterfalse(taken.__contains__, count()))
        mates = self._teams.get(key)
        team = mates[0].miner.team if mates else None if key is None else self._team_name(seat)
        seat.miner = Miner(
            seat.player, seat.name, team, *self._starts[seat.slot], ready=seat.holds_ready
        )
        if team is not None and len(self._known_teams) < _MOST_TEAMS_REMEMBERED:
            self._known_teams[folded(team)] = team
        taken.add(seat.slot)
        self._teams.setdefault(key, []).append(seat)
        self._mine.add(seat.miner)

    def _team_name(self, seat: MineSeat) -> str:
        if seat.party:
            return seat.party.team
        # Under fair play the mine has a side for each team. Otherwise all teams were typed.
        return unique(seat.team or (HOUSE if seat.built_in else seat.name), self._mine.sides)


def check_team(settings: MineSettings, team: str | None) -> None:
    if settings.final and not (team or "").strip():
        cure = "Give team when you join, or set MINE_TEAM"
        raise Refusal("bad_request", f"In a final every miner needs a team. {cure}.")


def _team_key(seat: MineSeat, fair_play: bool) -> Hashable:
    """Equal for mates alone, so that nobody joins built-in or lone miners by typing a name."""
    if seat.party or seat.team:
        return seat.party or folded(seat.team or "")
    return (0 if seat.built_in else seat.player) if fair_play else None
