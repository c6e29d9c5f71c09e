import re
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from diamondmine.mazes import Maze, MazeError, Start, read, read_maze, write_maze
from diamondmine.mazes.limits import tidy_name
from diamondmine.protocol.actions import FACINGS
from tests.mazes.checks import assert_refused, cells
from tests.support import GOLDEN, outside_files

CLEAN = (GOLDEN / "maze-v1.xml").read_text(encoding="utf-8")
MAZE = Maze(
    ("#######", "#S..**#", "#.#...E", "#######"),
    2,
    3,
    'Zoë\'s "pick & shovel"',
    (Start(2, 1, "west"), Start(1, 2)),
)
TOOLS = '<tools hammers="2" chisels="3"/>'
SCHEMA = etree.XMLSchema(etree.XML((files("diamondmine.mazes") / "maze.xsd").read_bytes()))


def changed(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new)


def test_the_golden_file_is_read_and_written():
    assert read_maze(CLEAN) == MAZE
    assert write_maze(MAZE) == CLEAN


FORMS = {
    "latin-1": changed("UTF-8", "ISO-8859-1").encode("latin-1"),
    "windows-1252": changed("UTF-8", "Windows-1252").encode("cp1252"),
    "declared latin-1, saved again as utf-8": changed("UTF-8", "ISO-8859-1").encode(),
    "declared utf-16, sent as text": changed("UTF-8", "UTF-16"),
    "no declaration": CLEAN.partition("\n")[2],
    "indented rows": changed("<row>", "<row>\n\t\t").replace("</row>", "\n  </row>"),
    "a row over two lines": changed("#S..**#", "#S..\n    **#"),
    "comments": changed("#S..", "#S<!-- store -->..").replace("<maze", "<!-- by me -->\n<maze"),
    "a long comment": changed(TOOLS, TOOLS + "<!--" + "#...#\n" * 9000 + "-->"),
    "cdata": changed("#S..**#", "<![CDATA[#S..**#]]>"),
    "a namespace": changed("<maze", '<maze xmlns="urn:mine"'),
    "a prefix": re.sub(r"<(/?)(?=\w)", r"<\1m:", changed("<maze", '<maze xmlns:m="urn:mine"')),
    "a schema location": changed(
        "<maze",
        '<maze xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
        ' xsi:noNamespaceSchemaLocation="maze.xsd"',
    ),
    "a style sheet": changed("<maze", '<?xml-stylesheet href="maze.css"?><maze'),
    "tools last": changed(TOOLS, "").replace("</maze>", TOOLS + "</maze>"),
    "upper case": re.sub("maze|row|tools|width|hammers|west", lambda word: word[0].upper(), CLEAN),
    "lower case s and e": changed("#S", "#s").replace(".E", ".e"),
    "spaces around numbers": re.sub(r'"(\d)"', r'" \1 "', CLEAN),
    "no version": changed(' version="1"', ""),
    "one line": CLEAN.replace("\n", ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms_read_as_the_clean_file(form):
    reading = read(FORMS[form])
    assert (reading.content, reading.warnings) == (MAZE, ())


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("#S..**#", "#S.**#", 5, "row 2 has 6 cells, but width is 7"),
        ("#S..**#", "#S  **#", 5, "not a space"),
        ("#S..**#", "#S..*x#", 5, "'x' as cell 6"),
        ("#S..**#", "#S..*ſ#", 5, "U+017F"),
        ("#S..**#", "#...**#", 4, "no store"),
        ("#.#...E", "#.#.S.E", 6, "second store (S), after the one on line 5"),
        ("#.#...E", "#.#..EE", 6, "second exit"),
        ("#.#...E", "#.#...#", 4, "no exit"),
        ('height="4"', 'height="5"', 2, "4 rows, but height is 5"),
        ('height="4"', 'height="3"', 7, "row 4, but height is 3"),
        ('width="7"', 'width="1025"', 2, "1 to 1024"),
        ('width="7"', 'width="seven"', 2, "width is 'seven'"),
        ('width="7"', f'width="{"9" * 5000}"', 2, "1 to 1024"),
        ('width="7"', "", 2, "lacks width"),
        ('width="7"', "width=7", 2, "straight quotes"),
        ('width="7"', 'width="7" WIDTH="8"', 2, "width twice"),
        ('version="1"', 'version="2" depth="3"', 2, "version '2'"),
        (TOOLS, "", 2, "<tools> is missing"),
        (TOOLS, TOOLS * 2, 3, "second <tools>"),
        ('hammers="2"', 'hammers="-1"', 3, "0 to 1024"),
        ('hammers="2"', 'hamers="2"', 3, "no attribute 'hamers'"),
        ('facing="west"', 'facing="up"', 8, "facing is 'up'"),
        ('x="2"', 'x="4"', 8, "is on '*'"),
        ('x="2"', 'x="7"', 8, "0 to 6"),
        ('x="1" y="2"', 'x="2" y="1"', 9, "line 8 already has a start"),
        ('<start x="1" y="2"/>', '<strat x="1" y="2"/>', 9, "'strat' is unknown"),
        ("<row>#S..**#</row>", "#S..**#", 5, "outside any <row>"),
        ("</maze>", "#######</maze>", 10, "outside any <row>"),
        ("#S..**#</row>", "#S..**#", 6, "close <row> first"),
        ("</maze>", "</maze><maze/>", 10, "broken"),
        ("&amp;", "&", 2, "write &amp;"),
        ("&amp;", "&nbsp;", 2, "write &amp;"),
        ("#S..**#", "#S..&nbsp;**#", 5, "write &amp;"),
        ("<maze", '<!DOCTYPE maze [<!ENTITY a "b">]>\n<maze', 2, "DOCTYPE"),
        ("<?xml", "My maze\n<?xml", 1, "above the XML"),
        ("maze", "html", 2, "outer element is 'html'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_named_with_its_line(old, new, line, words):
    assert_refused(changed(old, new), line, words)


def test_a_maze_needs_an_empty_cell():
    assert_refused(write_maze(Maze(("S*E",), 1, 1)), 4, "no empty cell")


def test_a_file_cut_short_anywhere_is_refused():
    for end in range(1, len(CLEAN.rstrip())):
        with pytest.raises(MazeError):
            read(CLEAN[:end])


def test_a_tag_with_endless_attributes_is_refused_before_it_is_parsed():
    attributes = "".join(f' a{number}=""' for number in range(9000))
    assert_refused(f"<maze{attributes}/>", 1, "far too long")


def test_a_name_is_printable_and_short():
    name = read_maze(changed("Zoë", "a&#10;b&#155;\u202ec\u200d" + "d" * 900)).name
    assert name.startswith("a b??cd") and len(name) == 100


@st.composite
def any_maze(draw):
    width, height = draw(st.integers(1, 9)), draw(st.integers(3, 9))
    rest = draw(st.text("#.*", min_size=width * height - 3, max_size=width * height - 3))
    text = "".join(draw(st.permutations("SE." + rest)))
    rows = tuple(text[start : start + width] for start in range(0, len(text), width))
    spots = draw(st.lists(st.sampled_from(sorted(cells(rows, "."))), unique=True))
    starts = tuple(Start(*spot, draw(st.sampled_from([None, *FACINGS]))) for spot in spots)
    tools = st.integers(0, 1024)
    return Maze(rows, draw(tools), draw(tools), tidy_name(draw(st.text())), starts)


@given(any_maze())
def test_what_is_written_is_valid_and_reads_back(maze):
    data = write_maze(maze).encode()
    SCHEMA.assertValid(etree.XML(data))
    assert read_maze(data) == maze


@pytest.mark.parametrize(
    ("old", "new"),
    [(TOOLS, ""), ("**", "xx"), ('"7"', '"0"'), ("west", "up"), ('x="1" y="2"', 'x="2" y="1"')],
)
def test_the_schema_catches_mistakes(old, new):
    assert not SCHEMA.validate(etree.XML(changed(old, new).encode()))


@pytest.mark.parametrize("path", outside_files("suite", "*.xml"))
def test_other_writers_files_come_back_unchanged(path):
    assert write_maze(read_maze(path.read_bytes())).strip() == path.read_text().strip()
