"""What may lie behind a diamond: nothing, more diamonds, or more maze."""

from diamondmine.client.bots.crew.chart import Chart
from diamondmine.client.bots.foresight.odds import DIAMOND, FLOOR, UNKNOWN

# An unknown cell that is this likely to be a diamond is planned for as one.
HUNCH = 0.64
# The diamonds to expect for each one around a region that a diamond seals off.
BEYOND = 0.5
# So many unknown cells behind a diamond are not a vein, but more maze with a diamond or two in it.
POCKET_CELLS = 25
POCKET = 0.5
# An estimate is made again once the chart has this many more cells.
STALE_CELLS = 40


class Veins:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._worths: dict[int, tuple[int, float]] = {}

    def dig(self, cell: int) -> None:
        """A mate has mined this cell. It may have to go home before it can look behind."""
        chart = self._chart
        for behind in chart.neighbours(cell):
            if chart.grid[behind] == UNKNOWN and chart.odds(behind).diamond > HUNCH:
                chart.regions[cell].diamonds.add(behind)

    def hides(self, diamond: int) -> bool:
        """Whether something of interest may be behind it."""
        chart = self._chart
        return any(
            chart.grid[c] == UNKNOWN and not chart.dull(c) for c in chart.neighbours(diamond)
        )

    def seals(self, diamond: int) -> bool:
        """Whether it stands between the store and some known floor."""
        chart, home = self._chart, self._chart.home
        return any(chart.regions.get(cell, home) is not home for cell in chart.neighbours(diamond))

    def worth(self, diamond: int) -> float:
        """The diamonds to expect from it, counting those that it may hide."""
        unseen = self._chart.foresight.unseen
        if diamond not in self._worths or self._worths[diamond][0] - unseen > STALE_CELLS:
            worth = self._vein(diamond) + self._beyond(diamond) + POCKET * self._has_pocket(diamond)
            self._worths[diamond] = unseen, worth
        return self._worths[diamond][1]

    def _vein(self, diamond: int) -> float:
        chart, in_reach = self._chart, self._chart.home.diamonds
        chances = {diamond: 1.0}
        queue = [diamond]
        for cell in queue:
            for behind in chart.neighbours(cell):
                if behind in chances or behind in in_reach:
                    continue
                if chart.grid[behind] == DIAMOND:
                    chances[behind] = chances[cell]
                elif chart.grid[behind] == UNKNOWN and not chart.around(behind, FLOOR):
                    chances[behind] = chances[cell] * chart.odds(behind).diamond
                if chances.get(behind, 0) > 0.1 and len(queue) < 8:
                    queue.append(behind)
        return sum(chances.values())

    def _beyond(self, diamond: int) -> float:
        chart = self._chart
        regions = {chart.regions.get(cell, chart.home) for cell in chart.neighbours(diamond)}
        return BEYOND * sum(min(4, len(r.diamonds) - 1) for r in regions - {chart.home})

    def _has_pocket(self, diamond: int) -> bool:
        chart = self._chart
        pocket = [diamond]
        for cell in pocket:
            for c in chart.neighbours(cell):
                if chart.grid[c] == UNKNOWN and c not in pocket and not chart.around(c, FLOOR):
                    pocket.append(c)
            if len(pocket) > POCKET_CELLS:
                return True
        return False
