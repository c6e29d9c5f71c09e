"""Whose each file of a download is: by a course site's names, or else by its folder."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from diamondmine.arena.collect import sites
from diamondmine.arena.collect.deliveries import Delivery, Receipt, is_program, last_attempt
from diamondmine.arena.hand_ins.archives import ARCHIVE, EMPTY, SOURCE, Entry
from diamondmine.arena.play.bots import BOT_FILE
from diamondmine.protocol.errors import BadInput

_DOWNLOAD = re.compile(
    r"(?i).*(submissions?|downloads?|hand-?ins?|(-\d+){6})|late|bots|students|repos"
)
# GitHub Classroom and Classroom 50 clone ASSIGNMENT-USER into a folder of this name.
_CLASSROOM = re.compile(r"(.+)(-submissions|_submissions_\d{4}[\dT_]+)")
_SECTION = re.compile(r"(?i)(section|class|tutorial|seminar)[-_ ]?\w{1,3}")
_DATED = re.compile(rf"(?P<who>.+?)[-_ ]+(?P<at>{sites.DATE})")
_PARTS = {"src", "test", "tests", "lib", "docs", "bin", "build", "out", "node_modules"}


def deliveries(entries: list[Entry], source: str) -> list[Delivery]:
    """Sorts a download's entries by student. Raises BadInput."""
    if any(entry.name == (BOT_FILE,) for entry in entries):
        raise BadInput(f"{source} is one bot; give the folder or the zip that holds them all")
    entries, wrapper = _unwrapped(entries, source)
    tops: sites.Tops = {}
    bots = {entry.name[0] for entry in entries if entry.name[1:] == (BOT_FILE,)}
    for entry in entries:
        if _SECTION.fullmatch(top := entry.name[0]) and top not in bots and entry.name[1:]:
            # Two sections may each have an ann.
            entry = replace(entry, name=(f"{top} {entry.name[1]}", *entry.name[2:]))
        if not entry.name[0].endswith(EMPTY):
            tops.setdefault(entry.name[0], []).append(entry)
    found = [delivery for site in sites.SITES for delivery in site(tops)]
    rest = {top: entries for top, entries in tops.items() if not sites.is_a_note(top, entries)}
    # A few strays in a site's download may be anybody's. Many are a class of their own.
    rest = rest if len(rest) > len(found) else {}
    nobodys = (Delivery(top, None, Receipt(name=top)) for top in tops if top not in rest)
    return [*found, *_by_folder(rest, wrapper), *nobodys]


def _unwrapped(entries: list[Entry], wrapper: str) -> tuple[list[Entry], str]:
    """Takes off the folders that hold everything. Returns the entries, and the innermost's name.

    A lone folder may be one late student's, so it takes a sign that it holds a class.
    """
    found = entries = [entry for entry in entries if entry.name != (EMPTY,)]
    named = os.path.basename(wrapper)
    while entries and not sites.is_a_sites_name(top := entries[0].name[0]):
        is_lone = all(e.name[0] == top and e.name[1:] not in ((), (BOT_FILE,)) for e in entries)
        prefix = _assignment(wrapper)
        is_a_students = prefix and top.startswith(prefix) and top != named
        if not is_lone or is_a_students:
            break
        entries = [replace(e, name=e.name[1:]) for e in entries if e.name[1:] != (EMPTY,)]
        is_loose = any(len(e.name) == 1 and SOURCE.search(e.name[0]) for e in entries)
        bots = {entry.name[0] for entry in entries if is_program(entry)}
        is_class = not is_loose and (len(bots - _PARTS) > 1 or top == named)
        tops = {entry.name[0] for entry in entries}
        is_a_sites = sites.GRADESCOPE_FILE in tops or any(map(sites.is_a_sites_name, tops))
        if is_class or is_a_sites or _DOWNLOAD.fullmatch(top) or _assignment(top):
            found, wrapper = entries, top
    return found, wrapper


def _assignment(wrapper: str) -> str:
    """Returns what GitHub Classroom puts before each user's name, if this folder is its."""
    found = _CLASSROOM.fullmatch(os.path.basename(wrapper))
    return f"{found[1]}-" if found else ""


def _by_folder(tops: sites.Tops, wrapper: str) -> Iterator[Delivery]:
    """Takes each folder, archive or lone file for one student's. Its name may end in a date."""
    stems = defaultdict[str, list[Entry]](list)
    for top, entries in tops.items():
        if len(entries[0].name) > 1:
            stems[top] += [replace(e, name=e.name[1:] or e.name) for e in entries]
        else:
            stem = ARCHIVE.sub("", top) if ARCHIVE.search(top) else os.path.splitext(top)[0]
            stems[stem] += entries
    dates = {stem: _DATED.fullmatch(stem) for stem in stems}
    students = defaultdict[str, dict[str, list[Entry]]](dict)
    for stem, date in dates.items():
        who = date["who"] if date else stem
        at = date["at"].replace("_", "-") if date else ""
        students[who].setdefault(at, []).extend(stems[stem])
    shared = sites.shared_start(list(students), "-")
    # Two students may be van-dyke and van-houten.
    is_assignment = (
        len(students) > 2 or re.search(r"\d|-.", shared) or shared[:-1] in os.path.basename(wrapper)
    )
    assignment = _assignment(wrapper) or (shared if is_assignment else "")
    for top, attempts in students.items():
        user = top.removeprefix(assignment)
        user = user if user and not user.isdigit() else top
        yield last_attempt(top, user, user, attempts)
