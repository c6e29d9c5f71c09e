"""A contest's report as a table, as JSON and as CSV."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from diamondmine.arena.analysis.intervals import Interval
from diamondmine.arena.contest.changes import Change
from diamondmine.arena.contest.report import Report
from diamondmine.arena.contest.results import Kept
from diamondmine.arena.contest.standings import Standing
from diamondmine.arena.reports.remarks import remarks
from diamondmine.commandline.tables import table
from diamondmine.protocol.text import counted, printable, seconds, spreadsheet_safe

# These are set to the left.
WORDS = ("Entrant", "Id")

_OF_A_GAME = "carried_out", "out", "time_ms", "mined", "fault", "reason", "account", "won"

_Cell = Callable[[Standing], str]
_MINE: dict[str, _Cell] = {
    "Carried out": lambda s: f"{s.carried_out:,}",
    "Out": lambda s: f"{s.out:,}",
    "Time": lambda s: seconds(s.time_ms),
}


def columns(report: Report) -> dict[str, _Cell]:
    plan = report.plan
    shown: dict[str, _Cell] = {"Rank": lambda s: str(s.rank), "Entrant": lambda s: s.name}
    if any(standing.id for standing in report.standings):
        shown["Id"] = lambda s: s.id or "-"
    if plan.parts:
        shown["Mark"] = lambda s: _mark(s.mark)
    if plan.has_heats:
        shown["Rating"] = (lambda s: f"{s.rating:.0f}") if plan.parts else _rating_words
    if plan.ranked:
        totals = {"Won": lambda s: f"{s.won:,} of {s.games:,}"} if plan.has_hunts else _MINE
        totals = totals | {"Share": lambda s: "-" if s.share is None else f"{s.share:.1%}"}
        shown |= {name: partial(_if_played, cell) for name, cell in totals.items()}
    if not plan.parts:
        shown["95% interval"] = partial(_if_played, lambda s: _span(s.share_interval, ".0%"))
        shown["Could rank"] = lambda s: _span(s.could_rank, "d")
    if plan.skills:
        shown["Skills"] = partial(
            _if_played, lambda s: f"{len(s.skills or ())} of {len(plan.skills)}"
        )
    return shown | {"Faults": lambda s: str(s.faults or "-")}


def _if_played(cell: _Cell, standing: Standing) -> str:
    return (
        "-"
        if standing.problem and not standing.mined + standing.out + standing.won
        else cell(standing)
    )


def _span(interval: Interval | None, form: str) -> str:
    return " to ".join(dict.fromkeys(format(end, form) for end in interval)) if interval else "-"


def _rating_words(standing: Standing) -> str:
    interval = standing.rating_interval
    reach = f" +/- {(interval[1] - interval[0]) / 2:.0f}" if interval else ""
    return f"{standing.rating:.0f}{reach}"


def legend(report: Report) -> Iterator[str]:
    if report.plan.has_heats:
        yield "Rating: it decides the rank. 120 points more are twice a rival's diamonds."
    if report.plan.ranked:
        yield f"Share: of {report.par_words}."
    if not report.plan.parts:
        yield "Could rank: the ranks that these games leave open. More seeds narrow it."


def as_table(report: Report) -> str:
    shown = columns(report)
    rows = [[*shown], *([cell(s) for cell in shown.values()] for s in report.standings)]
    words = {index for index, name in enumerate(shown) if name in WORDS}
    lines = [f"{report.plan.title}: {report.subtitle}", "", *table(rows, words)]
    lines += ["", *legend(report), *remarks(report)]
    kept = "An" if report.plan.has_hunts else "Recordings, and an"
    lines.append(f"{kept} account of each fault: {report.folder / 'games'}")
    return "\n".join(map(printable, lines))


def changes_text(changes: Sequence[Change]) -> str:
    """Returns the lines with which a run ends."""
    if not changes:
        return "No mark has changed since the last run."
    rows = [[one.name, _mark(one.old), "->", _mark(one.new), one.cause] for one in changes]
    have = "has" if len(changes) == 1 else "have"
    heading = f"{counted(len(changes), 'mark')} {have} changed since the last run:"
    return "\n".join([heading, *table(rows, {0, 4}, "  ")])


def _mark(mark: float | None) -> str:
    return "none" if mark is None else str(mark)


def as_document(report: Report) -> dict[str, object]:
    plan = report.plan
    parts = {key: part.name for part in plan.parts for key in part.games}

    def game(name: str, kept: Kept) -> dict[str, object]:
        _, maze, seed = kept.slot.key
        is_a_heat = plan.has_heats and (maze, seed) in plan.ranked
        return {
            "name": name,
            "maze": maze,
            "seed": seed,
            "part": parts.get((maze, seed)),
            **{figure: getattr(kept.score, figure) for figure in _OF_A_GAME},
            "heat": kept.slot.fingerprint[:8] if is_a_heat else None,
            "recording": kept.recording and str(report.folder / kept.recording),
            "played_at": kept.played_at,
        }

    names = [standing.name for standing in report.standings]
    return {
        "title": plan.title,
        "out_of": plan.out_of,
        "hunter_won" if plan.has_hunts else "crew_carried_out": report.par,
        "warnings": plan.warnings,
        "remarks": [*remarks(report)],
        "standings": [vars(standing) for standing in report.standings],
        "games": [game(name, kept) for name in names for kept in report.games(name).values()],
        "replaced": [game(kept.slot.key[0], kept) for kept in report.replaced],
    }


def as_csv(report: Report) -> bytes:
    rows = [_csv_row(standing, report) for standing in report.standings]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*rows[0]] if rows else ["rank", "name", "id", "mark", "out_of"])
    writer.writeheader()
    writer.writerows(rows)
    # Without the mark, Excel takes it for the system's old encoding.
    return text.getvalue().encode("utf-8-sig")


def _csv_row(standing: Standing, report: Report) -> dict[str, object]:
    def estimate(name: str, value: float | None, interval: Interval | None) -> dict[str, object]:
        figures = zip(("", "_low", "_high"), (value, *(interval or (None, None))), strict=True)
        return {name + end: None if it is None else round(it, 4) for end, it in figures}

    counts = ("carried_out", "out", "time_ms", "mined", "games", "faults")
    row: dict[str, object] = {"rank": standing.rank, "name": spreadsheet_safe(standing.name)}
    row |= {count: getattr(standing, count) for count in counts}
    row |= estimate("share", standing.share, standing.share_interval)
    row["clear_of_next"] = {True: "yes", False: "no", None: None}[standing.clear_of_next]
    row["id"] = spreadsheet_safe(standing.id or "")
    row["best_rank"], row["worst_rank"] = standing.could_rank
    if report.plan.has_hunts:
        row["won"] = standing.won
    if report.plan.has_heats:
        row |= estimate("rating", standing.rating, standing.rating_interval)
    if standing.skills is not None:
        row |= {"skills_passed": len(standing.skills), "skills": " ".join(standing.skills)}
    if report.plan.parts:
        first = {name: row[name] for name in ("rank", "name", "id")}
        rest = dict.fromkeys(row) if standing.problem else row
        row = first | {"mark": standing.mark, "out_of": report.plan.out_of} | rest | first
    row |= {"adjust": standing.adjust or None, "late": "yes" if standing.late else None}
    if report.plan.settings.late_penalty:
        row["penalty"] = standing.penalty or None
    for name in ("comment", "handed_in", "problem"):
        row[name] = spreadsheet_safe(getattr(standing, name) or "")
    for part in standing.parts:
        name = spreadsheet_safe(part["name"])
        row[f"part: {name}" if name in row else name] = part["points"]
    return row
