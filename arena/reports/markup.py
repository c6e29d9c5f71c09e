"""What a contest's pages share. Each is one file, with no script and nothing from elsewhere."""

from collections.abc import Iterable
from typing import TypeAlias

from lxml import html
from lxml.html.builder import CLASS, E

from diamondmine.arena.analysis.intervals import Interval
from diamondmine.arena.contest.standings import Standing

Element: TypeAlias = html.HtmlElement

_STYLE = """
:root { color-scheme: light dark; --ink: #1c2430; --soft: #5b6675; --line: #dde2e9; --paper: #fff;
  --gem: #58b4dc; --bad: #b3261e; --good: #1b7a3d; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6ebf2; --soft: #9aa7b8; --line: #2c3542;
  --paper: #12171e; --gem: #1f6f94; --bad: #ff9c94; --good: #7fd99a; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 68rem; margin: 2rem auto; padding: 0 1rem; print-color-adjust: exact; }
h1 { margin-bottom: 0; overflow-wrap: anywhere; } h2 { margin: 2.2rem 0 .2rem; }
p { color: var(--soft); margin-top: .2rem; max-width: 48rem; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--line); }
thead th { color: var(--soft); font-weight: 500; }
.standings { width: 100%; } .words, .mazes th:first-child { text-align: left; }
.standings tbody td:nth-child(2) { font-weight: 600; }
.standings .chart { width: 30%; min-width: 11rem; text-align: left; }
.track { position: relative; height: 1.2rem; } .track div { position: absolute; }
.bar { inset-block: 0; background: var(--gem); }
.whisker { inset-block: .3rem; border-inline: 2px solid var(--ink);
  background: linear-gradient(var(--ink) 0 0) center / 100% 2px no-repeat; }
.par { inset-block: -.4rem; border-left: 1px dashed var(--soft); }
.mazes td { min-width: 4.5rem; text-align: center; border: 2px solid var(--paper);
  background: color-mix(in srgb, var(--gem) var(--share), var(--paper)); }
.mazes thead th + th { text-align: center; white-space: normal; } .fault { color: var(--bad); }
details { border-bottom: 1px solid var(--line); padding: .3rem 0; } summary { cursor: pointer; }
details td:first-child, details td:last-child, details th:first-child, details th:last-child {
  text-align: left; }
pre { font-size: 13px; margin: .2rem 0; white-space: pre-wrap; overflow-wrap: anywhere; }
details td[colspan], td.words { white-space: normal; }
.standings td.words { white-space: nowrap; } .good { color: var(--good); } li { margin: .2rem 0; }
.skill { padding: .3rem 0 .3rem 1.05em; border-bottom: 1px solid var(--line); }
summary p { margin: .1rem 0 0 1.05em; }
.mark { font-size: 2.4rem; font-weight: 700; color: var(--ink); margin: .6rem 0 .3rem; }
.mark + .track { background: var(--line); margin-bottom: .6rem; } .mark + .track .par { border: 0; }
.part { padding: .7rem 0; border-bottom: 1px solid var(--line); } .part p { margin: .2rem 0; }
h3 { display: flex; justify-content: space-between; gap: 1rem; margin: 0; font-size: 1.05rem; }
.part details { border: 0; } h3 span:last-child { white-space: nowrap; }
code { display: block; padding: .3rem .6rem; margin: .3rem 0; overflow-wrap: anywhere;
  font-size: 13px; color: var(--ink); background: var(--line); }
.lead { font-size: 1.25rem; color: var(--ink); } svg { max-width: 100%; max-height: 80vh; }
"""


def document(title: str, *body: Element) -> bytes:
    policy = {
        "http-equiv": "Content-Security-Policy",
        "content": "default-src 'none'; style-src 'unsafe-inline'",
    }
    head = E.head(
        E.meta(charset="utf-8"),
        E.meta(policy),
        E.meta(name="viewport", content="width=device-width, initial-scale=1"),
        E.title(title),
        E.style(_STYLE),
    )
    page = E.html(head, E.body(E.h1(title), *body), lang="en")
    return bytes(html.tostring(page, doctype="<!doctype html>", encoding="utf-8"))


def table(kind: str, head: Element, rows: Iterable[Element]) -> Element:
    return E.div(CLASS("wide"), E.table(CLASS(kind), E.thead(head), E.tbody(*rows)))


def bar_scale(standings: Iterable[Standing]) -> float:
    """Returns the share that fills a track, so that every bar and interval fits."""
    ends = (one.share_interval[1] if one.share_interval else one.share or 0 for one in standings)
    return max([1.0, *ends])


def bar(share: float | None, scale: float = 1, interval: Interval | None = None) -> Element:
    """Draws a share and its interval. A dashed line stands at the whole."""

    def span(kind: str, start: float, end: float) -> Element:
        return E.div(CLASS(kind), style=f"left:{start / scale:.2%};right:{1 - end / scale:.2%}")

    track: Element = E.div(CLASS("track"), {"aria-hidden": "true"})
    track.extend([span("bar", 0, share or 0), span("par", 1, 1)])
    if interval and interval[0] < interval[1]:
        track.append(span("whisker", *interval))
    return track
