"""The letter and colour by which each miner or walker is known on a screen."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle
from string import ascii_letters, digits
from typing import NamedTuple

from diamondmine.client.screens.parts.palette import ALARM, BLACK, MINERS, WHITE, Style
from diamondmine.protocol.actions import Facing
from diamondmine.protocol.replies import MinerView, MineView

ARROWS: dict[Facing, str] = {"north": "▲", "east": "►", "south": "▼", "west": "◄"}
_LETTERS = ascii_letters[26:] + ascii_letters[:26] + digits


class Badge(NamedTuple):
    letter: str
    colour: int


def badges_of(view: MineView) -> dict[int, Badge]:
    """By player. A team shares a colour, and keeps it all through a final."""
    miners, order = view["miners"], tuple(view.get("team_order", ()))
    badges = _badges(tuple((miner["name"], miner["team"]) for miner in miners), order)
    return {miner["player"]: badge for miner, badge in zip(miners, badges, strict=True)}


def letters_for(names: Sequence[str]) -> list[str]:
    """Each name's initial if it is still free, or else the first free letter."""
    free = dict.fromkeys(_LETTERS)
    letters = []
    for name in names:
        initial = name[:1].upper()
        letter = initial if initial in free else next(iter(free))
        del free[letter]
        free = free or dict.fromkeys(_LETTERS)
        letters.append(letter)
    return letters


def has_broken_tool(miner: MinerView) -> bool:
    return 0 in (miner["hammer"], miner["chisel"])


def marker(miner: MinerView, badge: Badge) -> tuple[str, Style]:
    """Two characters: who it is, or `!` for a broken tool, and the way that it faces."""
    broken = has_broken_tool(miner)
    letter, arrow = "!" if broken else badge.letter, ARROWS[miner["facing"]]
    style = Style(WHITE, ALARM, True) if broken else Style(BLACK, badge.colour)
    return arrow + letter if miner["facing"] == "west" else letter + arrow, style


@lru_cache(maxsize=4)
def _badges(miners: tuple[tuple[str, str | None], ...], order: tuple[str, ...]) -> list[Badge]:
    sides = [team or index for index, (_, team) in enumerate(miners)]
    colours = dict(zip(dict.fromkeys([*order, *sides]), cycle(MINERS)))
    letters = letters_for([name for name, _ in miners])
    return [Badge(letter, colours[side]) for letter, side in zip(letters, sides, strict=True)]
