"""The dialog that writes a set of exercises."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from svmdesk.cli.main import main
from svmdesk.data.sheet_options import SheetTask
from svmdesk.view.shell.exercise_dialog import ExerciseDialog


@pytest.fixture
def dialog(user, tmp_path):
    user.do("Exercises")
    dialog = user.window.findChild(ExerciseDialog)
    dialog.folder.box.setText(str(tmp_path / "set"))
    yield dialog
    dialog.close()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.*")}


def test_it_writes_what_the_command_does(user, dialog, tmp_path):
    for field, text in (
        (dialog.count, 2),
        (dialog.points, 7),
        (dialog.seed, 5),
        (dialog.cost, "1/2"),
    ):
        user.pick(dialog.margin, "Soft")
        field.selectAll()
        QTest.keyClicks(field, str(text))
    (roster := tmp_path / "roster.txt").write_text("Student 1\nStudent 2\nStudent 3\n")
    dialog.roster.box.setText(str(roster))
    assert not dialog.count.isEnabled()
    QTest.keyClicks(dialog.title, "Week 5")
    user.pick(dialog.kernel, "Polynomial")
    user.pick(dialog.format, "LaTeX")
    for widget in (
        dialog.tasks[SheetTask.PROBLEM],
        dialog.tasks[SheetTask.SLACK],
        dialog.hint,
        dialog.write,
    ):
        user.press(widget)
    assert not dialog.isVisible()
    assert "the last for “Student 3”" in user.message()
    options = "--points 7 --seed 5 -C 1/2 --kernel poly --format tex --hint --tasks"
    words = [*options.split(), "alpha,boundary,duality,classify", "--title", "Week 5"]
    words += ["--roster", str(roster)]
    assert main(["exercise", "-o", str(tmp_path / "command"), *words]) == 0
    assert contents(tmp_path / "set") == contents(tmp_path / "command")


def test_a_refusal_keeps_the_dialog_and_what_was_typed(user, dialog, tmp_path):
    user.pick(dialog.margin, "Soft")
    dialog.cost.setText("0.001")
    user.press(dialog.write)
    assert "no answers in simple fractions" in dialog.problem.text()
    user.pick(dialog.margin, "Hard")
    assert not dialog.cost.isVisible()
    dialog.count.setValue(1)
    user.press(dialog.write)
    assert contents(tmp_path / "set")["01-solution.pdf"].startswith(b"%PDF")


def test_cancel_leaves_no_part_of_a_set(user, dialog, tmp_path):
    def cancel_once_a_sheet_is_drafted():
        if list(tmp_path.glob("set/*.part")):
            QTest.mouseClick(dialog.cancel, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))

    dialog.progress.valueChanged.connect(cancel_once_a_sheet_is_drafted)
    user.press(dialog.write)
    assert dialog.problem.text().startswith("Cancelled")
    assert not (tmp_path / "set").exists()
