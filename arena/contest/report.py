"""A finished contest as a table, as JSON and as CSV."""

import csv
import io
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from rich.cells import cell_len

from diamondmine.arena.contest.plan import Plan
from diamondmine.arena.contest.results import Kept, Results
from diamondmine.arena.contest.running import YARDSTICK
from diamondmine.arena.contest.standings import Standing, rank
from diamondmine.arena.scoreboard import seconds
from diamondmine.protocol.text import counted, printable, spreadsheet_safe

HEADINGS = ("Rank", "Entrant", "Carried out", "Out", "Time", "Share", "95% interval", "Faults")


@dataclass(frozen=True)
class Report:
    plan: Plan
    folder: Path
    standings: list[Standing]
    # By entrant, the yardstick too, and then by maze and seed.
    games: dict[str, dict[tuple[str, int], Kept]]

    @property
    def subtitle(self) -> str:
        settings = self.plan.settings
        return (
            f"{counted(len(self.standings), 'entrant')}, {counted(len(settings.mazes), 'maze')}, "
            f"{counted(len(settings.seeds), 'seed')}; {counted(settings.miners, 'miner')} and "
            f"{settings.minutes:g} min a game"
        )

    @property
    def par(self) -> int:
        return sum(kept.score.carried_out for kept in self.games[YARDSTICK].values())


def report_of(plan: Plan, results: Results) -> Report:
    names = [YARDSTICK, *(entrant.name for entrant in plan.entrants)]
    games = {name: {key: results.games[name, *key] for key in plan.games} for name in names}
    scores = {name: [kept.score for kept in games[name].values()] for name in names}
    yardstick = scores.pop(YARDSTICK)
    return Report(plan, results.folder, rank(scores, yardstick), games)


def cells(standing: Standing) -> tuple[str, ...]:
    """One for each of HEADINGS."""
    interval = standing.share_interval
    return (
        str(standing.rank),
        standing.name,
        f"{standing.carried_out:,}",
        f"{standing.out:,}",
        seconds(standing.time_ms),
        "-" if standing.share is None else f"{standing.share:.1%}",
        "-" if interval is None else f"{interval[0]:.0%} to {interval[1]:.0%}",
        str(standing.faults or "-"),
    )


def as_table(report: Report) -> str:
    rows = [HEADINGS, *map(cells, report.standings)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = [f"{report.plan.title}: {report.subtitle}", ""]
    for row, standing in zip(rows, [None, *report.standings], strict=True):
        padded = [" " * (width - cell_len(c)) + c for c, width in zip(row, widths, strict=True)]
        padded[1] = row[1] + " " * (widths[1] - cell_len(row[1]))
        close = standing is not None and standing.clear_of_next is False
        lines.append("  ".join(padded) + "  ~" * close)
    lines += [
        "",
        f"Share: of the {counted(report.par, 'diamond')} that the built-in crew carried out.",
    ]
    if any(standing.clear_of_next is False for standing in report.standings):
        lines.append("~ These games cannot tell it apart from the next entrant.")
    for standing in report.standings:
        scores = (kept.score for kept in report.games[standing.name].values())
        for reason, count in Counter(s.reason for s in scores if s.reason).most_common(3):
            lines.append(printable(f"{standing.name}, in {counted(count, 'game')}: {reason}"))
    lines.append(printable(f"Recordings, and an account of each fault: {report.folder / 'games'}"))
    return "\n".join(lines)


def as_document(report: Report) -> dict[str, object]:
    return {
        "title": report.plan.title,
        "crew_carried_out": report.par,
        "standings": [asdict(standing) for standing in report.standings],
        "games": [
            {
                "name": standing.name,
                "maze": maze,
                "seed": seed,
                **asdict(kept.score),
                "recording": kept.recording and str(report.folder / kept.recording),
            }
            for standing in report.standings
            for (maze, seed), kept in report.games[standing.name].items()
        ],
    }


def as_csv(report: Report) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    counts = ("carried_out", "out", "time_ms", "mined", "games", "faults")
    writer.writerow(["rank", "name", *counts, "share", "share_low", "share_high", "clear_of_next"])
    for standing in report.standings:
        shares = standing.share, *(standing.share_interval or (None, None))
        writer.writerow(
            [
                standing.rank,
                spreadsheet_safe(standing.name),
                *(getattr(standing, count) for count in counts),
                *(None if share is None else round(share, 4) for share in shares),
                {True: "yes", False: "no", None: None}[standing.clear_of_next],
            ]
        )
    # Without the mark, Excel takes it for the system's old encoding.
    return text.getvalue().encode("utf-8-sig")
