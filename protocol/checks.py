"""The shapes of what the workshop is told when a bot is checked."""

from typing import Literal, TypedDict

from diamondmine.protocol.classroom import Explained, Mistake, Number


class CheckedPart(Explained):
    """`recording`, in base64, is of the game that earned least, if any point was lost."""

    name: str
    points: Number | None
    out_of: Number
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
