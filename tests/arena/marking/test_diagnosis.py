"""What a failed program is told to have died of, and whether that leaves it a mark."""

import pytest

from diamondmine.arena.play.hosted.printed import final_error, last_lines, refusals
from diamondmine.arena.reports.remarks import remarks
from tests.arena.contest.holding import hold
from tests.arena.marking.seam import BOT_FILE, digger, marks, part, put, set_assignment
from tests.test_examples import need

STACK = 'Traceback (most recent call last):\n  File "m.py", line 1, in <module>\n    go()\n'
FRAMES = "\tat Miner.go(Miner.java:9)\n" * 40
NO_HEAP = 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space'
NO_CLASS = "Caused by: java.lang.ClassNotFoundException: Miner"
NO_BRACE = "Miner.java:9: error: reached end of file while parsing"


@pytest.mark.parametrize(
    ("output", "status", "has_begun", "error"),
    [
        (f"{STACK}ImportError: x\n{STACK}KeyError: 1\nbye", 1, True, "KeyError: 1"),
        (f"{STACK}ImportError: x", 0, True, None),
        (f"{STACK}ImportError: x", -11, False, None),
        (f"Exception in thread Thread-1:\n{STACK}MemoryError", -9, True, "MemoryError"),
        ("using defaults: No such file", 1, True, None),
        (f"{NO_HEAP}\n{FRAMES}", 1, True, NO_HEAP),
        (f"{NO_HEAP}\n{FRAMES}{NO_CLASS}\n{FRAMES}", 1, False, NO_CLASS),
        (f"{NO_BRACE}\n1 error\nError: Could not find\n{NO_CLASS}", 1, False, NO_BRACE),
        ("Error: no cache\nError: gone\nRequire stack:\n- m.js\n    at f", 1, True, "Error: gone"),
        ("make: cc: No such file\nmake: *** [a] Error 127", 2, False, "make: cc: No such file"),
        ("Picked up JAVA_TOOL_OPTIONS: -Dx", 1, False, None),
    ],
    ids=range(11),
)
def test_only_the_error_that_ended_a_program_is_its_cause(output, status, has_begun, error):
    assert final_error(output, status, has_begun) == error
    kept = last_lines(output, error)
    assert len(kept) <= 20 and (error is None or error in kept)


def test_a_thread_that_java_cannot_start_is_no_lack_of_memory():
    assert refusals("java.lang.OutOfMemoryError: unable to create native thread") == ("processes",)


def held(folder, bots, **more):
    set_assignment(folder, "")
    for name, files in bots.items():
        put(folder / name, files)
    entrants = {name: {"directory": name, **more.get(name, {})} for name in bots}
    return hold(folder, entrants, part())[0]


@pytest.mark.parametrize("has_bot_file", [True, False])
def test_a_fault_costs_the_same_with_a_bot_toml_and_without(tmp_path, has_bot_file):
    survives = "import traceback\ntry: import numpie\nexcept ImportError: traceback.print_exc()"
    bots = {
        "lacks": digger(2, then="import numpie"),
        "survives": digger(2, first=survives, then="1 / 0"),
        "hungry": digger(2, then="bytearray(2**60)"),
    }
    for files in bots.values() if not has_bot_file else ():
        del files["bot.toml"]
    report = held(tmp_path, bots)
    assert marks(report) == {"lacks": None, "survives": 40, "hungry": 0}
    assert "No module named 'numpie'" in next(remarks(report))
    assert report.marked("hungry").parts[0].score.fault == "memory"


def test_a_program_that_its_command_cannot_compile_has_no_mark(tmp_path):
    need("make")
    need("cc")
    by_make = {"bot.toml": 'command = ["make", "run"]', "Makefile": "run: m\n\t./m"}
    bots = {
        "typo": by_make | {"m.c": "int main() { return 0 }"},
        "unlinked": by_make | {"m.c": "int f(void); int main() { return f(); }"},
        "no compiler": {"bot.toml": 'command = ["sh", "run.sh"]', "run.sh": "kotlynx m.kt"},
        "crashes": by_make | {"m.c": "int main() { return 3; }"},
    }
    report = held(tmp_path, bots)
    assert marks(report) == dict.fromkeys(bots) | {"crashes": 0}
    assert "It does not compile: m.c:1:" in report.marked("typo").unplayed.reason


def test_the_teacher_is_told_when_an_entrants_command_leaves_its_build_out(tmp_path):
    files = digger(1) | {"bot.toml": f'{BOT_FILE}build = ["python3", "-c", "1 / 0"]'}
    command = {"command": ["python3", "miner.py"]}
    report = held(tmp_path, {"ann": files, "bo": files}, ann=command, bo=command | {"build": []})
    assert marks(report) == {"ann": 20, "bo": 20}
    (told,) = (remark for remark in remarks(report) if "bot.toml" in remark)
    assert told.startswith("ann: Its bot.toml is not used") and "no build" in told
