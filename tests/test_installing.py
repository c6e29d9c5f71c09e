"""Installed outside the checkout, the package is whole and plays."""

import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.support import ROOT

FOLDERS = ("arena", "client", "commandline", "mazes", "protocol", "server")


def run(*arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_in(root):
    paths = (path for folder in FOLDERS for path in (root / folder).rglob("*"))
    return {p.relative_to(root) for p in paths if p.is_file() and "__pycache__" not in p.parts}


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_from_a_git_url_by_way_of_a_wheel(tmp_path):
    source, home = tmp_path / "source", tmp_path / "home"
    for file in (*files_in(ROOT), "setup.cfg", "pyproject.toml", "README.md", ".gitignore"):
        (source / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, source / file)
    for folder in ("docs", "examples"):
        shutil.copytree(ROOT / folder, source / folder)
    git = "git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "all"]):
        run(*git, *arguments)

    pip = sys.executable, "-m", "pip"
    offline = "--no-deps", "--no-index"
    run(*pip, "wheel", *offline, "--no-build-isolation", f"git+{source.as_uri()}", cwd=tmp_path)
    venv.create(home)
    [wheel] = tmp_path.glob("diamond_mine-*.whl")
    run(*pip, "--python", home / "bin" / "python", "install", *offline, "--no-compile", wheel)
    [packages] = home.glob("lib/*/site-packages")
    # It borrows the dependencies, but not the hook that leads to the checkout.
    (packages / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))

    assert files_in(packages / "diamondmine") == files_in(ROOT)
    run(home / "bin" / "mine-arena", "new", "c", "bot", cwd=home)
    assert (home / "bot" / "miner.c").read_text() == (ROOT / "examples" / "miner.c").read_text()
    options = "--maze", "first-shift", "--miners", "2", "--step-delay", "2", "--json"
    result = json.loads(run(home / "bin" / "mine-client", "play", "mine", *options, cwd=home))
    assert (result["mined"], result["out"]) == (result["diamonds"], 2)
