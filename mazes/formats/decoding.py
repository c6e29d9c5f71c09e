"""From a file's bytes to its numbered lines."""

from collections.abc import Sequence
from typing import NamedTuple

from diamondmine.mazes.errors import Flaw
from diamondmine.mazes.limits import MAX_BYTES, MAX_SIDE
from diamondmine.system.decoding import decoded

_MAX_LINES = 100_000
_MAX_LINE = 10_000


class Line(NamedTuple):
    number: int
    text: str


def decode(data: bytes | str, warnings: list[str]) -> str:
    """The text, with `\\n` for every kind of line ending."""
    size = len(data)
    if isinstance(data, str) and size <= MAX_BYTES:
        size = len(data.encode(errors="replace"))
    if size > MAX_BYTES:
        raise Flaw(
            None,
            f"the file is larger than {MAX_BYTES >> 20} MiB",
            "check that it is a maze or cave file, or make it smaller",
        )
    text = data if isinstance(data, str) else _text_of(data, warnings)
    # DOS editors end a file with Ctrl-Z; web pages and word processors give no-break spaces.
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\xa0", " ")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = line_at(text, text.index("\0"))
        raise Flaw(line, "this is not a text file", "save the maze or the caves as plain text")
    return text


def line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def lines_of(text: str) -> list[Line]:
    """Every line with a character on it, be it only a space."""
    if text.count("\n") > _MAX_LINES:
        raise Flaw(
            _MAX_LINES,
            f"the file has more than {_MAX_LINES:,} lines",
            "check that it is a maze or cave file",
        )
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1) if line]
    for line in lines:
        if len(line.text) > _MAX_LINE:
            raise Flaw(
                line.number,
                f"the line has {len(line.text):,} characters",
                f"give each cave, or each row of at most {MAX_SIDE} cells, a line of its own",
            )
    return lines


def shared_indent(lines: Sequence[Line]) -> str:
    """The white space that all these lines, none of them blank, start with."""
    margins = [text[: -len(text.lstrip())] for _, text in lines]
    first, last = min(margins), max(margins)
    return next((first[:index] for index, char in enumerate(first) if char != last[index]), first)


def _text_of(data: bytes, warnings: list[str]) -> str:
    if (found := decoded(data)) is None:
        raise Flaw(None, "the file is not valid in its encoding", "save it again as UTF-8")
    if found.guessed:
        warnings.append("the file is not UTF-8, so it was read as Windows-1252; check its names")
    return found.text
