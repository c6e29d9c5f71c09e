"""What `hand-out` tells the teacher of an assignment."""

import re

from tests.arena.arena_support import invoke
from tests.arena.marking.seam import digger, part, put, set_assignment

HUNTS = '[[marks]]\nname = "{}"\npoints = 100\nseeds = [{}]\nhunts = {}\nwon = {}\n'
# One game, and all or nothing at about what a middling team mines there.
GAMBLE = """[[marks]]
name = "Gamble"
points = 10
maze = "braid"
diamonds = 16
seeds = [1]
minutes = 0.6
mined = 5
"""


def handed_out(folder, text):
    told = invoke("hand-out", set_assignment(folder, text), "-o", folder / "out")
    return [line.split() for line in told.stdout.splitlines()], told.stderr


def test_it_says_what_the_teachers_starter_and_the_crew_earn(tmp_path):
    put(tmp_path / "begin", digger(2))
    rows, warnings = handed_out(tmp_path, 'starter = "begin"\n' + part(minutes=0.5))
    assert rows[-2:] == [["Dig", "100", "40", "100"], ["Mark", "100", "40", "100"]]
    assert "Luck" not in warnings


def test_it_warns_of_a_mine_that_luck_decides(tmp_path):
    assert re.search("Luck decides Gamble: .* from 0 to 10 of", handed_out(tmp_path, GAMBLE)[1])


def test_it_warns_of_too_few_hunts(tmp_path):
    parts = HUNTS.format("Few", 1, 20, "[0, 20]") + HUNTS.format("Sure", 2, 40, "1")
    _, warnings = handed_out(tmp_path, f'game = "wumpus"\n{parts}')
    assert re.findall(r"Luck decides (\w+)", warnings) == ["Few"]


def test_it_warns_of_hidden_seeds_that_anyone_has(tmp_path):
    hidden = part("Secret", "hidden = true", [7301]).replace("seam.xml", "first-shift")
    assert "can guess its seed 7301" in handed_out(tmp_path, part() + hidden)[1]
