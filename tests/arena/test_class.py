"""docs/class.md, followed as it is written."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack

from diamondmine.client.connection import Connection
from tests.arena.arena_support import arena
from tests.support import ROOT, command, eventually, running_server

PAGE = ROOT / "docs" / "class.md"
TEXT = PAGE.read_text()


def test_the_sample_table_is_what_the_example_prints(tmp_path):
    """UPDATE_DOCS=1 rewrites it."""
    words = shlex.split(re.search(r"mine-arena (contest examples/.*)", TEXT)[1])
    words[1] = ROOT / words[1]
    printed = arena(*words, "--results", "contest-results", cwd=tmp_path).stdout
    shown = re.search(r"```text\n(.*?)```", TEXT, re.DOTALL)[1]
    if os.environ.get("UPDATE_DOCS"):
        PAGE.write_text(TEXT.replace(shown, shown := printed))
    assert printed == shown
    pages = sorted(path.name for path in (tmp_path / "pages").iterdir())
    assert pages == ["hasty.html", "lefty.html", "starter.html"]
    (tmp_path / "pages" / "lefty.html").write_text("with my comments")
    again = arena(*words, "--results", "contest-results", cwd=tmp_path)
    assert again.returncode == 2 and "lefty.html already exists" in again.stderr


def test_the_final_has_three_rounds_of_six_teams(tmp_path):
    serving, bots = re.findall(r"```sh\n(.*?)```", TEXT, re.DOTALL)
    starter, house = (line.strip() for line in bots.strip().splitlines())
    teams = ["Ash", "Birch", "Cedar", "Damson", "Elm"]
    with ExitStack() as stack:
        server = stack.enter_context(running_server(*shlex.split(serving)[1:], cwd=tmp_path))
        lines = [starter.replace("NAME", team) for team in teams for _ in range(2)] + [house]
        swaps = {"=HOST": "=127.0.0.1", " HOST": " 127.0.0.1", "9000": str(server.port)}
        swaps |= {"python3": f"{sys.executable} -S", "mine-client": command("mine-client")}
        processes = []
        for line in lines:
            words = shlex.split(re.sub("|".join(swaps), lambda found: swaps[found[0]], line))
            options = {"cwd": ROOT / "examples", "stdout": subprocess.DEVNULL}
            processes.append(stack.enter_context(subprocess.Popen(["env", *words], **options)))
            stack.callback(processes[-1].kill)
        link = stack.enter_context(Connection("127.0.0.1", server.port))

        def owner(op, **fields):
            return link.request(op, match="main", token=server.token, **fields)

        # The room's pace would take six minutes.
        owner("configure", pace_ms=0, minutes=0.5, turn_timeout_ms=0)
        eventually(lambda: sum(m["ready"] for m in owner("snapshot")["view"]["miners"]) == 12, 120)
        mined = dict.fromkeys([*teams, "house"], 0)
        for _ in range(3):
            owner("start")
            for team in eventually(lambda: owner("snapshot")["view"]["result"], 120)["teams"]:
                mined[team["team"]] += team["mined"]
            for op in ("snapshot", "recording"):
                assert link.exchange({"op": op, "match": "main"})["error"] == "forbidden"
        totals = owner("snapshot")["view"]["totals"]
        assert {team["team"]: team["mined"] for team in totals} == mined and any(mined.values())
        assert [process.wait(60) for process in processes] == [0] * len(lines)
    recordings = sorted((tmp_path / "final").iterdir())
    assert len(recordings) == 3 and arena("verify", recordings[-1]).returncode == 0
