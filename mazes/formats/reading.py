"""The one way in for every maze and cave file. The kind is told from the content."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.errors import Flaw, quoted
from diamondmine.mazes.formats.cave_reader import read_cave_lines
from diamondmine.mazes.formats.decoding import Line, decode, lines_of
from diamondmine.mazes.formats.moving_ai import HEADING, read_moving_ai
from diamondmine.mazes.formats.plain_text import read_plain_text
from diamondmine.mazes.formats.posts import TOP_WALL, read_posts
from diamondmine.mazes.formats.symbols import read_symbols, with_rock_cure
from diamondmine.mazes.formats.tables import find_grid
from diamondmine.mazes.furnishing import FloorPlan, furnish, restock
from diamondmine.mazes.maze import Maze
from diamondmine.mazes.surveying import cave_warnings, survey
from diamondmine.protocol.amounts import Amount

_JSON = re.compile(r'\{\s*["}]|\[\s*(?:["{\[\]]|[0-9]+\s*,)')
_CAVE = re.compile(r'[\s,;]*+"?[+-]?[0-9]++(?:\.0++)?"?(?:[\s,;:]|$)')
_NAME_FIRST = re.compile(r'[\s"]*+[^\W\d][^,;\t]{0,100}?(?:[\s,;"]++[0-9]++){3}')
_ROW = re.compile(r"[#.*SEse\s]*+")
_SIGNATURE = re.compile(r"^(?:type octile$|map$|[o+]-+[o+]|<maze|<\?xml)", re.MULTILINE)
_FORMATS = (
    "give a maze as XML, as a grid of two symbols such as # and ., as a Moving AI map "
    "or drawn with +--+, or caves as one a line: number, three tunnels, name"
)
_LINES_LOOKED_AT = 2000


@dataclass(frozen=True)
class Reading:
    """`warnings` tell what the reader changed or doubts."""

    content: Maze | CaveSystem
    warnings: tuple[str, ...] = ()

    def all_warnings(self) -> tuple[str, ...]:
        """Those of `mine-maze check`, for wherever a file is loaded. It surveys the whole maze."""
        spoilers = survey(self.content).warnings if isinstance(self.content, Maze) else ()
        return self.warnings + spoilers


def read(
    data: bytes | str,
    source: str = "maze",
    *,
    seed: int = 0,
    diamonds: Amount | None = None,
    tools: int | None = None,
    rock: str | None = None,
) -> Reading:
    """`source` names the file in errors. `diamonds` and `tools` replace a maze's own, if given.

    `rock` has the file read as a grid in which that symbol is rock.
    """
    warnings: list[str] = []
    try:
        content = _parse(decode(data, warnings), rock or "", warnings)
        if isinstance(content, FloorPlan):
            content = furnish(content, seed, diamonds, tools, warnings)
        elif isinstance(content, Maze):
            content = restock(content, seed, diamonds, tools)
        else:
            warnings += cave_warnings(content)
    except Flaw as fault:
        raise fault.found_in(source) from None
    return Reading(content, tuple(warnings))


def read_maze(data: bytes | str, source: str = "maze") -> Maze:
    return maze_of(read(data, source), source)


def read_caves(data: bytes | str, source: str = "caves") -> CaveSystem:
    return caves_of(read(data, source), source)


def maze_of(reading: Reading, source: str) -> Maze:
    if not isinstance(reading.content, Maze):
        cure = "hunt the wumpus in it, or give a maze"
        raise Flaw(None, "this is a cave file, not a maze", cure).found_in(source)
    return reading.content


def caves_of(reading: Reading, source: str) -> CaveSystem:
    if not isinstance(reading.content, CaveSystem):
        cure = "use it for a mine, or give a cave file"
        raise Flaw(None, "this is a maze, not a cave file", cure).found_in(source)
    return reading.content


def _parse(text: str, rock: str, warnings: list[str]) -> Maze | FloorPlan | CaveSystem:
    opening = text.lstrip()[:200]
    if not opening:
        raise Flaw(1, "the file is empty", _FORMATS)
    if opening.startswith("<") and not rock:
        # lxml takes longer to import than all the rest.
        from diamondmine.mazes.formats.xml_reader import read_xml

        return read_xml(text)
    if _JSON.match(opening):
        raise Flaw(1, "this is JSON, which is not read", _FORMATS)
    lines = lines_of(text)
    if rock:
        if opening.startswith("<") or not (grid := find_grid(lines, rock, warnings)):
            cause = f"found no grid with {quoted(rock)} in it"
            raise Flaw(lines[0].number, cause, "give --rock only for rows of symbols")
        return read_symbols(grid, rock, warnings)
    sample = [line for line in lines if line.text.strip()][:_LINES_LOOKED_AT]
    try:
        return _parse_lines(lines, sample, warnings)
    except Flaw as flaw:
        if _is_unmistakable(sample) or _are_caves(sample):
            raise
        raise with_rock_cure(flaw, lines) from None


def _parse_lines(
    lines: Sequence[Line], sample: Sequence[Line], warnings: list[str]
) -> Maze | FloorPlan | CaveSystem:
    try:
        doubts: list[str] = []
        content = _parse_known_format(lines, sample, doubts)
    except Flaw:
        if _is_unmistakable(sample) or not (grid := find_grid(lines, "", warnings)):
            raise
        return read_symbols(grid, "", warnings)
    warnings += doubts
    return content


def _parse_known_format(
    lines: Sequence[Line], sample: Sequence[Line], warnings: list[str]
) -> Maze | FloorPlan | CaveSystem:
    if _are_caves(sample):
        return read_cave_lines(lines, warnings)
    if any(HEADING.fullmatch(line.text) for line in sample[:3]):
        return read_moving_ai(lines)
    if any(TOP_WALL.match(line.text) for line in sample[:3]):
        return read_posts(lines)
    for line in sample:
        if line.text.lstrip().lower().startswith(("<maze", "<?xml")):
            cause = f"found {quoted(sample[0].text.strip())} above the XML"
            raise Flaw(sample[0].number, cause, "remove it")
    if any(_ROW.fullmatch(line.text) for line in sample):
        return read_plain_text(lines, warnings)
    named = [line for line in sample if _NAME_FIRST.match(line.text)]
    if 2 * len(named) > len(sample):
        cause = "the line starts with a name, but a cave's number must come first"
        raise Flaw(named[0].number, cause, "move the names to the last column")
    cause = f"found {quoted(sample[0].text.strip())}, which starts no maze or cave file"
    raise Flaw(sample[0].number, cause, _FORMATS)


def _is_unmistakable(sample: Sequence[Line]) -> bool:
    """A slip in one of these formats must be named, though the file may also pass for a grid."""
    opening = "\n".join(line.text.strip().lower() for line in sample[:5])
    return bool(_SIGNATURE.search(opening))


def _are_caves(sample: Sequence[Line]) -> bool:
    """A line of # may be a wall or a comment, but rows never start with numbers."""
    caves = sum(bool(_CAVE.match(line.text)) for line in sample)
    return caves > 2 or caves > sum(bool(_ROW.fullmatch(line.text)) for line in sample)
