"""What a change of a mine's settings does to its round, its seats and its seed."""

from collections.abc import Set
from dataclasses import replace
from typing import NamedTuple

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import State
from diamondmine.server.matches.mine.settings import MineSettings
from diamondmine.server.matches.states import require


class Change(NamedTuple):
    settings: MineSettings
    # A change that stops the round also replaces the built-in miners.
    stops: bool
    unseats_remote: bool
    keeps_seed: bool
    place_anew: bool


def plan_change(old: MineSettings, new: MineSettings, given: Set[str], state: State) -> Change:
    """`given` names the settings that the request had. Raises Refusal."""
    if old.lineup and given - {"pace_ms", "minutes", "step_delay_ms"}:
        raise Refusal("bad_state", "This match has a line-up, so only its times can change.")
    changed = {name for name in given if getattr(new, name) != getattr(old, name)}
    changed |= given & {"maze", "miners", "seed"}
    stops = bool(changed & {"maze", "miners", "strategy", "fair_play"})
    if not stops and (early := changed & {"clock", "seats", "seed"}):
        require(state, "arrange", f"{min(early)} changes only while the match is waiting.")
    if stops and new.demo:
        new = replace(new, demo=False, repeat=new.repeat and "repeat" in given)
    # The bots of a final stay for a round in another maze.
    unseats_remote = "maze" in given and not new.final
    keeps_seed = "seed" not in given and not (stops and new.seed is None)
    place_anew = bool(changed & {"maze", "seed", "fair_play"})
    return Change(new, stops, unseats_remote, keeps_seed, place_anew)
