"""`lti.toml`, which says which course on which site a class belongs to."""

from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from diamondmine.system.toml_files import open_toml

LTI = "lti.toml"

_ADDRESSES = "auth_url", "token_url", "keys_url"


class _File(msgspec.Struct):
    issuer: str
    # Some sites' ids are numbers, which people type without quotes.
    client_id: str | int
    deployment_id: str | int
    auth_url: str
    token_url: str
    keys_url: str
    context_id: str | int = ""
    token_audience: str = ""


@dataclass(frozen=True)
class Settings:
    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    keys_url: str
    # While either is empty, every launch is refused, on a page that shows what to write.
    deployment_id: str
    context_id: str
    token_audience: str


def read_settings(folder: Path) -> Settings:
    """Reads the file in a class's folder. Raises BadInput."""
    toml = open_toml(folder / LTI)
    given = msgspec.structs.asdict(toml.table(_File))
    fields = {name: str(value).strip() for name, value in given.items()}
    for name in ("issuer", "client_id"):
        if not fields[name]:
            raise toml.mistake(f"{name} is empty; copy it from the site", [name])
    for name in _ADDRESSES:
        if not is_secure(fields[name]):
            cause = f"{name} must begin with https://; plain HTTP is only for this machine"
            raise toml.mistake(cause, [name])
    fields["token_audience"] = fields["token_audience"] or fields["token_url"]
    return Settings(**fields)


def is_secure(address: str) -> bool:
    """Whether this is a web address that nobody on the network can listen to."""
    with suppress(ValueError):
        url = urlsplit(address)
        if not (url.hostname and url.port != 0 and address.isascii() and address.isprintable()):
            return False
        if url.scheme == "http":
            return url.hostname == "localhost" or ip_address(url.hostname).is_loopback
        return url.scheme == "https"
    return False


def what_is_missing(public_url: str | None) -> str | None:
    """Returns what a server lacks to be a site's tool, if anything."""
    if not (public_url and is_secure(public_url)):
        return "a --public-url that begins with https://"
    if not (find_spec("jwt") and find_spec("cryptography")):
        return "the lti extra: pip install 'diamond-mine[lti]'"
    return None
