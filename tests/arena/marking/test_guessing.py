"""Hand-ins with no bot.toml, as students arrange them. Each must score as the starter does."""

import json
import subprocess

import pytest

from diamondmine.arena.collect.collecting import collect
from diamondmine.arena.collect.record import RECORD, is_outdated, read_students
from diamondmine.arena.hand_ins.archives import read_folder
from diamondmine.arena.hand_ins.folders import digests_of, lay_out
from diamondmine.arena.hand_ins.starters import starter
from diamondmine.arena.reports.remarks import remarks
from tests.arena.arena_support import arena
from tests.arena.collect.downloads import zipped
from tests.arena.contest.holding import hold, score
from tests.support import outside_files
from tests.test_examples import need

PYTHON, JAVA, C = (starter(language).read_text() for language in ("python", "java", "c"))
OWN = f"{PYTHON}# mine\n"
GUARDED = "def main():\n" + f"    exec({PYTHON!r}, {{}})\nif __name__ == '__main__': main()\n"
TOOL = "public class Tool { static int one() { return 1; } public static void main(String[] a) {} }"
USES_TOOL = JAVA.replace("public class Miner {", "public class Miner { int one = Tool.one();")
USES_GRID = f'#include "grid.h"\n{C}\nint twice(void) {{ return 2 * size(); }}'
GRID = "int size(void) { return 1; }"
CREW = f"""
import os, threading
for _ in range(int(os.environ["MINE_MINERS"])):
    threading.Thread(target=exec, args=({PYTHON!r}, {{}})).start()
"""
MAKEFILE = "all: a b\na b: m.c\n\tcc -DN=1 -o $@ m.c -lm\nrun: a\n\t./a"
CMAKE = """cmake_minimum_required(VERSION 3.10)
project(bot C)
add_executable(bot src/m.c)
target_compile_definitions(bot PRIVATE N=1)
target_link_libraries(bot m)"""
NEEDS_N = f"{C}\nint n = N;"
MAIN = "int main() {}"
RUNS = "from {}brain import main\nmain()"
TERMS = "seeds = [1]\nminers = 2"


def marked(tmp_path, files, terms=TERMS):
    (tmp_path / "download.zip").write_bytes(zipped({"ann.zip": zipped(files)}))
    collect(tmp_path / "download.zip", tmp_path, 2**20)
    return hold(tmp_path, {"ann": {"directory": "ann"}}, terms)


@pytest.mark.parametrize(
    ("tool", "files"),
    [
        ("make", {"m.py": f"# toss a coin at tunnels, for MINE_MINERS\n{PYTHON}"}),
        ("make", {"main.py": GUARDED, "tests.py": "import main"}),
        ("make", {"main.py": "import miner; print(miner.main)", "miner.py": GUARDED}),
        (
            "make",
            {
                "p/__init__.py": "",
                "p/m.py": GUARDED,
                "p/__main__.py": "from .m import main; main()",
                "x": "",
            },
        ),
        ("make", {"m.py": OWN, "m - Copy.py": "MINE_PORT", "twin.py": OWN}),
        (
            "javac",
            {"src/Miner.java": USES_TOOL, "src/Tool.java": TOOL, "src/Draft.java": "class {"},
        ),
        ("javac", {"Miner (1).java": f"// Größe\n{JAVA}".encode("cp1252")}),
        ("cc", {"src/m.c": USES_GRID, "src/g.c": GRID, "include/grid.h": "int size(void);"}),
        ("make", {"m.c": f"{C}\nint n = N;", "Makefile": "go: m.c\n\tcc -DN=1 -o $@ m.c -lm"}),
        ("make", {"a.txt": "", "code/m.c": f"{C}\nint n = N;", "code/Makefile": MAKEFILE}),
        ("make", {"report.pdf": "", "code/m.py": f"open('a.txt')\n{PYTHON}", "code/a.txt": ""}),
        ("cmake", {"p/CMakeLists.txt": CMAKE, "p/src/m.c": NEEDS_N, "p/old/CMakeFiles/id.c": MAIN}),
        ("make", {"pkg/__init__.py": "", "pkg/brain.py": GUARDED, "pkg/run.py": RUNS.format(".")}),
        ("make", {"hw 1/pkg/brain.py": GUARDED, "hw 1/pkg/run.py": RUNS.format("pkg.")}),
        (
            "make",
            {"x.py": "", "my-bot/p/q/brain.py": GUARDED, "my-bot/p/r.py": RUNS.format("p.q.")},
        ),
    ],
    ids=[
        "comment",
        "tests",
        "imported",
        "package",
        "copies",
        "helper",
        "encoding",
        "include",
        "makefile",
        "nested makefile",
        "data file",
        "cmake",
        "module",
        "module by its package's name",
        "module further down",
    ],
)
def test_it_is_found_by_trying(tmp_path, tool, files):
    need(tool)
    report, _ = marked(tmp_path, files, f"{TERMS}\njoin_timeout_ms = 3000")
    assert (score(report, "ann").carried_out, score(report, "ann").fault) == (4, None)


def test_a_library_in_a_jar_is_on_the_class_path(tmp_path):
    need("javac")
    (tmp_path / "Tool.java").write_text(TOOL)
    subprocess.run(["javac", "Tool.java"], cwd=tmp_path, check=True)
    jar = zipped({"Tool.class": (tmp_path / "Tool.class").read_bytes()})
    report, _ = marked(tmp_path, {"src/Miner.java": USES_TOOL, "lib/tool.jar": jar})
    assert score(report, "ann").carried_out == 4


def test_a_crew_is_known_by_the_seats_that_it_takes(tmp_path):
    code = f"{CREW}print('all seated by one')\nraise SystemExit"
    report, players = marked(tmp_path, {"crew.py": code})
    recording = tmp_path / "results" / report.games("ann")["first-shift", 1].recording
    assert json.loads(arena("verify", recording, "--json").stdout)["out"] == 2
    assert players == ["ann"] and hold(tmp_path, {"ann": {"directory": "ann"}}, TERMS)[1] == []
    assert score(report, "ann").notes.is_crew


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"m.py": "import os\nos.environ['MINE_PORT']\nimport numpie"},
            "With python3 m.py: It crashed",
        ),
        ({"one.py": OWN, "two.py": f"{OWN}# other"}, "one.py and two.py are different programs"),
        ({"main.py": OWN, "two.py": f"{OWN}# other"}, "main.py and two.py are different programs"),
        (
            {"new.py": "import numpie  # MINE_PORT", "old/m.py": OWN},
            "With python3 new.py: It crashed",
        ),
        ({"m.py": "import numpie", "bot.toml": 'command = ["python3", "m.py"]'}, "named 'numpie'"),
        ({"Program.cs": ""}, "it has Program.cs"),
    ],
)
def test_if_no_way_is_sure_it_has_no_mark_and_a_cause(tmp_path, files, cause):
    report, _ = marked(tmp_path, files, '[[marks]]\nname = "A"\npoints = 1\nskill = "corridor"')
    (ann,) = report.standings
    assert (ann.mark, ann.parts[0]["points"]) == (None, None) and cause in ann.problem


def test_a_backup_that_plays_too_is_told_of(tmp_path):
    report, _ = marked(tmp_path, {"m.py": OWN, "m - Copy.py": f"{OWN}# other"})
    assert "ann: It was started from m.py; m - Copy.py plays too." in remarks(report)


def test_once_the_teacher_has_edited_a_guess_nothing_else_is_tried(tmp_path):
    marked(tmp_path, {"one.py": OWN})
    file = tmp_path / "ann" / "bot.toml"
    file.write_text(file.read_text().replace("one.py", "typo.py"))
    assert (
        "typo.py" in score(hold(tmp_path, {"ann": {"directory": "ann"}}, TERMS)[0], "ann").account
    )


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_wrong_guess_of_the_second_release_is_mended_unless_it_was_edited(tmp_path, is_edited):
    heading = "# mine-arena collect worked this out. Edits to it are kept.\n"
    files = {("m.py",): OWN.encode(), ("bot.toml",): f'{heading}strategy = "a.py:A"'.encode()}
    student = {"name": "ann", "directory": "ann", "entered": True, "files": digests_of(files)}
    (tmp_path / RECORD).write_text(json.dumps({"version": 1, "students": {"1": student}}))
    lay_out(tmp_path / "ann", files)
    if is_edited:
        (tmp_path / "ann" / "bot.toml").write_text(f'{heading}strategy = "b.py:B"')
    played = score(hold(tmp_path, {"ann": {"directory": "ann"}}, TERMS)[0], "ann")
    assert "b.py" in played.account if is_edited else played.carried_out == 4
    assert not is_outdated(tmp_path)
    now = read_folder(tmp_path / "ann", 2**20)
    assert read_students(tmp_path)["1"].is_mended(now) is is_edited


@pytest.mark.parametrize("folder", outside_files("cases/hand-ins", "mixed-c"))
def test_c_beside_cpp(tmp_path, folder):
    need("c++")
    report, _ = marked(tmp_path, {path.name: path.read_bytes() for path in folder.iterdir()})
    assert score(report, "ann").carried_out == 4
