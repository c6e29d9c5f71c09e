"""What a release offered, and what its users stored, still work."""

import gzip
import json

import pytest

from diamondmine.arena.headless import play_strategy
from diamondmine.arena.terms import Terms
from diamondmine.client.bots.catalog import BUILT_IN
from diamondmine.mazes import load_maze
from tests.arena.arena_support import arena
from tests.support import GOLDEN
from tests.surface import surface


@pytest.mark.parametrize("release", sorted(GOLDEN.glob("surface-*.txt")), ids=lambda p: p.stem)
def test_every_flag_name_argument_and_field_is_still_there(release):
    pytest.importorskip("pettingzoo")
    assert not set(release.read_text().splitlines()) - set(surface())


@pytest.mark.parametrize("path", sorted(GOLDEN.glob("seeded-*.mine")), ids=lambda p: p.stem)
def test_a_seeded_game_is_recorded_as_the_first_release_recorded_it(path):
    name, terms = path.stem.partition("-")[2], Terms(load_maze("first-shift"), 1, 3, 0.25)
    _, data = play_strategy(BUILT_IN[name], name, terms, record=True)
    assert gzip.decompress(data) == gzip.decompress(path.read_bytes())
    assert json.loads(arena("verify", path, "--json").stdout)["seed"] == 1
