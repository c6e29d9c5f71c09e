"""Brings a folder that an earlier `collect` left up to date. Each step is done only once."""

import os
from contextlib import suppress
from pathlib import Path

from diamondmine.arena.collect.arrivals import has_arrivals, settle_arrivals
from diamondmine.arena.collect.record import (
    Student,
    is_outdated,
    read_students,
    write_contest,
    write_students,
)
from diamondmine.arena.hand_ins.folders import digests_of, headed_as_a_guess
from diamondmine.arena.hand_ins.versions import open_versions
from diamondmine.arena.play.bots import BOT_FILE
from diamondmine.system.files import write_file
from diamondmine.system.toml_files import TomlFile

# Release 0.2.0 put this on a bot.toml that it guessed. It has no digest by which an edit shows.
_FIRST_HEADING = b"# mine-arena collect worked this out. Edits to it are kept."


def upgrade_record(out: Path) -> None:
    """Gives each guess that nobody has edited today's heading. The caller holds the versions."""
    if is_outdated(out):
        students = read_students(out)
        for student in students.values():
            _rehead_guess(out / student.directory / BOT_FILE, student)
        write_students(out, students)


def upgrade_for_contest(toml: TomlFile) -> bool:
    """Upgrades the folder of a contest's file, and returns whether the file has changed.

    Release 0.2.0 did not enter a hand-in that it could not work out, and a `collect` that was
    cut short has not entered everyone. Those students are added to the file.
    """
    out = toml.path.absolute().parent
    is_whole = all(one.entered for one in read_students(out).values()) and not has_arrivals(out)
    if is_whole and not is_outdated(out):
        return False
    with open_versions(out) as versions:
        upgrade_record(out)
        settle_arrivals(out, versions)
        students = read_students(out)
        entries = [
            student.entry(student.name, key)
            for key, student in students.items()
            if not (student.entered or _is_listed(student, toml))
        ]
        if entries:
            write_contest(toml.path, toml.text, entries)
        for student in students.values():
            student.entered = True
        write_students(out, students)
    return bool(entries)


def _rehead_guess(path: Path, student: Student) -> None:
    with suppress(OSError):
        old = path.read_bytes() if path.is_file() else b""
        is_unedited = digests_of({(BOT_FILE,): old}).items() <= student.files.items()
        if is_unedited and old.startswith(_FIRST_HEADING):
            new = headed_as_a_guess(old.decode(errors="replace").partition("\n")[2]).encode()
            write_file(path, new, overwrite=True)
            student.files |= digests_of({(BOT_FILE,): new})


def _is_listed(student: Student, toml: TomlFile) -> bool:
    def real(directory: object) -> str:
        return os.path.realpath(toml.path.parent / str(directory))

    entries = toml.fields.get("entrants", {})
    directories = (one.get("directory", ".") for one in entries.values() if isinstance(one, dict))
    return student.name in entries or real(student.directory) in map(real, directories)
