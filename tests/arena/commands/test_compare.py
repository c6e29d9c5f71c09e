import json
import re
import shlex
import shutil

import pytest

from diamondmine.arena.analysis import sparring
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import PlayedMine
from diamondmine.protocol.errors import BadInput
from diamondmine.server.ladder.settings import LadderSettings
from tests.arena import flawed
from tests.arena.arena_support import arena, invoke
from tests.support import ROOT
from tests.test_examples import need

SMALL = "--width", 9, "--height", 9, "--minutes", 0.4, "--miners", 2
OWN = """\
import os
from diamondmine.client import Action, Strategy

class Dicer(Strategy):
    def decide(self, player):
        return (Action.LEFT, Action.MOVE)[os.urandom(1)[0] % 2]

class Broken(Strategy):
    def decide(self, player):
        return 1 / 0
"""


def compare(*words, **options):
    run = arena("compare", "--json", "--seed", 1, *words, **options)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_a_crew_that_idles_a_fifth_of_its_steps_is_found_out_within_100_pairs():
    found = compare("crew", f"{flawed.__file__}:IdlesAFifth", "--games", 100)
    assert found["verdict"] == "worse"
    assert found["interval"][0] < found["difference"] < found["interval"][1] < 0
    assert found["difference"] == pytest.approx(found["new"] - found["old"])


@pytest.mark.parametrize("terms", [SMALL, ("--maze", "first-shift", "--minutes", 0.4, "--alone")])
def test_the_printed_command_plays_the_worst_game(terms):
    told = arena("compare", "crew", "wall", "--seed", 1, "--games", 4, *terms).stdout
    now, was, command = re.search(r"behind, (\d+) to (\d+), in this game:\n  (.*)", told).groups()
    words = [word for word in shlex.split(command)[1:] if word != "--watch"]
    for name, expected in (("wall", now), ("crew", was)):
        miners = json.loads(invoke(*words[:-1], name, "--json").stdout)["miners"]
        own = [m for m in miners if m["team"] == miners[0]["team"] and m["state"] == "out"]
        assert sum(miner["diamonds"] for miner in own) == int(expected)


def test_the_answer_is_the_same_on_any_number_of_cores():
    words = "solo", "crew", *SMALL, "--games", 6
    assert compare(*words, "--jobs", 1) == compare(*words, "--jobs", 3)


def test_mined_counts_those_who_stay_inside():
    words = "wall", "rush", "--alone", "--minutes", 0.4, "--games", 4
    assert compare(*words, "--measure", "mined")["new"] > compare(*words)["new"]


def test_hunters_get_the_same_deals(tmp_path):
    invoke("new", "python", tmp_path / "mine", "--game", "wumpus")
    found = compare("hunter", tmp_path / "mine")
    assert found["verdict"] == "worse" and -1 < found["difference"] < 0
    shown = invoke(*shlex.split(found["worst"])[1:]).stdout
    assert shown.startswith("You are in") and "rate is 0.0% to" in shown
    same = compare("hunter", "hunter", "--games", 60)
    assert (same["verdict"], same["difference"], same["games"]) == ("unclear", 0, 60)
    with pytest.raises(BadInput, match="--alone is for miners"):
        invoke("compare", "hunter", "hunter", "--alone")


def test_a_bot_that_varies_is_warned_of_and_a_broken_one_ends_it(tmp_path):
    (file := tmp_path / "own.py").write_text(OWN)
    run = arena("compare", "wall", f"{file}:Dicer", *SMALL, "--games", 2)
    assert (run.returncode, run.stderr.count("Dicer does not play the same game twice")) == (0, 1)
    run = arena("compare", "wall", f"{file}:Broken", *SMALL)
    assert run.returncode == 1 and not run.stdout
    assert "ZeroDivisionError" in run.stderr and "every game of" in run.stderr


def test_two_copies_of_a_folder_each_keep_their_own_modules(tmp_path):
    for name, mind in (("old", "drunkard"), ("new", "crew")):
        (folder := tmp_path / name).mkdir()
        (folder / "bot.toml").write_text('strategy = "bot.py:Mind"')
        (folder / "bot.py").write_text("from helper import Mind")
        (folder / "helper.py").write_text(
            f"from diamondmine.client.bots.catalog import BUILT_IN\nMind = BUILT_IN['{mind}']"
        )
    words = *SMALL, "--games", 3, "--jobs", 1
    own, built_in = compare("old", "new", *words, cwd=tmp_path), compare("drunkard", "crew", *words)
    assert own["new"] == built_in["new"] > own["old"] == built_in["old"]


def test_what_one_bot_does_to_our_modules_does_not_reach_the_other(tmp_path):
    (tmp_path / "old.py").write_text(
        "from diamondmine.client import Action\n"
        "from diamondmine.client.bots.crew.mind import Crew\n"
        "Crew.decide = lambda self, player: Action.WAIT"
    )
    found = compare(
        "old.py:Crew", "crew", *SMALL, "--alone", "--games", 2, "--jobs", 1, cwd=tmp_path
    )
    assert found["new"] > found["old"] == 0


def test_wins_are_places_against_the_rival():
    found = compare("drunkard", "crew", *SMALL, "--against", "wall", "--measure", "wins")
    assert found["verdict"] == "better" and found["old"] <= 0.5 < found["new"] <= 1
    assert 0 < found["interval"][0] < found["interval"][1] <= 1


@pytest.mark.parametrize(
    ("ranks", "failed", "share"),
    [
        ((1, 2, 3), "", 1),
        ((2, 1, 3), "", 0.5),
        ((1, 1, 3), "", 0.75),
        ((1, 2, 3), "a", 0),
        ((3, 1, 2), "b", 0.5),
        ((1, 2, 3), "ab", 0.25),
        ((), "a", 0),
    ],
)
def test_each_rival_counts_and_a_fault_comes_last(ranks, failed, share):
    teams = [{"team": team, "rank": rank} for team, rank in zip("abc", ranks, strict=False)]
    faults = [Fault("crash", team, "It crashed.", team=team) for team in failed]
    played = PlayedMine({"teams": teams} if teams else None, None, faults)
    assert sparring.share_won(played, "a", "bc") == share


def test_within_plays_on_past_the_verdict_until_the_interval_is_that_narrow():
    words = "drunkard", "solo", *SMALL, "--alone", "--minutes", 0.2
    first = compare(*words)
    width = (first["interval"][1] - first["interval"][0]) / 2
    found = compare(*words, "--within", width)
    assert first["verdict"] == found["verdict"] == "better"
    assert 0.9 * width < found["interval"][1] - found["interval"][0] <= width
    cut = arena("compare", *words, "--within", 0.5, "--games", 2)
    assert "still wider than 0.5" in cut.stderr and "After 2 games" in cut.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solo crew --measure wins --alone", "needs a rival"),
        ("hunter hunter --measure mined", "is for miners"),
        ("hunter hunter --within 5", "0.05 for 5 in 100"),
        ("solo crew --within 0", "more than 0"),
        ("solo crew --within nan", "more than 0"),
    ],
)
def test_a_measure_that_makes_no_sense_is_refused(words, cause):
    with pytest.raises(BadInput, match=cause):
        invoke("compare", *words.split())


@pytest.mark.parametrize("changes", [{}, {"width": 11}, {"diamonds": 7}, {"maze": "warren"}])
def test_no_seed_has_more_diamonds_than_the_limit_of_the_test(changes):
    course = sparring.course_of(LadderSettings().terms, **changes)
    most = max(course.terms(seed).maze.diamonds for seed in range(20))
    assert most <= course.most_score("mined") <= 2 * most


def test_the_three_starter_teams_play_one_game(tmp_path):
    for program in ("node", "javac"):
        need(program)
    results = []
    for language in ("python", "javascript", "java"):
        invoke("new", language, tmp_path / language, "--team")
        run = arena("run", "--bot", tmp_path / language, "--like-ladder", "--seed", 2, "--json")
        assert run.returncode == 0, run.stderr
        miners = json.loads(run.stdout)["miners"]
        results.append([(m["state"], m["diamonds"], m["actions"]) for m in miners])
    assert results[0] == results[1] == results[2]
    assert sum(diamonds for _, diamonds, _ in results[0][:3]) > 0


def test_the_tutorial_goes_from_a_team_to_a_better_one(tmp_path):
    page = (ROOT / "docs/student.md").read_text().partition("## 7. ")[2].partition("## 9. ")[0]
    (first, second), shown = (
        re.findall(f"```{kind}\n(.*?)```", page, re.S) for kind in ("sh", "text")
    )

    def last_output(commands):
        runs = [arena(*shlex.split(line)[1:], cwd=tmp_path) for line in commands.splitlines()]
        assert [(run.returncode, run.stderr) for run in runs] == [(0, "")] * len(runs)
        return " ".join(runs[-1].stdout.split())

    assert " ".join(shown[0].split()) in last_output(first)
    shutil.copytree(tmp_path / "myteam", tmp_path / "old")
    file, old, new = re.search("in `(.*?)`, change `(.*?)` to `(.*?)`", page).groups()
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    assert " ".join(shown[1].split()) in last_output(second)
