import re
import subprocess

import click
import pytest

from diamondmine.arena import cli as arena
from diamondmine.client import cli as client
from diamondmine.commandline.mistakes import plain_mistake
from diamondmine.mazes.cli import mine_maze
from diamondmine.server.cli import serve
from tests import support


def refusal(option, value):
    with pytest.raises(click.BadParameter) as error:
        option.type.convert(value, option, None)
    return plain_mistake(error.value)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("port", "70000", "--port takes a whole number from 0 to 65535, not '70000'"),
        ("port", "1.5", "--port takes a whole number from 0 to 65535, not '1.5'"),
        ("minutes", "0", "--minutes takes a number above 0 and up to "),
        ("clock", "fast", "--clock takes real or lockstep, not 'fast'"),
    ],
)
def test_an_option_says_what_it_takes(name, value, words):
    [option] = (option for option in serve.params if option.name == name)
    assert refusal(option, value).startswith(words)


def options_of(command):
    yield from command.params
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from options_of(command.get_command(context, name))


def test_no_option_of_any_command_answers_in_clicks_words():
    groups = [
        it for it in (*vars(arena).values(), *vars(client).values()) if isinstance(it, click.Group)
    ]
    assert len(groups) >= 2
    checked = click.Choice, click.types.IntParamType, click.types.FloatParamType
    for command in (serve, mine_maze, *groups):
        for option in options_of(command):
            if isinstance(option.type, checked):
                assert re.fullmatch(r"[-\w]+ takes [^<>]+, not 'many'", refusal(option, "many"))


def test_play_names_the_command_that_takes_a_strategys_file():
    words = support.command("mine-client"), "play", "--strategy", "my.py:Digger"
    told = subprocess.run(words, capture_output=True, text=True)
    assert told.returncode == 2
    assert "mine-arena run --watch --strategy my.py:Digger" in told.stderr
