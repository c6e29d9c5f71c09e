"""Lays diamonds in veins, where they are in nobody's way."""

from array import array
from collections.abc import Sequence
from random import Random

from diamondmine.mazes.errors import Flaw
from diamondmine.mazes.grid import DIAMOND_BYTE, EMPTY_BYTE, EXIT_BYTE, STORE_BYTE, WALKABLE, Grid
from diamondmine.protocol.chance import take
from diamondmine.protocol.text import counted

_CELLS_A_DIAMOND = 12
_VEIN_GOES_ON = 0.7


def usual_diamonds(floor_cells: int) -> int:
    return max(1, floor_cells // _CELLS_A_DIAMOND)


def lay_diamonds(grid: Grid, wanted: int | None, starts: Sequence[int], dice: Random) -> int:
    """Diamonds take the leaves of a tree grown from the store, so they never cut anyone off."""
    cells, store = grid.cells, grid.cells.index(STORE_BYTE)
    floor, parents, children = _random_tree(grid, store, dice)
    doors = grid.around(cells.index(EXIT_BYTE))
    first_door = next((cell for cell in floor if cell in doors), store)
    # A cell with a child that never goes stays empty, and so does its way to the store.
    kept = [cell for cell in (first_door, *starts) if cell != store and parents[cell]]
    for cell in (store, *(kept or floor[1:2])):
        children[cell] += 1

    def is_leaf(cell: int) -> bool:
        return bool(parents[cell]) and not children[cell] and cells[cell] == EMPTY_BYTE

    count = usual_diamonds(len(floor)) if wanted is None else wanted
    leaves = [cell for cell in floor if not children[cell]]
    laid = 0
    vein: list[int] = []
    while laid < count and (vein or leaves):
        if not is_leaf(cell := take(dice, vein or leaves)):
            continue
        cells[cell] = DIAMOND_BYTE
        laid += 1
        children[parents[cell]] -= 1
        if is_leaf(parents[cell]):
            leaves.append(parents[cell])
        vein = list(filter(is_leaf, grid.around(cell))) if dice.random() < _VEIN_GOES_ON else []
    return laid


def check_laid(laid: int, wanted: int | None) -> None:
    if wanted is not None and laid != wanted:
        raise Flaw(
            None,
            f"there is no room for {counted(wanted, 'diamond')} with the way out kept clear",
            f"ask for 0 to {laid}",
        )


def _random_tree(
    grid: Grid, root: int, dice: Random
) -> tuple[Sequence[int], Sequence[int], bytearray]:
    """Its cells, root first; each cell's parent (0 if not in the tree); its number of children."""
    unseen = grid.mask(WALKABLE)
    parents = array("i", [0]) * len(unseen)
    children = bytearray(len(unseen))
    unseen[root], parents[root] = 0, root
    floor, growing = array("i", [root]), [root]
    while growing:
        cell = take(dice, growing)
        for step in grid.steps:
            if unseen[beside := cell + step]:
                unseen[beside] = 0
                parents[beside] = cell
                children[cell] += 1
                floor.append(beside)
                growing.append(beside)
    return floor, parents, children
