"""What a ladder remembers, as the screens show it. No query grows with the number of heats."""

import csv
import io
from collections.abc import Callable
from typing import Any, cast

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.ladder import (
    Career,
    KeptBot,
    LatestHeats,
    Moment,
    Place,
    RatedHeat,
    Rivalry,
)
from diamondmine.protocol.text import spreadsheet_safe
from diamondmine.server.ladder.database import disk_trouble
from diamondmine.server.ladder.store import Store

_HEATS_LISTED = 20
_MOMENTS = 200
_COLUMNS = ("rank", "name", "rating", "uncertainty", "heats", "house", "provisional", "at_least")
_OF_A_STUDENT = ("id", "student", "kept", "why")


def heat(store: Store, which: int | str) -> RatedHeat:
    """By its number, or the name of its match."""
    column = "id" if isinstance(which, int) else "match"
    if not (rows := _rows(store, f"SELECT * FROM heats WHERE {column} = ?", which)):
        raise Refusal("no_match", "No such heat has been rated.")
    number, match, ended, maze, recording_bytes = rows[0]
    places = _rows(
        store,
        "SELECT place, entrant, carried_out, mined, out, forfeit, rating, change, team, time_ms, "
        "thinking_ms, drawing_cut FROM places WHERE heat = ? ORDER BY place, mined DESC",
        number,
    )
    return {
        "heat": number,
        "match": match,
        "ended": ended,
        "maze": maze,
        "recorded": recording_bytes != 0,
        "places": [
            cast(Place, _shaped(Place, (place, entrant, *_who(store, entrant), *rest)))
            for place, entrant, *rest in places
        ],
    }


def latest_heats(store: Store, name: str | None, before: int | None) -> LatestHeats:
    """Everyone's, or those of one entrant."""
    values = [store.rated + 1 if before is None else before, _HEATS_LISTED + 1]
    query = "SELECT id FROM heats WHERE id < ? ORDER BY id DESC LIMIT ?"
    if name is not None:
        values.insert(0, store.entrants.named(name).id)
        query = "SELECT heat FROM places WHERE entrant = ? AND heat < ? ORDER BY nth DESC LIMIT ?"
    rows = _rows(store, query, *values)
    heats = [heat(store, number) for (number,) in rows[:_HEATS_LISTED]]
    return {"heats": heats, "more": len(rows) > len(heats)}


def career_of_a_student(store: Store, student: str) -> Career:
    """Looking does not put a student on the board, where they may want another name."""
    if entrant := store.entrants.by_student.get(student):
        return career(store, entrant.name)
    return {"standing": store.preview(student).standings[0], "history": [], "rivals": []}


def career(store: Store, name: str) -> Career:
    entrant = store.entrants.named(name)
    chosen = range(entrant.heats, 0, -1 - entrant.heats // _MOMENTS)
    moments = _rows(
        store,
        "SELECT heat, ended, rating, uncertainty FROM places JOIN heats ON id = heat "
        f"WHERE entrant = ? AND nth IN ({', '.join('?' * len(chosen))}) ORDER BY nth",
        entrant.id,
        *chosen,
    )
    rivals = _rows(
        store,
        "SELECT rival, won, drawn, lost FROM rivalries "
        "JOIN entrants ON id = rival WHERE entrant = ? ORDER BY mu DESC",
        entrant.id,
    )
    return {
        "standing": store.entrants.standings[entrant.id],
        "history": [cast(Moment, _shaped(Moment, row)) for row in moments],
        "rivals": [
            cast(Rivalry, _shaped(Rivalry, (*_who(store, rival), *record)))
            for rival, *record in rivals
        ],
    }


def board_as_csv(store: Store, kept: Callable[[str], KeptBot | None] | None) -> str:
    """With a class, `kept` gives a student's kept bot, and the file tells who is who."""
    text, entrants = io.StringIO(), store.entrants
    has_students = kept or entrants.by_student
    columns = (*_COLUMNS, *_OF_A_STUDENT) if has_students else _COLUMNS
    writer = csv.DictWriter(text, columns, extrasaction="ignore")
    writer.writeheader()
    for standing in entrants.standings.values():
        words = {"name": standing["name"]}
        if id := entrants.by_id[standing["entrant"]].student:
            student = store.roster.with_id(id)
            words |= {"id": id, "student": student.name if student else ""}
            if kept and (bot := kept(id)):
                words |= {"kept": bot["state"], "why": (bot["why"] or "").partition("\n")[0]}
        safe = {column: spreadsheet_safe(word) for column, word in words.items()}
        writer.writerow({**standing, **safe})
    return text.getvalue()


def _who(store: Store, entrant: int) -> tuple[str | None, bool]:
    """Returns its public name, or None if it was removed, and whether it is a house team."""
    one = store.entrants.by_id.get(entrant)
    return (one.name, one.house) if one else (None, False)


def _rows(store: Store, query: str, *values: int | str) -> list[Any]:
    with disk_trouble():
        return store.database.execute(query, values).fetchall()


def _shaped(shape: type, row: tuple[Any, ...]) -> object:
    """The row has the shape's fields, in order."""
    fields = dict(zip(shape.__annotations__, row, strict=True))
    return fields | {
        name: bool(fields[name]) for name in ("house", "drawing_cut") if name in fields
    }
