"""Keeps users' text harmless in a terminal or a log."""

MAX_LABEL = 40


def printable(text: str, limit: int | None = None) -> str:
    """The text on one line, with `?` for each control character, cut to `limit` characters."""
    if limit is not None and len(text) > limit:
        text = text[: max(limit - 3, 0)] + "..."[:limit]
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else "?" for char in text)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 miner`, `2 miners`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
