"""A recording in words."""

import json

import click

from diamondmine.client.screens.mine.lines import EVERY_MS, MineCommentary
from diamondmine.client.screens.mine.words import account, drawing_in_words
from diamondmine.client.screens.replay.playback import Playback
from diamondmine.client.screens.replay.reel import Reel
from diamondmine.client.screens.replay.sight import Sight


def print_game(playback: Playback) -> None:
    reel, commentary = playback.reel, MineCommentary(click.echo)
    commentary.hear(playback.view)
    while not playback.at_end:
        due = (playback.ms // EVERY_MS + 1) * EVERY_MS
        playback.go_to(max(reel.position_at(due - 1), playback.position) + 1)
        commentary.hear(playback.view)
    if word := last_word(reel):
        click.echo(word)


def print_as(playback: Playback, player: int) -> None:
    """Each of the miner's requests with its reply, the maze as it knew it, and the result."""
    reel = playback.reel
    for _, ms, step in reel.steps(player, 0, reel.length):
        for mark, message in ((">", step["request"]), ("<", step["reply"])):
            click.echo(f"{ms / 1000:8.3f} {mark} {json.dumps(message, separators=(',', ':'))}")
    playback.go_to(reel.length)
    click.echo("What it had seen in the end, with ? for the rest:")
    click.echo("\n".join(Sight(reel, player).at(reel.length).rows))
    for miner in playback.view["miners"]:
        if miner["player"] == player and (lines := drawing_in_words(miner)):
            click.echo("\n  ".join(["What it had drawn:", *lines]))
    result = playback.view["result"]
    click.echo("\n".join(account(result)) if result else last_word(reel))


def last_word(reel: Reel) -> str | None:
    """Why a recording has no result, if it has none."""
    if reel.cut_short:
        return "The recording was cut short here."
    return "The round was stopped here." if reel.stopped else None
