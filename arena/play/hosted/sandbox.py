"""The sandbox, in which a bot sees the system's programs, its own copy and the arena alone."""

import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from diamondmine.arena.play.hosted.confinement import backstops, forgetting_variables, variables_for
from diamondmine.arena.play.hosted.hosting import Enclosure
from diamondmine.arena.play.hosted.meter import Caps
from diamondmine.arena.play.hosted.throwaway import Throwaway, throwaway
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.text import printable

# Where a bot finds its own files, whichever copy it has.
INSIDE = Path("/hand-in")

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# Runtimes need these of /etc. The rest names users, and may hold passwords.
_OF_ETC = (
    "ld.so.* alternatives localtime java* jvm* python3* perl php mono R "
    "crypto-policies ssl/openssl.cnf pki/tls/openssl.cnf"
)
_ROOT = Path(__file__).resolve().parents[3]
_PACKAGES = ("arena", "client", "commandline", "mazes", "protocol", "server", "system")
_PLAYERS = _ROOT / "client" / "bots"
_HERE = Path(__file__).resolve().parent
_ISOLATION = ("--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--hostname", "localhost")
# A Makefile or a script may call these, whatever the command's first word is.
_TOOLS = ("java", "javac", "node", "cc", "c++", "cmake")
_RUNTIME_PARTS = ("bin", "lib", "lib64", "libexec", "conf", "include", "jre")
_UBUNTU = (
    "; on Ubuntu, install apparmor-profiles, copy bwrap-userns-restrict from "
    "/usr/share/apparmor/extra-profiles to /etc/apparmor.d, and run systemctl reload apparmor"
)


@dataclass(frozen=True)
class Sandbox:
    """`secrets` are folders to hide, even if they lie among the system's programs."""

    secrets: tuple[Path, ...] = ()

    @property
    def python(self) -> str:
        """Ours, since any other may be a shim that leads outside."""
        return sys.executable

    def enclose(
        self, copy: Throwaway, program: str, caps: Caps, *, is_build: bool, hides_players: bool
    ) -> Enclosure:
        """Returns what runs `program` in this copy. Raises BadInput if there can be no sandbox."""
        check_sandbox()
        variables = variables_for(self.python, Path("/tmp"), caps)
        words = *forgetting_variables(variables), *self._bubblewrap(copy, program, hides_players)
        # Before Linux 5.14 one count served all of a user's sandboxes, so one could starve another.
        kernel = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
        words += backstops(caps, counts_processes=kernel >= (5, 14))
        if not is_build:
            words += (sys.executable, "-I", "-S", str(_HERE / "door.py"))
        return Enclosure(words, variables, has_door=not is_build)

    def _bubblewrap(self, copy: Throwaway, program: str, hides_players: bool) -> Iterator[str]:
        yield from ("bwrap", *_ISOLATION, "--proc", "/proc", "--dev", "/dev")
        shown, links = _programs(program)
        mounts = {path: ["--ro-bind-try", str(path)] for path in shown}
        hidden = [path for path in self.secrets if _is_inside(path, shown) and path not in shown]
        if hides_players:
            hidden += [path for path in (_PLAYERS, _ROOT / "examples") if _is_inside(path, shown)]
            # This one file says why the rest cannot be imported.
            mounts[_PLAYERS / "__init__.py"] = ["--ro-bind", str(_PLAYERS / "__init__.py")]
        mounts |= {path: ["--tmpfs"] for path in hidden if path.is_dir()}
        mounts[Path("/etc/hosts")] = ["--ro-bind", str(_HERE / "hosts")]
        mounts[Path("/tmp")] = mounts[Path("/dev/shm")] = ["--bind", str(copy.scratch)]
        mounts[INSIDE] = ["--bind", str(copy.files)]
        # A folder comes before what lies inside it, which it would otherwise cover.
        for path in sorted(mounts):
            yield from (*mounts[path], str(path))
        for link in links:
            holder = next((mounts[at] for at in (link, *link.parents) if at in mounts), None)
            if holder is None or holder[0] != "--ro-bind-try":
                yield from ("--symlink", os.readlink(link), str(link))
        for empty in ("/", "/dev", *(str(path) for path in mounts if mounts[path] == ["--tmpfs"])):
            yield from ("--remount-ro", empty)
        yield from ("--chdir", str(INSIDE.joinpath(*copy.home)), "--")


@cache
def check_sandbox() -> None:
    """Raises BadInput unless one can be made here, in which a bot can import the library."""
    if cause := why_no_sandbox():
        cure = "To run entrants with your own rights instead, write sandbox = false in the file"
        raise BadInput(f"the sandbox needs {cause}. {cure}")


def why_no_sandbox() -> str | None:
    """Returns what a sandbox needs and this machine lacks, if anything."""
    if sys.platform != "linux":
        return "bubblewrap, which is for Linux only"
    for program, package in (("bwrap", "bubblewrap"), ("prlimit", "util-linux")):
        if not shutil.which(program):
            return f"{package}, and there is no {program}; install {package}"
    python = sys.executable, "-c", "import diamondmine.protocol"
    with throwaway() as copy:
        words = *Sandbox()._bubblewrap(copy, python[0], hides_players=False), *python
        tried = subprocess.run(words, capture_output=True, text=True, errors="replace")
    if not tried.returncode:
        return None
    said = printable(tried.stderr.strip().rpartition("\n")[2], 200)
    cure = _UBUNTU if re.search("RTM_NEWADDR|uid map", said) else ""
    return f"bubblewrap, which cannot run Python here: {said}{cure}"


def _is_inside(path: Path, folders: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


@cache
def _programs(program: str) -> tuple[list[Path], list[Path]]:
    """The system, our Python with the library, and other runtimes; then the links to them."""
    named = [sys.executable, sys.prefix, sys.base_prefix, site.getusersitepackages()]
    named += [path for path in sys.path if path.endswith("-packages")]
    named += [str(_ROOT / package) for package in _PACKAGES]
    tools = [shutil.which(name) for name in (program, *_TOOLS) if os.sep not in name]
    found = [os.path.abspath(tool) for tool in tools if tool]
    shown = [*map(Path, _SYSTEM), *(Path(path).resolve() for path in named)]
    shown += [path for pattern in _OF_ETC.split() for path in Path("/etc").glob(pattern)]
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


def _links(path: Path) -> Iterator[Path]:
    """Each link that is followed on the way to it."""
    for step in (*path.parents, path):
        if step.is_symlink() and step.exists():
            yield (link := step.parent.resolve() / step.name)
            yield from _links(link.parent / os.readlink(link))
