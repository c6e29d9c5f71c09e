"""Runs one command, and sees to it that nothing the command started outlives it.

Its arguments are the command's folder and the command. It is a Child, and kills the command when
it is dismissed or orphaned. The command has the reaper's standard input, and prints to its standard
error. The reaper's own output is one line: the command's exit status, or why it could not start.
"""

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress
from queue import SimpleQueue

from diamondmine.system.children import end_with_parent

_SET_CHILD_SUBREAPER = 36
# Windows' JOBOBJECT_EXTENDED_LIMIT_INFORMATION, as words of 32 bits.
_EXTENDED_LIMITS = 9
_JOB_LIMITS_WORDS = 36 if sys.maxsize > 2**32 else 28
_JOB_FLAGS_WORD = 4
_KILL_ON_JOB_CLOSE = 0x2000


def main() -> None:
    directory, *command = sys.argv[1:]
    # A script's `kill 0` reaches us too. Unlike SIG_IGN, a handler is not inherited.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    _adopt_descendants()
    started: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
    end_with_parent(lambda: started.get().kill())
    try:
        os.chdir(directory)
        bot = subprocess.Popen(command, stdout=2)
    except OSError as error:
        culprit = error.filename or command[0]
        cure = "; put its interpreter before it" if os.path.isfile(culprit) else ""
        _report(f"{culprit}: {error.strerror}{cure}")
        return
    started.put(bot)
    status = bot.wait()
    if sys.platform == "linux":
        _kill_orphans()
    _report(str(status))
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)


def _adopt_descendants() -> None:
    if sys.platform == "linux":
        # Orphans become our children, even those that have left the process group.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    elif sys.platform == "win32":
        # A job object ends all its processes when its one handle closes, as it does with us.
        kernel = ctypes.windll.kernel32
        job = kernel.CreateJobObjectW(None, None)
        limits = (ctypes.c_uint32 * _JOB_LIMITS_WORDS)()
        limits[_JOB_FLAGS_WORD] = _KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))


def _report(line: str) -> None:
    with suppress(OSError):
        os.write(1, os.fsencode(line[:1000]))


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
