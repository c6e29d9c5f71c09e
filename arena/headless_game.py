"""One strategy's game without sockets, with its recording."""

from collections.abc import Mapping
from functools import partial

from diamondmine.arena import headless
from diamondmine.arena.terms import Terms
from diamondmine.client.strategy import MakeStrategy, Strategy
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.actions import Action
from diamondmine.protocol.replies import Briefing, MineResult, Percept
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.games.transcript import pack


def play_strategy(
    make: MakeStrategy, name: str, terms: Terms, *, record: bool
) -> tuple[MineResult, bytes | None]:
    teams = [None] * terms.miners
    mine = headless.set_up(terms.maze, teams, terms.seed, terms.minutes, terms.step_delay_ms)
    begun = headless.start_recording(mine, name) if record else None
    trusted = name in STRATEGIES
    result = headless.play(mine, [(make if trusted else partial(_Checked, make), mine.miners)])
    return result, pack(*begun) if begun else None


class _Checked(Strategy):
    """The rules take an Action on trust, and a user's strategy may return anything."""

    def __init__(self, make: MakeStrategy, briefings: Mapping[int, Briefing]) -> None:
        self._mind = make(briefings)

    def decide(self, player: int) -> Action:
        action = self._mind.decide(player)
        try:
            return Action(action)
        except ValueError:
            raise TypeError(f"decide must return an Action, not {action!r}") from None

    def hear(self, player: int, action: Action, percept: Percept) -> None:
        self._mind.hear(player, action, percept)

    def part(self, player: int) -> None:
        self._mind.part(player)

    def say(self, player: int) -> str | None:
        words = self._mind.say(player)
        return None if words is None else printable(str(words), MAX_LABEL)
