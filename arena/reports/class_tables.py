"""What a class's server tells its teacher, as tables for a terminal."""

from collections.abc import Sequence
from datetime import datetime

from diamondmine.arena.reports.key_sheet import link_of
from diamondmine.commandline.tables import table
from diamondmine.protocol.classroom import Homework, MarkSheet, OwnWork, Pupil
from diamondmine.protocol.text import counted, plain, printable

# What `class --json` has of an assignment's table.
OF_A_SHEET = "title", "out_of", "released", "standings", "remarks", "decisions", "deliveries"

_DELIVERIES = {
    "no_link": "it waits until anyone follows this assignment's link",
    "no_account": "it waits until they follow one of the course's links",
    "sending": "it is on its way",
    "failed": "it will be tried again, since {why}",
}


def keys_text(keyed: Sequence[Pupil], enrolled: int, page: str) -> str:
    """Returns the new keys, each in the link that signs its student in."""
    total = f"The roster has {counted(enrolled, 'student')}."
    if not keyed:
        return f"{total} None of them is new."
    rows = [
        [it["name"], it["id"], it["group"] or "-", it["key"], link_of(it, page)] for it in keyed
    ]
    lines = _table(["Name", "Id", "Group", "Key", "Link"], rows, left=5)
    return f"{lines}\n\n{total} Give each their own key or link. A key is shown only this once."


def class_text(assignments: Sequence[Homework], students: Sequence[Pupil]) -> str:
    posted = [
        [it["assignment"], it["title"], _time(it["due"]), "released" if it["released"] else "open"]
        for it in assignments
    ]
    enrolled = [[it["name"], it["id"], it["group"] or "-"] for it in students]
    blocks = [
        _table(["Assignment", "Title", "Due", "State"], posted, left=4)
        or "There are no assignments. Each is a folder of the class's, with a contest.toml.",
        *(printable(problem) for it in assignments if (problem := it.get("problem"))),
        _table(["Student", "Id", "Group"], enrolled, left=3)
        or "The roster is empty. Add students with --roster FILE.",
    ]
    return "\n\n".join(blocks)


def sheet_text(sheet: MarkSheet) -> str:
    standings = {standing["id"]: standing for standing in sheet["standings"]}
    rows = []
    for student in sheet["students"]:
        standing = standings.get(student["id"], {})
        is_collected = standing.get("version") and not student["versions"]
        came = "collected" if is_collected else _time(student["handed_in"])
        times = came, _time(student["extension"])
        # What could not be played counts as a fault in every game.
        faults = None if standing.get("problem") else standing.get("faults")
        counts = student["versions"], faults, standing.get("penalty")
        figures = *(str(count or "-") for count in counts), _mark(standing.get("mark"))
        rows.append([student["name"], student["id"], *times, *figures])
    headings = ["Student", "Id", "Handed in", "Extension", "Versions", "Faults", "Penalty", "Mark"]
    state = "released" if sheet["released"] else "not released"
    title = printable(f"{sheet['title']}: out of {sheet['out_of']}, {state}")
    remarks = "\n".join(map(printable, sheet["remarks"]))
    blocks = title, _table(headings, rows, left=4), _deliveries_text(sheet), remarks
    return "\n\n".join(filter(None, blocks))


def _deliveries_text(sheet: MarkSheet) -> str:
    """Returns how many marks the course's site has, and why it lacks each of the others."""
    if not (deliveries := sheet["deliveries"]):
        return ""
    lines = [
        printable(f"{student['name']}: {_DELIVERIES[it['state']].format(why=it['why'])}")
        for student in sheet["students"]
        if (it := deliveries.get(student["id"])) and it["state"] != "arrived"
    ]
    arrived = len(deliveries) - len(lines)
    total = f"The course's site has {arrived:,} of {counted(len(deliveries), 'mark')}."
    return "\n".join([total, *lines])


def work_text(work: OwnWork) -> str:
    rows = [
        [
            str(it["version"]),
            _time(it["at"]),
            it["by"],
            str(it["penalty"] or "-"),
            _mark(it["mark"]),
        ]
        for it in work["versions"]
    ]
    blocks = [
        printable(f"{work['student']['name']}, {work['title']}: due {_time(work['due'])}"),
        _table(["Version", "Handed in", "By", "Penalty", "Public points"], rows, left=3)
        or "Nothing has come through the server.",
    ]
    if marks := work["marks"]:
        parts = [[it["name"], _mark(it["points"]), _mark(it["out_of"])] for it in marks["parts"]]
        counting = f" Version {marks['version']} counts." if marks["version"] else ""
        blocks.append(_table(["Part", "Points", "Out of"], parts, left=1))
        blocks.append(f"Mark: {_mark(marks['mark'])} out of {work['out_of']}.{counting}")
        blocks += [printable(f"Your comment: {marks['comment']}")] if marks["comment"] else []
    return "\n\n".join(blocks)


def _table(headings: list[str], rows: list[list[str]], left: int) -> str:
    """Returns nothing for no rows. The first `left` columns are words."""
    cells = [[*map(printable, row)] for row in rows]
    return "\n".join(table([headings, *cells], range(left))) if rows else ""


def _time(moment: str | None) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M %Z}" if moment else "-"


def _mark(mark: float | None) -> str:
    return "-" if mark is None else str(plain(mark))
