"""Finds a Python for a command that begins with `python` or `python3`, on any system."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

_NAMES = ("python3", "python")
_MOST_FILES, _MOST_BYTES = 200, 2**16
_PROBE = (
    "import importlib.util as u, sys; "
    "print(sys.version_info[0], bool(u.find_spec('diamondmine') and u.find_spec('msgspec')))"
)


def with_python(
    command: Sequence[str], directory: Path | None, wrapped: bool
) -> tuple[Sequence[str], dict[str, str]]:
    """The command to run, and the variables that it needs.

    The user's own Python has the user's packages, so it is kept unless it is missing, or lacks
    the library for a bot that imports it.
    """
    if not command or (name := command[0].lower().removesuffix(".exe")) not in _NAMES:
        return command, {}
    # On Windows a bare name is looked for beside the running program first, not along PATH.
    found = [path for word in (name, *_NAMES) if (path := shutil.which(word))]
    python = next((path for path in found if _abilities(path)), sys.executable)
    if _abilities(python) != "library" and _needs_library(command[1:], directory or Path()):
        python = sys.executable
    folder = os.path.dirname(python)
    if wrapped and shutil.which(name, path=folder):
        # A wrapper may have files of its own, as a container has, so it looks the name up itself.
        first = python == sys.executable
        return command, {"PATH": folder + os.pathsep + os.environ.get("PATH", "")} if first else {}
    return (python, *command[1:]), {}


def with_this_python(python: str, command: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the command with `python` in place of any Python that it begins with."""
    if command and command[0] in (*_NAMES, sys.executable):
        return python, *command[1:]
    return command


@cache
def _abilities(python: str) -> str | None:
    """None for Python 2, and for the stand-ins that Windows and macOS have in its place."""
    if Path(python).parent == Path(sys.executable).parent:
        return "library"
    with suppress(subprocess.TimeoutExpired):
        probe = subprocess.run([python, "-c", _PROBE], input=b"", capture_output=True, timeout=60)
        return {b"3 True": "library", b"3 False": "plain"}.get(probe.stdout.strip())
    return None


def _needs_library(arguments: Sequence[str], directory: Path) -> bool:
    """Whether the script names it, or any module beside or below the script."""
    if any("diamondmine" in word for word in arguments):
        return True
    script = next((directory / word for word in arguments if word.endswith(".py")), None)
    folder = script.parent if script else directory
    with suppress(OSError):
        files = [*islice(folder.glob("*.py"), _MOST_FILES)]
        files += islice(folder.glob("[!.]*/*.py"), _MOST_FILES)
        return any(map(_imports_library, [script, *files] if script else files))
    return False


def _imports_library(file: Path) -> bool:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as source:
                text = source.read(_MOST_BYTES)
            return b"import diamondmine" in text or b"from diamondmine" in text
    return False
