"""How many rounds a bot's seats stay for."""

import os

from diamondmine.client.link import checked
from diamondmine.client.seat import Seat
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.replies import Message, MineResult

_DONE = Refusal("over", "It has played all its rounds.")


def rounds_wanted(given: int | None) -> int | None:
    """What was given, or else MINE_ROUNDS."""
    text = os.environ.get("MINE_ROUNDS", "").strip() if given is None else str(given)
    if text and not (text.isdecimal() and int(text) > 0):
        name = "MINE_ROUNDS" if given is None else "the number of rounds"
        raise BadInput(f"{name} must be a whole number, 1 or more, not {text!r}")
    return int(text) if text else None


class Rounds:
    """A bot's seats share one, so that they leave together. A stopped round does not count."""

    def __init__(self, wanted: float | None = None) -> None:
        """With None they stay until the match is over and does not repeat."""
        self._wanted = wanted
        self._begun: set[int] = set()
        self._stopped: set[int] = set()
        self._latest: dict[Seat, int] = {}
        self._result: MineResult | None = None

    def await_next(self, seat: Seat) -> Message:
        """The briefing for the seat's next round, or else a refusal: `over` when all is well."""
        if self._wanted and self._played_by(seat) >= self._wanted:
            reply = seat.exchange({"op": "result", "match": seat.match})
            if reply.get("error") != "stopped":
                self._result = reply.get("result")
                return _DONE.reply() if reply["ok"] else reply
            self.note_stop(seat)
        ready = {"op": "ready", "wait": self._wanted is not None}
        while (reply := seat.exchange(ready)).get("error") == "stopped":
            pass
        if reply["ok"]:
            self._latest[seat] = reply["round"]
            self._begun.add(reply["round"])
        return reply

    def note_stop(self, seat: Seat) -> None:
        self._stopped.add(self._latest[seat])

    def result(self, seat: Seat) -> MineResult:
        """That of the last round, once the seat is done."""
        request = {"op": "result", "match": seat.match}
        return self._result or checked(seat.exchange(request))["result"]

    def _played_by(self, seat: Seat) -> int:
        latest = self._latest.get(seat, 0)
        return sum(number <= latest for number in self._begun - self._stopped)
