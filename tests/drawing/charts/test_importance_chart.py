"""The bars of What matters."""

import numpy as np

from svmdesk.drawing.charts.importance import importance_chart
from svmdesk.drawing.shapes.primitives import Box, Text
from svmdesk.drawing.shapes.style import LIGHT, Style
from svmdesk.model.evaluation.importance import Importance


def test_the_strongest_weights_that_fit_are_in_order_of_size_whatever_their_sign():
    importance = Importance("weights", tuple("abcde"), np.array([-5.0, 4, -3, 2, 1]))
    style = Style(LIGHT, lambda text, font: len(text) * font / 2)
    shapes = importance_chart(importance, "weight")(Box(0, 0, 600, 12 * style.font), style).shapes
    title, *texts = (shape for shape in shapes if isinstance(shape, Text))
    names = sorted((text.y, text.text) for text in texts if text.text in importance.names)
    assert title.text == "What matters: the 4 strongest of 5"
    assert [name for _, name in names] == list("abcd")


def test_a_few_bars_leave_no_blank_rows_and_do_not_fill_the_page():
    chart = importance_chart(Importance("weights", ("a", "b"), np.array([2.0, 1])), "weight")
    view = chart(Box(0, 0, 600, 600), Style(LIGHT, lambda text, font: len(text))).viewport
    assert max(view.ranges[2:]) < 2 and view.box.height < 200
