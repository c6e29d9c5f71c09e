"""Runs one command, and sees to it that nothing the command started outlives it.

    python reaper.py STDIN_FD COMMAND...

The command is killed when the reaper's standard input closes, as it does however the arena ends.
Its output goes to the reaper's standard error. The reaper's own output is one line: the command's
exit status, or why it could not start. It is run by its path, and needs the standard library alone.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

_SET_CHILD_SUBREAPER = 36


def main() -> None:
    stdin, command = int(sys.argv[1]), sys.argv[2:]
    # A script's `kill 0` reaches us too. Unlike SIG_IGN, a handler is not inherited.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    if sys.platform == "linux":
        import ctypes

        # Orphans become our children, even those that have left the process group.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        bot = subprocess.Popen(command, stdin=stdin if stdin else subprocess.DEVNULL, stdout=2)
    except OSError as error:
        cure = "; put its interpreter before it" if os.path.isfile(command[0]) else ""
        _report(f"{command[0]}: {error.strerror}{cure}")
        return
    threading.Thread(target=_kill_at_end_of_input, args=[bot], daemon=True).start()
    status = bot.wait()
    if sys.platform == "linux":
        _kill_orphans()
    _report(str(status))
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)


def _report(line: str) -> None:
    with suppress(OSError):
        os.write(1, os.fsencode(line[:1000]))


def _kill_at_end_of_input(bot: "subprocess.Popen[bytes]") -> None:
    os.read(0, 1)
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(bot.pid)], capture_output=True)
    bot.kill()


def _kill_orphans() -> None:
    """Each generation that dies leaves us the next."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            children = [int(name) for name in os.listdir("/proc") if _is_our_child(name)]
            for child in children:
                os.kill(child, signal.SIGKILL)
            for child in children:
                os.waitpid(child, 0)


def _is_our_child(name: str) -> bool:
    with suppress(OSError), open(f"/proc/{name}/stat", "rb") as file:
        return name.isdigit() and int(file.read().rpartition(b")")[2].split()[1]) == os.getpid()
    return False


if __name__ == "__main__":
    main()
