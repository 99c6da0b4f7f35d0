"""The dual, the loss and the lift in the window."""

from xml.etree import ElementTree

import numpy as np
import pytest
from datasets import LI_HANG, ZAKI, csv_text
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from svmdesk.drawing.shapes.primitives import Text

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def opened(user, title):
    user.do(title)
    return user.window.picture.companion


def words(view):
    return " ".join(shape.text for shape in view.sketch().shapes if isinstance(shape, Text))


def spot_of(view, point):
    left, top, right, bottom = view.sketch().extents[point]
    return QPoint(round((left + right) / 2), round((top + bottom) / 2))


def drag(view, start, end):
    QTest.mousePress(view, LEFT, pos=start)
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, LEFT, pos=end)


@pytest.mark.parametrize("title", ["Dual", "Loss", "Lift"])
def test_a_click_selects_the_point_everywhere(user, title):
    user.drop(csv_text(LI_HANG))
    view = opened(user, title)
    QTest.mouseClick(view, LEFT, pos=spot_of(view, 1))
    assert user.workspace.selected_points.tolist() == [1]
    QTest.mouseClick(view, LEFT, pos=QPoint(3, 3))
    assert user.workspace.selected_points.tolist() == []


def test_the_dual_follows_the_canvas_and_c(user):
    user.drop(csv_text(LI_HANG))
    view = opened(user, "Dual")
    assert user.find("Ring sizes by α").isChecked()
    user.click((1, 1))
    assert "α = 1/4 and y·f(x) = 1" in words(view)
    user.enter(user.window.model_panel.cost.box, "0.1")
    assert "Σαy = 1/10 − 1/10 = 0" in words(view)
    opened(user, "Dual")
    assert not view.isVisible()
    assert not user.find("Ring sizes by α").isChecked()


def test_a_box_in_the_loss_view_selects_the_misclassified_points(user):
    user.drop(csv_text(ZAKI))
    view, wrong = opened(user, "Loss"), np.flatnonzero(user.machine.solution.slack > 1)
    corner = max((spot_of(view, point) for point in wrong), key=QPoint.x) + QPoint(4, 4)
    drag(view, QPoint(2, 2), corner)
    assert user.workspace.selected_points.tolist() == wrong.tolist()


def test_the_lift_rotates_with_the_mouse_and_the_keys(user):
    user.do("Rings")
    view = opened(user, "Lift")
    before, (_, pitch) = view.sketch().extents, user.workspace.view.turn
    drag(view, QPoint(60, 60), QPoint(140, 100))
    assert np.abs(view.sketch().extents - before).max() > 20
    assert user.workspace.view.turn[1] > pitch
    view.setFocus()
    user.keys(*[Qt.Key.Key_Down] * 20)
    assert user.workspace.view.turn[1] == 90
    assert not user.workspace.history.canUndo()


def test_a_view_is_exported_as_a_figure(user, tmp_path):
    user.drop(csv_text(ZAKI))
    assert not user.find("View beside the picture").isEnabled()
    opened(user, "Dual")
    user.will_answer(tmp_path / "dual.svg")
    user.do("View beside the picture")
    texts = ElementTree.parse(tmp_path / "dual.svg").iterfind(".//{*}text")
    assert "dual: Σα − ‖w‖²/2 = 437/72" in "".join(text.text or "" for text in texts)


def test_on_a_small_screen_the_side_panel_makes_room(user):
    window, page = user.window, user.window.picture
    window.resize(1008, 728)
    user.do("A unit on the SVM")
    user.go_to_scene("Each point pushes with its α")
    assert not window.tabs.isVisible()
    assert user.canvas.width() > page.companion.width() > 380
    user.enter(user.window.scene.controls.cost.box, "2")
    assert user.machine.settings.C == 2
    user.keys(Qt.Key.Key_1, modifier=CONTROL)
    assert window.result_panel.isVisible()
    assert not user.window.scene.controls.isVisible()
    user.do("Points table")
    assert (window.width(), window.height()) == (1008, 728)
    buttons = [page.bar.widgetForAction(each) for each in page.bar.actions() if each.isVisible()]
    assert all(button.isVisible() for button in buttons)


def test_an_empty_view_is_not_exported(user):
    opened(user, "Dual")
    user.do("Hide the answer")
    user.do("View beside the picture")
    assert user.message() == "The view is empty. The answer is hidden."
