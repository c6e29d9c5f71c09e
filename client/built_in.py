"""The process in which a server runs one match's built-in miners. Its orders come on stdin."""

import json
import sys
from math import inf

from diamondmine.client.bots.catalog import built_in
from diamondmine.client.rounds import Rounds
from diamondmine.client.seat import Seat, Server
from diamondmine.client.threads import Gang
from diamondmine.protocol.errors import Refusal
from diamondmine.system.children import end_with_parent, give_way


def main() -> None:
    end_with_parent()
    orders = json.loads(sys.stdin.buffer.read())
    server = Server(orders["host"], orders["port"], orders["password"])
    seats = []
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
