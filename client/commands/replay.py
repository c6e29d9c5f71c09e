"""`mine-client replay`: a recording, on the screen or in lines of text."""

import math
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

import click

from diamondmine.client.commands.display import has_screen
from diamondmine.client.commands.options import plain_option
from diamondmine.commandline.command import version_option
from diamondmine.protocol.errors import BadInput

# From this size, reading takes long enough for a person to wonder.
_LARGE_BYTES = 200_000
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
    from diamondmine.client.screens.replay.reel import Reel
    from diamondmine.protocol.recording import Reader

    if not 0 < speed < math.inf:
        raise BadInput("--speed must be a number above 0")
    try:
        with _opened(file) as stream:
            playback = Playback(Reel(Reader(stream, str(file))))
    except OSError as error:
        raise BadInput(f"{file}: cannot read it: {error.strerror}") from None
    player = None if name is None else playback.miner_named(name)["player"]
    if has_screen(plain):
        from diamondmine.client.screens.parts.terminal import show
        from diamondmine.client.screens.replay.screen import ReplayScreen

        show(ReplayScreen(playback, player, speed))
    elif player is None:
        print_game(playback)
    else:
        print_as(playback, player)


def _opened(file: Path) -> AbstractContextManager[BinaryIO]:
    """A terminal is shown how far the reading of a large file has come."""
    if file.stat().st_size < _LARGE_BYTES or not sys.stderr.isatty():
        return file.open("rb")
    from rich import console, progress

    terminal = console.Console(stderr=True)
    return progress.open(file, "rb", description="Reading", transient=True, console=terminal)
