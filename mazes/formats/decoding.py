"""From the bytes that an editor saved to text, and from text to numbered lines."""

import codecs
import re
from collections.abc import Sequence
from typing import NamedTuple

from diamondmine.mazes.errors import Flaw, quoted
from diamondmine.mazes.limits import MAX_BYTES, MAX_SIDE

# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32-LE",
    codecs.BOM_UTF32_BE: "UTF-32-BE",
    codecs.BOM_UTF16_LE: "UTF-16-LE",
    codecs.BOM_UTF16_BE: "UTF-16-BE",
    codecs.BOM_UTF8: "UTF-8",
}
_DECLARED = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w.-]{1,40})["']""", re.IGNORECASE)
# Python also has codecs that are no character sets, and some of those take quadratic time.
_CHARACTER_SETS = ("iso8859", "cp", "mac", "koi8", "shift_jis", "euc", "gb", "big5")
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
    if encoding := _unicode_form(data):
        return _strictly(data, encoding)
    try:
        # Other encodings are hardly ever valid UTF-8, and editors do not update a declaration.
        return data.decode()
    except UnicodeDecodeError:
        pass
    if encoding := _declared(data):
        return _strictly(data, encoding)
    warnings.append("the file is not UTF-8, so it was read as Windows-1252; check its names")
    return data.decode("cp1252", "replace")


def _unicode_form(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    zeros = [byte == 0 for byte in data[:4]]
    if zeros == [False, True, False, True]:
        return "UTF-16-LE"
    return "UTF-16-BE" if zeros == [True, False, True, False] else None


def _declared(data: bytes) -> str | None:
    if not (match := _DECLARED.search(data[:1000])):
        return None
    declared = match[1].decode()
    try:
        name = codecs.lookup(declared).name
    except LookupError:
        name = ""
    if name.startswith(("utf", "ascii")):
        return None
    if not name.startswith(_CHARACTER_SETS):
        raise Flaw(1, f"the encoding {quoted(declared)} is unknown", "save the file as UTF-8")
    return declared


def _strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        raise Flaw(
            line_at(before, len(before)),
            f"the file is not valid {encoding}",
            "save it again as UTF-8",
        ) from None
