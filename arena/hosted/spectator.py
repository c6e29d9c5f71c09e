"""The screen that shows a bot's game: `mine-client connect --watch`, as a process."""

import os
import subprocess
import sys
from dataclasses import replace

from diamondmine.arena.hosted.loopback import HOST, Loopback
from diamondmine.server.net.listener import Listener

_FAREWELL_SECONDS = 5


class Spectator:
    def __init__(self, server: Loopback) -> None:
        self._match = match = server.match
        address = f"{HOST}:{server.open(Listener(server.lobby))}"
        client = [sys.executable, "-P", "-m", "diamondmine.client"]
        # Without a terminal it prints lines, which must not mix with the result.
        self.has_screen = sys.stdin.isatty() and sys.stdout.isatty()
        plain = [] if self.has_screen else ["--plain"]
        self._process = subprocess.Popen(
            [*client, "connect", address, "--watch", match.name, *plain],
            stdout=None if self.has_screen else sys.stderr,
            env=os.environ | {"MINE_TOKEN": match.watch_token},
        )
        self._set_pace(match.settings.step_delay_ms)

    @property
    def is_coming(self) -> bool:
        return not self._match.spectators and not self.has_left

    @property
    def has_left(self) -> bool:
        return self._process.poll() is not None

    def hurry_if_left(self) -> None:
        if self._match.settings.pace_ms and self.has_left:
            self._set_pace(0)

    def end(self) -> None:
        # SIGTERM lets it put the terminal right.
        self._process.terminate()
        try:
            self._process.wait(_FAREWELL_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _set_pace(self, ms: int) -> None:
        self._match.configure(replace(self._match.settings, pace_ms=ms), {"pace_ms"})
