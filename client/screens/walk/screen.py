"""The drunkards' race, animated, with trails that brighten where they are trodden again."""

import time
from collections.abc import Sequence
from functools import partial
from math import ceil

from diamondmine.client.screens.parts.background import Background
from diamondmine.client.screens.parts.badges import letters_for
from diamondmine.client.screens.parts.canvas import Canvas, fitted
from diamondmine.client.screens.parts.dialogs import Page
from diamondmine.client.screens.parts.palette import (
    BLACK,
    CYAN,
    FAINT,
    FLOOR,
    GOLD,
    GREEN,
    SOFT,
    TRAILS,
    WHITE,
)
from diamondmine.client.screens.parts.screen import Button, Note, Screen, draw_title
from diamondmine.client.screens.walk.trails import Spot, Trails
from diamondmine.client.screens.walk.words import account, corner, verdict
from diamondmine.client.screens.wire.access import Access, ask_with_any
from diamondmine.protocol.replies import Message, WalkResult
from diamondmine.protocol.text import counted

_HELP = (
    "Space\tPause or go on; at the end, see the race again.",
    "- +\tSlower and faster.",
    "e\tSkip to the end.",
    "d\tEach walker's details, with every intersection visited twice.",
    "n\tA new race.",
    "q\tLeave. Every button also takes a click.",
    "",
    "Each step goes one of eight ways. Whoever ends farthest from the start, marked +, wins. "
    "North is up and raises the street; west is left and raises the avenue.",
)
_RACE_SECONDS = 12
_LEAST_STEPS_A_SECOND = 5
_SHADES = "░▒▓█"
_PANEL_WIDTH = 26


class WalkScreen(Screen):
    def __init__(self, access: Access, race: Message, result: WalkResult) -> None:
        """`race` has the fields of the request that gave `result`."""
        super().__init__()
        self._access, self._race = access, race
        self._background = Background(access.server, self.complain)
        self._speed = 1.0
        self._step, self._playing, self._ticked_at = 0.0, True, time.monotonic()
        self._begin(result)

    def buttons(self) -> Sequence[Button]:
        pause = "Again" if self._finished else "Pause" if self._playing else "Go on"
        return [
            Button(" ", pause, self._toggle, keys=("p",)),
            Button("-", "", partial(self._pace, 0.5), repeats=True),
            Button("+", "Speed", partial(self._pace, 2), keys=("=",), repeats=True),
            Button("e", "End", self._finish, keys=("end",)),
            Button("d", "Details", self._show_details),
            Button("n", "New", self._race_again),
            Button("?", "Help", lambda: self.open(Page("The drunkard's walk", _HELP))),
            self.way_out(),
        ]

    def tick(self) -> bool:
        last, self._ticked_at = self._ticked_at, time.monotonic()
        moving = self._playing and not self._finished
        if moving:
            pace = max(self._steps / _RACE_SECONDS, _LEAST_STEPS_A_SECOND) * self._speed
            self._step = min(self._step + (self._ticked_at - last) * pace, self._steps)
        return self._background.collect() or moving

    def draw(self, canvas: Canvas) -> None:
        badge = ("WALKING", GREEN) if self._playing else ("PAUSED", GOLD)
        badge = ("OVER", CYAN) if self._finished else badge
        start = f"from {corner(*self.result['walkers'][0]['start'])}"
        gauge = f"step {int(self._step):{len(str(self._steps))}} of {self._steps}"
        draw_title(canvas, "Drunkard's walk", start, *badge, gauge)
        y = self.draw_buttons(canvas, [self.buttons()])
        panel = _PANEL_WIDTH + 1 if canvas.width >= 2 * _PANEL_WIDTH else 0
        scale = self._draw_map(canvas.part(0, 1, canvas.width - panel, y - 1, FLOOR))
        if panel:
            self._draw_standings(canvas.part(canvas.width - _PANEL_WIDTH, 2, _PANEL_WIDTH, y - 2))
        x = canvas.write(1, y, "+ start   ", SOFT)
        for shade in range(len(_SHADES)):
            x = canvas.write(x, y, *_shading(canvas, 0, shade))
        canvas.write(x, y, f" few to many visits   {counted(scale, 'block')} to a dot", SOFT)
        self.draw_note(canvas, y, Note(verdict(self.result)) if self._finished else None)

    def leave(self) -> None:
        super().leave()
        self._background.close()

    def reopened(self) -> "WalkScreen":
        """A screen that goes on where this one was left."""
        screen = WalkScreen(self._access, self._race, self.result)
        screen._step, screen._speed, screen._playing = self._step, self._speed, self._playing
        return screen

    @property
    def _finished(self) -> bool:
        return self._step >= self._steps

    def _begin(self, result: WalkResult) -> None:
        self.result, self._trails = result, Trails(result)
        self._letters = letters_for([walker["name"] for walker in result["walkers"]])
        self._steps = result["walkers"][0]["steps"]
        self._step, self._playing = 0.0, True

    def _draw_map(self, area: Canvas) -> int:
        """Returns the blocks to a dot."""
        trails, inside = self._trails, area.part(2, 1, area.width - 4, area.height - 2)
        square = trails.scale_for(inside.width // 2, inside.height) == 1
        scale = 1 if square else trails.scale_for(inside.width, inside.height * 2)
        dots = not square and area.abilities.shades
        # The columns that a plot takes, and the plots to a row.
        wide, stacked = 2 if square else 1, 2 if dots else 1
        tall = scale if square or dots else 2 * scale
        trails.walk_to(int(self._step), (scale, tall))
        across, down = ceil(trails.across / scale), ceil(trails.down / tall)
        width, height = across * wide, ceil(down / stacked)
        picture = inside.part(
            (inside.width - width) // 2, (inside.height - height) // 2, width, height
        )
        shades = self._shades(scale * tall)
        if dots:
            colours = [[FLOOR] * across for _ in range(down)]
            for (x, y), (walker, shade) in shades.items():
                colours[y][x] = _trail(walker)[shade]
            picture.dots(colours)
        else:
            for (x, y), (walker, shade) in shades.items():
                char, colour = _shading(area, walker, shade)
                picture.write(x * wide, y, char * wide, colour)
        marks = [("+", SOFT), *((letter, WHITE) for letter in self._letters)]
        for spot, (mark, colour) in zip([(0, 0), *trails.spots], marks, strict=True):
            x, y = trails.plot(spot)
            picture.write(x * wide, y // stacked, mark.ljust(wide), BLACK, colour)
        area.centre(0, "N", SOFT)
        area.centre(area.height - 1, "S", SOFT)
        area.write(0, area.height // 2, "W", SOFT)
        area.write(area.width - 1, area.height // 2, "E", SOFT)
        return scale

    def _shades(self, blocks: int) -> dict[Spot, tuple[int, int]]:
        """For each plot of so many blocks, who has trodden it most, and in which shade."""
        most: dict[Spot, tuple[int, int]] = {}
        for walker, visits in enumerate(self._trails.visits):
            for plot, count in visits.items():
                most[plot] = max(most.get(plot, (0, 0)), (count, walker))
        return {
            plot: (walker, min(ceil(count / blocks), len(_SHADES)) - 1)
            for plot, (count, walker) in most.items()
        }

    def _draw_standings(self, area: Canvas) -> None:
        walkers, spots = self.result["walkers"], self._trails.spots
        blocks = [abs(x) + abs(y) for x, y in spots]
        farthest = max(*blocks, *(walker["distance"] for walker in walkers), 1)
        roomy = 4 * len(walkers) <= area.height
        order = range(len(walkers))
        for row, n in enumerate(order if roomy else sorted(order, key=lambda n: -blocks[n])):
            walker, y, colour = walkers[n], row * (4 if roomy else 1), _trail(n)[-1]
            won = self._finished and len(walkers) > 1 and walker["name"] in self.result["winners"]
            far = f"{'★ ' * won}{counted(blocks[n], 'block')}"
            area.write(0, y, f"{self._letters[n]} ", BLACK, colour)
            x = area.write(3, y, fitted(walker["name"], area.width - 5 - len(far)), bold=True)
            area.write(x + 1, y, far, GOLD if won else colour, bold=True)
            if roomy:
                avenue, street = walker["start"]
                area.gauge(0, y + 1, area.width - 1, blocks[n] / farthest, colour, FAINT)
                area.write(0, y + 2, corner(avenue - spots[n][0], street - spots[n][1]), SOFT)

    def _toggle(self) -> None:
        self._playing = self._finished or not self._playing
        self._step = 0 if self._finished else self._step

    def _pace(self, factor: float) -> None:
        self._speed = min(max(self._speed * factor, 1 / 64), 64)
        self.flash(f"Speed x{self._speed:g}")

    def _finish(self) -> None:
        self._step = self._steps

    def _show_details(self) -> None:
        self._finish()
        self.open(Page("Details", account(self.result, all_repeats=True)))

    def _race_again(self) -> None:
        fields = self._race | {"seed": None}
        ask = partial(
            ask_with_any, self._background.request, self._access.tokens(), "walk", **fields
        )
        self._background.run(ask, lambda answer: self._begin(answer[0]["result"]))


def _shading(canvas: Canvas, walker: int, shade: int) -> tuple[str, int]:
    """By colour where there are enough, and otherwise by the character."""
    if canvas.abilities.shades:
        return _SHADES[-1], _trail(walker)[shade]
    return _SHADES[shade], _trail(walker)[-1]


def _trail(walker: int) -> tuple[int, ...]:
    return TRAILS[walker % len(TRAILS)]
