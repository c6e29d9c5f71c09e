"""The processes of a match's built-in miners: one for each party, or else one for all."""

from collections.abc import Callable, Iterable

from diamondmine.server.matches.facilities import BuiltInProcess, Launcher
from diamondmine.server.matches.mine.seat import MineSeat
from diamondmine.server.matches.mine.settings import MineSettings, Party

# A process that has imported the strategies, a miner's thread, and a cell of the crew's chart.
_PROCESS_BYTES, _MINER_BYTES, _CELL_BYTES = 12 * 2**20, 100_000, 300


def built_in_bytes(settings: MineSettings) -> int:
    cells = settings.maze.width * settings.maze.height
    return _PROCESS_BYTES + _MINER_BYTES * settings.miners + _CELL_BYTES * cells


class BuiltIns:
    def __init__(self, match: str, launcher: Launcher | None, died: Callable[[str], None]) -> None:
        self._match, self._launcher, self._died = match, launcher, died
        self._processes: list[BuiltInProcess] = []
        self.draw = False

    @property
    def are_launched(self) -> bool:
        return bool(self._processes)

    def launch(self, settings: MineSettings, seats: Iterable[MineSeat]) -> None:
        """Raises OSError."""
        assert self._launcher is not None, "this lobby cannot run built-in miners"
        secrets: dict[Party | None, list[str]] = {}
        for seat in seats:
            secrets.setdefault(seat.party, []).append(seat.secret)
        self.draw = settings.draw_routes
        for party, theirs in secrets.items():
            strategy = (party.strategy if party else None) or settings.strategy
            self._processes.append(
                self._launcher(self._match, strategy, theirs, self._died, self.draw)
            )

    def dismiss(self) -> None:
        while self._processes:
            self._processes.pop().end()
