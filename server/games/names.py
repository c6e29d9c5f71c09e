"""Miners' names."""

import unicodedata

_NAMES = (
    "Agate", "Beryl", "Cobalt", "Dolly", "Ember", "Flint", "Garnet", "Hazel", "Iris",
    "Jasper", "Kyan", "Lapis", "Mica", "Nickel", "Opal", "Pearl", "Quartz", "Ruby",
    "Slate", "Topaz", "Umber", "Vesta", "Wolfram", "Xenon", "Ytter", "Zircon",
)  # fmt: skip


def built_in_name(index: int) -> str:
    """Each of the first 26 has an initial of its own, which is all that a small screen shows."""
    lap, letter = divmod(index, len(_NAMES))
    return f"{_NAMES[letter]}-{lap + 1}" if lap else _NAMES[letter]


def folded(team: str) -> str:
    """The same for names that differ only in case, or in how an accent was typed."""
    return unicodedata.normalize("NFD", team).casefold()
