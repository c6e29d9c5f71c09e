"""`check-bot --assignment`: the mark at home, or on Gradescope."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import click

from diamondmine.arena.commands.checking import Check, Verdict, Viewer
from diamondmine.arena.commands.options import is_given
from diamondmine.arena.commands.part_lines import part_lines
from diamondmine.arena.marking.assignment import Assignment
from diamondmine.arena.marking.builds import HandIn
from diamondmine.arena.marking.marker import Marked, mark
from diamondmine.arena.marking.marks import Earned
from diamondmine.arena.marking.pace import too_slow
from diamondmine.arena.play.hosted.sandbox import Sandbox, check_sandbox
from diamondmine.arena.play.hosted.unprivileged import Unprivileged, can_change_user, unprivileged
from diamondmine.arena.reports.gradescope import for_gradescope
from diamondmine.commandline.command import print_json
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted, plain, printable
from diamondmine.server.assignments.parts import Part
from diamondmine.system.files import write_file


class _PartViewer(Viewer):
    def __init__(self, check: Check, assignment: Assignment) -> None:
        super().__init__(check)
        self._whole = {part.name: part for part in assignment.parts}

    def hear_part(self, part: Earned) -> None:
        if not self.check.as_json and part.points is not None:
            command = replace(part, part=self._whole[part.part.name]).command(*self.check.words)
            click.echo(part_lines(part.document(), (*part.notes, f"To see it: {command}")))


def check_parts(
    check: Check, assignment: Assignment, hand_in: HandIn, seed: int | None, gradescope: Path | None
) -> Verdict:
    """Marks the parts that can be played, and prints the result."""
    conditions = check.at_home(assignment.conditions)
    if check.how.debug or is_given("timeout"):
        conditions = replace(conditions, patience=check.how.patience)
    chosen = replace(assignment, conditions=conditions, parts=_chosen(check, assignment, seed))
    if gradescope:
        marked = _mark_for_gradescope(chosen, hand_in, gradescope)
        for part in marked.parts:
            _PartViewer(check, assignment).hear_part(part)
    else:
        marked = mark(chosen, hand_in, _PartViewer(check, assignment))
    slow = [] if check.how.debug or check.only else [*too_slow(assignment, marked)]
    if check.as_json:
        print_json(_document(marked, slow))
    else:
        click.echo(_summary(check, assignment, marked, slow))
    passed = all(one.is_full if check.strict else not one.score.faults for one in marked.parts)
    return Verdict(passed and not slow, not all(one.score.faults for one in marked.parts))


def _chosen(check: Check, assignment: Assignment, seed: int | None) -> list[Part]:
    """The parts that can be played. To be watched or recorded, one has a single game."""
    only, parts = check.only, assignment.parts
    if only and not (parts := [it for it in parts if it.name.casefold() == only.casefold()]):
        names = "; ".join(part.name for part in assignment.parts if part.games)
        raise BadInput(f"{assignment.file} has no part named {only!r}; it has: {names}")
    if not (playable := [part for part in parts if part.games]):
        raise BadInput(f"{only or 'every part'} is hidden, so it is played only at marking")
    if seed is None and not (check.how.watch or check.record):
        return playable
    (part,) = playable
    for key, terms in part.games.items():
        if seed in (None, terms.seed):
            return [replace(part, games={key: terms})]
    seeds = ", ".join(str(terms.seed) for terms in part.games.values())
    raise BadInput(f"{part.name} has no game with seed {seed}; its seeds are {seeds}")


def _mark_for_gradescope(assignment: Assignment, hand_in: HandIn, results: Path) -> Marked:
    """Writes the results, and returns what the hand-in's author may know of them."""
    with _isolation(assignment, results) as isolation:
        conditions = replace(assignment.conditions, isolation=isolation)
        marked = mark(replace(assignment, conditions=conditions), hand_in)
    write_file(results, json.dumps(for_gradescope(marked), indent=2).encode(), overwrite=True)
    return marked.redacted()


@contextmanager
def _isolation(assignment: Assignment, results: Path) -> Iterator[Sandbox | Unprivileged | None]:
    """The sandbox, or in a container that refuses it, another user."""
    secrets = [*assignment.secrets, results.resolve()]
    try:
        check_sandbox()
    except BadInput as error:
        if assignment.settings.sandbox and not can_change_user():
            raise BadInput(f"{assignment.file}: {error}") from None
    else:
        yield Sandbox(tuple({secret.parent for secret in secrets}))
        return
    with unprivileged(secrets) if can_change_user() else nullcontext() as user:
        yield user


def _document(marked: Marked, slow: list[str]) -> dict[str, object]:
    return {
        "mark": marked.mark,
        "out_of": plain(sum(one.part.points for one in marked.parts)),
        "parts": [one.document() for one in marked.parts],
        "problem": marked.unplayed.reason if marked.unplayed else None,
        "too_slow": slow,
        "doubts": marked.doubts,
    }


def _summary(check: Check, assignment: Assignment, marked: Marked, slow: list[str]) -> str:
    account = next((one.score.account for one in marked.parts if one.score.account), None)
    doubts = "\n".join(printable(f"In your folder: {doubt}") for doubt in marked.doubts)
    told = f"Mark: {marked.mark} out of {plain(sum(one.part.points for one in marked.parts))}."
    if marked.mark is None:
        told = "No mark: it could not be played."
    hidden = [part.points for part in assignment.parts if not part.games]
    if hidden and not check.only:
        told += f" At marking, {counted(len(hidden), 'hidden part')} can add {plain(sum(hidden))}."
    failures = (f"{click.style('FAIL', 'red')}  {printable(words)}" for words in slow)
    return "".join(f"\n{text}\n" for text in (account, doubts, told, *failures) if text).rstrip()
