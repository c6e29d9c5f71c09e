"""Rows of text in columns, measured as a terminal shows them."""

from collections.abc import Container, Sequence

from rich.cells import cell_len

from diamondmine.protocol.text import printable


def table(rows: Sequence[Sequence[str]], left: Container[int], indent: str = "") -> list[str]:
    """The columns in `left` hold words. The rest hold figures, and are set to the right."""
    columns = [[printable(cell) for cell in column] for column in zip(*rows, strict=True)]
    for index, cells in enumerate(columns):
        width = max(map(cell_len, cells))
        gaps = ((cell, " " * (width - cell_len(cell))) for cell in cells)
        columns[index] = [cell + gap if index in left else gap + cell for cell, gap in gaps]
    return [(indent + "  ".join(row)).rstrip() for row in zip(*columns, strict=True)]
