"""The `mine-client` command."""

import click

from diamondmine.client.bot_command import bot
from diamondmine.client.connect_command import connect
from diamondmine.client.play_command import play
from diamondmine.client.replay_command import replay
from diamondmine.client.screen_options import GroupWithDefault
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
