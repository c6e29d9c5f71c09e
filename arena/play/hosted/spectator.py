"""What shows a bot's game, and may pause and step it: the terminal's screen, or the page."""

import os
import sys
import threading
import webbrowser
from dataclasses import replace

from diamondmine.arena.play.hosted.hosting import HOST, Screen
from diamondmine.arena.play.hosted.loopback import Loopback
from diamondmine.commandline.command import warn
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.net.listener import Listener
from diamondmine.system.children import Child

# A page is away for a moment when it reconnects, and may be for long while it loads again.
_AWAY_SECONDS, _LOADING_SECONDS = 3, 60


class Spectator:
    def __init__(self, server: Loopback, match: MineMatch, screen: Screen) -> None:
        self._match, self._clock = match, match.facilities.clock
        self._seen_at: float | None = None
        self._listener = Listener(server.lobby)
        address = f"{HOST}:{server.open(self._listener)}"
        self.has_terminal = screen == "terminal" and sys.stdin.isatty() and sys.stdout.isatty()
        self.has_screen = self.has_terminal or screen == "web"
        self._process: Child | None = None
        self._has_hurried = False
        if screen == "web":
            link = f"http://{address}/#match={match.name}&token={match.token}"
            warn(f"Watch at {link}")
            warn("The game starts when that opens. Quit or close it to get the result.")
            # A browser that runs in the terminal does not return.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        else:
            # Without a terminal it prints lines, which must not mix with the result.
            self._process = Child(
                "diamondmine.client",
                *("connect", address, "--watch", match.name),
                *["--plain"] * (not self.has_terminal),
                stdout=None if self.has_terminal else sys.stderr,
                env=os.environ | {"MINE_TOKEN": match.token},
                foreground=True,
            )
        self._set_pace(match.settings.step_delay_ms)

    @property
    def is_coming(self) -> bool:
        return not (self.has_left or self._match.spectators)

    @property
    def has_left(self) -> bool:
        if self._process:
            return self._process.poll() is not None
        now = self._clock.seconds()
        # A page that shows the replay watches no match, but is still connected.
        if any(accepted.connection for accepted in self._listener.sockets):
            self._seen_at = now
        patience = _LOADING_SECONDS if self._listener.site.is_loading else _AWAY_SECONDS
        return self._seen_at is not None and now > self._seen_at + patience

    def hurry_if_left(self) -> None:
        if self.has_left and not self._has_hurried:
            self._has_hurried = True
            self._set_pace(0)
            if self._match.state == "paused" and not self._awaits_resume:
                self._match.carry_on()

    def end(self) -> None:
        if self._process:
            self._process.end()

    @property
    def _awaits_resume(self) -> bool:
        return any(seat.miner.state == "in" and not seat.connection for seat in self._match.seats)

    def _set_pace(self, ms: int) -> None:
        self._match.configure(replace(self._match.settings, pace_ms=ms), {"pace_ms"})
