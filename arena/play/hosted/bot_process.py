"""One run of a bot's command, under a reaper, with what it printed."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from socket import socket

from diamondmine.arena.play.hosted.pythons import with_python
from diamondmine.protocol.text import printable
from diamondmine.system.children import Child, environment_without_ours, is_in_the_background

_KEPT_BYTES = 64 * 1024
_REAPER_SECONDS = 10
_CANNOT_RUN = (126, 127)
# A Python bot that hangs has still shown its prints, and its sets have the same order each game.
_DEFAULTS = {"PYTHONUNBUFFERED": "1", "PYTHONHASHSEED": "0"}


class BotProcess:
    def __init__(
        self,
        command: Sequence[str],
        directory: Path | None,
        variables: Mapping[str, str],
        attended: bool = False,
        wrapper: Sequence[str] = (),
        door: socket | None = None,
    ) -> None:
        """An attended bot has our standard input and error, so that a debugger can stop it.

        A `door` is the standard input of one that has no network: see door.py.
        """
        command, path = with_python(command, directory, bool(wrapper))
        self._program, self._wrapper, self._directory = command[0], wrapper, directory or Path()
        command = *wrapper, *command
        inherited = environment_without_ours()
        variables = {name: _for_the_system(value) for name, value in variables.items()}
        self._reaper = Child(
            "diamondmine.arena.play.hosted.reaper",
            str(directory or "."),
            *map(_for_the_system, command),
            env={**_DEFAULTS, **inherited, **path, **variables},
            stdin=door or (None if attended else subprocess.DEVNULL),
            stdout=subprocess.PIPE,
            stderr=None if attended else subprocess.PIPE,
            start_new_session=not is_in_the_background(),
        )
        self.pid = self._reaper.pid
        # Why it was stopped from outside, to follow "It".
        self._stopped: str | None = None
        self._tail = b""
        self._report: str | None = None
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def has_ended(self) -> bool:
        if self._report is None and self._reaper.poll() is not None:
            self.end()
        return self._report is not None

    @property
    def is_running(self) -> bool:
        """Whether its `pid` is still its own. Unlike `has_ended`, any thread may ask."""
        return self._reaper.returncode is None

    @property
    def status(self) -> int | None:
        """Once it has ended: its exit status, or minus a signal. None if it could not start."""
        with suppress(ValueError):
            status = int(self._report or self._reaper.returncode)
            return None if self._is_wrappers_refusal(status) else status
        return None

    @property
    def ending(self) -> str:
        """How it ended, to follow "It"."""
        if self._stopped:
            return self._stopped
        if (status := self.status) is None:
            cause = self._last_line if (self._report or "").isdigit() else self._report
            return f"could not be started ({printable(cause or self._program, 300)})"
        if status < 0:
            return f"was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"crashed with exit status {status}" if status else "ended with exit status 0"

    @property
    def output(self) -> str:
        """The end of its standard output and error, together."""
        return self._tail.decode(errors="replace")

    def dismiss(self) -> None:
        """Begin to end it."""
        self._reaper.dismiss()

    def stop(self, why: str) -> None:
        """Begins to end it, and keeps `why` as its ending. Any thread may call this."""
        self._stopped = why
        self.dismiss()

    def end(self) -> None:
        """Returns when it and all that it started are gone."""
        if self._report is not None:
            return
        reaper = self._reaper
        assert reaper.stdout
        reaper.end()
        with reaper.stdout:
            self._report = reaper.stdout.read().decode(errors="replace")
        if not self._report and sys.platform != "win32":
            # The reaper itself was killed.
            with suppress(OSError):
                os.killpg(reaper.pid, signal.SIGKILL)
        self._reader.join(_REAPER_SECONDS)

    @property
    def _last_line(self) -> str:
        return self.output.strip().rpartition("\n")[2].strip()

    def _is_wrappers_refusal(self, status: int) -> bool:
        """Wrappers tell that they could not run a command by a shell's statuses, or in one line."""
        if not self._wrapper or status <= 0:
            return False
        if status in _CANNOT_RUN:
            return True
        speakers = {Path(word).name for word in self._wrapper}
        if Path(self._last_line.partition(": ")[0]).name in speakers - {""}:
            return True
        missing = not (
            shutil.which(self._program) or os.path.exists(self._directory / self._program)
        )
        return missing and self._program in self._last_line

    def _read(self) -> None:
        if (pipe := self._reaper.stderr) is None:
            return
        with pipe:
            while data := os.read(pipe.fileno(), _KEPT_BYTES):
                self._tail = (self._tail + data)[-_KEPT_BYTES:]


def _for_the_system(text: str) -> str:
    """A contest file may have letters that the locale lacks. Those go to the bot as UTF-8."""
    try:
        return os.fsdecode(os.fsencode(text))
    except UnicodeEncodeError:
        return os.fsdecode(text.encode())
