"""docs/teacher.md and docs/student.md, followed as they are written."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lxml import html

from diamondmine.client.connection import Connection
from tests.arena.arena_support import arena, need_a_sandbox
from tests.arena.collect.downloads import zipped
from tests.manual import DOCS, blocks
from tests.support import GOLDEN, ROOT, command, eventually, running_server

TEACHER = (DOCS / "teacher.md").read_text()
WITH_A_SERVER, WITHOUT, FINAL = re.split("## Without a server|## A live final", TEACHER)
TEXT = (DOCS / "reference" / "marking.md").read_text()
SHEET = """\
Identifier,"Full name","Email address",Grade,"Maximum Grade"
"Participant 11","Ann Lee",ann@example.org,{},100.00
"Participant 12","Bo Ek",bo@example.org,{},100.00
"Participant 13","Cy Oh",cy@example.org,{},100.00
"Participant 14","Di Fu",di@example.org,,100.00
"""
ONE_PART = """\
[[marks]]
name = "Out"
points = 70
skill = "corridor"
"""


def follow(lines, folder):
    """Types lines into a shell, and returns what they print."""
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    # A ladder's key is kept here.
    env["XDG_DATA_HOME"] = str(folder / "data")
    options = {"cwd": folder, "env": env, "text": True, "stderr": subprocess.STDOUT}
    return subprocess.check_output(["sh", "-ec", lines], **options)


def test_a_student_gets_from_a_starter_to_a_hand_in_and_a_heat(tmp_path):
    """test_compare.py follows the step that is left out, which takes longest."""
    need_a_sandbox()
    page = (DOCS / "student.md").read_text()
    steps = "".join(block for block in blocks(page, "sh") if "mine-arena compare" not in block)
    shutil.copytree(GOLDEN / "hand-out-2", tmp_path / "hand-out")
    (tmp_path / "term" / "week-5").mkdir(parents=True)
    (tmp_path / "term" / "week-5" / "contest.toml").write_text(ONE_PART)
    (tmp_path / "roster.csv").write_text("name,id\nAnn Lee,1\n")
    (tmp_path / "practice").mkdir()
    (tmp_path / "practice" / "ladder.toml").write_text("fill_seconds = 0")
    password = "--password", "pickaxe"
    options = "--miners", "0", "--class", "term", "--ladder", "practice", *password
    with running_server(*options, cwd=tmp_path) as server:
        enrolling = "class", server.address, "--token", server.token, "--roster", "roster.csv"
        (ann,) = json.loads(arena(*enrolling, "--json", *password, cwd=tmp_path).stdout)["students"]
        steps = re.sub(r"\bHOST(:9000)?", server.address, steps).replace("KEY", ann["key"])
        told = follow(steps, tmp_path)
        board = json.loads(
            arena("ladder", server.address, "--standings", "--json", *password).stdout
        )
    assert "The server has it" in told and "The public parts: 70 out of 70." in told
    # The bot that she left may have played too.
    (heats,) = (one["heats"] for one in board["standings"] if one["name"] == "Ann")
    assert heats >= told.count("<- you") == 2
    assert told.count("Version 1 of your bot is on the ladder") == 2


def test_an_assignment_on_a_server_from_roster_to_gradebook(tmp_path):
    need_a_sandbox()
    setting, serving, enrolling, _, handing_in, *marking = blocks(WITH_A_SERVER, "sh")
    follow(setting, tmp_path)
    file = tmp_path / "term1" / "week-5" / "contest.toml"
    hidden_part, deadline = blocks(WITH_A_SERVER, "toml")
    # Both hand in two days late, and Ann's extension covered one of them.
    now = datetime.now(UTC)
    deadline = re.sub(r"2030\S+", f"{now - timedelta(hours=30):%FT%TZ}", deadline)
    marking = re.sub(r"2030\S+", f"{now - timedelta(hours=1):%FT%TZ}", "".join(marking))
    # The next test hands out and plays the whole worked assignment, which takes long.
    file.write_text(f"minutes = 1\n{deadline}{ONE_PART}{hidden_part}")
    arena("new", "python", tmp_path / "hand-out" / "starter")
    (tmp_path / "grades.csv").write_text(SHEET.format("", "", ""))
    with running_server(*shlex.split(serving)[1:], token=None, cwd=tmp_path) as server:

        def type_in(lines):
            return follow(lines.replace("localhost", server.address), tmp_path)

        type_in(enrolling)
        rows = csv.DictReader((tmp_path / "keys.csv").read_text("utf-8-sig").splitlines())
        keys = {row["name"]: row["key"] for row in rows}
        handing_in = "".join(handing_in.replace("KEY", keys[it]) for it in ("Ann Lee", "Bo Ek"))
        told = type_in(f"export MINE_PASSWORD=pickaxe\n{handing_in}{marking}")

    sheet = (tmp_path / "grades-marked.csv").read_text()
    ann, bo = (row.split(",")[3] for row in sheet.splitlines()[1:3])
    assert sheet == SHEET.format(ann, bo, "")
    assert told.count("The public parts: 70 out of 70.") == 2
    assert float(ann) >= 60 and round(float(ann) - float(bo), 2) == 10 + 5


def test_the_worked_assignment_without_a_server_from_hand_out_to_gradebook(tmp_path):
    need_a_sandbox()
    setting, _, _, handing_out, *_ = blocks(WITH_A_SERVER, "sh")
    packing, marking = blocks(WITHOUT, "sh")
    at_home = follow(f"{setting}{handing_out}cp -r hand-out/starter mybot\n{packing}", tmp_path)
    hand_ins = {
        "Ann Lee_11": ("hand-in.zip", (tmp_path / "hand-in.zip").read_bytes()),
        "Bo Ek_12": ("bot.py", (ROOT / "examples" / "mapping_miner.py").read_bytes()),
        "Cy Oh_13": ("bot.toml", 'strategy = "crew"'),
        "Di Fu_14": ("essay.pdf", "%PDF"),
    }
    download = {f"{who}_assignsubmission_file/{file}": it for who, (file, it) in hand_ins.items()}
    (tmp_path / "submissions.zip").write_bytes(zipped(download))
    (tmp_path / "grades.csv").write_text(SHEET.format("", "", ""))
    told = follow(marking, tmp_path)

    sheet = (tmp_path / "grades-marked.csv").read_text()
    starter, mapper, borrower = marks = [row.split(",")[3] for row in sheet.splitlines()[1:4]]
    assert sheet == SHEET.format(*marks) and "Di Fu has no mark" in told
    assert 20 <= float(starter) < float(mapper) and not borrower
    assert "Cy Oh has no mark. It uses a built-in player" in told
    pages = zipfile.ZipFile(tmp_path / "feedback.zip")
    assert pages.namelist() == [f"{who}_assignsubmission_file/feedback.html" for who in hand_ins]
    page = html.fromstring(pages.read(pages.namelist()[0]))
    points = [heading[1].text.strip("✓ ") for heading in page.xpath("//h3")]
    assert points[:5] == re.findall(r"(?m)^ +([\d.]+ of \d+)  ", at_home)


def test_the_example_contest_ranks_its_entrants(tmp_path):
    need_a_sandbox()
    words = shlex.split(re.search(r"mine-arena (contest examples/.*)", TEXT)[1])
    words[1] = ROOT / words[1]
    printed = arena(*words, "--results", "contest-results", cwd=tmp_path).stdout
    assert re.search(r"^ +5  hasty +0 ", printed, re.MULTILINE) and "Could rank" in printed
    pages = sorted(path.name for path in (tmp_path / "pages").iterdir())
    assert pages == ["hasty.html", "lefty.html", "starter.html"]
    (tmp_path / "pages" / "lefty.html").write_text("with my comments")
    again = arena(*words, "--results", "contest-results", cwd=tmp_path)
    assert again.returncode == 2 and "lefty.html already exists" in again.stderr


def test_the_final_has_three_rounds_of_six_teams(tmp_path):
    serving, bots = blocks(FINAL, "sh")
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
        mined = dict.fromkeys([*teams, "crew"], 0)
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
