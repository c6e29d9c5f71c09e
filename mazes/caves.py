"""What a cave system is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cave:
    """`tunnels` holds the number of the cave at the end of each, in the file's order."""

    number: int
    name: str
    tunnels: tuple[int, ...]


@dataclass(frozen=True)
class CaveSystem:
    """The caves in order of their numbers. The hunter starts in the first."""

    caves: tuple[Cave, ...]
    name: str = ""
