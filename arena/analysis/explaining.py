"""A recording, from a file or a ladder's heat; and its explanation, in words."""

import re
from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from os import environ
from textwrap import fill

from diamondmine.client.seat import Server
from diamondmine.commandline.addresses import parse_address
from diamondmine.commandline.tables import table
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.recording import Reader
from diamondmine.protocol.replies import Explanation, TeamExplanation
from diamondmine.protocol.text import printable, seconds
from diamondmine.server.games.explanation import explain

_HEAT = re.compile(r"(https?://[^#]+)#ladder&heat=(\d{1,15})(?:&.*)?")
_STEPS = {
    "exploring": "Exploring",
    "walking": "Walking known ground",
    "turning": "Turning",
    "store": "At the store",
    "mining": "Mining",
    "waiting": "Waiting",
    "blocked": "Blocked by a mate",
}
_WIDTH = 80


@contextmanager
def opened_recording(source: str) -> Iterator[Reader]:
    """A file, or the link to a heat that `mine-arena ladder` prints. Raises BadInput."""
    if link := _HEAT.fullmatch(source):
        with Server(*parse_address(link[1]), environ.get("MINE_PASSWORD")).connect() as server:
            match = server.request("heat", heat=int(link[2]))["heat"]["match"]
            data = b64decode(server.request("recording", match=match)["recording"])
        yield Reader(BytesIO(data), source)
        return
    if "://" in source:
        cure = 'a heat\'s link ends in #ladder&heat=N; put it between "quotes"'
        raise BadInput(f"{source} is no link to a heat; {cure}")
    try:
        with open(source, "rb") as file:
            yield Reader(file, source)
    except OSError as error:
        raise BadInput(f"{source}: cannot read it: {error.strerror}") from None


def unfinished(reader: Reader) -> str | None:
    """Says why a recording that has been read has no result, if it has none."""
    if reader.cut_short:
        return "the recording was cut short"
    return "the game was stopped" if reader.stopped else None


def explained(recording: bytes) -> Explanation:
    return explain((reader := Reader(BytesIO(recording), "the recording")).header, reader)


def figures(teams: Sequence[TeamExplanation]) -> list[list[str]]:
    """Rows, with a column for each team."""

    def share(team: TeamExplanation, kind: str) -> str:
        steps: dict[str, int] = {**team["steps"]}  # type: ignore[dict-item]
        return f"{steps[kind]:,} ({steps[kind] / (sum(steps.values()) or 1):.0%})"

    def when(ms: int | None) -> str:
        return "never" if ms is None else seconds(ms)

    return [
        ["", *map(_name, teams)],
        ["Carried out", *map(_haul, teams)],
        *([words, *(share(team, kind) for team in teams)] for kind, words in _STEPS.items()),
        ["First tools", *(when(team["first_tools_ms"]) for team in teams)],
        ["Exit found", *(when(team["exit_found_ms"]) for team in teams)],
        ["Diamonds seen and lost", *(f"{team['seen_and_lost']:,}" for team in teams)],
        ["Diamonds left inside", *(f"{team['left_inside']:,}" for team in teams)],
    ]


def explanation_text(teams: Sequence[TeamExplanation], advised: int | None = None) -> str:
    """With advice for all of them, or for so many."""
    lines = ["Where the steps went:", *table(figures(teams), {0}, "  ")]
    return "\n\n".join(["\n".join(lines), *map(_advice_text, teams[:advised])])


def _advice_text(team: TeamExplanation) -> str:
    name = printable(team["team"] or "the miners")
    if not team["advice"]:
        return f"Nothing cost {name} much."
    items = (
        fill(printable(words), _WIDTH, initial_indent=f"  {number}. ", subsequent_indent=" " * 5)
        for number, words in enumerate(team["advice"], 1)
    )
    return "\n".join([f"What cost {name} most:", *items])


def _haul(team: TeamExplanation) -> str:
    haul = f"{team['carried_out']:,}"
    return f"{haul} (forfeit)" if "forfeit" in team else haul


def _name(team: TeamExplanation) -> str:
    return team["team"] or "The miners"
