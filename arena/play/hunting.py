"""A series of hunts without sockets, by the built-in hunter or by a function of a Hunter."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass
from typing import Literal

from diamondmine.client.hunter import Hunter
from diamondmine.client.strategy_files import guarded_strategy
from diamondmine.client.watchdog import Stuck
from diamondmine.mazes.caves import CaveSystem
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Message, Outcome, Placement
from diamondmine.protocol.requests import Again, Look, parse
from diamondmine.protocol.text import printable
from diamondmine.server.games.chance import next_seed
from diamondmine.server.games.wumpus import Hunt, most_actions

ENDINGS: dict[str, str] = {
    "won": "Won",
    "pit": "Fell into the pit",
    "mauled": "Mauled",
    "out_of_grenades": "Out of grenades",
    "gave_up": "Not finished",
}

# An op, move or toss, and its tunnel.
HuntAction = tuple[str, int]


@dataclass(frozen=True)
class PlayedHunt:
    """`actions` are those that the rules took."""

    seed: int
    outcome: Outcome | Literal["gave_up"]
    actions: tuple[HuntAction, ...] = ()

    def transcript(self, caves: CaveSystem) -> tuple[str, ...]:
        """What the hunter was told and what it did, and then where everything was."""
        game = Hunt(caves, self.seed)
        lines = [" ".join(game.percept()["messages"])]
        for op, tunnel in self.actions:
            percept = game.move(tunnel) if op == "move" else game.toss(tunnel)
            lines += [f"> {op} {tunnel}", " ".join(percept["messages"])]
        game.give_up()
        dealt = game.result()["placement"]
        lines.append(
            f"As dealt: wumpi in {', '.join(map(str, dealt['wumpi']))}, "
            f"bats in {dealt['bats']} and the pit in {dealt['pit']}."
        )
        return tuple(map(printable, lines))


def endless(caves: CaveSystem) -> str:
    return f"took {most_actions(caves):,} actions in one hunt. Does it go round in circles?"


@contextmanager
def hunter_of(name: str, caves: CaveSystem, timeout: float) -> Iterator[Callable[[Hunter], object]]:
    """The built-in hunter, or a user's function under guard. Its prints stay out of the result."""

    def advised(hunter: Hunter) -> None:
        # Not at the top: a hand-in may use `practice` where it may not use the built-in players.
        from diamondmine.client.bots.hunter import Adviser

        Adviser(caves).play(hunter.percept, lambda op, tunnel: getattr(hunter, op)(tunnel))

    loaded = nullcontext(advised) if name == "hunter" else guarded_strategy(name, timeout)
    with redirect_stdout(sys.stderr), loaded as mind:
        if isinstance(mind, type):
            raise BadInput(f"{name} steers miners; a hunter is a function of a Hunter")
        yield mind


class HuntLink:
    """A Hunter's link to the rules, with no server. Only in `practice` can it deal again."""

    def __init__(
        self,
        caves: CaveSystem,
        seed: int,
        show_grenades: bool = False,
        placement: Placement | None = None,
        practice: bool = False,
    ) -> None:
        self._seed, self._placement, self._practice = seed, placement, practice
        self._hunt = Hunt(caves, seed, show_grenades, placement=placement)
        self._left = most_actions(caves)
        self.actions: list[HuntAction] = []

    def exchange(self, request: Message) -> Message:
        self._left -= 1
        if self._left < -1 and not self._practice:
            raise Stuck(f"It {endless(self._hunt.caves)}")
        if isinstance(parsed := parse(request), Again):
            if not self._practice:
                raise RuntimeError("the function plays one hunt, and is called again for the next")
            if not parsed.same:
                self._seed, self._placement = next_seed(self._seed), None
            self._hunt = Hunt(self._hunt.caves, self._seed, placement=self._placement)
            parsed = Look()
        percept = self._hunt.perform(parsed)
        if "tunnel" in request:
            self.actions.append((request["op"], request["tunnel"]))
        return {"ok": True, **percept}
