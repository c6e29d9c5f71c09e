"""A loopback port that carries one bot process's connections to a server, and listens in."""

import socket
import threading
from contextlib import suppress

from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.faults import Stage
from diamondmine.arena.play.hosted.hosting import HOST
from diamondmine.arena.play.hosted.progress import Progress, Waits
from diamondmine.arena.play.hosted.uplink import KeptSeat, Uplink
from diamondmine.client.connection import Disconnected
from diamondmine.client.seat import Server


class Relay:
    def __init__(self, server: Server, waits: Waits) -> None:
        self._server = server
        self._waits = waits
        self._listener = socket.create_server((HOST, 0))
        self._closed = False
        self._seats: dict[str, KeptSeat] = {}
        self._uplinks: list[Uplink] = []
        self.port: int = self._listener.getsockname()[1]
        self.connections: list[Progress] = []
        threading.Thread(target=self._accept, daemon=True).start()

    @property
    def trouble(self) -> Disconnected | None:
        """Why a miner was cut off from the server, which is no fault of the bot's."""
        return next((uplink.trouble for uplink in self._uplinks if uplink.trouble), None)

    @property
    def suspect(self) -> Conversation | None:
        def signs_of_health(one: Progress) -> tuple[bool, ...]:
            talk = one.conversation
            return not talk.complaints, not one.joined, one.finished, talk.held is not None

        return min(self.connections, key=signs_of_health).conversation if self.connections else None

    @property
    def is_open(self) -> bool:
        return any(one.is_open for one in self.connections)

    @property
    def stage(self) -> Stage:
        # One that has resumed takes the place of the connection that had its seat.
        if began := {one.player: one for one in self.connections if one.began}.values():
            return "finished" if all(one.finished for one in began) else "playing"
        return "seated" if self.joined else "connected" if self.connections else "unconnected"

    @property
    def joined(self) -> list[bool]:
        return [one.ready for one in self.connections if one.joined]

    def close(self) -> None:
        self._closed = True
        # Only a connection wakes `accept` on every system.
        with suppress(OSError):
            socket.create_connection((HOST, self.port), 1).close()
        self._listener.close()
        for uplink in self._uplinks:
            uplink.stop()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                bot = self._listener.accept()[0]
                progress = Progress(self._waits)
                uplink = Uplink(bot, self._server, self._seats, progress)
                self._uplinks.append(uplink)
                if self._closed:
                    bot.close()
                    return
                with suppress(OSError):
                    bot.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                self.connections.append(progress)
                threading.Thread(target=uplink.run, daemon=True).start()
