"""Each game on the whole screen or in lines of text, whichever the terminal and the user allow."""

import os
import sys
from collections.abc import Callable
from contextlib import closing
from itertools import chain
from typing import Any

import click

from diamondmine.client.screens.wire.access import Access
from diamondmine.client.screens.wire.feed import Feed
from diamondmine.commandline.command import print_json, warn
from diamondmine.protocol.errors import MineError

# How long lines of text wait for a server that has dropped the connection. A screen waits for ever.
_PATIENCE_SECONDS = 15
_NO_CURSES = "This Python has no curses, so here are lines of text. For a screen, " + (
    "pip install windows-curses, or use the browser: mine-client play --web"
    if sys.platform == "win32"
    else "use the browser: mine-client play --web"
)


def has_screen(plain: bool) -> bool:
    if plain or not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        import curses
    except ImportError:
        warn(_NO_CURSES)
        return False
    if sys.platform == "win32":
        return True
    try:
        curses.setupterm(os.environ.get("TERM") or "dumb")
    except curses.error:
        return False
    return curses.tigetstr("cup") is not None


def watch_on_screen(feed: Feed, start: bool = False, hosted: bool = False) -> None:
    """Afterwards the result, if there is one, stays in the terminal."""
    from diamondmine.client.screens.hunt.screen import HuntWatchScreen
    from diamondmine.client.screens.mine.hosted import HostedScreen
    from diamondmine.client.screens.mine.live import LiveScreen
    from diamondmine.client.screens.mine.words import account
    from diamondmine.client.screens.parts.terminal import show

    if feed.view["game"] != "mine":
        show(HuntWatchScreen(feed))
        return
    show(screen := HostedScreen(feed) if hosted else LiveScreen(feed, start))
    if screen.feed.lost and feed.access.private:
        raise MineError("the private server has died")
    if not screen.feed.barred and (result := screen.view["result"]):
        click.echo("\n".join(account(result, screen.view.get("totals", ()))))


def watch_in_lines(feed: Feed, as_json: bool = False) -> None:
    """Until the match has a result."""
    hear = _commentary(feed.view["game"], (lambda _: None) if as_json else click.echo)
    with closing(feed):
        offline = False
        for _ in chain([None], feed.changes(_PATIENCE_SECONDS)):
            hear(feed.view)
            if feed.view["result"]:
                break
            if feed.ended:
                raise MineError(feed.trouble)
            if feed.trouble or offline:
                warn(feed.status or "Connected again.")
            offline = bool(feed.trouble)
    if as_json:
        print_json(feed.view["result"])


def hunt(access: Access, plain: bool, caves: str | None, **settings: Any) -> None:
    from diamondmine.client.screens.wire.hunt_seat import HuntSeat

    with closing(HuntSeat(access, caves, warn, **settings)) as hunt_seat:
        if has_screen(plain):
            from diamondmine.client.screens.hunt.hunter import HunterScreen
            from diamondmine.client.screens.parts.terminal import show

            show(HunterScreen(hunt_seat))
        else:
            from diamondmine.client.screens.hunt.lines import play_by_lines

            play_by_lines(hunt_seat)


def _commentary(game: str, say: Callable[[str], None]) -> Callable[[Any], None]:
    if game == "mine":
        from diamondmine.client.screens.mine.lines import MineCommentary

        return MineCommentary(say).hear
    from diamondmine.client.screens.hunt.lines import HuntCommentary

    return HuntCommentary(say).hear
