"""This release as a wheel, so that a class can install it from the server that it plays on."""

from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from diamondmine.protocol import RELEASE

WHEEL = f"diamond_mine-{RELEASE}-py3-none-any.whl"

_ROOT = Path(__file__).resolve().parents[2]
_FOLDERS = "arena", "client", "commandline", "mazes", "protocol", "server", "system"
# With those folders' code, these are what setup.cfg installs.
_DATA = (
    "server/page/**/*.*",
    "server/downloads/workshop_sources/*.js*",
    "server/assignments/*.toml",
    "arena/play/hosted/hosts",
    "mazes/bundled/*",
    "mazes/*.xsd",
    "client/bots/*/*.json",
    "*/py.typed",
    "docs/*.py",
    "docs/reference/protocol.md",
    "docs/rules.md",
    "examples/*.[cj]*",
    "examples/*.npz",
    "examples/*.py",
    "examples/assignment/**/*.*",
    "examples/contest/bots/*/*.py",
)


def wheel() -> bytes:
    """This is slow: it is the worker's."""
    patterns = *(f"{folder}/**/*.py" for folder in _FOLDERS), *_DATA
    paths = sorted(path for pattern in patterns for path in _ROOT.glob(pattern))
    files = {f"diamondmine/{p.relative_to(_ROOT).as_posix()}": p.read_bytes() for p in paths}
    own, info = distribution("diamond-mine"), f"diamond_mine-{RELEASE}.dist-info/"
    described = {
        "METADATA": own.read_text("METADATA") or own.read_text("PKG-INFO"),
        "entry_points.txt": own.read_text("entry_points.txt"),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files |= {info + name: (text or "").encode() for name, text in described.items()}
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}RECORD"] = "".join([*rows, f"{info}RECORD,,\n"]).encode()
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return packed.getvalue()


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(sha256(data).digest()).decode().rstrip("=")
