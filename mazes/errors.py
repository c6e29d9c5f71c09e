"""How a file is refused."""

from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable


class MazeError(BadInput):
    """A maze or cave file that cannot be used. The text is `file:line: cause; cure`."""


class Flaw(Exception):
    """What a reader raises, since it knows the line but not the file."""

    def __init__(self, line: int | None, cause: str, cure: str) -> None:
        super().__init__(f"{cause}; {cure}")
        self.line, self.cause, self.cure = line, cause, cure

    def found_in(self, source: str) -> MazeError:
        return MazeError(located(source, self.line, str(self)))


def located(source: str, line: int | None, text: str) -> str:
    place = printable(source, 300) + (f":{line}" if line else "")
    return f"{place}: {printable(text, 600)}"


def quoted(text: str) -> str:
    """A piece of a file, short and harmless, for a message."""
    if len(text) == 1 and not (text.isascii() and text.isprintable()):
        return f"'{printable(text)}' (U+{ord(text):04X})"
    return f"'{printable(text, 30)}'"
