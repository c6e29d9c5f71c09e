"""`mine-arena check-bot`: tries a bot in small mines, one skill each, and says what went wrong."""

from __future__ import annotations

import shlex
from dataclasses import asdict, dataclass
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from diamondmine.arena.commands.lessons import ARROWS, LESSONS, Lesson
from diamondmine.arena.commands.options import bot_options, chosen_bot
from diamondmine.commandline.command import HELP_OPTIONS, print_json, version_option
from diamondmine.commandline.files import check_writable, write_file
from diamondmine.commandline.options import json_option
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import MineResult
from diamondmine.protocol.text import counted, printable

if TYPE_CHECKING:
    from diamondmine.arena.hosted.game import HostedGame

# A refusal that comes this often is a habit.
_HABIT = 10


@dataclass(frozen=True)
class Mark:
    """`passed` is None for a mine that was not tried."""

    name: str
    task: str
    basic: bool
    passed: bool | None
    problem: str | None = None
    account: str | None = None


@click.command("check-bot", context_settings=HELP_OPTIONS)
@click.option(
    "--only",
    type=click.Choice([lesson.name for lesson in LESSONS]),
    metavar="MINE",
    help=f"Try one mine: {', '.join(lesson.name for lesson in LESSONS)}.",
)
@click.option("--strict", is_flag=True, help="The status is 0 only if every mine is passed.")
@bot_options
@json_option
@version_option
def check_bot(
    only: str | None,
    strict: bool,
    folder: Path | None,
    crew: bool,
    watch: bool,
    debug: bool,
    timeout: float,
    record: Path | None,
    force: bool,
    command: tuple[str, ...],
    as_json: bool,
) -> int:
    """Try a bot in small mines, and say what it got wrong.

    Each mine needs one more skill. The status is 0 if it passes the basic mines; the others
    show what to learn next.

    \b
    Examples:
      mine-arena check-bot -- python3 miner.py
      mine-arena check-bot --only tools --watch -- java Miner
    """
    from diamondmine.arena.hosted.faults import check_started
    from diamondmine.arena.hosted.game import host_game
    from diamondmine.arena.hosted.referee import Patience

    if not (bot := chosen_bot(command, None, folder, crew)):
        raise BadInput("give the bot's command: mine-arena check-bot -- python3 miner.py")
    if (watch or record) and not only:
        raise BadInput("--watch and --record are for one mine; choose it with --only")
    if record:
        check_writable(record, overwrite=force)
    marks: list[Mark] = []
    hopeless = False
    for lesson in (lesson for lesson in LESSONS if only in (None, lesson.name)):
        if hopeless:
            marks.append(Mark(lesson.name, lesson.task, lesson.basic, None))
            continue
        patience = Patience(timeout, timeout)
        played = host_game(bot, lesson.terms, patience, watch=watch, debug=debug)
        check_started(played.faults)
        # It would break down in every mine, and make its author wait each time.
        hopeless = bool(played.faults) and lesson.basic
        marks.append(_mark(lesson, played))
        if record and played.recording:
            write_file(record, played.recording(), overwrite=force)
        if not as_json:
            click.echo(_line(marks[-1]))
    passed = all(mark.passed for mark in marks if mark.basic or strict or only)
    if as_json:
        print_json({"passed": passed, "mines": [asdict(mark) for mark in marks]})
    else:
        click.echo(_summary(marks, f"{'--crew ' * crew}-- {printable(shlex.join(command))}"))
    return int(not passed)


def _mark(lesson: Lesson, played: HostedGame) -> Mark:
    from diamondmine.arena.hosted.faults import accounts, quoted

    label, result = (lesson.name, lesson.task, lesson.basic), played.result
    if played.faults or result is None:
        return Mark(*label, False, played.faults[0].reason, accounts(played.faults))
    if lesson.is_passed_by(result):
        return Mark(*label, True)
    miner = min(result["miners"], key=lambda miner: miner["state"] == "out")
    problem = miner.get("why") or (
        f"It carried out {counted(result['carried_out'], 'diamond')}, and needs {lesson.diamonds}."
    )
    conversation = played.conversations[miner["player"]]
    lines = [problem]
    lines += [
        f"It was refused {count:,} times with: {message}"
        for message, count in conversation.refusals.most_common(2)
        if count >= _HABIT
    ]
    lines += [f"Advice: {lesson.advice}"]
    lines += quoted(
        "The mine at the end (arrow: a miner, S: store, E: exit):", _drawn(played, result)
    )
    lines += quoted("Its last requests (>) and the replies (<):", tuple(conversation.lines()))
    output = played.outputs.get(miner["name"]) or next(iter(played.outputs.values()))
    lines += quoted("The end of its standard error and output:", output)
    return Mark(*label, False, problem, "\n".join(lines))


def _drawn(played: HostedGame, result: MineResult) -> tuple[str, ...]:
    arrows = {facing: arrow for arrow, facing in ARROWS.items()}
    grid = [list(row) for row in played.rows]
    for miner in result["miners"]:
        if miner["state"] != "out":
            grid[miner["y"]][miner["x"]] = arrows[miner["facing"]]
    return tuple(map(" ".join, grid))


def _line(mark: Mark) -> str:
    verdict = click.style("pass   ", "green")
    if not mark.passed:
        verdict = click.style("FAIL   ", "red") if mark.basic else click.style("not yet", "yellow")
    line = f"{verdict}  {mark.name:<11} {mark.task}"
    return line if mark.passed else f"{line}\n{'':21}{mark.problem}"


def _summary(marks: list[Mark], arguments: str) -> str:
    basic = [mark for mark in marks if mark.basic]
    further = [mark for mark in marks if not mark.basic]
    scores = [
        f"{sum(bool(mark.passed) for mark in group)} of {counted(len(group), f'{kind} mine')}"
        for kind, group in (("basic", basic), ("further", further))
        if group
    ]
    lines = ["", f"Passed {' and '.join(scores)}."]
    if untried := sum(mark.passed is None for mark in marks):
        lines[-1] += f" It broke down, so the last {untried} were not tried."
    if first := next((mark for mark in marks if mark.account), None):
        lines += ["", f"Work on this next: {first.name}", indent(first.account or "", "  ")]
        lines += ["", f"To see it: mine-arena check-bot --only {first.name} --watch {arguments}"]
    return "\n".join(lines)
