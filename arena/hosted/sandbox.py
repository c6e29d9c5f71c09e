"""A wrapper that shows a bot the system's programs and its own folder, and caps its memory."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable

_SYSTEM = ("/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_ROOT = Path(__file__).resolve().parents[2]
_PACKAGES = ("arena", "client", "commandline", "mazes", "protocol", "server")
_ISOLATION = ("--unshare-all", "--die-with-parent", "--cap-drop", "ALL")
_SCRATCH_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Sandbox:
    """`secrets` are folders to hide, even if they lie among the system's programs."""

    memory_mb: int
    secrets: tuple[Path, ...] = ()

    def wrapper(self, directory: Path, command: Sequence[str], *, build: bool) -> tuple[str, ...]:
        """A build has no network. A game cannot write, so it carries no map to the next seed."""
        check_sandbox()
        # Address space would be no measure: Java and Node reserve gigabytes that they never use.
        words = ["prlimit", f"--data={self.memory_mb * 2**20}", "bwrap", *_ISOLATION]
        words += ["--share-net"] * (not build)
        words += ["--proc", "/proc", "--dev", "/dev"]
        for scratch in ("/tmp", "/dev/shm"):
            words += [*_scratch_size(), "--tmpfs", scratch]
        # A folder comes before what lies inside it, which it would otherwise cover.
        mounts = {path: ["--ro-bind-try", str(path)] for path in _programs(command[0])}
        mounts |= {path: ["--tmpfs"] for path in self.secrets if path != Path(path.root)}
        mounts[directory] = ["--bind" if build else "--ro-bind", str(directory)]
        for path in sorted(mounts):
            words += [*mounts[path], str(path)]
        for empty in ("/", "/dev", *(str(p) for p in mounts if mounts[p] == ["--tmpfs"])):
            words += ["--remount-ro", empty] * (empty != "/tmp")
        # Java would size its heap by the machine.
        java = f"-Xmx{self.memory_mb // 2}m -XX:+UseSerialGC"
        words += ["--setenv", "JAVA_TOOL_OPTIONS", java, "--setenv", "HOME", "/tmp"]
        return *words, "--setenv", "TMPDIR", "/tmp", "--chdir", str(directory), "--"


@cache
def check_sandbox() -> None:
    """Raises BadInput unless one can be made here."""
    if sys.platform != "linux":
        raise BadInput("sandbox needs bubblewrap, which is for Linux only; use a wrapper instead")
    for program, package in (("bwrap", "bubblewrap"), ("prlimit", "util-linux")):
        if not shutil.which(program):
            raise BadInput(f"sandbox needs {package}, and there is no {program}; install {package}")
    trial = ["bwrap", *_ISOLATION, "--ro-bind", "/", "/", "--proc", "/proc", sys.executable, "-V"]
    tried = subprocess.run(trial, capture_output=True, text=True, errors="replace")
    if tried.returncode:
        said = printable(tried.stderr.strip(), 200)
        raise BadInput(f"sandbox needs bubblewrap, which may not make namespaces here: {said}")


@cache
def _scratch_size() -> tuple[str, ...]:
    """Bubblewrap before 0.7 cannot bound a tmpfs."""
    known = b"--size" in subprocess.run(["bwrap", "--help"], capture_output=True).stdout
    return ("--size", str(_SCRATCH_BYTES)) if known else ()


def _programs(program: str) -> Iterator[Path]:
    """The system, our Python with the library, and a runtime that was installed elsewhere."""
    yield from map(Path, (*_SYSTEM, sys.prefix, sys.base_prefix, site.getusersitepackages()))
    yield from (Path(path) for path in sys.path if path.endswith("-packages"))
    yield from (_ROOT / package for package in _PACKAGES)
    if found := os.sep not in program and shutil.which(program):
        for path in (Path(found).absolute(), Path(found).resolve()):
            home = path.parent.parent
            is_private = Path.home().is_relative_to(home) or home.parent == Path.home()
            if not any(path.is_relative_to(folder) for folder in _SYSTEM):
                yield path if is_private or path.parent.name != "bin" else home
