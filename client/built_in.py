"""The process in which a server runs one match's built-in miners. Its orders come on stdin."""

import json
import os
import signal
import sys
import threading


def main() -> None:
    # Ctrl-C is for the server, which then ends us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_input, daemon=True).start()

    from diamondmine.client.bots.catalog import BUILT_IN
    from diamondmine.client.seat import Seat, Server
    from diamondmine.client.threads import Gang
    from diamondmine.protocol.errors import Refusal

    server = Server(orders["host"], orders["port"], orders["password"])
    seats = []
    for secret in orders["secrets"]:
        try:
            seats.append(Seat(server.connect, orders["match"], resume=secret))
        except Refusal as refusal:
            # That miner was kicked while we were starting.
            if refusal.code != "forbidden":
                raise
    # The threads inherit it: on a busy machine, remote players come first.
    if sys.platform != "win32":
        os.nice(10)
    Gang(BUILT_IN[orders["strategy"]], seats, patient=True).run()


def _end_with_input() -> None:
    while os.read(0, 4096):
        pass
    os._exit(0)


if __name__ == "__main__":
    main()
