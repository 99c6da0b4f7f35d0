"""Pasted cells are added to the table or replace it, and either can be undone."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

SEVEN = "a\tb\tkind\n" + "".join(f"{i}\t{i % 3}\t{'yes' if i > 3 else 'no'}\n" for i in range(7))


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.keys(Qt.Key.Key_V, modifier=Qt.KeyboardModifier.ControlModifier)


def click_new_row(user):
    user.do("Points table")
    table = user.window.drawer.points.table
    cell = table.model().index(table.model().rowCount() - 1, 1)
    table.scrollTo(cell)
    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(cell).center()
    )


@pytest.fixture
def seven(user):
    paste(user, SEVEN)
    user.press(user.window.model_panel.hard)
    return user


@pytest.mark.parametrize("is_typing", [False, True])
def test_rows_pasted_on_the_new_row_are_added_in_one_undo_step(seven, is_typing):
    click_new_row(seven)
    if is_typing:
        seven.press(seven.window.drawer.points.new)
    paste(seven, "9\t1\tyes\n-2\t0.5\tno\n")
    points = seven.machine.points
    assert (points.X[7:].tolist(), points.classification.y[7:].tolist()) == (
        [[9, 1], [-2, 0.5]],
        [1, -1],
    )
    assert seven.machine.settings.hard
    seven.do("Undo")
    assert len(seven.machine.points.classification.y) == 7


def test_cells_that_do_not_fit_add_nothing(seven):
    click_new_row(seven)
    before = seven.workspace.document
    paste(seven, "9\t1\tyes\n2\tten\tno\n")
    assert seven.message() == "No row was added. Line 2 has “ten” for b, which needs a number."
    assert seven.workspace.document is before


def test_an_empty_table_takes_the_columns_that_are_pasted(user):
    user.do("New")
    click_new_row(user)
    paste(user, SEVEN)
    assert user.machine.points.features == ("a", "b")


def test_replacing_a_table_keeps_the_settings_and_can_be_undone(seven, tmp_path):
    seven.will_answer(tmp_path / "seven.svmdesk")
    seven.do("Save")
    seven.window.activateWindow()
    seven.qtbot.waitUntil(seven.window.isActiveWindow)
    paste(seven, "0\tno\n4\tyes\n")
    assert (seven.machine.w.tolist(), seven.machine.settings.hard) == ([0.5], True)
    assert seven.window.windowTitle().startswith("Pasted cells")
    assert seven.workspace.project_file is None  # or Save would overwrite the earlier project
    seven.do("Undo")
    assert len(seven.machine.points.classification.y) == 7
    assert seven.window.windowTitle().startswith("seven.svmdesk")
    assert not seven.window.isWindowModified()


def test_pasted_cells_are_unsaved_work(user):
    paste(user, SEVEN)
    questions = user.will_answer("Cancel")
    assert not user.window.close()
    assert questions == ["Save your work on “Pasted cells” as a project?"]
    user.do("Undo")
    assert user.workspace.is_example
