"""Typing in the Points table, and what it says of each point."""

import pytest
from datasets import ISLR, ZAKI, csv_text
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

TAB, ENTER = Qt.Key.Key_Tab, Qt.Key.Key_Return


def points(user):
    data = user.settle().all_points
    return [
        (*x, data.classification.classes[k])
        for x, k in zip(data.X.tolist(), data.classification.membership, strict=True)
    ]


def column(user, place):
    model = user.window.drawer.points.model
    place %= model.columnCount()
    return [model.index(row, place).data() for row in range(model.rowCount() - 1)]


@pytest.fixture
def panel(user):
    user.drop(csv_text(ISLR))
    user.do("Points table")
    return user.window.drawer.points


def type_keys(user, *keys):
    """Send the keys one at a time, because the focus passes to the editor after the first."""
    user.keys(*(each for key in keys for each in (key if isinstance(key, str) else [key])))


@pytest.mark.parametrize("between", [TAB, ENTER])
def test_points_are_typed_one_after_another_as_soon_as_the_table_opens(user, panel, between):
    type_keys(
        user, "2", between, "3", between, "-1", ENTER, "-1.5", between, "5", between, "1", ENTER
    )
    assert points(user)[7:] == [(2, 3, "-1"), (-1.5, 5, "1")]
    table = panel.table
    user.qtbot.waitUntil(
        lambda: table.viewport().rect().contains(table.visualRect(table.currentIndex()))
    )


def test_enter_in_an_existing_row_moves_to_the_next_rows_first_cell(user, panel):
    panel.table.setCurrentIndex(panel.model.index(0, 2))
    type_keys(user, "7", ENTER, "8", ENTER)
    assert points(user)[:2] == [(3, 7, "1"), (8, 2, "1")]


def test_a_refused_cell_is_asked_for_again(user, panel):
    type_keys(user, "2", TAB, "x", TAB, "3", TAB, "7", ENTER, "1", ENTER)
    assert points(user)[7:] == [(2, 3, "1")]


def test_typing_after_the_table_is_opened_again_overwrites_nothing(user, panel):
    panel.table.setCurrentIndex(panel.model.index(0, 1))
    user.do("Points table")
    user.do("Points table")
    type_keys(user, "9", TAB, "9", TAB, "1", ENTER)
    assert points(user) == [*((x1, x2, str(y)) for x1, x2, y in ISLR), (9, 9, "1")]


def test_a_point_keeps_its_number_and_its_tool_tip_gives_its_line_in_the_file(user, panel):
    user.click((3, 4))
    QTest.keyClick(user.canvas, Qt.Key.Key_Delete)
    user.settle()
    assert column(user, 0) == list("234567")
    assert panel.model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole) == "Point 2 (line 3)"


def test_support_vectors_are_not_called_fine_and_can_be_listed_alone(user):
    user.drop(csv_text(ZAKI))
    user.do("Points table")
    panel = user.window.drawer.points
    support = [str(point + 1) for point in user.machine.solution.alpha.nonzero()[0]]
    user.pick(panel.filter, "α > 0")
    assert column(user, 0) == support
    assert set(column(user, -1)) == {"on the margin", "inside the margin", "misclassified"}


def test_the_table_fits_a_small_screen(user):
    user.window.resize(1024, 700)
    user.do("Points table")
    assert user.window.minimumSizeHint().width() < 900
    assert user.window.width() == 1024


@pytest.fixture
def every_second(user):
    """A table of 600 points, of which those on the right are selected."""
    user.drop(
        csv_text(
            [(place % 2 * 10 + place / 1000, place % 7, place % 2 * 2 - 1) for place in range(600)]
        )
    )
    user.do("Points table")
    user.drag((9.5, -0.4), (11, 6.4))
    return user.window.drawer.points.table


def highlighted_in_sight(table):
    rows = range(table.rowAt(0), table.rowAt(table.viewport().height() - 1))
    return [row % 2 for row in rows if table.selectionModel().isRowSelected(row)], len(rows) // 2


def test_a_large_selection_is_highlighted_wherever_the_table_is_scrolled(user, every_second):
    for row in (0, 300, 500):
        every_second.verticalScrollBar().setValue(row)
        parities, half = highlighted_in_sight(every_second)
        assert parities == [1] * half
        assert half > 0
    assert user.workspace.selected_points.tolist() == list(range(1, 600, 2))


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [
        (Qt.KeyboardModifier.ControlModifier, list(range(3, 600, 2))),
        (Qt.KeyboardModifier.NoModifier, [1]),
    ],
)
def test_a_click_in_the_table_takes_account_of_selected_rows_off_screen(
    user, every_second, modifier, expected
):
    spot = every_second.visualRect(every_second.model().index(1, 0)).center()
    QTest.mouseClick(every_second.viewport(), Qt.MouseButton.LeftButton, modifier, spot)
    assert user.workspace.selected_points.tolist() == expected


def test_keys_queued_after_enter_go_to_the_next_point(user, panel):
    for key in ("2", TAB, "3", TAB, "1", ENTER, "4", TAB, "5", TAB, "1", ENTER):
        event = QKeyEvent(
            QEvent.Type.KeyPress,
            0 if isinstance(key, str) else key,
            Qt.KeyboardModifier.NoModifier,
            key if isinstance(key, str) else "",
        )
        QApplication.sendEvent(QApplication.focusWidget(), event)  # without running the event loop
    assert points(user)[7:] == [(2, 3, "1"), (4, 5, "1")]
