"""`mine-client` without a terminal."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from click.testing import CliRunner

from diamondmine.client import Connection, Disconnected
from diamondmine.client.cli import client
from diamondmine.mazes.generating import maze_of_kind
from diamondmine.protocol import RELEASE
from tests.recordings import unpack
from tests.support import GOLDEN, command, eventually, outside_files, running_server

RECORDING = GOLDEN / "recording-v1-lockstep.mine"
QUICK = "--maze", "first-shift", "--miners", "2", "--step-delay", "0"


def started(*arguments, **environment):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    line = [command("mine-client"), *map(str, arguments)]
    return subprocess.Popen(line, **pipes, env=os.environ | environment, text=True)


def run(*arguments, typed="", status=0, **environment):
    """Standard output; or after a failure, the one line of standard error."""
    with started(*arguments, **environment) as process:
        out, err = process.communicate(typed, timeout=120)
    assert process.returncode == status, err
    if status:
        assert out == "" and len(err.splitlines()) == 1
    return err if status else out


@pytest.fixture(scope="module")
def server():
    with running_server(*QUICK, "--log-level", "error") as server:
        yield server


@pytest.fixture
def ask(server):
    with Connection("127.0.0.1", server.port) as connection:
        yield lambda op, **fields: connection.request(op, token=server.token, **fields)


@pytest.mark.parametrize(
    "words", ["", "play", "play mine", "play wumpus", "play walk", "connect", "bot", "replay"]
)
def test_every_command_has_examples_and_a_version(words):
    assert "Examples:" in CliRunner().invoke(client, [*words.split(), "--help"]).output
    assert RELEASE in CliRunner().invoke(client, [*words.split(), "--version"]).output


def test_json_is_the_result_and_nothing_else():
    result = json.loads(run("play", "mine", *QUICK, "--seed", 7, "--json"))
    assert (result["seed"], result["out"], result["mined"]) == (7, 2, result["diamonds"])


def test_options_alone_mean_play_mine_and_a_pipe_gets_lines():
    out = run(*QUICK, "--strategy", "drunkard", "--minutes", 0.002, "--step-delay", 100)
    assert out.startswith("Diamond Mine, round 1: first-shift, 11x7,")
    assert "Time ran out after 0.1 seconds." in out and "Agate: 0 diamonds" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "--maze", "missing.xml"], "missing.xml: there is no such file"),
        (["play", "--maze", "first-shift", "--miners", 500], "do not fit"),
        (["play", "--miners", 10**30], "--miners"),
        (["play", "--web", "--json"], "do not go together"),
        (["replay", "missing.mine"], "missing.mine: cannot read it"),
        (["replay", __file__], "not a recording"),
        (["replay", RECORDING, "--as", "Nobody"], "no miner named 'Nobody'; it has "),
        (["replay", RECORDING, "--speed", "nan"], "--speed"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause):
    assert cause in run(*arguments, status=2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--watch", "m99"], "no match 'm99'; the server has: main"),
        (["--watch", "main", "--token", "wrong"], "token is not"),
        (["--watch", "main", "--wumpus"], "do not go together"),
        (["--seed", 0], "add --wumpus"),
        (["--wumpus", "--caves", "missing.txt"], "no such file"),
    ],
)
def test_a_mistake_in_connecting_gets_one_line(server, arguments, cause):
    assert cause in run("connect", server.address, *arguments, status=2)


def test_nobody_listening_is_a_failure():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert f"nobody is listening on {address}" in run("connect", address, status=1)


def test_a_watch_token_opens_a_sealed_match_until_its_result(server, ask):
    opened = ask("create", game="mine", maze="first-shift", miners=1, step_delay_ms=0, sealed=True)
    watch = "connect", server.address, "--watch", opened["match"]
    assert "--token" in run(*watch, status=2)
    with started(*watch, "--plain", MINE_TOKEN=opened["watch_token"]) as watcher:
        assert "round 1" in watcher.stdout.readline()
        ask("start", match=opened["match"])
        assert "Everyone is out" in watcher.stdout.read()
    assert watcher.returncode == 0
    assert json.loads(run(*watch, "--json")) == ask("result", match=opened["match"])["result"]


def test_a_match_that_is_closed_before_its_result_is_a_failure(server, ask):
    match = ask("create", game="mine")["match"]
    with started("connect", server.address, "--watch", match) as watcher:
        watcher.stdout.readline()
        ask("close", match=match)
        assert watcher.communicate()[1] == f"mine-client: {match}: Its owner closed it.\n"
    assert watcher.returncode == 1


def test_lines_tell_of_a_drop_and_go_on_when_the_server_is_back():
    with running_server(*QUICK) as first, started("connect", first.address) as watcher:
        assert watcher.stdout.readline().startswith("main: Diamond Mine (mine, waiting, 2 players")
        assert "round 1" in watcher.stdout.readline()
        first.kill()
        assert "dropped. Trying again" in watcher.stderr.readline()
        with running_server(*QUICK, "--start", port=first.port):
            assert "Everyone is out" in watcher.stdout.read()
        assert watcher.wait() == 0


def test_the_matches_are_listed(server):
    assert (
        json.loads(run("connect", server.address, "--list", "--json"))["matches"][0]["players"] == 2
    )


def test_a_hunt_reads_orders_as_people_type_them_and_nonsense_costs_nothing(server):
    def hunt(typed):
        return run(
            "connect", server.address, "--wumpus", "--seed", 12, "--show-grenades", typed=typed
        )

    tidy = hunt("m 2\nm 1\nt 2\nq\nt 1\n")
    assert tidy.count("You walk into") == 2 and tidy.count("Your grenade") == 1
    assert hunt("M2\r\n  MOVE   1\nToss\t2") == tidy
    muddled = hunt("dance\nm\nt 9\nt 0\nm -1\nm 99999999999999999999\nmap\nhint\nm 2\nm 1\nt 2\n")
    assert muddled.count("has no tunnel") == 3 and muddled.count("Type m 2") == 4
    assert "tunnels to ?, ?, ?" in muddled and "Hint: " in muddled
    assert muddled.endswith(tidy[tidy.index("You walk into") :])


def test_the_end_of_a_hunt_reveals_everything_and_offers_the_same_deal(server):
    game = "t 1\n" * 9
    out = run("connect", server.address, "--wumpus", "--seed", 3, typed=f"{game}same\n{game}")
    first, second = re.findall(r"The wump.* started in .*\nThe bats were in .*", out)
    assert first == second and out.count("A new hunt begins.") == 1


@pytest.mark.parametrize(
    "path",
    [
        *outside_files("samples/caves", "reed-caves.txt"),
        *outside_files("samples/caves", "reed2013-cavesdata.dat"),
        *outside_files("samples/caves", "mueller-caves1.txt"),
    ],
)
def test_other_people_s_caves_play(server, path):
    out = run("connect", server.address, "--wumpus", "--caves", path, typed="hint\nm 1\n")
    assert "Hint: " in out and "You walk into" in out


def test_a_walk_prints_the_details_that_its_json_has():
    walk = "play", "walk", "--avenue", -3, "--walker", "Ann", "--seed", 1
    (ann,) = json.loads(run(*walk, "--json"))["walkers"]
    assert (ann["start"], ann["steps"]) == ([-3, 0], 2000)
    out = run(*walk, "--all-repeats")
    assert f"End: avenue {ann['end'][0]}, street {ann['end'][1]}" in out
    assert out.count(" times\n") == len(ann["repeats"])


def test_a_replay_in_lines_tells_the_result_or_the_cut(tmp_path):
    recording = unpack(RECORDING.read_bytes(), "")
    result = recording.records[-1]["patch"]["result"]
    assert f"The seed was {result['seed']}." in run("replay", RECORDING)
    miner = result["miners"][0]
    out = run("replay", RECORDING, "--as", miner["name"].upper())
    assert out.count(' > {"op"') == out.count(' < {"ok"') == miner["actions"]
    cut = tmp_path / "cut.mine"
    cut.write_bytes(RECORDING.read_bytes()[: RECORDING.stat().st_size * 2 // 3])
    assert run("replay", cut).endswith("The recording was cut short here.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="the browser is a shell script")
def test_web_opens_the_owner_s_link_and_serves_until_ctrl_c(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "browser.link"
    browser.write_text('#!/bin/sh\necho "$1" > "$0.link"\n')
    browser.chmod(0o755)
    with started("play", "--web", *QUICK, BROWSER=str(browser)) as process:
        try:
            link = process.stdout.readline().split()[-1]
            pattern = r"http://127\.0\.0\.1:(\d+)/#match=(\w+)&token=(\w+)"
            port, match, token = re.fullmatch(pattern, link).groups()
            eventually(lambda: opened.exists() and opened.read_text().strip() == link)
            with Connection("127.0.0.1", int(port)) as connection:
                connection.request("result", match=match)
                assert connection.request("snapshot", match=match, token=token)["owner"]
                with build_opener(ProxyHandler({})).open(link) as page:
                    assert page.status == 200
                process.send_signal(signal.SIGINT)
                assert process.wait(30) == 128 + signal.SIGINT
                with pytest.raises(Disconnected):
                    connection.exchange({"op": "list"})
                    connection.exchange({"op": "list"})
        finally:
            process.kill()


def test_play_takes_a_generated_kind():
    words = "play", "mine", "--maze", "braid", "--seed", "2", "--minutes", "0.001", "--json"
    told = subprocess.check_output([command("mine-client"), *words])
    assert json.loads(told)["diamonds"] == maze_of_kind("braid", 2).diamonds
