"""What one game allows an entrant. The limits are the same at home and at marking."""

from dataclasses import dataclass

from diamondmine.arena.play.hosted.hosting import Patience
from diamondmine.arena.play.hosted.meter import Caps
from diamondmine.server.assignments.parts import Scale
from diamondmine.server.assignments.settings import Settings
from diamondmine.server.games.mine import duration_ms

_LEAST_MS = 30_000
_MS_AN_ACTION = 5
_MS_A_HUNT = 500
# Each miner may be a process of its own, and Java has some twenty threads.
_PROCESSES = 256
_PROCESSES_A_MINER = 32


@dataclass(frozen=True)
class Limits:
    """Each has the name of its setting."""

    game_timeout_ms: int
    join_timeout_ms: int
    build_timeout_ms: int
    memory_mb: int
    disk_mb: int
    processes: int

    @property
    def patience(self) -> Patience:
        return Patience(self.join_timeout_ms / 1000, game=self.game_timeout_ms / 1000)

    @property
    def caps(self) -> Caps:
        return Caps(self.memory_mb, self.disk_mb, self.processes)


def limits_of(settings: Settings, scale: Scale | None = None) -> Limits:
    """Returns the limits of a game of this size, or with none, of a build."""
    scale = scale or Scale()
    return Limits(
        settings.game_timeout_ms or _time_to_think(scale),
        settings.join_timeout_ms,
        settings.build_timeout_ms,
        settings.memory_mb,
        settings.disk_mb,
        settings.processes or _PROCESSES + _PROCESSES_A_MINER * scale.miners,
    )


def _time_to_think(scale: Scale) -> int:
    if scale.hunts:
        return max(_LEAST_MS, scale.hunts * _MS_A_HUNT)
    countdown = duration_ms(scale.minutes)
    actions = scale.miners * countdown // scale.step_delay_ms
    return max(_LEAST_MS, countdown, actions * _MS_AN_ACTION)
