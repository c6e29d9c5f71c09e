"""The process in which a server runs built-in miners.

Each line of its input orders one crew. When a crew is done, a line of its output says why.
"""

import json
import sys
import threading
from math import inf

from diamondmine.client.bots.catalog import built_in
from diamondmine.client.rounds import Rounds
from diamondmine.client.seat import Seat, Server
from diamondmine.client.threads import Gang
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.system.children import end_with_parent, give_way

_reporting = threading.Lock()


def main() -> None:
    end_with_parent()
    for line in sys.stdin.buffer:
        threading.Thread(target=_play_and_report, args=[json.loads(line)], daemon=True).start()


def _play_and_report(orders: Message) -> None:
    seats: list[Seat] = []
    try:
        _play(orders, seats)
        cause = "its miners stopped"
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
    for seat in seats:
        seat.close()
    with _reporting:
        print(json.dumps([orders["crew"], cause]), flush=True)


def _play(orders: Message, seats: list[Seat]) -> None:
    """Adds each seat that it takes to `seats`. It ends once the server has taken them all away."""
    server = Server(orders["host"], orders["port"], orders["password"])
    for secret in orders["secrets"]:
        try:
            seats.append(Seat(server.connect, orders["match"], resume=secret))
        except Refusal as refusal:
            # That miner was kicked while we were starting.
            if refusal.code != "forbidden":
                raise
    # On a busy machine, remote players come first.
    give_way()
    Gang(built_in(orders["strategy"], orders["draw"]), seats, Rounds(inf)).run()


if __name__ == "__main__":
    main()
