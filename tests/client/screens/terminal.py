"""`mine-client` on a pseudo-terminal, with pyte to say what a person would see."""

import os
import select
import subprocess
import termios
import time
from contextlib import suppress

import psutil
import pyte

from tests.support import command

ENTER, CTRL_C = "\r", "\x03"


class Terminal:
    def __init__(self, arguments, size, folder, environment):
        self._master, self._slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(*size)
        self._modes = termios.tcgetattr(self._slave)
        unset = ("LINES", "COLUMNS", "NO_COLOR", "MINE_TOKEN", "MINE_PASSWORD")
        inherited = {name: value for name, value in os.environ.items() if name not in unset}
        usual = {"TERM": "screen-256color", "LC_ALL": "C.UTF-8", "XDG_STATE_HOME": str(folder)}
        self.process = subprocess.Popen(
            [command("mine-client"), *map(str, arguments)],
            cwd=folder,
            env=inherited | usual | environment,
            close_fds=False,
            preexec_fn=lambda: os.login_tty(self._slave),
        )

    @property
    def lines(self):
        """Much quicker than pyte's own `display`."""
        cells, columns = self.screen.buffer, range(self.screen.columns)
        return ["".join(cells[y][x].data for x in columns) for y in range(self.screen.lines)]

    @property
    def text(self):
        return "\n".join(self.lines)

    def until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, f"it never came true:\n{self.text}"
            self._read(0.05)
            while self._read(0.002) and time.monotonic() < deadline:
                pass
        return value

    def expect(self, *texts):
        self.until(lambda: all(text in self.text for text in texts))

    def expect_gone(self, text):
        self.until(lambda: text not in self.text)

    def type(self, *keys):
        os.write(self._master, "".join(keys).encode())

    def find(self, text):
        self.expect(text)
        return next((row.index(text), y) for y, row in enumerate(self.lines) if text in row)

    def click(self, text):
        self.click_at(*self.find(text))

    def click_at(self, x, y):
        for button in (0, 3):
            os.write(self._master, b"\x1b[M" + bytes([32 + button, 33 + x, 33 + y]))

    def resize(self, width, height):
        self.screen.resize(height, width)
        termios.tcsetwinsize(self._master, (height, width))

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def finish(self, *keys):
        """The exit status. The terminal must be as it was found."""
        self.type(*keys)
        self.until(lambda: self.process.poll() is not None)
        while self._read(0):
            pass
        assert b"Traceback" not in self.output, self.text
        assert termios.tcgetattr(self._master)[3] == self._modes[3]
        assert self.output.count(b"\x1b[?1049h") == self.output.count(b"\x1b[?1049l")
        assert not self.screen.cursor.hidden
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)

    def _read(self, seconds):
        if not select.select([self._master], [], [], seconds)[0]:
            return False
        data = os.read(self._master, 65536)
        self.output += data
        self._stream.feed(data)
        return True


def have_ended(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True
