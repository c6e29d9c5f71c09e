"""A contest's file: an assignment or some mazes, who plays them, and what they are run in."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from diamondmine.arena.collect.upgrading import upgrade_for_contest
from diamondmine.arena.contest.enrolment import (
    check_machine_for_a_class,
    read_enrolment,
)
from diamondmine.arena.contest.entrants import Entrant, read_entrants
from diamondmine.arena.marking.assignment import Assignment, assignment_of
from diamondmine.arena.play.hosted.sandbox import Sandbox, check_sandbox
from diamondmine.protocol.errors import BadInput
from diamondmine.server.assignments.settings import HAND_OUT_VERSION
from diamondmine.server.classroom.posted import register_of
from diamondmine.system.toml_files import VERSION, TomlFile, open_toml

_USE_YOUR_OWN = "mark with your own file, not a hand-out"


@dataclass(frozen=True, kw_only=True)
class Plan(Assignment):
    entrants: tuple[Entrant, ...]
    # In a class: its register, and the students who have nothing to be marked.
    register: Path | None = None
    absent: tuple[Entrant, ...] = ()

    @property
    def has_heats(self) -> bool:
        return self.settings.format == "heats"

    def check_machine(self) -> None:
        """Raises BadInput if it needs a sandbox, and this machine can make none."""
        if self.register:
            check_machine_for_a_class()
        elif self.settings.sandbox and not all(one.is_built_in for one in self.entrants):
            try:
                check_sandbox()
            except BadInput as error:
                raise BadInput(f"{self.file}: {error}") from None


def read_plan(file: Path, warn: Callable[[str], None]) -> Plan:
    """Reads a contest's file. Raises BadInput."""
    toml = open_toml(file, HAND_OUT_VERSION)
    if toml.version > VERSION:
        raise BadInput(f"{file} is a hand-out, or from a newer release; {_USE_YOUR_OWN}")
    assignment = assignment_of(toml)
    if blank := next((part.name for part in assignment.parts if not part.games), None):
        raise BadInput(f"{file}: part {blank} has no maze; {_USE_YOUR_OWN}")
    settings = assignment.settings
    wrapper = _located(toml, settings.wrapper)
    build_wrapper = settings.build_wrapper
    register = register_of(file) if assignment.parts else None
    secrets = [*assignment.secrets, *([register.resolve()] if register else [])]
    folders = sorted({secret.parent for secret in secrets})
    conditions = replace(
        assignment.conditions,
        isolation=Sandbox(tuple(folders)) if settings.sandbox else None,
        wrapper=wrapper,
        build_wrapper=wrapper if build_wrapper is None else _located(toml, build_wrapper),
    )
    if upgrade_for_contest(toml):
        toml = open_toml(file)
    plan = Plan(**vars(replace(assignment, conditions=conditions)), entrants=(), register=register)
    if register:
        enrolment = read_enrolment(toml, assignment, register)
        warnings = [*plan.warnings, *enrolment.warnings]
        plan = replace(
            plan, entrants=enrolment.entrants, absent=enrolment.absent, warnings=warnings
        )
    elif entrants := read_entrants(toml, assignment):
        plan = replace(plan, entrants=entrants)
    else:
        raise toml.mistake("it has no entrants; mine-arena collect adds them from a download")
    for warning in plan.warnings:
        warn(warning)
    return plan


def _located(toml: TomlFile, wrapper: tuple[str, ...]) -> tuple[str, ...]:
    """A wrapper runs in each entrant's copy, but its path is relative to the file."""
    if not wrapper:
        return wrapper
    program = str(toml.path.absolute().parent / wrapper[0]) if "/" in wrapper[0] else wrapper[0]
    if not shutil.which(program):
        raise toml.mistake(f"the wrapper {wrapper[0]} is not a program that can be run here")
    return program, *wrapper[1:]
