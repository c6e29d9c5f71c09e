"""Kept bots over real sockets and processes."""

import json

from diamondmine.client.connection import Connection
from tests.arena.arena_support import arena, need_a_sandbox
from tests.arena.marking.seam import put, set_assignment
from tests.server.classroom.harness import PUBLIC, zip_of
from tests.server.ladder.harness import BRIEF, write_settings
from tests.support import eventually, running_server

PASSWORD = "chalk-dust"
COMMAND = 'command = ["python3", "-S", "bot.py"]\n'
BOT = """
import json, os, socket
told = {name[5:].lower(): value for name, value in os.environ.items() if name[:5] == "MINE_"}
line = socket.create_connection((told["host"], int(told["port"]))).makefile("rw")
def ask(op, **fields):
    print(json.dumps({"op": op, **fields}), file=line, flush=True)
    return json.loads(line.readline())
ask("hello", protocol=1)
ask("join", match=told["match"], key=told["key"])
ask("ready")
"""
PLAYS = 'while "x" in ask("wait"): pass\n'
# Its author reads what it saw in the account of its crash.
LOOKS = """
print("told:", *sorted(told))
print("enrol:", ask("enrol", name="Extra")["error"])
print("folders:", *(os.path.exists(path) for path in {folders}))
print("networks:", *(name for _, name in socket.if_nameindex()))
print("written before:", os.path.exists("note"))
open("note", "w")
raise SystemExit(3)
"""


def test_kept_bots_play_in_the_sandbox_with_nobody_there(tmp_path):
    need_a_sandbox()
    term, ladder = tmp_path / "term", tmp_path / "ladder"
    set_assignment(term / "week", PUBLIC)
    write_settings(ladder, **BRIEF, fill_seconds=0, grace_seconds=0, join_seconds=120)
    put(tmp_path / "bot", {"bot.toml": COMMAND, "bot.py": BOT + PLAYS})
    looks = LOOKS.format(folders=[str(term), str(ladder)])
    options = "--miners", "0", "--class", term, "--ladder", ladder, "--locked"
    with (
        running_server(*options, "--password", PASSWORD) as server,
        Connection("127.0.0.1", server.port, PASSWORD) as link,
    ):
        sheet = b"name,id\nAnn Lee,1\nBob Ek,2\nCy Oh,3\n"
        students = link.request("roster", token=server.token, sheet=sheet)["students"]
        ann, bob, cy = (student["key"] for student in students)

        def run(command, key, *words):
            return arena(command, server.address, "--password", PASSWORD, "--key", key, *words)

        def kept(key):
            return link.request("keep", key=key)["kept"]

        link.request("keep", key=bob, zip=zip_of({"bot.toml": COMMAND, "bot.py": BOT + looks}))
        link.request("keep", key=cy, zip=zip_of({"bot.toml": COMMAND + 'build = ["false"]'}))
        assert "Your name on the board is Mole." in run("ladder", ann, "--name", "Mole").stdout
        words = "--bot", tmp_path / "bot", "--ladder", "--assignment", "week", "--no-wait", "--json"
        told = json.loads(run("hand-in", ann, *words).stdout)
        assert (told["version"], told["kept"]["version"]) == (1, 1)

        eventually(lambda: kept(ann)["heats"] and kept(bob)["state"] == "resting", 240)
        assert kept(ann)["why"] is None
        assert "You have no bot" in run("ladder", ann, "--unkeep").stdout
        assert link.request("entrant", name="Mole")["standing"]["heats"]
        assert kept(cy)["state"] == "resting" and "Its build failed" in kept(cy)["why"]
        account = run("ladder", bob)
    assert account.returncode == 1
    for line in (
        "crashed with exit status 3",
        "told: host key match miners port team\n",
        "enrol: forbidden\n",
        "folders: False False\n",
        "networks: lo\n",
        "written before: False\n",
    ):
        assert line in account.stdout
    assert PASSWORD not in account.stdout
