"""What a release's manual showed, and what its users stored, still work."""

import json
import pickle
import shutil
from zlib import crc32

import pytest

from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.mazes import load_maze
from diamondmine.server.games.terms import Terms
from tests.arena.arena_support import arena, need_a_sandbox, play_strategy
from tests.recordings import unpack
from tests.support import GOLDEN, running_server
from tests.surface import surface


@pytest.mark.parametrize("release", sorted(GOLDEN.glob("surface-*.txt")), ids=lambda p: p.stem)
def test_every_flag_name_argument_and_field_is_still_there(release):
    pytest.importorskip("pettingzoo")
    assert not set(release.read_text().splitlines()) - set(surface())


@pytest.mark.parametrize("path", sorted(GOLDEN.glob("seeded-*.mine")), ids=lambda p: p.stem)
def test_a_seeded_game_goes_as_it_did_in_the_first_release(path):
    name, terms = path.stem.partition("-")[2], Terms(load_maze("first-shift"), 1, 3, 0.25)
    _, data = play_strategy(BUILT_IN[name], name, terms, record=True)
    today, then = unpack(data, name), unpack(path.read_bytes(), name)
    assert today.header["view"] == then.header["view"]
    assert today.records[:-1] == then.records[:-1]
    assert json.loads(arena("verify", path, "--json").stdout)["seed"] == 1


def test_a_ladder_of_the_second_release_is_served_whole(tmp_path):
    shutil.copytree(GOLDEN / "ladder-1", tmp_path / "term")
    with running_server("--miners", "0", "--ladder", tmp_path / "term") as server:
        board = json.loads(arena("ladder", server.address, "--standings", "--json").stdout)
    rated = {one["name"]: (one["rating"], one["heats"]) for one in board["standings"]}
    assert (rated["Ann"], rated["Zoë"]) == ((1537, 3), (1501, 2))
    assert rated["solo"] == (1600, 0) and "novice" in rated
    assert arena("verify", tmp_path / "term/recordings/heat-000002.mine").returncode == 0


def test_a_contest_of_the_second_release_keeps_its_games_and_its_best_attempt(tmp_path):
    """Ada handed in a bot that works, and then one that crashes."""
    shutil.copytree(GOLDEN / "contest-2", tmp_path, dirs_exist_ok=True)
    need_a_sandbox()
    stored = [path for path in (tmp_path / "contest-results/games").rglob("*") if path.is_file()]
    told = json.loads(arena("contest", tmp_path / "contest.toml", "--json").stdout)
    (ada,) = told["standings"]
    assert (ada["id"], ada["carried_out"], ada["time_ms"]) == ("12345", 4, 23_300)
    assert ada["earlier"] and len(ada["skills"]) == 10
    assert arena("verify", told["games"][0]["recording"]).returncode == 0
    assert len(stored) == 3 and all(path.exists() for path in stored)


def test_a_vector_env_pickled_by_the_second_release_plays_on_as_it_did_there():
    pytest.importorskip("numba")
    env = pickle.loads((GOLDEN / "vector-env-v1.pickle").read_bytes())
    steps = [env.step([(agent + n) % 5 for agent in range(4)])[:4] for n in range(40)]
    seen = [[(p.round(3) if p.dtype.kind == "f" else p).tolist() for p in step] for step in steps]
    assert crc32(repr(seen).encode()) == 3743269417


def test_a_class_of_the_third_release_keeps_its_mend_its_best_attempt_and_its_marks(tmp_path):
    """Al mined 4 and then 1. Bo's typo was mended. Cy subclassed the crew."""
    need_a_sandbox()
    shutil.copytree(GOLDEN / "contest-3", tmp_path, dirs_exist_ok=True)
    file = tmp_path / "week" / "contest.toml"
    assert "new files" not in arena("collect", tmp_path / "download.zip", "-o", file.parent).stdout
    told = json.loads(arena("contest", file, "--json").stdout)
    assert {one["name"]: one["mark"] for one in told["standings"]} == {
        "Al": 80,
        "Bo": 60,
        "Cy": 100,
    }
    file.write_text(file.read_text().replace('keep = "best"', ""))
    changed = json.loads(arena("contest", file, "--json").stdout)["changed"]
    assert [(one["name"], one["old"], one["new"]) for one in changed] == [
        ("Al", 80, 20),
        ("Cy", 100, None),
    ]
