"""The `mine-client` command."""

import click

from diamondmine.client.commands.bot import bot
from diamondmine.client.commands.connect import connect
from diamondmine.client.commands.options import GroupWithDefault
from diamondmine.client.commands.play import play
from diamondmine.client.commands.replay import replay
from diamondmine.commandline.command import HELP_OPTIONS, run, version_option

_EXAMPLES = """\b
Examples:
  mine-client                           watch eight miners clear a maze
  mine-client play wumpus               hunt the wumpus
  mine-client connect classroom         the lobby of a server
  mine-client bot classroom --miners 4  send miners into its mine
  mine-client replay round.mine         see a recorded game again
"""


@click.group(
    cls=GroupWithDefault,
    default="play",
    commands=[play, connect, bot, replay],
    context_settings=HELP_OPTIONS,
    epilog=_EXAMPLES,
)
@version_option
def client() -> None:
    """Watch, run and play Diamond Mine, Hunt the Wumpus and the drunkard's walk.

    With no command, it means play.
    """


def main() -> None:
    run(client, "mine-client")
