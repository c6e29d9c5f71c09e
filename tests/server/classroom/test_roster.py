"""Reading a roster, and giving it again."""

import pytest

from diamondmine.protocol.errors import Refusal
from diamondmine.server.classroom.sheets import Listed, read_sheet
from tests.support import outside_files

CLEAN = 'name,id,group\nZoë Li,007,red\n"Ray, Bob",b2,\n'
MOODLE = """\
Identifier,"Full name","Email address",Status,Group,Grade,"Maximum grade"
"Participant {0}","Ann Lee",Ann1@example.org,,"Default group",,100.00
"Participant {1}","Ann Lee",ann2@example.org,,"Default group",,100.00
"Participant {2}","Cy Oh",cy@example.org,,Red,,100.00
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77)
    Points Possible,,,,,100.00
"Lee, Ann",12,s1,ann@example.org,A,
"Student, Test",99,,abc,A,
"""


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("ë", "e\u0308").encode(),
        "sep=;\nName;ID;Group\nZoë Li;007;red\nRay, Bob;b2;\n;;\n".encode(),
        "Class of 2030\n\ngroup\tid\tname\tnote\nred\t007\t Zoë  Li\n\tb2\tRay, Bob\n".encode(),
        'name, id, group\nZoë Li, 007, red\n"Ray, Bob", b2\nZoë Li, 007, red'.encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_students(data):
    assert read_sheet(data) == [Listed("Zoë Li", "007", "red"), Listed("Ray, Bob", "b2", "")]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "not a roster"),
        ("Ann,a1\nBob,b2", "needs the headings name and id"),
        ("name,id\n", "no students"),
        ("name,id\nAnn,a1\nBob,\n", "Line 3 has no id"),
        ("name,id\nAnn,a1\nBob,A1\n", "Line 3 has the id 'A1'"),
        ("name,id\nLee, Ann,a1\n", "Line 2 has more cells"),
        ('name,id\n"Ann,a1\nBob,b2\n', "A quote"),
        ("name,id\nAnn,1.23457E+11\n", "has rounded the id"),
        ("PK\3\4\0\0\0\0\10\0\0\0", "Save it as CSV"),
    ],
)
def test_a_slip_is_named(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_sheet(text.encode())


def test_canvas_rows_that_are_no_students_are_left_out():
    assert read_sheet(CANVAS.encode()) == [Listed("Lee, Ann", "12", None, "ann@example.org")]


@pytest.mark.parametrize("path", outside_files("samples/moodle", "*worksheet.csv"))
def test_moodles_own_sheets_go_by_the_address(path):
    students = read_sheet(path.read_bytes())
    assert all("@" in student.id for student in students)
    assert sum(student.name == "Ann Lee" for student in students) == 2
    assert "Default group" not in {student.group for student in students}


def test_moodles_next_sheet_has_other_numbers_and_the_same_students(start):
    server = start(None)
    first = server.enrol(MOODLE.format(1, 2, 3))
    assert [(it["name"], it["id"], it["group"]) for it in first] == [
        ("Ann Lee (ann1)", "ann1@example.org", None),
        ("Ann Lee (ann2)", "ann2@example.org", None),
        ("Cy Oh", "cy@example.org", "Red"),
    ]
    keyless = [{name: it[name] for name in ("name", "id", "group")} for it in first]
    assert server.enrol(MOODLE.format(3, 1, 2)) == keyless


def test_given_again_it_adds_and_updates_and_takes_nobody_off(start):
    server = start(None)
    server.enrol("name,id,group\nAnn,007,red\nBob,b2,red\n")
    students = server.enrol("name,id\nAnn,7\nBob,b3\n")
    assert [(it["name"], it["id"], it["group"], "key" in it) for it in students] == [
        ("Ann", "007", "red", False),
        ("Bob", "b2", "red", False),
        ("Bob (b3)", "b3", None, True),
    ]
    students = server.enrol("name,id\nAnn,a9\nAnn,007\nBob,b3\n")
    assert [it["name"] for it in students] == ["Ann", "Ann (a9)", "Bob", "Bob (b3)"]
    server.enrol("name,id\nAnn Roe,007\n")
    assert server.visitor.ok("class", key=server.keys["Ann"])["student"]["name"] == "Ann Roe"
