"""A contest's report for the teacher, as one HTML file."""

from collections.abc import Iterator

from lxml.html.builder import CLASS, E

from diamondmine.arena.contest.entrants import YARDSTICK
from diamondmine.arena.contest.report import Report
from diamondmine.arena.contest.standings import Standing
from diamondmine.arena.marking.marks import Earned
from diamondmine.arena.reports.markup import Element, bar, bar_scale, document, table
from diamondmine.arena.reports.remarks import remarks
from diamondmine.arena.reports.tables import WORDS, columns, legend
from diamondmine.protocol import RELEASE
from diamondmine.protocol.text import counted, plain, printable, seconds


def as_page(report: Report) -> bytes:
    replays = "Recordings are in the results' folder. Play one with mine-client replay."
    return document(
        report.plan.title,
        E.p(f"{report.subtitle}. Diamond Mine {RELEASE}."),
        *_standings(report),
        *(_parts(report) if report.plan.parts else ()),
        *(_mazes(report) if report.plan.ranked else ()),
        E.h2("Every game"),
        E.p("" if report.plan.has_hunts else replays),
        *(_games(report, standing) for standing in report.standings),
    )


def _standings(report: Report) -> Iterator[Element]:
    if notes := [E.li(printable(remark)) for remark in remarks(report)]:
        yield from (E.h2("To look into"), E.ul(*notes))
    yield E.h2("Standings")
    has_marks, scale = bool(report.plan.parts), bar_scale(report.standings)
    bars = "" if has_marks else " The bar is the share, with its 95% interval."
    yield E.p(" ".join(legend(report)), bars)
    shown, out_of = columns(report), report.plan.out_of or 1
    kinds = {name: CLASS("words" if name in WORDS else "figure") for name in shown}
    rows = (
        E.tr(
            *(E.td(kinds[name], cell(s)) for name, cell in shown.items()),
            E.td(
                CLASS("chart"),
                bar((s.mark or 0) / out_of) if has_marks else bar(s.share, scale, s.share_interval),
            ),
        )
        for s in report.standings
    )
    chart = E.th(CLASS("chart"), f"Out of {out_of}" if has_marks else f"Against {report.yardstick}")
    yield table("standings", E.tr(*(E.th(kinds[name], name) for name in shown), chart), rows)


def _parts(report: Report) -> Iterator[Element]:
    def cell(one: Earned) -> Element:
        shown = "-" if one.points is None else str(plain(one.points))
        return E.td(shown, style=f"--share:{(one.points or 0) / one.part.points:.0%}")

    names = (standing.name for standing in report.standings)
    rows = (E.tr(E.th(name, scope="row"), *map(cell, report.marked(name).parts)) for name in names)
    headings = (E.th(f"{part.name} ({plain(part.points)})") for part in report.plan.parts)
    yield E.h2("Part by part")
    yield table("mazes", E.tr(E.th("Entrant"), *headings), rows)


def _mazes(report: Report) -> Iterator[Element]:
    places, seeds = report.plan.settings.places, report.plan.settings.seeds

    def mean(name: str, place: str) -> float:
        return sum(report.games(name)[place, seed].score.haul for seed in seeds) / len(seeds)

    names = [YARDSTICK, *(standing.name for standing in report.standings)]
    best = {place: max(mean(name, place) for name in names) or 1 for place in places}
    rows = (
        E.tr(
            E.th(name or E.em(report.yardstick.capitalize()), scope="row"),
            *(
                E.td(f"{mean(name, p):.1f}", style=f"--share:{mean(name, p) / best[p]:.0%}")
                for p in places
            ),
        )
        for name in names
    )
    hunts = report.plan.has_hunts
    haul = "Hunts won with a seed" if hunts else "Diamonds carried out in a game"
    yield E.h2("Cave system by cave system" if hunts else "Maze by maze")
    yield E.p(f"{haul}, on average. The bluer, the nearer to the best.")
    yield table("mazes", E.tr(E.th("Entrant"), *(E.th(printable(p)) for p in places)), rows)


def _games(report: Report, standing: Standing) -> Element:
    hunts = report.plan.has_hunts
    headings = ["Maze", "Seed", "Carried out", "Mined", "Out", "Time", "Recording"]
    rows = []
    for (place, seed), kept in report.games(standing.name).items():
        score = kept.score
        mine = score.carried_out, score.mined, score.out, seconds(score.time_ms), kept.recording
        figures = ["-" if it is None else str(it) for it in ([score.won] if hunts else mine)]
        if score.is_forfeit:
            figures[:4] = ["cut off", "", "", ""][: len(figures)]
        rows.append(E.tr(*map(E.td, (printable(place), str(seed), *figures))))
        if score.account:
            rows.append(E.tr(E.td(E.pre(CLASS("fault"), score.account), colspan="7")))
    summary = E.summary(E.b(standing.name))
    if standing.faults:
        summary.append(
            E.span(CLASS("fault"), f" with a fault in {counted(standing.faults, 'game')}")
        )
    skills = [E.p(f"Skills: {', '.join(standing.skills)}.")] if standing.skills else []
    head = E.tr(*map(E.th, ["Caves", "Seed", "Won"] if hunts else headings))
    return E.details(summary, *skills, table("", head, rows))
