"""One hand-in through `mark`: its copy, its build, and what leaves it with no mark."""

import json

import pytest

from diamondmine.arena.hand_ins.folders import arranged
from diamondmine.arena.marking.assignment import read_assignment
from diamondmine.arena.marking.builds import HandIn
from diamondmine.arena.marking.marker import mark
from tests.arena.arena_support import invoke
from tests.arena.marking.seam import BOT_FILE, digger, part, set_assignment
from tests.test_examples import need

LAUNCHER = 'echo x >> "$1"; echo "exec python3 -S $PWD/miner.py" > run.sh'
# It stops at its second game, if it can tell that it is its second.
REMEMBERS = "os.mkdir('seen')"


def marked(tmp_path, files, parts=None):
    assignment = read_assignment(set_assignment(tmp_path, parts or part()))
    named = {tuple(name.split("/")): text.encode() for name, text in files.items()}
    return mark(assignment, HandIn(arranged(named).files))


def test_it_is_built_once_and_each_game_has_a_fresh_copy_in_which_its_paths_hold(tmp_path):
    build = ["sh", "-c", LAUNCHER, "sh", str(tmp_path / "builds")]
    files = digger(4, first=REMEMBERS)
    files["bot.toml"] = f'command = ["sh", "run.sh"]\nbuild = {json.dumps(build)}'
    assert marked(tmp_path, files, part(seeds=[1, 2]) + part("More")).mark == 160
    assert (tmp_path / "builds").read_text() == "x\n"


@pytest.mark.parametrize("is_described", [True, False])
@pytest.mark.parametrize(
    ("command", "files", "line"),
    [
        (
            "python3",
            {"miner.py": "import os\nif os.environ['MINE_PORT']\n  pass"},
            "miner.py, line 2",
        ),
        ("node", {"miner.js": "// MINE_PORT\nlet = = 1"}, "miner.js, line 2"),
        (
            "java",
            {"Miner.java": "class Miner { // MINE_PORT\nvoid main( {} }"},
            "Miner.java, line 2",
        ),
    ],
)
def test_a_program_that_does_not_parse_has_no_mark(tmp_path, command, files, line, is_described):
    need(command)
    if is_described:
        files = files | {"bot.toml": f"command = {json.dumps([command, *files])}"}
    result = marked(tmp_path, files)
    (fault,) = result.unplayed.faults
    assert (result.mark, fault.kind) == (None, "build") and fault.line.startswith(line)


@pytest.mark.parametrize(("then", "points"), [("import late", None), ("eval('1 +')", 60)])
def test_a_syntax_error_in_mid_game_takes_the_mark_only_if_it_is_the_sources(
    tmp_path, then, points
):
    assert marked(tmp_path, digger(3, then=then) | {"late.py": "def f()"}).mark == points


def test_a_failed_build_is_quoted_at_the_students_own_line(tmp_path):
    need("cc")
    files = {"bot.toml": f'{BOT_FILE}build = ["cc", "m.c"]', "m.c": "int main() {\nreturn x; }"}
    assert marked(tmp_path, files).parts[0].line == "m.c, line 2: return x; }"


def test_each_new_assignment_has_hidden_seeds_of_its_own(tmp_path):
    seeds = []
    for name in "ab":
        invoke("new", "assignment", tmp_path / name)
        (hidden,) = (
            it for it in read_assignment(tmp_path / name / "contest.toml").parts if it.hidden
        )
        seeds += hidden.fields["seeds"]
    assert len({*seeds, 7301, 7302}) == 6
