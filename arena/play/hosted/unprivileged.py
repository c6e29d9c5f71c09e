"""Runs bots as the user nobody. It is for a container that has root, and refuses bubblewrap."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from diamondmine.arena.play.hosted.confinement import backstops, forgetting_variables, variables_for
from diamondmine.arena.play.hosted.hosting import Enclosure
from diamondmine.arena.play.hosted.meter import Caps
from diamondmine.arena.play.hosted.throwaway import Throwaway
from diamondmine.protocol.errors import BadInput

_NOBODY = 65534
_AS_NOBODY = "setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups", "--nnp"
# With this, the system's Python finds our packages too, if it is of our version.
_PACKAGES = {"PYTHONUSERBASE": sys.prefix}
_ROOT = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Unprivileged:
    # One that this user can run, and that has the library.
    python: str

    def enclose(
        self, copy: Throwaway, program: str, caps: Caps, *, is_build: bool, hides_players: bool
    ) -> Enclosure:
        """Hands the copy over to this user, and returns what runs a program in it."""
        for parent, folders, files in os.walk(copy.root):
            for name in (".", *folders, *files):
                os.lchown(os.path.join(parent, name), _NOBODY, _NOBODY)
        variables = variables_for(self.python, copy.scratch, caps) | _PACKAGES
        limits = backstops(caps, counts_processes=True)
        return Enclosure((*forgetting_variables(variables), *_AS_NOBODY, *limits), variables)


def can_change_user() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0 and bool(shutil.which("setpriv"))


@contextmanager
def unprivileged(secrets: Iterable[Path]) -> Iterator[Unprivileged]:
    """Closes these files, their folders and the built-in players to other users, for the block.

    Raises BadInput.
    """
    user = Unprivileged(_python_for_nobody())
    needed = [Path(it).resolve() for it in (tempfile.gettempdir(), user.python, sys.prefix, _ROOT)]
    files = [path.resolve() for path in secrets]
    folders = [it.parent for it in files if not any(n.is_relative_to(it.parent) for n in needed)]
    players = [it for it in (_ROOT / "client" / "bots").iterdir() if it.name != "__init__.py"]
    with ExitStack() as stack:
        for path in (*files, *folders, *players, _ROOT / "examples"):
            with suppress(FileNotFoundError):
                mode = stat.S_IMODE(path.stat().st_mode)
                path.chmod(mode & ~0o077)
                stack.callback(path.chmod, mode)
        yield user


def _python_for_nobody() -> str:
    """Ours may be in root's home folder, which is closed to other users."""
    for python in filter(None, (sys.executable, shutil.which("python3", path=os.defpath))):
        # setpriv itself could start it, with the last of root's rights.
        probe = *_AS_NOBODY, "env", python, "-c", "import diamondmine.client"
        if not subprocess.run(probe, env=os.environ | _PACKAGES, capture_output=True).returncode:
            return python
    raise BadInput(f"other users cannot run {sys.executable}; install Diamond Mine under /opt")
