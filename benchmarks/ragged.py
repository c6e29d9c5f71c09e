"""The real clock without threads or sockets: every miner at its own seeded, ragged pace."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from random import Random

from diamondmine.arena.play.headless import MakeStrategy
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import EXIT, Action
from diamondmine.protocol.replies import Percept
from diamondmine.server.games.mine import Mine

STALL_CHANCE = 0.005
LONGEST_STALL_STEPS = 30


def ragged_play(
    mine: Mine, crews: Iterable[tuple[MakeStrategy, Iterable[int]]], dice: Random
) -> Iterator[int]:
    """Plays to the end, yielding each player who has just acted, so that a caller can meddle.

    An action and its reply each take a while to arrive, and now and then a thread stalls. So a
    crew often hears of a move after it has heard of a later one.
    """

    def lag() -> float:
        steps = LONGEST_STALL_STEPS if dice.random() < STALL_CHANCE else 0.5
        return dice.random() * steps * (mine.step_delay_ms or 1)

    minds: dict[int, Strategy] = {}
    for make, players in crews:
        briefings = {p: mine.briefing(mine.miners[p], 1, "real") for p in sorted(players)}
        minds |= dict.fromkeys(briefings, make(briefings))
    # For each miner one event: its action reaches the server, or the reply reaches its thread.
    events: list[tuple[float, int, Action, Percept | None]] = []
    for player, mind in minds.items():
        heappush(events, (lag(), player, mind.decide(player), None))
    pause_ends = dict.fromkeys(minds, 0.0)
    while events:
        now, player, action, percept = heappop(events)
        mine.advance(int(now))
        mind, miner = minds[player], mine.miners[player]
        if mine.reason is not None:
            return
        if percept is not None:
            mind.hear(player, action, percept)
            if action is EXIT and percept["ok"]:
                mind.part(player)
            else:
                due = max(now + lag(), pause_ends[player])
                heappush(events, (due, player, mind.decide(player), None))
        elif miner.state == "removed":
            mind.part(player)
        else:
            pause_ends[player] = now + mine.step_delay_ms
            heappush(events, (now + lag(), player, action, mine.act(miner, action)))
            yield player
