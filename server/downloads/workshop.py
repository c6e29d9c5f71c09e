"""The workshop's files: other people's, which npm installs once, and our library for Pyodide."""

import gzip
import json
import shutil
import subprocess
import sys
from functools import cache
from hashlib import sha256
from importlib import import_module
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from diamondmine.protocol.errors import MineError

_PYODIDE = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json"
FILES = ("libraries.js", *_PYODIDE.split())

_ROOT = Path(__file__).resolve().parents[2]
_SOURCES = Path(__file__).with_name("workshop_sources")
_MODULES = {
    "protocol": "__init__ actions annotation errors replies text",
    "client": "asking hunter in_browser link miner older_python sketch strategy",
}
# A bot in the browser finds only those names in these modules that the marker's Python has.
_USUAL_MODULES = (
    "abc array bisect builtins collections contextlib copy dataclasses enum functools heapq "
    "itertools json math operator queue random re statistics string types typing warnings"
)


@cache
def folder() -> Path:
    """Named after what is in it, so that a browser may keep those files for good."""
    import platformdirs

    pinned = b"".join((_SOURCES / n).read_bytes() for n in ("package-lock.json", "libraries.js"))
    return (
        platformdirs.user_data_path("diamond-mine") / "workshop" / sha256(pinned).hexdigest()[:12]
    )


def install() -> None:
    """All or nothing. Raises MineError."""
    if all((folder() / f"{name}.gz").is_file() for name in FILES):
        return
    if not (npm := shutil.which("npm")):
        raise MineError("the workshop is installed by npm, which is not here; install Node.js")
    try:
        folder().parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder().parent) as scratch:
            work, made = shutil.copytree(_SOURCES, Path(scratch, "work")), Path(scratch, "made")
            bundle = "--bundle", "--minify", "--format=esm", f"--outdir={made}"
            for words in (
                ("ci", "--ignore-scripts"),
                ("exec", "--no", "--", "esbuild", FILES[0], *bundle),
            ):
                done = subprocess.run(
                    [npm, *words], cwd=work, capture_output=True, text=True, errors="replace"
                )
                if done.returncode:
                    raise MineError(f"npm failed: {' '.join(done.stderr.splitlines()[:3])}")
            for name in FILES[1:]:
                shutil.copy(work / "node_modules" / "pyodide" / name, made)
            for name in FILES:
                (made / f"{name}.gz").write_bytes(gzip.compress((made / name).read_bytes()))
            shutil.rmtree(folder(), ignore_errors=True)
            made.rename(folder())
    except OSError as error:
        raise MineError(f"cannot install the workshop in {folder()}: {error.strerror}") from None


def library() -> bytes:
    """A zip of as much of the library as a bot's worker can use. This is the server's worker's."""
    import msgpack

    with ZipFile(packed := BytesIO(), "w") as archive:
        for package, names in _MODULES.items():
            for name in (f"{package}/{module}.py" for module in names.split()):
                archive.write(_ROOT / name, f"diamondmine/{name.replace('in_browser', '__init__')}")
        for path in Path(msgpack.__file__).parent.glob("*.py"):
            archive.write(path, f"msgpack/{path.name}")
        archive.writestr("diamondmine/client/python.json", json.dumps(this_python()))
    return packed.getvalue()


def this_python() -> dict[str, object]:
    """Describes the server's Python, which is the marker's, for client/older_python.py."""
    return {
        "version": [*sys.version_info[:2]],
        "modules": sorted(sys.stdlib_module_names),
        "names": {name: dir(import_module(name)) for name in _USUAL_MODULES.split()},
    }
