"""`svmdesk exercise`: its files, against `fit`, `check` and pdflatex."""

import csv
import re
import subprocess
from base64 import b64decode
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from svmdesk.formats.saved.project import load_project, save_project
from svmdesk.homework.sets import request
from svmdesk.phrasing import latex

KINDS = {"hard": ["--hard"], "soft": ["-C", "1/3"], "poly": ["--hard", "--kernel", "poly"]}


@pytest.fixture
def exercise(run, tmp_path):
    return lambda *options: run("exercise", "-o", tmp_path / "set", "--format", "tex", *options)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def floats(vector):
    return [float(Fraction(value)) for value in vector.strip("()").split(",")]


@pytest.mark.parametrize("kind", KINDS)
def test_the_key_agrees_with_fit_and_check(exercise, run, tmp_path, kind):
    assert exercise("--count", 4, *KINDS[kind]).status == 0
    key = list(csv.DictReader((tmp_path / "set/answers.csv").read_text("ascii").splitlines()))
    assert [row["exercise"] for row in key] == ["01", "02", "03", "04"]
    for row in key:
        table = tmp_path / "set" / f"{row['exercise']}.csv"
        fit = run("fit", table, *KINDS[kind], "--json").json
        for name in ("b", "margin", "objective", "total_slack", "misclassified", "nonseparable"):
            assert float(row[name]) == pytest.approx(fit[name], abs=1e-9)
        for name in ("alpha", "slack"):
            assert floats(row[name]) == pytest.approx(fit[name], abs=1e-9)
        assert floats(row["support_vectors"]) == [i for i, a in enumerate(fit["alpha"], 1) if a]
        if kind != "poly":
            assert [float(row["w1"]), float(row["w2"])] == pytest.approx(fit["w"])
        answer = run("check", table, *KINDS[kind], "--alpha", row["alpha"], "--json").json
        assert answer["alpha_verdict"] == "optimal"
        x1, x2 = floats(row["new_point"])
        score = eval(row["score"].removeprefix("f(x) =").replace("^", "**"), {"x1": x1, "x2": x2})
        assert score * int(row["new_class"]) > 0


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize("ending", ["pdf", "tex"])
def test_the_sheets_have_the_title_and_only_the_chosen_tasks(exercise, program, tmp_path, ending):
    title = "<b>R&D</b> 50% #1"
    options = "--title", title, "--tasks", "classify,boundary", "--hint", "--format", ending
    assert exercise(*options).status == 0
    folder, texts = tmp_path / "set", []
    sheets = [f"01-question.{ending}", f"01-solution.{ending}"]
    assert names_in(folder) == [*sheets, "01.csv", "answers.csv", "handout", "responses.csv"]
    for name in sheets:
        if ending == "tex":
            command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", name]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
        command = [program("pdftotext"), (folder / name).with_suffix(".pdf"), "-"]
        texts.append(" ".join(subprocess.check_output(command, encoding="utf-8").split()))
    question, solution = texts
    for words in (
        f"{title}: question 01",
        "Hint: points",
        "(a) Find",
        "(b) Classify",
        "Total: 5 marks",
    ):
        assert words in question
    assert "support vector machine with a soft margin" in question  # as the title does not say so
    for words in (f"{title}: solution 01", "Working: support", "(a) The boundary", "(b) A new"):
        assert words in solution
    assert "(c)" not in question + solution
    assert "primal" not in question + solution


def test_every_letter_that_a_title_may_have_compiles(exercise, program, tmp_path):
    title = " ".join(filter(latex.can_typeset, map(chr, range(0x21, 0x3000))))
    assert set("¿«„țß") <= set(title)
    assert exercise("--title", title).status == 0
    command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", "01-question.tex"]
    subprocess.run(command, cwd=tmp_path / "set", check=True, capture_output=True)


def test_a_set_can_grow_but_is_not_written_over(exercise, tmp_path):
    assert [exercise("--count", count).status for count in (1, 2)] == [0, 0]
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    result = exercise("--count", 3, "--seed", 2)
    assert result.status == 2
    assert "holds a different 01.csv" in result.err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_problems_without_slack_are_announced(exercise, monkeypatch, tmp_path):
    monkeypatch.setattr("svmdesk.homework.generator.problems.MAX_EMPTY_ROUNDS", 1)
    assert "No point has slack" not in exercise().out
    result = exercise("--points", 3, "-C", 1000, "-o", tmp_path / "other")
    assert "No point has slack in 1 of them" in result.out


def test_running_out_of_problems(exercise, monkeypatch, tmp_path):
    supply = request.generate_problems
    monkeypatch.setattr(request, "generate_problems", lambda *how: [next(supply(*how))])
    assert "Only 1 different problem of 6 points" in exercise("--count", 10**20).err
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--count", 0], "1 or more"),
        (["--seed", -1], "from 0 to"),
        (["--points", 31], "from 3 to 30 points"),
        (["--points", 3, "--kernel", "poly"], "from 4 to 30 points"),
        (["-C", 0.01], "no answers in simple fractions"),
        (["-C", 0.123], "no answers in simple fractions"),
        (["--kernel", "rbf"], "invalid choice"),
        (["--tasks", "alpha,w"], "“w” is no task"),
        (["--tasks", ""], "at least one task"),
        (["--format", "moodle", "--tasks", "problem"], "only numbers"),
        (["--title", "作业"], "cannot set the title"),
    ],
)
def test_refusals_write_nothing(exercise, qapp, tmp_path, options, words):
    result = exercise(*options)
    assert result.status == 2
    assert words in result.err
    assert names_in(tmp_path) == []


def test_a_file_in_place_of_the_folder(exercise, write):
    path = write("set", "mine")
    assert "could not be written" in exercise().err
    assert path.read_text() == "mine"


def test_a_roster_gives_named_sheets_and_a_handout_without_answers(
    exercise, write, program, tmp_path
):
    names = ["Étudiant Ü", "=1+1", r"\input{x} 50%", "../a/b", "学生", "étudiant ü"]
    roster = write("roster.csv", "Name;Group\n" + "".join(f"{name};A\n" for name in names))
    result, folder = exercise("--roster", roster, "--tasks", "alpha,classify"), tmp_path / "set"
    assert "repeats “étudiant ü”" in result.out
    assert "pdflatex cannot set “学生”" in result.out
    stems = ["01-Étudiant-Ü", "02-1-1", "03-input-x-50", "04-a-b", "05-学生", "06-étudiant-ü"]
    endings = "-question.tex", ".svmdesk"
    assert names_in(folder / "handout") == [stem + ending for stem in stems for ending in endings]
    key, form = (
        list(csv.reader((folder / name).read_text("utf-8-sig").splitlines()))
        for name in ("answers.csv", "responses.csv")
    )
    assert [row[1] for row in key] == ["student", names[0], "'=1+1", *names[2:]]
    assert form[0] == ["exercise", "student", "alpha", "support_vectors", "new_class"]
    assert form[1:] == [[*row[:2], "", "", ""] for row in key[1:]]
    sheet = folder / "handout/03-input-x-50-question.tex"
    command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", sheet]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    command = [program("pdftotext"), tmp_path / sheet.with_suffix(".pdf").name, "-"]
    text = " ".join(subprocess.check_output(command, encoding="utf-8").split())
    for words in (r"Name: \input{x} 50%", "[2 marks] (b)", "[1 mark] Total: 3 marks. Give"):
        assert words in text
    assert "Give no count" in exercise("--roster", roster, "--count", 2).err


def test_writing_again_keeps_a_filled_form_and_hands_out_an_edited_question(exercise, tmp_path):
    folder = tmp_path / "set"
    assert [exercise("--tasks", "classify").status, exercise().status] == [0, 0]
    form, sheet, practice = (
        folder / name for name in ("responses.csv", "01-question.tex", "handout/01.svmdesk")
    )
    form.write_text(filled := form.read_text().replace("01,,", "01,0.5,"))
    sheet.write_text(sheet.read_text() + "% due on Friday\n")
    save_project(practice, load_project(practice))
    result = exercise("--count", 2)
    assert "Kept 01-question.tex, handout/01.svmdesk and responses.csv" in result.out
    assert form.read_text() == filled
    assert filled.startswith("exercise,w1,")
    assert (folder / "handout/01-question.tex").read_text().endswith("% due on Friday\n")


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize("kind", ["soft", "poly"])
def test_a_moodle_quiz_has_the_keys_answers(exercise, tmp_path, kind):
    title = "A/B {1:NUMERICAL:=7} & <c>"
    assert exercise("--format", "moodle", "--title", title, *KINDS[kind]).status == 0
    (key,) = csv.DictReader((tmp_path / "set/answers.csv").read_text().splitlines())
    category, question = ElementTree.parse(tmp_path / "set/questions.xml").getroot()
    assert (category.get("type"), question.get("type")) == ("category", "cloze")
    assert category.findtext("category/text") == "$course$/top/A//B {1:NUMERICAL:=7} & <c>"
    assert question.findtext("name/text") == f"{title}, exercise 01"
    text = question.findtext("questiontext/text")
    fields = re.findall(r"\{\d+:NUMERICAL:=(-?\d+\.\d+):(\d+\.\d+)\}", text)
    names = ["w1", "w2", "b", "margin", "total_slack"] if kind == "soft" else ["b", "margin"]
    expected = [*floats(key["alpha"]), *(float(key[name]) for name in [*names, "objective"])]
    assert [float(value) for value, _ in fields] == pytest.approx(expected, abs=6e-6)
    for (value, tolerance), exact in zip(fields, expected, strict=True):
        assert abs(round(exact, 2) - float(value)) <= float(tolerance) < 0.011 * (1 + abs(exact))
    assert text.count("{") == len(fields) + 2
    assert list(map(float, re.findall(r"=point (\d)", text))) == floats(key["support_vectors"])
    assert re.search(r"MULTICHOICE:.*=([+−])1", text)[1] == "−+"[key["new_class"] == "1"]
    assert "We guess which they are" in question.findtext("generalfeedback/text")
    for part in (question.find("questiontext"), question.find("generalfeedback")):
        file = part.find("file")
        assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in part.findtext("text")
        assert b64decode(file.text).startswith(b"\x89PNG")
