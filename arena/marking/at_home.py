"""Plays one bot through the parts of an assignment, by the very code that marks it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from diamondmine.arena.marking import jobs
from diamondmine.arena.marking.entrants import Entrant
from diamondmine.arena.marking.games import ContestGame, conditions_of
from diamondmine.arena.marking.marks import Earned, earned, mark_of
from diamondmine.arena.marking.plan import Plan
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Hosting
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import plain
from diamondmine.server.assignments.parts import Part


def chosen_parts(plan: Plan, only: str | None, seed: int | None) -> list[Part]:
    """Those that can be played. With a `seed`, just that game of the one."""
    parts = [part for part in plan.parts if only is None or part.name.casefold() == only.casefold()]
    if not parts:
        names = "; ".join(part.name for part in plan.parts if part.games)
        raise BadInput(f"{plan.file} has no part named {only!r}; it has: {names}")
    if not (playable := [part for part in parts if part.games]):
        raise BadInput(f"{only or 'every part'} is hidden, so it is played only at marking")
    if seed is None:
        return playable
    if not (games := {key: game for key, game in playable[0].games.items() if key[1] == seed}):
        seeds = ", ".join(str(seed) for _, seed in playable[0].games)
        raise BadInput(f"{playable[0].name} has no game with seed {seed}; its seeds are {seeds}")
    return [replace(playable[0], games=games)]


def play_parts(
    plan: Plan,
    parts: Iterable[Part],
    entrant: Entrant,
    adapt: Callable[[Hosting], Hosting],
    keep_recording: Callable[[bytes], None],
) -> Iterator[Earned]:
    """It is built first. Raises MachineTrouble."""
    conditions, name = conditions_of(plan, wrapped=False), entrant.name
    built = jobs.build(conditions, [entrant])[name]
    absent = {name: built} if isinstance(built, Fault) else {}
    entrants = (entrant if isinstance(built, Fault) else built,)
    for part in parts:
        scores = {}
        for key, terms in part.games.items():
            game = ContestGame(entrants, (), key[0], terms, "", conditions, 0, True, absent)
            played = jobs.forfeited(game) if absent else jobs.play_once(game, adapt)
            scores[key] = played.scores[name]
            if played.recording:
                keep_recording(played.recording)
        yield earned(part, scores)


def as_document(parts: list[Earned]) -> dict[str, object]:
    return {
        "mark": mark_of(parts),
        "out_of": plain(sum(one.part.points for one in parts)),
        "parts": [one.document() for one in parts],
        "problem": next((one.score.reason for one in parts if one.points is None), None),
    }


def for_gradescope(parts: list[Earned]) -> dict[str, object]:
    """Its results.json, which must have a score. A hidden part shows once marks are published."""
    tests = []
    for one in parts:
        notes = [] if one.is_full else [one.cause, one.score.notes.line, one.part.advice]
        tests.append(
            {
                "name": one.part.name,
                "score": plain(one.points or 0),
                "max_score": plain(one.part.points),
                "output": "\n".join(filter(None, [one.reason, *notes])),
                "visibility": "after_published" if one.part.hidden else "visible",
            }
        )
    unplayed = next((one.score.account for one in parts if one.points is None), None)
    output = f"Your bot could not be played.\n{unplayed}" if unplayed else "Your bot was played."
    return {"score": mark_of(parts) or 0, "output": output, "tests": tests}
