"""The process in which a real server runs its house teams."""

import subprocess

from diamondmine.client.connection import Connection
from tests.server.ladder.harness import BRIEF, write_settings
from tests.support import running_server


def house_processes(server):
    """Leaves out the worker, which starts at some moment after the first heat."""
    command = ["pgrep", "--parent", str(server.pid), "--full", "diamondmine.client.built_in"]
    return subprocess.run(command, capture_output=True).stdout.split()


def test_heat_after_heat_starts_no_new_process(tmp_path):
    write_settings(tmp_path, **BRIEF, fill_seconds=0, join_seconds=120, recordings_mb=0)
    with (
        running_server("--miners", "0", "--ladder", tmp_path) as server,
        Connection("127.0.0.1", server.port) as link,
    ):
        key, seen = link.request("enrol", name="Ann")["key"], []
        for _ in range(3):
            call = link.request("queue", key=key)
            with Connection("127.0.0.1", server.port) as miner:
                miner.request("join", match=call["match"], key=call["key"])
                miner.request("ready")
                # A step is answered only once the house team has joined, so its process is up.
                miner.exchange({"op": "wait"})
                seen.append(house_processes(server))
                while "x" in miner.exchange({"op": "wait"}):
                    pass
        assert link.request("heat", match=call["match"])["heat"]["heat"] == 3
    assert len(seen[0]) == 1 and seen[0] == seen[1] == seen[2]
