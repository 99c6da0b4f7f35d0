"""Rosters as people save them."""

import pytest

from svmdesk.homework.sets.roster import read_roster
from svmdesk.model.errors import InputError

PLAIN = ["Student Á", "Student B", "Student C"]
COMMAS = ["A, Student", "B, Student", "C, Student"]
CODES = ["007", "012", "100"]


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("Student Á\nStudent B\n\nStudent  C\n", PLAIN),
        ("Week 5\n\nFull name\nStudent A\u0301\nStudent B\nStudent C\nTotal: 3\n", PLAIN),
        ("Week 5;\nName;Mark\nStudent Á;1,5\nStudent B;\nName;Mark\nStudent C;2,5\n", PLAIN),
        ("Student Á,student\nStudent B,student\nStudent C,student\n", PLAIN),
        ("Wer,Adresse\nStudent Á,a@x\nStudent B,b@x\nStudent C,c@x\n", PLAIN),
        ("sep=;\n;Student ID;x\n;007;a\n;012;b\n;100;c\n", CODES),
        ("Student Á, a@x\nStudent B, b@x\nStudent C, c@x\n", PLAIN),
        ("Name\nA, Student\nB, Student\nC, Student\n", COMMAS),
        ('"A, Student"\n"B, Student"\n"C, Student"\n', COMMAS),
        ("A, Student\t1\nB, Student\t2\nC, Student\t3\n", COMMAS),
        ("```csv\nStudent Á,\nStudent B,\nStudent C,\n```\n", PLAIN),
        ("007\n012\n100\n", CODES),
        ("ML 101\nClass list\nStudent Á\nStudent B\nStudent C\n", PLAIN),
        ("Week 5, group 2\n\n007\n012\n100\n", CODES),
        ("s001\ns002\n", ["s001", "s002"]),
        ("Student,ID\n  Points Possible,\nStudent Á,1\nStudent B,2\nStudent C,3\n", PLAIN),
        ("No.,Name\n1,Student Á\n2,Student B\n3,Student C\n", PLAIN),
        ("No.,Name\n007,Student Á\n012,Student B\n100,Student C\n", CODES),
        ("#,Surname,First name\n1,Á,Student\n2,B,Student\n3,C,Student\n", PLAIN),
        ("First name,ID,Last name\nStudent,1,Á\nStudent,2,B\nStudent,3,C\n", PLAIN),
        ("Last name,First name\nA,Student\nB,Student\n", ["A", "B"]),
        ("Student 1\n", ["Student 1"]),
    ],
)
def test_every_student_is_read_and_nothing_else(write, text, students):
    assert list(read_roster(write("roster.csv", text)).students) == students


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "it is empty"), ("Name\n", "names no student"), ("x" * 300, "too long for a name")],
)
def test_refusals(write, text, words):
    with pytest.raises(InputError, match=words):
        read_roster(write("roster.csv", text))
