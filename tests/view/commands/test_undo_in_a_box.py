"""Undo takes back an entered value while the cursor is still in its box."""

from datasets import ISLR, csv_text
from oracle import lopsided_csv
from PySide6.QtCore import Qt

from svmdesk.view.data.selection_bar import SelectionBar

CONTROL = Qt.KeyboardModifier.ControlModifier


def check_undo(user, box, text):
    before = user.workspace.document
    user.enter(box, text)
    after = user.workspace.document
    assert after is not before and box.hasFocus()
    user.keys(Qt.Key.Key_Z, modifier=CONTROL)
    assert user.workspace.document is before
    user.keys(Qt.Key.Key_Z, modifier=CONTROL | Qt.KeyboardModifier.ShiftModifier)
    assert user.workspace.document is after


def test_on_the_data_page(user):
    page = user.data(csv_text([(k % 7, k % 5, k % 3, k + 0.5) for k in range(30)], "a,b,c,price"))
    user.press(next(each for each in page.task_bar.tasks.buttons if each.text() == "Classes"))
    check_undo(user, page.classes.at_least, "10")
    page.columns.selectRow(0)
    check_undo(user, page.findChild(SelectionBar).missing, "6")


def test_in_the_side_panel(user):
    user.drop(csv_text(ISLR))
    panel = user.window.model_panel
    user.do("Your answer panel")
    check_undo(user, user.window.lines_panel.w, "1, 2")
    check_undo(user, panel.cost.box, "7")
    user.choose_kernel("Polynomial")
    check_undo(user, panel.degree, "4")
    check_undo(user, panel.coef0, "3")


def test_on_the_threshold_tab(user):
    user.drop(lopsided_csv())
    check_undo(user, user.evaluation("Threshold").threshold.threshold, "0.25")
    check_undo(user, user.evaluation().threshold.costs[0], "5")


def test_typing_that_was_not_entered_is_undone_in_the_box(user):
    box = user.window.model_panel.cost.box
    user.enter(box, "7")
    user.keys("5")
    user.keys(Qt.Key.Key_Z, modifier=CONTROL)
    assert (box.text(), user.machine.settings.C) == ("7", 7)
