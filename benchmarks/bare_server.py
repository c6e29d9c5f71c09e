"""The baseline: a Twisted server that only decodes a frame and answers with a percept's worth.

`watch` with `bytes` makes it write a frame of that size twenty times a second, as to a spectator.
"""

import socket

import msgpack
from twisted.internet import reactor
from twisted.internet.protocol import Factory
from twisted.internet.task import LoopingCall
from twisted.protocols.basic import Int32StringReceiver

PERCEPT = {"ok": True, "x": 3, "y": 1, "facing": "east", "ms_left": 299_900, "step_delay_ms": 100}
PERCEPT |= {"diamonds": 0, "hammer": None, "chisel": None}
galleries: dict[str, list["Bare"]] = {}


class Bare(Int32StringReceiver):
    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)

    def stringReceived(self, string: bytes) -> None:
        request = msgpack.unpackb(string)
        if request["op"] == "watch":
            if request["match"] not in galleries:
                watchers = galleries[request["match"]] = []
                frame = bytes(request["bytes"])
                LoopingCall(show, watchers, frame).start(1 / 20, now=False)
            galleries[request["match"]].append(self)
        self.sendString(msgpack.packb(PERCEPT))


def show(watchers: list[Bare], body: bytes) -> None:
    frame = len(body).to_bytes(4) + body
    for watcher in watchers:
        watcher.transport.write(frame)


def main() -> None:
    port = reactor.listenTCP(0, Factory.forProtocol(Bare), socket.SOMAXCONN, "127.0.0.1")
    print(f"Listening on 127.0.0.1:{port.getHost().port}", flush=True)
    reactor.run()


if __name__ == "__main__":
    main()
