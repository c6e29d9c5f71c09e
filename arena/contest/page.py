"""A contest's report as one HTML file, with no script and nothing loaded from elsewhere."""

from collections.abc import Iterator

from lxml import html
from lxml.html.builder import CLASS, E

from diamondmine.arena.contest.report import HEADINGS, Report, cells
from diamondmine.arena.contest.running import YARDSTICK
from diamondmine.arena.contest.standings import Standing
from diamondmine.arena.scoreboard import seconds
from diamondmine.protocol import RELEASE
from diamondmine.protocol.text import counted, printable

_STYLE = """
:root { color-scheme: light dark; --ink: #1c2430; --soft: #5b6675; --line: #dde2e9; --paper: #fff;
  --gem: #58b4dc; --bad: #b3261e; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6ebf2; --soft: #9aa7b8; --line: #2c3542;
  --paper: #12171e; --gem: #1f6f94; --bad: #ff9c94; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 68rem; margin: 2rem auto; padding: 0 1rem; print-color-adjust: exact; }
h1 { margin-bottom: 0; overflow-wrap: anywhere; } h2 { margin: 2.2rem 0 .2rem; }
p { color: var(--soft); margin-top: .2rem; max-width: 48rem; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--line); }
thead th { color: var(--soft); font-weight: 500; }
.standings { width: 100%; } .standings :is(th, td):nth-child(2), .mazes th:first-child {
  text-align: left; }
.standings tbody td:nth-child(2) { font-weight: 600; }
.standings .close { color: var(--soft); text-align: left; }
.standings .chart { width: 30%; min-width: 11rem; text-align: left; }
.track { position: relative; height: 1.2rem; } .track div { position: absolute; }
.bar { inset-block: 0; background: var(--gem); }
.whisker { inset-block: .3rem; border-inline: 2px solid var(--ink);
  background: linear-gradient(var(--ink) 0 0) center / 100% 2px no-repeat; }
.par { inset-block: -.4rem; border-left: 1px dashed var(--soft); }
.mazes td { min-width: 4.5rem; text-align: center; border: 2px solid var(--paper);
  background: color-mix(in srgb, var(--gem) var(--share), var(--paper)); }
.mazes thead th + th { text-align: center; } .fault { color: var(--bad); }
details { border-bottom: 1px solid var(--line); padding: .3rem 0; } summary { cursor: pointer; }
details td:first-child, details td:last-child, details th:first-child, details th:last-child {
  text-align: left; }
pre { font-size: 13px; margin: .2rem 0; white-space: pre-wrap; overflow-wrap: anywhere; }
details td[colspan] { white-space: normal; }
"""


def as_page(report: Report) -> bytes:
    policy = {
        "http-equiv": "Content-Security-Policy",
        "content": "default-src 'none'; style-src 'unsafe-inline'",
    }
    page = E.html(
        E.head(
            E.meta(charset="utf-8"),
            E.meta(policy),
            E.meta(name="viewport", content="width=device-width, initial-scale=1"),
            E.title(report.plan.title),
            E.style(_STYLE),
        ),
        E.body(
            E.h1(report.plan.title),
            E.p(f"{report.subtitle}. Diamond Mine {RELEASE}."),
            *_standings(report),
            *_mazes(report),
            E.h2("Every game"),
            E.p("Recordings are in the results' folder. Play one with mine-client replay."),
            *(_games(report, standing) for standing in report.standings),
        ),
        lang="en",
    )
    return bytes(html.tostring(page, doctype="<!doctype html>", encoding="utf-8"))


def _standings(report: Report) -> Iterator[html.HtmlElement]:
    yield E.h2("Standings")
    yield E.p(
        f"Ranked by diamonds carried out, then miners out, then time. The bar is the share of the "
        f"{counted(report.par, 'diamond')} that the built-in crew carried out of the same games "
        f"(the dashed line), with its 95% interval. “≈ next” marks an entrant that these games "
        f"cannot tell apart from the one below."
    )
    scale = max(1.0, *((s.share_interval or (0, s.share or 0))[1] for s in report.standings))
    rows = [
        E.tr(
            *map(E.td, cells(standing)),
            E.td(CLASS("chart"), _bar(standing, scale)),
            E.td(CLASS("close"), "≈ next" if standing.clear_of_next is False else ""),
        )
        for standing in report.standings
    ]
    head = E.tr(*map(E.th, HEADINGS), E.th(CLASS("chart"), "Against the built-in crew"), E.td())
    yield _table("standings", head, rows)


def _bar(standing: Standing, scale: float) -> html.HtmlElement:
    def span(kind: str, start: float, end: float) -> html.HtmlElement:
        return E.div(CLASS(kind), style=f"left:{start / scale:.2%};right:{1 - end / scale:.2%}")

    track: html.HtmlElement = E.div(CLASS("track"), {"aria-hidden": "true"})
    track.extend([span("bar", 0, standing.share or 0), span("par", 1, 1)])
    if (interval := standing.share_interval) and interval[0] < interval[1]:
        track.append(span("whisker", *interval))
    return track


def _mazes(report: Report) -> Iterator[html.HtmlElement]:
    settings = report.plan.settings

    def mean(name: str, maze: str) -> float:
        games = [report.games[name][maze, seed] for seed in settings.seeds]
        return sum(kept.score.carried_out for kept in games) / len(games)

    names = [YARDSTICK, *(standing.name for standing in report.standings)]
    best = {maze: max(mean(name, maze) for name in names) or 1 for maze in settings.mazes}
    rows = [
        E.tr(
            E.th(name or E.em("The built-in crew"), scope="row"),
            *(
                E.td(
                    f"{mean(name, maze):.1f}", style=f"--share:{mean(name, maze) / best[maze]:.0%}"
                )
                for maze in settings.mazes
            ),
        )
        for name in names
    ]
    yield E.h2("Maze by maze")
    yield E.p("Diamonds carried out in a game, on average. The bluer, the nearer to the best.")
    yield _table(
        "mazes", E.tr(E.th("Entrant"), *(E.th(printable(m)) for m in settings.mazes)), rows
    )


def _games(report: Report, standing: Standing) -> html.HtmlElement:
    headings = "Maze", "Seed", "Carried out", "Mined", "Out", "Time", "Recording"
    rows = []
    for (maze, seed), kept in report.games[standing.name].items():
        score = kept.score
        figures = seed, score.carried_out, score.mined, score.out, seconds(score.time_ms)
        texts = printable(maze), *map(str, figures), kept.recording or "-"
        rows.append(E.tr(*map(E.td, texts)))
        if score.account:
            rows.append(E.tr(E.td(E.pre(CLASS("fault"), score.account), colspan=str(len(texts)))))
    summary = E.summary(E.b(standing.name))
    if standing.faults:
        summary.append(
            E.span(CLASS("fault"), f" with a fault in {counted(standing.faults, 'game')}")
        )
    return E.details(summary, _table("", E.tr(*map(E.th, headings)), rows))


def _table(kind: str, head: html.HtmlElement, rows: list[html.HtmlElement]) -> html.HtmlElement:
    return E.div(CLASS("wide"), E.table(CLASS(kind), E.thead(head), E.tbody(*rows)))
