"""The commands and links that bring others to a match."""

import re
import shlex
from ipaddress import ip_address
from urllib.parse import quote, urlsplit

from diamondmine.client.screens.wire.feed import Feed
from diamondmine.commandline.addresses import page_link


def invitation(feed: Feed) -> list[str]:
    """Each secret is filled in only for whoever has it already."""
    address, match, settings = _address(feed), feed.match, feed.view["settings"]
    in_teams = any(map(settings.get, ("final", "fair_play", "team_size")))
    # A room sees a projector, and may lack what was typed into it.
    is_projector = feed.token and not feed.owner
    password = feed.hello.get("password") and (
        "PASSWORD" if is_projector else feed.access.server.password
    )
    is_final = settings.get("final", False)
    joining = _flags(
        match=match,
        team=in_teams and "YOUR-TEAM",
        key=settings.get("keyed") and (feed.secrets.get("key") or "KEY"),
        password=password,
        miners=is_final and settings.get("team_size", 0) > 1 and str(settings.get("team_size")),
        # More than any final has, so that the bots stay.
        rounds=is_final and "99",
    )
    watching = _flags(watch=match, token=settings["sealed"] and "TOKEN", password=password)
    lines = [
        f"Terminal\tmine-client connect {address} {watching}",
        f"Browser\t{page_link(address)}#match={match}",
        f"Bots\tmine-client bot {address} {joining}",
        "",
        "Bots join while the match is waiting.",
    ]
    if settings["sealed"]:
        lines.append("It is sealed, so watching takes a token.")
    if _is_own_machine(feed) and not (feed.hello.get("address") or feed.hello.get("public_url")):
        lines.append("This server is for this machine alone. mine-server serves a network.")
    return lines


def owners_tokens(feed: Feed) -> list[str]:
    link = f"{page_link(_address(feed))}#match={feed.match}&token="
    return [
        "This token controls the match, from any terminal or browser:",
        str(feed.token),
        "",
        "This link only shows it, even when it is sealed. It is for a projector:",
        link + quote(feed.secrets["watch_token"]),
    ]


def _address(feed: Feed) -> str:
    """One that brought us from elsewhere will bring others."""
    on_lan = _is_own_machine(feed) and feed.hello.get("address")
    return str(feed.hello.get("public_url") or on_lan or feed.access.address)


def _is_own_machine(feed: Feed) -> bool:
    host = urlsplit(page_link(feed.access.address)).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.lower() == "localhost"


def _flags(**values: object) -> str:
    return " ".join(f"--{name} {_quoted(str(value))}" for name, value in values.items() if value)


def _quoted(word: str) -> str:
    """Double quotes suit every shell, unless it would look inside them."""
    if re.fullmatch(r"[\w.:/+-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`\\!%]', word) else f'"{word}"'
