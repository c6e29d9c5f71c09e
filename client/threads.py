"""Runs a strategy over the network: a thread and a connection for each miner."""

import threading
from collections.abc import Callable, Sequence
from typing import cast

from diamondmine.client.asking import Asker, request_for
from diamondmine.client.connection import Disconnected
from diamondmine.client.link import checked
from diamondmine.client.rounds import Rounds
from diamondmine.client.seat import Seat
from diamondmine.client.strategy import MakeStrategy
from diamondmine.protocol.actions import EXIT, Action
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Briefing, Message, Percept, is_percept

# An action with its request.
_Order = tuple[Action, Message]


def run_threads(seats: Sequence[Seat], work: Callable[[Seat], None]) -> None:
    """Runs `work` for each seat until all are done. The first exception ends them all."""
    finished = threading.Semaphore(0)
    failures: list[BaseException] = []

    def run(seat: Seat) -> None:
        try:
            work(seat)
        except BaseException as error:
            failures.append(error)
        finished.release()

    try:
        for seat in seats:
            threading.Thread(target=run, args=[seat], name=seat.name, daemon=True).start()
        for _ in seats:
            # On Windows no signal ends a wait that has no limit.
            while not finished.acquire(timeout=0.2):
                pass
            if failures:
                raise failures[0]
    except BaseException:
        for seat in seats:
            seat.close()
        raise


class Shift:
    """One strategy's round. Its miners' threads meet here, and it is called under one lock."""

    def __init__(self, make: MakeStrategy, players: set[int]) -> None:
        self._make = make
        self._lock = threading.Lock()
        # Those who are in this round, or yet to say that they are not.
        self._players = players
        self._strategy: Asker | None = None
        self._lockstep = False
        # At the start, and each tick on lockstep, everyone is heard before anyone decides.
        self._briefings: dict[int, Briefing] = {}
        self._heard: dict[int, tuple[Action, Percept]] = {}
        self._parted: set[int] = set()
        self._orders: dict[int, _Order] = {}
        self._woken = {player: threading.Semaphore(0) for player in players}

    def begin(self, player: int, briefing: Briefing) -> _Order:
        with self._lock:
            self._lockstep = briefing["clock"] == "lockstep"
            self._briefings[player] = briefing
            self._meet()
        return self._await_order(player)

    def go_on(self, player: int, action: Action, percept: Percept) -> _Order:
        with self._lock:
            assert self._strategy is not None
            if not self._lockstep:
                self._strategy.hear(player, action, percept)
                return self._decide(self._strategy, player)
            self._heard[player] = action, percept
            self._meet()
        return self._await_order(player)

    def part(self, player: int, last: tuple[Action, Percept] | None = None) -> None:
        with self._lock:
            if player not in self._players:
                return
            self._players.remove(player)
            if self._strategy is not None:
                self._parted.add(player)
                if last:
                    self._heard[player] = last
            self._meet()

    def _meet(self) -> None:
        """Once everyone is here, tell the strategy and take its orders, both in player order."""
        strategy = self._strategy
        if strategy is None:
            if not self._players or not self._players <= self._briefings.keys():
                return
            strategy = self._strategy = Asker(self._make, self._briefings)
        elif self._lockstep and not self._players <= self._heard.keys():
            return
        else:
            for player in sorted(self._heard.keys() | self._parted):
                if player in self._heard:
                    strategy.hear(player, *self._heard.pop(player))
                if player in self._parted:
                    self._parted.remove(player)
                    strategy.part(player)
            if not self._lockstep:
                return
        for player in sorted(self._players):
            self._orders[player] = self._decide(strategy, player)
            self._woken[player].release()

    def _decide(self, strategy: Asker, player: int) -> _Order:
        action, annotation = strategy.ask(player)
        return action, request_for(action, annotation)

    def _await_order(self, player: int) -> _Order:
        self._woken[player].acquire()
        return self._orders.pop(player)


class Gang:
    """The seats that share a strategy, round after round."""

    def __init__(self, make: MakeStrategy, seats: Sequence[Seat], rounds: Rounds) -> None:
        self._make = make
        self._seats = seats
        self._rounds = rounds
        self._lock = threading.Lock()
        self._endings: list[Message] = []
        self._shifts: dict[int, Shift] = {}
        # The last round that each player, of those still seated, is done with.
        self._done = {seat.player: 0 for seat in seats}

    def run(self) -> None:
        """Plays its rounds. Raises Refusal if every seat is lost."""
        run_threads(self._seats, self._work)
        if self._endings and all(reply["error"] != "over" for reply in self._endings):
            checked(self._endings[0])

    def _work(self, seat: Seat) -> None:
        player = seat.player
        try:
            while (reply := self._rounds.await_next(seat))["ok"]:
                self._play(seat, player, cast(Briefing, reply))
        except Disconnected:
            # Or the threads of the others would wait for this miner for ever.
            self._move_on(player, None)
            raise
        self._endings.append(reply)
        self._move_on(player, None)

    def _play(self, seat: Seat, player: int, briefing: Briefing) -> None:
        shift = self._move_on(player, briefing["round"])
        assert shift is not None
        action, request = shift.begin(player, briefing)
        while is_percept(reply := seat.exchange(request)):
            percept = cast(Percept, reply)
            if action is EXIT and reply["ok"]:
                shift.part(player, (action, percept))
                return
            action, request = shift.go_on(player, action, percept)
        if reply["error"] == "bad_request":
            raise Refusal(reply["error"], reply["message"])
        if reply["error"] == "stopped":
            self._rounds.note_stop(seat)
        shift.part(player)

    def _move_on(self, player: int, round: int | None) -> Shift | None:
        """The player is in this round now, or in none: no earlier one must wait for it."""
        with self._lock:
            if round is None:
                del self._done[player]
            else:
                self._done[player] = round - 1
                if round not in self._shifts:
                    players = {other for other, done in self._done.items() if done < round}
                    self._shifts[round] = Shift(self._make, players)
            for number, shift in list(self._shifts.items()):
                if number != round:
                    if round is None or number < round:
                        shift.part(player)
                    if all(done >= number for done in self._done.values()):
                        del self._shifts[number]
            return None if round is None else self._shifts[round]
