"""The process in which a real server runs its house teams."""

from diamondmine.client.connection import Connection
from tests.server.ladder.harness import BRIEF, write_settings
from tests.server.test_cli import children
from tests.support import running_server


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
                seen.append(set(children(server)))
                while "x" in miner.exchange({"op": "wait"}):
                    pass
        assert link.request("heat", match=call["match"])["heat"]["heat"] == 3
    assert seen[1] == seen[2] and seen[0] <= seen[1]
