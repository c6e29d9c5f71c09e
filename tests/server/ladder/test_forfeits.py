"""A heat has one result: on the board, in its match, in its file and in its explanation."""

import json
import shutil
from base64 import b64decode

import pytest

from tests.arena.arena_support import invoke
from tests.recordings import unpack
from tests.server.harness import OWNER
from tests.server.ladder.harness import LONGER
from tests.support import GOLDEN


def saved(server, match):
    file = server.folder / "saved.mine"
    file.write_bytes(b64decode(server.ok("recording", match=match)["recording"]))
    return file


def places_in(result):
    return {team["team"]: (team["rank"], team.get("forfeit")) for team in result["teams"]}


def check_that_all_agree(server, match):
    """Returns the result in the heat's file."""
    file = saved(server, match)
    rated = {name: (one["place"], one["forfeit"]) for name, one in server.places(match).items()}
    *_, last = unpack(file.read_bytes(), file.name).views()
    verified = json.loads(invoke("verify", file, "--json").stdout)
    assert places_in(last["result"]) == places_in(verified) == rated
    assert server.ok("result", match=match)["result"] == verified
    return verified


def test_a_leader_that_forfeits_is_last_wherever_the_heat_is_seen(open_ladder):
    server = open_ladder(**LONGER)
    match = server.play_a_forfeit("Ann", "Bob", "Cy")
    result = check_that_all_agree(server, match)
    assert (result["teams"][-1]["team"], result["teams"][-1]["carried_out"]) == ("Ann", 1)
    assert result["winning_teams"] == []
    *_, last = server.ok("explain", match=match)["teams"]
    assert last["team"] == "Ann" and last["advice"][0].startswith("It forfeited")

    file = saved(server, match)
    assert "1 (forfeit)" in invoke("explain", file).stdout
    told = invoke("verify", file).stdout
    assert "Only a team that forfeits got a miner out." in told and "Ann forfeits. It gave" in told


def test_a_rival_that_forfeited_forfeits_the_rematch_too(open_ladder):
    server = open_ladder(**LONGER)
    file, again = saved(server, server.play_a_forfeit("Ann", "Bob", "Cy")), server.folder / "2.mine"
    rematch = "run", "--rematch", file, "--strategy", "drunkard", "--json"
    result = json.loads(invoke(*rematch, "--as", "Bob", "--record", again).stdout)
    assert places_in(result)["Ann"][0] == 3
    assert json.loads(invoke("verify", again, "--json").stdout) == result
    assert "forfeit" not in invoke(*rematch, "--as", "Ann").stdout


def test_a_team_that_never_came_is_in_the_recording(server):
    ann, _ = server.calls("Ann", "Bob")
    miners = server.seat(ann)
    server.wait(10_000)
    server.play_out(ann["match"], miners + server.seat_house(ann["match"]))
    assert check_that_all_agree(server, ann["match"])["teams"][-1]["team"] == "Bob"


def test_the_only_team_that_does_not_forfeit_wins(server):
    assert check_that_all_agree(server, server.play("Ann", "Bob"))["winning_teams"] == ["Bob"]


def test_an_entrant_that_is_removed_in_its_heat_keeps_its_place_but_not_its_name(open_ladder):
    server = open_ladder(**LONGER)
    match = server.play_a_forfeit(
        "Ann", "Bob", "Cy", meanwhile=lambda: server.ok("unenrol", name="Cy", token=OWNER)
    )
    places = server.places(match)
    assert {name: one["place"] for name, one in places.items()} == {"Bob": 1, None: 1, "Ann": 3}
    assert (places[None]["rating"], places[None]["change"]) == (1500, 0)
    assert places["Bob"]["change"] == -places["Ann"]["change"] > 0


@pytest.mark.parametrize("name", ["heat-v2.mine", "recording-v3.mine"])
def test_a_saved_heat_of_any_version_has_its_forfeits(name):
    result = json.loads(invoke("verify", GOLDEN / name, "--json").stdout)
    assert [(team["team"], team["rank"]) for team in result["teams"]] == [("Bob", 1), ("Ann", 2)]
    teams = json.loads(invoke("explain", GOLDEN / name, "--json").stdout)["teams"]
    assert [(team["team"], team["carried_out"]) for team in teams] == [("Bob", 0), ("Ann", 1)]


def test_a_spooled_heat_keeps_its_forfeits_through_a_restart(open_ladder, tmp_path):
    shutil.copytree(GOLDEN / "ladder-spool-2", tmp_path, dirs_exist_ok=True)
    server = open_ladder()
    (heat,) = server.ok("heats")["heats"]
    *_, end = unpack(saved(server, heat["match"]).read_bytes(), "").records
    assert [*end["forfeits"]] == ["Ann"] == [p["name"] for p in heat["places"] if p["forfeit"]]
