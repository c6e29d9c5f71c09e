"""Why a game went as it did: each team's steps, and the two or three things that cost it most.

Each cost is a rough number of diamonds, which only puts the advice in order. Wasted steps are
worth what the same share of the best haul is.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import cast

from diamondmine.protocol.recording import Header, Record
from diamondmine.protocol.replies import AdviceStep, Explanation, Steps, TeamExplanation
from diamondmine.protocol.text import counted, seconds
from diamondmine.server.games.effort import KINDS, Effort, Efforts
from diamondmine.server.games.result import JAM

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
# To be so little behind the winner, as a share of the race or of its steps, is luck.
_LEAST_LAG = 0.02
# A known exit saves only the last search for it, so it takes more of a lag to matter.
_SHARE_OF_EXIT = 0.1
_LEAST_EXIT_LAG = 0.05
_TRAVEL = {
    "walking": ("walking known ground", "Plan each trip so that it ends near the next job."),
    "turning": ("turning", "A turn costs a step, so count the turns when you choose a way."),
    "exploring": ("exploring", "Mine the diamonds that you know of before you look for more."),
}

# Each has its diamonds, its topic and its advice.
_Costs = Iterator[tuple[float, str, str]]


@dataclass(frozen=True)
class _Team:
    effort: Effort
    game: Efforts
    # The most that any team mined, or a fair share of the diamonds if that is more.
    haul: float
    # The team that beat it, if one did.
    winner: Effort | None

    @property
    def race_ms(self) -> int:
        """How long there were diamonds to mine, as far as the recording goes."""
        game = self.game
        if len(game.dug_at) == game.diamonds > 0:
            return max(1, game.dug_at[-1])
        return max(1, game.duration_ms if game.is_whole else game.last_ms)

    def waste(self, kind: str) -> float:
        share = self.effort.waste(kind)
        return share if share >= _LEAST_WASTE else 0

    def stranded(self, cause: str) -> int:
        """The diamonds of those who stayed inside for this cause."""
        return self.effort.diamonds(p for p in self.effort.inside if self._cause(p) == cause)

    def of_all_inside(self, lost: int) -> str:
        """So many diamonds, in words that agree with the table's count of those left inside."""
        inside = self.effort.diamonds(self.effort.inside)
        if lost == inside:
            return counted(lost, "diamond")
        return f"{lost:,} of its {inside:,} lost diamonds"

    def also_stranded(self, cause: str) -> str:
        """A sentence to add to some advice, if its cause also kept diamonds inside."""
        lost = self.stranded(cause)
        return f" That kept {self.of_all_inside(lost)} inside." if lost else ""

    def moment(self, topic: str) -> AdviceStep:
        """The step that shows what some advice is about. For staying inside, that is the last."""
        stayers = (player for player in self.effort.inside if self._cause(player) == topic)
        at_the_end = self.game.last_ms, next(stayers, min(self.effort.miners))
        ms, player = self.effort.moments.get(topic, at_the_end)
        return {"topic": topic, "ms": ms, "player": player}

    def _cause(self, player: int) -> str | None:
        """The causes are in the order of a miner's `why`, in result.py, so that the two agree."""
        effort = self.effort
        if player in effort.removed:
            return "removed"
        if not self.game.is_whole:
            return None
        if effort.jammed[player] >= JAM:
            return "jammed"
        if not effort.saw_exit:
            return "no exit"
        if effort.broken_for[player] > self.game.way_back:
            return "broken"
        keeps_to_itself = effort.rock["mate"] > effort.rock["new"] / 10
        return "untold" if keeps_to_itself and player not in effort.saw_exit else "late"


def explain(header: Header, records: Iterable[Record]) -> Explanation:
    """The teams come best first. Miners with no team are taken for one. Raises RecordingError."""
    game = Efforts(header, records)
    merit = partial(_merit, game)
    efforts = sorted(game.teams.values(), key=merit, reverse=True)
    hauls = [game.diamonds / max(1, len(efforts)), *(one.diamonds(one.miners) for one in efforts)]
    teams = []
    for effort in efforts:
        best = efforts[0]
        is_beaten = game.is_whole and bool(best.left_at) and merit(best) > merit(effort)
        teams.append(_explained(_Team(effort, game, max(hauls), best if is_beaten else None)))
    return {"teams": teams}


def _merit(game: Efforts, effort: Effort) -> tuple[int, ...]:
    """The higher, the better. It orders teams as a result does."""
    if effort.forfeit is not None:
        return -1, effort.diamonds(effort.miners)
    took = game.duration_ms if effort.inside else max(effort.left_at.values())
    return effort.diamonds(effort.left_at), len(effort.left_at), -took, -len(effort.removed)


def _explained(team: _Team) -> TeamExplanation:
    effort = team.effort
    found = (one for costs_of in _COSTS for one in costs_of(team))
    costs = sorted(((cost, words, topic) for cost, topic, words in found), reverse=True)
    advice = {words: topic for cost, words, topic in costs[:_MOST_ADVICE] if cost >= _LEAST_COST}
    explanation: TeamExplanation = {
        "team": effort.team,
        "mined": effort.diamonds(effort.miners),
        "carried_out": effort.diamonds(effort.left_at),
        "steps": cast(Steps, {kind: effort.steps[kind] for kind in KINDS}),
        "first_tools_ms": effort.first_tools_ms,
        "exit_found_ms": effort.exit_found_ms,
        "seen_and_lost": effort.seen_and_lost,
        "left_inside": effort.diamonds(effort.inside),
        "advice": [*advice],
        "advice_at": [*map(team.moment, advice.values())],
    }
    if effort.forfeit is not None:
        explanation["forfeit"] = effort.forfeit
    return explanation


def _removals(team: _Team) -> _Costs:
    effort, everything = team.effort, team.game.diamonds + 1
    if effort.forfeit is not None:
        yield everything, "removed", f"It forfeited, and so came last. {effort.forfeit}"
    elif effort.removed:
        who, why = counted(len(effort.removed), "miner"), next(iter(effort.removed.values()))
        stranded = team.also_stranded("removed")
        yield everything, "removed", f"It lost {who} before the end.{stranded} {why}"


def _staying_inside(team: _Team) -> _Costs:
    late, jammed = team.stranded("late"), team.stranded("jammed")
    if late:
        behind = f", {jammed:,} of them behind a miner that was in the way" if jammed else ""
        yield late + jammed, "late", (
            f"It left too late: time ran out with {team.of_all_inside(late + jammed)} still inside"
            f"{behind}. Count the steps to the store and on to the exit, and set off while there "
            "is time for them."
        )  # fmt: skip
    elif jammed:
        yield jammed, "jammed", (
            f"It got stuck behind another miner, so {team.of_all_inside(jammed)} stayed inside. "
            "When a move is blocked again and again, step aside and let the other pass."
        )  # fmt: skip
    if lost := team.stranded("no exit"):
        yield lost, "no exit", (
            f"It never found the exit, so {team.of_all_inside(lost)} stayed inside. Stop mining "
            "before it is too late, and look for the exit along the edge of the maze."
        )  # fmt: skip


def _leaving_early(team: _Team) -> _Costs:
    effort, game = team.effort, team.game
    if effort.inside or effort.first_tools_ms is None:
        return
    left = max(effort.left_at.values())
    if (spare := 1 - left / team.race_ms) > _MARGIN:
        there = game.diamonds - sum(at <= left for at in game.dug_at)
        cure = "Its tools still worked, so mine on while there is time."
        if effort.has_broken_tool:
            cure = "Fetch mended tools, and go back for more."
        yield min(there, team.haul * spare), "early", (
            f"It left early, with {(game.duration_ms - left) / 1000:.0f} s to spare and "
            f"{counted(there, 'diamond')} still to mine. {cure}"
        )  # fmt: skip


def _maps(team: _Team) -> _Costs:
    rock = team.effort.rock
    worth = team.haul * _SHARE_OF_SCOUTING / max(1, rock.total())
    if rock["mate"]:
        untold = team.stranded("untold")
        kept = f" Miners who never heard of the exit kept {team.of_all_inside(untold)} inside."
        yield rock["mate"] * worth + untold, "rock mate", (
            f"Its miners do not share a map: {rock['mate']:,} times one tried rock that a mate had "
            f"found already.{kept if untold else ''} Steer them all together, with one map."
        )  # fmt: skip
    yield rock["itself"] * worth, "rock itself", (
        f"It forgets where the rock is: {rock['itself']:,} times a miner tried rock that it had "
        "tried before. Keep a map, and find your ways on it."
    )  # fmt: skip


def _tools(team: _Team) -> _Costs:
    effort = team.effort
    # It may have gone on after the last diamond, when its steps no longer count as wasted.
    too_long = sum(max(0, steps - team.game.way_back) for steps in effort.broken_for.values())
    steps = counted(max(effort.wasted["broken"], too_long), "step")
    yield team.haul * team.waste("broken") + team.stranded("broken"), "broken", (
        f"It keeps broken tools: its miners carried them about for {steps} too long."
        f"{team.also_stranded('broken')} Take a broken tool straight back to the store, where it "
        "is mended."
    )  # fmt: skip
    # A team may have more miners than tools, so only some of this wait could be work.
    # And what the winner waited too did not lose the game.
    winners_wait = team.winner.waste("no tools") if team.winner else 0
    yield team.haul * (team.waste("no tools") - winners_wait) / 2, "no tools", (
        f"It spent {team.waste('no tools'):.0%} of its steps at an empty shelf. While the tools "
        "are out, let the other miners explore."
    )  # fmt: skip


def _first_tools(team: _Team) -> _Costs:
    if not team.effort.racing:
        return
    first = team.effort.first_tools_ms
    cure = "A miner is told where the store is, so head for it from the start."
    if first is None:
        if team.game.is_whole:
            cost = team.haul * (1 - _USUAL_START)
            yield cost, "first tools", f"It never had a hammer and a chisel. {cure}"
        return
    cost = team.haul * (min(1, first / team.race_ms) - _USUAL_START) / 2
    theirs = team.winner.first_tools_ms if team.winner else None
    beside = ""
    if theirs is not None and (lag := (first - theirs) / team.race_ms) > _LEAST_LAG:
        cost = max(cost, team.haul * min(1, lag) / 2, _LEAST_COST)
        beside = f", and the winner {seconds(theirs)}"
    elif theirs is not None:
        # The winner needed as long, so the store was hard to reach.
        return
    words = f"It took {seconds(first)} to get a hammer and a chisel{beside}. {cure}"
    yield cost, "first tools", words


def _behind_the_winner(team: _Team) -> _Costs:
    """What a sound team can still learn from the one that beat it."""
    effort, winner = team.effort, team.winner
    if winner is None or effort.forfeit is not None:
        return
    found, theirs = effort.exit_found_ms, winner.exit_found_ms
    if found and theirs and (lag := (found - theirs) / team.game.duration_ms) > _LEAST_EXIT_LAG:
        yield max(team.haul * lag * _SHARE_OF_EXIT, _LEAST_COST), "exit found", (
            f"It found the exit after {seconds(found)}, and the winner after {seconds(theirs)}. "
            "Try the edge of the maze as you pass it. A team that knows the way out can mine for "
            "longer."
        )  # fmt: skip
    kind = max(_TRAVEL, key=lambda kind: effort.share(kind) - winner.share(kind))
    if effort.share(kind) - winner.share(kind) > _LEAST_LAG:
        doing, cure = _TRAVEL[kind]
        yield _LEAST_COST, kind, (
            f"It spent {effort.share(kind):.0%} of its steps {doing}, and the winner "
            f"{winner.share(kind):.0%}. {cure}"
        )  # fmt: skip


def _standing(team: _Team) -> _Costs:
    yield team.haul * team.waste("waiting"), "wasted waiting", (
        f"It idles: {team.waste('waiting'):.0%} of its steps went on waiting while there were "
        "diamonds to find. Give every miner something to do at every step."
    )  # fmt: skip
    yield team.haul * team.waste("blocked"), "wasted blocked", (
        f"Its miners block each other, for {team.waste('blocked'):.0%} of its steps. Go round a "
        "mate, step aside, or trade jobs with it."
    )  # fmt: skip


def _rivals(team: _Team) -> _Costs:
    yield (lost := team.effort.seen_and_lost) * _SAVABLE, "rivals", (
        f"Rivals mined {counted(lost, 'diamond')} that it had seen. Explore with tools in "
        "hand, and mine what you find at once."
    )  # fmt: skip


_COSTS: tuple[Callable[[_Team], _Costs], ...] = (
    _removals,
    _staying_inside,
    _leaving_early,
    _maps,
    _tools,
    _first_tools,
    _behind_the_winner,
    _standing,
    _rivals,
)
