import json

import pytest

from diamondmine.arena.analysis.explaining import explained
from diamondmine.arena.analysis.sparring import course_of
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.protocol.errors import BadInput
from diamondmine.server.ladder.settings import LadderSettings
from tests.arena import flawed
from tests.arena.arena_support import invoke, play_teams
from tests.recordings import unpack
from tests.support import GOLDEN

COURSE = course_of(LadderSettings().terms)


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        (flawed.NeverShares, "map"),
        (flawed.Idles, "wait"),
        (flawed.LeavesTooLate, "left too late"),
        (flawed.KeepsBrokenTools, "broken"),
    ],
)
def test_a_planted_flaw_is_named_first(bot, words):
    for seed in range(4):
        _, recording = play_teams({"bot": bot, "crew": Crew}, COURSE.terms(seed), record=True)
        own = next(team for team in explained(recording)["teams"] if team["team"] == "bot")
        assert words in own["advice"][0], seed
        assert len(own["advice"]) <= 3


def test_to_leave_in_the_last_seconds_is_not_to_leave_early():
    for seed in range(4):
        result, recording = play_teams({"crew": Crew}, COURSE.terms(seed), record=True)
        assert result["mined"] < result["diamonds"]
        assert "left early" not in " ".join(explained(recording)["teams"][0]["advice"])


@pytest.mark.parametrize("file", sorted(GOLDEN.glob("recording-*.mine")), ids=lambda f: f.name)
def test_a_teams_counts_add_up_to_its_actions(file):
    *_, last = unpack(file.read_bytes(), file.name).views()
    teams, miners = (
        json.loads(invoke("explain", file, "--json").stdout)["teams"],
        last["result"]["miners"],
    )
    assert {team["team"] for team in teams} == {miner["team"] for miner in miners}
    for team in teams:
        own = [miner for miner in miners if miner["team"] == team["team"]]
        assert sum(team["steps"].values()) == sum(miner["actions"] for miner in own)
        assert team["carried_out"] + team["left_inside"] == sum(m["diamonds"] for m in own)


@pytest.mark.parametrize(
    ("source", "cause"),
    [("nothing.mine", "cannot read it"), ("http://lab3:9000/#ladder", "between .quotes.")],
)
def test_what_is_no_recording_is_named(source, cause):
    with pytest.raises(BadInput, match=cause):
        invoke("explain", source)
