"""A recording, played, paused, stepped and sought; as a spectator or as one miner saw it."""

import json
import time
from contextlib import suppress
from functools import partial
from itertools import islice

from diamondmine.client.screens.mine.panel import MinerList
from diamondmine.client.screens.mine.screen import LOOKING_HELP, READING_HELP, MineScreen
from diamondmine.client.screens.mine.words import seconds_left
from diamondmine.client.screens.parts.badges import badges_of
from diamondmine.client.screens.parts.canvas import Canvas, wrapped
from diamondmine.client.screens.parts.dialogs import Page, Prompt
from diamondmine.client.screens.parts.palette import CYAN, FAINT, GOLD, GREEN, RED, SOFT, TEXT
from diamondmine.client.screens.parts.screen import Button, Note, draw_title
from diamondmine.client.screens.replay.lines import last_word
from diamondmine.client.screens.replay.playback import Playback
from diamondmine.client.screens.replay.sight import Knowledge, Run, Sight
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.replies import MinerView, MineView

_HELP = (
    "Space\tPlay or pause.",
    ", . or ← →\tOne step back or on; the followed miner's, if there is one.",
    "[ ]\tFive seconds back or on. Home and End go all the way.",
    "g\tGo to a time; or click the time line.",
    "- +\tSlower and faster.",
    "a\tSee only what the followed miner had seen, and its requests.",
    "d\tThat miner's latest requests and replies, in full.",
    "n\tGo to that miner's next request that was refused.",
    *LOOKING_HELP,
    "q\tLeave. Every button also takes a click.",
    *READING_HELP,
    "· ??\tA cell that the miner has not seen, and a miner that it has met.",
)
_SEEK_MS = 5000
_SLOWEST, _FASTEST = 1 / 16, 256
_MOST_IN_FULL = 50
_FOLLOW_ONE = "Follow a miner first: press f."


class ReplayScreen(MineScreen):
    def __init__(self, playback: Playback, player: int | None = None, speed: float = 1) -> None:
        """With a `player`, it shows only what that one had seen."""
        super().__init__()
        self._playback, self._reel, self._speed = playback, playback.reel, speed
        self.followed, self._as_miner = player, player is not None
        self._sight: Sight | None = None
        self._own_row = MinerList(self.follow)
        self._playing, self._ms, self._ticked_at = True, 0.0, time.monotonic()

    @property
    def view(self) -> MineView:
        return self._playback.view

    def button_rows(self) -> list[list[Button]]:
        nobody = None if self.followed_miner else _FOLLOW_ONE
        return [
            [
                Button("g", "Go to", self._ask_time),
                Button("a", "See all " if self._viewpoint else "As miner", self._toggle_as_miner),
                Button("d", "Replies", self._show_replies, nobody),
                Button("n", "Refusal", self._go_to_refusal, nobody, repeats=True),
                *self.looking_buttons(),
                self.result_button(),
            ],
            [
                Button(" ", "Pause" if self._playing else "Play ", self._toggle, keys=("p",)),
                Button(",", "Back", partial(self._step, -1), repeats=True),
                Button(".", "Step", partial(self._step, 1), repeats=True),
                Button("[", "", lambda: self._seek(self._ms - _SEEK_MS), repeats=True),
                Button("]", "Seek", lambda: self._seek(self._ms + _SEEK_MS), repeats=True),
                Button("-", "", partial(self._pace, 0.5), repeats=True),
                Button("+", "Speed", partial(self._pace, 2), keys=("=",), repeats=True),
                Button("?", "Help", lambda: self.open(Page("Replay", _HELP)), keys=("h",)),
                self.way_out(),
            ],
        ]

    def press(self, key: str) -> None:
        if key in ("home", "end"):
            self._playback.go_to(0 if key == "home" else self._reel.length)
            self._ms = self._playback.ms
        elif key in ("left", "right") and not self.camera.scrolls:
            self._step(1 if key == "right" else -1)
        else:
            super().press(key)

    def tick(self) -> bool:
        last, self._ticked_at = self._ticked_at, time.monotonic()
        if not self._playing or self.front is not self:
            return False
        self._seek(self._ms + (self._ticked_at - last) * 1000 * self._speed)
        self._playing = not self._playback.at_end
        return True

    def draw(self, canvas: Canvas) -> None:
        view, miner = self.view, self._viewpoint
        badge, colour = ("PLAYING", GREEN) if self._playing else ("PAUSED", GOLD)
        if self._playback.at_end:
            badge, colour = "THE END", CYAN
        detail = f"as {miner['name']} saw it" if miner else view["settings"]["maze"]
        draw_title(canvas, "Replay", detail, badge, colour, seconds_left(view))
        y = self.draw_buttons(canvas, self.button_rows())
        self._draw_time_line(canvas.part(1, y, canvas.width - 2, 1))
        body = canvas.part(0, 1, canvas.width, y - 2)
        if miner:
            self._draw_as(body, miner)
        else:
            self.draw_everyone(body, view, None)
        self.draw_footnote(canvas, y - 1, self._note())

    @property
    def _viewpoint(self) -> MinerView | None:
        return self.followed_miner if self._as_miner else None

    def _knowledge(self, player: int) -> Knowledge:
        if self._sight is None or self._sight.player != player:
            self._sight = Sight(self._reel, player)
        return self._sight.at(self._playback.position)

    def _draw_as(self, body: Canvas, miner: MinerView) -> None:
        knowledge, badges = self._knowledge(miner["player"]), badges_of(self.view)
        known = self.view.copy()
        known["rows"], known["miners"] = knowledge.rows, [miner]
        panel = self.draw_mine(body, known, badges, None)
        self._own_row.draw(panel.part(0, 0, panel.width, 3), [miner], badges, None)
        self._draw_requests(panel.part(0, 4, panel.width, panel.height), knowledge.runs)

    def _draw_requests(self, log: Canvas, runs: list[Run]) -> None:
        """The latest at the bottom."""
        margin = max(len(f"{self._reel.total_ms / 1000:.1f}"), 4)
        log.write(0, 0, f"{'Time':>{margin}} Request → reply", SOFT)
        lines: list[tuple[str, str, int, bool]] = []
        for run in runs[-log.height :]:
            words = run.words + f" x{run.times}" * (run.times > 1)
            colour, latest = TEXT if run.ok else RED, run is runs[-1]
            lines += (
                ("" if index else f"{run.ms / 1000:{margin}.1f}", line, colour, latest)
                for index, line in enumerate(wrapped(words, log.width - margin - 1))
            )
        shown = lines[max(len(lines) - log.height + 1, 0) :]
        for y, (when, line, colour, latest) in enumerate(shown, 1):
            log.write(0, y, when, SOFT)
            log.write(margin + 1, y, line, colour, bold=latest)

    def _draw_time_line(self, line: Canvas) -> None:
        total = self._reel.total_ms
        end = f"{total / 1000:.1f}"
        words = f" {self._ms / 1000:{len(end)}.1f} of {end} s  x{self._speed:g}"
        width = max(line.width - len(words), 2)
        line.gauge(0, 0, width, self._ms / max(total, 1), GOLD, FAINT)
        line.write(round((width - 1) * self._ms / max(total, 1)), 0, "●", GOLD)
        line.write(width, 0, words, TEXT)
        for x in range(width):
            line.on_click(x, 0, 1, partial(self._seek, total * x / (width - 1)))

    def _note(self) -> Note | None:
        if self._playback.at_end and (word := last_word(self._reel)):
            return Note(word)
        if not (miner := self._viewpoint):
            return None
        for account in self.view["result"]["miners"] if self.view["result"] else ():
            if account["player"] == miner["player"]:
                return Note(account.get("why", "It got out."))
        message = self._knowledge(miner["player"]).message
        return Note(message) if message and not self._playing else None

    def _toggle(self) -> None:
        if self._playback.at_end:
            self.press("home")
        self._playing = not self._playing

    def _step(self, onward: int) -> None:
        self._playback.step(onward, self.followed)
        self._playing, self._ms = False, self._playback.ms

    def _go_to_refusal(self) -> None:
        if self.followed is not None and self._playback.go_to_refusal(self.followed):
            self._playing, self._ms, self._as_miner = False, self._playback.ms, True
        else:
            self.flash("None of its later requests was refused.")

    def _seek(self, ms: float) -> None:
        self._ms = max(min(ms, self._reel.total_ms), 0)
        self._playback.go_to(self._reel.position_at(self._ms))

    def _pace(self, factor: float) -> None:
        self._speed = min(max(self._speed * factor, _SLOWEST), _FASTEST)

    def _toggle_as_miner(self) -> None:
        self._as_miner = not self._viewpoint
        if self._as_miner and not self.followed_miner:
            self.press("tab")

    def _ask_time(self) -> None:
        total = self._reel.total_ms / 1000

        def accept(text: str) -> None:
            with suppress(ValueError):
                if (seconds := float(text.replace(",", "."))) >= 0:
                    self._playing = False
                    return self._seek(seconds * 1000)
            raise BadInput(f"Give a number of seconds, from 0 to {total:.1f}.")

        self.open(Prompt("Go to", f"Seconds from the start, up to {total:.1f}.", accept))

    def _show_replies(self) -> None:
        if not (miner := self.followed_miner):
            return
        lines = ["The latest first."]
        steps = self._reel.steps_before(miner["player"], self._playback.position)
        for _, ms, step in islice(steps, _MOST_IN_FULL):
            lines.append(f"{ms / 1000:.3f} >\t{json.dumps(step['request'], ensure_ascii=False)}")
            lines.append(f"{'<':>{len(f'{ms / 1000:.3f}') + 2}}\t{json.dumps(step['reply'])}")
        self.open(Page(f"{miner['name']}'s requests and replies", lines))
