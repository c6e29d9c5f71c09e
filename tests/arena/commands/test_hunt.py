import json
import subprocess
import sys
from math import sqrt

import pytest
from click.testing import CliRunner

from diamondmine.arena.analysis.intervals import rate_interval
from diamondmine.arena.commands.hunt import hunt
from diamondmine.mazes import bundled_caves
from diamondmine.protocol.errors import BadInput
from tests.support import outside_files, running_server


def run(*arguments):
    return CliRunner().invoke(hunt, arguments, catch_exceptions=False)


def test_the_win_rate_is_at_the_target_and_under_the_bound_that_would_mean_a_leak():
    games = 1000
    slack = 4 * sqrt(0.87 * 0.13 / games)
    won = json.loads(run("--games", str(games), "--seed", "1", "--json").stdout)["won"]
    assert 0.868 - slack < won / games < 0.886 + slack


@pytest.mark.parametrize(
    "caves",
    [
        *bundled_caves(),
        *outside_files("samples/caves", "reed-caves.txt"),
        *outside_files("samples/caves", "reed2013-cavesdata.dat"),
        *outside_files("samples/caves", "mueller-caves1.txt"),
    ],
)
def test_json_counts_every_game_once(caves):
    counts = json.loads(run("--games", "40", "--seed", "1", "--caves", str(caves), "--json").stdout)
    assert (counts.pop("games"), counts.pop("seed")) == (40, 1)
    assert list(counts) == ["won", "pit", "mauled", "out_of_grenades"]
    assert sum(counts.values()) == 40
    assert counts["won"] >= 10


def test_the_table_names_a_seed_that_plays_the_games_again():
    table = run("--games", "30").stdout
    heading = table.splitlines()[0]
    assert heading.startswith("30 games in dodecahedron, seed ")
    assert run("--games", "30", "--seed", heading.split()[-1]).stdout == table


def test_over_tcp_it_plays_the_same_games():
    options = "--games", "40", "--seed", "2", "--caves", "dendrite", "--json"
    with running_server("--miners", "0") as server:
        assert run(*options, "--server", server.address).stdout == run(*options).stdout


def test_the_hash_seed_changes_nothing():
    script = "from diamondmine.arena.commands.hunt import hunt; hunt('--games 60 --seed 3'.split())"
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


def test_mistakes_are_named():
    assert "--games" in run("--games", "0").stderr
    with pytest.raises(BadInput, match="no such file"):
        run("--caves", "atlantis")


def test_the_margin_is_wilsons():
    assert rate_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert rate_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_the_built_in_hunter_has_a_name():
    options = "--games", "9", "--seed", "2"
    assert run(*options, "--strategy", "hunter").stdout == run(*options).stdout


def test_a_miners_folder_is_refused_before_it_runs(tmp_path):
    (tmp_path / "bot.toml").write_text('game = "mine"\ncommand = ["false"]')
    with pytest.raises(BadInput, match="holds a miner, not a hunter; mine-arena run"):
        run("--bot", str(tmp_path))


def test_a_function_that_fails_gets_its_line_and_its_seed(tmp_path):
    (tmp_path / "h.py").write_text("def hunt(me):\n    1 / 0")
    played = run("--strategy", f"{tmp_path / 'h.py'}:hunt", "--seed", "4", "--timeout", "60")
    assert "h.py:2: ZeroDivisionError" in played.stderr and "seed 4" in played.stdout
