"""The `mine-client` command."""

import click

from diamondmine.client.bot_command import bot
from diamondmine.client.play_command import play
from diamondmine.commandline.command import HELP_OPTIONS, run, version_option


@click.group(context_settings=HELP_OPTIONS, commands=[play, bot])
@version_option
def client() -> None:
    """Watch, run and play the games of Diamond Mine."""


def main() -> None:
    run(client, "mine-client")
