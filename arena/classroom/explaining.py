"""Tells why a part lost points, for a student who has only the workshop."""

import re

from diamondmine.arena.marking.marks import Earned
from diamondmine.arena.marking.scores import Score
from diamondmine.protocol.classroom import Explained, Mistake
from diamondmine.protocol.text import printable
from diamondmine.server.assignments.lessons import for_the_workshop
from diamondmine.server.matches.match import GAVE_UP

# How the library's runner begins a complaint. The workshop's user has never heard of it.
_RUNNER = re.compile(r"mine-client: (bot\.py:\d+: )?")
_OWN_LINE = re.compile(r"bot\.(?:py|js), line (\d+):")
_QUIT = "Your function ended while the miner was still in the maze."


def explained(one: Earned) -> Explained:
    """Returns the reason for a part's points. It may quote the bot, so the part must be public."""
    return {
        "reason": one.reason,
        "advice": one.part.advice,
        "hint": for_the_workshop(one.part.advice),
        "mistake": None if one.is_full else mistake_in(one.score),
    }


def mistake_in(score: Score) -> Mistake | None:
    """Returns what went wrong in a game, with no word of processes or of the protocol."""
    if not score.faults:
        if score.notes.wins or not score.notes.losses:
            return None
        why = score.notes.losses[0]
        return {"line": 0, "text": _QUIT if why == GAVE_UP else why}
    fault = score.faults[0]
    text = fault.reason if score.is_unplayed else fault.error or str(score.redacted().reason)
    line = _OWN_LINE.match(fault.line or "")
    return {"line": int(line[1]) if line else 0, "text": printable(_RUNNER.sub("", text))}
