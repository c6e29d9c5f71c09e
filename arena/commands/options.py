"""What `run` and `check-bot` both take for a bot that is a command."""

from pathlib import Path

import click

from diamondmine.commandline.command import Command


def bot_options(command: Command) -> Command:
    """Adds `crew`, `watch`, `debug`, `timeout`, `record`, `force` and `command`."""
    options = [
        click.option(
            "--crew", is_flag=True, help="Start COMMAND once, to seat MINE_MINERS connections."
        ),
        click.option("--watch", is_flag=True, help="Show the game, at its real pace."),
        click.option(
            "--debug",
            is_flag=True,
            help="No time-outs, and COMMAND has the terminal: for prints and breakpoints.",
        ),
        click.option(
            "--timeout",
            type=click.FloatRange(0, min_open=True),
            default=10,
            show_default=True,
            metavar="SECONDS",
            help="How long COMMAND may take to join, and over each action.",
        ),
        click.option(
            "--record", type=click.Path(path_type=Path), metavar="FILE", help="Save a recording."
        ),
        click.option("-f", "--force", is_flag=True, help="Replace that FILE if it exists."),
        click.argument("command", nargs=-1, metavar="[-- COMMAND...]", type=click.UNPROCESSED),
    ]
    for option in reversed(options):
        command = option(command)
    return command
