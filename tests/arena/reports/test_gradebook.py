import csv
import io
import random
import zipfile

import pytest

from diamondmine.arena.collect.deliveries import Receipt
from diamondmine.arena.collect.downloads import deliveries
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.hand_ins.archives import zip_entries
from diamondmine.arena.reports.cells import rows_of
from diamondmine.arena.reports.gradebook import Gradebook
from diamondmine.protocol.errors import BadInput
from tests.support import outside_files

MOODLE = (
    'Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Feedback comments"\r\n'
    '"Participant 7","Zoë Lee",Submitted,Red,{},100.00,"Said ""hi"",\nand left"\r\n'
    '"Participant 8","Bo Ek",Submitted,Red,{},100.00,\r\n'
    '"Participant 9","Cy Oh","No submission",Blue,{},100.00,\r\n'
)
GERMAN = (
    "ID-Nr;Name;Bewertung;Bestwertung\nTeilnehmer/in7;Zoë Lee;{};20,00\nTeilnehmer/in8;Bo Ek;;20,00"
)
CANVAS = (
    "Student,ID,SIS User ID,Section,Essay (11),Maze bots (12),Final Score\n"
    "    Points Possible,,,,10.00,100.00,(read only)\n"
    '"Lee, Zoë",7,8,A,9.00,{},90\n'
    '"Ek, Bo",8,s2,A,,{},\n'
)
CANVAS_UPLOAD = (
    "Student,ID,SIS User ID,Section,Maze bots (12)\n"
    "    Points Possible,,,,100.00\n"
    '"Lee, Zoë",7,8,A,{}\n'
    '"Ek, Bo",8,s2,A,{}\n'
)
# In German and marked blind, with a column of what the students wrote.
BLIND = (
    "ID,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Text,Bewertet,Kommentar\n"
    'Teilnehmer/in7,Entwurf -  - ,{},"15,00",Ja,"Samstag, 2. Januar 2027, 09:25",Hi,{},\n'
    'Teilnehmer/in8,Abgegeben -  - ,,"15,00",Nein,-,,-,\n'
)


def student(name, id, **receipt):
    return Entrant(name, id=id, receipt=Receipt(name=name, **receipt))


def filled(tmp_path, text, marks, encoding="utf-8", column=None, title="Maze bots"):
    (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    sheet = Gradebook(tmp_path / "sheet.csv", column, title)
    done = sheet.filled([one for one, _ in marks], {one.name: m for one, m in marks}, 100)
    return done.data, "\n".join(done.notes)


ZOE, BO = student("Zoe\u0308 Lee", "7"), student("Bo Ek", "8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_only_the_grades_change_and_who_is_on_one_side_is_listed(tmp_path, encoding):
    marks = [(ZOE, 87.5), (BO, None), (student("Di", "10"), 3)]
    data, notes = filled(tmp_path, MOODLE.format("", "55", ""), marks, encoding)
    assert data == MOODLE.format("87.5", "55", "").encode(encoding)
    for told in ("not in the sheet: Di", "handed nothing in: Cy Oh (9)", "having no mark: Bo Ek"):
        assert told in notes


def test_another_language_and_another_maximum(tmp_path):
    data, notes = filled(tmp_path, GERMAN.format(""), [(ZOE, 87.5)])
    assert (
        data.decode() == GERMAN.format("17,5") and "scaled from 100 to the sheet's 20,00" in notes
    )


def test_a_groups_number_is_never_taken_for_a_students(tmp_path):
    blank = MOODLE.format("", "", "")
    assert filled(tmp_path, blank, [(student("Red", "9"), 60)])[0].decode() == MOODLE.format(
        60, 60, ""
    )
    data, notes = filled(tmp_path, blank, [(student("Green", "9"), 60)])
    assert data is None and "not in the sheet: Green" in notes


def test_two_hand_ins_for_one_row_fill_nothing(tmp_path):
    data, notes = filled(tmp_path, CANVAS.format("", ""), [(BO, 1), (student("B", "s2"), 2)])
    assert data is None and "several hand-ins: Ek, Bo (8)" in notes


def test_canvas_finds_the_column_by_the_title_or_asks(tmp_path):
    blank, marks = CANVAS.format("", '""'), [(ZOE, 0), (BO, 100)]
    done = CANVAS_UPLOAD.format("0", '"100"').encode()
    assert filled(tmp_path, blank, marks)[0] == done
    assert filled(tmp_path, blank, marks, title="Week 5", column="maze bots")[0] == done
    with pytest.raises(BadInput, match=r"--column one of: Essay .11.; Maze bots .12.$"):
        filled(tmp_path, blank, marks, title="Week 5")


@pytest.mark.parametrize(("text", "cause"), [("", "not CSV"), ("a,b\nx,y", "neither Moodle")])
def test_another_file_is_refused(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        filled(tmp_path, text, [])


def test_a_partners_name_in_what_a_student_wrote_moves_no_mark(tmp_path):
    sheet = "Identifier,Full name,Grade,Maximum Grade,Online text\n"
    sheet += "Participant 7,Ann,{},100,Bo Ek\nParticipant 8,Bo Ek,{},,Ann\n"
    data, _ = filled(tmp_path, sheet.format("", ""), [(student("Ann", "7"), 1), (BO, 2)])
    assert data.decode() == sheet.format(1, 2)


def test_full_marks_are_read_as_people_write_them_or_refused(tmp_path):
    large = CANVAS.replace("100.00", '"1,000.00"')
    assert b",A,875.5\n" in filled(tmp_path, large.format("", ""), [(ZOE, 87.55)])[0]
    with pytest.raises(BadInput, match="'1E3', which is not a plain number"):
        filled(tmp_path, CANVAS.replace("100.00", "1E3").format("", ""), [])


def test_cells_are_divided_as_the_csv_module_divides_them():
    chance = random.Random(1)
    for _ in range(2000):
        text = "".join(chance.choices('a,;""\n', k=12))
        wanted = [[cell.strip() for cell in row] for row in csv.reader(io.StringIO(text))]
        found = [row.values for row in rows_of(text, ",")]
        assert [*filter(any, found)] == [*filter(any, wanted)], text


def test_separators_in_a_quoted_cell_do_not_count_and_a_title_is_left_out(tmp_path):
    sheet = MOODLE.replace("and left", "a;b\t" * 50)
    data, _ = filled(tmp_path, "Week 5\r\n" + sheet.format("", "", ""), [(ZOE, 1)])
    assert data.decode() == sheet.format(1, "", "")


def test_a_blind_sheet_in_another_language_is_known_by_its_shape(tmp_path):
    marks = [(Entrant(id, id=id, receipt=Receipt(name="Teilnehmerin")), 50) for id in ("7", "8")]
    data, notes = filled(tmp_path, BLIND.format("", "-"), marks)
    assert data.decode() == BLIND.format('"7,5"', "now")
    assert "locked in Moodle: Teilnehmer/in8" in notes
    assert 'status "Entwurf": Teilnehmer/in7' in notes


def test_a_moodle_sheet_with_a_column_named_id_and_a_student_on_a_roster(tmp_path):
    sheet = "Nr,Name,ID,Note,Max\nP 7,Ann,8,{},100\nP 8,Bo,9,,100\n"
    enrolled = Entrant("Annie", id="8", is_enrolled=True)
    data, notes = filled(tmp_path, sheet.format(""), [(enrolled, 5)])
    assert data.decode() == sheet.format(5)
    assert notes.splitlines()[-1].startswith("Upload the sheet before any feedback, and tick")


@pytest.mark.parametrize("column", [None, "Bewertung"])
@pytest.mark.parametrize("scale", ["F   C   A", "1\n2\n3"])
def test_a_scale_is_refused(tmp_path, scale, column):
    with pytest.raises(BadInput, match="graded on a scale"):
        filled(tmp_path, BLIND.replace("15,00", scale).format("", "-"), [], column=column)


def test_groups_that_a_download_spells_alike_get_no_mark(tmp_path):
    sheet = MOODLE.replace("Red", "team_1").format("", "", "")
    marks = [(student("team 1", "4"), 60)]
    assert filled(tmp_path, sheet, marks)[0].count(b",60,") == 2
    assert filled(tmp_path, sheet.replace("Blue", "team 1"), marks)[0] is None


def test_a_group_that_shares_a_word_and_a_number_with_a_student(tmp_path):
    sheet = MOODLE.replace("Red", "Oh no")
    data, _ = filled(tmp_path, sheet.format("", "", ""), [(student("Oh no", "9"), 60)])
    assert data.decode() == sheet.format(60, 60, "")


def test_an_excused_student_stays_so(tmp_path):
    data, notes = filled(tmp_path, CANVAS.format("EX", ""), [(ZOE, 1), (BO, 2)])
    assert data.decode() == CANVAS_UPLOAD.format("EX", 2) and "excused: Lee, Zoë (7)" in notes


def test_a_lone_column_of_another_title_is_taken_only_if_empty_or_named(tmp_path):
    assert filled(tmp_path, CANVAS_UPLOAD.format("", ""), [(BO, 2)], title="Week 5")[0]
    used = CANVAS_UPLOAD.format(94, "")
    assert filled(tmp_path, used, [(BO, 2)], title="Week 5", column="Maze bots")[0]
    with pytest.raises(BadInput, match="give --column one of: Maze bots"):
        filled(tmp_path, used, [(BO, 2)], title="Week 5")


def test_a_title_that_canvas_ignores_is_refused(tmp_path):
    with pytest.raises(BadInput, match="ignores a column with 'Final Score'"):
        filled(tmp_path, CANVAS_UPLOAD.replace("bots", "Final Score").format("", ""), [])


@pytest.mark.parametrize("download", outside_files("samples/moodle", "[dgi]*-folders.zip"))
def test_each_hand_in_of_moodles_own_download_has_its_rows(download):
    with zipfile.ZipFile(download) as archive:
        entries = [*zip_entries(archive)]
    entrants = [
        Entrant(one.key, id=one.id, receipt=one.receipt) for one in deliveries(entries, "download")
    ]
    sheet = download.with_name(download.name.replace("folders.zip", "worksheet.csv"))
    done = Gradebook(sheet, None, "").filled(entrants, {one.name: 100 for one in entrants}, 100)
    _, *rows = csv.reader(io.StringIO(done.data.decode("utf-8-sig")))
    for row in rows:
        has_handed_in = not row[3].startswith(("No submission", "Keine Abgabe"))
        assert (bool(row[-6]), row[-2] == "now") == (has_handed_in, has_handed_in), row
    notes = "\n".join(done.notes)
    assert ('"1 day late": Liam' in notes) == download.name.startswith("individual")
    assert ('"Draft (not submitted)": Zoë' in notes) == download.name.startswith("drafts")
