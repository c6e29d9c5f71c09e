import zipfile

from tests.arena.arena_support import arena
from tests.arena.contest.test_versions import OPEN, add_to_the_file
from tests.arena.marking.seam import digger, hand_in, part, set_assignment

HEADINGS = "Identifier,Full name,Grade,Maximum grade\n"


def test_pages_agree_with_the_sheet_and_a_sheet_with_no_mark_fails(tmp_path):
    file = set_assignment(folder := tmp_path / "week", OPEN + part())
    hand_in(folder, Al=digger(5))
    add_to_the_file(folder, '[entrants."Bo (7)"]\nid = "7"\ndirectory = "al"\nadjust = -10\n')
    add_to_the_file(folder, '[entrants.Cy]\ndirectory = "al"\n')
    (tmp_path / "a.csv").write_text(f"{HEADINGS}Participant 65,Al,,15\nParticipant 7,Bo,,15\n")
    words = "contest", file, "-j", "1", "--feedback", "pages.zip", "--gradebook"
    done = arena(*words, "a.csv", cwd=tmp_path)
    assert done.returncode == 0 and "send them yourself: Cy\n" in done.stderr
    assert "Bo,13.5,15" in (tmp_path / "a-marked.csv").read_text()
    with zipfile.ZipFile(tmp_path / "pages.zip") as pages:
        page = pages.read("Bo (7)_7_assignsubmission_file/feedback.html").decode()
    assert "13.5 out of 15" in page and "90 out of 100" in page and "(7) (7)" not in page

    (tmp_path / "b.csv").write_text(f"{HEADINGS}Participant 66,Al,,15\n")
    done = arena(*words, "b.csv", cwd=tmp_path)
    assert done.returncode == 2 and "no mark could go into b.csv" in done.stderr
    assert not (tmp_path / "b-marked.csv").exists()
