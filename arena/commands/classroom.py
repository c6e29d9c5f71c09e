"""`mine-arena class`: a teacher's errands on a class's server."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, cast

import click

from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.entrant.connecting import connect_to_class
from diamondmine.arena.reports import class_tables
from diamondmine.arena.reports.gradebook import Gradebook
from diamondmine.arena.reports.key_sheet import KeySheet
from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import page_link, parse_address, saved_token
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.options import json_option
from diamondmine.protocol.classroom import MarkSheet, OwnWork, Pupil
from diamondmine.protocol.errors import BadInput, MineError, Refusal
from diamondmine.protocol.replies import Message
from diamondmine.system.files import check_writable, write_file

_PATH = click.Path(path_type=Path, readable=False)
_DECISIONS = "due", "adjust", "mark", "comment"
# Each of these options needs the one beside it.
_NEEDS = {
    **dict.fromkeys((*_DECISIONS, "clear", "download"), "student"),
    **dict.fromkeys(("student", "gradebook"), "assignment"),
    "of_version": "download",
    "column": "gradebook",
}
# For so long it waits out a marker that is held up.
_PATIENCE_SECONDS = 8

# It makes a request with the owner's token.
_Ask = Callable[..., Message]


@click.command("class")
@click.argument("address", metavar="ADDRESS")
@click.option("--token", envvar="MINE_TOKEN", help="The owner's, or MINE_TOKEN.")
@click.option("--password", envvar="MINE_PASSWORD", help="The server's, or MINE_PASSWORD.")
@click.option(
    "--roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Add these students, and print the keys of the new ones.",
)
@click.option("--new-key", metavar="NAME", help="Replace a student's key, and print it.")
@click.option("--release", metavar="NAME", help="Release this assignment's marks.")
@click.option("--withhold", metavar="NAME", help="Take a release back.")
@click.option("--assignment", metavar="NAME", help="Show its marks, once they are all in.")
@click.option("--csv", type=_PATH, metavar="OUT", help="Write its marks, or add the new keys.")
@click.option("--gradebook", type=_PATH, metavar="SHEET.csv", help="Fill it in, as contest does.")
@click.option("--column", metavar="HEADING", help="The gradebook's column for the marks.")
@click.option("--student", metavar="NAME", help="Show this one's versions; for these seven:")
@click.option("--due", metavar="TIME", help="Give an extension, as 2030-03-01T17:00+01:00.")
@click.option("--adjust", type=float, metavar="POINTS", help="Add to the mark, or take from it.")
@click.option("--mark", type=float, metavar="POINTS", help="Set the mark.")
@click.option("--comment", metavar="TEXT", help="Put this on the student's page.")
@click.option("--clear", type=click.Choice(_DECISIONS), multiple=True, help="Take one back.")
@click.option("--download", type=_PATH, metavar="OUT.zip", help="Write the latest version.")
@click.option("--of-version", type=click.IntRange(1, 10**9), metavar="N", help="Or this one.")
@click.option("-f", "--force", is_flag=True, help="Replace an OUT that exists.")
@json_option
def classroom(
    address: str, token: str | None, password: str | None, force: bool, as_json: bool, **asked: Any
) -> None:
    """Look after the class of a mine-server --class.

    With no option, it lists the assignments and the students. A student's NAME may be their id.

    \b
    Examples:
      mine-arena class lab3 --roster students.csv --csv keys.csv
      mine-arena class lab3 --assignment week1 --student "Ann Lee" --adjust -5
      mine-arena class lab3 --release week1 --assignment week1 --gradebook grades.csv
    """
    _check_options(asked, force)
    keys = KeySheet(asked["csv"], force) if asked["csv"] and not asked["assignment"] else None
    server = Server(*parse_address(address), password)
    with connect_to_class(server) as connection:
        ask = partial(connection.request, token=token or saved_token(server.host, server.port))
        if name := asked["assignment"]:
            # A wrong name is told before any key is made.
            ask("marks", assignment=name)
        page = page_link(
            connection.hello["address"] or connection.address, connection.hello["public_url"]
        )
        keyed = _make_keys(ask, asked["roster"], asked["new_key"])
        whole = ask("class")
        students = [keyed.get(it["id"], it) for it in whole["students"]]
        document = {"students": students, "assignments": whole["assignments"]}
        try:
            if not as_json and (asked["roster"] or asked["new_key"]):
                click.echo(class_tables.keys_text([*keyed.values()], len(students), page))
            if keys:
                keys.add([*keyed.values()], page)
            _decide(ask, asked)
            document["assignments"] = ask("class")["assignments"]
            if name:
                document |= _look_at_assignment(ask, asked, force, as_json)
            elif not (as_json or any(asked.values())):
                click.echo(class_tables.class_text(whole["assignments"], students))
        except MineError:
            # A key is shown only once.
            if as_json and keyed:
                print_json(document)
            raise
    if as_json:
        print_json(document)


def _check_options(asked: dict[str, Any], force: bool) -> None:
    for option, needed in _NEEDS.items():
        if asked[option] not in (None, ()) and not asked[needed]:
            raise BadInput(f"--{option.replace('_', '-')} needs --{needed}")
    if asked["csv"] and not (asked["assignment"] or asked["roster"] or asked["new_key"]):
        raise BadInput("--csv needs --assignment, --roster or --new-key")
    for out in filter(None, (asked["assignment"] and asked["csv"], asked["download"])):
        check_writable(out, overwrite=force)


def _make_keys(ask: _Ask, roster: Path | None, new_key: str | None) -> dict[str, Pupil]:
    """Returns the students who got a key, by id."""
    students: list[Pupil] = []
    if roster and new_key:
        raise BadInput("give --roster or --new-key, not both")
    if new_key:
        students = ask("newkey", name=new_key)["students"]
    elif roster:
        try:
            students = ask("roster", sheet=roster.read_bytes())["students"]
        except Refusal as refusal:
            raise Refusal(refusal.code, f"{roster}: {refusal}") from None
    return {student["id"]: student for student in students if "key" in student}


def _decide(ask: _Ask, asked: dict[str, Any]) -> None:
    values = {name: asked[name] for name in _DECISIONS if asked[name] is not None}
    if "due" in values:
        values["due"] = _moment(values["due"])
    if values or asked["clear"]:
        whose = {"assignment": asked["assignment"], "name": asked["student"]}
        ask("decide", **whose, **values, clear=asked["clear"])
        warn("Your decision is kept.")
    if name := asked["withhold"]:
        ask("release", assignment=name, released=False)
        warn(f"The marks of {name} are hidden again, and hand-ins are open.")
    if name := asked["release"]:
        ask("release", assignment=name)
        warn(f"The marks of {name} are released.")
        if names := _still_working(_current_sheet(ask, name)):
            warn(f"These see no mark until their extensions end: {'; '.join(names)}")


def _still_working(sheet: MarkSheet) -> list[str]:
    """Returns the names of the students whose extensions have not ended."""
    now = datetime.now(UTC)
    ends = {one["name"]: end for one in sheet["students"] if (end := one["extension"])}
    return [name for name, end in ends.items() if datetime.fromisoformat(end) >= now]


def _moment(text: str) -> str:
    try:
        if (moment := datetime.fromisoformat(text.strip())).tzinfo:
            return moment.isoformat()
    except ValueError:
        pass
    raise BadInput("--due is a date and time with its UTC offset, as in 2030-03-01T17:00+01:00")


def _current_sheet(ask: _Ask, assignment: str) -> MarkSheet:
    """Waits until the marker has caught up. Raises MineError if it cannot."""
    last_hope = time.monotonic()
    for waits in count():
        if (sheet := ask("marks", assignment=assignment, wait=True))["current"]:
            break
        if waits == 0:
            warn("Waiting for the marker to catch up. Ctrl-C loses nothing.")
        if not sheet["problem"]:
            last_hope = time.monotonic()
        elif time.monotonic() > last_hope + _PATIENCE_SECONDS:
            raise MineError(f"{assignment} cannot be marked now: {sheet['problem']}")
    return cast(MarkSheet, sheet)


def _look_at_assignment(ask: _Ask, asked: dict[str, Any], force: bool, as_json: bool) -> Message:
    """Prints and writes what is asked of it, and returns what the JSON says of it."""
    sheet = _current_sheet(ask, asked["assignment"])
    document = {name: value for name, value in sheet.items() if name in class_tables.OF_A_SHEET}
    text = class_tables.sheet_text(sheet)
    if student := asked["student"]:
        whose = {"assignment": asked["assignment"], "name": student}
        work = cast(OwnWork, ask("work", **whose))
        document |= {"versions": work["versions"], "marks": work["marks"]}
        text = class_tables.work_text(work)
        if out := asked["download"]:
            version = asked["of_version"] or max(len(work["versions"]), 1)
            write_file(out, ask("download", **whose, version=version)["zip"], overwrite=force)
    if not as_json:
        click.echo(text)
    if out := asked["csv"]:
        write_file(out, sheet["csv"].encode("utf-8-sig"), overwrite=force)
    if asked["gradebook"]:
        _fill_gradebook(
            Gradebook(asked["gradebook"], asked["column"], sheet["title"]), sheet, force
        )
    return document


def _fill_gradebook(book: Gradebook, sheet: MarkSheet, force: bool) -> None:
    enrolled = {student["id"] for student in sheet["students"]}
    students = [
        Entrant(standing["name"], id=standing["id"], is_enrolled=standing["id"] in enrolled)
        for standing in sheet["standings"]
        if standing["id"]
    ]
    marks = {standing["name"]: standing["mark"] for standing in sheet["standings"]}
    # On the course's site, a mark would tell how the hidden parts went.
    if names := _still_working(sheet):
        warn(f"These get no grade until their extensions end: {'; '.join(names)}")
    filled = book.filled(students, marks | dict.fromkeys(names), sheet["out_of"])
    if filled.data:
        write_file(book.marked, filled.data, overwrite=force)
    for note in filled.notes:
        warn(note)
    book.check(filled)
