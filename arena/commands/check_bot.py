"""`mine-arena check-bot`: tries a bot in small mines, one skill each, and says what went wrong."""

import shlex
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from diamondmine.arena.commands.options import bot_options, chosen_bot, own_hosting
from diamondmine.arena.course.lessons import LESSONS, Lesson
from diamondmine.arena.course.skills import Mark, hunter_marks, miner_marks
from diamondmine.arena.hosted.faults import check_started
from diamondmine.arena.hosted.hosting import PlayedMine
from diamondmine.arena.playing import run_mine
from diamondmine.commandline.command import print_json
from diamondmine.commandline.files import check_writable, write_file
from diamondmine.commandline.options import json_option
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted, printable


@click.command("check-bot")
@click.option(
    "--only",
    type=click.Choice([lesson.name for lesson in LESSONS]),
    metavar="MINE",
    help=f"Try one mine: {', '.join(lesson.name for lesson in LESSONS)}.",
)
@click.option("--strict", is_flag=True, help="The status is 0 only if every mine is passed.")
@bot_options
@json_option
def check_bot(
    only: str | None,
    strict: bool,
    folder: Path | None,
    crew: bool,
    record: Path | None,
    force: bool,
    command: tuple[str, ...],
    as_json: bool,
    **hosting: Any,
) -> int:
    """Try a bot in small mines, and say what it got wrong.

    Each mine needs one more skill. The status is 0 if it passes the basic mines; the others
    show what to learn next. A hunter is known by its requests, and plays hunts.

    \b
    Examples:
      mine-arena check-bot -- python3 miner.py
      mine-arena check-bot --only tools --watch -- java Miner
    """
    if not (bot := chosen_bot(command, None, folder, None, crew)):
        raise BadInput("give the bot's command: mine-arena check-bot -- python3 miner.py")
    how, mines = own_hosting(**hosting), list[PlayedMine]()
    if (how.watch or record) and not only:
        raise BadInput("--watch and --record are for one mine; choose it with --only")
    if only and bot.game == "wumpus":
        raise BadInput(f"--only names a mine, and {folder} holds a hunter")
    if record:
        check_writable(record, overwrite=force)

    def play(lesson: Lesson) -> PlayedMine:
        played = run_mine({"bot": bot}, lesson.terms, how)
        check_started(played.faults)
        if record and played.recording:
            write_file(record, played.recording(), overwrite=force)
        mines.append(played)
        return played

    game, coming = bot.game, miner_marks(play, only)
    if game == "mine":
        coming = chain([next(coming)], coming)
        # A hunter takes its seat and then acts, with no `ready`.
        if not only and mines[0].result is None and mines[0].conversations:
            hunts = list(hunter_marks("bot", bot, how))
            game, coming = ("wumpus", iter(hunts)) if hunts[0].passed else (game, coming)
    else:
        coming = hunter_marks("bot", bot, how)
    marks = []
    for mark in coming:
        marks.append(mark)
        if not as_json and mark.passed is not None:
            click.echo(_line(mark))
    passed = all(mark.passed for mark in marks if mark.basic or strict or only)
    if as_json:
        print_json({"passed": passed, "game": game, "mines": [asdict(mark) for mark in marks]})
    else:
        words = ["--bot", str(folder)] if folder else [*["--crew"] * crew, "--", *command]
        click.echo(_summary(marks, printable(shlex.join(words)), game == "mine"))
    return int(not passed)


def _line(mark: Mark) -> str:
    verdict = click.style("pass   ", "green")
    if not mark.passed:
        verdict = click.style("FAIL   ", "red") if mark.basic else click.style("not yet", "yellow")
    line = f"{verdict}  {mark.name:<11} {mark.task}"
    return line if mark.passed else f"{line}\n{'':21}{mark.problem}"


def _summary(marks: list[Mark], arguments: str, is_miner: bool) -> str:
    noun = "mine" if is_miner else "hunting skill"
    basic = [mark for mark in marks if mark.basic]
    further = [mark for mark in marks if not mark.basic]
    scores = [
        f"{sum(bool(mark.passed) for mark in group)} of {counted(len(group), f'{kind} {noun}')}"
        for kind, group in (("basic", basic), ("further", further))
        if group
    ]
    lines = ["", f"Passed {' and '.join(scores)}."]
    if untried := sum(mark.passed is None for mark in marks):
        lines[-1] += f" It broke down, so the last {untried} were not tried."
    if first := next((mark for mark in marks if mark.account), None):
        lines += ["", f"Work on this next: {first.name}", indent(first.account or "", "  ")]
    if first and is_miner:
        lines += ["", f"To see it: mine-arena check-bot --only {first.name} --watch {arguments}"]
    return "\n".join(lines)
