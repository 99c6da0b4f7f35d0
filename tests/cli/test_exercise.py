"""`svmdesk exercise`: its files, against `fit`, `check` and pdflatex."""

import csv
import subprocess
from fractions import Fraction

import pytest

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
    assert names_in(folder) == [*sheets, "01.csv", "answers.csv"]
    for name in sheets:
        if ending == "tex":
            command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", name]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
        command = [program("pdftotext"), (folder / name).with_suffix(".pdf"), "-"]
        texts.append(" ".join(subprocess.check_output(command, encoding="utf-8").split()))
    question, solution = texts
    for words in (f"{title}: question 01", "Hint: points", "(a) Find", "(b) Classify"):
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
    before = {path.name: path.read_bytes() for path in (tmp_path / "set").iterdir()}
    result = exercise("--count", 3, "--seed", 2)
    assert result.status == 2
    assert "holds a different 01.csv" in result.err
    assert {path.name: path.read_bytes() for path in (tmp_path / "set").iterdir()} == before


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
        (["--title", "作业"], "cannot set the title"),
    ],
)
def test_refusals_write_nothing(exercise, tmp_path, options, words):
    result = exercise(*options)
    assert result.status == 2
    assert words in result.err
    assert names_in(tmp_path) == []


def test_a_file_in_place_of_the_folder(exercise, write):
    path = write("set", "mine")
    assert "could not be written" in exercise().err
    assert path.read_text() == "mine"
