"""Foresees, from how long a bot thought in the public parts, whether it can finish a hidden one."""

from collections.abc import Iterator

from diamondmine.arena.marking.assignment import Assignment
from diamondmine.arena.marking.limits import limits_of
from diamondmine.arena.marking.marker import Marked
from diamondmine.server.assignments.parts import Scale


def too_slow(assignment: Assignment, marked: Marked) -> Iterator[str]:
    """Yields a sentence for each hidden part of a hand-out that the bot would not get through."""
    for part in assignment.parts:
        if part.games or not part.scale:
            continue
        needed = _seconds_needed(marked, part.scale)
        allowed = limits_of(assignment.settings, part.scale).game_timeout_ms / 1000
        if needed > allowed:
            yield (
                f"It is too slow for the hidden part {part.name}. At this pace a whole game would "
                f"take {needed:,.0f} s, and one that takes over {allowed:g} s earns nothing."
            )


def _seconds_needed(marked: Marked, hidden: Scale) -> float:
    seconds = longest = 0.0
    turns = 0
    for one in marked.parts:
        for key in one.part.games:
            notes = marked.scores[key].notes
            # One process thinks for its miners in turn. Several think side by side.
            team = hidden.miners / one.part.scale.miners if notes.is_crew and one.part.scale else 1
            # One long think, such as a plan at the start, is not repeated in a longer game.
            seconds += (notes.thinking.seconds - notes.thinking.longest) * team
            longest = max(longest, notes.thinking.longest)
            turns += notes.turns
    return longest + seconds / turns * hidden.turns if turns else 0
