"""The shapes of what the workshop is told when a bot is checked."""

from typing import Literal, TypedDict

from diamondmine.protocol.classroom import Number


class Mistake(TypedDict):
    """What is wrong with a bot. `line` is 0 if it is not known."""

    line: int
    text: str


class CheckedPart(TypedDict):
    """`mistake` and `recording`, in base64, are of the game that earned least, if any was lost."""

    name: str
    points: Number | None
    out_of: Number
    reason: str
    advice: str
    hint: str
    mistake: Mistake | None
    recording: str | None


class CheckedPoints(TypedDict):
    """The marker's points for the public parts. `check` tells this check from the student's others.

    With a `mistake` the bot could not be played, and has no `points`. "stalled" is the machine's
    fault, and the same zip may be sent again.
    """

    check: str
    state: Literal["waiting", "marked", "stalled"]
    points: Number | None
    parts: list[CheckedPart]
    mistake: Mistake | None
