import io
import random
import re
import shutil
import tarfile
import zipfile

import pytest

from diamondmine.arena.collect.collecting import collect
from diamondmine.arena.collect.record import RECORD, read_students
from diamondmine.arena.contest.histories import take_stock
from diamondmine.arena.contest.plan import read_plan
from diamondmine.arena.hand_ins.folders import is_described
from diamondmine.arena.hand_ins.starters import LANGUAGES, folder_files, starter
from diamondmine.arena.hand_ins.versions import open_versions
from diamondmine.arena.play.bots import read_bot_file
from diamondmine.protocol.errors import BadInput
from tests.arena.collect.downloads import SITES, moodle, zipped
from tests.support import GOLDEN

MINER = starter("python").read_text()
IDS = {"moodle": "{}", "canvas": "{}", "blackboard": "u_{}", "classroom": "user-{}"}


@pytest.fixture
def take(tmp_path):
    def take(files, as_folder=False):
        source = tmp_path / "download.zip"
        source.write_bytes(zipped(files))
        if as_folder:
            shutil.unpack_archive(source, source := tmp_path / "download")
        return collect(source, tmp_path / "out", 2**20)

    return take


def entrants(tmp_path):
    return {e.name: e for e in read_plan(tmp_path / "out" / "contest.toml", print).entrants}


@pytest.mark.parametrize("as_folder", [False, True])
@pytest.mark.parametrize("described", [False, True])
@pytest.mark.parametrize("site", SITES)
def test_each_site_and_language(take, tmp_path, site, described, as_folder):
    download = {}
    for number, language in enumerate(LANGUAGES, 11):
        files = folder_files(language, "mine")
        files = files if described else {starter(language).name: files[starter(language).name]}
        download |= SITES[site](f"Zoë {language}", number, files)
    found = take(download, as_folder)
    wanted = {IDS[site].format(number): name for number, name in enumerate(LANGUAGES, 11)}
    assert {e["id"]: e["language"] for e in found.entrants} == wanted and not found.unclear
    for entrant in entrants(tmp_path).values():
        source = starter(wanted[entrant.id])
        assert (entrant.directory / source.name).read_text() == source.read_text()
        file = read_bot_file(entrant.directory)
        assert source.name in file.command + file.build
        assert is_described((entrant.directory / "bot.toml").read_bytes()) is described
        assert site not in ("moodle", "blackboard") or entrant.name == f"Zoë {wanted[entrant.id]}"


def test_namesakes_long_names_and_names_that_are_not_text_for_toml(take, tmp_path):
    names = ["Ann Lee", "ann lee", "李雷", 'a"]b #', "Wolfe" * 20, "Wolfe" * 20 + "x", "Zoe\u0308"]
    download = {}
    for number, name in enumerate(names):
        download |= moodle(name, number, {"miner.py": f"# {number}", "x" * 300 + ".txt": ""})
    assert not take(download).unclear
    found = entrants(tmp_path)
    assert {"Ann Lee (0)", "ann lee (1)", "李雷", 'a"]b #', "Zoë"} < found.keys()
    assert all((e.directory / "miner.py").read_text() == f"# {e.id}" for e in found.values())
    assert len(found) == len(names)


def test_lone_blackboard_files_whose_usernames_end_alike_stay_apart(take, tmp_path):
    for user in ("ann_lee", "bob_lee"):
        found = take({f"Week 5_{user}_attempt_2026-03-01-12-00-00_miner.py": f"# {user}"})
        assert "username is not clear" in str(found.unclear)
    kept = {(e.directory / "miner.py").read_text() for e in entrants(tmp_path).values()}
    assert kept == {"# ann_lee", "# bob_lee"}


JAVA = "package a.b;\npublic class Miner { public static void main(String[] x) {} }"
STRATEGY = "from diamondmine.client import Strategy\nclass Mine(Strategy): pass"


@pytest.mark.parametrize(
    ("files", "starts"),
    [
        ({"run.py": "import net", "net.py": "MINE_PORT", "test_run.py": "import run"}, "run.py"),
        ({"src/miner.py": MINER, "plot.py": "", "web/chart.js": ""}, "src/miner.py"),
        ({"src/Miner (2).java": JAVA, "src/Map.java": "class Map {}"}, "a.b.Miner"),
        ({"a.js": "require('./b')", "b.js": "", "node_modules/x/index.js": ""}, "a.js"),
        ({"main.py": "print('Hi, PyCharm')", "miner.py": MINER}, "miner.py"),
        ({"main.py": "import net", "net.py": MINER, "try.py": "MINE_PORT"}, "main.py"),
        ({"miner.py": MINER, "screens.zip": "", "env/lib/site-packages/x.py": MINER}, "miner.py"),
        ({"-x.py": ""}, "./-x.py"),
        ({"me.py": STRATEGY}, "me.py:Mine"),
        ({"BOT.toml.txt": 'command = ["./go"]', "go": "#!/bin/sh"}, "./go"),
    ],
)
def test_the_entry_file_is_worked_out(take, tmp_path, files, starts):
    take(moodle("Ann", 1, files))
    ann = read_bot_file(tmp_path / "out" / "ann")
    assert starts in (*ann.command, ann.strategy)


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"report.pdf": "%PDF"}, "it has report.pdf, but no Python"),
        ({"Program.cs": "", "plot.py": ""}, "it has Program.cs"),
        ({"src.jar": zipped({"A.java": ""})}, "a jar needs a Main-Class"),
        ({"bot.7z": "7z"}, "bot.7z is a 7z, which cannot be unpacked"),
        ({"bot.toml": "command = python3"}, "text needs quotes"),
        ({"a/bot.toml": "", "b/bot.toml": ""}, "it has a/bot.toml and b/bot.toml"),
        ({"big.zip": zipped({"zeros": bytes(2**21)})}, "more than 1 MiB"),
        ({"many.zip": zipped(dict.fromkeys(map(str, range(5001)), ""))}, "5,000 files"),
        ({"cut.zip": zipped({"a.py": MINER})[:200]}, "cut.zip cannot be read"),
        ({"a": "", "a/b.py": ""}, "cannot be written"),
    ],
)
def test_what_is_unclear_is_told_and_costs_nobody_else(take, tmp_path, files, why):
    found = take(moodle("Ann", 1, files) | moodle("Bob", 2, {"a.py": ""}) | {"notes.txt": ""})
    assert [one["name"] for one in found.unclear] == ["Ann", "notes.txt"]
    assert why in found.unclear[0]["why"] and [*entrants(tmp_path)] == ["Ann", "Bob"]


def test_nothing_is_written_outside_and_no_link_is_followed(take, tmp_path):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        for member in (link, tarfile.TarInfo("link/in"), tarfile.TarInfo("../../../../up")):
            archive.addfile(member)
    names = ["../../../a", f"{tmp_path}/b", "..\\..\\c", "C:/d", "miner.py"]
    assert take(moodle("Ann", 1, dict.fromkeys(names, "") | {"t.tgz": data.getvalue()})).entrants
    assert {path.name for path in tmp_path.iterdir()} == {"download.zip", "out"}
    (tmp_path / "secret").write_text("marks")
    (tmp_path / "repos" / "bob").mkdir(parents=True)
    (tmp_path / "repos" / "cy").mkdir()
    (tmp_path / "repos" / "bob" / "a.py").symlink_to(tmp_path / "secret")
    found = collect(tmp_path / "repos", tmp_path / "out", 2**20)
    assert "marks" not in (tmp_path / "out" / "bob" / "a.py").read_text()
    assert [one["name"] for one in found.unclear] == ["bob", "cy"]
    assert found.unclear[0]["why"] == "a.py is a link, which was not followed"


def test_a_later_download_replaces_only_the_folders_of_new_hand_ins(take, tmp_path):
    first = {"miner.py": "import a, b, gone", "a.py": "1", "b.py": "1", "gone.py": ""}
    others = moodle("Bob", 2, {"x.py": ""}) | moodle("Cy", 3, {"x.py": "", "y.py": ""})
    take(moodle("Ann", 1, first) | others)
    out = tmp_path / "out"
    text = (out / "contest.toml").read_text().replace("miners = 1", "miners = 2 # mine")
    (out / "contest.toml").write_text(
        re.sub(r'.entrants."Bob".\n.*\n.*', "", text).replace('"Ann"', "Annie")
    )
    for name in ("a.py", "b.py"):
        (out / "ann" / name).write_text("the teacher's")
    (out / "cy" / "bot.toml").write_text('command = ["python3", "y.py"]')
    second = {"miner.py": "import a, b  # better", "a.py": "1", "b.py": "2"}
    found = take(moodle("Ann", 1, second) | others | moodle("Di", 4, {"x.py": ""}))
    assert [*entrants(tmp_path)] == ["Annie", "Cy", "Di"] == [e["name"] for e in found.entrants]
    assert [(one["name"], one["why"][:17]) for one in found.unclear] == [
        ("Annie", "its new hand-in r"),
        ("Bob", "it was taken out "),
    ]
    kept = {path.name: path.read_text() for path in (out / "ann").glob("*.py*")}
    assert kept == second and read_bot_file(out / "cy").command == ("python3", "y.py")
    with open_versions(out) as versions:
        history = [(one.origin, one.files()["b.py",]) for one in versions.history("ann")]
    assert history == [("handed in", b"1"), ("folder", b"the teacher's"), ("handed in", b"2")]
    assert "miners = 2 # mine" in (out / "contest.toml").read_text()


def test_the_record_of_version_1_is_read(take, tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(GOLDEN / "collected-1.json", tmp_path / "out" / RECORD)
    (found,) = take(moodle("Ann Married", 1, {"a.py": ""})).entrants
    assert (found["name"], found["directory"]) == ("Ann Lee", "ann-lee")


def test_hunters_make_a_contest_of_hunts(take, tmp_path):
    take(moodle("Ann", 1, {"hunter.py": starter("python", "wumpus").read_text()}))
    assert read_plan(tmp_path / "out" / "contest.toml", print).has_hunts
    assert max(read_plan(tmp_path / "out" / "contest.toml", print).settings.seeds) > 10**6


def test_a_name_in_utf_8_that_the_zip_does_not_declare(tmp_path):
    data = zipped(moodle("ZoXX", 1, {"a.py": ""})).replace(b"ZoXX", "Zoë".encode())
    assert not zipfile.ZipFile(io.BytesIO(data)).infolist()[0].flag_bits & 0x800
    (tmp_path / "d.zip").write_bytes(data)
    assert collect(tmp_path / "d.zip", tmp_path / "out", 2**20).entrants[0]["name"] == "Zoë"


def test_a_download_that_is_none(tmp_path):
    (tmp_path / "cut.zip").write_bytes(zipped({"a": "b"})[:-9])
    for source, told in (
        ("cut.zip", "not a whole zip"),
        ("lost", "No such file"),
        ("out", "itself"),
    ):
        with pytest.raises(BadInput, match=told):
            collect(tmp_path / source, tmp_path / "out", 2**20)


def test_one_late_students_folder_is_not_taken_for_the_class(take):
    late = [
        {"cdoe/mybot/a.py": ""},
        {"eve/mybot/a.py": ""},
        {"dfox/a.py": "import b", "dfox/b.py": ""},
    ]
    late += [{"week/van-dyke/a.py": "", "week/van-houten/a.py": ""}, {"download/gil/a.py": ""}]
    ids = [entrant["id"] for files in late for entrant in take(files).entrants]
    assert ids == ["cdoe", "eve", "dfox", "van-dyke", "van-houten", "gil"]


@pytest.mark.parametrize("source", ["Miner.py", "miner (1).py"])
def test_a_bot_that_worked_at_home_works_here(take, tmp_path, source):
    files = {
        "bot.toml": 'command = ["python3", "miner.py"]',
        source: "",
        "go": "#!/bin/sh\r\nx\r\n",
    }
    assert not take(moodle("Ann", 1, files | {"w.zip": zipped({"w": ""}), "a.o": "\0"})).unclear
    ann = tmp_path / "out" / "ann"
    assert (ann / "miner.py").exists() and zipfile.is_zipfile(ann / "w.zip")
    assert (ann / "a.o").stat().st_mtime < (ann / "miner.py").stat().st_mtime


def test_an_included_source_is_not_compiled_twice(take, tmp_path):
    take(moodle("Ann", 1, {"m.c": '#include "u.c"\nint main() {}', "u.c": "", "v.c": ""}))
    assert [word for word in read_bot_file(tmp_path / "out/ann").build if ".c" in word] == [
        "m.c",
        "v.c",
    ]


def test_a_doubt_about_which_version_is_meant_is_told(take, tmp_path):
    backup = {f"old/{name}": text for name, text in folder_files("python", "mine").items()}
    assert (
        "outside the folder"
        in take(moodle("Ann", 1, backup | {"miner.py": MINER})).unclear[0]["why"]
    )
    start = "Bots_bob_attempt_2026-03-0"
    found = take({f"{start}1-09-00-00_a.py": "", f"{start}2-09-00-00_essay.pdf": ""})
    assert found.entrants and "last attempt has no program" in found.unclear[0]["why"]
    for text in "121":
        found = take(moodle("Cy", 3, {"a.py": text}))
    assert "earlier" in found.unclear[0]["why"] and (tmp_path / "out/cy/a.py").read_text() == "2"


def test_a_hand_in_with_a_bot_toml_is_not_altered(take, tmp_path):
    files = {
        "bot.toml": b'command = ["java", "Miner"]',
        "Miner.java": b"/*\npublic class Walker {}\n*/\npublic class Miner {}",
        "Other.java": b"public class Misnamed {}",
        "go": b"#!/bin/sh\r\n",
        "lib.zip": zipped({"a.py": ""}),
    }
    take(moodle("Ann", 1, files))
    assert {path.name: path.read_bytes() for path in (tmp_path / "out/ann").iterdir()} == files


def test_a_comment_does_not_choose_the_game(take, tmp_path):
    take(moodle("Ann", 1, {"miner.py": f'# "toss" a coin at tunnels\n{MINER}'}))
    assert not read_plan(tmp_path / "out" / "contest.toml", print).has_hunts


def test_what_is_left_out_and_the_archive_itself_do_not_count_against_the_limits(take):
    weights = {"a.py": "", "w.bin": random.Random(1).randbytes(700_000)}
    folders = {f"d{n}/{end}": "" for n in range(2600) for end in ("", "x")} | {"a.py": ""}
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name in ("a.py", *(f".venv/{n}.py" for n in range(5100))):
            archive.addfile(tarfile.TarInfo(name))
    found = take({"a.zip": zipped(weights), "b.zip": zipped(folders), "c.tgz": data.getvalue()})
    assert len(found.entrants) == 3 and not found.unclear


SPACE = "10{}-7 - {} - Sep {}, 2026 {}/a.py"
BOARD = "W5_{}_attempt_2026-03-0{}-12-00-00"
NOTES = "Nom: {}\nFichiers:\n\tNom initial: bøt.py\n\tNom du fichier: {}\n"
ROOM = "cs-maze_submissions_2026_03_01_T_12_00_00/{}"
SCOPE = """
submission_9:
  :submitters: [{":name": Ann Lee, ":sid": 7}, {":name": Bo Ek, ":sid": '08'}]
  :created_at: 2026-03-01 12:00:00.5 Z
"""


@pytest.mark.parametrize(
    ("download", "students"),
    [
        (
            {"lee_ann12_question_7_901_a.py": "1", "ek_bo13_question_7_902_a.py": "2"},
            [("ek_bo", "13", None, {"a.py": "2"}), ("lee_ann", "12", None, {"a.py": "1"})],
        ),
        (
            {"LATE_anon_aB3xZ_901_a.py": "1", "LATE_anon_aB3xZ_902_b.py": "2"},
            [("anon_aB3xZ", "aB3xZ", "late", {"a.py": "1", "b.py": "2"})],
        ),
        (
            {"al_2026_11_12.py": "1", "al_2026_11_13.py": "2", "bo_2026_11_12.py": "3"},
            [
                ("al", "al", "2026-11-13", {"al_2026_11_13.py": "2"}),
                ("bo", "bo", "2026-11-12", {"bo_2026_11_12.py": "3"}),
            ],
        ),
        (
            {"al_5_1_x/a.py": "1", "bo_5_1_x/a.py": "2"},
            [
                ("al_5_1_x", "al_5_1_x", None, {"a.py": "1"}),
                ("bo_5_1_x", "bo_5_1_x", None, {"a.py": "2"}),
            ],
        ),
        (
            {
                SPACE.format(1, "Ann Lee", 9, "1159 AM"): "1",
                SPACE.format(1, "Ann Lee", 9, "101 PM"): "2",
            },
            [("Ann Lee", "101", "2026-09-09 13:01:00", {"a.py": "2"})],
        ),
        (
            {ROOM.format("cs-maze-al/a.py"): "1", ROOM.format("scores.csv"): ""},
            [("al", "al", None, {"a.py": "1"})],
        ),
        (
            {"export/submission_9/a.py": "1", "export/submission_metadata.yml": SCOPE},
            [("Ann Lee & Bo Ek", "08+7", "2026-03-01 12:00:00 group", {"a.py": "1"})],
        ),
        (
            {f"{BOARD.format('al', 1)}_{name}": "1" for name in ("a.py", "b.py")}
            | {f"{BOARD.format('al', 2)}_b.py": "2"},
            [("al", "al", "2026-03-02 12:00:00", {"a.py": "1", "b.py": "2"})],
        ),
        (
            {f"{BOARD.format('al', 1)}_old.py": "1", "3f1c.py": "2"}
            | {f"{BOARD.format('al', 2)}.txt": NOTES.format("Ann Lee (al)", "3f1c.py")},
            [("Ann Lee", "al", "2026-03-02 12:00:00", {"bøt.py": "2"})],
        ),
        (
            {"Red_7_assignsubmission_file/a.py": "1", "Rest_assignsubmission_file/a.py": "2"},
            [("Red", "group 7", "group", {"a.py": "1"}), ("Rest", "Rest", "group", {"a.py": "2"})],
        ),
    ],
    ids=[
        "quiz",
        "anonymous",
        "dated",
        "numbered",
        "brightspace",
        "classroom-50",
        "gradescope",
        "part",
        "renamed",
        "groups",
    ],
)
def test_no_student_is_merged_or_split(take, tmp_path, download, students):
    def told(one):
        marks = [one["handed_in"], *(mark for mark in ("late", "group") if one[mark])]
        files = {p.name: p.read_text() for p in (tmp_path / "out" / one["directory"]).glob("*.py")}
        return one["name"], one["id"], " ".join(filter(None, marks)) or None, files

    assert [*map(told, take(download).entrants)] == students


@pytest.mark.parametrize("version", [2, 3])
def test_a_later_record_is_read(tmp_path, version):
    shutil.copy(GOLDEN / f"collected-{version}.json", tmp_path / RECORD)
    ann, bo = read_students(tmp_path).values()
    assert (ann.receipt.late, ann.receipt.feedback) == (True, "ann_LATE_12_901_feedback.html")
    assert "7z" in bo.problem


def test_a_hand_in_that_cannot_be_unpacked_is_not_marked_by_the_one_before(take, tmp_path):
    def problem():
        plan = read_plan(tmp_path / "out" / "contest.toml", print)
        return take_stock(plan, tmp_path / "results")["ann"][-1].problem

    take({"ann.py": MINER})
    (tmp_path / "out" / "ann" / "ann.py").write_text("# a mend of the first")
    take({"ann.7z": "7z"})
    assert "cannot be unpacked" in problem()
    (tmp_path / "out" / "ann" / "ann.py").write_text("# as the teacher unpacked it")
    assert problem() is None


def test_an_empty_folder_of_a_hand_in_is_kept(take, tmp_path):
    take(moodle("Ann", 1, {"a.py": "", "build/": "", "src/": "", "src/b.py": ""}))
    with open_versions(tmp_path / "out") as versions:
        names = {*versions.history("ann")[0].files()}
    assert names == {("a.py",), ("bot.toml",), ("build", ".empty"), ("src", "b.py")}
    assert not [*(tmp_path / "out" / "ann" / "build").iterdir()]


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ({"v2/bot.toml": 'command = ["x"]', "v2/miner.py": ""}, "v2 holds a second bot"),
        ({"final/miner.py": MINER}, "final/miner.py may be a second bot"),
        ({"better.py": MINER}, "better.py may be a second bot"),
        ({"final.zip": zipped({"miner.py": MINER})}, "final.zip was not unpacked"),
        ({"lib/net.py": MINER, "miner.py": "import lib.net", "README.md": "MINE_PORT"}, None),
    ],
)
def test_what_will_not_be_run_is_told(take, more, told):
    files = {"bot.toml": 'command = ["python3", "miner.py"]', "miner.py": MINER} | more
    doubts = [one["why"] for one in take(moodle("Ann", 1, files)).unclear]
    assert [told in doubt for doubt in doubts] == ([True] if told else [])


def test_one_whom_the_second_release_did_not_enter_has_a_row(tmp_path):
    (tmp_path / "out").mkdir()
    student = '"7": {"name": "Ann", "directory": "ann", "entered": false}'
    (tmp_path / "out" / RECORD).write_text(f'{{"version": 1, "students": {{{student}}}}}')
    (tmp_path / "out" / "contest.toml").write_text('mazes = ["warren"]')
    assert entrants(tmp_path)["Ann"].id == "7"
    assert '[entrants."Ann"]' in (tmp_path / "out" / "contest.toml").read_text()
    # Once entered, it can be taken out like any other.
    (tmp_path / "out" / "contest.toml").write_text(
        'mazes = ["warren"]\nentrants.crew.strategy = "crew"'
    )
    assert [*entrants(tmp_path)] == ["crew"]


def test_the_time_of_a_hand_in_decides_which_stays(take, tmp_path):
    kept = []
    for day, text in ((5, "A"), (1, "old"), (6, "B"), (7, "A")):
        take({SPACE.format(1, "Ann", day, "900 AM"): text})
        kept.append((tmp_path / "out" / "ann" / "a.py").read_text())
    assert kept == ["A", "A", "B", "A"]


@pytest.mark.parametrize(
    "later",
    [
        {"a.py": "", "essay.pdf": ""},
        {"essay.zip": zipped({"a.pdf": ""})},
        {"bot.toml": 'command = ["x"]'},
    ],
)
def test_a_later_attempt_that_is_not_the_whole_bot_loses_none_of_it(take, tmp_path, later):
    start = "1-7 - Ann - {}, 2026 900 AM/{}"
    download = {start.format("Sept 30", name): "" for name in ("a.py", "b.py")}
    take(download | {start.format("Oct 1", name): data for name, data in later.items()})
    assert {"a.py", "b.py"} <= {path.name for path in (tmp_path / "out" / "ann").iterdir()}
    assert entrants(tmp_path)["Ann"].doubts


def test_sections_hold_students(take):
    found = take(dict.fromkeys(("section-a/ann/a.py", "section-a/bo.py", "section-b/ann/a.py"), ""))
    assert [one["name"] for one in found.entrants] == ["a ann", "a bo", "b ann"]


def test_autolabs_attempts_are_one_students_and_the_highest_number_counts(take, tmp_path):
    download = {f"a_lee@example.org_{n}_miner.py": f"{MINER}# {n}" for n in (9, 10, 2)}
    ann, bo = take(download | {"bo@example.org_1_miner.py": MINER}).entrants
    assert (ann["id"], bo["id"]) == ("a_lee@example.org", "bo@example.org")
    assert (tmp_path / "out" / ann["directory"] / "miner.py").read_text().endswith("# 10")
