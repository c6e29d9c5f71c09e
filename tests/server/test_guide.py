"""The workshop's help, and what keeps the browser's Python to the marker's."""

import inspect
import json
from textwrap import indent

import pytest

from diamondmine.arena.play import headless
from diamondmine.arena.practice import PracticeMine, practice_hunter
from diamondmine.client import Action, Hunter, Miner, Strategy
from diamondmine.client.older_python import builtins_of, compiled_as
from diamondmine.server.downloads.guide import guide
from diamondmine.server.downloads.workshop import this_python
from tests.support import drawn

CLASSES = json.loads(guide())["classes"]
PLAYERS = {
    "Miner": lambda: {"miner": PracticeMine("S>E").miner},
    "Hunter": lambda: {"hunter": practice_hunter()},
}


def examples(name):
    return [member["python"]["example"] for member in CLASSES[name]["members"]]


@pytest.mark.parametrize("kind", [Miner, Hunter, Strategy])
def test_every_method_and_field_has_words_and_an_example_in_both_languages(kind):
    chapter = CLASSES[kind.__name__]
    public = {name for name in (*vars(kind), *inspect.get_annotations(kind)) if name[0] != "_"}
    # The workshop deals each hunt itself.
    assert {one["python"]["name"] for one in chapter["members"]} - {"__init__"} == public - {
        "again"
    }
    for entry in chapter, *chapter["members"]:
        assert entry["text"] and entry["python"]["example"] and entry["javascript"]["example"]
    for member in chapter["members"]:
        assert all(member[it]["name"] in member[it]["example"] for it in ("python", "javascript"))


@pytest.mark.parametrize("name", PLAYERS)
def test_the_examples_run(name):
    for example in examples(name):
        exec(example, PLAYERS[name]())


def test_the_examples_of_a_strategy_make_one(capsys):
    methods = indent("\n".join(examples("Strategy")), "    ")
    exec(f"class Team(Strategy):\n{methods}", names := {"Strategy": Strategy, "Action": Action})
    headless.play(headless.set_up(drawn(">S.E"), [None], 1, 0.02), [(names["Team"], [1])])
    assert "1 found the exit" in capsys.readouterr().out


def run_as(python, source):
    exec(compiled_as(python, source, "bot.py"), {"__builtins__": builtins_of(python)})


def test_a_module_or_a_name_that_the_marker_lacks_is_not_found():
    older = this_python()
    older["modules"].remove("tomllib")
    older["names"]["math"].remove("cbrt")
    run_as(older, "import collections.abc, math\nmath.sqrt(len(collections.abc.__all__))")
    run_as(older, "try: from math import cbrt\nexcept ImportError: pass")
    for source, error in {
        "import tomllib": ModuleNotFoundError,
        "import js": ModuleNotFoundError,
        "from math import cbrt": ImportError,
        "import math; math.cbrt": AttributeError,
    }.items():
        with pytest.raises(error):
            run_as(older, source)
    run_as(this_python(), "import tomllib; from math import cbrt")


@pytest.mark.parametrize(
    "source",
    [
        "def f(x: 'Later', *rest: int) -> None:\n    y: Later = 1\nf(1)\nassert not f.__doc__",
        "from __future__ import annotations\ndef f(x: Later): pass",
        "class A:\n    def f(self, x: 'text'): pass\nassert A.__doc__ is None",
    ],
)
def test_annotations_that_every_python_allows_are_allowed(source):
    run_as(this_python() | {"version": [3, 11]}, source)
