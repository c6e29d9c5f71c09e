"""`mine-arena explain`: where each team's steps went, and what cost it most."""

import click

from diamondmine.arena.analysis.explaining import explanation_text, opened_recording, unfinished
from diamondmine.commandline.command import print_json, warn
from diamondmine.commandline.options import json_option
from diamondmine.protocol.errors import BadInput
from diamondmine.server.games import explanation


@click.command()
@click.argument("recording")
@json_option
def explain(recording: str, as_json: bool) -> None:
    """Say where each team's steps went, and what cost it most.

    RECORDING is a file, or the link to a ladder's heat. The winner comes first.

    \b
    Examples:
      mine-arena explain game.mine
      mine-arena explain "http://lab3:9000/#ladder&heat=12"
    """
    with opened_recording(recording) as reader:
        found = explanation.explain(reader.header, reader)
    if not found["teams"]:
        raise BadInput(f"{recording}: that game had no miners, so there is nothing to explain")
    if fate := unfinished(reader):
        warn(f"{fate.capitalize()}, so this is the game up to there, and nobody has won it.")
    elif not reader.intact:
        warn("The recording was altered, so this may be untrue. mine-arena verify says where.")
    print_json(found) if as_json else click.echo(explanation_text(found["teams"]))
