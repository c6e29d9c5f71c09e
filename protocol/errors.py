"""The errors that are meant for people to read."""

from typing import Any


class MineError(Exception):
    """Something failed at run time. The text is one line that names the cause."""


class BadInput(MineError):
    """A user's mistake: a wrong option, a missing file, a file that cannot be used."""


class Refusal(MineError):
    """A request that was answered with `ok` false."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def reply(self) -> dict[str, Any]:
        return {"ok": False, "error": self.code, "message": self.message}
