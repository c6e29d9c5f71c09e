"""What the sandbox and the unprivileged user both do to a bot: its variables and hard limits."""

import os
import re
from collections.abc import Container
from pathlib import Path

from diamondmine.arena.play.hosted.meter import Caps

_HARMLESS = re.compile(
    r"PATH|LANG|LC_\w+|JAVA_HOME|LD_LIBRARY_PATH|PYTHON(HASHSEED|UNBUFFERED)|MINE_\w+"
)


def variables_for(python: str, scratch: Path, caps: Caps) -> dict[str, str]:
    """Returns the variables that take the place of the teacher's own."""
    return {
        "PATH": os.path.dirname(python) + os.pathsep + os.environ.get("PATH", os.defpath),
        "HOME": str(scratch),
        "TMPDIR": str(scratch),
        "USER": "bot",
        # Java would size its heap by the machine, and fill the cap with garbage.
        "JAVA_TOOL_OPTIONS": f"-XX:MaxRAM={caps.memory_mb}m -XX:MaxRAMPercentage=75 "
        "-XX:ActiveProcessorCount=1 -XX:-UsePerfData",
        # So would the libraries for arrays, with a thread for each core.
        "OMP_NUM_THREADS": "1",
    }


def forgetting_variables(kept: Container[str]) -> tuple[str, ...]:
    """Returns the words that drop our variables. They go first, so that no process has those."""
    private = (name for name in os.environ if not (_HARMLESS.fullmatch(name) or name in kept))
    return "env", *(f"-u{name}" for name in private)


def backstops(caps: Caps, *, counts_processes: bool) -> tuple[str, ...]:
    """Returns the words that bound what a bot can do between two looks of its meter."""
    processes = [f"--nproc={2 * caps.processes}"] if counts_processes else []
    return "prlimit", "--core=0", f"--fsize={2 * caps.disk_mb * 2**20}", *processes
