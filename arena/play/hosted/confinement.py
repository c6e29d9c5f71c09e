"""The variables and hard limits that go with a bot's caps, its sandbox or its other user."""

import os
import re
import sys
from collections.abc import Container
from pathlib import Path

from diamondmine.arena.play.hosted.meter import Caps

_HARMLESS = re.compile(
    r"PATH|LANG|LC_\w+|JAVA_HOME|LD_LIBRARY_PATH|PYTHON(HASHSEED|UNBUFFERED)|MINE_\w+"
)
# What Java and Node need beside their heaps: so much, and a share of the cap.
_RUNTIME_MB = 48
_HEAP_SHARE = 0.95
# Java's newest objects, which are mostly garbage, get this share. The rest can hold one array.
_NEW_SHARE = 1 / 32


def variables_for(python: str, scratch: Path, caps: Caps) -> dict[str, str]:
    """Returns the variables that take the place of the teacher's own."""
    return {
        "PATH": os.path.dirname(python) + os.pathsep + os.environ.get("PATH", os.defpath),
        "HOME": str(scratch),
        "USER": "bot",
        **capped_variables(caps, scratch),
    }


def capped_variables(caps: Caps, scratch: Path | None) -> dict[str, str]:
    """Returns the variables by which runtimes fit the caps, and not the machine that they are on.

    Temporary files go to `scratch`, where the meter counts them.
    """
    heap_mb = max(int(caps.memory_mb * _HEAP_SHARE) - _RUNTIME_MB, caps.memory_mb // 2)
    java = [
        "-XX:+IgnoreUnrecognizedVMOptions",
        # Unlike -Xmx, these give way to a bot's own -Xms.
        f"-XX:MaxRAM={heap_mb}m -XX:MaxRAMPercentage=100.0 -XX:MinRAMPercentage=100.0",
        f"-XX:MaxNewSize={max(2, int(caps.memory_mb * _NEW_SHARE))}m",
        "-XX:ActiveProcessorCount=1 -XX:-UsePerfData",
        # A longer stack would push its exception out of the output that is kept.
        "-XX:MaxJavaStackTraceDepth=200",
    ]
    # Java heeds TMP on Windows, and no variable elsewhere.
    if scratch and sys.platform != "win32" and '"' not in str(scratch):
        java.append(f'-Djava.io.tmpdir="{scratch}"')
    return {
        "JAVA_TOOL_OPTIONS": " ".join(java),
        "NODE_OPTIONS": f"--max-old-space-size={heap_mb}",
        # The libraries for arrays would start a thread for each core.
        "OMP_NUM_THREADS": "1",
        **(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)) if scratch else {}),
    }


def forgetting_variables(kept: Container[str]) -> tuple[str, ...]:
    """Returns the words that drop our variables. They go first, so that no process has those."""
    private = (name for name in os.environ if not (_HARMLESS.fullmatch(name) or name in kept))
    return "env", *(f"-u{name}" for name in private)


def backstops(caps: Caps, *, counts_processes: bool) -> tuple[str, ...]:
    """Returns the words that bound what a bot can do between two looks of its meter."""
    processes = [f"--nproc={2 * caps.processes}"] if counts_processes else []
    return "prlimit", "--core=0", f"--fsize={2 * caps.disk_mb * 2**20}", *processes
