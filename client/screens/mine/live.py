"""A mine on a server, for its owner or for a spectator."""

import time
from collections.abc import Sequence
from functools import partial

from diamondmine.client.screens.mine.camera import Cell
from diamondmine.client.screens.mine.controls import OWNER_HELP, Controls
from diamondmine.client.screens.mine.invitation import invitation, owners_tokens
from diamondmine.client.screens.mine.screen import LOOKING_HELP, READING_HELP, MineScreen
from diamondmine.client.screens.mine.words import round_of, seconds_left
from diamondmine.client.screens.parts.background import Background
from diamondmine.client.screens.parts.canvas import Canvas
from diamondmine.client.screens.parts.dialogs import Menu, Page, token_prompt
from diamondmine.client.screens.parts.palette import GOLD, RED, STATES
from diamondmine.client.screens.parts.screen import Button, Note, draw_title
from diamondmine.client.screens.wire.feed import Feed
from diamondmine.protocol.replies import MineView

_HELP = (
    *OWNER_HELP,
    *LOOKING_HELP,
    "v\tDim what the followed miner has not seen.",
    "q\tLeave. Every button also takes a click.",
    *READING_HELP,
)
_SEEN_SECONDS = 0.15


class LiveScreen(MineScreen):
    def __init__(self, feed: Feed, start: bool = False) -> None:
        super().__init__()
        self._version = feed.version
        self._background = Background(feed.access.server, self.complain)
        self._watch(feed)
        self._dimming = self._has_followed = False
        # The round and the player that `_seen` is about.
        self._seen_by: tuple[int, int | None] = 0, None
        self._seen: set[Cell] = set()
        self._seen_at = 0.0
        if start:
            self._controls.start()

    def _watch(self, feed: Feed) -> None:
        self.feed, self._controls = feed, Controls(self, feed, self._background)
        feed.run_in_background()

    @property
    def view(self) -> MineView:
        view: MineView = self.feed.view
        return view

    def button_rows(self) -> list[list[Button]]:
        if self.feed.barred:
            return [[Button("o", "Enter a token", self._ask_token), self.way_out()]]
        start, pause, stop, step = self._controls.playing(self.result_button())
        # Whoever seated a line-up runs its match.
        fixed = self.view["settings"].get("lineup")
        upper = self._controls.pacing() if fixed else self._controls.settings()
        return [
            [*upper, Button("m", "More", self._show_more)],
            [
                *((pause, step) if fixed else (start, pause, stop, step)),
                *self.looking_buttons(),
                Button("?", "Help", lambda: self.open(Page("Diamond Mine", _HELP)), keys=("h",)),
                self.way_out(),
            ],
        ]

    def buttons(self) -> Sequence[Button]:
        return self.button_rows()[0] if self.feed.barred else [*super().buttons(), *self._more()]

    def tick(self) -> bool:
        if self.feed.lost and self.feed.access.private:
            self.leave()
        self._follow_drawer()
        self._ask_seen()
        shown, self._version = self._version, self.feed.version
        return self._background.collect() or shown != self._version

    def draw(self, canvas: Canvas) -> None:
        view, feed = self.view, self.feed
        if feed.barred:
            draw_title(canvas, view["title"], feed.match, "SEALED", GOLD)
            y = self.draw_buttons(canvas, self.button_rows())
            canvas.centre(y // 2, "This match is sealed.", GOLD)
            self.draw_note(canvas, y, Note(feed.status or ""))
            return
        badge, colour = ("OFFLINE", RED) if feed.trouble else STATES[view["state"]]
        settings = view["settings"]
        facts = {
            "watching": not feed.owner,
            "sealed": settings["sealed"] and (settings.get("stays_sealed") or not view["result"]),
            "fair play": settings.get("fair_play"),
        }
        detail = " · ".join(
            [settings["maze"], f"round {round_of(view)}", *filter(facts.get, facts)]
        )
        draw_title(canvas, view["title"], detail, badge, colour, seconds_left(view))
        y = self.draw_buttons(canvas, self.button_rows())
        seen = self._seen if self._dimming and self.followed_miner else None
        self.draw_everyone(canvas.part(0, 1, canvas.width, y - 1), view, seen)
        self.draw_footnote(canvas, y, self._note())

    def leave(self) -> None:
        super().leave()
        self.feed.close()
        self._background.close()

    def _note(self) -> Note | None:
        view, feed = self.view, self.feed
        if feed.status:
            return Note(feed.status, urgent=True)
        if view["notice"]:
            return Note(view["notice"], urgent=True)
        if self._background.overdue:
            return Note("Waiting for the server…")
        return None if self.followed_miner or self._background.busy else self.advice()

    def advice(self) -> Note | None:
        """What to do next."""
        view, feed = self.view, self.feed
        settings = view["settings"]
        opens = feed.owner and settings["sealed"] and not settings.get("stays_sealed")
        if settings.get("lineup"):
            return Note("Waiting for its bots.") if view["state"] == "waiting" else None
        if view["state"] == "over" and opens:
            return Note("The seal is open: anyone can see the maze until you press s or x.")
        if view["state"] == "over" and feed.owner:
            return Note(
                "Press s to play again, r for the whole result, w to save the recording.", tip=True
            )
        if view["state"] != "waiting":
            return None
        if seats := settings["seats"]:
            text = f"It starts by itself when the bots in its {seats} seats are ready."
        elif not feed.owner:
            text = "Waiting for the start."
        elif not view["miners"]:
            text = "No miners yet. Press n for built-in ones, or i to invite bots."
        else:
            text = (
                "It repeats. Press s to start now."
                if settings["repeat"]
                else "Ready. Press s to start."
            )
        return Note(text + " It is sealed only until the round ends." * opens)

    def dimming_button(self, label: str = "Dim what the followed miner has not seen") -> Button:
        return Button("v", label, self._toggle_dimming)

    def _more(self) -> list[Button]:
        return [
            self.drawing_button(),
            self.dimming_button(),
            Button(
                "i",
                "Invite spectators and bots",
                lambda: self.open(Page("Invite", invitation(self.feed))),
            ),
            Button("o", "Enter the owner's token", self._ask_token),
            Button(
                "j",
                "Show this match's tokens",
                lambda: self.open(Page("Tokens", owners_tokens(self.feed))),
                None if self.feed.owner else "They are for its owner.",
            ),
            *self._controls.pacing(),
            *self._controls.seldom(self.followed_miner),
        ]

    def _show_more(self) -> None:
        self.open(Menu("More", self._more()))

    def _ask_token(self) -> None:
        access, match = self.feed.access, self.feed.match

        def accept(token: str) -> None:
            self._background.run(partial(Feed, access, match, [token]), switch)

        def switch(feed: Feed) -> None:
            if self.feed.owner and not (feed.owner or self.feed.barred):
                feed.close()
            else:
                self.feed.close()
                self._watch(feed)
            self.flash(
                "The controls are yours." if feed.owner else "That token only lets you watch."
            )

        self.open(token_prompt(match, accept))

    def _toggle_dimming(self) -> None:
        self._dimming = not (self._dimming and self.followed_miner)
        if self._dimming and not self.followed_miner:
            self.press("tab")

    def _follow_drawer(self) -> None:
        """Once, for an owner. A room should not follow whichever bot drew first."""
        settings = self.view["settings"]
        for_a_room = settings.get("final") or settings.get("draw_routes")
        if self._has_followed or for_a_room or not self.feed.owner:
            return
        if miner := self.followed_miner or self.first_to_draw:
            self._has_followed, self.followed = True, miner["player"]

    def _ask_seen(self) -> None:
        whose = self.view["round"], self.followed
        if whose != self._seen_by or self.view["state"] == "waiting":
            self._seen_by, self._seen = whose, set()
            return
        due = time.monotonic() - self._seen_at > _SEEN_SECONDS
        if self._dimming and self.followed_miner and due and not self._background.busy:
            self._seen_at, seen, feed = time.monotonic(), self._seen, self.feed
            fields = {"match": feed.match, "token": feed.token, "player": self.followed}
            self._background.run(
                partial(self._background.request, "seen", since=len(seen), **fields),
                lambda reply: seen.update(map(tuple, reply["cells"])),
                # The feed tells of a dropped connection, and the view of a miner that has gone.
                lambda _: None,
            )
