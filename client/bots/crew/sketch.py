"""What a miner shows of its plans: its route, and the cell that it is going to try or dig."""

from itertools import islice
from typing import Any

from diamondmine.client.bots.charting.chart import Chart
from diamondmine.client.bots.crew.member import Member, Task
from diamondmine.protocol.annotation import MAX_PATH

_MARKS = {Task.SCOUT: ("blue", "?"), Task.DIG: ("yellow", "!")}


class Sketch:
    """One miner's drawing. A route is drawn when it is chosen, not again at each step along it."""

    def __init__(self, chart: Chart, member: Member) -> None:
        self._place = chart.place
        self._member = member
        self._path: list[int] = []
        self._marked: int | None = None

    def changes(self) -> dict[str, Any] | None:
        job, place = self._member.job, self._place
        draw: dict[str, Any] = {}
        path = [self._member.cell, *islice(job.route, MAX_PATH - 1)]
        if path != self._path[-len(path) :] and (job.route or self._path):
            self._path = path if job.route else []
            draw["path"] = [place(cell) for cell in self._path]
        marked = job.target if job.route and job.task in _MARKS else None
        if marked != self._marked:
            draw["cells"] = [(*place(self._marked), None)] if self._marked else []
            draw["cells"] += [(*place(marked), *_MARKS[job.task])] if marked else []
            self._marked = marked
        return draw or None
