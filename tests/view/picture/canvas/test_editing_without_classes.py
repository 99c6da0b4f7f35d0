"""Editing and probing a regression and outliers on the canvas, with the mouse and the keyboard."""

import numpy as np
import pytest
from analyses import document_of
from PySide6.QtCore import Qt

from svmdesk.data.plan.request import Request
from svmdesk.drawing.picture.overlay import describe_point
from svmdesk.drawing.shapes.primitives import Text
from svmdesk.drawing.shapes.style import Layer
from svmdesk.view.picture.canvas.gestures import Tool
from svmdesk.view.picture.canvas.layers import layer_applies

# With ε = 1, the flattest line within 1 of these points is y = 0.75x + 3.
LINE = "x,y\n0,2\n2,4\n6,8\n8,10\n"
SQUARE = "a,b\n0,0\n4,0\n0,4\n4,4\n2,2\n"


def show(user, text, task, **settings):
    user.workspace.change("Open", document_of(text, Request(task=task), **settings))
    user.settle()
    user.workspace.change_view(snap=True, ranges=(-2, 12, -1.4, 11.4), equal_axes=False)
    user.canvas.setFocus()
    user.settle()


def rows(user):
    data = user.settle().points
    labels = [data.task.truth] if data.task.PREDICTS_NUMBERS else []
    return np.column_stack([data.X, *labels]).tolist()


def texts(user):
    return [shape.text for shape in user.canvas.shapes() if isinstance(shape, Text)]


def test_a_point_is_added_dragged_out_of_the_tube_nudged_and_deleted(user):
    show(user, LINE, "regress", C=100.0, epsilon=1.0)
    user.canvas.set_tool(Tool.CIRCLE)
    assert user.canvas.tool is Tool.POINT
    user.click((4, 6))
    assert rows(user)[4] == [4, 6]
    assert (*user.machine.w, user.machine.b) == pytest.approx((0.75, 3))
    user.keys("v")
    user.drag((4, 6), (5, 9), (4, 10))
    assert rows(user)[4] == [4, 10]
    # The point lifts the line until the others hold it on the tube's lower edge: y = x + 3.
    assert (*user.machine.w, user.machine.b) == pytest.approx((1, 3))
    assert "ξ = 2" in texts(user)
    assert describe_point(user.workspace.figure, 4).endswith("ξ = 2, outside the tube\nβ = 100")
    user.keys(Qt.Key.Key_Up)
    assert rows(user)[4] == [4, 11]
    user.do("Undo")
    user.do("Undo")
    assert rows(user)[4] == [4, 6]
    user.keys(Qt.Key.Key_Delete)
    assert len(rows(user)) == 4
    user.keys("p")
    user.click((10, 2))
    assert "y ≈ 10.5" in texts(user)
    absent = Layer.HULLS, Layer.USER_LINES, Layer.NORMAL, Layer.PROJECTION, Layer.SIDES
    assert not any(layer_applies(user.workspace.figure, layer) for layer in absent)


def test_on_a_log_scale_no_label_is_dragged_or_added_below_zero(user):
    show(user, LINE, "regress", log_target=True)
    user.drag((2, 4), (2, 1), (2, -1))
    user.canvas.set_tool(Tool.POINT)
    user.click((5, -1))
    assert rows(user) == [[0, 2], [2, 1], [6, 8], [8, 10]]


def test_among_contours_a_drag_keeps_the_label_and_a_new_point_gets_the_prediction(user):
    show(user, "a,b,y\n0,0,1\n4,0,9\n0,4,5\n4,4,13\n", "regress", C=100.0, epsilon=0.0)
    user.canvas.set_tool(Tool.POINT)
    user.click((8, 2))
    assert rows(user)[4] == [8, 2, 1 + 2 * 8 + 2]
    user.drag((8, 2), (9, 7))
    assert rows(user)[4] == [9, 7, 19]


def test_a_point_that_is_dragged_out_of_the_cloud_becomes_unusual(user):
    show(user, SQUARE, "outliers", kernel="rbf", gamma=0.02, nu=0.7)
    assert user.workspace.figure.cloud.membership[4] == 1
    user.drag((2, 2), (11, 10))
    assert rows(user)[4] == [11, 10]
    assert user.workspace.figure.cloud.membership[4] == 0
    user.canvas.set_tool(Tool.POINT)
    user.click((2, 1))
    assert rows(user)[5] == [2, 1]
    user.keys("p")
    user.click((10, 1))
    assert any(text.endswith("→ unusual") for text in texts(user))
