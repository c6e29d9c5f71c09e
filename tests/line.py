"""A line to a server on loopback, which can be slow, cut or stalled, as a proxy can."""

import socket
import threading
import time
from contextlib import contextmanager, suppress


class Line:
    def __init__(self, port, delay=0):
        self._port = port
        self._delay = delay
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._ends = []
        self._stalled = set()
        self._is_cut = False
        self.port = self._listener.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self.refused = 0
        # How many pieces it has been given, in both directions, and the one that it is to lose.
        self.pieces = 0
        self.cut_at = None

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._ends.append(self._listener)
        self.hang_up()

    @contextmanager
    def cut(self):
        self._is_cut = True
        self.hang_up()
        yield
        self._is_cut = False

    def stall(self):
        """The open connections stay open and carry nothing. New ones work."""
        self._stalled.update(self._ends)

    def hang_up(self):
        ends, self._ends = self._ends, []
        for end in ends:
            with end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if self._is_cut:
                    self.refused += 1
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._port))
                for end in near, far:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    self._ends.append(end)
                for way in (near, far, 0), (far, near, self._delay):
                    threading.Thread(target=self._carry, args=way, daemon=True).start()

    def _carry(self, source, sink, delay):
        with suppress(OSError):
            while (data := source.recv(65536)) and source not in self._stalled:
                self.pieces += 1
                if self.pieces == self.cut_at:
                    return self.hang_up()
                time.sleep(delay)
                sink.sendall(data)
            if source not in self._stalled:
                sink.shutdown(socket.SHUT_WR)
