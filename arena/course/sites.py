"""Whose each file of a course site's download is, by the way that site names them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from diamondmine.arena.bots import BOT_FILE
from diamondmine.arena.course.archives import ARCHIVE, EMPTY, SOURCE, Entry, Unreadable, unpack
from diamondmine.commandline.decoding import decoded
from diamondmine.protocol.errors import BadInput

# Ann Lee_12345_assignsubmission_file_/bot.zip, or with the file's name after the last _.
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# Homework_alee_attempt_2026-03-01-12-00-00_bot.zip, and a .txt that describes the attempt.
_BLACKBOARD = re.compile(r"(?P<who>.+)_[^\W\d_]+_(?P<at>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)")
# leeann_LATE_12345_678901_bot.zip
_CANVAS = re.compile(
    r"(?P<name>.+?)_((?i:late)_)?(?P<id>\d+)_"
    r"((question_\d+_)?(?P<upload>\d{1,30})_|(?=(text|link)\.html))(?P<file>.+)"
)
_SITES = _MOODLE, _BLACKBOARD, _CANVAS
_SECOND_UPLOAD = re.compile(r"(-\d+)+(?=\.\w+$)")
_DOWNLOAD = re.compile(
    r"(?i).*(submissions?|downloads?|hand-?ins?|(-\d+){6})|late|bots|students|repos"
)
_PARTS = {"src", "test", "tests", "lib", "docs", "bin", "build", "out", "node_modules"}

_Matched = list[tuple[re.Match[str], Entry]]


@dataclass
class HandIn:
    """`key` is the same in every download. What is nobody's has no `id`."""

    key: str
    name: str
    id: str | None
    entries: list[Entry] = field(default_factory=list)
    # What the teacher should know of it.
    doubts: list[str] = field(default_factory=list)


def hand_ins(entries: list[Entry], source: str) -> list[HandIn]:
    if any(entry.name == (BOT_FILE,) for entry in entries):
        raise BadInput(f"{source} is one bot; give the folder or the zip that holds them all")
    entries, wrapper = _unwrapped(entries, source)
    matched = defaultdict[re.Pattern[str], _Matched](list)
    others = defaultdict[str, list[Entry]](list)
    for entry in entries:
        if found := _recognised(entry):
            matched[found.re].append((found, entry))
        else:
            others[entry.name[0]].append(entry)
    if not matched:
        return list(_by_folder(others, wrapper))
    students = [
        *_moodle(matched[_MOODLE]),
        *_blackboard(matched[_BLACKBOARD]),
        *_canvas(matched[_CANVAS]),
    ]
    return students + [HandIn(name, name, None) for name in others]


def _recognised(entry: Entry) -> re.Match[str] | None:
    return next(filter(None, (site.fullmatch(entry.name[0]) for site in _SITES)), None)


def _unwrapped(entries: list[Entry], wrapper: str) -> tuple[list[Entry], str]:
    """Without the folders that hold everything, and with the name of the innermost.

    A lone folder may be one late student's, so it takes a sign that it holds a class.
    """
    found = entries = [entry for entry in entries if entry.name != (EMPTY,)]
    named = os.path.basename(wrapper)
    while entries and not _recognised(entries[0]):
        top = entries[0].name[0]
        is_lone = all(e.name[0] == top and e.name[1:] not in ((), (BOT_FILE,)) for e in entries)
        if not is_lone or (top.startswith(_assignment(wrapper) or "/") and top != named):
            break
        entries = [replace(e, name=e.name[1:]) for e in entries if e.name[1:] != (EMPTY,)]
        is_loose = any(len(e.name) == 1 and SOURCE.search(e.name[0]) for e in entries)
        bots = {
            e.name[0] for e in entries if SOURCE.search(e.name[-1]) or ARCHIVE.search(e.name[-1])
        }
        is_class = not is_loose and (len(bots - _PARTS) > 1 or top == named)
        if is_class or _DOWNLOAD.fullmatch(top) or any(map(_recognised, entries)):
            found, wrapper = entries, top
    return found, wrapper


def _assignment(wrapper: str) -> str:
    """GitHub Classroom clones ASSIGNMENT-USER into ASSIGNMENT-submissions."""
    stem = os.path.basename(wrapper)
    return stem.removesuffix("submissions") if stem.endswith("-submissions") else ""


def _moodle(matched: _Matched) -> Iterator[HandIn]:
    students: dict[str, HandIn] = {}
    for found, entry in matched:
        student = students.setdefault(found["id"], HandIn(found["id"], found["name"], found["id"]))
        if name := tuple(filter(None, (found["file"], *entry.name[1:]))):
            student.entries.append(replace(entry, name=name))
    return iter(students.values())


def _canvas(matched: _Matched) -> Iterator[HandIn]:
    uploads = defaultdict[str, _Matched](list)
    for found, entry in sorted(matched, key=lambda it: -int(it[0]["upload"] or 0)):
        uploads[found["id"]].append((found, entry))
    for id, own in uploads.items():
        described = "".join(_text(e) for found, e in own if found["file"].endswith(".toml"))
        named: dict[tuple[str, ...], Entry] = {}
        for found, entry in own:
            # Canvas numbers a name that the student has used before.
            file = (
                found["file"]
                if found["file"] in described
                else _SECOND_UPLOAD.sub("", found["file"])
            )
            name = (file, *entry.name[1:])
            if name in named:
                name = (*name[:-1], f"{name[-1]}.{found['upload']}.earlier")
            named[name] = replace(entry, name=name)
        yield HandIn(id, own[0][0]["name"], id, list(named.values()))


def _blackboard(matched: _Matched) -> Iterator[HandIn]:
    """Of several attempts, the last that has a program is taken."""
    attempts = defaultdict[str, _Matched](list)
    for found, entry in matched:
        attempts[found["who"]].append((found, entry))
    assignment = _shared_start(list(attempts), "_")
    for who, own in attempts.items():
        programs = (
            f for f, _ in own if any(it.search(f["file"] or "") for it in (SOURCE, ARCHIVE))
        )
        latest = max(found["at"] for found, _ in own)
        last = max((found["at"] for found in programs), default=latest)
        doubts = [f"its last attempt has no program, so that of {last} was taken"] * (
            last != latest
        )
        own = [(found, entry) for found, entry in own if found["at"] == last]
        notes = "".join(_text(entry) for found, entry in own if not found["file"])
        user = who.removeprefix(assignment) if assignment else who.rpartition("_")[2]
        told = re.match(r"\w+: (.+) \(([^()]+)\)\s*$", notes, re.MULTILINE)
        name, user = (told[1], told[2]) if told else (user, user)
        # It shortens long names and spells out accents.
        pairs = re.findall(r"Original filename: ([^\r\n/]+)\s+Filename: ([^\r\n]+)", notes)
        originals = {given.strip(): first.strip() for first, given in pairs if first.strip(". ")}
        files = (
            replace(entry, name=(originals.get(entry.name[0]) or found["file"], *entry.name[1:]))
            for found, entry in own
            if found["file"]
        )
        yield HandIn(user, name, user, list(files), doubts)


def _by_folder(tops: dict[str, list[Entry]], wrapper: str) -> Iterator[HandIn]:
    """A folder, an archive or a lone source file for each student."""
    students = defaultdict[str, list[Entry]](list)
    for top, entries in tops.items():
        if len(entries[0].name) > 1:
            students[top] += [replace(e, name=e.name[1:] or e.name) for e in entries]
        elif (stem := re.sub(r"\.(py|js|java|c|cpp|jar)$", "", ARCHIVE.sub("", top))) != top:
            students[stem] += entries
        else:
            yield HandIn(top, top, None)
    shared = _shared_start(list(students), "-")
    # Two students may be van-dyke and van-houten.
    is_assignment = (
        len(students) > 2 or re.search(r"\d|-.", shared) or shared[:-1] in os.path.basename(wrapper)
    )
    assignment = _assignment(wrapper) or (shared if is_assignment else "")
    for top, entries in students.items():
        user = top.removeprefix(assignment)
        user = user if user and not user.isdigit() else top
        yield HandIn(top, user, user, entries)


def _shared_start(names: list[str], separator: str) -> str:
    start = os.path.commonprefix(names) if len(names) > 1 else ""  # noqa: RUF071
    return start[: start.rfind(separator) + 1]


def _text(entry: Entry) -> str:
    with suppress(Unreadable):
        for data in unpack([entry], 2**20).values():
            return found.text if (found := decoded(data)) else ""
    return ""
