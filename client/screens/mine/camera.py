"""Which part of a maze is on the screen, and how large its cells are."""

from dataclasses import dataclass
from operator import le
from typing import NamedTuple

Cell = tuple[int, int]


class Zoom(NamedTuple):
    """The columns and rows of one cell. A character is twice as high as it is wide."""

    columns: int
    rows: float

    def cells_in(self, width: int, height: int) -> tuple[int, int]:
        return width // self.columns, int(height / self.rows)


HALF_BLOCKS, NARROW, SQUARE = Zoom(1, 0.5), Zoom(1, 1), Zoom(2, 1)
_LARGE = Zoom(6, 3), Zoom(4, 2)


@dataclass
class Camera:
    """`left`, `top`, `across` and `down` are in cells, as of the last `frame`."""

    zoom: Zoom = SQUARE
    left: int = 0
    top: int = 0
    across: int = 0
    down: int = 0
    scrolls: bool = False
    _maze: tuple[int, int] = 0, 0
    _centre: tuple[int, int] | None = None
    _chosen: Zoom | None = None
    _fitting: Zoom = SQUARE
    _zooms: tuple[Zoom, ...] = (SQUARE,)

    def frame(self, maze: tuple[int, int], room: tuple[int, int], dots: bool, home: Cell) -> None:
        """The whole maze, as large as fits the room, unless another zoom was chosen.

        Without `dots`, a cell is never smaller than a character.
        """
        if maze != self._maze:
            self._maze, self._centre, self._chosen = maze, None, None
        width, height = maze
        self._zooms = *_LARGE, SQUARE, HALF_BLOCKS if dots else NARROW
        whole = (zoom for zoom in self._zooms if all(map(le, maze, zoom.cells_in(*room))))
        self._fitting = next(whole, self._zooms[-1])
        self.zoom = self._chosen if self._chosen and self._chosen in self._zooms else self._fitting
        across, down = self.zoom.cells_in(*room)
        self.across, self.down = min(across, width), min(down, height)
        self.scrolls = (self.across, self.down) != maze
        x, y = self._centre or home
        self.left = min(max(x - self.across // 2, 0), width - self.across)
        self.top = min(max(y - self.down // 2, 0), height - self.down)

    def shows(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.left < self.across and 0 <= cell[1] - self.top < self.down

    def next_zoom(self) -> None:
        """Closer, and from the closest to the farthest."""
        zoom = self._zooms[self._zooms.index(self.zoom) - 1]
        self.zoom, self._chosen = zoom, None if zoom == self._fitting else zoom

    def pan(self, east: int, south: int) -> None:
        self._centre = (
            self.left + self.across // 2 + east * max(self.across // 6, 1),
            self.top + self.down // 2 + south * max(self.down // 6, 1),
        )

    def keep_in_sight(self, x: int, y: int) -> None:
        """Moves only when the cell leaves the middle: a steady picture is easier to read."""
        slack_x, slack_y = self.across // 4, self.down // 4
        old_x, old_y = self._centre or (x, y)
        self._centre = (
            min(max(old_x, x - slack_x), x + slack_x),
            min(max(old_y, y - slack_y), y + slack_y),
        )
