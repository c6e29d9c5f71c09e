"""A hunt as lines of text, for pipes and screen readers."""

import re
import sys
from collections.abc import Callable

import click

from diamondmine.client.connection import Disconnected
from diamondmine.client.screens.hunt.words import Story, chart, is_under_way, score, title
from diamondmine.client.screens.wire.hunt_seat import HuntSeat
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.replies import HuntView
from diamondmine.protocol.text import printable

_ORDER = re.compile(r"(m|move|t|toss|throw)(?: ?(?:to )?(?:tunnel )?([-+]?\d{1,9}))?")
_USAGE = "Type m 2 to move through tunnel 2, t 1 to toss a grenade down tunnel 1, or q to quit."
_MORE = "Also: look, map, hint, again (a new hunt), same (this deal from its start), help."
_AFTERWARDS = (
    "Type again for a new hunt, same for this deal once more, map for all the caves, or q to quit."
)
_RULES = (
    "Stun every wumpus with a grenade from the next cave, before the grenades run out. "
    "A stench means a wumpus next door, a draft the pit, and flapping the bats. "
    "A toss may startle a wumpus next door into moving."
)


class HuntCommentary:
    """Prints what is new in each view that it hears."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._story = Story()

    def hear(self, view: HuntView) -> None:
        news = self._story.news(view)
        if news and (percept := view["percept"]):
            news += [f"In all: {score(percept)}."] if view["result"] else _surroundings(view)
        for line in news:
            self._say(printable(line))


def play_by_lines(hunt_seat: HuntSeat) -> None:
    """Until `q`, or the end of the input."""
    commentary = HuntCommentary(click.echo)
    click.echo(f"Hunt the Wumpus. {_RULES}\n{_USAGE}\n{_MORE}\n")
    commentary.hear(hunt_seat.view)
    while (words := _read_order()) not in (None, "q", "quit", "exit"):
        was_over = bool(hunt_seat.view["result"])
        try:
            answer = _obey(hunt_seat, commentary, words or "")
        except Disconnected:
            raise
        except MineError as error:
            answer = [str(error)]
        for line in answer:
            click.echo(printable(line))
        commentary.hear(hunt_seat.view)
        if hunt_seat.view["result"] and not was_over:
            click.echo(_AFTERWARDS)


def _read_order() -> str | None:
    click.echo("> " if sys.stdin.isatty() else "", nl=not sys.stdin.isatty())
    line = sys.stdin.readline()
    return " ".join(line.lstrip("\ufeff").lower().split()) if line else None


def _obey(hunt_seat: HuntSeat, commentary: HuntCommentary, words: str) -> list[str]:
    """What to say besides the news of the hunt."""
    view = hunt_seat.view
    if words in ("again", "a", "new", "n", "same", "s"):
        same = words in ("same", "s")
        if is_under_way(view) and not same:
            hunt_seat.concede()
            commentary.hear(hunt_seat.view)
        hunt_seat.again(same)
        return []
    if words == "map":
        return chart(view)
    if words in ("help", "?"):
        return [_RULES, _USAGE, _MORE]
    if view["result"] or view["percept"] is None:
        return [f"This hunt is over. {_AFTERWARDS}"]
    if words in ("look", "l", ""):
        percept = view["percept"]
        warnings = percept["messages"][len(percept["messages"]) - len(percept["warnings"]) :]
        return [f"You are in {title(percept['cave'])}.", *warnings, *_surroundings(view)]
    if words in ("hint", "h"):
        return [f"Hint: {hunt_seat.hint().reason}"]
    if not (order := _ORDER.fullmatch(words)):
        return [f"That is not a command. {_USAGE}"]
    if order[2] is None:
        return [f"Which tunnel? {_USAGE}"]
    hunt_seat.act("move" if words[0] == "m" else "toss", int(order[2]))
    return []


def _surroundings(view: HuntView) -> list[str]:
    percept = view["percept"]
    assert percept is not None
    lines = [f"  Tunnel {n}: {title(end)}" for n, end in enumerate(percept["tunnels"], 1)]
    return lines + ([f"Grenades left: {percept['grenades']}."] if "grenades" in percept else [])
