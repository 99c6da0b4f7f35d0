"""Keys go where the user expects, straight after a shortcut and from inside a box."""

import shiboken6
from datasets import LI_HANG, csv_text
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLineEdit, QTableView, QTabWidget, QVBoxLayout, QWidget, QWidgetItem

from svmdesk.view.commands.tab_order import move_focus

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_an_answer_can_be_typed_straight_after_its_shortcut(user):
    user.drop(csv_text(LI_HANG))
    user.keys(Qt.Key.Key_3, modifier=CONTROL)
    user.keys("1/2, 1/2", Qt.Key.Key_Tab, "-2", Qt.Key.Key_Return)
    assert [(line.w, line.b) for line in user.workspace.document.lines] == [((0.5, 0.5), -2)]
    user.keys(Qt.Key.Key_4, modifier=CONTROL)
    user.keys("2, 5", Qt.Key.Key_Return)
    assert user.workspace.probe.tolist() == [2, 5]


def test_a_point_can_be_typed_straight_after_opening_the_table(user):
    user.drop(csv_text(LI_HANG))
    user.keys(Qt.Key.Key_T, modifier=CONTROL)
    user.keys("2", Qt.Key.Key_Tab, "7", Qt.Key.Key_Tab, "1", Qt.Key.Key_Return)
    assert user.machine.points.X[3:].tolist() == [[2, 7]]


def test_the_focus_goes_on_from_a_button_that_vanishes_when_it_is_pressed(user):
    user.do("A rare class")
    button = user.banner("Every point").button
    button.setFocus()
    user.keys(Qt.Key.Key_Space)
    assert user.workspace.document.settings.balanced
    assert user.window.picture.isAncestorOf(user.window.focusWidget())


def test_a_text_box_lets_the_windows_shortcuts_through(user, tmp_path):
    """Offscreen, a text box ignores Ctrl+E, so the test makes it claim the key as under X11."""
    box = user.window.model_panel.cost.box

    class Greedy(QObject):
        def eventFilter(self, watched, event):
            is_taken = event.type() == QEvent.Type.ShortcutOverride and event.key() == Qt.Key.Key_E
            if is_taken:
                event.accept()
            return is_taken

    box.installEventFilter(Greedy(box))
    box.setFocus()
    user.will_answer(tmp_path / "figure.svg")
    user.keys(Qt.Key.Key_E, modifier=CONTROL)
    assert (tmp_path / "figure.svg").exists()


def test_moving_the_focus_leaves_python_no_hold_on_what_qt_may_delete(qtbot):
    qtbot.addWidget(window := QWidget())
    layout, tabs, table, inner = QVBoxLayout(window), QTabWidget(), QTableView(), QVBoxLayout()
    last, first = QLineEdit(), QLineEdit()
    tabs.addTab(table, "Table")
    layout.addLayout(inner)
    layout.addWidget(last)
    layout.addWidget(tabs)
    inner.addWidget(first)
    window.show()
    viewport = table.viewport()
    first.setFocus()
    assert move_focus(window, is_forward=True) and window.focusWidget() is last
    assert shiboken6.isValid(viewport)
    assert not any(isinstance(each, QWidgetItem) for each in shiboken6.getAllValidWrappers())
