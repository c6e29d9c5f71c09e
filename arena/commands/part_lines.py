"""A part's points, as a student reads them in a terminal."""

from collections.abc import Iterable
from textwrap import indent

import click

from diamondmine.protocol.classroom import PartPoints
from diamondmine.protocol.text import plain, printable


def part_lines(part: PartPoints, notes: Iterable[str]) -> str:
    """Returns its line and, if it lost points, the notes below that."""
    is_full = part["points"] == part["out_of"]
    points = f"{plain(part['points'] or 0)} of {plain(part['out_of'])}"
    colour = "green" if is_full else "yellow"
    line = f"{click.style(f'{points:>12}', colour)}  {printable(part['name'])}"
    told = "\n".join(map(printable, notes))
    return line if is_full else f"{line}\n{indent(told, ' ' * 14)}"
