"""What a ladder remembers, as the screens show it. No query grows with the number of heats."""

import csv
import io
from typing import Any, cast

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.ladder import Career, LatestHeats, Moment, Place, RatedHeat, Rivalry
from diamondmine.protocol.text import spreadsheet_safe
from diamondmine.server.ladder.database import disk_trouble
from diamondmine.server.ladder.store import Store

_HEATS_LISTED = 20
_MOMENTS = 200
_COLUMNS = ("rank", "name", "rating", "uncertainty", "heats", "house", "provisional", "at_least")


def heat(store: Store, which: int | str) -> RatedHeat:
    """By its number, or the name of its match."""
    column = "id" if isinstance(which, int) else "match"
    if not (rows := _rows(store, f"SELECT * FROM heats WHERE {column} = ?", which)):
        raise Refusal("no_match", "No such heat has been rated.")
    number, match, ended, maze, recording_bytes = rows[0]
    places = _rows(
        store,
        "SELECT place, entrant, name, name NOT NULL AND key_sha256 IS NULL, carried_out, mined, "
        "out, forfeit, rating, places.change, team, time_ms, thinking_ms, drawing_cut "
        "FROM places LEFT JOIN entrants ON id = entrant WHERE heat = ? ORDER BY place, mined DESC",
        number,
    )
    return {
        "heat": number,
        "match": match,
        "ended": ended,
        "maze": maze,
        "recorded": recording_bytes != 0,
        "places": [cast(Place, _shaped(Place, row)) for row in places],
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
        "SELECT name, key_sha256 IS NULL, won, drawn, lost FROM rivalries "
        "JOIN entrants ON id = rival WHERE entrant = ? ORDER BY mu DESC",
        entrant.id,
    )
    return {
        "standing": store.entrants.standings[entrant.id],
        "history": [cast(Moment, _shaped(Moment, row)) for row in moments],
        "rivals": [cast(Rivalry, _shaped(Rivalry, row)) for row in rivals],
    }


def board_as_csv(store: Store) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, extrasaction="ignore")
    writer.writeheader()
    for standing in store.entrants.standings.values():
        writer.writerow({**standing, "name": spreadsheet_safe(standing["name"])})
    return text.getvalue()


def _rows(store: Store, query: str, *values: int | str) -> list[Any]:
    with disk_trouble():
        return store.database.execute(query, values).fetchall()


def _shaped(shape: type, row: tuple[Any, ...]) -> object:
    """The row has the shape's fields, in order."""
    fields = dict(zip(shape.__annotations__, row, strict=True))
    return fields | {
        name: bool(fields[name]) for name in ("house", "drawing_cut") if name in fields
    }
