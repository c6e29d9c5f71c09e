"""`mine-arena check-bot`: tries a bot's skills, or marks it at home, and says what went wrong."""

from pathlib import Path
from typing import Any

import click

from diamondmine.arena.commands.checking import Check
from diamondmine.arena.commands.options import bot_options, chosen_bot, own_hosting
from diamondmine.arena.commands.part_check import check_parts
from diamondmine.arena.commands.skill_check import check_skills
from diamondmine.arena.hand_ins.archives import Unreadable
from diamondmine.arena.hand_ins.packing import as_collected, packed
from diamondmine.arena.marking.assignment import Assignment, read_assignment
from diamondmine.arena.marking.builds import HandIn
from diamondmine.arena.play.bots import read_bot_file
from diamondmine.commandline.command import warn
from diamondmine.commandline.options import json_option
from diamondmine.protocol.errors import BadInput
from diamondmine.server.assignments.lessons import LESSONS
from diamondmine.system.files import check_writable, write_file

_PATH = click.Path(path_type=Path, readable=False)


class _MineOrPart(click.Choice[str]):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_a_part = ctx and ctx.params.get("assignment")
        return value if is_a_part else super().convert(value, param, ctx)


@click.command("check-bot")
@click.option(
    "--assignment",
    type=_PATH,
    metavar="FILE",
    is_eager=True,
    help="Play its parts, and give the mark.",
)
@click.option(
    "--only",
    type=_MineOrPart([lesson.name for lesson in LESSONS]),
    metavar="NAME",
    help=f"Try one part, or one mine: {', '.join(lesson.name for lesson in LESSONS)}.",
)
@click.option("--seed", type=int, metavar="N", help="Play just this game of that part.")
@click.option("--strict", is_flag=True, help="The status is 0 only if everything is passed.")
@click.option(
    "--pack", type=_PATH, metavar="OUT.zip", help="Try a clean copy, and zip it to hand in."
)
@click.option("--gradescope", type=_PATH, metavar="FILE", help="Write Gradescope's results.json.")
@bot_options
@json_option
def check_bot(
    assignment: Path | None,
    only: str | None,
    seed: int | None,
    strict: bool,
    pack: Path | None,
    gradescope: Path | None,
    folder: Path | None,
    crew: bool,
    record: Path | None,
    force: bool,
    command: tuple[str, ...],
    as_json: bool,
    **hosting: Any,
) -> int:
    """Try a bot in small mines or an assignment, and say what it got wrong.

    Each mine needs one more skill. The status is 0 if it passes the basic mines; the others
    show what to learn next. A hunter is known by its requests, and plays hunts.

    \b
    Examples:
      mine-arena check-bot -- python3 miner.py
      mine-arena check-bot --only tools --watch -- java Miner
      mine-arena check-bot --bot mybot --assignment assignment.toml --pack hand-in.zip
    """
    how = own_hosting(**hosting)
    if not (folder or command):
        raise BadInput("give the bot's command: mine-arena check-bot -- python3 miner.py")
    if (how.watch or record) and not only:
        raise BadInput("--watch and --record are for one mine; choose it with --only")
    if seed is not None and not (only and assignment):
        raise BadInput("--seed is for one part of an --assignment; choose it with --only")
    if gradescope and not assignment:
        raise BadInput("--gradescope needs an --assignment")
    if (pack or gradescope) and (command or crew or not folder):
        option = "--pack" if pack else "--gradescope"
        raise BadInput(f"{option} is for a bot's folder; give it with --bot alone")
    for out in filter(None, (record, pack, gradescope)):
        check_writable(out, overwrite=force)

    words = ["--assignment", str(assignment)] if assignment else []
    words += ["--bot", str(folder)] if folder else [*(["--crew"] if crew else []), "--", *command]
    check = Check(how, only, strict, as_json, record, force, words)
    task = read_assignment(assignment) if assignment else None
    game = task.settings.game if task else None
    if folder and pack:
        data, found = packed(folder, pack)
        hand_in = HandIn(found.files)
        game = read_bot_file(folder).game
    elif task and folder and folder.is_dir() and not (command or crew):
        hand_in = _handed_in(folder, task)
    else:
        bot = chosen_bot(command, None, folder, game, crew)
        assert bot
        hand_in = HandIn({}, in_place=bot)
        game = bot.game
    if task:
        verdict = check_parts(check, task, hand_in, seed, gradescope)
    else:
        verdict = check_skills(check, hand_in, game or "mine")
    if pack and verdict.plays:
        write_file(pack, data, overwrite=force)
        warn(f"Wrote {pack}. Hand that file in.")
    elif pack:
        warn(f"A clean copy of the folder does not play, so {pack} was not written.")
    return 0 if verdict.passed else 1


def _handed_in(folder: Path, assignment: Assignment) -> HandIn:
    """The folder as the marker would get it."""
    try:
        found = as_collected(folder, assignment.secrets)
    except Unreadable as error:
        return HandIn({}, problem=f"It cannot be handed in: {error.cause}.")
    for doubt in found.doubts:
        warn(f"In {folder}: {doubt}")
    return HandIn(found.files)
