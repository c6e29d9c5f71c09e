import json
import re
from random import Random

import pytest

from diamondmine.arena.analysis.explaining import explained
from diamondmine.arena.analysis.sparring import course_of
from diamondmine.arena.play import headless
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.client.bots.drunkard import Drunkard
from diamondmine.protocol.actions import Action
from diamondmine.protocol.errors import BadInput
from diamondmine.server.games.transcript import pack
from diamondmine.server.ladder.settings import LadderSettings
from tests.arena import flawed
from tests.arena.arena_support import invoke, play_teams
from tests.arena.commands.test_verify import changed, leaves, recorded, text_of
from tests.recordings import unpack
from tests.support import GOLDEN, ROOT, drawn

# So rich that diamonds are always left.
COURSE = course_of(LadderSettings().terms, diamonds=106)


def step_at(recording, moment):
    records = unpack(recording, "it").records
    steps = [step for one in records if one["t"] <= moment["ms"] for step in one.get("steps", ())]
    return [step for step in steps if step["player"] == moment["player"]][-1]


@pytest.mark.parametrize(
    ("bot", "words", "shows_it"),
    [
        (flawed.NeverShares, "map", lambda step: step["reply"]["ahead"] == "rock"),
        (flawed.Idles, "wait", lambda step: step["request"]["op"] == "wait"),
        (flawed.LeavesTooLate, "left too late", lambda step: step["reply"]["ms_left"] <= 100),
        (flawed.KeepsBrokenTools, "broken", lambda step: step["request"]["item"] == "diamond"),
    ],
)
def test_a_planted_flaw_is_named_first(bot, words, shows_it):
    for seed in range(4):
        _, recording = play_teams({"bot": bot, "crew": Crew}, COURSE.terms(seed), record=True)
        own = next(team for team in explained(recording)["teams"] if team["team"] == "bot")
        assert words in own["advice"][0], seed
        assert len(own["advice"]) == len(own["advice_at"]) <= 3
        assert shows_it(step_at(recording, own["advice_at"][0])), seed


def test_to_leave_in_the_last_seconds_is_not_to_leave_early():
    for seed in range(4):
        result, recording = play_teams({"crew": Crew}, COURSE.terms(seed), record=True)
        assert result["mined"] < result["diamonds"]
        assert "left early" not in " ".join(explained(recording)["teams"][0]["advice"])


@pytest.fixture(scope="module")
def starter_that_stays():
    code = (ROOT / "examples/team.py").read_text().replace("TRIPS = 1", "TRIPS = 9")
    exec(code.replace("30_000", "5_000"), names := {})
    return names["Team"]


def test_the_result_the_table_and_the_advice_tell_of_one_loss(starter_that_stays):
    teams = {"a": starter_that_stays, "b": flawed.NeverShares, "c": flawed.KeepsBrokenTools}
    teams["lost"] = Drunkard
    seen = set()
    for seed in range(1, 5):
        result, recording = play_teams(teams, COURSE.terms(seed), record=True)
        for team in explained(recording)["teams"]:
            whys = " ".join(m.get("why", "") for m in result["miners"] if m["team"] == team["team"])
            advice = " ".join(team["advice"])
            if team["exit_found_ms"] is None:
                assert "too late:" not in advice and "had found" not in whys
            else:
                assert "before it found the exit" not in whys and "never found" not in advice
            seen.add((team["exit_found_ms"] is None, "a mate had found" in whys))
            for count in re.findall(r"(\d+) (?:lost )?diamonds? (?:still |stayed )?inside", advice):
                assert int(count) == team["left_inside"]
    assert seen >= {(True, False), (False, True)}


def advice_for(rows, *scripts, teams=None):
    """Each team's, best first. Each miner takes the actions of its script, and then waits."""
    names = teams or [None] * len(scripts)
    mine = headless.set_up(drawn(rows), names, 1, minutes=0.1, fair_play=bool(teams))
    begun = headless.start_recording(mine, "crew")
    actions = {player: iter(script) for player, script in enumerate(scripts, 1)}
    while mine.reason is None:
        inside = [player for player in actions if mine.miners[player].state == "in"]
        mine.tick({player: next(actions[player], Action.WAIT) for player in inside})
    return [" ".join(team["advice"]) for team in explained(pack(*begun))["teams"]]


TAKE = [Action.MOVE, Action.TAKE_HAMMER, Action.TAKE_CHISEL]
GIVE_BACK = [Action.RETURN_HAMMER, Action.RETURN_CHISEL]


def test_a_bot_that_broke_no_tool_is_not_sent_for_mended_ones():
    script = [*TAKE, Action.MINE, *GIVE_BACK, Action.MOVE, Action.EXIT]
    (advice,) = advice_for(">S*E ****", script)
    assert "left early" in advice and "still worked" in advice and "mended" not in advice


def test_advice_counts_all_the_diamonds_that_stayed_inside():
    jammed = [*TAKE, Action.MINE, *GIVE_BACK, *[Action.MOVE] * 60]
    wait_for_tools = [Action.LOOK, Action.LEFT, *[Action.WAIT] * 6]
    late = [*wait_for_tools, *TAKE, Action.MINE]
    (advice,) = advice_for("#*### >S*^. #>E##", jammed, [], late)
    assert "with 2 diamonds still inside, 1 of them behind a miner" in advice


def test_a_good_bot_that_loses_is_set_beside_the_winner():
    sound = [*TAKE, *GIVE_BACK, Action.MOVE, Action.EXIT]
    winner, loser = advice_for(">S.E", sound, [Action.LEFT] * 8 + sound, teams=["a", "b"])
    assert "the winner" not in winner
    assert "It found the exit after 1.4 s, and the winner after 0.6 s." in loser
    assert "53% of its steps turning, and the winner 0%" in loser


def test_a_crew_that_starts_late_is_told_of_its_first_tools():
    teams = {"bot": flawed.StartsLate, "crew": Crew}
    games = (play_teams(teams, COURSE.terms(seed), record=True) for seed in range(1, 8))
    losers = [explained(recording)["teams"][1] for _, recording in games]
    # Three seconds do not decide every game.
    firsts = [loser["advice"][0] for loser in losers if loser["team"] == "bot"]
    told = [words for words in firsts if re.search(r"a chisel, and the winner \d", words)]
    assert len(told) > len(firsts) / 2


@pytest.mark.parametrize(
    ("ending", "fate"),
    [(b'{"t":4', "was cut short"), (b'{"t":500,"input":"stop","patch":{}}\n', "was stopped")],
)
def test_a_game_with_no_end_is_explained_as_far_as_it_goes(tmp_path, ending, fate):
    lines = recorded("lockstep")[:7]
    (file := tmp_path / "cut.mine").write_bytes(text_of(lines) + ending)
    told = invoke("explain", file)
    assert fate in told.stderr and "Where the steps went" in told.stdout
    assert not re.search("time ran out|never found|never had", told.stdout)


def test_an_odd_recording_is_never_a_traceback(tmp_path):
    lines, chance, file = recorded("lockstep"), Random(1), tmp_path / "odd.mine"
    places, refused = [path for path, _ in leaves(lines)], 0
    oddities = [changed(lines, (0, "view", "miners"), [])[:1]]
    for at, line in enumerate(lines):
        for field in line:
            rest = {key: value for key, value in line.items() if key != field}
            oddities.append([*lines[:at], rest, *lines[at + 1 :]])
    for _ in range(400):
        junk = chance.choice([None, -1, 0, 9, 10**400, "", "S", [], {}])
        oddities.append(changed(lines, chance.choice(places), junk))
    for odd in oddities:
        file.write_bytes(text_of(odd))
        try:
            invoke("explain", file)
        except BadInput:
            refused += 1
    assert 200 < refused < len(oddities)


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
