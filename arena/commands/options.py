"""How a command is told which bot to play: a folder, a strategy or a command."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

import click
from click.core import ParameterSource

from diamondmine.arena.play import bots
from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.building import build_bot
from diamondmine.arena.play.hosted.hosting import Hosting, Patience
from diamondmine.client.seat import Server
from diamondmine.client.strategy_files import team_name
from diamondmine.commandline.addresses import parse_address
from diamondmine.commandline.command import Command
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.ladder import HeatTerms
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import unique
from diamondmine.server.ladder.settings import LadderSettings

folder_option = click.option(
    "--bot",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A bot's folder, with its bot.toml. It is built first.",
)
crew_option = click.option(
    "--crew", is_flag=True, help="Start COMMAND once, to seat MINE_MINERS connections."
)
debug_option = click.option(
    "--debug",
    is_flag=True,
    help="No time-outs, and the bot has the terminal: for prints and breakpoints.",
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How long the bot may take to join, and over each action.",
)
against_option = click.option(
    "--against",
    multiple=True,
    metavar="NAME",
    help="A rival team: a strategy, file.py:Name or a bot's folder. Give it once for each.",
)
alone_option = click.option("--alone", is_flag=True, help="On a ladder's terms, but with no rival.")
ladder_option = click.option(
    "--ladder", metavar="HOST[:PORT]", help="Play on the terms of that server's ladder."
)
command_argument = click.argument(
    "command", nargs=-1, metavar="[-- COMMAND...]", type=click.UNPROCESSED
)


def bot_options(command: Command) -> Command:
    """Adds `folder`, `crew`, `watch`, `web`, `debug`, `timeout`, `record`, `force`, `command`."""
    options = [
        folder_option,
        crew_option,
        click.option("--watch", is_flag=True, help="Show the game. You can pause and step it."),
        click.option("--web", is_flag=True, help="Show it in the browser."),
        debug_option,
        timeout_option,
        click.option(
            "--record", type=click.Path(path_type=Path), metavar="FILE", help="Save a recording."
        ),
        click.option("-f", "--force", is_flag=True, help="Replace that FILE if it exists."),
        command_argument,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def own_hosting(timeout: float, debug: bool, watch: bool = False, web: bool = False) -> Hosting:
    """For a bot that its author plays."""
    patience = Patience() if debug else Patience(timeout, timeout)
    return Hosting(patience, {}, "web" if web else "terminal" if watch else None, debug, True)


def is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def chosen_bot(
    command: tuple[str, ...],
    strategy: str | None,
    folder: Path | None,
    game: Game | None,
    crew: bool = False,
) -> Bot | None:
    """The one that was given, built."""
    choices = {"--bot": folder, "--strategy": strategy, "a command": command}
    if len(given := [name for name, value in choices.items() if value]) > 1:
        raise BadInput(f"give {given[0]} or {given[1]}, not both")
    if crew and not command:
        cure = "in bot.toml, write crew = true" if folder else "--crew -- python3 crew.py"
        raise BadInput(f"--crew is for a bot's command: {cure}")
    if command:
        return Bot(bots.Command(command, crew), game or "mine")
    if folder:
        return built(bots.folder_bot(folder, game), "bot")
    return None if strategy is None else built(bots.named_bot(strategy, game or "mine"), "bot")


def built(bot: Bot, who: str) -> Bot:
    """If its build fails, the account is printed, and the status is 1."""
    if fault := build_bot(bot, who):
        click.echo(fault.account(), err=True)
        raise click.exceptions.Exit(1)
    return bot


def rival_teams(words: Sequence[str], taken: Iterable[str]) -> dict[str, Bot]:
    """Built, and named after their strategies or folders."""
    teams: dict[str, Bot] = {}
    for word in words:
        rival = bots.named_bot(word, "mine")
        name = team_name(rival.directory.name if rival.directory else word)
        team = unique(name, [*taken, *teams])
        teams[team] = built(rival, team)
    return teams


def sparring_rivals(against: tuple[str, ...], alone: bool) -> tuple[str, ...]:
    if alone and against:
        raise BadInput("give --against or --alone, not both")
    return () if alone else against or STRATEGIES[:1]


def ladder_terms(address: str | None) -> HeatTerms:
    """With no address, those of a new ladder."""
    if address is None:
        return LadderSettings().terms
    with Server(*parse_address(address), os.environ.get("MINE_PASSWORD")).connect() as connection:
        if (terms := connection.request("standings").get("terms")) is None:
            raise BadInput(f"{address} is of an older release, which does not tell its terms")
    return cast(HeatTerms, terms)
