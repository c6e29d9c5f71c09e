"""Runs the benchmarks one after another, each in a process of its own. Arguments pick some."""

import subprocess
import sys

NAMES = (
    "server",
    "ladder",
    "climbing",
    "greed",
    "verify",
    "heats",
    "terms",
    "course",
    "marking",
    "classroom",
    "course_site",
    "languages",
    "sparring",
    "strategies",
    "real_clock",
    "headless",
    "hunter",
    "walk",
    "mazes",
    "envs",
    "page",
    "workshop",
    "slope",
)


def main() -> None:
    failed = []
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
