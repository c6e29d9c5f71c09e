"""What the class's register holds about the course's site."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from diamondmine.server.classroom.register import Register
from diamondmine.server.lti.settings import Settings

# "gone" is a failure because the column seems to be ours no longer.
Outcome = Literal["sending", "arrived", "failed", "gone"]

_SCORES = """
SELECT line_item, student, subject, mark, out_of, outcome, why, tries
FROM scores JOIN links USING (line_item) JOIN accounts USING (issuer, student)
WHERE issuer = ? AND context = ? AND assignment = ?
"""


@dataclass(frozen=True)
class Score:
    """What one cell of the site's gradebook should hold, and whether it does."""

    line_item: str
    student: str
    subject: str
    # None empties the cell.
    mark: float | None
    out_of: float
    outcome: Outcome = "sending"
    why: str | None = None
    tries: int = 0


class Records:
    """Those of the course that the settings name. Only the class's disk thread may use them."""

    def __init__(self, register: Register, settings: Settings) -> None:
        self._transaction = register.transaction
        self._issuer = settings.issuer
        self._course = settings.issuer, settings.context_id

    def accounts(self) -> dict[str, str]:
        """Returns the site's id for each student who has followed a link, by the roster's."""
        with self._transaction() as database:
            query = "SELECT student, subject FROM accounts WHERE issuer = ?"
            return dict(database.execute(query, [self._issuer]))

    def set_account(self, student: str, subject: str) -> None:
        with self._transaction() as database:
            row = self._issuer, student, subject
            database.execute("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?)", row)

    def links(self) -> dict[str, str]:
        """Returns the assignment of each column of the gradebook, by its line item."""
        with self._transaction() as database:
            query = "SELECT line_item, assignment FROM links WHERE issuer = ? AND context = ?"
            return dict(database.execute(query, self._course))

    def set_link(self, line_item: str, assignment: str | None) -> bool:
        """Notes a column that the site has just named. Returns whether that changed anything."""
        with self._transaction() as database:
            before = database.total_changes
            change = (
                "DELETE FROM links WHERE line_item = ? AND (issuer, context, assignment) IS NOT"
            )
            row = line_item, *self._course, assignment
            database.execute(f"{change} (?, ?, ?)", row)
            if assignment:
                database.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)", row)
            change = "UPDATE scores SET outcome = 'failed' WHERE outcome = 'gone' AND line_item = ?"
            database.execute(change, [line_item])
            return database.total_changes > before

    def scores(self, assignment: str) -> list[Score]:
        with self._transaction() as database:
            return [Score(*row) for row in database.execute(_SCORES, (*self._course, assignment))]

    def put_scores(self, scores: Iterable[Score]) -> None:
        """Keeps scores that are to be sent, each in place of its cell's last."""
        rows = [(one.line_item, one.student, one.mark, one.out_of) for one in scores]
        with self._transaction() as database:
            change = "INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?, 'sending', NULL, 0)"
            database.executemany(change, rows)

    def set_outcome(self, scores: list[Score], outcome: Outcome, why: str | None = None) -> None:
        """Notes how the first one fared, and the rest with it. One that has changed is left."""
        rows = [
            (outcome, why, one is scores[0], one.line_item, one.student, one.mark, one.out_of)
            for one in scores
        ]
        change = "UPDATE scores SET outcome = ?, why = ?, tries = tries + ?"
        unchanged = "line_item = ? AND student = ? AND mark IS ? AND out_of = ?"
        with self._transaction() as database:
            database.executemany(f"{change} WHERE {unchanged}", rows)


def linked_assignments(register: Register) -> list[str]:
    """Returns those that have a column in any course."""
    with register.transaction() as database:
        return [name for (name,) in database.execute("SELECT DISTINCT assignment FROM links")]


def private_key(register: Register, make: Callable[[], bytes]) -> bytes:
    """Returns the server's own key, which is made the first time."""
    with register.transaction() as database:
        if not database.execute("SELECT 1 FROM private_key").fetchone():
            database.execute("INSERT INTO private_key VALUES (?)", [make()])
        pem: bytes = database.execute("SELECT pem FROM private_key").fetchone()[0]
    return pem
