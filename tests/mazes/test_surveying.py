import pytest

from diamondmine.mazes import survey
from tests.support import drawn


@pytest.mark.parametrize(
    ("row", "chisels", "diamonds", "way_out", "warnings"),
    [
        ("ES.**", 1, 2, True, []),
        ("ES.", 1, 0, True, ["no diamonds"]),
        ("ES.*", 0, 0, True, ["no chisels"]),
        ("ES.*#*", 1, 1, True, ["1 diamond cannot be reached from the store, the first at (5, 0)"]),
        ("*S.#E", 1, 1, False, ["exit at (4, 0) cannot be reached"]),
        ("*SE..", 1, 1, True, ["2 empty cells are sealed off from the store, the first at (3, 0)"]),
        ("S.*.E", 1, 1, True, ["block the way to the exit", "1 empty cell lies behind diamonds"]),
        ("S.*.E", 0, 0, False, ["no chisels", "exit at (4, 0)", "1 empty cell is sealed off"]),
    ],
)
def test_what_spoils_a_game(row, chisels, diamonds, way_out, warnings):
    found = survey(drawn(row, chisels=chisels))
    assert (found.reachable_diamonds, found.exit_reachable) == (diamonds, way_out)
    for warning, words in zip(found.warnings, warnings, strict=True):
        assert words in warning


def test_rows_do_not_wrap_around():
    assert not survey(drawn("#.S\nE##")).exit_reachable
