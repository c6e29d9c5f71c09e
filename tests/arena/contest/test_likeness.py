"""Copies are known by their source."""

import re

import pytest

from diamondmine.arena.contest.likeness import likenesses, source_of
from diamondmine.arena.contest.originals import shipped, starters
from diamondmine.arena.hand_ins.starters import EXAMPLES, LANGUAGES, starter
from diamondmine.arena.marking.assignment import skills_alone
from tests.support import ROOT

STARTER = starter("python").read_text()
MAPPER = (EXAMPLES / "mapping_miner.py").read_text()
# Programs that do not ship as bots stand in for students' own work.
OWN = [(ROOT / "mazes" / name).read_text() for name in ("digging.py", "surveying.py", "veins.py")]


def flags(partners=(), **hand_ins):
    sources = {}
    for name, files in hand_ins.items():
        files = files if isinstance(files, dict) else {"bot.py": files}
        sources[name] = source_of({(file,): text.encode() for file, text in files.items()})
    return likenesses(sources, starters(skills_alone("mine")), shipped(), partners)


def disguised(code):
    """With other names, constants, comments and quotes."""
    code = re.sub(r"\b(\w{6,})\b(?<!return)(?<!import)(?<!continue)(?=[ (.,\[])", r"my_\1", code)
    code = re.sub(r"\b\d+\b", lambda number: str(int(number[0]) + 3), code)
    return code.replace(":\n", ":  # mine\n").replace('"', "'")


def test_a_disguised_copy_is_flagged_beside_its_original_and_honest_work_is_not():
    ann, bo, cy = (STARTER + code for code in OWN)
    assert flags(ann=ann, bo=bo, cy=cy, di=disguised(ann)) == {"ann": "di", "di": "ann"}


def test_a_copy_is_found_in_other_files_and_under_padding():
    spread = {"a.py": OWN[1] + OWN[2], "b.py": disguised(OWN[0])}
    assert flags(ann=OWN[0], bo=spread) == {"ann": "bo", "bo": "ann"}


def test_partners_are_not_set_against_each_other():
    assert flags([{"ann", "bo"}], ann=OWN[0], bo=OWN[0], cy=OWN[0]) == {
        "ann": "cy",
        "bo": "cy",
        "cy": "ann, bo",
    }


def test_what_we_ship_is_known():
    crew = {path.name: disguised(path.read_text()) for path in ROOT.glob("client/bots/crew/*.py")}
    subclass = "from diamondmine.client.bots.crew.mind import Crew\nclass Mine(Crew): pass"
    assert flags(ann=disguised(MAPPER), bo=MAPPER, cy=crew, di=subclass) == {
        **dict.fromkeys(("ann", "bo"), "the example mapping_miner.py"),
        **dict.fromkeys(("cy", "di"), "the built-in crew"),
    }


def test_only_a_bot_toml_names_a_built_in_player():
    line = 'strategy = "wall"\n'
    own = {"bot.py": line, "pyproject.toml": line, "bot.toml": 'strategy = "explore"'}
    assert flags(ann=own, bo={"bot.toml": line}, cy=line + MAPPER) == {
        "bo": "the built-in wall",
        "cy": "the example mapping_miner.py",
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_starters_lines_make_nobody_a_copy(language):
    name, text = starter(language).name, starter(language).read_text()
    edited = {who: {name: f"{text}\n{line}"} for who, line in (("bo", "x = 1"), ("cy", "f(y)"))}
    assert flags(ann={name: text}, **edited) == {"ann": "the starter"}
