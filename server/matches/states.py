"""A match's states, and what each allows.

    waiting -start-> running <-pause, continue-> paused
    running, paused -the rules end the round-> over
    any -stop-> waiting

A hunt is waiting while it has no hunter, and is never paused.
"""

from typing import Literal

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import State

# `arrange` is to change who plays, where, or by which rules. `play` is to have a round under way:
# its miners can act or be removed, and its countdown can be changed.
Deed = Literal["join", "arrange", "start", "pause", "continue", "step", "play"]

ALLOWED: dict[State, frozenset[Deed]] = {
    "waiting": frozenset({"join", "arrange", "start"}),
    "running": frozenset({"play", "pause"}),
    "paused": frozenset({"play", "continue", "step"}),
    "over": frozenset({"start"}),
}


def require(state: State, deed: Deed, message: str | None = None) -> None:
    if deed not in ALLOWED[state]:
        needs = " or ".join(other for other, deeds in ALLOWED.items() if deed in deeds)
        raise Refusal("bad_state", message or f"The match is {state}; {deed} needs it {needs}.")
