"""Puts a new hand-in in a student's folder, so that a kill at any moment loses nothing.

The folder, the list of versions and the record cannot change in one step. So a hand-in is laid out
beside the versions, with a note of what the other two are to say, and is then renamed into place.
That rename decides: the next command finishes an arrival that got so far, and undoes any other.
"""

import shutil
from pathlib import Path

import msgspec

from diamondmine.arena.collect.record import Student, read_students, write_students
from diamondmine.arena.hand_ins.archives import Files
from diamondmine.arena.hand_ins.folders import lay_out
from diamondmine.arena.hand_ins.versions import VERSIONS, Versions
from diamondmine.system.files import write_file

_ARRIVALS = Path(VERSIONS, "arrivals")
_NOTE = "note.json"


class _Note(msgspec.Struct):
    # As the record is to have it.
    student: Student
    # Of the version.
    digest: str


def arrive(out: Path, student: Student, files: Files, versions: Versions) -> None:
    """Makes these files the student's folder and latest version. Raises OSError."""
    folder, place = out / student.directory, out / _ARRIVALS / student.directory
    note = _Note(student, versions.store(files))
    (place / "new").mkdir(parents=True)
    try:
        lay_out(place / "new", files)
        write_file(place / _NOTE, msgspec.json.encode(note), overwrite=True)
        if folder.exists():
            folder.rename(place / "old")
        (place / "new").rename(folder)
    except (OSError, UnicodeError):
        _undo(place, folder)
        raise
    _add_version(note, versions)
    shutil.rmtree(place / "old", ignore_errors=True)


def has_arrivals(out: Path) -> bool:
    """Whether a `collect` is under way here, or was cut short."""
    return (out / _ARRIVALS).exists()


def settle_arrivals(out: Path, versions: Versions) -> None:
    """Finishes or undoes each arrival of a `collect` that was cut short."""
    if not has_arrivals(out):
        return
    students = read_students(out)
    keys = {student.directory: key for key, student in students.items()}
    for place in [*(out / _ARRIVALS).iterdir()]:
        if (place / "new").exists():
            _undo(place, out / place.name)
        elif (place / _NOTE).exists() and (key := keys.get(place.name)) is not None:
            note = msgspec.json.decode((place / _NOTE).read_bytes(), type=_Note)
            _add_version(note, versions)
            students[key] = msgspec.structs.replace(note.student, entered=students[key].entered)
    record_arrivals(out, students)


def record_arrivals(out: Path, students: dict[str, Student]) -> None:
    """Writes the record, after which no arrival's note is needed."""
    write_students(out, students)
    for note in [*(out / _ARRIVALS).glob(f"*/{_NOTE}")]:
        note.unlink()
    shutil.rmtree(out / _ARRIVALS, ignore_errors=True)


def _add_version(note: _Note, versions: Versions) -> None:
    owner, receipt = note.student.directory, note.student.receipt
    versions.add_stored(owner, note.digest, "handed in", None, receipt.handed_in, receipt.late)


def _undo(place: Path, folder: Path) -> None:
    if (place / "old").exists() and not folder.exists():
        (place / "old").rename(folder)
    # This goes first, since a note with no new files beside it means that they have arrived.
    (place / _NOTE).unlink(missing_ok=True)
    shutil.rmtree(place, ignore_errors=True)
