"""The maze beside its panel, and the ways to look at it. A live game and a replay share this."""

from abc import abstractmethod
from collections.abc import Container, Sequence
from math import ceil

from diamondmine.client.screens.mine.camera import Camera
from diamondmine.client.screens.mine.panel import (
    LEAST_WIDTH,
    MOST_WIDTH,
    MinerList,
    draw_result,
    draw_tally,
)
from diamondmine.client.screens.mine.picture import Cell, draw_legend, draw_maze
from diamondmine.client.screens.mine.words import account, verdict
from diamondmine.client.screens.parts.badges import Badge, badges_of
from diamondmine.client.screens.parts.canvas import Canvas, fitted
from diamondmine.client.screens.parts.dialogs import Page
from diamondmine.client.screens.parts.palette import GOLD, TEXT
from diamondmine.client.screens.parts.screen import Button, Note, Screen
from diamondmine.protocol.replies import MinerView, MineView

LOOKING_HELP = (
    "f, Tab\tFollow the next miner; or click one. Esc lets it go.",
    "z\tZoom in, and from the closest out again. The arrows scroll.",
    "PgUp PgDn\tTurn the pages of a long list of miners.",
    "r\tThe whole result, with why a miner did not get out.",
)
READING_HELP = (
    "",
    "A►\tA miner: its letter, and the way that it faces.",
    "!►\tA miner with a broken tool, which must go back to the store.",
    "S3\tThe store, with three miners in it.",
    "●●●··\tA tool with three uses left.",
)
_PANS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
# Below this the panel goes under the maze.
_SIDE_BY_SIDE = 52


class MineScreen(Screen):
    def __init__(self) -> None:
        super().__init__()
        self.followed: int | None = None
        self.camera = Camera()
        self._tracking = True
        self._miner_list = MinerList(self.follow)
        self._result_in_panel = False

    @property
    @abstractmethod
    def view(self) -> MineView: ...

    @abstractmethod
    def button_rows(self) -> list[list[Button]]: ...

    def buttons(self) -> Sequence[Button]:
        return [button for row in self.button_rows() for button in row]

    def looking_buttons(self) -> list[Button]:
        return [
            Button("z", "Zoom", self.camera.next_zoom),
            Button("f", "Follow", self._follow_next),
        ]

    def result_button(self) -> Button:
        off = None if self.view["result"] else "There is no result yet."
        return Button("r", "Result", self._show_result, off)

    @property
    def followed_miner(self) -> MinerView | None:
        return next((m for m in self.view["miners"] if m["player"] == self.followed), None)

    def follow(self, player: int | None) -> None:
        self.followed, self._tracking = None if player == self.followed else player, True

    def press(self, key: str) -> None:
        if key in _PANS:
            self._tracking = False
            self.camera.pan(*_PANS[key])
        elif key in ("pgup", "pgdn"):
            self.follow(None)
            self._miner_list.turn(1 if key == "pgdn" else -1)
        elif key in ("tab", "backtab"):
            self._follow_next(1 if key == "tab" else -1)
        elif key == "esc":
            self.follow(None)
        else:
            super().press(key)

    def draw_mine(
        self, area: Canvas, view: MineView, badges: dict[int, Badge], seen: Container[Cell] | None
    ) -> Canvas:
        """Draws the maze, and returns the place that is left for the panel."""
        camera, size = self.camera, (view["width"], view["height"])
        home = view["store"]["x"], view["store"]["y"]
        if self._tracking and (miner := self.followed_miner):
            home = miner["x"], miner["y"]
            camera.keep_in_sight(*home)
        if area.width >= _SIDE_BY_SIDE:
            room = area.width - LEAST_WIDTH - 2, area.height
            camera.frame(size, room, area.abilities, home)
            used = camera.across * camera.zoom.columns
            width = min(max(area.width - used - 3, LEAST_WIDTH), MOST_WIDTH)
            margin = area.width - used - width >= 3
            maze = area.part(0, 0, area.width - width - margin, area.height)
            panel = area.part(maze.width, area.height >= 20, width, area.height)
        else:
            room = area.width, area.height - min(area.height * 2 // 5, len(view["miners"]) + 3)
            camera.frame(size, room, area.abilities, home)
            maze = area.part(0, 0, area.width, ceil(camera.down * camera.zoom.rows))
            panel = area.part(1, maze.height, area.width - 2, area.height)
        draw_maze(maze, view, camera, badges, self.followed, seen, self.follow)
        return panel

    def draw_everyone(self, area: Canvas, view: MineView, seen: Container[Cell] | None) -> None:
        badges = badges_of(view["miners"])
        panel = self.draw_mine(area, view, badges, seen)
        top, bottom = draw_tally(panel, view), panel.height
        self._result_in_panel = panel.height >= 14
        if view["result"] and self._result_in_panel:
            bottom -= draw_result(panel, view["result"]) + 1
        below = panel.part(0, top, panel.width, bottom - top)
        self._miner_list.draw(below, view["miners"], badges, self.followed)

    def draw_footnote(self, canvas: Canvas, y: int, note: Note | None) -> None:
        """The note; or else the followed miner, or the result, or the legend."""
        line = canvas.part(0, y, canvas.width, 1)
        if miner := self.followed_miner:
            team = f" of team {miner['team']}" if miner["team"] else ""
            words = f': "{miner["say"]}"' if miner["say"] and miner["state"] == "in" else ""
            place = f"at {miner['x']}, {miner['y']}, facing {miner['facing']}"
            where = place if miner["state"] == "in" else miner["state"]
            line.write(1, 0, fitted(f"{miner['name']}{team}, {where}{words}", line.width - 1), TEXT)
        elif (result := self.view["result"]) and not self._result_in_panel:
            note = None if note and note.tip else note
            line.write(1, 0, fitted(verdict(result), line.width - 1), GOLD, bold=True)
        else:
            draw_legend(line, self.camera.zoom)
        self.draw_note(canvas, y, note)

    def _follow_next(self, onward: int = 1) -> None:
        turns = [None, *(miner["player"] for miner in self.view["miners"])]
        at = turns.index(self.followed) if self.followed in turns else 0
        self.follow(turns[(at + onward) % len(turns)])

    def _show_result(self) -> None:
        if result := self.view["result"]:
            self.open(Page("Result", account(result)))
