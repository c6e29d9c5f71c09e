"""Draws docs/screen.svg from the real default game: `python -m tests.client.screens.portrait`."""

from contextlib import closing
from html import escape
from itertools import groupby
from tempfile import TemporaryDirectory

from tests.client.screens.terminal import Terminal
from tests.support import ROOT

WIDTH, HEIGHT, MARGIN = 10, 20, 10


def svg_of(screen):
    blocks, words = [], []
    for y in range(screen.lines):
        cells = [(x, screen.buffer[y][x]) for x in range(screen.columns)]
        top = MARGIN + y * HEIGHT
        for colour, (first, *rest) in groupby(cells, key=lambda cell: cell[1].bg):
            place = f'x="{MARGIN + first[0] * WIDTH}" y="{top}"'
            size = f'width="{(len(rest) + 1) * WIDTH}" height="{HEIGHT}"'
            blocks.append(f'<rect {place} {size} fill="#{colour}"/>')
        inked = [(x, char) for x, char in cells if char.data != " " and char.fg != char.bg]
        for (colour, bold), run in groupby(inked, key=lambda cell: (cell[1].fg, cell[1].bold)):
            columns, chars = zip(*run, strict=True)
            # Each character has its own place, so that any font keeps to the grid.
            lefts = " ".join(str(MARGIN + x * WIDTH) for x in columns)
            style = f'fill="#{colour}"' + ' font-weight="bold"' * bold
            text = escape("".join(char.data for char in chars))
            words.append(f'<text x="{lefts}" y="{top + 15}" {style}>{text}</text>')
    width, height = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-size="16.6" '
            'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
            "<title>Eight miners at work in the default maze, on the owner's screen</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="#121212"/>',
            '<g shape-rendering="crispEdges">',
            *blocks,
            "</g>",
            *words,
            "</svg>\n",
        ]
    )


def main():
    with TemporaryDirectory() as folder, closing(Terminal([], (80, 24), folder, {})) as terminal:
        terminal.until(lambda: "BROKEN" in terminal.text and "●" in terminal.text, seconds=120)
        picture = svg_of(terminal.screen)
        terminal.finish("q")
    (ROOT / "docs" / "screen.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
