"""What spectators see of a mine: the whole view, and patches to it."""

from collections.abc import Iterable
from typing import cast

from diamondmine.protocol.replies import Message, MinerView, MineView
from diamondmine.protocol.view import changes
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.miner import Miner


def view_of(mine: Mine, heading: Message) -> MineView:
    """`heading` has the fields that the rules do not know: the match, its state, and so on."""
    grid = {"width": mine.maze.width, "height": mine.maze.height, "rows": mine.rows()}
    miners = [miner.view() for miner in mine.miners.values()]
    return cast(MineView, {**heading, **_gauges(mine), **grid, "miners": miners})


def _gauges(mine: Mine) -> Message:
    x, y = mine.maze.store
    hammers, chisels = map(len, mine.store.shelves)
    mending = len(mine.store.mending)
    return {
        "duration_ms": mine.duration_ms,
        "ms_left": mine.ms_left,
        "step_delay_ms": mine.step_delay_ms,
        "store": {"x": x, "y": y, "hammers": hammers, "chisels": chisels, "mending": mending},
    }


def _stamp(miner: Miner) -> tuple[Miner, int, bool, str]:
    """Nothing about a miner changes without one of these, and they are quicker to compare."""
    return miner, miner.actions, miner.ready, miner.state


class Patcher:
    """Remembers what was last shown, so that the rules pay nothing for being watched."""

    def __init__(self, mine: Mine, heading: Message) -> None:
        self.mine = mine
        self._fields = heading | _gauges(mine)
        self._miners: dict[int, MinerView] = {p: miner.view() for p, miner in mine.miners.items()}
        self._stamps = {player: _stamp(miner) for player, miner in mine.miners.items()}
        self._dug = len(mine.dug)

    def patch(self, heading: Message, only: Iterable[Miner] | None = None) -> Message:
        """What changed since the last patch. `only` names the miners that can have."""
        mine = self.mine
        fields = heading | _gauges(mine)
        patch = changes(self._fields, fields)
        self._fields = fields
        if len(mine.dug) > self._dug:
            patch["cells"] = [[x, y, "."] for x, y in mine.dug[self._dug :]]
            self._dug = len(mine.dug)
        if only is None and (gone := sorted(self._miners.keys() - mine.miners.keys())):
            patch["gone"] = gone
            for player in gone:
                del self._miners[player], self._stamps[player]
        for miner in mine.miners.values() if only is None else only:
            if (stamp := _stamp(miner)) == self._stamps.get(miner.player):
                continue
            self._stamps[miner.player] = stamp
            shown, view = self._miners.get(miner.player), miner.view()
            if view != shown:
                change = {"player": miner.player} | changes(shown or {}, view)
                patch.setdefault("miners", []).append(change)
                self._miners[miner.player] = view
        return patch
