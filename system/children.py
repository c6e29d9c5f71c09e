"""Starts a child process that ends with its parent, however the parent ends.

The parent holds one end of a pipe, the lifeline, and the child waits for it to close. The system
closes it when the parent dies. Standard input and output stay free for other uses.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from diamondmine.protocol.text import printable

if sys.platform == "win32":
    import msvcrt

_LIFELINE = "MINE_LIFELINE"
_FAREWELL_SECONDS = 5
_NICENESS = 10


class Child(subprocess.Popen[bytes]):
    """Runs one of our modules, which calls `end_with_parent`, as every command does.

    Ctrl-C is for the parent and does not reach the child, unless it is in the `foreground`.
    """

    def __init__(
        self,
        module: str,
        *arguments: str,
        env: Mapping[str, str] = os.environ,
        foreground: bool = False,
        **popen: Any,
    ) -> None:
        theirs, ours = os.pipe()
        self._lifeline = open(ours, "wb", buffering=0)  # noqa: SIM115
        if sys.platform == "win32":
            handle = msvcrt.get_osfhandle(theirs)
            os.set_handle_inheritable(handle, True)
            popen["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})
            popen["creationflags"] = 0 if foreground else subprocess.CREATE_NEW_PROCESS_GROUP
        else:
            handle = theirs
            popen["pass_fds"] = [theirs]
            if not (foreground or popen.get("start_new_session")):
                popen["process_group"] = 0
        # -P keeps the working folder, which may hold anyone's files, off the child's import path.
        command = [sys.executable, "-P", "-m", module, *arguments]
        try:
            super().__init__(command, env={**env, _LIFELINE: str(handle)}, **popen)
        except BaseException:
            self.dismiss()
            raise
        finally:
            os.close(theirs)

    def dismiss(self) -> None:
        """Tells it to end, and does not wait."""
        self._lifeline.close()

    def end(self) -> None:
        """Returns when it is gone."""
        self.dismiss()
        try:
            self.wait(_FAREWELL_SECONDS)
        except subprocess.TimeoutExpired:
            self.kill()
            self.wait()

    def __exit__(self, *exception: Any) -> None:
        self.end()
        super().__exit__(*exception)


def environment_without_ours() -> dict[str, str]:
    """Returns the variables but for MINE_*, which may hold a token, a password or a seat."""
    return {name: value for name, value in os.environ.items() if not name.startswith("MINE_")}


def cause_of_death(status: int, errors: bytes = b"") -> str:
    """From a child's exit status and the end of its standard error."""
    if status < 0:
        return f"signal {-status}"
    last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
    return printable(last_line, 200) or f"exit status {status}"


def end_with_parent(farewell: Callable[[], object] | None = None) -> None:
    """In a Child: once it is dismissed or orphaned, it gets SIGTERM, or a thread calls `farewell`.

    If it is still there some seconds later, it is cut off. In any other process this does nothing.
    """
    if not (handle := os.environ.pop(_LIFELINE, None)):
        return
    if sys.platform == "win32":
        lifeline = msvcrt.open_osfhandle(int(handle), os.O_RDONLY)
    else:
        lifeline = int(handle)

    def watch() -> None:
        os.read(lifeline, 1)
        (farewell or _terminate)()
        time.sleep(_FAREWELL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, name="lifeline", daemon=True).start()


def give_way() -> None:
    """Lowers the priority of this thread and of those that it goes on to start."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
        if os.getsid(0) == os.getpid():
            # Linux may share the cores among sessions first, and only then by priority.
            with suppress(OSError):
                Path("/proc/self/autogroup").write_text(str(_NICENESS))


def is_in_the_background() -> bool:
    """Whether this process gives way, in a session that has no terminal.

    What it starts then needs no session of its own, in which it would have full priority again.
    """
    if sys.platform == "win32" or os.nice(0) <= 0:
        return False
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY))
    except OSError:
        return True
    return False


def _terminate() -> None:
    if sys.platform == "win32":
        # There, os.kill would end us without calling the handler.
        signal.raise_signal(signal.SIGTERM)
    else:
        os.kill(os.getpid(), signal.SIGTERM)
