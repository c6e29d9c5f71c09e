"""Hunt the Wumpus: the cave, its tunnels, the warnings, the map and the log."""

from abc import abstractmethod
from collections import deque
from collections.abc import Sequence

from diamondmine.client.screens.hunt.cave_map import WARNINGS, draw_map
from diamondmine.client.screens.hunt.words import Story, chart, dwellers, known_caves, score, title
from diamondmine.client.screens.parts.canvas import Canvas, fitted, wrapped
from diamondmine.client.screens.parts.dialogs import Page
from diamondmine.client.screens.parts.palette import (
    BAR,
    BLACK,
    CYAN,
    GOLD,
    GREEN,
    RED,
    SOFT,
    STATES,
    TEXT,
    VIOLET,
    WHITE,
)
from diamondmine.client.screens.parts.screen import Button, Note, Screen, draw_title
from diamondmine.client.screens.wire.feed import Feed
from diamondmine.protocol.replies import HuntPercept, HuntResult, HuntView
from diamondmine.protocol.text import printable

READING_HELP = (
    "v\tThe map as a drawing, or as a list with the caves' names.",
    "l\tThe whole log, and every cave visited; at the end, every cave.",
    "q\tLeave. Every button also takes a click.",
    "",
    "Stun every wumpus with a grenade from the next cave, before the grenades run out. "
    "There are one to three wumpi, and three grenades for each.",
    "",
    "Stench\tA wumpus is next door. A toss may startle it into moving.",
    "Draft\tThe bottomless pit is next door.",
    "Bats\tThey are next door, and carry whoever walks in to an empty cave.",
)
_OUTCOMES = {
    "won": ("WON", GREEN),
    "pit": ("FELL IN THE PIT", RED),
    "mauled": ("MAULED", RED),
    "out_of_grenades": ("OUT OF GRENADES", RED),
    "gave_up": ("GIVEN UP", RED),
}
_CAVE_WIDTH, _LEAST_MAP = 36, 24
_MOST_LOGGED = 1000


class HuntScreen(Screen):
    """What the hunter and a spectator both see."""

    def __init__(self) -> None:
        super().__init__()
        self._story = Story()
        self._log: deque[list[str]] = deque(maxlen=_MOST_LOGGED)
        self._listed = False

    @property
    @abstractmethod
    def view(self) -> HuntView: ...

    @abstractmethod
    def note(self) -> Note | None: ...

    def tunnel_buttons(self, tunnel: int) -> Sequence[Button]:
        return []

    def reading_buttons(self, help_lines: Sequence[str]) -> list[Button]:
        return [
            Button("v", "Map " if self._listed else "List", self._toggle_list),
            Button("l", "Log", self._show_log),
            Button("?", "Help", lambda: self.open(Page("Hunt the Wumpus", help_lines))),
            self.way_out(),
        ]

    def tell(self, view: HuntView) -> bool:
        """Logs what is new in the view. True if anything is."""
        if news := self._story.news(view):
            self._log.append(news)
        return bool(news)

    def draw(self, canvas: Canvas) -> None:
        view, percept = self.view, self.view["percept"]
        badge = _OUTCOMES[view["result"]["outcome"]] if view["result"] else None
        badge = badge or (("HUNTING", GOLD) if percept else STATES["waiting"])
        detail = " · ".join(filter(None, (view["caves"], view["hunter"], view["match"])))
        draw_title(canvas, view["title"], detail, *badge)
        y = self.draw_buttons(canvas, [self.buttons()])
        log_height = min(y // 4, 10)
        body = canvas.part(1, 1 + (y > 16), canvas.width - 2, y - log_height - 1 - (y > 16))
        if percept:
            beside = body.width >= _CAVE_WIDTH + _LEAST_MAP
            width = max(_CAVE_WIDTH, body.width // 3) if beside else body.width
            room = body.part(width + 2, 0, body.width, body.height) if beside else body
            if beside or not self._listed:
                self._draw_cave(body.part(0, 0, width, body.height), percept, view["result"])
            if beside or self._listed:
                here, found = percept["cave"]["number"], dwellers(view["result"])
                draw_map(room, known_caves(view), here, self._listed, found)
        top, bottom = y - log_height, self.draw_note(canvas, y, self.note())
        self._draw_log(canvas.part(0, top, canvas.width, bottom - top, BAR))

    def _draw_cave(self, area: Canvas, percept: HuntPercept, result: HuntResult | None) -> None:
        gap = int(area.height >= 8 + 2 * len(percept["tunnels"]))
        area.write(0, 0, fitted(title(percept["cave"]), area.width), GOLD, bold=True)
        x = 0
        for warning in percept["warnings"]:
            x = area.write(x, 1 + gap, f" {warning.upper()} ", BLACK, WARNINGS[warning]) + 1
        if not x and not result:
            area.write(0, 1 + gap, "All is quiet.", SOFT)
        y = 2 + 2 * gap
        y = _draw_reveal(area, y, result) if result else self._draw_tunnels(area, y, percept, gap)
        area.write(0, max(y, area.height - 1), score(percept), SOFT)

    def _draw_tunnels(self, area: Canvas, y: int, percept: HuntPercept, gap: int) -> int:
        for tunnel, end in enumerate(percept["tunnels"], 1):
            buttons = self.tunnel_buttons(tunnel)
            x = area.width - sum(button.width + 1 for button in buttons) + 1
            known = end["number"] is not None
            words = f"{end['name']} ({end['number']})" if known else end["name"]
            start = area.write(0, y, f"{tunnel} ", WHITE, bold=True)
            area.write(start, y, fitted(words, x - start - 1), TEXT if known else SOFT)
            for button in buttons:
                x = self.draw_button(area, x, y, button) + 1
            y += 1 + gap
        return y

    def _draw_log(self, area: Canvas) -> None:
        turns = list(self._log)[-area.height :]
        lines = [
            (line, turn is turns[-1])
            for turn in turns
            for line in wrapped(" ".join(turn), area.width - 2)
        ]
        for y, (line, latest) in enumerate(lines[max(len(lines) - area.height, 0) :]):
            area.write(1, y, line, WHITE if latest else SOFT, bold=latest)

    def _toggle_list(self) -> None:
        self._listed = not self._listed

    def _show_log(self) -> None:
        lines = [*chart(self.view), "", *map(" ".join, self._log)]
        page = Page("The caves, and the log", list(map(printable, lines)))
        page.press("end")
        self.open(page)


class HuntWatchScreen(HuntScreen):
    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed = feed
        feed.run_in_background()

    @property
    def view(self) -> HuntView:
        view: HuntView = self._feed.view
        return view

    def tick(self) -> bool:
        return self.tell(self.view)

    def note(self) -> Note:
        status = self._feed.status
        return Note(status, urgent=True) if status else Note("You see only what the hunter does.")

    def buttons(self) -> Sequence[Button]:
        return self.reading_buttons(READING_HELP)

    def leave(self) -> None:
        super().leave()
        self._feed.close()


def _draw_reveal(area: Canvas, y: int, result: HuntResult) -> int:
    placement = result["placement"]
    area.write(0, y, "Where everything was at the start", WHITE, bold=True)
    for what, colour, number in (
        *(("Wumpus", GREEN, lair) for lair in placement["wumpi"]),
        ("Pit", CYAN, placement["pit"]),
        ("Bats", VIOLET, placement["bats"]),
    ):
        y += 1
        area.write(0, y, what, colour, bold=True)
        cave = title({"number": number, "name": result["names"][str(number)]})
        area.write(7, y, fitted(cave, area.width - 7))
    return y + 1
