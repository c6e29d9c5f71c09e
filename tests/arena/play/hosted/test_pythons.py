"""`python` in a command, on machines with other Pythons or with none."""

import os
import sys

import pytest

from diamondmine.arena.play.hosted.pythons import with_python

PLAIN, WITH_LIBRARY, PYTHON_2 = "echo 3 False", "echo 3 True", "echo 2 False"
# What Windows has in place of a Python that was never installed.
STAND_IN = "echo Python was not found >&2; exit 49"
OURS = None


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes these the only programs on PATH."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def install(**programs):
        for name, script in programs.items():
            (folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (folder / name).chmod(0o700)
        return folder

    return install


@pytest.mark.parametrize(
    ("programs", "word", "source", "chosen"),
    [
        ({}, "python3", "", OURS),
        ({"python3": PLAIN}, "python", "", "python3"),
        ({"python": PLAIN, "python3": PLAIN}, "Python.exe", "", "python"),
        ({"python3": STAND_IN, "python": PLAIN}, "python3", "", "python"),
        ({"python": PYTHON_2}, "python", "", OURS),
        ({"python": PLAIN}, "python", "from diamondmine.client import Miner", OURS),
        ({"python": WITH_LIBRARY}, "python", "import diamondmine.client", "python"),
    ],
)
def test_the_users_python_is_kept_unless_it_cannot_run_the_bot(
    install, tmp_path, programs, word, source, chosen
):
    folder = install(**programs)
    (tmp_path / "bot.py").write_text(source)
    expected = str(folder / chosen) if chosen else sys.executable
    assert with_python([word, "bot.py"], tmp_path, False) == ((expected, "bot.py"), {})


def test_a_module_below_the_script_may_be_what_needs_the_library(install, tmp_path):
    install(python=PLAIN)
    (tmp_path / "brain").mkdir()
    (tmp_path / "brain" / "plan.py").write_text("import diamondmine.client")
    assert with_python(["python", "bot.py"], tmp_path, False)[0][0] == sys.executable


def test_a_wrapper_looks_the_name_up_itself_and_finds_ours_first(install, tmp_path):
    install()
    command, variables = with_python(["python", "bot.py"], tmp_path, True)
    assert command == ["python", "bot.py"]
    assert variables["PATH"].startswith(os.path.dirname(sys.executable) + os.pathsep)


@pytest.mark.parametrize("program", ["python3.12", "./python", "node"])
def test_any_other_program_is_left_alone(install, program):
    install()
    assert with_python([program, "bot.py"], None, False) == ([program, "bot.py"], {})
