"""The mazes and cave systems that a server offers by name. It opens no other path."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from diamondmine import mazes
from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.generating import USUAL, Size
from diamondmine.mazes.loading import fetch
from diamondmine.mazes.maze import Maze
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.replies import Game, Message
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.server.games.placement import roomy_maze

log = logging.getLogger(__name__)

Content = TypeVar("Content", Maze, CaveSystem)

NOT_A_KIND = f"width, height and diamonds go with a maze to generate: {', '.join(mazes.KINDS)}."


class Offer(Generic[Content]):
    def __init__(self, noun: str, bundled: list[str], load: Callable[[str], Content]) -> None:
        self._noun = noun
        self._load: Callable[[str], Content] = load
        # A bundled one is None until it is first asked for.
        self._named: dict[str, Content | None] = dict.fromkeys(bundled)
        self.secret: set[str] = set()
        self.warnings: dict[str, tuple[str, ...]] = {}

    def add(self, name: str, content: Content, secret: bool, warnings: tuple[str, ...]) -> None:
        if name in self._named:
            raise BadInput(f"a {self._noun} named {name} is already on offer; rename the file")
        self._named[name], self.warnings[name] = content, warnings
        for warning in warnings:
            log.warning("%s: %s", name, warning)
        if secret:
            self.secret.add(name)

    def names(self, owner: bool) -> list[str]:
        return [name for name in self._named if owner or name not in self.secret]

    def get(self, name: str, owner: bool) -> Content:
        if name not in self.names(owner):
            offered = printable(", ".join(self.names(owner)), 200)
            asked = printable(name, MAX_LABEL)
            raise Refusal("bad_maze", f"No {self._noun} is named {asked!r}. On offer: {offered}.")
        content = self._named[name] = self._named[name] or self._load(name)
        return content


class Catalog:
    def __init__(self) -> None:
        self.mazes = Offer("maze", mazes.bundled_mazes(), mazes.load_maze)
        self.caves = Offer("cave system", mazes.bundled_caves(), mazes.load_caves)

    def choose(
        self, game: Game, name: str, owner: bool, size: Size = USUAL
    ) -> tuple[Message, tuple[str, ...]]:
        """The settings that a name stands for, and the warnings of its file."""
        if game == "mine" and name in mazes.KINDS and name not in self.mazes.names(owner):
            try:
                sample = roomy_maze(name, 0, 1, size)
            except mazes.MazeError as error:
                raise Refusal("bad_maze", str(error)) from None
            return {"maze": sample, "kind": name, "size": size, "secret": False}, ()
        if size != USUAL:
            raise Refusal("bad_request", NOT_A_KIND)
        offer = self.mazes if game == "mine" else self.caves
        chosen = (
            {"maze": offer.get(name, owner), "kind": None}
            if game == "mine"
            else {"caves": offer.get(name, owner)}
        )
        return chosen | {"secret": name in offer.secret}, offer.warnings.get(name, ())

    def add_folder(self, folder: Path, secret: bool) -> None:
        """Offer each file under its name without the ending. One that is unusable is skipped."""
        for path in sorted(folder.iterdir()):
            if path.name.startswith(".") or not path.is_file():
                continue
            try:
                reading = mazes.read(fetch(path, []), path.name)
                content, warnings = reading.content, reading.all_warnings()
                name = printable(path.stem)
                content = replace(content, name=content.name or printable(name, MAX_LABEL))
                if isinstance(content, Maze):
                    self.mazes.add(name, content, secret, warnings)
                else:
                    self.caves.add(name, content, secret, warnings)
            except BadInput as error:
                log.warning("not offered: %s", error)
