"""A contest's report as a table, as JSON and as CSV."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial

from diamondmine.arena.analysis.intervals import Interval
from diamondmine.arena.contest.report import Report
from diamondmine.arena.contest.results import Kept
from diamondmine.arena.contest.standings import Standing
from diamondmine.arena.marking.scores import Score
from diamondmine.commandline.tables import table
from diamondmine.protocol.text import counted, printable, seconds, spreadsheet_safe
from diamondmine.server.assignments.lessons import HUNT_LESSONS, LESSONS

# These are set to the left.
WORDS = ("Entrant", "Id")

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
        shown["Mark"] = lambda s: "none" if s.mark is None else str(s.mark)
    if plan.has_heats:
        shown["Rating"] = (lambda s: f"{s.rating:.0f}") if plan.parts else _rating_words
    if plan.ranked:
        totals = {"Won": lambda s: f"{s.won:,} of {s.games:,}"} if plan.has_hunts else _MINE
        totals = totals | {"Share": lambda s: "-" if s.share is None else f"{s.share:.1%}"}
        shown |= {name: partial(_if_played, cell) for name, cell in totals.items()}
    if not plan.parts:
        shown["95% interval"] = partial(_if_played, lambda s: _span(s.share_interval, ".0%"))
        shown["Could rank"] = lambda s: _span(s.could_rank, "d")
    if plan.settings.skills:
        total = len(HUNT_LESSONS if plan.has_hunts else LESSONS)
        shown["Skills"] = lambda s: (
            f"{len(s.skills or ())} of {total}" if report.skills[s.name] else "-"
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


def remarks(report: Report) -> Iterator[str]:
    """What the teacher should look into."""
    yield from report.plan.warnings
    doubts = {entrant.name: entrant.doubts for entrant in report.plan.entrants}
    compared = "opens" if report.plan.has_heats else "plays"
    for standing in report.standings:
        if standing.problem:
            yield f"{standing.name} has no mark. {standing.problem}"
        guessed = next(iter(report.games[standing.name].values())).score.notes.doubt
        for doubt in filter(None, (*doubts[standing.name], guessed)):
            yield f"{standing.name}: {doubt}"
        if like := standing.plays_like:
            yield f"{standing.name}: it {compared} move for move like {like}."
        if standing.earlier:
            yield f"{standing.name}: an earlier attempt counts, as it did better."
        if standing.adjust and standing.mark is not None:
            yield f"{standing.name}: its mark is adjusted by {standing.adjust:+}."
        elif standing.late:
            yield f"{standing.name}: it was handed in late."


def as_table(report: Report) -> str:
    shown = columns(report)
    rows = [[*shown], *([cell(s) for cell in shown.values()] for s in report.standings)]
    words = {index for index, name in enumerate(shown) if name in WORDS}
    lines = [f"{report.plan.title}: {report.subtitle}", "", *table(rows, words)]
    lines += ["", *legend(report), *remarks(report)]
    for standing in report.standings:
        scores = (kept.score for kept in report.games[standing.name].values())
        for reason, count in Counter(
            s.reason for s in scores if s.reason and not s.is_unplayed
        ).most_common(3):
            lines.append(f"{standing.name}, in {counted(count, 'game')}: {reason}")
    kept = "An" if report.plan.has_hunts else "Recordings, and an"
    lines.append(f"{kept} account of each fault: {report.folder / 'games'}")
    return "\n".join(map(printable, lines))


def as_document(report: Report) -> dict[str, object]:
    plan, figures = report.plan, [field.name for field in fields(Score) if field.name != "notes"]
    parts = {key: part.name for part in plan.parts for key in part.games}

    def game(name: str, maze: str, seed: int, kept: Kept) -> dict[str, object]:
        return {
            "name": name,
            "maze": maze,
            "seed": seed,
            "part": parts.get((maze, seed)),
            **{figure: getattr(kept.score, figure) for figure in (*figures, "won")},
            "heat": kept.fingerprint[:8]
            if plan.has_heats and (maze, seed) in plan.ranked
            else None,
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
        "games": [game(n, *key, kept) for n in names for key, kept in report.games[n].items()],
        "replaced": [game(*key, kept) for key, kept in report.replaced],
    }


def as_csv(report: Report) -> bytes:
    rows = [_csv_row(standing, report) for standing in report.standings]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*rows[0]])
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
    for name in ("comment", "handed_in", "problem"):
        row[name] = spreadsheet_safe(getattr(standing, name) or "")
    for part in standing.parts:
        name = spreadsheet_safe(str(part["name"]))
        row[f"part: {name}" if name in row else name] = part["points"]
    return row
