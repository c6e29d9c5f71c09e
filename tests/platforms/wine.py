"""A Windows Python under Wine, with the checkout in a virtual environment. `make wine` makes it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOME = ROOT / ".venv" / "wine"
BASE, VENV, READY = HOME / "python", HOME / "venv", HOME / "ready"
ENVIRONMENT = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    # Without bytecode, each start takes several times as long.
    "PYTHONDONTWRITEBYTECODE": "",
    # No offers to download .NET or a browser, no menu entries, and no debugger after a crash.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d",
}
# Under Wine, the process pool of 3.12 hangs.
_VERSION = "3.13"
# Wine 8 aborts in these two, and Python does without them.
_GAPS = "import _winapi, sys\ndel _winapi.CopyFile2\nsys.modules['_wmi'] = None\n"
# So that the first test does not wait for the libraries' bytecode.
_COMPILING = "import diamondmine.server.service, diamondmine.arena.commands.contest, rich.table"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def missing():
    return " and ".join(name for name in ("wine", "micromamba") if not shutil.which(name))


def _run(*words):
    variables = os.environ | ENVIRONMENT | {"CONDA_OVERRIDE_WIN": "10"}
    # Python under Wine cannot use every kind of terminal or file as its output, but a pipe it can.
    done = subprocess.run(words, env=variables, cwd=ROOT, input=b"", capture_output=True)
    if done.returncode:
        sys.exit(f"{words} failed:\n{(done.stdout + done.stderr).decode(errors='replace')}")


def set_up():
    shutil.rmtree(HOME, ignore_errors=True)
    source = "--platform", "win-64", "--channel", "conda-forge"
    _run("micromamba", "create", "--yes", *source, "--prefix", BASE, f"python={_VERSION}")
    (BASE / "Lib" / "sitecustomize.py").write_text(_GAPS)
    _run("wine", "winecfg", "-v", "win10")
    _run("wine", BASE / "python.exe", "-m", "venv", "--without-pip", windows_path(VENV))
    # From outside, since pip takes minutes under Wine. uv heeds the markers as Windows would.
    target = "--python-platform", "windows", "--python-version", _VERSION
    wanted = "--target", VENV / "Lib" / "site-packages", "-r", "setup.cfg", "pip", "setuptools"
    _run(
        Path(sys.executable).with_name("uv"),
        "pip",
        "install",
        "-p",
        sys.executable,
        *target,
        *wanted,
    )
    # Only a pip inside makes the commands' .exe files.
    offline = "--no-deps", "--no-index", "--no-build-isolation"
    _run("wine", VENV / "Scripts" / "python.exe", "-m", "pip", "install", *offline, "-e", ".")
    _run("wine", VENV / "Scripts" / "python.exe", "-c", _COMPILING)
    READY.touch()


if __name__ == "__main__":
    if lacking := missing():
        print(f"Without {lacking}, the tests under Wine are skipped.")
    else:
        set_up()
