"""A mine as lines of text: its progress, and its result."""

from collections.abc import Callable, Iterator

from diamondmine.client.screens.mine.words import account, is_decided, progress, round_of, tally
from diamondmine.protocol.replies import MineView
from diamondmine.protocol.teams import team_totals
from diamondmine.protocol.text import counted, printable

EVERY_MS = 5000


class MineCommentary:
    """Prints what is worth a line in each view that it hears."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._last: MineView | None = None
        self._told_ms = 0

    def hear(self, view: MineView) -> None:
        for line in self._news(self._last, view):
            self._say(printable(line))
        self._last = view

    def _news(self, last: MineView | None, view: MineView) -> Iterator[str]:
        if last and (last["round"], last["settings"]) != (view["round"], view["settings"]):
            last = None
        if last is None:
            size = f"{view['width']}x{view['height']}, {counted(tally(view)[1], 'diamond')}"
            maze = view["settings"]["maze"] or "a maze"
            yield f"{view['title']}, round {round_of(view)}: {maze}, {size}."
        if view["notice"] and not (last and last["notice"] == view["notice"]):
            yield f"Notice: {view['notice']}"
        elapsed = view["duration_ms"] - view["ms_left"]
        entered = last is None or last["state"] != view["state"]
        if result := view["result"]:
            yield from account(result, view.get("totals", ()), is_decided(view)) if entered else ()
        elif view["state"] == "waiting":
            yield from ["Waiting for the start."] if entered else ()
        elif entered or elapsed // EVERY_MS > self._told_ms // EVERY_MS:
            self._told_ms = elapsed
            yield progress(view) + (" (paused)" if view["state"] == "paused" else "")
            if teams := team_totals(view["miners"]):
                yield "  " + "; ".join(
                    f"{team['team']}: {team['mined']} mined, {team['carried_out']} carried out"
                    for team in teams
                )
