"""What holds for every kind of file."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fuzz_readers import SEEDS, try_input
from diamondmine import mazes
from diamondmine.mazes import MazeError, load_caves, load_maze, read, read_caves, read_maze
from tests.mazes.checks import assert_playable, assert_refused
from tests.support import GOLDEN

KINDS = {
    "xml": (GOLDEN / "maze-v1.xml").read_text(encoding="utf-8"),
    "caves": (GOLDEN / "caves-v1.txt").read_text(encoding="utf-8"),
    "plain": "######\n#S  *#\n# ## E\n######\n",
    "moving ai": "type octile\nheight 3\nwidth 4\nmap\n..@.\n..T.\n....\n",
    "micromouse": "o---o---o\n|     G |\no   o   o\n| S |   |\no---o---o\n",
}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "bom in text": lambda text: "\ufeff" + text,
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "ansi": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "ctrl-z": lambda text: text + "\x1a",
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "trailing white space": lambda text: text.replace("\n", " \t\n"),
    "indented": lambda text: "    " + text.replace("\n", "\n    "),
    "indented by tabs": lambda text: "\t" + text.replace("\n", "\n\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("saved", SAVED)
def test_however_it_was_saved(kind, saved):
    assert read(SAVED[saved](KINDS[kind])).content == read(KINDS[kind]).content


def test_a_guessed_encoding_is_told():
    assert "Windows-1252" in read(KINDS["caves"].encode("cp1252")).warnings[0]


@pytest.mark.parametrize(
    ("data", "line", "words"),
    [
        (b"", 1, "empty"),
        (" \n\n", 1, "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", 3, "not a text file"),
        ("a\nb".encode("utf-16")[:-1], 1, "not a text file"),
        (b'<?xml version="1.0" encoding="shift_jis"?>\xff', None, "not valid in its encoding"),
        ('{"caves": []}', 1, "JSON"),
        ("[[1, 2, 3]]", 1, "JSON"),
        ("\nDear \x1b[31mreader", 2, "'Dear ?[31mreader'"),
        ("#" * (4 * 2**20 + 1), None, "larger than 4 MiB"),
        ("é" * (2 * 2**20 + 1), None, "larger than 4 MiB"),
        ("#" * 20_000, 1, "20,000 characters"),
        ("#\n" * 200_000, 100_000, "lines"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_is_no_maze_at_all(data, line, words):
    assert_refused(data, line, words)


def test_the_wrong_kind_is_refused():
    with pytest.raises(MazeError, match="cave file, not a maze"):
        read_maze(KINDS["caves"])
    with pytest.raises(MazeError, match="maze, not a cave file"):
        read_caves(KINDS["plain"])


def test_a_refusal_can_cross_between_processes():
    with pytest.raises(MazeError) as refusal:
        read("")
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


@settings(max_examples=400)
@given(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.integers(0, 300), st.integers(0, 4), st.text('#.*SE019-|o<>"&\t\n '))),
)
def test_a_damaged_file_is_read_or_refused(data, edits):
    for place, cut, text in edits[:4]:
        place %= len(data) + 1
        data = data[:place] + text[:3].encode() + data[place + cut :]
    try_input(data)


@given(st.binary() | st.text(st.characters(codec=None)))
def test_noise_is_read_or_refused(data):
    try_input(data)


def test_a_file_is_loaded_under_its_own_name_and_tells_its_warnings(tmp_path):
    path = tmp_path / "two rooms.map"
    path.write_text(".....#.\n")
    told = []
    assert load_maze(str(path), told.append).name == "two rooms"
    assert len(told) == 1 and told[0].startswith(f"{path}: filled 1 open cell with rock")


def test_loading_tells_what_would_spoil_a_game_and_the_cure(tmp_path):
    path = tmp_path / "bare.txt"
    path.write_text("S.E#.\n")
    told = []
    load_maze(path, told.append)
    assert told == [f"{path}: {warning}" for warning in read("S.E#.").all_warnings()]
    assert "no diamonds; put *" in told[0] and "sealed off" in told[1] and "fill" in told[1]


def test_a_bundled_name_wins_over_a_file_unless_it_is_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("warren").write_text("S.E")
    assert load_maze("warren").width > 3
    assert load_maze("./warren").width == load_maze(Path("warren")).width == 3


@pytest.mark.parametrize(
    ("name", "words"), [("nowhere", "no such file"), ("a\0b", "no such file"), (".", "a folder")]
)
def test_what_cannot_be_opened_lists_the_bundled_names(name, words):
    with pytest.raises(MazeError, match=f"{words}; .*first-shift, .*warren$"):
        load_maze(name)
    with pytest.raises(MazeError, match=f"{words}; .*dodecahedron"):
        load_caves(name)


@pytest.mark.parametrize("name", mazes.bundled_mazes())
def test_bundled_mazes_are_playable(name):
    maze = load_maze(name)
    assert_playable(maze)
    assert (maze.name, mazes.survey(maze).warnings) == (name, ())


def test_the_default_maze_fits_a_small_terminal_beside_the_panel():
    maze = load_maze(None)
    assert maze.name == mazes.DEFAULT_MAZE and maze.width <= 26 and maze.height <= 19


def test_importing_leaves_lxml_alone():
    code = "import sys, diamondmine.mazes; sys.exit('lxml' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
