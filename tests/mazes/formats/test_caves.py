import csv
import io
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diamondmine.mazes import (
    Cave,
    CaveSystem,
    MazeError,
    bundled_caves,
    load_caves,
    read,
    read_caves,
    write_caves,
)
from tests.mazes.checks import assert_refused
from tests.support import GOLDEN, outside_files

COUNTED = (GOLDEN / "caves-v1.txt").read_text(encoding="utf-8")
FIXED = "1 2 3 4 A\n2 1 3 4 B\n3 2 1 5 C\n4 2 1 6 D\n5 3 6 6 E\n6 4 5 5 F\n"
NAME_FIRST = "".join(f"Hall{line[-1]} {line[:-2]}\n" for line in FIXED.splitlines())
RING = "".join(f"{n} 2 {(n - 1) % 8} {(n + 1) % 8} Cave {n}\n" for n in range(8))


def tunnels(text):
    return [cave.tunnels for cave in read_caves(text).caves]


def test_the_golden_file_is_read_and_written():
    caves = read_caves(COUNTED)
    assert caves.name == "Six of one"
    assert caves.caves[1:4] == (
        Cave(2, "Tinker's Nook", (1, 3, 3)),
        Cave(3, "Level 9", (2, 2, 3, 4)),
        Cave(4, "Écho", (5,)),
    )
    assert write_caves(caves) == COUNTED


def test_three_tunnels_without_a_count_though_half_the_lines_could_be_counted():
    assert tunnels(FIXED) == [(2, 3, 4), (1, 3, 4), (2, 1, 5), (2, 1, 6), (3, 6, 6), (4, 5, 5)]


def test_the_counted_layout_wins_when_both_fit():
    assert tunnels(RING)[0] == (7, 1)


@pytest.mark.parametrize(
    "text",
    [
        "6\n" + FIXED,
        "My caves, level 2\n\n6\n" + FIXED,
        "2024 edition\n" + FIXED,
        "######\n# 1 2 3 4 old\n######\n" + FIXED.replace("C\n", "C\n# more\n"),
        "6 # caves\nnumber tunnels name\n" + FIXED,
        FIXED.replace(" ", "\t"),
        "cave,1,2,3,name\n" + FIXED.replace(" ", ","),
        FIXED.replace("1", "01"),
        "".join(reversed(FIXED.splitlines(keepends=True))),
    ],
)
def test_ordinary_forms_read_as_the_clean_file(text):
    assert read(text) == read(FIXED)


def test_a_few_names_may_start_with_a_number():
    reading = read(FIXED.replace("A", "40 Thieves").replace("B", "6 Sisters"))
    assert [cave.name for cave in reading.content.caves[:2]] == ["40 Thieves", "6 Sisters"]
    assert "line 2" in reading.warnings[0]


def test_caves_out_of_reach_get_a_warning():
    [warning] = read(FIXED.replace("1 5 C", "1 1 C").replace("1 6 D", "1 1 D")).warnings
    assert warning.startswith("2 caves cannot be reached from cave 1") and warning.endswith("5, 6")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (FIXED.replace("3 2 1 5", "3 2 1 99"), 3, "tunnel to cave 99"),
        (FIXED.replace("3 2 1 5", "3 2 1 0"), 3, "tunnel to cave 0"),
        (FIXED.replace("3 2 1 5", "3 2 1 -1"), 3, "tunnel to cave -1"),
        (FIXED.replace("3 2 1 5", "3 2 l 5"), 3, "lists 1 before 'l 5 C'"),
        (FIXED.replace("3 2 1 5", "2 1 1 5"), 3, "cave 2 is also on line 2"),
        (FIXED.replace("3 2 1 5", "33 2 1 5"), 3, "there is a cave 33"),
        (FIXED.replace("6 4 5 5", "7 4 5 5"), 6, "no cave 6"),
        (FIXED.replace("1 2 3 4 A", "l 2 3 4 A"), 1, "expected a cave's number"),
        (FIXED.replace("1 2 3 4 A", "l 2 3 4 A").replace(" ", ","), 1, "number, found 'l, 2"),
        ("name,number,a,b,c\n" + NAME_FIRST.replace(" ", ","), 2, "number must come first"),
        (NAME_FIRST, 1, "number must come first"),
        (FIXED.replace(" C", ""), 3, "no name"),
        (FIXED.replace(" ", ":"), 1, "with spaces or commas between"),
        (FIXED.replace("1 5 C", "1 9 C").replace(" ", ";"), 3, "tunnel to cave 9"),
        ("7\n" + FIXED, 1, "count is 7"),
        (FIXED[:50], 5, "at least 6"),
        (FIXED + "The end\n", 7, "found 'The end'"),
        (RING.replace("3 2 2 4", "3 3 2 4"), 4, "should have 3 tunnels, but lists 2"),
        (RING.replace("3 2 2 4", "3 1 2 4"), 4, "4 looks like one more"),
        (RING.replace("3 2 2 4", "3 0"), 4, "0 tunnels"),
        (RING.replace(" Cave", " 0 0 Cave"), 1, "neither layout"),
        (RING.replace("Cave", ""), 1, "no names"),
        ("1 2 3 4 A\n" * 10_001, 10_001, "more than 10,000 caves"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_mistake_is_named_with_its_line(text, line, words):
    assert_refused(text, line, words)


@pytest.mark.parametrize("clean", [COUNTED, FIXED, RING], ids=["counted", "fixed", "ring"])
@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_caves_that_a_spreadsheet_saved(clean, delimiter, quoting):
    caves = [replace(cave, name=f"{cave.name}, east; end") for cave in read_caves(clean).caves]
    rows = [["Our caves"], [len(caves)], ["number", "tunnels", "name"], []]
    for cave in caves:
        count = [] if clean is FIXED else [len(cave.tunnels)]
        rows.append([cave.number, *count, *cave.tunnels, cave.name])
    saved = io.StringIO()
    padded = [row + [""] * (9 - len(row)) for row in rows]
    csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows(padded)
    assert read_caves(saved.getvalue()).caves == tuple(caves)


@pytest.mark.parametrize("clean", [COUNTED, FIXED, RING], ids=["counted", "fixed", "ring"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("first_decimal", [0, 3])
def test_caves_that_pandas_saved(clean, delimiter, index, first_decimal):
    caves = read_caves(clean).caves
    rows = [[""] * index + ["cave", "a", "b", "c", "name"]]
    for row, cave in enumerate(caves):
        numbers = [cave.number, *([] if clean is FIXED else [len(cave.tunnels)]), *cave.tunnels]
        numbers[first_decimal:] = map(float, numbers[first_decimal:])
        rows.append([row] * index + numbers + [""] * (6 - len(numbers)) + [cave.name])
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(rows)
    reading = read(saved.getvalue())
    assert (reading.content.caves, reading.warnings) == (caves, read(clean).warnings)


def test_a_first_column_without_a_heading_may_have_the_caves_own_numbers():
    rows = "".join(f"{n},{(n + 1) % 6},{(n + 2) % 6},{(n + 3) % 6},Hall\n" for n in range(6))
    assert tunnels(",a,b,c,name\n" + rows) == tunnels(rows)


def test_decimals_stay_in_a_name_and_a_fraction_is_no_cave():
    assert read_caves(FIXED.replace("A", "2.0 Hall")).caves[0].name == "2.0 Hall"
    decimal = re.sub("[0-9]", r"\g<0>.0", FIXED)
    assert read_caves(decimal.replace("A", "Hall 2.0")).caves[0].name == "Hall 2.0"
    assert_refused(decimal.replace("1.0 5.0", "1.5 5.0"), 3, "before '1.5")


@pytest.mark.parametrize("above", ["", "6\n", "Level 2\nnumber a b c name\n"])
@pytest.mark.parametrize("delimiter", " ,")
@pytest.mark.parametrize(
    "slip", ["l z 3 4", "1234", "l2 3 4", "1-2-3-4", "0 2 3 4", "2 2 3 4", "5 2 3 4", "7 2 3 4"]
)
def test_a_slip_in_the_first_cave_is_blamed_on_its_own_line(above, delimiter, slip):
    text = above + FIXED.replace("1 2 3 4", slip)
    assert_refused(text.replace(" ", delimiter), above.count("\n") + 1, "")


@pytest.mark.parametrize("slip", ["O2 7 1", "8 2 7 1", "0271", "#REF! 2 7 1"])
def test_a_slip_in_cave_0_is_blamed_on_its_own_line(slip):
    assert_refused(RING.replace("0 2 7 1", slip), 1, "cave 0")


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_column_after_the_name_gets_a_warning(delimiter):
    sheet = "number a b c name contents\n" + FIXED.replace("\n", " pit\n")
    [warning] = read(sheet.replace(" ", delimiter)).warnings
    assert warning.startswith("line 2 has several columns")


def test_commas_in_names_do_not_make_a_spreadsheet():
    assert read_caves(FIXED.replace(" A", ' "A",1,2')).caves[0].name == '"A",1,2'


@st.composite
def any_caves(draw):
    first = draw(st.integers(0, 1))
    numbers = range(first, first + draw(st.integers(6, 14)))
    ends = st.lists(st.sampled_from(numbers), min_size=1, max_size=5).map(tuple)
    names = st.sampled_from(["Pit", "Level 2", "Bob's #1 cave", "-", "洞"])
    return CaveSystem(tuple(Cave(number, draw(names), draw(ends)) for number in numbers))


@given(any_caves())
def test_what_is_written_reads_back(caves):
    assert read_caves(write_caves(caves)) == caves


@pytest.mark.parametrize("name", bundled_caves())
def test_bundled_caves(name):
    told = []
    caves = load_caves(name, told.append)
    assert (caves.name, told) == (name, [])
    assert len({cave.name for cave in caves.caves}) == 20


@pytest.mark.parametrize("path", outside_files("samples/caves", "wumpus2-*"))
def test_bundled_caves_have_the_classic_shapes(path):
    shapes = {}
    for name, _, *ends in list(csv.reader(path.read_text().splitlines(), delimiter="\t"))[1:]:
        shapes.setdefault(name, []).append(tuple(map(int, ends)))
    assert shapes == {name: [c.tunnels for c in load_caves(name).caves] for name in bundled_caves()}


@pytest.mark.parametrize("path", outside_files("samples/caves", "[cdmr]*"))
def test_real_files_are_read_or_refused_with_the_layouts(path):
    if any(word in path.name for word in ("cs248", "drashevsky", "contents")):
        with pytest.raises(MazeError, match="number, three tunnels, name"):
            load_caves(path)
    else:
        caves = load_caves(path).caves
        assert (len(caves), caves[0]) == (20, Cave(0, "The Fountainhead", (1, 4, 9)))


@pytest.mark.parametrize("path", outside_files("samples/caves", "reed-caves.txt"))
def test_one_wrong_number_in_a_real_file_is_blamed_on_its_line(path):
    lines = path.read_text().splitlines()
    for index, line in enumerate(lines[1:], 1):
        count = int(line.split()[1])
        slips = [(column, 99) for column in range(count + 2)] + [(1, count - 1), (1, count + 1)]
        for column, number in slips:
            wrong = f"{line[: 3 * column]}{number:2}{line[3 * column + 2 :]}"
            assert_refused("\n".join([*lines[:index], wrong, *lines[index + 1 :]]), index + 1, "")
