"""How `mine-arena verify` grows with a recording's length. Unix only."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.server import report

ARENA = str(Path(sys.executable).with_name("mine-arena"))


def cost(minutes: int, folder: str) -> tuple[float, float]:
    """CPU seconds and MiB, for eight drunkards who stay to the end."""
    file = f"{folder}/{minutes}.mine"
    Path(folder, "closed.txt").write_text(
        "#########\n" + "#.......#\n" * 5 + "#S.*..###\n#######E#"
    )
    game = f"--maze {folder}/closed.txt --strategy drunkard --seed 1 --minutes {minutes}"
    subprocess.run([ARENA, "run", *game.split(), "--record", file], capture_output=True, check=True)
    with subprocess.Popen([ARENA, "verify", file], stdout=subprocess.DEVNULL) as verifier:
        _, status, usage = os.wait4(verifier.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    with TemporaryDirectory() as folder:
        usual, long = cost(5, folder), cost(50, folder)
    report("CPU for 240,000 actions, against 24,000", long[0], usual[0], "s", 12)
    report("Memory for the same", long[1], usual[1], "MiB", 1.2)


if __name__ == "__main__":
    main()
