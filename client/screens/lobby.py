"""A server's lobby: its matches, and the ways to begin a game of one's own."""

import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from diamondmine.client.connection import Disconnected
from diamondmine.client.screens.board import draw_board
from diamondmine.client.screens.hunt.hunter import HunterScreen
from diamondmine.client.screens.hunt.screen import HuntWatchScreen
from diamondmine.client.screens.mine.live import LiveScreen
from diamondmine.client.screens.parts.background import Background
from diamondmine.client.screens.parts.canvas import Canvas, fitted
from diamondmine.client.screens.parts.dialogs import (
    Page,
    Prompt,
    names_and_files,
    token_prompt,
    whole_number,
)
from diamondmine.client.screens.parts.palette import (
    CHIP,
    GOLD,
    GREEN,
    RED,
    SOFT,
    STATES,
    TEXT,
    WHITE,
)
from diamondmine.client.screens.parts.screen import Button, Note, Screen, draw_title
from diamondmine.client.screens.walk.screen import WalkScreen
from diamondmine.client.screens.walk.words import FARTHEST
from diamondmine.client.screens.wire.access import Access, OnOffer, fetch_offer
from diamondmine.client.screens.wire.feed import Feed
from diamondmine.client.screens.wire.hunt_seat import HuntSeat
from diamondmine.mazes import DEFAULT_CAVES, CaveSystem
from diamondmine.mazes.loading import may_hold
from diamondmine.protocol import DEFAULT_MINERS
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.ladder import Board
from diamondmine.protocol.replies import Listing, Message

_HELP = (
    "↑ ↓\tChoose a match; or click it.",
    "Enter\tWatch it. With its owner's token, you have the controls.",
    "o\tEnter a token, and run the match as its owner.",
    "m\tOpen a mine of your own. Its game goes on when you come back here.",
    "w\tHunt the wumpus.",
    "r\tRace drunkards: Billy against Harvey.",
    "l\tTurn the page of the ladder's board, on a server that has one.",
    "b\tGo back to the last race.",
    "q\tLeave. Every button also takes a click.",
)
_MOVES = {"up": -1, "down": 1, "pgup": -10, "pgdn": 10, "home": -(10**9), "end": 10**9}
_LIST_SECONDS = 1
_LOCKED = "This server is locked: only its owner opens a mine or a hunt."


def screen_for(feed: Feed) -> Screen:
    return LiveScreen(feed) if feed.view["game"] == "mine" else HuntWatchScreen(feed)


class LobbyScreen(Screen):
    def __init__(self, access: Access, offer: OnOffer) -> None:
        super().__init__()
        self._access, self._offer = access, offer
        self._background = Background(access.server, self.complain)
        self._listed_at = time.monotonic()
        self._trouble: str | None = None
        self._opening = False
        self._at = 0
        # None unless the server has a ladder.
        self._board: Board | None = None
        self._board_page = 0
        self._ask_board()
        self._race: WalkScreen | None = None
        if access.token and access.token != offer.token:
            self.flash("Your token is not the server's. It will be tried on the match you open.")

    def buttons(self) -> Sequence[Button]:
        locked = None if self._offer.may_create else _LOCKED
        off = (
            None if self._offer.matches else locked or "There is no match. Press m to open a mine."
        )
        return [
            Button("enter", "Watch", self._watch_chosen, off),
            Button("o", "Own", lambda: self._ask_token(self._chosen["match"]), off),
            Button("m", "New mine", self._open_mine, locked),
            Button("w", "Wumpus", self._ask_caves, locked),
            Button("r", "Race", partial(self._ask_corner, {}, "avenue")),
            *([Button("l", "Ladder", self._turn_board)] if self._board else []),
            *([Button("b", "Last race", self._reopen_race)] if self._race else []),
            Button("?", "Help", lambda: self.open(Page("The lobby", _HELP))),
            self.way_out(),
        ]

    def press(self, key: str) -> None:
        self._choose(self._at + _MOVES.get(key, 0))
        super().press(key)

    def tick(self) -> bool:
        due = time.monotonic() - self._listed_at > _LIST_SECONDS
        if due and self.front is self and not self._background.busy:
            self._listed_at = time.monotonic()
            # The token that was refused is not tried each second: the server counts wrong ones.
            tokens = self._access.tokens() if self._trouble else [self._offer.token, None]
            fetch = partial(fetch_offer, self._background.request, tokens)
            self._background.run(fetch, self._take_offer, self._lose_touch)
            if self._board or self._trouble:
                self._ask_board()
        return self._background.collect()

    def draw(self, canvas: Canvas) -> None:
        role = ("OWNER", GREEN) if self._offer.token else ("GUEST", SOFT)
        badge = ("OFFLINE", RED) if self._trouble else role
        draw_title(canvas, "Diamond Mine", f"the lobby of {self._access.address}", *badge)
        y = self.draw_buttons(canvas, [self.buttons()])
        top = 1 + (y > 8)
        width, height = min(canvas.width - 2, 100), y - top
        if self._board and height >= 5:
            # Heats come and go among the matches, and the board must not jump with them.
            rows = max(height // 3, 2)
            below = canvas.part(1, top + rows + 1, width, height - rows - 1)
            draw_board(below, self._board, self._board_page)
            height = rows
        self._draw_matches(canvas.part(1, top, width, height))
        if self._trouble:
            note = Note(self._trouble, urgent=True)
        elif self._background.overdue:
            note = Note("Waiting for the server…")
        else:
            games = "a mine, a hunt or a race" if self._offer.may_create else "a race"
            note = Note(f"Choose a match to watch, or begin {games} of your own.", tip=True)
        self.draw_note(canvas, y, note)

    def leave(self) -> None:
        super().leave()
        self._background.close()

    @property
    def _chosen(self) -> Listing:
        return self._offer.matches[self._at]

    def _draw_matches(self, area: Canvas) -> None:
        matches, room = self._offer.matches, max(area.height - 1, 1)
        title_width = max(area.width - 45, 12)
        heading = f"  {'Match':7} {'Title':{title_width}} {'Game':7} {'State':8} Players Watchers"
        area.write(0, 0, heading, SOFT)
        first = self._at - self._at % room
        for y, listing in enumerate(matches[first : first + room], 1):
            chosen = first + y - 1 == self._at
            row = area.part(0, y, area.width, 1, CHIP if chosen else None)
            row.on_click(0, 0, row.width, partial(self._click, first + y - 1))
            row.write(0, 0, "►" if chosen else "", GOLD)
            names = f"{fitted(listing['match'], 7)} {fitted(listing['title'], title_width)}"
            words = f"{names} {fitted(listing['game'], 7)} "
            x = row.write(2, 0, words, WHITE if chosen else TEXT, bold=chosen)
            x = row.write(x, 0, fitted(listing["state"], 9), STATES[listing["state"]][1])
            row.write(x, 0, f"{listing['players']:7} {listing['watchers']:8}")

    def _choose(self, at: int) -> None:
        self._at = max(min(at, len(self._offer.matches) - 1), 0)

    def _click(self, at: int) -> None:
        self._choose(at)
        self._watch_chosen()

    def _take_offer(self, offer: OnOffer) -> None:
        chosen = self._chosen["match"] if self._offer.matches else None
        names = [listing["match"] for listing in offer.matches]
        self._offer, self._trouble = offer, None
        self._choose(names.index(chosen) if chosen in names else self._at)

    def _ask_board(self) -> None:
        def take(board: Message | None) -> None:
            self._board = cast(Board | None, board)

        def lack(error: MineError) -> None:
            if isinstance(error, Refusal):
                take(None)

        self._background.run(partial(self._background.request, "standings"), take, lack)

    def _turn_board(self) -> None:
        self._board_page += 1

    def _lose_touch(self, error: MineError) -> None:
        dropped = f"The connection to {self._access.address} dropped. Trying again…"
        self._trouble = dropped if isinstance(error, Disconnected) else str(error)

    def _visit(self, make: Callable[[], Screen], sealed: Callable[[], None] | None = None) -> None:
        """Makes a screen on the other thread, since that takes requests, and then opens it."""

        def arrive(screen: Screen) -> None:
            self._opening = False
            self.open(screen)

        def fail(error: MineError) -> None:
            self._opening = False
            self.complain(error)
            if sealed and isinstance(error, Refusal) and error.code == "forbidden":
                sealed()

        if not self._opening:
            self._opening = True
            self._background.run(make, arrive, fail)

    def _enter(self, match: str, tokens: list[str | None]) -> Screen:
        return screen_for(Feed(self._access, match, tokens))

    def _watch_chosen(self) -> None:
        if self._offer.matches:
            match = self._chosen["match"]
            tokens = self._access.tokens(first=self._access.held.get(match))
            self._visit(partial(self._enter, match, tokens), partial(self._ask_token, match))

    def _ask_token(self, match: str) -> None:
        def accept(token: str) -> None:
            self._visit(partial(self._enter, match, [token]))

        self.open(token_prompt(match, accept))

    def _open_mine(self) -> None:
        def make() -> Screen:
            settings = {"game": "mine", "miners": DEFAULT_MINERS, "unattended": True}
            opened = self._background.request("create", token=self._offer.token, **settings)
            # The server's token has higher limits, and may shut it down.
            return self._enter(opened["match"], [self._offer.token or opened["token"]])

        self._visit(make)

    def _ask_caves(self) -> None:
        def make(caves: str) -> Screen:
            warnings: list[str] = []
            screen = HunterScreen(HuntSeat(self._access, caves, warnings.append))
            screen.flash(" ".join(warnings))
            return screen

        def accept(text: str) -> None:
            self._visit(partial(make, os.path.expanduser(text)))

        advice = f"Press Enter for the {DEFAULT_CAVES}, choose with ↑↓, or type a file's path."
        offer = partial(names_and_files, self._offer.caves, partial(may_hold, CaveSystem))
        self.open(Prompt("Hunt in which caves?", advice, accept, "", offer))

    def _reopen_race(self) -> None:
        if self._race:
            self._race = self._race.reopened()
            self.open(self._race)

    def _ask_corner(self, race: Message, field: str) -> None:
        def make(whole: Message) -> Screen:
            reply = self._background.request("walk", token=self._offer.token, **whole)
            self._race = WalkScreen(self._access, whole, reply["result"])
            return self._race

        def accept(text: str) -> None:
            given = race | {field: whole_number(text, -FARTHEST, FARTHEST)}
            if field == "avenue":
                self._ask_corner(given, "street")
            else:
                self._visit(partial(make, given))

        advice = "Where Billy and Harvey set out. It may be negative."
        self.open(Prompt(f"Starting {field}", advice, accept, "0"))
