"""Judges of the readers' output that share no code with them."""

import pytest

from diamondmine.mazes import MazeError, read


def cells(rows, kinds):
    return {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell in kinds}


def beside(cell):
    x, y = cell
    return {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}


def joined(start, among):
    found, todo = {start}, [start]
    while todo:
        fresh = (beside(todo.pop()) & among) - found
        found |= fresh
        todo += fresh
    return found


def largest_area(open_cells):
    left, largest = set(open_cells), set()
    while left:
        area = joined(next(iter(left)), left)
        left -= area
        largest = max(largest, area, key=len)
    return largest


def assert_playable(maze):
    text = "".join(maze.rows)
    assert (text.count("S"), text.count("E")) == (1, 1) and "." in text
    floor, everything = cells(maze.rows, ".S"), cells(maze.rows, ".S*")
    assert joined(maze.store, floor) == floor
    assert beside(maze.exit) & floor
    assert joined(maze.store, everything) == everything
    assert maze.hammers > 0 and maze.chisels > 0


def assert_refused(data, line, words, **options):
    with pytest.raises(MazeError) as refusal:
        read(data, "file", **options)
    message = str(refusal.value)
    assert message.startswith(f"file:{line}: " if line else "file: "), message
    assert words in message
    assert message.isprintable() and "; " in message
