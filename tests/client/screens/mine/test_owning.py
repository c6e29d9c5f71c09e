"""An owner keeps control, no slip costs a game, and the screen tells the truth."""

import shlex
from contextlib import ExitStack

import pytest

from diamondmine.client import Connection
from diamondmine.client.screens.lobby import LobbyScreen
from diamondmine.client.screens.mine.invitation import invitation
from diamondmine.client.screens.mine.live import LiveScreen
from diamondmine.client.screens.wire.access import Access, fetch_offer
from diamondmine.client.screens.wire.feed import Feed
from diamondmine.client.seat import Server
from tests.client.screens.views import press, text_of
from tests.support import eventually, running_server

ENTER = "enter"


@pytest.fixture
def access(server):
    return Access(Server("127.0.0.1", server.port))


@pytest.fixture
def watch(access):
    with ExitStack() as stack:

        def watch(match, token=None):
            screen = LiveScreen(Feed(access, match, [token]))
            stack.callback(screen.leave)
            return screen

        yield watch


@pytest.fixture
def mine(server, ask):
    """Opens a mine with one bot in it, and gives the reply and the bot."""
    with Connection("127.0.0.1", server.port) as bot:

        def mine(**settings):
            opened = ask("create", game="mine", idle_ms=0, **settings)
            bot.request("join", match=opened["match"], key=settings.get("key"))
            return opened, bot

        yield mine


def sees(screen, *texts):
    def shown():
        screen.advance()
        text = text_of(screen)
        return all(words in " ".join(text.split()) for words in texts) and text

    return eventually(shown)


def test_fair_play_is_a_choice_that_asks_before_it_ends_a_game(mine, watch, ask):
    opened, _ = mine()
    screen = watch(opened["match"], opened["token"])
    press(screen, "g")
    sees(screen, "round 1 · fair play")
    press(screen, "s")
    sees(screen, "RUNNING")
    press(screen, "g", ENTER, "n", "b")
    sees(screen, "RUNNING", "draw their routes: on, from the next round")
    press(screen, "g", "y")
    assert "· fair play" not in sees(screen, "WAITING")
    assert ask("snapshot", match=opened["match"])["view"]["settings"]["draw_routes"]


def test_start_waits_for_a_value_and_the_buttons_show_the_next_rounds(mine, watch, ask):
    opened, bot = mine()
    screen = watch(opened["match"], opened["token"])
    press(screen, "n", *"9999", ENTER, "s")
    sees(screen, "Not started.")
    assert ask("snapshot", match=opened["match"])["view"]["state"] == "waiting"
    press(screen, "s")
    assert "Not started" not in sees(screen, "RUNNING")
    bot.request("leave")
    sees(screen, "OVER")
    press(screen, "d", "2", ENTER, "t", "7", ENTER)
    sees(screen, "OVER", "Duration 2 min", "Delay 7 ms")
    press(screen, "g")
    sees(screen, "takes the result away")


def test_start_tells_of_a_refused_value_though_another_was_changed_since(mine, watch):
    opened, _ = mine()
    screen = watch(opened["match"], opened["token"])
    press(screen, "n", *"9999", ENTER)
    sees(screen, "do not fit")
    press(screen, "d", "2", ENTER)
    sees(screen, "Duration 2 min")
    press(screen, "s")
    sees(screen, "Not started.", "WAITING")
    press(screen, "n", *"9999", ENTER, "n", "1", ENTER, "s")
    sees(screen, "RUNNING")


def test_a_locked_servers_lobby_has_no_openings_for_a_guest():
    with running_server("--locked", "--miners", "0", "--log-level", "error") as server:
        access = Access(Server("127.0.0.1", server.port))
        for token, off in (None, {"m", "w"}), (server.token, set()):
            with access.server.connect() as connection:
                lobby = LobbyScreen(access, fetch_offer(connection.request, [token]))
            lobby.leave()
            assert {button.key for button in lobby.buttons() if button.off} == off


def test_the_owner_is_told_when_a_seal_opens_and_a_guest_loses_the_maze(mine, watch, ask):
    opened, bot = mine()
    owner, guest = watch(opened["match"], opened["token"]), watch(opened["match"])
    sees(guest, "██")
    ask("configure", match=opened["match"], sealed=True)
    sees(owner, "sealed only until the round ends")
    press(guest, "r", "f", "m")
    assert "██" not in sees(guest, "This match is sealed.")
    ask("start", match=opened["match"])
    bot.request("leave")
    sees(owner, "anyone can see the maze")
    sees(guest, "OVER", "██")
    ask("stop", match=opened["match"])
    sees(guest, "This match is sealed.")
    press(guest, "o", *opened["watch_token"], ENTER)
    sees(guest, "WAITING", "██")


def test_a_guest_is_shown_the_token_and_loses_neither_a_mine_nor_a_race(access, ask):
    with access.server.connect() as connection:
        lobby = LobbyScreen(access, fetch_offer(connection.request, [None]))
    try:
        press(lobby, "m")
        sees(lobby, "Press s to start")
        (match, token), *_ = access.held.items()
        watch_token = ask("snapshot", match=match)["watch_token"]
        press(lobby, "j")
        sees(lobby, token, f"token={watch_token}")
        press(lobby, "q", "q")
        sees(lobby, f"{match} Diamond Mine")
        press(lobby, "end", "o", *watch_token, ENTER)
        sees(lobby, "watching")
        press(lobby, "q", ENTER)
        sees(lobby, "Press s to start")

        press(lobby, "q", "r", ENTER, ENTER)
        sees(lobby, "WALKING")
        press(lobby, "e")
        race = sees(lobby, "OVER")
        press(lobby, "q", "b")
        assert sees(lobby, "OVER") == race
    finally:
        lobby.leave()


def test_the_invitation_has_the_lans_address_and_only_the_secrets_that_one_has(mine, watch):
    opened, _ = mine(key="it's $5", fair_play=True)

    def command(token):
        feed = watch(opened["match"], token).feed
        feed.hello["address"] = "192.0.2.7:9000"
        return shlex.split(invitation(feed)[2].partition("\t")[2])

    usual = ["mine-client", "bot", "192.0.2.7:9000", "--match", opened["match"]]
    assert command(opened["token"]) == [*usual, "--team", "YOUR-TEAM", "--key", "it's $5"]
    assert command(opened["watch_token"])[-2:] == ["--key", "KEY"]


def test_connect_asks_for_the_password(client):
    with running_server("--miners", "0", "--password", "chalk", "--log-level", "error") as server:
        terminal = client("connect", server.address)
        terminal.expect("needs a password", "Password:")
        terminal.type("cheese\r")
        terminal.until(lambda: terminal.text.count("Password:") == 2)
        terminal.type("chalk\r")
        terminal.expect("GUEST", "main")
        assert terminal.finish("q") == 0
        assert b"chalk" not in terminal.output


def test_an_owner_follows_the_first_to_draw_once_and_cannot_rearrange_a_line_up(mine, watch, ask):
    opened, bot = mine()
    screen = watch(opened["match"], opened["token"])
    ask("start", match=opened["match"])
    bot.request("ready")
    bot.request("wait", draw={"cells": [[1, 1, "red"]]})
    sees(screen, "x red")
    press(screen, "esc")
    assert "x red" not in sees(screen, "'s drawing")

    screen.view["settings"]["lineup"] = True
    keys = {button.key for button in screen.buttons()}
    assert keys >= set("p.-+") and not keys & set("sxlndtagb")
