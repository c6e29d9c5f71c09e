"""`mine-arena new`: a folder with a working bot to start from."""

import os
from pathlib import Path

import click

from diamondmine.arena.hand_ins.starters import LANGUAGES, assignment_files, folder_files
from diamondmine.commandline.command import typed
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import printable
from diamondmine.system.files import write_files


@click.command()
@click.argument("language", type=click.Choice([*LANGUAGES, "assignment"], case_sensitive=False))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--game",
    type=click.Choice(["mine", "wumpus"]),
    default="mine",
    show_default=True,
    help="A miner, or a hunter for Hunt the Wumpus.",
)
@click.option("--team", is_flag=True, help="One process for several miners, with one shared map.")
def new(language: str, folder: Path, game: Game, team: bool) -> None:
    """Make a folder with a starter bot, its bot.toml, the rules and the protocol.

    For a teacher, `assignment` in place of a language makes a worked assignment to edit.

    \b
    Examples:
      mine-arena new python mybot
      mine-arena new python myteam --team
      mine-arena new java myhunter --game wumpus
      mine-arena new assignment week-5
    """
    if language == "assignment" and game != "mine":
        raise BadInput("the worked assignment is for miners")
    if team and (game != "mine" or language in ("c", "assignment")):
        raise BadInput("--team is for miners in python, javascript or java")
    files = assignment_files() if language == "assignment" else folder_files(language, game, team)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file; give the name of a new folder")
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise BadInput(f"{folder} already has {', '.join(taken)}; give the name of a new folder")
    write_files(folder, {name: text.encode() for name, text in files.items()}, overwrite=False)
    click.echo(printable(f"Made {folder}, with {', '.join(files)}. Try it:"))
    words = [*(["run", "--like-ladder"] if team else ["check-bot"]), "--bot", str(folder)]
    if language == "assignment":
        words = ["hand-out", f"{folder}/contest.toml", "-o", "hand-out"]
    click.echo(f"  mine-arena {typed(words)}")
