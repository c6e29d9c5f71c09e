"""A hand-in's result as Gradescope's results.json."""

from diamondmine.arena.marking.marker import Marked
from diamondmine.protocol.text import plain


def for_gradescope(marked: Marked) -> dict[str, object]:
    """Returns the file's content. It must have a score, so there no mark is 0."""
    marked = marked.redacted()
    tests = []
    for one in marked.parts:
        notes = [] if one.is_full else [one.cause, one.line, one.part.advice]
        tests.append(
            {
                "name": one.part.name,
                "score": plain(one.points or 0),
                "max_score": plain(one.part.points),
                "output": "\n".join(filter(None, [one.reason, *notes])),
                "visibility": "after_published" if one.part.hidden else "visible",
            }
        )
    # Students see this at once, so it says nothing of a hidden part.
    known = (one for one in marked.parts if not one.part.hidden or one.score.notes.was_absent)
    unplayed = next((one.score.account for one in known if one.points is None), None)
    told = f"Your bot could not be played.\n{unplayed}" if unplayed else "Your bot was played."
    return {
        "score": marked.mark or 0,
        "output": "\n".join([told, *marked.doubts]),
        "stdout_visibility": "hidden",
        "tests": tests,
    }
