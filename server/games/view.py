"""What spectators see of a mine: the whole view, and patches to it."""

from collections.abc import Iterable
from typing import cast

from diamondmine.protocol.replies import (
    Message,
    MineResult,
    MinerView,
    MineView,
    SettingsView,
    State,
)
from diamondmine.protocol.view import changes
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.miner import Miner
from diamondmine.server.games.store import Store


def heading_of(
    settings: SettingsView,
    match: str = "arena",
    title: str = "Arena",
    state: State = "running",
    round: int = 1,
    notice: str | None = None,
    result: MineResult | None = None,
) -> Message:
    """The fields of a view that the rules do not know."""
    names = {"match": match, "title": title, "game": "mine", "state": state, "round": round}
    return names | {"settings": settings, "notice": notice, "result": result}


def view_of(mine: Mine, heading: Message) -> MineView:
    grid = {"width": mine.maze.width, "height": mine.maze.height, "rows": mine.rows()}
    miners = [
        miner.view() | {"drawing": miner.drawing.view()} if miner.drawing else miner.view()
        for miner in mine.miners.values()
    ]
    return cast(MineView, {**heading, **_gauges(mine), **grid, "miners": miners})


def _gauges(mine: Mine) -> Message:
    x, y = mine.maze.store
    gauges: Message = {
        "duration_ms": mine.duration_ms,
        "ms_left": mine.ms_left,
        "step_delay_ms": mine.step_delay_ms,
        "store": {"x": x, "y": y, **_shelf(mine.store)},
    }
    if mine.fair_play:
        sides = mine.sides.items()
        gauges["shelves"] = [{"team": t, **_shelf(s.store)} for t, s in sides if t is not None]
    return gauges


def _shelf(store: Store) -> Message:
    hammers, chisels = map(len, store.shelves)
    return {"hammers": hammers, "chisels": chisels, "mending": len(store.mending)}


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
        # The players whose view has a drawing, though it may be empty.
        self._drawn = {player for player, miner in mine.miners.items() if miner.drawing}
        for miner in mine.miners.values():
            if miner.drawing:
                miner.drawing.changes()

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
            self._miners[miner.player] = view
            change = changes(shown or {}, view)
            if miner.drawing:
                if (draw := miner.drawing.changes()) or miner.player not in self._drawn:
                    change["draw"] = draw
                self._drawn.add(miner.player)
            if change:
                patch.setdefault("miners", []).append({"player": miner.player} | change)
        return patch
