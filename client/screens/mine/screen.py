"""The maze beside its panel, and the ways to look at it. A live game and a replay share this."""

from abc import abstractmethod
from collections.abc import Container, Sequence
from math import ceil

from diamondmine.client.screens.mine.camera import Camera, Cell
from diamondmine.client.screens.mine.overlay import draw_key, drawn_at
from diamondmine.client.screens.mine.panel import (
    LEAST_WIDTH,
    MOST_WIDTH,
    MinerList,
    draw_result,
    draw_tally,
)
from diamondmine.client.screens.mine.picture import draw_legend, draw_maze, draw_sharing, places_of
from diamondmine.client.screens.mine.teams import count_teams, draw_teams
from diamondmine.client.screens.mine.words import account, is_decided, lead, standings, verdict
from diamondmine.client.screens.parts.badges import Badge, badges_of
from diamondmine.client.screens.parts.canvas import Canvas, fitted, width_of
from diamondmine.client.screens.parts.dialogs import Page
from diamondmine.client.screens.parts.palette import GOLD, TEXT
from diamondmine.client.screens.parts.screen import Button, Note, Screen
from diamondmine.protocol.replies import DrawingView, MinerView, MineView
from diamondmine.protocol.text import printable

LOOKING_HELP = (
    "f, Tab\tFollow the next miner; or click one. Esc lets it go.",
    "e\tShow or hide what the followed miner draws. Click a cell to read it.",
    "z\tZoom in, and from the closest out again. The arrows scroll.",
    "PgUp PgDn\tTurn the pages of a long list of miners or teams.",
    "r\tThe whole result, with why a miner did not get out.",
)
READING_HELP = (
    "",
    "A►\tA miner: its letter, and the way that it faces.",
    "!►\tA miner with a broken tool, which must go back to the store.",
    "S3\tThe store, with three miners in it.",
    "AB  A4\tUnder fair play, two rivals on one cell; A and three more.",
    "Safe\tThe diamonds that a team has carried out. Sum is that over a final's rounds.",
    "2h 1c\tA team's shelf, with two hammers and one chisel.",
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
        self._tracking = self._shows_drawing = True
        self._miner_list = MinerList(self.follow)
        self._result_in_panel = False

    @property
    @abstractmethod
    def view(self) -> MineView: ...

    @abstractmethod
    def button_rows(self) -> list[list[Button]]: ...

    def buttons(self) -> Sequence[Button]:
        return [button for row in self.button_rows() for button in row] + [self.drawing_button()]

    def looking_buttons(self) -> list[Button]:
        return [
            Button("z", "Zoom", self.camera.next_zoom, repeats=True),
            Button("f", "Follow", self._follow_next, repeats=True),
        ]

    def result_button(self) -> Button:
        off = None if self.view["result"] or self.view.get("totals") else "There is no result yet."
        return Button("r", "Result", self._show_result, off)

    def drawing_button(self, label: str = "Show or hide a miner's drawing") -> Button:
        return Button("e", label, self.toggle_drawing)

    @property
    def drawing(self) -> DrawingView | None:
        """The one that is on the screen."""
        miner = self.followed_miner
        return miner["drawing"] if miner and self._shows_drawing and _draws(miner) else None

    @property
    def first_to_draw(self) -> MinerView | None:
        return next(filter(_draws, self.view["miners"]), None)

    def toggle_drawing(self) -> None:
        if self.followed_miner and _draws(self.followed_miner):
            self._shows_drawing = not self._shows_drawing
        elif miner := self.first_to_draw:
            self._shows_drawing = True
            self.follow(miner["player"])
        else:
            self.flash("No miner has drawn anything.")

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
        # A dot has no room for the signs of a drawing.
        drawing = self.drawing
        dots = area.abilities.half_blocks and not drawing
        if area.width >= _SIDE_BY_SIDE:
            room = area.width - LEAST_WIDTH - 2, area.height
            camera.frame(size, room, dots, home)
            used = camera.across * camera.zoom.columns
            width = min(max(area.width - used - 3, LEAST_WIDTH), MOST_WIDTH)
            margin = area.width - used - width >= 3
            maze = area.part(0, 0, area.width - width - margin, area.height)
            panel = area.part(maze.width, area.height >= 20, width, area.height)
        else:
            listed = len(view["miners"]) + count_teams(view) + 3
            room = area.width, area.height - min(area.height * 2 // 5, listed)
            camera.frame(size, room, dots, home)
            maze = area.part(0, 0, area.width, ceil(camera.down * camera.zoom.rows))
            panel = area.part(1, maze.height, area.width - 2, area.height)
        draw_maze(maze, view, camera, badges, self.followed, seen, drawing, self._choose)
        return panel

    def draw_everyone(self, area: Canvas, view: MineView, seen: Container[Cell] | None) -> None:
        badges = badges_of(view)
        panel = self.draw_mine(area, view, badges, seen)
        top, bottom = draw_tally(panel, view), panel.height
        self._result_in_panel = panel.height >= 14
        if view["result"] and self._result_in_panel:
            bottom -= draw_result(panel, view) + 1
        if teams := count_teams(view):
            # The teams come first, but leave a page of miners where there is room for one.
            height = min(teams + 1, max(bottom - top - 3, min(bottom - top, 7)))
            draw_teams(panel.part(0, top, panel.width, height), view, badges, self._miner_list.page)
            top += height + 1
        below = panel.part(0, top, panel.width, bottom - top)
        self._miner_list.draw(below, _by_team(view["miners"]), badges, self.followed)

    def draw_footnote(self, canvas: Canvas, y: int, note: Note | None) -> None:
        """The note; or else a result that the panel lacks, the followed miner, or the legend."""
        view, line = self.view, canvas.part(0, y, canvas.width, 1)
        if (result := view["result"]) and not self._result_in_panel:
            note = None if note and note.tip else note
            totals = view.get("totals")
            news = lead(totals, is_decided(view)) if totals else verdict(result)
            line.write(1, 0, fitted(news, line.width - 1), GOLD, bold=True)
        elif miner := self.followed_miner:
            right = line.part(line.width // 4, 0, line.width, 1)
            taken = draw_key(right, drawing) if (drawing := self.drawing) else 0
            room = line.width - 2 - min(taken, right.width)
            line.write(1, 0, fitted(_about(miner, view), room), TEXT)
        else:
            taken = draw_sharing(line, view, badges_of(view))
            if not taken and (miner := self.first_to_draw):
                tip = f"e: {printable(miner['name'], 12)}'s drawing "
                line.write(line.width - (taken := width_of(tip)), 0, tip, GOLD)
            draw_legend(line.part(0, 0, line.width - taken - 1, 1), self.camera.zoom)
        self.draw_note(canvas, y, note)

    def _choose(self, cell: Cell) -> None:
        """Each click on a shared cell follows the next of those on it."""
        if players := [miner["player"] for miner in places_of(self.view).get(cell, ())]:
            after = players.index(self.followed) + 1 if self.followed in players else 0
            self.follow([*players, None][after])
        elif drawing := self.drawing:
            self.flash(f"At {cell[0]}, {cell[1]}: {drawn_at(drawing, cell)}.")

    def _follow_next(self, onward: int = 1) -> None:
        turns = [None, *(miner["player"] for miner in _by_team(self.view["miners"]))]
        at = turns.index(self.followed) if self.followed in turns else 0
        self.follow(turns[(at + onward) % len(turns)])

    def _show_result(self) -> None:
        result, totals = self.view["result"], self.view.get("totals", [])
        decided = is_decided(self.view)
        lines = account(result, totals, decided) if result else standings(totals, decided)
        self.open(Page("Result", lines))


def _draws(miner: MinerView) -> bool:
    return any(miner.get("drawing", {}).values())


def _by_team(miners: list[MinerView]) -> list[MinerView]:
    order = {team: at for at, team in enumerate(dict.fromkeys(m["team"] for m in miners))}
    return sorted(miners, key=lambda miner: order[miner["team"]])


def _about(miner: MinerView, view: MineView) -> str:
    who = miner["name"] + (f" of team {miner['team']}" if miner["team"] else "")
    if miner["state"] != "in":
        return f"{who}, {miner['state']}"
    words = f': "{miner["say"]}"' if miner["say"] else ""
    here = places_of(view).get((miner["x"], miner["y"]), [])
    others = [m["name"] for m in here if m["player"] != miner["player"]]
    company = f", with {', '.join(others)}" if others else ""
    return f"{who}, at {miner['x']}, {miner['y']}, facing {miner['facing']}{company}{words}"
