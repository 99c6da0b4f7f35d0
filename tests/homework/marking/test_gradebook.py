"""Marks a generated class. The answers are made from the key, and the marks from the manual."""

import csv
import io
import math
import shutil
from fractions import Fraction

import pytest

from svmdesk.cli.main import main
from svmdesk.homework.marking.gradebook import mark_class
from svmdesk.homework.marking.spreadsheets import fractions_behind
from svmdesk.model.errors import InputError

ANSWERS = ["w1", "w2", "b", "margin", "alpha", "support_vectors", "new_class"]
SIZE = 9


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def written(tmp_path_factory, *options):
    folder = tmp_path_factory.mktemp("set")
    assert main(["exercise", "-o", str(folder), "--format", "tex", *map(str, options)]) == 0
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    roster = tmp_path_factory.mktemp("roster") / "roster.txt"
    roster.write_text("".join(f"Student É{number}\n" for number in range(1, SIZE + 1)), "utf-8")
    return written(tmp_path_factory, "--roster", roster, "--hard")


@pytest.fixture
def key(folder):
    return rows_of((folder / "answers.csv").read_text("utf-8-sig"))


def save(path, rows, header=("student", *ANSWERS), **style):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, header, extrasaction="ignore", **style)
        writer.writeheader()
        writer.writerows(rows)
    return path


def marks(entry):
    return [entry.mark(name) for name in ANSWERS]


def fraction(text):
    return Fraction(text).limit_denominator(20)


def terms(vector):
    return [Fraction(term) for term in vector.strip("()").split(",")]


def scaled(row, factor, names=("w1", "w2", "b")):
    return {name: str(factor * fraction(row[name])) for name in names}


def rounded(row, places):
    alpha = " ".join(f"{float(term):.{places}f}" for term in terms(row["alpha"]))
    return {name: f"{float(row[name]):.{places}f}" for name in ANSWERS[:4]} | {"alpha": alpha}


def other_class(row):
    return {"new_class": -int(row["new_class"])}


def support(row):
    """Each support vector's number and α, last first."""
    return [(i, alpha) for i, alpha in enumerate(terms(row["alpha"]), 1) if alpha][::-1]


def in_words(row):
    return {
        "margin": f"about {row['margin'][:6]} units",
        "alpha": " and ".join(f"α{i} = {alpha}" for i, alpha in support(row)) + ", the rest are 0",
        "new_class": {"1": "Class +1 (circle)", "-1": "the negative class"}[row["new_class"]],
    }


def only_of_support_vectors(row):
    return {
        "alpha": " ".join(f"{float(alpha):.3f}".replace(".", ",") for _, alpha in support(row)),
        "support_vectors": ", ".join(f"x{'₀₁₂₃₄₅₆'[i]}" for i, _ in support(row)),
    }


def in_brackets(row, sign):
    numbers = {name: float(row[name]) for name in ANSWERS[:3]}
    return {name: f"({abs(x):.4f})" for name, x in numbers.items() if sign * x > 0}


H = 0.5
STUDENTS = {
    "fractions": (lambda row: scaled(row, 1), [1] * 7),
    "with working": (lambda row: {"margin": f"d = 2/‖w‖ ≈ {row['margin'][:6]}"}, [1] * 7),
    "in words": (in_words, [1] * 7),
    "α only of the support vectors": (only_of_support_vectors, [1] * 7),
    "accounting format": (lambda row: in_brackets(row, -1), [1] * 7),
    "mere brackets": (lambda row: in_brackets(row, 1), [1] * 7),
    "two answers in a cell": (
        lambda row: {"w1": "1, 2", "alpha": "a1=1, a1=2", "new_class": "+1 (square)"},
        [0, 1, 1, 1, 0, 1, 0],
    ),
    "three places": (lambda row: rounded(row, 3), [1] * 7),
    "two places": (lambda row: rounded(row, 2), [1] * 7),
    "rescaled": (
        lambda row: scaled(row, 3) | {"margin": float(row["margin"]) / 3},
        [H, H, H, H, 1, 1, 1],
    ),
    "flipped": (lambda row: scaled(row, -1) | other_class(row), [H, H, H, 1, 1, 1, H]),
    "sign slip": (lambda row: scaled(row, -1, ["w2"]), [0, 0, 0, 1, 1, 1, 1]),
    "wrong w": (
        lambda row: {"w1": 7, "w2": 24, "margin": "2/25", "new_class": row["new_class"]},
        [0, 0, 0, H, 1, 1, 1],
    ),
    "wrong after a right w": (
        lambda row: {"margin": float(row["margin"]) / 2, "alpha": "1 0 0 0 0 0"} | other_class(row),
        [1, 1, 1, 0, 0, 1, 0],
    ),
    "blanks": (lambda row: {"b": "", "alpha": " ", "new_class": "?"}, [1, 1, 0, 1, 0, 1, 0]),
    "unreadable": (lambda row: {"w1": "=cmd()", "support_vectors": "all"}, [0, 1, 1, 1, 1, 0, 1]),
    "rescaled and unreadable": (lambda row: scaled(row, 2) | {"b": "x"}, [H, H, 0, 1, 1, 1, 1]),
    "another α": (
        lambda row: {
            "alpha": "; ".join(str(2 * term) for term in terms(row["alpha"])),
            "support_vectors": row["support_vectors"][:2],
        },
        [1, 1, 1, 1, H, 0, 1],
    ),
}


@pytest.mark.parametrize("kind", STUDENTS)
def test_each_kind_of_student_gets_the_same_marks_on_every_exercise(folder, key, tmp_path, kind):
    change, expected = STUDENTS[kind]
    book = mark_class(folder, save(tmp_path / "r.csv", [row | change(row) for row in key]))
    assert [marks(entry) for entry in book.entries] == [expected] * SIZE
    assert [entry.percent for entry in book.entries] == pytest.approx([sum(expected) / 0.07] * SIZE)


def test_alpha_and_support_vectors_that_follow_from_a_wrong_guess(folder, key, tmp_path):
    # The line midway between two points of unlike classes, of which one is no support vector.
    rows = []
    for row in key:
        points = rows_of((folder / f"{row['exercise']}.csv").read_text())
        X, y = [(int(p["x1"]), int(p["x2"])) for p in points], [int(p["y"]) for p in points]
        i = terms(row["alpha"]).index(0)
        j = y.index(-y[i])
        alpha = Fraction(2, round(math.dist(X[i], X[j]) ** 2))
        w = [alpha * y[i] * (a - b) for a, b in zip(X[i], X[j], strict=True)]
        b = y[i] - w[0] * X[i][0] - w[1] * X[i][1]
        margins = [sign * (w[0] * x[0] + w[1] * x[1] + b) for x, sign in zip(X, y, strict=True)]
        own = {
            "alpha": ",".join(str(alpha * (k in (i, j))) for k in range(6)),
            "support_vectors": [k for k, margin in enumerate(margins, 1) if margin <= 1.05],
        }
        rows.append(row | own | {"w1": w[0], "w2": w[1], "b": b})
    for entry in mark_class(folder, save(tmp_path / "r.csv", rows)).entries:
        assert (entry.mark("alpha"), entry.mark("support_vectors")) == (H, H)


def test_the_sheet_says_which_line_it_means_and_what_percent_is_out_of(folder):
    sheet = (folder / "01-question.tex").read_text("utf-8")
    assert "Total: 10 marks: 7 for the final answers, and 3 for working." in sheet
    assert "x+b" in sheet.replace(" ", "")


def test_the_products_of_alpha_and_y_get_a_half(folder, write):
    book = mark_class(folder, write("r.csv", "exercise;alpha\n3;0 1/17 -1/17 0 0 0\n"))
    assert book.entries[2].mark("alpha") == H


def test_coordinates_equal_alphas_and_rough_rounding(folder, write):
    # Exercise 3 has w = (3/17, −5/17) and b = 10/17, from points 2 and 3 at (4, 1) and (1, 6).
    text = "exercise|w1|w2|b|alpha|support_vectors\n3|0.2|-0.3|0.6|α₂ = α₃ = 1/17|(4,1) and (1,6)"
    entry = mark_class(folder, write("r.csv", text)).entries[2]
    assert (entry.mark("alpha"), entry.mark("support_vectors"), entry.percent) == (1, 1, 40)
    assert "rounded to too few digits" in entry.feedback


QUESTIONS = [
    "w₁",
    "Find w2",
    "What is b?",
    "Part b: Width d of the margin",
    "Multipliers α (one for each point)",
    "(b) Which points are support vectors?",
    "Class of the new point",
]


@pytest.mark.parametrize(
    ("who", "beside"),
    [
        ({"Name": "", "Your name": "Student É{}"}, ["Points - {}", "Feedback - {}"]),
        ({"Name": "Someone", "Username": "Student É{}"}, ["{} [Score]", "{} [Feedback]"]),
        ({"Last name": "É{}", "First name": "Student"}, []),
        ({"Name": "Student Middle É{}", "The number of your exercise": "{}"}, []),
    ],
)
def test_a_quiz_whose_headings_are_questions(folder, key, tmp_path, who, beside):
    header = ["ID", *who, *(each.format(q) for q in QUESTIONS for each in [*beside, "{}"])]
    rows = [
        dict.fromkeys(header, "0")
        | {heading: cell.format(number) for heading, cell in who.items()}
        | {question: row[name] for question, name in zip(QUESTIONS, ANSWERS, strict=True)}
        for number, row in enumerate(key[:2], 1)
    ]
    rows[1] |= {heading: cell.format(2).replace(" Middle", "") for heading, cell in who.items()}
    book = mark_class(folder, save(tmp_path / "r.csv", rows, header))
    assert book.summary == f"Marked 2 of {SIZE} students, with a mean of 100% (7.0 of 7 marks)."
    assert "“What is b?” as b" in book.notes[0]


def test_a_workbook_keeps_fractions_as_text_and_marks_as_numbers(folder, write, tmp_path):
    from openpyxl import load_workbook

    path, out = write("r.csv", "exercise,w1,w2,b\n1E+00,1/5,=1+1,-9/5\n"), tmp_path / "marks.xlsx"
    command = ["mark", str(folder), str(path), "-o", str(out)]
    assert [main(command), main(command)] == [0, 0]
    book = load_workbook(out)
    cells = book.active[2]
    assert [c.value for c in cells[:9]] == [
        "01",
        "Student É1",
        "1/5",
        "=1+1",
        "-9/5",
        1,
        0,
        1,
        66.7,
    ]
    assert cells[3].data_type == "s"
    book.properties.lastModifiedBy = "Lecturer"
    book.save(out)
    assert main(command) == 2


def test_the_command_on_a_forms_export(folder, key, tmp_path, capsys):
    slips = [row | scaled(row, -1, ["w1"]) for row in key[1:4]]
    rows = [
        key[0] | {"w1": "9"},
        *slips,
        key[0] | {"student": " student  e1", "w2": "=1+1"},
        key[4] | {"student": "Student 99"},
        {"student": key[5]["student"]},
        *key[6:],
    ]
    path = save(tmp_path / "r.csv", rows, ["Timestamp", "student", *ANSWERS], delimiter=";")
    text = path.read_text("utf-8").replace(".", ",").replace("\n;", "\n01/02/2026 10:00;")
    text = text.replace("w1;", "3. Your W₁ (a number);").replace("_vectors", " Vectors")
    path.write_text(f"Week 5\n\n{text}", "utf-8")
    out = tmp_path / "marks.csv"
    assert [main(["mark", str(folder), str(path), "-o", str(out)]) for _ in "12"] == [0, 0]
    book, err = rows_of(out.read_text("utf-8-sig")), capsys.readouterr().err
    heads = [f"mark {name}" for name in ANSWERS]
    assert list(book[0]) == ["exercise", "student", *ANSWERS, *heads, "percent", "feedback"]
    assert [row["percent"] for row in book] == ["85.7", *["57.1"] * 3, "0", "0", *["100"] * 3, ""]
    assert (book[0]["student"], book[0]["w2"]) == ("Student É1", "'=1+1")
    right = "w = ({w1}, {w2}), b = {b}".format(**scaled(key[1], 1)).replace("-", "−")
    assert book[1]["feedback"] == f"w and b: a slip of sign; the answer is {right}."
    for words in (
        "Absent: “Student É5” (exercise 05) and “Student É6” (exercise 06).",
        "There twice: “Student É1” (exercise 01), on lines 4 and 8.",
        "Unknown: “Student 99” on line 9",
        "mistakes:\n    3 students  w and b: a slip of sign\n     1 student  w₂: unreadable",
    ):
        assert words in err
    for kept in (path, folder / "answers.csv"):
        assert main(["mark", str(folder), str(path), "-o", str(kept)]) == 2


@pytest.mark.parametrize("day_first", [False, True])
def test_fractions_that_became_dates(folder, key, tmp_path, day_first):
    def as_excel_saves(text):
        top, bottom = fraction(text).as_integer_ratio()
        day, month = (top, bottom) if day_first else (bottom, top)
        is_date = top > 0 and bottom > 1 and month <= 12 and day <= 28
        return f"2026-{month:02}-{day:02}" if is_date else text

    rows = [row | {name: as_excel_saves(row[name]) for name in ANSWERS[:3]} for row in key]
    book = mark_class(folder, save(tmp_path / "r.csv", rows))
    assert {entry.percent for entry in book.entries} == {100}
    assert "may have changed some answers" in book.notes[0]


@pytest.mark.parametrize(
    ("cell", "month_first", "day_first"),
    [
        ("4-Jan", "1/4", "4/1"),
        ("01. Mär", "3/1", "1/3"),
        ("Mar-20", "3/20", "3/20"),
        ("2020-03-01", "3/20", "3/20"),
        ("01/04/2026", "1/4", "1/4"),
        ("2026-01-04 00:00:00", "1/4", "4/1"),
        ("46026", "1/4", "4/1"),
    ],
)
def test_spellings_of_a_date(cell, month_first, day_first):
    found = [fractions_behind(cell, day_first=order)[0] for order in (False, True)]
    assert found == [month_first, day_first]


def test_a_workbook_with_a_cover_sheet(folder, key, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["Week 5"])
    sheet = book.create_sheet()
    sheet.append(["Exercise", "W1", "W2", "B", "Support vectors"])
    for row in key:
        numbers = [float(row[name]) for name in ("exercise", "w1", "w2", "b")]
        sheet.append([*numbers, row["support_vectors"]])
    book.save(tmp_path / "r.xlsx")
    assert {entry.percent for entry in mark_class(folder, tmp_path / "r.xlsx").entries} == {100}


def test_a_kernel_set_that_several_students_share(tmp_path_factory, tmp_path):
    folder = written(tmp_path_factory, "--kernel", "poly", "-C", "1/3")
    (row,) = rows_of((folder / "answers.csv").read_text())
    rows = [row | {"student": "s1"}, row | {"student": "s2", "b": float(row["b"]) + 0.1}]
    book = mark_class(folder, save(tmp_path / "r.csv", rows, ["exercise", "student", *ANSWERS]))
    assert [(entry.student, entry.percent) for entry in book.entries] == [("s1", 100), ("s2", 80)]
    assert book.notes == ["With a kernel there is no w, so w1 and w2 did not count."]


def test_a_name_beside_anothers_exercise_is_not_marked(folder, key, tmp_path):
    rows = [key[0] | {"exercise": "2"}, key[2] | {"student": "Student 99"}]
    book = mark_class(folder, save(tmp_path / "r.csv", rows, ["exercise", "student", *ANSWERS]))
    assert book.summary == f"Marked 0 of {SIZE} students."
    assert "this student's exercise is 01, and not “2”" in book.notes[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("who,w1\n1,2\n", "no column headed exercise or student"),
        ("exercise,w\n1,2\n", "no column of answers.*“w”"),
        ("exercise,b,B\n1,2,3\n", "both “b” and “B”"),
        ("exercise,alpha,b\n1,0,0,1,2\n", "line 2 has 5 cells"),
    ],
)
def test_refusals(folder, write, text, words):
    with pytest.raises(InputError, match=words):
        mark_class(folder, write("r.csv", text))


def test_points_that_were_changed_are_refused(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "01.csv").write_text("x1,x2,y\n0,0,1\n90,7,-1\n0,-5,1\n95,2,-1\n")
    with pytest.raises(InputError, match="does not fit its row"):
        mark_class(copy, copy / "answers.csv")
