"""Clipping a line to the viewport."""

import numpy as np

from svmdesk.drawing.shapes.primitives import Box
from svmdesk.drawing.shapes.viewport import Viewport


def test_a_line_whose_position_is_lost_to_rounding_error_is_not_drawn():
    view, w = Viewport((-1, 1, -1, 1), Box(0, 0, 100, 100)), np.array([1e-300, 0])
    assert view.line(w, -1.0, level=-1.0) is None
    assert view.line(w, 0.0).tolist() == [[50, 0], [50, 100]]
