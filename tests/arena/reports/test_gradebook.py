import pytest

from diamondmine.arena.collect.deliveries import Receipt
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.reports.gradebook import Gradebook
from diamondmine.protocol.errors import BadInput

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


def student(name, id, **receipt):
    return Entrant(name, id=id, receipt=Receipt(name=name, **receipt))


def filled(tmp_path, text, marks, encoding="utf-8", column=None, title="Maze bots"):
    (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    sheet = Gradebook(tmp_path / "sheet.csv", column, title)
    data, notes = sheet.filled([one for one, _ in marks], {one.name: m for one, m in marks}, 100)
    return data, "\n".join(notes)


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
    assert data.decode() == blank and "not in the sheet: Green" in notes


def test_two_hand_ins_for_one_row_fill_nothing(tmp_path):
    data, notes = filled(
        tmp_path, blank := CANVAS.format("", ""), [(BO, 1), (student("B", "s2"), 2)]
    )
    assert data.decode() == blank and "several hand-ins: Ek, Bo (8)" in notes


def test_canvas_finds_the_column_by_the_title_or_asks(tmp_path):
    blank, marks = CANVAS.format("", '""'), [(ZOE, 0), (BO, 100)]
    done = CANVAS.format("0", '"100"').encode()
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
    assert filled(tmp_path, large.format("", ""), [(ZOE, 87.55)])[0].decode() == large.format(
        875.5, ""
    )
    with pytest.raises(BadInput, match="'1E3', which is not a plain number"):
        filled(tmp_path, CANVAS.replace("100.00", "1E3").format("", ""), [])
