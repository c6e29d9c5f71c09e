"""A recording in words."""

import json

import click

from diamondmine.client.screens.mine.lines import MineCommentary
from diamondmine.client.screens.mine.words import account
from diamondmine.client.screens.replay.playback import Playback, Sight
from diamondmine.protocol.recording import Recording, Step
from diamondmine.protocol.text import printable


def print_game(recording: Recording) -> None:
    commentary = MineCommentary(click.echo)
    for view in recording.views():
        commentary.hear(view)
    if word := last_word(recording):
        click.echo(word)


def print_as(playback: Playback, player: int) -> None:
    """Each of the miner's requests with its reply, the maze as it knew it, and the result."""
    for _, ms, step in playback.steps[player]:
        for mark, message in ((">", step["request"]), ("<", step["reply"])):
            click.echo(f"{ms / 1000:8.3f} {mark} {json.dumps(message, separators=(',', ':'))}")
    playback.go_to(playback.length)
    click.echo("What it had seen in the end, with ? for the rest:")
    click.echo("\n".join(Sight(playback, player).rows()))
    result = playback.view["result"]
    click.echo("\n".join(account(result)) if result else last_word(playback.recording))


def last_word(recording: Recording) -> str | None:
    """Why a recording has no result, if it has none."""
    if recording.cut_short:
        return "The recording was cut short here."
    return "The round was stopped here." if recording.records[-1]["input"] == "stop" else None


def brief(step: Step) -> str:
    """`move → blocked: rock`."""
    request, reply = step["request"], step["reply"]
    op = request.get("op", "")
    asked = f"{op} {request.get('to') or request.get('item') or ''}".strip()
    if not reply["ok"]:
        answer = ": ".join(filter(None, (reply.get("error"), reply.get("ahead"))))
    else:
        known = {"move": f"{reply['x']}, {reply['y']}", "turn": reply["facing"]}
        answer = reply.get("ahead") or known.get(op, "ok")
    missed = f" ({reply['missed']} missed)" if "missed" in reply else ""
    return printable(f"{asked} → {answer}{missed}")
