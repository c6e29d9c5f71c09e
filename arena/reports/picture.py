"""A recorded game as one picture: the maze, and where one team's miners went."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

from lxml.html.builder import E

from diamondmine.arena.reports.markup import Element
from diamondmine.protocol.recording import Reader

KEY = (
    "Each line is the trail of one of your miners, from a ring to a numbered disc. A blue diamond "
    "was left in the rock, and a hollow one was mined. S is the store, and E the exit."
)

_COLOURS = ("#d9480f", "#7048e8", "#2b8a3e", "#c2255c", "#1864ab", "#9c6f00")
_PIXELS = 28
_LANE_WIDTH = 0.11
_GEM = "M{}.5 {}.1l.35 .4l-.35 .4l-.35 -.4z"

_Trail = list[tuple[int, int]]


def picture(recording: Path, team: str | None) -> Element:
    """Draws a team's game as SVG, without its rivals. Raises OSError and RecordingError."""
    with recording.open("rb") as file:
        reader = Reader(file, str(recording))
        view = reader.header["view"]
        mined: set[tuple[int, int]] = set()
        own = (miner for miner in view["miners"] if team in (None, miner["team"]))
        trails = {miner["player"]: [(miner["x"], miner["y"])] for miner in own}
        for record in reader:
            mined.update((x, y) for x, y, _ in record["patch"].get("cells", ()))
            for step in record.get("steps", ()):
                trail = trails.get(step["player"])
                place = step["reply"]["x"], step["reply"]["y"]
                if trail and trail[-1] != place:
                    trail.append(place)
    width, height = view["width"], view["height"]
    parts = [
        E.rect(width=str(width), height=str(height), fill="#f3ede2"),
        *_maze(view["rows"], mined),
    ]
    for draw in (_trail, _disc):
        parts += [draw(number, trail) for number, trail in enumerate(trails.values())]
    size = {"viewBox": f"0 0 {width} {height}", "width": str(width * _PIXELS)}
    svg: Element = E.svg(size, {"role": "img", "aria-label": "The maze, with the trails"}, *parts)
    return svg


def _maze(rows: list[str], mined: set[tuple[int, int]]) -> Iterator[Element]:
    rock: list[str] = []
    gems_left: list[str] = []
    gems_mined: list[str] = []
    for y, row in enumerate(rows):
        for cell, run in groupby(enumerate(row), key=lambda item: item[1]):
            xs = [x for x, _ in run]
            if cell == "#":
                rock.append(f"M{xs[0]} {y}h{len(xs)}v1h-{len(xs)}z")
            for x in xs:
                if cell == "*":
                    gems = gems_mined if (x, y) in mined else gems_left
                    gems.append(_GEM.format(x, y))
                elif cell in "SE":
                    yield _label(cell, x + 0.5, y + 0.5, "#1c2430", 0.8)
    yield E.path({"shape-rendering": "crispEdges"}, d="".join(rock), fill="#4a4540")
    yield E.path(d="".join(gems_left), fill="#1c9ad6")
    yield E.path({"stroke-width": ".06"}, d="".join(gems_mined), fill="none", stroke="#1c9ad6")


def _shifted(number: int, place: tuple[int, int]) -> tuple[float, float]:
    """Returns a miner's point in a cell, so that trails through one corridor lie side by side."""
    side = 1 if number % 2 else -1
    lane = (number % len(_COLOURS) + 1) // 2
    shift = 0.5 + side * lane * _LANE_WIDTH
    return round(place[0] + shift, 2), round(place[1] + shift, 2)


def _trail(number: int, trail: _Trail) -> Element:
    steps = dict.fromkeys(tuple(sorted(pair)) for pair in pairwise(trail))
    path = "".join(
        "M{} {}L{} {}".format(*_shifted(number, a), *_shifted(number, b)) for a, b in steps
    )
    x, y = _shifted(number, trail[0])
    stroke = {"stroke": _COLOURS[number % len(_COLOURS)], "stroke-width": ".08"}
    ring = E.circle(cx=str(x), cy=str(y), r=".18")
    group: Element = E.g(stroke, {"stroke-linecap": "round"}, E.path(d=path), ring, fill="none")
    return group


def _disc(number: int, trail: _Trail) -> Element:
    x, y = _shifted(number, trail[-1])
    disc = E.circle(cx=str(x), cy=str(y), r=".36", fill=_COLOURS[number % len(_COLOURS)])
    group: Element = E.g(disc, _label(str(number + 1), x, y, "#fff", 0.5))
    return group


def _label(text: str, x: float, y: float, colour: str, size: float) -> Element:
    font = {"font-size": str(size), "font-weight": "700", "text-anchor": "middle"}
    label: Element = E.text(text, font, x=str(x), y=f"{y + size * 0.36:.2f}", fill=colour)
    return label
