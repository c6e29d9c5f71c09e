import json

import pytest

from diamondmine.arena.analysis.sparring import course_of
from diamondmine.arena.play.headless import Withdrawal
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.client.bots.solo import Solo
from diamondmine.protocol.errors import BadInput
from diamondmine.server.ladder.settings import LadderSettings
from tests.arena import flawed
from tests.arena.arena_support import arena, invoke, play_teams
from tests.arena.commands.test_verify import changed, text_of
from tests.recordings import unpack
from tests.support import GOLDEN, ROOT
from tests.test_examples import need

TERMS = course_of(LadderSettings().terms, minutes=1).terms(5)
IDLES = f"{flawed.__file__}:Idles"


class Crashes(flawed.Sound):
    def instead(self, percept):
        if percept["ms_left"] < 40_000:
            raise Withdrawal("It crashed.")


def recorded(folder, **teams):
    result, recording = play_teams(teams, TERMS, record=True)
    (file := folder / "game.mine").write_bytes(recording)
    return result, file


def rematch(file, *words):
    return json.loads(invoke("run", "--rematch", file, "--json", *words).stdout)


def actions(file, team):
    game = unpack(file.read_bytes(), file.name)
    players = {m["player"] for m in game.header["view"]["miners"] if m["team"] == team}
    steps = (step for record in game.records for step in record.get("steps", ()))
    return [(step["player"], step["request"]) for step in steps if step["player"] in players]


def test_an_unchanged_bot_gets_the_same_result_beside_every_kind_of_rival(tmp_path):
    teams = {"Bo": flawed.IdlesAFifth, "Ann": flawed.Idles, "Cy": Crashes, "crew": Crew}
    result, file = recorded(tmp_path, **teams)
    assert any(miner["state"] == "removed" for miner in result["miners"])
    assert rematch(file, "--as", "Ann", "--strategy", IDLES) == result


def test_built_in_rivals_play_live_and_others_repeat_whatever_their_names(tmp_path):
    _, file = recorded(tmp_path, Ann=flawed.Idles, crew=flawed.IdlesAFifth, Bo=Solo)
    rematch(file, "--as", "Ann", "--strategy", "crew", "--record", again := tmp_path / "2.mine")
    assert actions(again, "crew")[:900] == actions(file, "crew")[:900]
    assert actions(again, "Bo")[:900] != actions(file, "Bo")[:900]


def test_a_command_plays_its_own_game_again(tmp_path):
    team, file = ("--crew", "--json", "--", "node", ROOT / "examples/team.js"), tmp_path / "a.mine"
    need("node")
    first = arena("run", "--like-ladder", "--minutes", 0.6, "--record", file, *team)
    again = arena("run", "--rematch", file, "--as", "bot", *team)
    assert json.loads(again.stdout) == json.loads(first.stdout), again.stderr


def test_a_rival_never_repeats_a_game_that_is_not_whole(tmp_path):
    _, file = recorded(tmp_path, Ann=Solo, Bo=flawed.Idles)
    data = file.read_bytes()
    game = unpack(data, file.name)
    lines = [game.header, *game.records]
    stop = {"t": 900, "input": "stop", "patch": {}}
    for odd, cause in [
        (data[: len(data) // 2], "cut short at .* needs a whole game"),
        (text_of(lines[:2])[:-9], "cut short at 0.0 s"),
        (text_of([*lines[:10], stop]), "stopped at 0.9 s"),
        (text_of(lines[:10] + lines[20:]), "game.mine:11: .*cannot be played again"),
        (text_of(changed(lines[:9], (5, "steps", 0, "request"), {})), "6: .*not an action"),
        (text_of(changed(lines[:9], (0, "view", "step_delay_ms"), 0)), "out of range"),
    ]:
        file.write_bytes(odd)
        with pytest.raises(BadInput, match=cause):
            rematch(file, "--as", "Ann")


def test_what_cannot_be_played_again_is_explained(tmp_path):
    _, file = recorded(tmp_path, Ann=Solo, Bo=Solo)
    for words, cause in [
        ((file, "--as", "Cy"), "teams: Ann, Bo"),
        ((file, "--as", "Ann", "--seed", 1), "leave out --seed"),
        ((GOLDEN / "recording-v1-real.mine",), "real clock"),
    ]:
        with pytest.raises(BadInput, match=cause):
            rematch(*words)
