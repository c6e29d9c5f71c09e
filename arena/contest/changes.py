"""Which marks differ from those of the last run, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec

from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.report import Report, final_mark
from diamondmine.arena.contest.results import Results
from diamondmine.arena.marking.games import Game, digest
from diamondmine.arena.marking.limits import Limits
from diamondmine.protocol import RELEASE
from diamondmine.protocol.text import plain

_UPGRADE = "it was played again by this release of Diamond Mine"


@dataclass(frozen=True)
class Change:
    name: str
    # None for no mark.
    old: float | None
    new: float | None
    cause: str


class _Basis(msgspec.Struct):
    """All that a mark rests on."""

    # The version that counts, in words.
    version: str
    # A digest of each, by its name.
    parts: dict[str, str]
    # The contest's settings and the entrant's, by their names.
    settings: dict[str, str]
    release: str


def changes(report: Report, results: Results) -> list[Change] | None:
    """Returns the marks that are not as they were last noted, or None if none ever was."""
    noted = _noted(results)
    if not (report.plan.parts and (noted or report.before_the_upgrade)):
        return None
    bases = _bases(report)
    found = []
    for entrant in report.plan.entrants:
        name = entrant.name
        new = final_mark(entrant, report.counting[name])
        if name in noted:
            old, basis = noted[name]
            cause = "; ".join(_causes(basis, bases[name])) or "its games were played again"
        elif name in report.before_the_upgrade:
            old, cause = final_mark(entrant, report.before_the_upgrade[name]), _UPGRADE
        else:
            old, cause = None, "it had not been marked"
        if old != new:
            found.append(Change(name, old, new, cause))
    return found


def note_marks(report: Report, results: Results) -> None:
    """Adds each mark that is new, or has a new basis, to the results."""
    noted = _noted(results)
    bases = _bases(report)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    rows = [
        (one.name, one.mark, msgspec.json.encode(bases[one.name]).decode(), now)
        for one in report.standings
        if report.plan.parts and noted.get(one.name) != (one.mark, bases[one.name])
    ]
    query = "INSERT INTO marks (entrant, mark, basis, given_at) VALUES (?, ?, ?, ?)"
    with results.database as database:
        database.executemany(query, rows)


def _noted(results: Results) -> dict[str, tuple[float | None, _Basis]]:
    rows = results.database.execute("SELECT entrant, mark, basis FROM marks ORDER BY id")
    return {
        name: (None if mark is None else plain(mark), msgspec.json.decode(basis, type=_Basis))
        for name, mark, basis in rows
    }


def _bases(report: Report) -> dict[str, _Basis]:
    plan = report.plan
    parts = {
        part.name: digest(
            [part.points, part.goals, [Game(terms, "part").task for terms in part.games.values()]]
        )
        for part in plan.parts
    }
    names = "keep", "late_penalty", "wrapper", "build_wrapper", *Limits.__dataclass_fields__
    shared = {name: getattr(plan.settings, name) for name in names}
    shared["sandbox"] = bool(plan.settings.sandbox)
    bases = {}
    for entrant in plan.entrants:
        own = {
            name: getattr(entrant.start, name) for name in ("command", "strategy", "build", "crew")
        }
        own |= {"adjust": float(entrant.adjust), "mark": entrant.mark}
        own["due"] = str(entrant.due or plan.settings.due)
        settings = {name: repr(value) for name, value in (shared | own).items()}
        bases[entrant.name] = _Basis(_version(report, entrant), parts, settings, RELEASE)
    return bases


def _version(report: Report, entrant: Entrant) -> str:
    version = report.counting[entrant.name].version
    if version is None:
        is_latest = report.counting[entrant.name] is report.latest[entrant.name]
        return "its files cannot be had" if is_latest else "an attempt of an earlier release counts"
    if version.origin == "handed in":
        return f"version {version.number} counts, which was handed in"
    is_a_mend = entrant.student and version.number > 1
    return f"version {version.number} counts, {'your mend' if is_a_mend else 'from its folder'}"


def _causes(old: _Basis, new: _Basis) -> Iterator[str]:
    if old.version != new.version:
        yield new.version
    for name in old.parts | new.parts:
        if old.parts.get(name) != new.parts.get(name):
            how = "added" if name not in old.parts else "edited" if name in new.parts else "removed"
            yield f"the part {name} was {how}"
    for name, value in new.settings.items():
        if old.settings.get(name) != value:
            yield f"{name} was changed"
    if old.release != new.release:
        yield _UPGRADE
