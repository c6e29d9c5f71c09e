"""Hand-ins that change: versions, mends, the teacher's say, and what each run tells of it."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from diamondmine.arena.hand_ins.versions import VERSIONS, Versions, open_versions
from diamondmine.arena.reports.feedback import feedback_pages
from diamondmine.arena.reports.remarks import remarks
from diamondmine.system.workers import Workers
from tests.arena.arena_support import invoke
from tests.arena.contest.holding import hold_file
from tests.arena.marking.seam import digger, hand_in, marks, part, put, set_assignment
from tests.support import GOLDEN

OPEN = "sandbox = false\n"


def add_to_the_file(folder, text):
    (folder / "contest.toml").write_text((folder / "contest.toml").read_text() + text)


def run(folder):
    told = json.loads(invoke("contest", folder / "contest.toml", "-j", 1, "--json").stdout)
    return [tuple(change.values()) for change in told["changed"]]


def stored(folder):
    """Every row of the results, and every recording, account and version."""
    with closing(sqlite3.connect(folder / "contest-results" / "results.sqlite")) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = {
            (name, row) for (name,) in tables for row in database.execute(f"SELECT * FROM {name}")
        }
    files = [*folder.glob("contest-results/games/*/*"), *folder.glob(f"{VERSIONS}/*.zip")]
    return rows | {(path, path.read_bytes()) for path in files}


def test_each_run_ends_with_the_marks_that_changed_and_takes_nothing_away(tmp_path):
    set_assignment(folder := tmp_path / "week", OPEN + part())
    hand_in(folder, Bo=digger(4), Cy=digger(1) | {"miner.py": "def"})
    assert run(folder) == []
    before = stored(folder)
    put(folder / "cy", digger(1))
    hand_in(folder, Bo=digger(2), Di=digger(5))
    assert run(folder) == [
        ("Bo", 80, 40, "version 2 counts, which was handed in"),
        ("Cy", None, 20, "version 2 counts, your mend"),
        ("Di", None, 100, "it had not been marked"),
    ]
    set_assignment(folder, OPEN + part(goal="mined = [0, 4]"))
    add_to_the_file(folder, "adjust = -5")
    assert run(folder) == [
        ("Bo", 40, 50, "the part Dig was edited"),
        ("Cy", 20, 25, "the part Dig was edited"),
        ("Di", 100, 95, "the part Dig was edited; adjust was changed"),
    ]
    add_to_the_file(folder, "\nmark = 55")
    told = invoke("contest", folder / "contest.toml", "-j", 1).stdout.splitlines()
    assert told[-2:] == [
        "1 mark has changed since the last run:",
        "  Di  95  ->  55  mark was changed",
    ]
    assert before < stored(folder)


def test_the_list_opens_with_missing_marks_and_zeros_and_passes_nothing_over(tmp_path):
    file = set_assignment(folder := tmp_path / "week", OPEN + part())
    broken = digger(1) | {"miner.py": "def"}
    hand_in(folder, Al=digger(5) | {"v2/bot.toml": ""}, Bo=digger(0, then="1 / 0"), Cy=broken)
    add_to_the_file(folder, "adjust = 5\n")
    hand_in(folder, Di=broken)
    add_to_the_file(folder, 'mark = 55\n[entrants.house]\nstrategy = "crew"\nbuild = ["make"]\n')
    report, _ = hold_file(file, tmp_path / "results")
    told = [*remarks(report)]
    assert told[0].startswith("Cy has no mark. Its source has a mistake: SyntaxError")
    assert told[1].startswith("Bo got 0 for Dig, by a fault. It crashed")
    for words in (
        "Al: v2 holds a second bot",
        "Cy: its adjust of +5 is not used, as it has no mark",
        "Di: its mark is your 55, in place of no mark",
        "house: crew is built in, so its directory and build are not used",
    ):
        assert any(remark.startswith(words) for remark in told[2:]), words
    assert marks(report)["Di"] == 55
    assert b"55 out of 100" in dict(feedback_pages(report, False))["di.html"]


def test_partners_share_a_folder_and_each_has_a_mark_and_a_page(tmp_path):
    file = set_assignment(folder := tmp_path / "week", OPEN + part())
    hand_in(folder, Al=digger(4))
    add_to_the_file(folder, '[entrants.Bo]\nid = "7"\ndirectory = "al"\nadjust = -10\n')
    assert hand_in(folder, Al=digger(5)).entrants[0]["name"] == "Al"
    report, _ = hold_file(file, tmp_path / "results")
    assert marks(report) == {"Al": 100, "Bo": 90}
    assert [standing.plays_like for standing in report.standings] == [None, None]
    pages = dict(feedback_pages(report, False, for_the_site=True))
    assert [*pages] == ["Al_65_assignsubmission_file/feedback.html", "bo.html"]
    assert b"90 out of 100" in pages["bo.html"]


def test_versions_of_the_first_format_are_read(tmp_path):
    shutil.copytree(GOLDEN / "versions-1", tmp_path / VERSIONS)
    with open_versions(tmp_path) as versions:
        first, mend = versions.history("ann")
        assert (first.origin, first.late, mend.origin) == ("handed in", True, "folder")
        assert (first.files()["a.py",], mend.files()["a.py",]) == (b"1\n", b"2\n")


class Killed(BaseException):
    pass


class Mortal(Workers):
    """It is killed after so many jobs."""

    def __init__(self, jobs):
        self.left = jobs

    def do(self, work, jobs, lost):
        for done in super().do(work, jobs, lost):
            self.left -= 1
            if self.left < 0:
                raise Killed
            yield done


def killed_at(owner, method, calls):
    """Lets so many calls of this method through, and is killed at the next."""
    real, left = getattr(owner, method), [*range(calls)]

    def call(*arguments):
        if not left:
            raise Killed
        left.pop()
        return real(*arguments)

    return patch.object(owner, method, call)


WHO, DIAMONDS = st.sampled_from(["Al", "Bo"]), st.integers(0, 5)
MOMENTS = [(Path, "rename", 0), (Path, "rename", 1), *((Versions, "add_stored", n) for n in (0, 1))]
STEPS = st.one_of(
    st.tuples(st.just("collect"), WHO, DIAMONDS, st.sampled_from([None, *MOMENTS])),
    st.tuples(st.just("mend"), WHO, DIAMONDS),
    st.tuples(st.just("edit"), st.sampled_from(["latest", "best"]), st.integers(1, 2), WHO),
    st.tuples(st.just("mark"), st.sampled_from([0, 1, 2, 99])),
)


@settings(max_examples=10)
@given(st.lists(STEPS, min_size=4, max_size=9))
@example(
    [
        *(("collect", "Al", 4, None), ("mark", 99), ("mend", "Al", 5), ("collect", "Al", 1, None)),
        *(("mark", 1), ("edit", "best", 2, "Al"), ("mark", 2), ("collect", "Al", 2, MOMENTS[1])),
    ]
)
def test_any_course_of_events_ends_with_the_marks_of_one_fresh_run(steps):
    with TemporaryDirectory() as name:
        file = set_assignment(folder := Path(name, "week"), OPEN + part())
        hand_in(folder, Al=digger(0), Bo=digger(0))
        # What each version mines, by entrant. A mend is one once a command has seen it.
        versions, mends, keep = {"Al": [0], "Bo": [0]}, {}, "latest"
        for number, (step, *details) in enumerate([*steps, ("mark", 99)]):
            if step == "collect":
                who, diamonds, moment = details
                files = digger(diamonds, first=f"# {number}")
                if moment:
                    with suppress(Killed), killed_at(*moment):
                        hand_in(folder, **{who: files})
                    hold_file(file, Path(name, "results"))
                    for seen in [*mends]:
                        versions[seen].append(mends.pop(seen))
                hand_in(folder, **{who: files})
                versions[who] += [mends.pop(who), diamonds] if who in mends else [diamonds]
            elif step == "mend":
                who, mends[who] = details
                put(folder / who.lower(), digger(mends[who]))
            elif step == "edit":
                keep, seeds, limit = details
                top = f'{OPEN}keep = "{keep}"\nmemory_mb = {100 if limit == "Al" else 200}\n'
                set_assignment(folder, top + part(seeds=range(seeds)))
            else:
                with suppress(Killed):
                    report, _ = hold_file(file, Path(name, "results"), workers=Mortal(*details))
                for seen in [*mends]:
                    versions[seen].append(mends.pop(seen))
        fresh, _ = hold_file(file, Path(name, "fresh"))
    counted = {who: max(own) if keep == "best" else own[-1] for who, own in versions.items()}
    assert marks(report) == marks(fresh) == {who: 20 * count for who, count in counted.items()}
