"""`mine-arena check-bot`: tries a bot's skills, or marks it at home, and says what went wrong."""

import json
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from diamondmine.arena.commands.options import bot_options, chosen_bot, is_given, own_hosting
from diamondmine.arena.commands.skill_check import skill_line, skills_summary, tried_skills
from diamondmine.arena.hand_ins.packing import packed
from diamondmine.arena.marking import at_home
from diamondmine.arena.marking.entrants import Entrant, entrant_in
from diamondmine.arena.marking.marks import Earned, mark_of
from diamondmine.arena.marking.plan import Plan, read_assignment
from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.hosting import Hosting
from diamondmine.commandline.command import print_json, typed, warn
from diamondmine.commandline.options import json_option
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import counted, plain, printable
from diamondmine.server.assignments.lessons import LESSONS
from diamondmine.system.files import check_writable, write_file

_PATH = click.Path(path_type=Path, readable=False)


class _MineOrPart(click.Choice[str]):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_a_part = ctx and ctx.params.get("assignment")
        return value if is_a_part else super().convert(value, param, ctx)


@dataclass(frozen=True)
class _Check:
    how: Hosting
    only: str | None
    strict: bool
    as_json: bool
    keep_recording: Callable[[bytes], None]
    # The words that name the bot and the assignment, for a command that the user can copy.
    words: list[str]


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
    mistakes = {
        "give the bot's command: mine-arena check-bot -- python3 miner.py": not (folder or command),
        "--watch and --record are for one mine; choose it with --only": (how.watch or record)
        and not only,
        "--seed is for one part of an --assignment; choose it with --only": seed is not None
        and not (only and assignment),
        "--gradescope needs an --assignment": gradescope and not assignment,
        "--pack is for a bot's folder; give it with --bot": pack and not folder,
    }
    if mistake := next((cause for cause, is_made in mistakes.items() if is_made), None):
        raise BadInput(mistake)
    for out in filter(None, (record, pack, gradescope)):
        check_writable(out, overwrite=force)

    def keep_recording(data: bytes) -> None:
        if record:
            write_file(record, data, overwrite=force)

    words = ["--assignment", str(assignment)] if assignment else []
    words += ["--bot", str(folder)] if folder else [*(["--crew"] if crew else []), "--", *command]
    check = _Check(how, only, strict, as_json, keep_recording, words)
    plan = read_assignment(assignment) if assignment else None
    with packed(folder, pack) if folder and pack else nullcontext((b"", folder)) as (data, folder):
        if plan and folder and folder.is_dir() and not (command or crew):
            entrant = entrant_in(folder, "bot", plan.settings.game)
        else:
            bot = chosen_bot(command, None, folder, plan.settings.game if plan else None, crew)
            assert bot
            entrant = Entrant("bot", bot)
        if plan:
            if seed is None and (how.watch or record):
                seed = next(iter(at_home.chosen_parts(plan, only, None)[0].games))[1]
            parts = _mark(check, plan, entrant, seed)
            plays = not all(one.score.fault for one in parts)
            passed = all(one.is_full if strict else not one.score.fault for one in parts)
            if gradescope:
                results = json.dumps(at_home.for_gradescope(parts), indent=2)
                write_file(gradescope, results.encode(), overwrite=force)
        else:
            passed, plays = _try_skills(check, entrant.bot)
    if pack and plays:
        write_file(pack, data, overwrite=force)
        warn(f"Wrote {pack}. Hand that file in.")
    elif pack:
        warn(f"A clean copy of the folder does not play, so {pack} was not written.")
    return 0 if passed else 1


def _try_skills(check: _Check, bot: Bot) -> tuple[bool, bool]:
    """Whether it passed, and whether it got through any game."""
    game, coming = tried_skills(bot, check.how, check.only, check.keep_recording)
    skills = []
    for skill in coming:
        skills.append(skill)
        if not check.as_json and skill.passed is not None:
            click.echo(skill_line(skill))
    passed = all(skill.passed for skill in skills if skill.basic or check.strict or check.only)
    if check.as_json:
        print_json({"passed": passed, "game": game, "mines": [asdict(skill) for skill in skills]})
    else:
        click.echo(skills_summary(skills, typed(check.words), game == "mine"))
    return passed, any(skill.passed is not None for skill in skills[1:]) or bool(skills[0].passed)


def _mark(check: _Check, plan: Plan, entrant: Entrant, seed: int | None) -> list[Earned]:
    def adapt(marking: Hosting) -> Hosting:
        own = check.how
        patience = own.patience if own.debug or is_given("timeout") else marking.patience
        return replace(marking, patience=patience, watch=own.watch, debug=own.debug, trusted=True)

    chosen, parts = at_home.chosen_parts(plan, check.only, seed), []
    whole = {part.name: part for part in plan.parts}
    for one in at_home.play_parts(plan, chosen, entrant, adapt, check.keep_recording):
        parts.append(one)
        if not check.as_json and one.points is not None:
            command = replace(one, part=whole[one.part.name]).command(*check.words)
            click.echo(_part_lines(one, command))
    if check.as_json:
        print_json(at_home.as_document(parts))
        return parts
    if broken := next((one.score.account for one in parts if one.score.account), None):
        click.echo(f"\n{broken}")
    out_of, mark = plain(sum(part.points for part in chosen)), mark_of(parts)
    told = "No mark: it could not be played." if mark is None else f"Mark: {mark} out of {out_of}."
    if (hidden := [part.points for part in plan.parts if not part.games]) and not check.only:
        told += f" At marking, {counted(len(hidden), 'hidden part')} can add {plain(sum(hidden))}."
    click.echo(f"\n{told}")
    return parts


def _part_lines(one: Earned, command: str) -> str:
    points = f"{plain(one.points or 0)} of {plain(one.part.points)}"
    line = f"{click.style(f'{points:>12}', 'green' if one.is_full else 'yellow')}  {one.part.name}"
    advice = one.part.advice and f"Advice: {one.part.advice}"
    notes = (one.reason, one.cause, one.score.notes.line, advice, f"To see it: {command}")
    told = "\n".join(printable(note) for note in notes if note)
    return line if one.is_full else f"{line}\n{indent(told, ' ' * 14)}"
