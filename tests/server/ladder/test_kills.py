"""A real server that is killed while it rates."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

from diamondmine.client.connection import Connection, Disconnected
from tests.server.ladder.harness import BRIEF, write_settings
from tests.support import eventually, running_server

KILLS = 3


def play_until_killed(port, key, ended):
    with suppress(Disconnected), Connection("127.0.0.1", port) as wire:
        for _ in range(1000):
            call = wire.request("queue", key=key)
            wire.request("join", match=call["match"], key=call["key"])
            wire.request("ready")
            while wire.exchange({"op": "wait"})["ok"]:
                pass
            wire.request("result", match=call["match"])
            ended.append(call["match"])
            wire.request("leave")


def test_no_heat_whose_result_was_told_is_lost_or_rated_twice(tmp_path):
    write_settings(tmp_path, **BRIEF | {"fill_seconds": 60})
    options = "--miners", "0", "--log-level", "error", "--ladder", str(tmp_path)
    chance, keys, ended = Random(1), [], []
    for _ in range(KILLS):
        with ThreadPoolExecutor() as pool, running_server(*options) as server:
            with Connection("127.0.0.1", server.port) as wire:
                keys = keys or [wire.request("enrol", name=name)["key"] for name in "ab"]
            before = len(ended)
            players = [pool.submit(play_until_killed, server.port, key, ended) for key in keys]
            eventually(lambda before=before: len(ended) > before)
            time.sleep(chance.random() / 5)
            server.kill()
        for player in players:
            player.result()
    with running_server(*options) as server, Connection("127.0.0.1", server.port) as wire:
        board = wire.request("standings")
        heats = [wire.request("heat", heat=n + 1)["heat"] for n in range(board["rated"])]
        matches = Counter(heat["match"] for heat in heats)
        assert set(ended) <= set(matches) and set(matches.values()) == {1}
        assert {one["heats"] for one in board["standings"] if not one["house"]} == {len(heats)}
        assert all(wire.request("recording", match=match)["recording"] for match in matches)
