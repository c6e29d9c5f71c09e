"""Makes javac start quickly. For a bot of a few files, its start is nearly all of a build."""

import os
import shutil
import subprocess
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

# It is done long before an optimising compiler, a parallel collector or a large heap would pay.
_QUICK = (
    "-J-XX:+IgnoreUnrecognizedVMOptions",
    "-J-XX:TieredStopAtLevel=1",
    "-J-XX:CompileThresholdScaling=3",
    "-J-XX:+UseSerialGC",
    "-J-XX:-UsePerfData",
    "-J-Xmn8m",
)
_SAMPLE = Path(__file__).resolve().parents[3] / "examples" / "Miner.java"
_SECONDS = 60


def quick_javac(build: tuple[str, ...], is_wrapped: bool) -> tuple[str, ...]:
    """Returns a javac command with options for its own Java. They change nothing that it makes."""
    if any(word.startswith("-J") for word in build):
        return build
    # A wrapper may have another javac, and cannot see our files.
    archive = None if is_wrapped else _archive()
    shared = [f"-J-XX:SharedArchiveFile={archive}", "-J-Xlog:disable"] if archive else []
    return build[0], *_QUICK, *shared, *build[1:]


def _archive() -> Path | None:
    """This javac's own classes, in the form that Java loads fastest. They are saved once."""
    import platformdirs

    with suppress(OSError, subprocess.TimeoutExpired):
        javac = Path(shutil.which("javac") or "javac").resolve()
        name = sha256(os.fsencode(f"{javac} {javac.stat().st_mtime_ns}")).hexdigest()[:12]
        archive = platformdirs.user_cache_path("diamond-mine") / f"javac-{name}.jsa"
        if not archive.exists():
            _save(archive)
        return archive if archive.stat().st_size else None
    return None


def _save(archive: Path) -> None:
    archive.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=archive.parent) as folder:
        draft = Path(folder, archive.name)
        saving = f"-J-XX:ArchiveClassesAtExit={draft}"
        words = "javac", *_QUICK, saving, "-encoding", "UTF-8", "-d", folder, _SAMPLE
        subprocess.run(words, input=b"", capture_output=True, timeout=_SECONDS)
        # Where Java cannot save them, an empty file spares the next build the attempt.
        if not draft.exists():
            draft.touch()
        draft.replace(archive)
