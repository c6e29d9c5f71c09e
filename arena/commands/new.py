"""`mine-arena new`: a folder with a working bot to start from."""

import os
from pathlib import Path

import click

from diamondmine.arena.course.starters import folder_files
from diamondmine.commandline.files import write_file
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import printable


@click.command()
@click.argument(
    "language", type=click.Choice(["python", "javascript", "java", "c"], case_sensitive=False)
)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--game",
    type=click.Choice(["mine", "wumpus"]),
    default="mine",
    show_default=True,
    help="A miner, or a hunter for Hunt the Wumpus.",
)
def new(language: str, folder: Path, game: Game) -> None:
    """Make a folder with a starter bot, its bot.toml, the rules and the protocol.

    \b
    Examples:
      mine-arena new python mybot
      mine-arena new java myhunter --game wumpus
    """
    files = folder_files(language, game)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file; give the name of a new folder")
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise BadInput(f"{folder} already has {', '.join(taken)}; give the name of a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        write_file(folder / name, text.encode(), overwrite=False)
    shown = printable(str(folder))
    click.echo(f"Made {shown}, with {', '.join(files)}. Try it:")
    quote = '"' * (" " in shown)
    click.echo(f"  mine-arena check-bot --bot {quote}{shown}{quote}")
