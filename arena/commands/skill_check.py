"""`check-bot` with no assignment: small mines or hunts, one skill each."""

from dataclasses import replace
from textwrap import indent

import click

from diamondmine.arena.commands.checking import Check, Verdict, Viewer
from diamondmine.arena.marking.assignment import skills_alone
from diamondmine.arena.marking.builds import HandIn
from diamondmine.arena.marking.marker import mark
from diamondmine.arena.marking.skills import Skill
from diamondmine.arena.play.hosted.faults import check_started
from diamondmine.commandline.command import print_json, typed
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import counted

_TOLD = "name", "task", "basic", "passed", "problem", "account"


class _SkillViewer(Viewer):
    def hear_skill(self, skill: Skill) -> None:
        # A fault in the first may only show that the bot is for the other game.
        if not (self.check.as_json or (skill.faults and skill.basic)):
            click.echo(_line(skill))


def check_skills(check: Check, hand_in: HandIn, game: Game) -> Verdict:
    """Tries the skills of the game that the bot turns out to play, and prints how it did."""
    if check.only and game == "wumpus":
        raise BadInput("--only names a mine, and this bot is a hunter")
    skills = _tried(check, hand_in, game)
    check_started(skills[0].faults)
    # A hunter takes its seat and then acts, with no `ready`.
    is_unready = any(fault.only_seated for fault in skills[0].faults)
    if game == "mine" and is_unready and not check.only:
        hunts = _tried(check, hand_in, "wumpus")
        if hunts[0].passed:
            game, skills = "wumpus", hunts
    passed = all(skill.passed for skill in skills if skill.basic or check.strict or check.only)
    if check.as_json:
        mines = [{name: getattr(skill, name) for name in _TOLD} for skill in skills]
        print_json({"passed": passed, "game": game, "mines": mines})
    else:
        lines = [_line(skill) for skill in skills if skill.faults and skill.basic]
        click.echo("\n".join([*lines, _summary(skills, typed(check.words), game == "mine")]))
    return Verdict(passed, plays=not skills[0].faults)


def _tried(check: Check, hand_in: HandIn, game: Game) -> list[Skill]:
    assignment = skills_alone(game)
    conditions = replace(check.at_home(assignment.conditions), patience=check.how.patience)
    chosen = [part for part in assignment.skills if check.only in (None, part.name)]
    assignment = replace(assignment, conditions=conditions, skills=chosen)
    return mark(assignment, hand_in, _SkillViewer(check)).skills


def _line(skill: Skill) -> str:
    verdict = click.style("pass   ", "green")
    if not skill.passed:
        verdict = click.style("FAIL   ", "red") if skill.basic else click.style("not yet", "yellow")
    line = f"{verdict}  {skill.name:<11} {skill.task}"
    return line if skill.passed else f"{line}\n{'':21}{skill.problem}"


def _summary(skills: list[Skill], arguments: str, is_miner: bool) -> str:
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
