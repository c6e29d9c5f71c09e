"""Installed outside the checkout, the package is whole and plays."""

import json
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from diamondmine.arena.hand_ins.starters import LANGUAGES
from diamondmine.arena.play.hosted.sandbox import check_sandbox
from diamondmine.protocol.errors import BadInput
from diamondmine.server.downloads.packaging import WHEEL, wheel
from tests.arena.collect.downloads import SITES, zipped
from tests.support import ROOT

FOLDERS = ("arena", "client", "commandline", "mazes", "protocol", "server", "system")


def run(*arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_in(root):
    paths = (path for folder in FOLDERS for path in (root / folder).rglob("*"))
    return {p.relative_to(root) for p in paths if p.is_file() and "__pycache__" not in p.parts}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """An environment that has it from a git URL, by way of a wheel."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    tmp_path = tmp_path_factory.mktemp("installing")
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
    [built] = tmp_path.glob("diamond_mine-*.whl")
    run(*pip, "--python", home / "bin" / "python", "install", *offline, "--no-compile", built)
    [packages] = home.glob("lib/*/site-packages")
    # It borrows the dependencies, but not the hook that leads to the checkout.
    (packages / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    return home


def test_it_is_whole_and_plays(home):
    [package] = home.glob("lib/*/site-packages/diamondmine")
    assert files_in(package) == files_in(ROOT)
    options = "--maze", "first-shift", "--miners", "2", "--step-delay", "2", "--json"
    result = json.loads(run(home / "bin" / "mine-client", "play", "mine", *options, cwd=home))
    assert (result["mined"], result["out"]) == (result["diamonds"], 2)


def test_the_wheel_that_a_server_hands_out_installs_the_same_files(home, tmp_path):
    (file := tmp_path / WHEEL).write_bytes(wheel())
    options = "--no-deps", "--no-index", "--no-compile", "--target", tmp_path / "target"
    run(sys.executable, "-m", "pip", "install", *options, file)

    def listed(root):
        return {p.relative_to(root) for p in root.rglob("*.*") if "__pycache__" not in p.parts}

    [package] = home.glob("lib/*/site-packages/diamondmine")
    assert listed(tmp_path / "target/diamondmine") == listed(package)
    assert (tmp_path / "target/bin/mine-arena").exists()
    assert "Requires-Dist: Twisted" in next(tmp_path.glob("target/*/METADATA")).read_text()


def test_a_course_from_hand_out_to_feedback(home, tmp_path):
    if not all(map(shutil.which, ("node", "javac", "cc"))):
        pytest.skip("it takes node, javac and cc")

    def arena(*words):
        return run(home / "bin" / "mine-arena", *words, cwd=tmp_path)

    # Each student uses another site, and each download adds to the same contest.
    for number, (language, site) in enumerate(zip(LANGUAGES, SITES.values(), strict=True)):
        arena("new", language, language)
        files = {path.name: path.read_bytes() for path in (tmp_path / language).iterdir()}
        (tmp_path / "download.zip").write_bytes(zipped(site(f"Zoë {language}", number, files)))
        found = json.loads(arena("collect", "download.zip", "-o", "week", "--json"))
        assert [entrant["language"] for entrant in found["entrants"]] == [language]
    file = tmp_path / "week" / "contest.toml"
    text = re.sub(
        "mazes = .*\nseeds = .*", 'mazes = ["first-shift"]\nseeds = [1]', file.read_text()
    )
    text = text.replace("skills = true", "join_timeout_ms = 100000")
    try:
        check_sandbox()
    except BadInput:
        text = f"sandbox = false\n{text}"
    file.write_text(text)
    standings = json.loads(arena("contest", file, "--feedback", "pages", "--json"))["standings"]
    assert [(s["out"], s["faults"], s["plays_like"]) for s in standings] == [
        (1, 0, "the starter")
    ] * 4
    assert {standing["id"] for standing in standings} == {"0", "1", "u_2", "user-3"}
    assert ["<svg" in page.read_text() for page in (tmp_path / "pages").iterdir()] == [True] * 4
