"""`check-bot` with no assignment: small mines or hunts, one skill each."""

from collections.abc import Callable, Iterator
from itertools import chain
from textwrap import indent

import click

from diamondmine.arena.marking.skills import Skill, hunter_skills, miner_skills
from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.faults import check_started
from diamondmine.arena.play.hosted.hosting import Hosting, PlayedMine
from diamondmine.arena.play.playing import run_mine
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import counted
from diamondmine.server.assignments.lessons import Lesson


def tried_skills(
    bot: Bot, how: Hosting, only: str | None, keep_recording: Callable[[bytes], None]
) -> tuple[Game, Iterator[Skill]]:
    """The game that the bot turns out to play, and its skills as they are tried."""
    if only and bot.game == "wumpus":
        raise BadInput(f"--only names a mine, and {bot.directory} holds a hunter")
    mines = list[PlayedMine]()

    def play(lesson: Lesson) -> PlayedMine:
        mines.append(played := run_mine({"bot": bot}, lesson.terms, how))
        check_started(played.faults)
        if only and played.recording:
            keep_recording(played.recording())
        return played

    if bot.game == "wumpus":
        return "wumpus", hunter_skills("bot", bot, how)
    first = next(coming := miner_skills(play, only))
    # A hunter takes its seat and then acts, with no `ready`.
    if not only and mines[0].result is None and mines[0].conversations:
        hunts = list(hunter_skills("bot", bot, how))
        if hunts[0].passed:
            return "wumpus", iter(hunts)
    return "mine", chain([first], coming)


def skill_line(skill: Skill) -> str:
    verdict = click.style("pass   ", "green")
    if not skill.passed:
        verdict = click.style("FAIL   ", "red") if skill.basic else click.style("not yet", "yellow")
    line = f"{verdict}  {skill.name:<11} {skill.task}"
    return line if skill.passed else f"{line}\n{'':21}{skill.problem}"


def skills_summary(skills: list[Skill], arguments: str, is_miner: bool) -> str:
    noun = "mine" if is_miner else "hunting skill"
    basic = [skill for skill in skills if skill.basic]
    further = [skill for skill in skills if not skill.basic]
    scores = [
        f"{sum(bool(skill.passed) for skill in group)} of {counted(len(group), f'{kind} {noun}')}"
        for kind, group in (("basic", basic), ("further", further))
        if group
    ]
    lines = ["", f"Passed {' and '.join(scores)}."]
    if untried := sum(skill.passed is None for skill in skills):
        lines[-1] += f" It broke down, so the last {untried} were not tried."
    if first := next((skill for skill in skills if skill.account), None):
        lines += ["", f"Work on this next: {first.name}", indent(first.account or "", "  ")]
    if first and is_miner:
        lines += ["", f"To see it: mine-arena check-bot --only {first.name} --watch {arguments}"]
    return "\n".join(lines)
