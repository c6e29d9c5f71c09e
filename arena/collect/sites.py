"""How each course site names the files of a download. Each reader takes the files that it knows."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import msgspec
import yaml

from diamondmine.arena.collect.deliveries import Delivery, Receipt, last_attempt, text_of
from diamondmine.arena.hand_ins.archives import Entry
from diamondmine.protocol.errors import BadInput

# The entries of a download, by the first part of their names.
Tops = dict[str, list[Entry]]

GRADESCOPE_FILE = "submission_metadata.yml"
DATE = r"20\d\d[-_][01]\d[-_][0-3]\d(?!\d)"

# Ann Lee_12345_assignsubmission_file_/bot.zip, or with the file's name after the last _.
_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# Homework_alee_attempt_2026-03-01-12-00-00_bot.zip, and a .txt that describes the attempt.
_BLACKBOARD = re.compile(r"(?P<who>.+)_[^\W\d_]+_(?P<at>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)")
# 1234-56789 - Ann Lee - Mar 1, 2026 1159 PM, which is a folder or has the file's name after it.
_BRIGHTSPACE = re.compile(
    r"(?P<start>(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]+ \d{4}) (?P<time>\d{3,6})"
    r"(\W(?P<half>[AP]M))?)( ?\(\d+\))?( - (?P<file>.+))?"
)
# alee@example.org_2_handin.zip, but not alee@example.org_2026_03_01.zip
_AUTOLAB = re.compile(r"(?P<email>[^@\s]+@[^@\s_]+)_(?P<version>\d{1,3})_(?P<file>.+)")
_UPLOAD = r"((?P<upload>\d{1,30})_|(?=(text|link)\.html))(?P<file>.+)"
_CANVAS = [
    # From a quiz: lee_ann12345_question_777_9001_bot.zip
    re.compile(rf"(?P<name>.+?)_?(?P<late>_(?i:late)_)?(?P<id>\d+)_question_\d+_{_UPLOAD}"),
    # Marked anonymously: LATE_anon_aB3xZ_9001_bot.zip
    re.compile(rf"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^\W_]{{5}}))_{_UPLOAD}"),
    # leeann_LATE_12345_678901_bot.zip, but not alee_2026_03_01.zip
    re.compile(rf"(?P<name>((?!{DATE}).)+?)_(?P<late>(?i:late)_)?(?!{DATE})(?P<id>\d+)_{_UPLOAD}"),
]
_SECOND_UPLOAD = re.compile(r"(-\d+)+(?=\.\w+$)")
_PAGE = "feedback.html"

_Matched = list[tuple[re.Match[str], Entry]]


def is_a_sites_name(top: str) -> bool:
    patterns = _MOODLE, _BLACKBOARD, _BRIGHTSPACE, _AUTOLAB, *_CANVAS
    return any(pattern.fullmatch(top) for pattern in patterns)


def shared_start(names: list[str], separator: str) -> str:
    """Returns the start that several names share, up to its last separator."""
    start = os.path.commonprefix(names) if len(names) > 1 else ""  # noqa: RUF071
    return start[: start.rfind(separator) + 1]


def _taken(tops: Tops, *patterns: re.Pattern[str]) -> _Matched:
    """Takes the entries that match out of `tops`, each with the name that its student gave it."""
    matched: _Matched = []
    for top in list(tops):
        if found := next(filter(None, (pattern.fullmatch(top) for pattern in patterns)), None):
            for entry in tops.pop(top):
                name = tuple(filter(None, (found["file"], *entry.name[1:])))
                matched.append((found, replace(entry, name=name or entry.name)))
    return matched


def moodle_page(name: str, number: str) -> str:
    """Returns the name under which Moodle takes the page of a participant or a group."""
    return f"{name.replace('_', ' ')}_{number}_assignsubmission_file/{_PAGE}"


def _moodle(tops: Tops) -> Iterator[Delivery]:
    matched = _taken(tops, _MOODLE)
    deliveries: dict[str, Delivery] = {}
    # Only a group has no number. The others' numbers are then those of groups too.
    are_groups = any(not found["id"] for found, _ in matched)
    for found, entry in matched:
        name = found["name"]
        key = found["id"] or name
        # Moodle takes no page for the default group, which has no number.
        page = moodle_page(name, found["id"]) if found["id"] else None
        receipt = Receipt(name=name, group=are_groups, feedback=page)
        id = f"group {key}" if are_groups and found["id"] else key
        deliveries.setdefault(key, Delivery(key, id, receipt)).entries.append(entry)
    return iter(deliveries.values())


def _blackboard(tops: Tops) -> Iterator[Delivery]:
    originals = dict(tops)
    matched = _taken(tops, _BLACKBOARD)
    attempts = defaultdict[str, dict[str, list[Entry]]](lambda: defaultdict(list))
    assignment = shared_start([*{found["who"] for found, _ in matched}], "_")
    # The name and the username that an attempt's notes give.
    told: dict[str, tuple[str, str]] = {}
    for found, entry in sorted(matched, key=lambda pair: not pair[0]["file"]):
        who = found["who"]
        at = re.sub(r"-(..)-(..)-(..)$", r" \1:\2:\3", found["at"])
        files = attempts[who][at]
        if found["file"]:
            files.append(entry)
            continue
        notes = text_of(entry)
        if student := re.match(r"[^:\n]+: (.+) \(([^()]+)\)\s*$", notes, re.MULTILINE):
            told[who] = student[1], student[2]
        # It shortens or replaces some names. In every language the original is on the line before.
        values = [line.partition(": ")[2].strip() for line in notes.splitlines()]
        for first, given in zip(values, values[1:], strict=False):  # noqa: RUF007
            named = _BLACKBOARD.fullmatch(given)
            is_its_own = given in tops or (named and named["who"] == who and given in originals)
            if is_its_own and first not in originals.keys() - {given} and first.strip(". "):
                tops.pop(given, None)
                files[:] = [e for e in files if not named or e.name[0] != named["file"]]
                name = re.sub(r"[/\\]", "_", first)
                files += [replace(e, name=(name, *e.name[1:])) for e in originals[given]]
    for who, own in attempts.items():
        user = who.removeprefix(assignment) if assignment else who.rpartition("_")[2]
        # To guess could give it the folder of another student whose username ends alike.
        is_unclear = who not in told and not assignment and who.count("_") > 1
        name, user = (who, who) if is_unclear else told.get(who, (user, user))
        delivery = last_attempt(user, user, name, own)
        if is_unclear:
            delivery.doubts.append(f"its username is not clear from {who}; add the attempt's .txt")
        yield delivery


def _brightspace(tops: Tops) -> Iterator[Delivery]:
    students = defaultdict[str, _Matched](list)
    for found, entry in _taken(tops, _BRIGHTSPACE):
        students[found["id"]].append((found, entry))
    for id, own in students.items():
        attempts = defaultdict[str, list[Entry]](list)
        starts: dict[str, str] = {}
        for found, entry in own:
            at = _time_of(found)
            attempts[at].append(entry)
            starts[at] = found["start"]
        delivery = last_attempt(id, id, own[0][0]["name"], attempts)
        delivery.receipt.feedback = f"{starts[max(starts)]}/{_PAGE}"
        if len(attempts) > 1 and not all(re.match(DATE, at) for at in attempts):
            delivery.doubts.append(
                f"its dates cannot be read; {delivery.receipt.handed_in} was taken"
            )
        yield delivery


def _time_of(found: re.Match[str]) -> str:
    time = found["time"].zfill(4 if len(found["time"]) < 5 else 6)
    # Months are shortened in several ways, as Sep, Sept. and September are.
    day = re.sub(r"(?<=[^\W\d]{3})[^\W\d]+|[,.]", "", found["day"])
    written = f"{day} {time[:4]}{found['half'] or ''}"
    clock = "%I%M%p" if found["half"] else "%H%M"
    for order in ("%b %d", "%d %b"):
        with suppress(ValueError):
            return str(datetime.strptime(written, f"{order} %Y {clock}"))
    return written


def _autolab(tops: Tops) -> Iterator[Delivery]:
    students = defaultdict[str, _Matched](list)
    for found, entry in _taken(tops, _AUTOLAB):
        students[found["email"]].append((found, entry))
    for email, own in students.items():
        digits = max(len(found["version"]) for found, _ in own)
        attempts = defaultdict[str, list[Entry]](list)
        for found, entry in own:
            attempts[f"version {found['version'].zfill(digits)}"].append(entry)
        delivery = last_attempt(email, email, email, attempts)
        # Its attempts have numbers, and no times.
        delivery.receipt.handed_in = None
        yield delivery


def _canvas(tops: Tops) -> Iterator[Delivery]:
    rest = dict(tops)
    uploads = defaultdict[str, _Matched](list)
    for found, entry in sorted(_taken(rest, *_CANVAS), key=lambda it: -int(it[0]["upload"] or 0)):
        uploads[found["id"]].append((found, entry))
    # Anybody may put two numbers in a name. In Canvas's, most do, and an id is one student's.
    if any(len({found["name"] for found, _ in own}) > 1 for own in uploads.values()):
        return
    if sum(not is_a_note(top, entries) for top, entries in rest.items()) > len(uploads):
        return
    for id, own in uploads.items():
        described = "".join(text_of(e) for found, e in own if found["file"].endswith(".toml"))
        named: dict[tuple[str, ...], Entry] = {}
        for found, entry in own:
            tops.pop(found.string, None)
            # Canvas numbers a name that the student has used before.
            file = found["file"]
            name = (file if file in described else _SECOND_UPLOAD.sub("", file), *entry.name[1:])
            if name in named:
                name = (*name[:-1], f"{name[-1]}.{found['upload']}.earlier")
            named[name] = replace(entry, name=name)
        last = own[0][0]
        # It finds the student by the numbers in the name, so they all stay.
        page = last.string[: last.start("file")] + _PAGE
        receipt = Receipt(name=last["name"], late=bool(last["late"]), feedback=page)
        yield Delivery(id, id, receipt, list(named.values()))


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter]
    created_at: str = ""


def _gradescope(tops: Tops) -> Iterator[Delivery]:
    if GRADESCOPE_FILE not in tops:
        return
    try:
        # This loader makes nothing but text, lists and tables.
        fields = yaml.load(text_of(tops.pop(GRADESCOPE_FILE)[0], 2**28), yaml.CBaseLoader)
        submissions = msgspec.convert(fields, dict[str, _Submission])
    except (yaml.YAMLError, msgspec.ValidationError):
        raise BadInput(f"{GRADESCOPE_FILE} is damaged; export the submissions again") from None
    for top, submission in submissions.items():
        people = submission.submitters
        ids = sorted(person.sid or person.email or person.name for person in people)
        receipt = Receipt(name=" & ".join(person.name for person in people) or top)
        receipt.handed_in = submission.created_at[:19] or None
        if offset := re.search(r"(Z|[-+]\d\d:?\d\d)$", submission.created_at[19:]):
            receipt.utc_offset = offset[0]
        if len(ids) > 1:
            receipt.group = True
            receipt.members = ids
        entries = [replace(entry, name=entry.name[1:] or entry.name) for entry in tops.pop(top, ())]
        id = "+".join(ids) or top
        yield Delivery(id, id, receipt, entries)


def is_a_note(top: str, entries: list[Entry]) -> bool:
    """Whether this is a file that a site or a teacher puts beside the hand-ins."""
    is_a_file = len(entries[0].name) == 1
    return is_a_file and bool(re.search(r"(?i)^\.|\.(txt|csv|html|md|json|ya?ml|xlsx|log)$", top))


# Those whose names are the least likely to be an accident come first.
SITES: tuple[Callable[[Tops], Iterator[Delivery]], ...]
SITES = _gradescope, _moodle, _brightspace, _blackboard, _autolab, _canvas
