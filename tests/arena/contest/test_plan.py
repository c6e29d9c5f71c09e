import pytest

from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.play.hosted.sandbox import Sandbox
from diamondmine.protocol.errors import BadInput

MAZES = 'mazes = ["first-shift"]\n'
PART = '[[marks]]\nname = "A"\npoints = 10\nskill = "tools"\n'
HOUSE = '[entrants]\nhouse = { strategy = "crew" }\n'


def read(tmp_path, text, warn=print):
    (tmp_path / "contest.toml").write_text(text)
    return read_plan(tmp_path / "contest.toml", warn)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("mazes = [", "contest.toml:1: a comma or a closing bracket is missing"),
        (HOUSE, "the setting mazes is missing"),
        (MAZES + "[entrants]", "has no entrants"),
        (MAZES + "seed = [1]\n" + HOUSE, "no setting 'seed'; did you mean seeds"),
        (MAZES + "seeds = [1, 1]\n" + HOUSE, "seeds has one twice"),
        (MAZES + "seeds = [-1]\n" + HOUSE, r"seeds\[0\] is wrong"),
        (MAZES + 'format = "Heats"\n' + HOUSE, 'write "alone" or "heats"'),
        (MAZES + 'game = "wumpus"\n' + HOUSE, 'mazes is a setting of game = "mine"'),
        (MAZES + 'format = "heats"\nkeep = "best"\n' + HOUSE, "heats keep the latest"),
        (MAZES + "version = 2\nnovelty = 1\n" + HOUSE, "newer release"),
        (MAZES + "minutes = nan\n" + HOUSE, "minutes is wrong"),
        (MAZES + "miners = 500\n" + HOUSE, "first-shift: 500 miners do not fit"),
        (MAZES + 'wrapper = ["no-such-sandbox"]\n' + HOUSE, "the wrapper no-such-sandbox"),
        ('mazes = ["lost.xml"]\n' + HOUSE, "lost.xml: there is no such file"),
        (MAZES + '[entrants]\nada = "java Miner"', "entrant ada: it must be a table"),
        (MAZES + '[entrants]\nada = { command = "java Miner" }', "ada: command .* as words"),
        (MAZES + "[entrants]\nada = { crew = true }", "either a strategy or a command"),
        (MAZES + '[entrants]\nada = { strategy = "best" }', "strategy must be crew"),
        (MAZES + '[entrants]\n"" = { strategy = "crew" }', "a name is 1 to 40"),
        (MAZES + HOUSE.replace("}", ", mark = 5 }"), "the file has no ..marks"),
        (PART + HOUSE.replace("}", ", mark = 11 }"), "more than the full 10"),
        (MAZES + HOUSE.replace("}", ', game = "wumpus" }'), 'this contest has game = "mine"'),
    ],
)
def test_a_mistake_is_named(tmp_path, text, told):
    with pytest.raises(BadInput, match=told):
        read(tmp_path, text)


def test_paths_are_from_the_file_and_the_sandbox_is_the_default(tmp_path):
    (tmp_path / "own.txt").write_text("#####\n#S.*E\n#####\n")
    text = 'mazes = ["own.txt"]\nseeds = [4]\nentrants.ada = { command = ["a"], directory = "ada" }'
    plan = read(tmp_path, text)
    assert plan.games["own.txt", 4].maze.width == 5
    assert plan.entrants[0].directory == (tmp_path / "ada").resolve()
    settings = "", "sandbox = true", 'sandbox = "strict"', "sandbox = false"
    sandboxes = [read(tmp_path, f"{it}\n{text}").conditions.isolation for it in settings]
    assert sandboxes == [Sandbox((tmp_path.resolve(),))] * 3 + [None]
