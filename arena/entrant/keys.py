"""The entrants' keys that a user has, each in a file that only that user can read."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec
import platformdirs

from diamondmine.client.connection import Connection
from diamondmine.commandline.addresses import key_in
from diamondmine.commandline.command import warn
from diamondmine.protocol.errors import BadInput, MineError, Refusal
from diamondmine.protocol.ladder import folded_name


class _KeyFile(msgspec.Struct):
    version: Literal[1]
    name: str
    key: str


class Keyring:
    """Filed by the ladder's id, since a laptop's address changes from week to week."""

    def __init__(self, ladder: str) -> None:
        self._folder = platformdirs.user_data_path("diamond-mine") / "ladders" / _stem(ladder)

    def keys(self) -> dict[str, str]:
        """By name."""
        found = {}
        for path in sorted(self._folder.glob("*.json")):
            with suppress(OSError, msgspec.DecodeError):
                kept = msgspec.json.decode(path.read_bytes(), type=_KeyFile)
                found[kept.name] = kept.key
        return found

    def keep(self, name: str, key: str) -> Path:
        path = self._folder / f"{_stem(folded_name(name))}.json"
        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                file.write(msgspec.json.encode(_KeyFile(1, name, key)))
        except OSError as error:
            cure = f"note it, and give it with --key {key}"
            raise MineError(f"cannot keep the key in {path}: {error.strerror}; {cure}") from None
        return path


def key_to_play_with(
    connection: Connection, name: str | None, key: str | None, token: str | None
) -> str:
    """The one given, or the one kept for this name, or else a new entrant's.

    With a student's key, the name is the one that they choose for the board.
    """
    keyring = Keyring(connection.request("standings")["ladder"])
    if key := key_in(key or ""):
        holder = connection.request("entrant", key=key)["standing"]["name"]
        if name and _is_a_students(connection, key):
            # A student's key opens their hand-ins too, so a lab's computer must not keep it.
            connection.request("rename", key=key, to=name)
        elif name and folded_name(name) != folded_name(holder):
            raise BadInput(f"this key (--key or MINE_LADDER_KEY) is {holder}'s, not {name}'s")
        elif name:
            keyring.keep(holder, key)
        return key
    kept = keyring.keys()
    if name is None:
        if len(kept) > 1:
            kept = {
                n: k
                for n, k in kept.items()
                if connection.exchange({"op": "entrant", "key": k})["ok"]
            }
        if len(kept) != 1:
            choice = f": {' or '.join(kept)}" if kept else " to enrol under, or your --key"
            raise BadInput(f"give a --name{choice}")
        (name,) = kept
    has_dead_key = False
    # The server's owner may have renamed the entrant since, removed it, or replaced its key.
    for old_name, key in sorted(kept.items(), key=lambda k: folded_name(k[0]) != folded_name(name)):
        reply = connection.exchange({"op": "entrant", "key": key})
        names = (old_name, reply["standing"]["name"]) if reply["ok"] else ()
        if folded_name(name) in map(folded_name, names):
            return key
        has_dead_key |= not reply["ok"]
    if has_dead_key and connection.exchange({"op": "entrant", "name": name})["ok"]:
        raise BadInput(
            f"the key that is kept here no longer works. If you are {name}, the server's owner "
            "has replaced it: ask for the new one, and add --key once."
        )
    return _enrol(connection, keyring, name, token)


def _is_a_students(connection: Connection, key: str) -> bool:
    return bool(connection.exchange({"op": "keep", "key": key})["ok"])


def _enrol(connection: Connection, keyring: Keyring, name: str, token: str | None) -> str:
    try:
        enrolment = connection.request("enrol", name=name, token=token)
    except Refusal as refusal:
        if refusal.code != "name_taken":
            raise
        cure = "If it is yours, add --key; the server's owner can give you a new one."
        raise BadInput(f"{refusal} {cure}") from None
    path = keyring.keep(enrolment["name"], enrolment["key"])
    warn(f"Enrolled as {enrolment['name']}. Your key is kept in {path}")
    return str(enrolment["key"])


def _stem(text: str) -> str:
    """Any text as a name that every file system takes."""
    return sha256(text.encode(errors="replace")).hexdigest()[:16]
