"""Names and numbers as text, kept harmless in a terminal, a log or a spreadsheet."""

import re
from collections.abc import Container

MAX_LABEL = 40


def printable(text: str, limit: int | None = None) -> str:
    """The text on one line, with `?` for each control character, cut to `limit` characters."""
    if limit is not None and len(text) > limit:
        text = text[: max(limit - 3, 0)] + "..."[:limit]
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else "?" for char in text)


def spreadsheet_safe(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula. Some split cells at a semicolon."""
    return re.sub(r"(^|;)(?=[\s\"]*[-=+@－＝＋＠])", r"\1'", text)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 miner`, `2 miners`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def seconds(ms: int) -> str:
    return f"{ms / 1000:,.1f} s"


def plain(points: float) -> float:
    """To two places, and 10 for 10.0."""
    return int(points) if (points := round(points, 2)) == int(points) else points


def with_id(name: str, id: str) -> str:
    """Returns `Ann Lee (19)`, cut to the length of a label, to tell namesakes apart."""
    tail = f" ({printable(id, 16)})"
    return printable(name, MAX_LABEL - len(tail)) + tail


def unique(name: str, taken: Container[str | None]) -> str:
    candidate, count = name, 1
    while candidate in taken:
        count += 1
        suffix = f"-{count}"
        candidate = name[: MAX_LABEL - len(suffix)] + suffix
    return candidate
