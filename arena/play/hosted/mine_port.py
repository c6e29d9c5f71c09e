"""A bot process's port into a mine: it keeps the game from hanging on how fast the machine is."""

from typing import cast

from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.ports import BotPort
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.seat import MineSeat
from diamondmine.server.requests.connection import Connection

_ONE_SEAT = Refusal(
    "limit",
    "This process has its seat. To seat every miner from one process, set crew = true, or --crew.",
)


class MinePort(BotPort):
    match: MineMatch

    def __init__(self, lobby: Lobby, match: MineMatch, crew: bool) -> None:
        super().__init__(lobby, match)
        self.crew = crew
        self.has_paused = False
        # A seat that is given up gets a new secret, and may then be another process's.
        self._secrets: dict[MineSeat, str] = {}

    @property
    def seats(self) -> list[MineSeat]:
        kept = (seat for seat, secret in self._secrets.items() if seat.secret == secret)
        return [seat for seat in kept if seat.player in self.match.roster.seats]

    @property
    def suspect(self) -> Conversation | None:
        unready = (self.conversations[seat.player] for seat in self.seats if not seat.miner.ready)
        return next(unready, self.latest)

    @property
    def joined(self) -> list[bool]:
        return [seat.miner.ready for seat in self.seats]

    @property
    def names(self) -> list[str]:
        """Of the miners that it has seated, gone or not."""
        return [seat.name for seat in self._secrets]

    def served(self, connection: Connection) -> None:
        seat = cast(MineSeat, connection.seat)
        self._secrets[seat] = seat.secret
        # An action sent just before the end of input counts, be it the tick's first or last.
        connection.working |= seat.action is not None and not self.crew

    def replying(self, connection: Connection, request: bytes | None, reply: Message) -> Message:
        if "resume" not in reply or self.crew:
            return reply
        if (seats := self.seats) and connection.seat not in seats:
            # Or who gets the other seats would be a race between the processes.
            self.match.unseat(cast(MineSeat, connection.seat), _ONE_SEAT.message, None)
            return _ONE_SEAT.reply()
        return reply

    def closing(self, connection: Connection) -> None:
        seat = cast(MineSeat | None, connection.seat)
        if seat and seat.miner.state == "in" and self.match.state == "running":
            # The others would play on without it, for as many ticks as the machine can manage.
            self.match.pause()
            self.has_paused = True
