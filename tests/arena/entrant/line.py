"""A line to a server on loopback, which can be slow or cut."""

import socket
import threading
import time
from contextlib import contextmanager, suppress


class Line:
    def __init__(self, port, delay=0):
        self._port, self._delay = port, delay
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._ends, self._is_cut = [], False
        self.address, self.refused = f"127.0.0.1:{self._listener.getsockname()[1]}", 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._ends.append(self._listener)
        self._hang_up()

    @contextmanager
    def cut(self):
        self._is_cut = True
        self._hang_up()
        yield
        self._is_cut = False

    def _hang_up(self):
        while self._ends:
            with self._ends.pop() as end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if self._is_cut:
                    self.refused += 1
                    near.close()
                    continue
                self._ends += [near, far := socket.create_connection(("127.0.0.1", self._port))]
                for way in (near, far, 0), (far, near, self._delay):
                    threading.Thread(target=_carry, args=way, daemon=True).start()


def _carry(source, sink, delay):
    with suppress(OSError):
        while data := source.recv(65536):
            time.sleep(delay)
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
