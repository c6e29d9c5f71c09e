import json
import subprocess
from statistics import fmean
from zlib import crc32

import pytest

from diamondmine.arena.analysis.intervals import mean_interval
from diamondmine.arena.benchmark import GAMES, NAME, TRACKS, evaluate
from diamondmine.arena.envs import mine_v0
from diamondmine.arena.envs.policies import StrategyPolicy
from diamondmine.arena.play.headless import set_up
from diamondmine.client.bots.wall import WallFollower
from diamondmine.protocol.errors import MineError
from tests.support import command


def mine_arena(*arguments, **options):
    return subprocess.run(
        [command("mine-arena"), "evaluate", *arguments], capture_output=True, text=True, **options
    )


def test_the_games_change_only_with_the_name():
    games = []
    for name, track in TRACKS.items():
        for game in range(0, GAMES, 13):
            maze = track.test_maze(game)
            miners = set_up(maze, [None] * track.miners, game).miners.values()
            starts = [(miner.x, miner.y, miner.facing) for miner in miners]
            games.append((name, track.minutes, maze.rows, maze.hammers, maze.chisels, starts))
    assert (NAME, GAMES, crc32(repr(games).encode())) == ("shifts-v1", 200, 1421978463)


def test_no_training_seed_is_a_test_seed():
    lone = TRACKS["lone"]
    assert not {lone.maze(n).rows for n in range(20)} & {lone.test_maze(n).rows for n in range(20)}
    assert lone.maze(2**53).rows != lone.test_maze(0).rows


def test_a_score_is_the_share_carried_out_in_the_same_game_as_an_environments():
    result = json.loads(mine_arena("--strategy", "crew", "--games", "3", "--json").stdout)
    assert list(result["tracks"]) == ["lone", "crew", "scarce", "short"]
    assert result["score"] == pytest.approx(fmean(t["score"] for t in result["tracks"].values()))
    assert result["interval"][0] < result["score"] < result["interval"][1]
    short = TRACKS["short"]
    env = mine_v0.parallel_env(**short.settings | {"maze": short.test_maze})
    crew = StrategyPolicy(env, "crew")
    env.reset(seed=2)
    while env.agents:
        env.step(crew())
    assert result["tracks"]["short"]["scores"][2] == env.result()["carried_out"] / 16 > 0


def test_the_interval_is_students():
    assert mean_interval([0.4, 0.5, 0.6]) == pytest.approx([0.2516, 0.7484], abs=1e-4)
    assert mean_interval([0, 1]) == (0, 1)


def test_a_class_that_no_worker_could_import_scores_the_same_on_any_number_of_cores():
    class Local(WallFollower):
        pass

    result = evaluate(Local, tracks=["lone"], games=24, jobs=2)
    assert result == evaluate("wall", tracks=["lone"], games=24, jobs=1)
    assert len(result["tracks"]["lone"]["scores"]) == 24 and result["score"] > 0


BOTS = """\
from diamondmine.client import Action, Strategy
class Idle(Strategy):
    def decide(self, player): return Action.WAIT
class Faulty(Strategy):
    def decide(self, player): return 1 / 0
class Stuck(Strategy):
    def decide(self, player):
        while True: pass
def dig(miner): pass
print("loaded")
"""


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("Idle", 0, "lone   0.000  0.000 to 0.000"),
        ("Faulty", 1, "bots.py:5: ZeroDivisionError"),
        ("Stuck", 1, "bots.py:8"),
        ("dig", 2, "give a Strategy class"),
    ],
)
def test_a_users_file(name, status, words, tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    options = "--track", "lone", "--games", "2", "--timeout", "0.5" if name == "Stuck" else "30"
    done = mine_arena("--strategy", f"bots.py:{name}", *options, cwd=tmp_path)
    assert (done.returncode, "loaded" in done.stdout) == (status, False)
    assert words in (done.stderr if status else done.stdout) and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"strategy": "gang"}, "no strategy is named"),
        ({"tracks": ["long"]}, "lone, crew, scarce, short"),
        ({"games": 1}, "2 or more"),
        ({"jobs": 0}, "1 or more"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(MineError, match=cause):
        evaluate(**{"strategy": "wall"} | settings)


def test_a_folder_scores_as_its_strategy_does(tmp_path):
    (tmp_path / "bot.toml").write_text('strategy = "solo"')
    options = "--track", "lone", "--games", "4", "--timeout", "60", "--json"
    folder, name = (
        json.loads(mine_arena(*way, *options).stdout)
        for way in (("--bot", tmp_path), ("--strategy", "solo"))
    )
    assert folder["tracks"] == name["tracks"] and folder["score"] > 0
