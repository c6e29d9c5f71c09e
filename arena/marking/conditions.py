"""The conditions under which hand-ins are built and played. They go with every job."""

from dataclasses import dataclass

from diamondmine.arena.play.hosted.hosting import Patience, Screen
from diamondmine.arena.play.hosted.sandbox import Sandbox
from diamondmine.arena.play.hosted.unprivileged import Unprivileged
from diamondmine.server.assignments.settings import Settings


@dataclass(frozen=True)
class Conditions:
    # Without the entrants.
    settings: Settings
    # Hand-ins may not use the built-in players in parts, and so not in their builds either.
    has_parts: bool = False
    # With none, a hand-in has the rights of whoever marks it.
    isolation: Sandbox | Unprivileged | None = None
    wrapper: tuple[str, ...] = ()
    build_wrapper: tuple[str, ...] = ()
    # The rest is for a bot's author at home.
    is_capped: bool = True
    patience: Patience | None = None
    watch: Screen | None = None
    debug: bool = False
