"""The owner's and the spectator's screens, on a terminal and against a real server."""

import json
import os
import re
import signal
import socket

import psutil
import pytest

from diamondmine.mazes import write_maze
from tests.recordings import unpack
from tests.support import drawn, eventually, running_server

pytest.importorskip("termios")
from tests.client.screens.terminal import CTRL_C, ENTER, have_ended

SMALL = write_maze(drawn("####### #S.>.*# #.....E #######"))


def test_the_owner_runs_a_mine_by_keys_and_clicks(client, server, ask, tmp_path):
    (tmp_path / "small.xml").write_text(SMALL)
    (tmp_path / "broken.xml").write_text(SMALL.replace("S", "."))
    # The crew would end the game by itself, under a slow test.
    match = ask("create", game="mine", miners=2, strategy="drunkard", step_delay_ms=50)["match"]

    def view():
        return ask("snapshot", match=match)["view"]

    def places():
        return [(miner["x"], miner["y"], miner["facing"]) for miner in view()["miners"]]

    start = places()
    owner = client("connect", server.address, "--watch", match, "--token", server.token)
    owner.expect("WAITING", "300 s left", "Agate", "Beryl", "hammers")
    owner.click("s Start")
    owner.expect("RUNNING")
    owner.until(lambda: places() != start)
    owner.type("lbroken.xml", ENTER)
    owner.expect("broken.xml:", "store")
    owner.type("d2.5", ENTER, "t40", ENTER)
    owner.expect("Duration 2.5 min", "Delay 40 ms")
    assert (view()["state"], view()["round"]) == ("running", 1)

    def has_met_rock():
        rows = view()["rows"]
        return any(rows[y][x] == "#" for x, y in ask("seen", match=match, player=1)["cells"])

    owner.until(has_met_rock)
    owner.click("p Pause")
    owner.expect("PAUSED", "Continue")
    frozen = view()["ms_left"]
    owner.type(".")
    owner.until(lambda: view()["ms_left"] == frozen - 40)
    assert "░" not in owner.text
    owner.type("v")
    owner.expect("░░", "██", "Agate, at")
    owner.type("ky")
    owner.expect("removed")
    owner.type("p")
    owner.expect("RUNNING")
    owner.type("x")
    owner.expect("WAITING", "150 s left")
    assert places() == start[1:]

    ask("configure", match=match, strategy="crew")
    owner.type("lsm\t", ENTER)
    owner.expect("has no miners yet", "Miners 0")
    owner.type("99", ENTER)
    owner.expect("do not fit")
    owner.type("n1", ENTER, "t0", ENTER)
    owner.expect("Miners 1", "Delay 0 ms")
    owner.type("s")
    owner.expect("OVER", "Agate wins with 1 diamond.", "Out 1 of 1")

    owner.type("w")
    owner.expect("Save the recording")
    owner.type("small.xml", ENTER)
    owner.expect("Replace it?")
    owner.type("nw")
    owner.expect("Save the recording")
    owner.type("round.mine", ENTER)
    owner.expect("mine-client replay round.mine")
    assert (tmp_path / "small.xml").read_text() == SMALL
    assert not unpack((tmp_path / "round.mine").read_bytes(), "").cut_short
    assert owner.finish("q") == 0
    assert view()["state"] == "over"


def test_two_spectators_see_a_bot_that_is_typed_by_hand(client, server, ask, tmp_path):
    match = ask("create", game="mine", maze_text=SMALL, seats=1, step_delay_ms=0, idle_ms=0)[
        "match"
    ]
    stale = tmp_path / "diamond-mine" / f"token-{server.port}"
    stale.parent.mkdir()
    stale.write_text("of a server that is long gone")
    watch = "connect", server.address, "--watch", match
    rich, poor = client(*watch), client(*watch, TERM="vt100", LC_ALL="C")
    with socket.create_connection(("127.0.0.1", server.port)) as bot:
        for request in (
            {"op": "hello", "protocol": 1},
            {"op": "join", "match": match, "name": "typist 鉱"},
            {"op": "ready"},
            {"op": "turn", "to": "right", "say": "[red]hi"},
        ):
            bot.sendall(json.dumps(request).encode() + b"\n")
        rich.expect("RUNNING", "watching", "T▼", "typist 鉱", "[red]hi")
        poor.expect("RUNNING", "Tv", "typist ??", "####")
        assert poor.output.isascii()

        rich.type("x")
        rich.expect("You are watching.")
        rich.type("owrong", ENTER)
        rich.expect("not the match's")
        assert ask("snapshot", match=match)["view"]["state"] == "running"
        rich.type("o", server.token, ENTER)
        rich.expect("The controls are yours.")
        rich.type("p")
        poor.expect("PAUSED")
        rich.type("cy")
        assert rich.finish() == 0
        poor.expect("Its owner closed it.")
        assert poor.finish("q") == 0


def test_the_lobby_leads_to_each_game(client, server, ask):
    lobby = client("connect", server.address)
    lobby.expect("GUEST", "main", "waiting")
    sealed = ask("create", game="mine", title="The final", sealed=True)
    lobby.click("The final")
    lobby.expect("The token for")
    lobby.type(sealed["watch_token"], ENTER)
    lobby.expect("WAITING", "watching", "q Lobby")
    lobby.type("qm")
    lobby.expect("Ready. Press s to start.", "Hazel")
    lobby.type("u")
    lobby.expect("the server's own token")
    lobby.type("qw")
    lobby.expect("which caves?")
    lobby.click("dendrite")
    lobby.expect("HUNTING", "dendrite")
    lobby.type("qr3", ENTER, "-4", ENTER)
    lobby.expect("from avenue 3, street -4")
    assert lobby.finish("qq") == 0


def test_a_dropped_connection_is_told_and_retried_and_the_owner_may_shut_down(client, tmp_path):
    environment = os.environ | {"XDG_STATE_HOME": str(tmp_path)}
    with running_server("--miners", "0", token=None, env=environment) as first:
        terminal = client("connect", first.address, "--watch", "main")
        terminal.expect("No miners yet")
        first.kill()
    terminal.expect("OFFLINE", "dropped. Trying again")
    options = "--miners", "0", "--maze", "warren"
    with running_server(*options, token=None, port=first.port, env=environment) as second:
        # The new server has another token, which it has saved for this user.
        terminal.expect("WAITING", "warren", "No miners yet")
        terminal.type("u")
        terminal.expect("End the server")
        assert terminal.finish("y") == 0
        assert second.wait(30) == 0


def test_the_bare_command_plays_survives_resizing_and_ends_on_ctrl_c(client):
    terminal = client()
    terminal.expect("RUNNING", "brilliant", "Hazel", "██" * 25, "q Quit")
    for size, words in [((12, 4), "Too small."), ((30, 10), "? Help"), ((170, 50), "EXIT")]:
        terminal.resize(*size)
        terminal.expect(words)
    terminal.type("?")
    terminal.expect("Follow the next miner")
    children = terminal.children()
    assert len(children) == 2
    assert terminal.finish(CTRL_C) == 128 + signal.SIGINT
    eventually(lambda: have_ended(children))


def test_a_notice_is_shown_and_the_death_of_a_private_server_ends_the_client(client):
    terminal = client("play", "--miners", 1, NO_COLOR="1")
    terminal.expect("RUNNING")
    assert not re.search(rb"\x1b\[[34]8;5;", terminal.output)
    (server,) = psutil.Process(terminal.process.pid).children()
    (built_ins,) = server.children()
    built_ins.kill()
    terminal.expect("built-in miners")
    terminal.type("s")
    terminal.expect("RUNNING")
    children = terminal.children()
    server.kill()
    assert terminal.finish() == 1
    assert b"mine-client: the private server has died" in terminal.output
    eventually(lambda: have_ended(children))


def test_a_terminal_that_cannot_move_its_cursor_gets_lines(client):
    terminal = client("play", "wumpus", TERM="dumb")
    terminal.expect("Tunnel 1: unknown", "> ")
    assert terminal.finish("\x04") == 0
    assert b"\x1b" not in terminal.output
