"""What a miner shows of its plans: its route, and the diamonds of its trip in order."""

from itertools import islice
from typing import Any

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.crew.member import Member, Task
from diamondmine.protocol.annotation import MAX_PATH

Mark = tuple[str, str]


class Sketch:
    """One miner's drawing. A route is drawn when it is chosen, not again at each step along it."""

    def __init__(self, chart: Chart, member: Member) -> None:
        self._chart = chart
        self._member = member
        self._path: list[int] = []
        self._marks: dict[int, Mark] = {}

    def changes(self) -> dict[str, Any] | None:
        member, place = self._member, self._chart.place
        draw: dict[str, Any] = {}
        path = [member.cell, *islice(member.route, MAX_PATH - 1)]
        if path != self._path[-len(path) :] and (member.route or self._path):
            self._path = path if member.route else []
            draw["path"] = [place(cell) for cell in self._path]
        old, self._marks = self._marks, self._wanted()
        cells: list[Any] = [(*place(cell), None) for cell in old if cell not in self._marks]
        cells += [(*place(c), *mark) for c, mark in self._marks.items() if old.get(c) != mark]
        if cells:
            draw["cells"] = cells
        return draw or None

    def _wanted(self) -> dict[int, Mark]:
        member, job = self._member, self._member.job
        marks = {diamond: ("yellow", str(order)) for order, diamond in enumerate(member.trip, 1)}
        if job and job.task is Task.SCOUT and job.route and job.target is not None:
            marks[job.target] = "blue", "?"
        return marks
