"""A loopback port that carries one bot process's connections to a server, and listens in."""

import socket
import threading
from contextlib import suppress

from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.faults import Stage
from diamondmine.arena.play.hosted.hosting import HOST
from diamondmine.arena.play.hosted.progress import Progress, Waits
from diamondmine.arena.play.hosted.seat_only import SeatOnly
from diamondmine.arena.play.hosted.uplink import KeptSeat, Uplink
from diamondmine.client.connection import Disconnected
from diamondmine.client.seat import Server
from diamondmine.protocol import DEFAULT_PORT


class Relay:
    def __init__(self, server: Server, waits: Waits, seat_only: SeatOnly | None = None) -> None:
        """With `seat_only` it serves a bot in a sandbox, which is to be given the `door`."""
        self._server = server
        self._waits = waits
        self._seat_only = seat_only
        self._closed = False
        self._seats: dict[str, KeptSeat] = {}
        self._uplinks: list[Uplink] = []
        self.door: socket.socket | None = None
        if seat_only:
            # It is our end of the door, until the socket that listens inside has come through.
            self._listener, self.door = socket.socketpair()
            self.port: int = DEFAULT_PORT
        else:
            self._listener = socket.create_server((HOST, 0))
            self.port = self._listener.getsockname()[1]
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
        with suppress(OSError):
            if self.door:
                self.door.close()
                self._listener.shutdown(socket.SHUT_RDWR)
            else:
                # Only a connection wakes `accept` on every system.
                socket.create_connection((HOST, self.port), 1).close()
        self._listener.close()
        for uplink in self._uplinks:
            uplink.stop()

    def _answer_door(self) -> bool:
        """Returns whether the socket that listens inside the sandbox came through it."""
        with self._listener as ours:
            numbers = socket.recv_fds(ours, 1, 1)[1]
        if not numbers:
            return False
        self._listener = socket.socket(fileno=numbers[0])
        if self._closed:
            self._listener.close()
        return True

    def _accept(self) -> None:
        with suppress(OSError):
            if self.door and not self._answer_door():
                return
            while True:
                bot = self._listener.accept()[0]
                if self._seat_only and len(self.connections) >= self._seat_only.connections:
                    bot.close()
                    continue
                progress = Progress(self._waits)
                uplink = Uplink(bot, self._server, self._seats, progress, self._seat_only)
                self._uplinks.append(uplink)
                if self._closed:
                    bot.close()
                    return
                with suppress(OSError):
                    bot.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                self.connections.append(progress)
                threading.Thread(target=uplink.run, daemon=True).start()
