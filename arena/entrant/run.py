"""Plays heat after heat on a ladder, through pauses and restarts of its server."""

import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import cast

import click

from diamondmine.arena.entrant.connecting import connect_to_ladder
from diamondmine.arena.entrant.heat import play_heat
from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Enclosure
from diamondmine.client.connection import Connection, Disconnected
from diamondmine.client.link import checked
from diamondmine.client.seat import Server
from diamondmine.commandline.command import warn
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.ladder import Call, RatedHeat
from diamondmine.protocol.replies import Message

RESTART_SECONDS = 600
_RETRY_SECONDS = 1
_NEWS_SECONDS = 5
_MOST_UNRATED = 5
_USUAL_WAIT_SECONDS = 22
_LONG_WAIT = "Still waiting. A bot that missed its last heats sits out for up to two minutes."


@dataclass(frozen=True)
class Played:
    """`heat` is None if the bot failed before the start."""

    entrant: int
    team: str
    heat: RatedHeat | None
    faults: list[Fault]


class LadderRun:
    def __init__(
        self, bot: Bot, server: Server, key: str, enclosure: Enclosure | None = None
    ) -> None:
        """Without an `enclosure`, the bot has its user's own rights."""
        self._bot = bot
        self._enclosure = enclosure or Enclosure()
        self._server = server
        self._key = key
        self._told: str | None = None

    def heats(self) -> Iterator[Played]:
        """Without end. A heat that the server did not rate is played again."""
        unrated = 0
        while unrated < _MOST_UNRATED:
            call, reply, faults = self._play()
            heat = reply["heat"] if reply and reply["ok"] else None
            if heat and all(place["entrant"] != call["entrant"] for place in heat["places"]):
                heat = None
            if heat or faults:
                unrated, self._told = 0, None
                yield Played(call["entrant"], call["team"], heat, faults)
            else:
                unrated += 1
                cause = (reply or {}).get("message", "It began without this bot.")
                warn(f"That heat does not count. {cause}")
                time.sleep(_RETRY_SECONDS)
        raise MineError(f"{unrated} heats in a row were not rated; tell the server's owner")

    def _play(self) -> tuple[Call, Message | None, list[Fault]]:
        call, reply = None, None
        faults: list[Fault] = []
        # With it, a wait whose link drops keeps its place.
        resume = secrets.token_hex(8)
        while True:
            try:
                with self._connect() as connection, ExitStack() as later:
                    if call is None:
                        call = self._queue(connection, resume)
                        if sys.stderr.isatty():
                            # The heat's places are printed over it.
                            click.echo("Playing...\r", nl=False, err=True)
                        self._line = connection
                        self._ask_for_heat(call)
                        wait = partial(self._await, later, call)
                        reply, faults = play_heat(
                            self._bot, self._enclosure, self._server, call, wait
                        )
                    else:
                        reply = connection.exchange({"op": "heat", "match": call["match"]})
                        if reply.get("error") == "no_match":
                            reply["message"] = "The server went away while it was played."
                if not reply or reply.get("error") not in ("limit", "shutdown"):
                    return call, reply, faults
                self._tell(reply["message"])
            except Disconnected as error:
                self._tell(f"Waiting for the server to come back: {error}")
            except Refusal as refusal:
                if refusal.code != "shutdown":
                    raise
            time.sleep(_RETRY_SECONDS)

    def _queue(self, connection: Connection, resume: str) -> Call:
        connection.send({"op": "queue", "key": self._key, "resume": resume})
        patient_until = time.monotonic() + _USUAL_WAIT_SECONDS
        while (reply := connection.event(_NEWS_SECONDS)) is None:
            usual = "Waiting for a heat." if time.monotonic() < patient_until else _LONG_WAIT
            self._tell(self._notice() or usual)
        return cast(Call, checked(reply))

    def _await(self, later: ExitStack, call: Call, seconds: float) -> Message | None:
        """After a drop it asks again, and leaves the bot running: that may resume too."""
        try:
            return self._line.event(seconds)
        except Disconnected:
            instance = self._line.hello["instance"]
            self._line.close()
            self._line = later.enter_context(self._connect())
        if instance != self._line.hello["instance"]:
            raise Disconnected("it was restarted")
        self._ask_for_heat(call)
        return None

    def _ask_for_heat(self, call: Call) -> None:
        # The wait for the reply meets the same drop, and deals with it.
        with suppress(Disconnected):
            self._line.send({"op": "heat", "match": call["match"]})

    def _notice(self) -> str | None:
        """The board's, which says why no heat starts."""
        with suppress(MineError), connect_to_ladder(self._server) as aside:
            notice: str | None = aside.request("standings")["notice"]
            return notice
        return None

    def _connect(self) -> Connection:
        deadline = time.monotonic() + RESTART_SECONDS
        while True:
            try:
                return connect_to_ladder(self._server)
            except Disconnected as error:
                if time.monotonic() > deadline:
                    raise MineError(f"the server did not come back: {error}") from None
                self._tell(f"Waiting for the server to come back: {error}")
                time.sleep(_RETRY_SECONDS)

    def _tell(self, news: str) -> None:
        """The same news once, whatever its details."""
        if (kind := news.partition(":")[0]) != self._told:
            self._told = kind
            warn(news)
