"""The screens' colours, from the fixed 256 that themes leave alone, and their plainer stand-ins."""

import unicodedata
from functools import cache
from typing import NamedTuple

PAPER, BAR, CHIP = 233, 235, 237
FAINT, SOFT, TEXT, WHITE, BLACK = 242, 247, 252, 231, 16
ROCK, FLOOR, UNSEEN_ROCK, UNSEEN = 95, 234, 236, 232
# The darkest grey that a terminal with eight colours shows as white.
SHADOW = 238
CYAN, GOLD, GREEN, RED, ALARM, VIOLET, FOLLOWED = 51, 220, 41, 203, 160, 141, 201
# None is near a diamond's, the store's, the exit's or a broken tool's.
MINERS = (218, 111, 223, 183, 152, 209, 255, 176, 187, 75, 180, 147)
# A walker's trail, from one visit to many.
TRAILS = (
    (24, 31, 38, 51),
    (94, 136, 178, 220),
    (89, 126, 163, 213),
    (22, 28, 34, 83),
    (88, 124, 160, 203),
    (54, 61, 99, 105),
)
STATES = {
    "waiting": ("WAITING", SOFT),
    "running": ("RUNNING", GREEN),
    "paused": ("PAUSED", GOLD),
    "over": ("OVER", CYAN),
}


class Style(NamedTuple):
    fg: int = TEXT
    bg: int = PAPER
    bold: bool = False


class Abilities(NamedTuple):
    """What a terminal can show."""

    colours: int = 256
    unicode: bool = True

    @property
    def half_blocks(self) -> bool:
        return self.unicode and self.colours >= 8

    @property
    def shades(self) -> bool:
        return self.unicode and self.colours >= 256


_BLUE, _MAGENTA, _WHITE = 4, 5, 7
_ASCII = (
    str.maketrans("█▓▒░◆▲►▼◄■·•★─━│┌┐└┘●…←→↑↓±", "#%+:*^>v<#.o*-=|++++O~<>^v~")
    | dict.fromkeys(map(ord, "▄▀▗▟▙▖▝▜▛▘"), "*")
    | dict.fromkeys(range(0x2800, 0x2900), ".")
)


def basic(colour: int) -> int:
    """The nearest of the eight colours that every colour terminal has."""
    if colour == ROCK:
        return _BLUE
    if colour in MINERS:
        return (_MAGENTA, _WHITE)[MINERS.index(colour) % 2]
    if colour >= 232:
        return _WHITE if colour >= SHADOW else 0
    red, green, blue = (colour - 16) // 36, (colour - 16) // 6 % 6, (colour - 16) % 6
    least = max(red, green, blue, 1) * 0.7
    return (red >= least) | (green >= least) << 1 | (blue >= least) << 2


@cache
def in_ascii(char: str) -> str:
    """One character for one cell of the screen, even for either half of a wide one."""
    plain = unicodedata.normalize("NFD", char.translate(_ASCII))[:1]
    return plain if plain and plain.isascii() else "?"
