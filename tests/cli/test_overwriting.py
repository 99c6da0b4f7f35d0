"""A command replaces only its own earlier output, and writes a set of files whole or not at all."""

import errno
import os
from pathlib import Path

import pytest
from datasets import LI_HANG, csv_text

OUTPUTS = {
    "fit.svmdesk": ["fit", "TABLE", "--save"],
    "predicted.csv": ["predict", "PROJECT", "TABLE", "--probability", "--explain", "-o"],
    "points.csv": ["export", "TABLE", "--as", "points", "-o"],
    "model.json": ["export", "TABLE", "--as", "model", "-o"],
    "libsvm.model": ["export", "TABLE", "--as", "libsvm", "-o"],
    "question.tex": ["export", "TABLE", "--as", "question", "-o"],
    "figure.png": ["export", "TABLE", "-o"],
    "figure.svg": ["export", "TABLE", "-o"],
    "figure.pdf": ["export", "TABLE", "-o"],
    "report.html": ["export", "TABLE", "--as", "report", "-o"],
}
ROWS = "a,b,class\n" + "".join(f"{i},{i * i % 7},{'no' if i < 6 else 'yes'}\n" for i in range(12))
OTHER_TABLE = b"patient,score,outcome\n1,2.5,well\n"


@pytest.fixture
def command(run, write, tmp_path, qapp):
    files = {"TABLE": write("table.csv", ROWS), "PROJECT": tmp_path / "work.svmdesk"}
    assert run("fit", files["TABLE"], "--save", files["PROJECT"]).status == 0
    return lambda *words: run(*(files.get(word, word) for word in words))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_points_with_identifiers_are_replaced_unless_the_user_added_a_column(run, write, tmp_path):
    lines = ROWS.splitlines()
    rows = [f"id,{lines[0]}", *(f"{700 + 3 * k},{line}" for k, line in enumerate(lines[1:]))]
    target = tmp_path / "points.csv"
    words = "export", write("t.csv", "\n".join(rows)), "--as", "points", "-o", target
    assert [run(*words).status for _ in range(2)] == [0, 0]
    exported = target.read_text("utf-8")
    annotated = exported.replace("state,id", "state,id,my remark")
    assert annotated != exported
    target.write_text(annotated, "utf-8")
    assert (run(*words).status, target.read_text("utf-8")) == (2, annotated)


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_output_replaces_an_empty_file_and_itself_but_no_table(command, tmp_path, name):
    target = tmp_path / name
    target.touch()
    for _ in range(2):
        assert command(*OUTPUTS[name], target).status == 0
        assert target.stat().st_size
    target.write_bytes(OTHER_TABLE)
    before = contents(tmp_path)
    result = command(*OUTPUTS[name], target)
    assert (result.status, contents(tmp_path)) == (2, before)
    assert f"{name} exists and is not" in result.err


def test_no_output_replaces_one_of_another_kind(command, tmp_path):
    names, target = list(OUTPUTS)[:5], tmp_path / "out.csv"  # these may all be called .csv
    for first in names:
        target.unlink(missing_ok=True)
        assert command(*OUTPUTS[first], target).status == 0
        before = target.read_bytes()
        statuses = [command(*OUTPUTS[name], target).status for name in names if name != first]
        assert (statuses, target.read_bytes()) == ([2] * 4, before)


@pytest.mark.parametrize("name", ["fit", "tune", "best"])
def test_saving_over_a_table_is_refused_before_any_work(run, write, tmp_path, name):
    other = write("other.csv", ROWS)
    result = run(name, tmp_path / "not even read.csv", "--save", other)
    assert (result.status, other.read_text()) == (2, ROWS)
    assert "other.csv exists and is not an svmdesk project" in result.err


def test_an_earlier_output_is_kept_while_it_is_an_input(command, tmp_path):
    predicted, points = tmp_path / "predicted.csv", tmp_path / "points.csv"
    for path in (predicted, points):
        assert command(*OUTPUTS[path.name], path).status == 0
    choices = "--label", "class", "--features", "a,b"
    assert command("fit", points, *choices, "--save", tmp_path / "p.svmdesk").status == 0
    (link := tmp_path / "link.csv").symlink_to(points)
    before = contents(tmp_path)
    for words in (
        ["predict", "PROJECT", predicted, "-o", predicted],
        ["export", points, *choices, "--as", "points", "-o", points],
        ["export", tmp_path / "p.svmdesk", "--as", "points", "-o", link],
    ):
        assert "never written to" in command(*words).err
    assert contents(tmp_path) == before


def test_the_ranges_beside_a_libsvm_model_replace_no_ranges_of_the_users(command, tmp_path):
    words = [*OUTPUTS["libsvm.model"], tmp_path / "m.model", "--kernel", "rbf", "--standardize"]
    assert [command(*words).status for _ in range(2)] == [0, 0]
    (tmp_path / "m.model.range").write_bytes(b"x\n-1 1\n1 0 11\n2 0 4\n")
    before = contents(tmp_path)
    assert "m.model.range exists and is not" in command(*words, "-C", 5).err
    assert contents(tmp_path) == before


def test_a_project_can_be_saved_over_itself(command):
    assert command("fit", "PROJECT", "-C", 7, "--save", "PROJECT").status == 0
    assert command("fit", "PROJECT", "--json").json["C"] == 7


@pytest.fixture
def lock(monkeypatch):
    """Make every rename onto one file fail, as Windows does while Excel has that file open."""

    def lock_file(name, error=None):
        rename = os.replace

        def replace(source, target):
            if Path(target).name == name:
                raise error or PermissionError(errno.EACCES, "Access is denied")
            rename(source, target)

        monkeypatch.setattr(os, "replace", replace)

    return lock_file


def test_a_file_that_is_open_in_excel_is_kept_with_advice(command, tmp_path, lock):
    words = [*OUTPUTS["predicted.csv"], tmp_path / "predicted.csv"]
    command(*words)
    before = contents(tmp_path)
    lock("predicted.csv")
    result = command(*words)
    assert (result.status, contents(tmp_path)) == (2, before)
    assert "open in Excel or another program, close it" in result.err


def test_a_table_that_is_locked_against_reading_gets_the_same_advice(run, write, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    table = write("table.csv", csv_text(LI_HANG))
    monkeypatch.setattr(Path, "open", refuse)
    assert "open in Excel or another program, close it" in run("fit", table).err


@pytest.fixture
def exercise(run, tmp_path):
    return lambda *options: run("exercise", "-o", tmp_path / "new/set", "--format", "tex", *options)


@pytest.mark.parametrize("locked", ["01-question.tex", "02-solution.tex", "03.csv", "answers.csv"])
def test_a_locked_file_leaves_the_older_set_as_it_was(exercise, tmp_path, lock, locked):
    assert exercise("--count", 2).status == 0
    before = contents(tmp_path / "new/set")
    lock(locked)
    result = exercise("--count", 3, "--title", "Week two")
    assert (result.status, contents(tmp_path / "new/set")) == (2, before)
    assert locked in result.err


@pytest.mark.parametrize("error", [OSError(errno.EIO, "I/O error"), KeyboardInterrupt()])
def test_a_new_set_that_fails_at_its_last_file_leaves_no_folder(exercise, tmp_path, lock, error):
    lock("answers.csv", error)
    assert exercise("--count", 2).status != 0
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("make", [Path.mkdir, lambda path: path.write_text(r"\documentclass{a}")])
def test_a_set_does_not_replace_what_only_has_the_name_of_a_sheet(exercise, tmp_path, make):
    (folder := tmp_path / "new/set").mkdir(parents=True)
    make(folder / "02-question.tex")
    before = contents(folder)
    assert (exercise("--count", 2).status, contents(folder)) == (2, before)


OTHERS_DOCUMENTS = {
    "question.tex": rb"\documentclass{article}\begin{document}My thesis\end{document}",
    "report.html": b"<!DOCTYPE html><html><body>My notes on svmdesk</body></html>",
    "figure.svg": b'<?xml version="1.0"?><svg><g><desc>Drawn by svmdesk</desc></g></svg>',
    "figure.pdf": b"%PDF-1.4\n1 0 obj\n<< /Creator (LaTeX) >>\nendobj\nstartxref\n9\n%%EOF\n",
    "figure.png": b"\x89PNG\r\n\x1a\n\0\0\0\rtEXtSoftware\0GIMP",
    "libsvm.model": b"svm_type one_class\nkernel_type linear\nnr_class 2\ntotal_sv 0\nrho 1\nSV\n",
    "predicted.csv": b"student,score,predicted\nann,3,A\n",
}


@pytest.mark.parametrize("name", OTHERS_DOCUMENTS)
def test_a_users_own_document_of_the_same_format_is_kept(command, tmp_path, name):
    (target := tmp_path / name).write_bytes(OTHERS_DOCUMENTS[name])
    result = command(*OUTPUTS[name], target)
    assert (result.status, target.read_bytes()) == (2, OTHERS_DOCUMENTS[name])
    assert f"{name} exists and is not" in result.err


@pytest.mark.parametrize(
    ("name", "edit", "status"),
    [
        ("question.tex", lambda old: old.replace(b"\\section*{", b"\\section*{Week 2: "), 2),
        ("question.tex", lambda old: old.replace(b"\n", b"\r\n"), 0),
        ("libsvm.model", lambda old: old.replace(b"label -1 1", b"label 0 1"), 2),
        ("figure.pdf", lambda old: old + b"99 0 obj\n<< >>\nendobj\nstartxref\n9\n%%EOF\n", 2),
    ],
)
def test_an_output_that_was_edited_since_is_kept(command, tmp_path, name, edit, status):
    command(*OUTPUTS[name], target := tmp_path / name)
    target.write_bytes(edit(target.read_bytes()))
    assert command(*OUTPUTS[name], target).status == status


def test_growing_a_set_keeps_an_edited_sheet_and_renews_the_others(exercise, tmp_path):
    assert exercise("--count", 1).status == 0
    sheet = tmp_path / "new/set/01-question.tex"
    sheet.write_bytes(edited := sheet.read_bytes().replace(b"\\end{doc", b"Due Friday.\\end{doc"))
    result = exercise("--count", 2, "--title", "Week two")
    assert (result.status, sheet.read_bytes()) == (0, edited)
    assert "Kept 01-question.tex" in result.out
    for name in ("01-solution.tex", "02-question.tex"):
        assert b"Week two" in sheet.with_name(name).read_bytes()
