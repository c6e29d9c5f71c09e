"""A hand-in's result as Gradescope's results.json."""

from collections.abc import Iterator

from diamondmine.arena.marking.marker import Marked
from diamondmine.arena.marking.marks import mark_of
from diamondmine.protocol.text import plain

_UNPLAYED = "This part adds nothing to your score. If the bot plays at home, talk to your teacher."


def for_gradescope(marked: Marked) -> dict[str, object]:
    """Returns the file's content. It must have a score, so a part that was not played adds 0."""
    marked = marked.redacted()
    tests = []
    for one in marked.parts:
        notes = [] if one.is_full else [one.cause, one.line, one.part.advice]
        if one.points is None:
            notes.append(_UNPLAYED)
        tests.append(
            {
                "name": one.part.name,
                "score": plain(one.points or 0),
                "max_score": plain(one.part.points),
                "output": "\n".join(filter(None, [one.reason, *notes])),
                "visibility": "after_published" if one.part.hidden else "visible",
            }
        )
    return {
        "score": mark_of(one for one in marked.parts if one.points is not None) or 0,
        "output": "\n".join([*_summary(marked), *marked.doubts]),
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def _summary(marked: Marked) -> Iterator[str]:
    """Students see this at once, so it is the same whatever happened in a hidden part."""
    known = [one for one in marked.parts if not one.part.hidden or one.score.notes.was_absent]
    if played := [one.part.name for one in known if one.points is not None]:
        yield f"Your bot was played in: {', '.join(played)}."
    if unplayed := [one for one in known if one.points is None]:
        yield f"Your bot could not be played in: {', '.join(one.part.name for one in unplayed)}."
        yield str(unplayed[0].score.account)
    if len(known) < len(marked.parts):
        yield "How it did in the hidden parts is shown when the marks are published."
