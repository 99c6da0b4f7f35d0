"""Editing points on the canvas and in the table, the user's lines, and the probe."""

import numpy as np
import pytest
from analyses import table_text
from datasets import ISLR, LI_HANG, ZAKI, csv_text, gaussians
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmdesk.workspace.opening import EXAMPLES, open_example

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def islr(user):
    """A user who has entered the ISLR exercise by clicking on the grid."""
    user.do("New")
    user.press(user.window.model_panel.hard)
    user.canvas.setFocus()
    for x, y, sign in ISLR:
        user.keys("c" if sign > 0 else "s")
        user.click((x + 0.1, y - 0.1))
    user.keys("v")
    return user


def points(user):
    data = user.settle().points
    return [tuple(row) for row in np.column_stack([data.X, data.classification.y]).tolist()]


def cell(user, row, column):
    return user.window.drawer.points.model.index(row, column).data()


def click_cell(user, row, column):
    table = user.window.drawer.points.table
    centre = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=centre)


def test_a_textbook_exercise_can_be_entered_by_clicking(islr):
    assert points(islr) == ISLR
    assert (*islr.machine.w, islr.machine.b) == (-2, 2, 1)
    assert "α is not unique" in islr.details().notes.text()


def test_one_class_gives_a_hint(user):
    user.do("New")
    user.click((1, 1))
    assert "square" in user.banner("only circles").notice.text


def test_moving_a_point_that_is_no_support_vector_leaves_the_line_still(islr):
    islr.drag((1, 4), (0, 5))
    assert points(islr)[3] == (0, 5, 1)
    assert (*islr.machine.w, islr.machine.b) == (-2, 2, 1)


def test_a_drag_moves_the_boundary_but_not_the_view_and_is_one_undo_step(islr):
    view, outcomes = islr.canvas.visible_part(), []

    def look():
        assert islr.canvas.visible_part() == view
        outcomes.append(islr.machine and tuple(islr.machine.w))

    islr.drag((4, 3), (5, 3), (3, 5), (6, 2), on_the_way=look)
    assert len(set(outcomes)) == 3
    assert outcomes[1] is None  # the classes overlap there
    islr.do("Undo")
    assert points(islr) == ISLR
    islr.do("Redo")
    assert points(islr)[5] == (6, 2, -1)


def test_select_nudge_flip_and_delete(islr):
    islr.drag((0.5, 4.5), (3.5, 3.5))
    islr.click((4, 1), SHIFT)
    islr.click((3, 4), SHIFT)
    assert islr.workspace.selected_points.tolist() == [3, 6]
    islr.keys(Key.Key_Up, "f")
    assert (points(islr)[3], points(islr)[6]) == ((1, 5, -1), (4, 2, 1))  # one step of the grid
    islr.keys(Key.Key_Delete)
    assert points(islr) == ISLR[:3] + ISLR[4:6]
    for _ in range(3):
        islr.keys(Key.Key_Z, modifier=Qt.KeyboardModifier.ControlModifier)
    assert points(islr) == ISLR


def test_the_keyboard_alone_selects_and_moves_by_short_decimals(user):
    user.drop(csv_text([(0.1, 0.2, 1), (3, 3, -1)]))
    user.canvas.setFocus()
    user.keys(Key.Key_PageDown, *[Key.Key_Right] * 3)
    assert points(user)[0] == (0.13, 0.2, 1)


def test_the_table_shows_sorts_filters_and_copies(user, qtmodeltester):
    user.drop(csv_text(ZAKI))
    user.do("Points table")
    panel = user.window.drawer.points
    qtmodeltester.check(panel.model)
    shown = [cell(user, 17, column) for column in range(9)]
    assert shown == ["18", "5", "3", "-1", "1.83333", "−1.83333", "2.83333", "1", "misclassified"]
    header = panel.table.horizontalHeader()
    for _ in range(2):
        spot = header.rect().center()
        spot.setX(header.sectionViewportPosition(6) + 20)
        QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert [cell(user, row, 0) for row in range(4)] == ["18", "16", "17", "15"]
    user.pick(panel.filter, "0 < ξ")
    user.press(panel.copy_button)
    copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert [line[0] for line in copied] == ["line", "18", "16"]


def test_the_selection_is_linked_both_ways(islr):
    islr.do("Points table")
    islr.click((4, 4))
    table = islr.window.drawer.points.table
    assert [index.row() for index in table.selectionModel().selectedRows()] == [2]
    click_cell(islr, 1, 0)
    assert islr.workspace.selected_points.tolist() == [1]


def test_points_can_be_typed_one_after_another(user):
    user.do("New")
    user.do("Points table")
    user.press(user.window.drawer.points.new)
    for x, y, name in (("3", "3", "+1"), ("4", "6/2", "Circle"), ("1", "1", "s")):
        user.keys(x, Key.Key_Tab, y, Key.Key_Tab, name, Key.Key_Tab)
    assert points(user) == LI_HANG
    user.keys("90", Key.Key_Tab, "70", Key.Key_Tab, "+", Key.Key_Return)
    assert user.canvas.visible_part().contains(np.array([[90, 70]])).all()


def test_cells_are_edited_with_more_than_two_features(user):
    user.drop(table_text(*gaussians(np.random.default_rng(0), 9, 4)))
    user.do("Points table")
    for column, text in ((3, "2.5"), (5, "-1"), (2, "oops")):
        click_cell(user, 0, column)
        user.keys(text[0], text[1:], Key.Key_Return)
    assert points(user)[0][2::2] == (2.5, -1)
    assert "“oops” is not a number" in user.window.statusBar().currentMessage()


@pytest.mark.parametrize("sorted_by_x", [False, True])
def test_typing_across_a_row_stays_with_its_point(islr, sorted_by_x):
    islr.do("Points table")
    islr.window.drawer.points.table.sortByColumn(int(sorted_by_x), Qt.SortOrder.AscendingOrder)
    click_cell(islr, 0, 1)
    for keys in (["9", Key.Key_Tab], ["7"], [Key.Key_Return]):  # each waits for the answer
        islr.keys(*keys)
    expected = list(ISLR)
    expected[3 * sorted_by_x] = (9, 7, 1)
    assert points(islr) == expected
    assert cell(islr, islr.window.drawer.points.table.currentIndex().row(), 1) == "2"  # the next


def test_a_letter_typed_on_a_class_cell_does_not_trigger_a_shortcut(islr):
    islr.do("Points table")
    click_cell(islr, 0, 3)
    islr.keys("s", Key.Key_Return)
    assert points(islr)[0] == (3, 4, -1)


def test_undo_in_mid_drag_ends_the_drag(islr):
    islr.keys("c")
    undo = iter([islr.workspace.history.undo, lambda: None])
    islr.drag((6, 6), (5, 6), (6, 5), on_the_way=lambda: next(undo)())
    assert points(islr) == ISLR


def test_a_drawn_line_is_centred_and_rescaled(islr):
    islr.keys("l")
    islr.drag((0, 0), (2, 3), (6, 5))
    panel = islr.window.lines_panel
    assert "the optimum's is 0.7071" in panel.details.text()
    islr.drag((6, 5), (6, 6))
    assert "Not separating" in panel.verdict.text()
    islr.press(panel.centre)
    assert "k = 0.3536" in panel.details.text()
    assert "The right line" in panel.verdict.text()
    islr.press(panel.rescale)
    assert panel.verdict.text().startswith("Optimal")
    islr.press(panel.remove)
    assert islr.workspace.document.lines == ()


def test_typed_lines_are_checked_against_the_soft_optimum(user):
    user.drop(csv_text(ZAKI))
    user.do("Your answer panel")
    panel = user.window.lines_panel
    user.enter(panel.w, "1")
    assert "needs 2 numbers" in panel.problem.text()
    for w, b in (("5/6, 1/3", "-10/3"), ("1, 0", "-3")):
        panel.w.setText(w)
        user.enter(panel.b, b)
        user.press(panel.keep)
    assert [panel.lines.item(row).text().split() for row in (0, 1)] == [
        ["B1", "optimal"],
        ["B2", "not", "the", "best,", "2", "misclassified"],
    ]
    assert "Σξ = 7; the optimum's is 5.667" in panel.details.text()


def test_the_probe_and_the_projection(islr):
    panel = islr.window.point_panel
    islr.keys("p")
    islr.click((6, 1))
    assert panel.reading.text() == "w·x + b = −9\npredicted class: square (−1)"
    islr.enter(panel.coordinates, "1/2, 0")
    assert panel.reading.text() == "w·x + b = 0\npredicted class: circle (+1)"
    islr.do("Select")
    islr.click((3, 4))
    for words in ("‖w‖ = 2.828", "‖x‖ = 5", "θ = 81.9°", "cos θ = 2", "boundary = 1.061"):
        assert words in panel.projection.text()


def test_large_data_can_be_dragged_and_undo_shares_the_table(user):
    X, y = gaussians(np.random.default_rng(0), 20_000, 2)
    X[0] = 6, -4
    user.drop(table_text(X, y))
    table = user.workspace.document.table
    user.drag((6, -4), (-3, -3))
    assert user.machine.solution.slack[0] > 5
    assert user.workspace.document.table is table
    assert [len(patch.rows) for patch in user.workspace.document.edits.patches.values()] == [1, 1]


def test_a_table_that_is_not_yet_solved_is_not_said_to_have_no_points(user):
    user.do("New")
    user.workspace.open(open_example(EXAMPLES[0]))
    notices = [notice.text for notice in user.window.banner.notices]
    assert notices[0] == "The points appear once they are solved."
    user.settle()
    assert notices[0] not in [notice.text for notice in user.window.banner.notices]
