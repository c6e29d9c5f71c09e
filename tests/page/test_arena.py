"""The page of `mine-arena run --web`, whose server ends when the page has gone."""

import json
import os
import re
import subprocess
from types import SimpleNamespace

from playwright.sync_api import expect
from twisted.internet.task import Clock

from diamondmine.arena.play.hosted.spectator import Spectator
from diamondmine.mazes import load_maze
from diamondmine.server.matches.lobby import Lobby
from diamondmine.server.matches.mine.match import MineMatch
from diamondmine.server.matches.mine.settings import MineSettings
from tests.server.wire import accept
from tests.support import command

HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def test_quit_says_farewell_and_brings_the_result(visit):
    words = command("mine-arena"), "run", "--web", "--json", "--miners", "1", "--minutes", "0.01"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, env=os.environ | {"BROWSER": "true"}, **pipes) as run:
        try:
            address, fragment = re.search(r"//(.+)/#(.+)", run.stderr.readline()).groups()
            tab = visit(fragment, SimpleNamespace(address=address))
            tab.button("Replay").click()
            expect(tab.page.get_by_label("Position")).to_be_visible()
            tab.page.go_back()
            tab.button("Quit").click()
            assert json.loads(run.communicate(timeout=60)[0])["reason"] == "time"
        finally:
            run.kill()
    expect(tab.page.get_by_role("heading", name="You have left the arena")).to_be_visible()
    for part in tab.page.get_by_text("Offline"), tab.page.get_by_role("navigation"):
        expect(part).to_be_hidden()


def test_a_page_has_not_left_while_it_is_connected_or_loading(monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda link: None)
    lobby, ports = Lobby(Clock()), []
    match = MineMatch(lobby.facilities, "arena", "Arena", None, MineSettings(load_maze(None)))
    spectator = Spectator(SimpleNamespace(lobby=lobby, open=ports.append), match, "web")

    def has_left_after(seconds):
        assert not spectator.has_left
        lobby.clock.advance(seconds)
        return spectator.has_left

    page = accept(*ports, HANDSHAKE)
    assert not has_left_after(30)
    accept(*ports, b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").connectionLost()
    page.connectionLost()
    assert not has_left_after(30)
    page = accept(*ports, HANDSHAKE)
    assert not has_left_after(30)
    page.connectionLost()
    assert has_left_after(4)
