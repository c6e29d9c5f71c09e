"""A contest's report for the teacher, as one HTML file."""

from collections.abc import Iterator

from lxml.html.builder import CLASS, E

from diamondmine.arena.contest.entrants import YARDSTICK
from diamondmine.arena.contest.report import Report
from diamondmine.arena.contest.results import Kept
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
    has_marks = bool(report.plan.parts)
    bars = "" if has_marks else " The bar is the share, with its 95% interval."
    yield E.p(" ".join(legend(report)), bars)
    shown = columns(report)
    kinds = {name: CLASS("words" if name in WORDS else "figure") for name in shown}
    out_of = report.plan.out_of or 1
    scale = bar_scale(report.standings)

    def row(standing: Standing) -> Element:
        if has_marks:
            chart = bar((standing.mark or 0) / out_of)
        else:
            chart = bar(standing.share, scale, standing.share_interval)
        cells = (E.td(kinds[name], cell(standing)) for name, cell in shown.items())
        return E.tr(*cells, E.td(CLASS("chart"), chart))

    last_heading = f"Out of {out_of}" if has_marks else f"Against {report.yardstick}"
    head = E.tr(*(E.th(kinds[name], name) for name in shown), E.th(CLASS("chart"), last_heading))
    yield table("standings", head, map(row, report.standings))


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
    places = report.plan.settings.places
    seeds = report.plan.settings.seeds

    def mean(name: str, place: str) -> float:
        return sum(report.games(name)[place, seed].score.haul for seed in seeds) / len(seeds)

    names = [YARDSTICK, *(standing.name for standing in report.standings)]
    best = {place: max(mean(name, place) for name in names) or 1 for place in places}

    def row(name: str) -> Element:
        heading = E.th(name or E.em(report.yardstick.capitalize()), scope="row")
        means = ((mean(name, place), best[place]) for place in places)
        cells = (E.td(f"{own:.1f}", style=f"--share:{own / most:.0%}") for own, most in means)
        return E.tr(heading, *cells)

    hunts = report.plan.has_hunts
    haul = "Hunts won with a seed" if hunts else "Diamonds carried out in a game"
    yield E.h2("Cave system by cave system" if hunts else "Maze by maze")
    yield E.p(f"{haul}, on average. The bluer, the nearer to the best.")
    head = E.tr(E.th("Entrant"), *(E.th(printable(place)) for place in places))
    yield table("mazes", head, map(row, names))


def _games(report: Report, standing: Standing) -> Element:
    hunts = report.plan.has_hunts
    headings = ["Maze", "Seed", "Carried out", "Mined", "Out", "Time", "Recording"]
    rows = []
    for (place, seed), kept in report.games(standing.name).items():
        score = kept.score
        figures = _figures(kept, hunts)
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


def _figures(kept: Kept, is_a_hunt: bool) -> list[str]:
    """Returns the cells of one game, after its maze and its seed."""

    def shown(value: object) -> str:
        return "-" if value is None else str(value)

    score = kept.score
    if is_a_hunt:
        return ["cut off" if score.is_forfeit else shown(score.won)]
    if score.is_forfeit:
        return ["cut off", "", "", "", shown(kept.recording)]
    figures = score.carried_out, score.mined, score.out, seconds(score.time_ms), kept.recording
    return [shown(figure) for figure in figures]
