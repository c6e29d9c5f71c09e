"""A wrapper that shows a bot the system's programs and its own folder, and caps its memory."""

import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable

_SYSTEM = ("/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_ROOT = Path(__file__).resolve().parents[3]
_PACKAGES = ("arena", "client", "commandline", "mazes", "protocol", "server", "system")
_ISOLATION = ("--unshare-all", "--die-with-parent", "--cap-drop", "ALL")
_SCRATCH_BYTES = 256 * 2**20
_ORIGINAL = Path("/run/bot")
# A Makefile or a script may call these, whatever the command's first word is.
_TOOLS = ("java", "javac", "node", "cc", "c++")
_RUNTIME_PARTS = ("bin", "lib", "lib64", "libexec", "conf", "include", "jre")
_HARMLESS = re.compile(
    r"PATH|LANG|LC_\w+|JAVA_HOME|LD_LIBRARY_PATH|PYTHON(HASHSEED|UNBUFFERED)|MINE_\w+"
)
_UBUNTU = (
    "; on Ubuntu, install apparmor-profiles, copy bwrap-userns-restrict from "
    "/usr/share/apparmor/extra-profiles to /etc/apparmor.d, and run systemctl reload apparmor"
)


@dataclass(frozen=True)
class Sandbox:
    """`secrets` are folders to hide, even if they lie among the system's programs."""

    memory_mb: int
    secrets: tuple[Path, ...] = ()
    # No network but the arena, and none of our variables.
    strict: bool = False

    def wrapper(self, directory: Path, command: Sequence[str], *, build: bool) -> tuple[str, ...]:
        """A build has no network. What a game writes is lost, so it takes no map to the next."""
        words = []
        if self.strict:
            # Before bubblewrap, whose own variables can be read from inside.
            words = ["env", *(f"-u{name}" for name in os.environ if not _HARMLESS.fullmatch(name))]
        # Address space would be no measure: Java and Node reserve gigabytes that they never use.
        words += ["prlimit", f"--data={self.memory_mb * 2**20}", "bwrap", *_ISOLATION]
        words += [] if build or self.strict else ["--share-net"]
        words += ["--proc", "/proc", "--dev", "/dev"]
        for scratch in ("/tmp", "/dev/shm"):
            words += [*_scratch_size(), "--tmpfs", scratch]
        is_copied = not build and _size(directory) < _SCRATCH_BYTES // 2
        words += self._mounts(directory, command[0], build, is_copied)
        # Java would size its heap and its collector by the machine.
        java = f"-Xmx{self.memory_mb // 2}m -XX:ActiveProcessorCount=1"
        words += ["--setenv", "JAVA_TOOL_OPTIONS", java, "--setenv", "HOME", "/tmp"]
        words += ["--setenv", "TMPDIR", "/tmp", "--chdir", str(directory), "--"]
        # A bot that keeps a log beside itself works at home, and so must work here.
        words += ["sh", "-c", f'cp -a {_ORIGINAL}/. . ; exec "$@"', "sh"] if is_copied else []
        door = sys.executable, "-I", "-S", str(Path(__file__).resolve().with_name("door.py"))
        return *words, *(door if self.strict and not build else ())

    def _mounts(self, directory: Path, program: str, build: bool, is_copied: bool) -> Iterator[str]:
        shown, links = _programs(program)
        mounts = {path: ["--ro-bind-try", str(path)] for path in shown}
        mounts |= {path: ["--tmpfs"] for path in self.secrets if path != Path(path.root)}
        mounts[directory] = ["--bind" if build else "--ro-bind", str(directory)]
        if is_copied:
            mounts[_ORIGINAL] = ["--ro-bind", str(directory)]
            mounts[directory] = [*_scratch_size(), "--perms", "0755", "--tmpfs"]
        # A folder comes before what lies inside it, which it would otherwise cover.
        for path in sorted(mounts):
            yield from (*mounts[path], str(path))
        for link in links:
            holder = next((mounts[at] for at in (link, *link.parents) if at in mounts), None)
            if holder in (None, ["--tmpfs"]):
                yield from ("--symlink", os.readlink(link), str(link))
        for empty in ("/", "/dev", *(str(p) for p in mounts if mounts[p] == ["--tmpfs"])):
            yield from () if empty == "/tmp" else ("--remount-ro", empty)


@cache
def check_sandbox() -> None:
    """Raises BadInput unless one can be made here, in which a bot can import the library."""
    if sys.platform != "linux":
        raise BadInput("sandbox needs bubblewrap, which is for Linux only; use a wrapper instead")
    for program, package in (("bwrap", "bubblewrap"), ("prlimit", "util-linux")):
        if not shutil.which(program):
            raise BadInput(f"sandbox needs {package}, and there is no {program}; install {package}")
    python = sys.executable, "-c", "import diamondmine.protocol"
    with TemporaryDirectory() as folder:
        wrapper = Sandbox(1024, strict=True).wrapper(Path(folder).resolve(), python, build=True)
        tried = subprocess.run(
            [*wrapper, *python], capture_output=True, text=True, errors="replace"
        )
    if tried.returncode:
        said = printable(tried.stderr.strip().rpartition("\n")[2], 200)
        cure = _UBUNTU if re.search("RTM_NEWADDR|uid map", said) else ""
        raise BadInput(f"sandbox needs bubblewrap, which cannot run Python here: {said}{cure}")


@cache
def _scratch_size() -> tuple[str, ...]:
    """Bubblewrap before 0.7 cannot bound a tmpfs."""
    known = b"--size" in subprocess.run(["bwrap", "--help"], capture_output=True).stdout
    return ("--size", str(_SCRATCH_BYTES)) if known else ()


@cache
def _programs(program: str) -> tuple[list[Path], list[Path]]:
    """The system, our Python with the library, and other runtimes; then the links to them."""
    named = [sys.executable, sys.prefix, sys.base_prefix, site.getusersitepackages()]
    named += [path for path in sys.path if path.endswith("-packages")]
    named += [str(_ROOT / package) for package in _PACKAGES]
    tools = [shutil.which(name) for name in (program, *_TOOLS) if os.sep not in name]
    found = [os.path.abspath(tool) for tool in tools if tool]
    shown = [*map(Path, _SYSTEM), *(Path(path).resolve() for path in named)]
    for path in (Path(tool).resolve() for tool in found):
        home = path.parent.parent
        if any(path.is_relative_to(folder) for folder in _SYSTEM):
            continue
        is_personal = home.parent == Path.home() and home.name.startswith(".")
        if path.parent.name != "bin" or Path.home().is_relative_to(home) or is_personal:
            shown.append(path)
        elif home.parent == Path.home():
            # It may be a JDK, or a folder of the teacher's with a script in it.
            shown += [home / part for part in _RUNTIME_PARTS]
        else:
            shown.append(home)
    return shown, [*{link: None for path in (*named, *found) for link in _links(Path(path))}]


def _size(directory: Path) -> int:
    paths = (Path(folder, name) for folder, _, files in os.walk(directory) for name in files)
    return sum(path.lstat().st_size + 4096 for path in paths if os.path.lexists(path))


def _links(path: Path) -> Iterator[Path]:
    """Each link that is followed on the way to it."""
    for step in (*path.parents, path):
        if step.is_symlink() and step.exists():
            yield (link := step.parent.resolve() / step.name)
            yield from _links(link.parent / os.readlink(link))
