"""The built-in Wumpus hunter. It knows the cave file, and takes a risk only when it must.

belief.py works out where the dangers may be. The hunter then takes the first of these that it has:

1. A sure shot nearby, with no other wumpus able to charge, or a safe cave nearby whose warnings
   will help to place a wumpus.
2. The nearest safe cave with anything to teach, or sure shot. One-way tunnels count as long ones.
3. A ride with the bats, if they may drop it somewhere that is worth seeing.
4. The move or toss with the least risk.
5. If no wumpus can be reached, it tosses its grenades away, so every game ends.

Where caves have about ten tunnels or more, its belief is only a sample. A cave that it calls safe
may then not be, and a game can be slow.
"""

from collections import deque
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from random import Random
from typing import Literal, NamedTuple

from diamondmine.client.bots.belief import Belief
from diamondmine.client.bots.cave_chart import chart_of
from diamondmine.mazes.caves import CaveSystem
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.replies import HuntPercept, Outcome

__all__ = ["Advice", "Adviser"]

Op = Literal["move", "toss"]

# Odds are sums of floats, so certainty may fall a little short of 1.
_SURE = 1 - 1e-9
# What a wasted grenade costs, as a risk of losing.
_MISS_COST = 0.05
# How many more caves are searched for a way to follow up a stench, once there is somewhere to go.
_DETOUR = 40
# A one-way tunnel into a new cave counts as this many, since the pit may cut off the way back.
_ONE_WAY_LENGTH = 20
# Bats are given up on after about this many rides that bring nothing new.
_MAX_RIDES = 100
# In a large system, where each ride takes a long search, after this many caves searched.
_MAX_SEARCH = 100_000

_NO_WAY_BACK = "there is no way back, but this part of the caves has no more to offer"


class Advice(NamedTuple):
    """What to do next. Tunnels are numbered from 1, and `reason` is a sentence for a person."""

    op: Op
    tunnel: int
    reason: str


class _Plan(NamedTuple):
    """Walk safely to `cave`, and from there move or toss to `end`."""

    cave: int
    op: Op
    end: int
    purpose: str
    risk: float = 0.0


class Adviser:
    """`hear` each percept, and ask for advice at any time. The seed matters only in sampling."""

    def __init__(self, caves: CaveSystem, seed: int = 0) -> None:
        self._chart = chart_of(caves)
        self._tunnels = self._chart.tunnels
        self._chance = Random(seed)
        self._is_hunting = False

    def hear(self, action: tuple[str, int] | None, percept: HuntPercept) -> None:
        """An action that was carried out, advised or not, and its reply. None begins a game."""
        was_hunting, self._is_hunting = self._is_hunting, False
        if percept["outcome"] is not None:
            return
        here = percept["cave"]["number"]
        if here is None or len(self._tunnels.get(here, ())) != len(percept["tunnels"]):
            raise _other_caves()
        if action is None or not was_hunting:
            self._belief = Belief(self._chart, percept, self._chance)
            self._visited: set[int] = set()
            # The caves searched for plans since the last news, or toss that stirred a wumpus.
            self._searched = 0
            # The caves still to walk through before the plan's last action.
            self._route: deque[int] = deque()
            self._plan: _Plan | None = None
        else:
            self._follow(action, here, percept)
        if not self._belief.theories:
            raise _other_caves()
        self._visited.add(here)
        self._here, self._is_hunting = here, True

    def advise(self) -> Advice:
        if not self._is_hunting:
            raise MineError("No hunt is under way. Let the hunter hear a game's first percept.")
        if self._plan is None:
            self._plan = self._make_plan()
        _, op, end, purpose, _ = self._plan
        if self._route:
            tunnel = self._tunnel_to(self._route[0])
            safe = "is safe" if self._belief.exact else "looks safe"
            reason = f"Take tunnel {tunnel}, which {safe}; further on, {purpose}."
            return Advice("move", tunnel, reason)
        tunnel = self._tunnel_to(end)
        verb = "Toss a grenade down" if op == "toss" else "Take"
        return Advice(op, tunnel, f"{verb} tunnel {tunnel}: {purpose}.")

    def play(self, percept: HuntPercept, act: Callable[[Op, int], HuntPercept]) -> Outcome:
        """Play a game to its end from this percept. `act(op, tunnel)` gives each next one."""
        self.hear(None, percept)
        while percept["outcome"] is None:
            op, tunnel, _ = self.advise()
            percept = act(op, tunnel)
            self.hear((op, tunnel), percept)
        return percept["outcome"]

    def _follow(self, action: tuple[str, int], here: int, percept: HuntPercept) -> None:
        op, tunnel = action
        ends = self._tunnels[self._here]
        if op not in ("move", "toss") or not 1 <= tunnel <= len(ends):
            raise BadInput(f"The hunter cannot have done {op} {tunnel} in cave {self._here}.")
        end = ends[tunnel - 1]
        if op == "toss":
            if any(self._belief.odds(cave).wumpus for cave in ends):
                self._searched = 0
            self._belief.tossed(end, percept)
        else:
            if here not in self._visited and self._has_news(here):
                self._searched = 0
            self._belief.moved(end, percept)
        if not self._belief.theories:
            # A sample can miss the truth. What is here and now is always a fresh start.
            self._belief = Belief(self._chart, percept, self._chance)
            self._belief.exact = False
        elif op == "move" and self._route and self._route.popleft() == here:
            return
        self._plan = None

    def _make_plan(self) -> _Plan:
        came_from: dict[int, int] = {}
        plan = None
        # The second limit is for a sampled belief, which can forget, and so go round in circles.
        patience = min(_MAX_RIDES * len(self._tunnels), _MAX_SEARCH)
        if self._searched < 3 * patience:
            plan = self._safe_plan(came_from) or self._gamble(came_from)
            risk = plan.risk if plan else _SURE
            if risk and self._searched < patience:
                plan = self._bat_ride(came_from, risk) or plan
            self._searched += len(came_from)
        if plan is None:
            end = max(self._tunnels[self._here], key=lambda cave: self._belief.odds(cave).wumpus)
            plan = _Plan(self._here, "toss", end, "no wumpus can be reached, so this ends the hunt")
        self._route.clear()
        cave = plan.cave
        while cave != self._here:
            self._route.appendleft(cave)
            cave = came_from[cave]
        return plan

    def _safe_caves(self, came_from: dict[int, int]) -> Iterator[int]:
        """The caves that can be reached through surely empty ones of this region, nearest first."""
        region = self._chart.region
        queue = [(0, self._here, self._here)]
        while queue:
            distance, cave, before = heappop(queue)
            if cave in came_from:
                continue
            came_from[cave] = before
            yield cave
            for end in self._tunnels[cave]:
                if end in came_from or region[end] != region[cave] or any(self._belief.odds(end)):
                    continue
                is_familiar = end in self._visited or cave in self._tunnels[end]
                heappush(queue, (distance + (1 if is_familiar else _ONE_WAY_LENGTH), end, cave))

    def _safe_plan(self, came_from: dict[int, int]) -> _Plan | None:
        """A sure shot or a clue to a stench if one is near, else the nearest thing to learn."""
        belief = self._belief
        detour = _DETOUR if belief.suspects else 0
        fallback = None
        for cave in self._safe_caves(came_from):
            if (lair := self._sure_shot(cave)) is not None:
                return _Plan(cave, "toss", lair, "you have a sure shot, and nothing can charge you")
            if cave != self._here:
                doubts = belief.doubts(cave)
                if doubts[2]:
                    purpose = "there is a safe cave whose air will help to place a wumpus"
                    return _Plan(came_from[cave], "move", cave, purpose)
                if fallback is None and (any(doubts) or belief.is_uncharted(cave)):
                    purpose = "there is a safe cave with more to learn"
                    fallback = _Plan(came_from[cave], "move", cave, purpose)
            if fallback and (detour := detour - 1) < 0:
                break
        return fallback

    def _sure_shot(self, cave: int) -> int | None:
        belief = self._belief
        if belief.suspects.isdisjoint(self._tunnels[cave]):
            return None
        lairs = [end for end in self._tunnels[cave] if belief.odds(end).wumpus > _SURE]
        if not lairs or belief.is_uncharted(cave):
            return None
        tosses = belief.tosses(cave)
        return next((lair for lair in lairs if not tosses[lair].loss), None)

    def _bat_ride(self, safe: dict[int, int], risk: float) -> _Plan | None:
        """Bats do no harm, and may drop the hunter where no safe tunnel leads."""
        belief = self._belief
        roosts = [
            (odds.bats, cave, end)
            for cave in safe
            for end in self._tunnels[cave]
            if (odds := belief.odds(end)).bats and not odds.death
            if odds.bats > _SURE or belief.stranded(end) < risk
        ]
        if not roosts:
            return None
        bats, cave, end = min(roosts, key=lambda roost: roost[0])
        if bats < _SURE:
            return _Plan(cave, "move", end, "at worst there are bats, and they do no harm")
        if any(self._is_worth_landing(other, risk) for other in self._tunnels if other not in safe):
            return _Plan(cave, "move", end, "the bats there may carry you past the danger")
        return None

    def _is_worth_landing(self, cave: int, risk: float) -> bool:
        taken = sum(self._belief.odds(cave))
        if taken > _SURE or self._belief.stranded(cave) >= risk:
            return False
        return taken > 0 or self._has_news(cave) or self._sure_shot(cave) is not None

    def _has_news(self, cave: int) -> bool:
        return self._belief.is_uncharted(cave) or any(self._belief.doubts(cave))

    def _gamble(self, safe: dict[int, int]) -> _Plan | None:
        """The move or toss with the least risk. Among equals, the nearest."""
        bets = (
            bet for cave in safe for bet in (*self._risky_moves(cave), *self._risky_tosses(cave))
        )
        return min(bets, key=lambda bet: round(bet.risk, 9), default=None)

    def _risky_moves(self, cave: int) -> Iterator[_Plan]:
        for end in self._tunnels[cave]:
            odds = self._belief.odds(end)
            risk = death = odds.death
            is_final = self._chart.region[end] != self._chart.region[cave]
            if is_final:
                risk += (1 - death) * self._belief.stranded(end)
            if (death or is_final) and odds.bats < _SURE and risk < _SURE:
                purpose = f"nothing is safe, and a {_percent(death)} risk is the best bet"
                yield _Plan(cave, "move", end, purpose if death else _NO_WAY_BACK, risk)

    def _risky_tosses(self, cave: int) -> Iterator[_Plan]:
        for end, (hit, loss) in self._belief.tosses(cave).items():
            purpose = f"the best bet is a {_percent(hit)} chance to hit, at a {_percent(loss)} risk"
            yield _Plan(cave, "toss", end, purpose, loss + _MISS_COST * (1 - hit))

    def _tunnel_to(self, end: int) -> int:
        return self._tunnels[self._here].index(end) + 1


def _percent(odds: float) -> str:
    return f"{odds:.0%}" if odds >= 0.01 or not odds else "tiny"


def _other_caves() -> BadInput:
    return BadInput("The game is not played in the hunter's caves. Give it the same cave file.")
