"""Why a game went as it did: each team's steps, and the two or three things that cost it most.

Each cost is a rough number of diamonds, which only puts the advice in order. Wasted steps are
worth what the same share of the best haul is.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import cast

from diamondmine.protocol.recording import Header, Record
from diamondmine.protocol.replies import Explanation, Steps, TeamExplanation
from diamondmine.protocol.text import counted
from diamondmine.server.games.effort import KINDS, Effort, Efforts

_MOST_ADVICE, _LEAST_COST = 3, 0.5
_LEAST_WASTE = 0.04
# To leave with less than this share of a race to spare is a sound margin, and no fault.
_MARGIN = 0.1
# Tools come at about this share of a race, for a team that makes straight for the store.
_USUAL_START = 0.25
# Most of a game goes on trying cells, and on walking and turning to reach them.
_SHARE_OF_SCOUTING = 0.7
# A rival must be racing for a diamond too, so not every one that it takes could have been saved.
_SAVABLE = 0.25

_Costs = Iterator[tuple[float, str]]


@dataclass(frozen=True)
class _Team:
    effort: Effort
    game: Efforts
    # The most that any team mined, or a fair share of the diamonds if that is more.
    haul: float

    @property
    def race_ms(self) -> int:
        """Until the last diamond went."""
        game = self.game
        return max(
            1, game.dug_at[-1] if len(game.dug_at) == game.diamonds > 0 else game.duration_ms
        )

    def waste(self, kind: str) -> float:
        share = self.effort.wasted[kind] / max(1, self.effort.racing)
        return share if share >= _LEAST_WASTE else 0

    def stranded(self, cause: str) -> int:
        """The diamonds of those who stayed inside for this cause."""
        return self.effort.diamonds(p for p in self.effort.inside if self._cause(p) == cause)

    def _cause(self, player: int) -> str:
        effort = self.effort
        if player in effort.removed:
            return "removed"
        if effort.broken_for[player] > self.game.way_back:
            return "broken"
        if not effort.saw_exit:
            return "no exit"
        keeps_to_itself = effort.rock["mate"] > effort.rock["new"] / 10
        return "untold" if keeps_to_itself and player not in effort.saw_exit else "late"


def explain(header: Header, records: Iterable[Record]) -> Explanation:
    """The teams come best first. Miners with no team are taken for one. Raises RecordingError."""
    game = Efforts(header, records)
    efforts = sorted(game.teams.values(), key=_merit, reverse=True)
    hauls = [game.diamonds / max(1, len(efforts)), *(one.diamonds(one.miners) for one in efforts)]
    return {"teams": [_explained(_Team(effort, game, max(hauls))) for effort in efforts]}


def _merit(effort: Effort) -> tuple[int, ...]:
    took = 0 if effort.inside else max(effort.left_at.values())
    return effort.diamonds(effort.left_at), len(effort.left_at), -took, -len(effort.removed)


def _explained(team: _Team) -> TeamExplanation:
    effort = team.effort
    costs = sorted((cost for costs_of in _COSTS for cost in costs_of(team)), reverse=True)
    return {
        "team": effort.team,
        "mined": effort.diamonds(effort.miners),
        "carried_out": effort.diamonds(effort.left_at),
        "steps": cast(Steps, {kind: effort.steps[kind] for kind in KINDS}),
        "first_tools_ms": effort.first_tools_ms,
        "exit_found_ms": effort.exit_found_ms,
        "seen_and_lost": effort.seen_and_lost,
        "left_inside": effort.diamonds(effort.inside),
        "advice": [words for cost, words in costs[:_MOST_ADVICE] if cost >= _LEAST_COST],
    }


def _removals(team: _Team) -> _Costs:
    if removed := team.effort.removed:
        who, why = counted(len(removed), "miner"), next(iter(removed.values()))
        yield team.game.diamonds + 1, f"It lost {who} before the end. {why}"


def _staying_inside(team: _Team) -> _Costs:
    if lost := team.stranded("late"):
        yield lost, (
            f"It left too late: time ran out with {counted(lost, 'diamond')} still inside. Count "
            "the steps to the store and on to the exit, and set off while there is time for them."
        )  # fmt: skip
    if lost := team.stranded("no exit"):
        yield lost, (
            f"It never found the exit, so {counted(lost, 'diamond')} stayed inside. Stop mining "
            "before it is too late, and look for the exit along the edge of the maze."
        )  # fmt: skip


def _leaving_early(team: _Team) -> _Costs:
    effort, game = team.effort, team.game
    if effort.inside:
        return
    left = max(effort.left_at.values())
    if (spare := 1 - left / team.race_ms) > _MARGIN:
        there = game.diamonds - sum(at <= left for at in game.dug_at)
        yield min(there, team.haul * spare), (
            f"It left early, with {(game.duration_ms - left) / 1000:.0f} s to spare and "
            f"{counted(there, 'diamond')} still to mine. Fetch mended tools, and go back for more."
        )  # fmt: skip


def _maps(team: _Team) -> _Costs:
    rock = team.effort.rock
    worth = team.haul * _SHARE_OF_SCOUTING / max(1, rock.total())
    if rock["mate"]:
        untold = team.stranded("untold")
        also = f" Miners who never heard of the exit kept {untold} inside." if untold else ""
        yield rock["mate"] * worth + untold, (
            f"Its miners do not share a map: {rock['mate']:,} times one tried rock that a mate had "
            f"found already.{also} Let one process steer them all, with one map."
        )  # fmt: skip
    yield rock["itself"] * worth, (
        f"It forgets where the rock is: {rock['itself']:,} times a miner tried rock that it had "
        "tried before. Keep a map, and find your ways on it."
    )  # fmt: skip


def _tools(team: _Team) -> _Costs:
    effort, first = team.effort, team.effort.first_tools_ms
    yield team.haul * team.waste("broken") + team.stranded("broken"), (
        f"It keeps broken tools: its miners carried them about for "
        f"{counted(effort.wasted['broken'], 'step')} too long. Take a broken tool straight back to "
        "the store, where it is mended."
    )  # fmt: skip
    # A team may have more miners than tools, so only some of this wait could be work.
    yield team.haul * team.waste("no tools") / 2, (
        f"It spent {team.waste('no tools'):.0%} of its steps at an empty shelf. While the tools "
        "are out or being mended, let the other miners explore."
    )  # fmt: skip
    if effort.racing:
        late = min(1, (team.race_ms if first is None else first) / team.race_ms) - _USUAL_START
        when = "never had" if first is None else f"took {first / 1000:.1f} s to get"
        yield team.haul * late / (1 if first is None else 2), (
            f"It {when} a hammer and a chisel. The reply to ready tells where the store is, so "
            "head for it from the start."
        )  # fmt: skip


def _standing(team: _Team) -> _Costs:
    yield team.haul * team.waste("waiting"), (
        f"It idles: {team.waste('waiting'):.0%} of its steps went on waiting while there were "
        "diamonds to find. Give every miner something to do at every step."
    )  # fmt: skip
    yield team.haul * team.waste("blocked"), (
        f"Its miners block each other, for {team.waste('blocked'):.0%} of its steps. Go round a "
        "mate, step aside, or trade jobs with it."
    )  # fmt: skip


def _rivals(team: _Team) -> _Costs:
    yield (lost := team.effort.seen_and_lost) * _SAVABLE, (
        f"Rivals mined {counted(lost, 'diamond')} that it had seen. Explore with tools in "
        "hand, and mine what you find at once."
    )  # fmt: skip


_COSTS: tuple[Callable[[_Team], _Costs], ...]
_COSTS = _removals, _staying_inside, _leaving_early, _maps, _tools, _standing, _rivals
