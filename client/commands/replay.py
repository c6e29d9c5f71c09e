"""`mine-client replay`: a recording, on the screen or in lines of text."""

import math
from pathlib import Path

import click

from diamondmine.client.commands.display import has_screen
from diamondmine.client.commands.options import plain_option
from diamondmine.commandline.command import version_option
from diamondmine.protocol.errors import BadInput

_EXAMPLES = """\b
Examples:
  mine-client replay round.mine --speed 4
  mine-client replay round.mine --as digger           only what digger had seen
  mine-client replay round.mine --as digger --plain   its requests and replies
"""


@click.command(epilog=_EXAMPLES)
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--as", "name", metavar="NAME", help="Show only what this miner had seen.")
@click.option("--speed", type=float, default=1.0, metavar="X", help="1 is as it was played.")
@plain_option
@version_option
def replay(file: Path, name: str | None, speed: float, plain: bool) -> None:
    """Play a recording, whole or as one miner saw it."""
    from diamondmine.client.screens.replay.lines import print_as, print_game
    from diamondmine.client.screens.replay.playback import Playback
    from diamondmine.protocol.recording import unpack

    if not 0 < speed < math.inf:
        raise BadInput("--speed must be a number above 0")
    try:
        playback = Playback(unpack(file.read_bytes(), str(file)))
    except OSError as error:
        raise BadInput(f"{file}: cannot read it: {error.strerror}") from None
    player = None if name is None else playback.miner_named(name)["player"]
    if has_screen(plain):
        from diamondmine.client.screens.parts.terminal import show
        from diamondmine.client.screens.replay.screen import ReplayScreen

        show(ReplayScreen(playback, player, speed))
    elif player is None:
        print_game(playback.recording)
    else:
        print_as(playback, player)
