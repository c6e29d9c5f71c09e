"""A ladder's board and heats, in words."""

from collections.abc import Sequence

from rich.cells import cell_len

from diamondmine.protocol.ladder import Board, RatedHeat, Standing
from diamondmine.protocol.text import counted, printable


def board_text(board: Board) -> str:
    rows = [
        (
            str(one["rank"]),
            one["name"],
            str(one["rating"]),
            f"±{one['uncertainty']}",
            f"{one['heats']:,}",
            "house" if one["house"] else "provisional" * one["provisional"],
        )
        for one in board["standings"]
    ]
    lines = _table([("", "Entrant", "Rating", "", "Heats", ""), *rows])
    return "\n".join([*lines, printable(board["notice"] or "")]).rstrip()


def heat_text(heat: RatedHeat, own: int, link: str) -> str:
    rows = [
        (
            str(place["place"]),
            (place["name"] or "(removed)") + " (house)" * place["house"],
            "forfeit" if place["forfeit"] else counted(place["carried_out"], "diamond"),
            "" if place["forfeit"] else f"{place['out']} out",
            f"{place['rating']} ({place['change']:+})",
            "<- you" * (place["entrant"] == own),
        )
        for place in heat["places"]
    ]
    replay = [f"  Replay: {link}"] * heat["recorded"]
    return "\n".join(
        [printable(f"Heat {heat['heat']}, {heat['maze']}"), *_table(rows), *replay, ""]
    )


def standing_text(standing: Standing, field: int) -> str:
    mark = ", provisional" * standing["provisional"]
    return printable(
        f"{standing['name']} is ranked {standing['rank']} of {field}, at {standing['rating']} "
        f"±{standing['uncertainty']} after {counted(standing['heats'], 'heat')}{mark}."
    )


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The name and the last column are set to the left, and the figures to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = []
        for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - cell_len(cell))
            cells.append(cell + padding if index in (1, len(row) - 1) else padding + cell)
        lines.append(printable("  " + "  ".join(cells)).rstrip())
    return lines
