"""Every change to a ladder, each as one transaction. A change waits for the disk."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import permutations
from pathlib import Path

import msgspec

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.ladder import Enrolment, folded_name
from diamondmine.server.classroom.register import Roster
from diamondmine.server.ladder.database import disk_trouble, open_ladder_file
from diamondmine.server.ladder.entrants import Entrant, Entrants
from diamondmine.server.ladder.names import is_anothers, publicly_named
from diamondmine.server.ladder.outcome import Finish, Outcome
from diamondmine.server.ladder.ratings import HOUSE, Rating
from diamondmine.server.tokens import hashed, new_secret


class Store:
    def __init__(self, folder: Path) -> None:
        """Raises BadInput or DiskTrouble."""
        database = self.database = open_ladder_file(folder)
        with disk_trouble():
            self.id: str = database.execute("SELECT id FROM ladder").fetchone()[0]
            self.rated: int = database.execute("SELECT max(id) FROM heats").fetchone()[0] or 0
            self._stored = self._read("SELECT * FROM entrants")
        # Any thread may replace it.
        self.roster = Roster(())
        self._named = self._stored, self.roster, Entrants(publicly_named(self._stored, self.roster))
        for name, rating in HOUSE.items():
            if not self.entrants.find(name):
                self._insert(name, None, rating)

    @property
    def entrants(self) -> Entrants:
        """The entrants by their public names. Any thread may ask."""
        stored, roster = self._stored, self.roster
        of_stored, of_roster, entrants = self._named
        if of_stored is not stored or of_roster is not roster:
            entrants = Entrants(publicly_named(stored, roster))
            self._named = stored, roster, entrants
        return entrants

    def preview(self, student: str) -> Entrants:
        """Returns the entrants as they would be with this student too, whose number is then 0."""
        newcomer = Entrant(0, "", "", Rating(), student=student)
        return Entrants(publicly_named(self._stored | {0: newcomer}, self.roster))

    def admit(self, student: str) -> None:
        """Puts a student on the board, unless they are there."""
        if student not in self.entrants.by_student:
            self._insert("", "", Rating(), student)

    def choose_name(self, student: str, name: str) -> None:
        if entrant := self.entrants.by_student.get(student):
            self.rename(entrant.name, name)
        else:
            self._insert(self._free_name(name, student=student), "", Rating(), student)

    def enrol(self, name: str, most: int) -> Enrolment:
        name, key = self._free_name(name), new_secret()
        if self.entrants.enrolled >= most:
            raise Refusal("limit", f"The ladder is full. Its ladder.toml has entrants = {most}.")
        self._insert(name, hashed(key), Rating())
        return {"name": name, "key": key}

    def rename(self, name: str, to: str) -> None:
        entrant = self._editable(name)
        to = self._free_name(to, entrant.id, entrant.student)
        with self._changing([entrant.id]) as database:
            database.execute("UPDATE entrants SET name = ? WHERE id = ?", (to, entrant.id))

    def rekey(self, name: str) -> Enrolment:
        entrant, key = self._editable(name), new_secret()
        if entrant.student:
            cure = "mine-arena class --new-key replaces it"
            raise Refusal("bad_request", f"{entrant.name} is a student, with one key: {cure}.")
        with self._changing([entrant.id]) as database:
            change = "UPDATE entrants SET key_sha256 = ? WHERE id = ?"
            database.execute(change, (hashed(key), entrant.id))
        return {"name": entrant.name, "key": key}

    def remove(self, name: str) -> None:
        """Its rivals keep their ratings and their heats."""
        gone = self._editable(name).id
        with self._changing([gone]) as database:
            database.execute("DELETE FROM entrants WHERE id = ?", (gone,))
            database.execute("DELETE FROM rivalries WHERE entrant = ?", (gone,))

    def _free_name(self, name: str, keeper: int | None = None, student: str | None = None) -> str:
        """The name as it would stand on the board, unless another has it."""
        if not (name := " ".join(name.split())):
            raise Refusal("bad_request", "A name needs more than spaces.")
        if "(house)" in folded_name(name):
            raise Refusal("bad_request", "Only a house team is called (house).")
        if (holder := self.entrants.find(name)) and holder.id != keeper:
            raise Refusal("name_taken", f"The name {holder.name!r} is taken.")
        if is_anothers(name, student, self.roster):
            raise Refusal("name_taken", f"The name {name!r} is taken.")
        return name

    def rate(self, outcome: Outcome, recorded: bool = True) -> int | None:
        """The heat's number, or None if it has too few teams left. A heat is rated only once.

        An entrant that was removed meanwhile keeps its place, and changes nobody's rating.
        """
        entrants = self.entrants.by_id
        finishes = [finish for finish in outcome.finishes if finish.entrant in entrants]
        with self._changing([finish.entrant for finish in finishes]) as database:
            known = database.execute("SELECT id FROM heats WHERE match = ?", (outcome.match,))
            if row := known.fetchone():
                return int(row[0])
            if len(finishes) < 2:
                return None
            last = database.execute("SELECT ended FROM heats ORDER BY id DESC LIMIT 1").fetchone()
            heat = database.execute(
                "INSERT INTO heats (match, ended, maze, recording_bytes) VALUES (?, ?, ?, ?)",
                (outcome.match, outcome.ended, outcome.maze, None if recorded else 0),
            ).lastrowid
            days = max(outcome.ended - last[0], 0) / 86_400 if last else 0
            after = self.entrants.after({one.entrant: one.place for one in finishes}, days)
            for finish in finishes:
                one, new = after.by_id[finish.entrant], after.standings[finish.entrant]
                old = self.entrants.standings[one.id]
                change = new["rating"] - old["rating"]
                database.execute(
                    "UPDATE entrants SET mu = ?, sigma = ?, form = ?, heats = ?, played_at = ?, "
                    "change = ?, moved = ? WHERE id = ?",
                    (
                        *one.rating,
                        one.heats,
                        one.played_at,
                        change,
                        old["rank"] - new["rank"],
                        one.id,
                    ),
                )
                rating = {"rating": new["rating"], "uncertainty": new["uncertainty"]}
                self._add_place(finish, heat=heat, nth=one.heats, change=change, **rating)
            for finish in outcome.finishes:
                if finish.entrant not in entrants:
                    # Nobody can ask for its career, so any number will do that is not taken.
                    self._add_place(finish, heat=heat, nth=-(heat or 0), change=0)
            database.executemany(
                "INSERT INTO rivalries VALUES (?, ?, ?, ?, ?) ON CONFLICT (entrant, rival) DO "
                "UPDATE SET won = won + excluded.won, drawn = drawn + excluded.drawn, "
                "lost = lost + excluded.lost",
                [
                    (a.entrant, b.entrant, a.place < b.place, a.place == b.place, a.place > b.place)
                    for a, b in permutations(finishes, 2)
                ],
            )
        self.rated = heat or 0
        return heat

    def _add_place(self, finish: Finish, **fields: int | None) -> None:
        row = msgspec.structs.asdict(finish) | fields
        self.database.execute(
            f"INSERT INTO places ({', '.join(row)}) VALUES (:{', :'.join(row)})", row
        )

    def count_recording(
        self, heat: int, size: int, quota: float, delete: Callable[[int], None]
    ) -> None:
        """Then deletes the oldest recordings until the rest fit the quota."""
        resize = "UPDATE heats SET recording_bytes = ? WHERE id = ?"
        with self._changing([]) as database:
            total, counted = database.execute(
                "SELECT ladder.recording_bytes, heats.recording_bytes FROM ladder, heats "
                "WHERE heats.id = ?",
                (heat,),
            ).fetchone()
            total += size - (counted or 0)
            database.execute(resize, (size, heat))
            while total > quota:
                oldest, freed = database.execute(
                    "SELECT id, recording_bytes FROM heats WHERE recording_bytes > 0 "
                    "ORDER BY id LIMIT 1"
                ).fetchone()
                delete(oldest)
                database.execute(resize, (0, oldest))
                total -= freed
            database.execute("UPDATE ladder SET recording_bytes = ?", (total,))

    def _editable(self, name: str) -> Entrant:
        entrant = self.entrants.named(name)
        if entrant.house:
            raise Refusal("bad_request", f"{entrant.name} is a house team, and stays as it is.")
        return entrant

    def _insert(
        self, name: str, key_sha256: str | None, rating: Rating, student: str | None = None
    ) -> None:
        added: list[int] = []
        with self._changing(added) as database:
            columns = "name, key_sha256, mu, sigma, form, student"
            row = f"INSERT INTO entrants ({columns}) VALUES (?, ?, ?, ?, ?, ?)"
            added.append(database.execute(row, (name, key_sha256, *rating, student)).lastrowid or 0)

    @contextmanager
    def _changing(self, entrants: list[int]) -> Iterator[sqlite3.Connection]:
        """`entrants` shows what became of these entrants once it is safe on the disk."""
        with disk_trouble(), self.database:
            yield self.database
            marks = ", ".join("?" * len(entrants))
            changed = self._read(f"SELECT * FROM entrants WHERE id IN ({marks})", *entrants)
        if entrants:
            kept = {id: one for id, one in self._stored.items() if id not in entrants}
            self._stored = kept | changed

    def _read(self, query: str, *values: int) -> dict[int, Entrant]:
        rows = self.database.execute(query, values)
        return {
            id: Entrant(id, name, key, Rating(mu, sigma, form), *counts)
            for id, name, key, mu, sigma, form, *counts in rows
        }
