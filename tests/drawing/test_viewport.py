"""Lines within a view."""

import numpy as np

from svmdesk.drawing.shapes import Box
from svmdesk.drawing.viewport import Viewport


def test_a_line_that_rounding_has_lost_is_not_drawn():
    view, w = Viewport((-1, 1, -1, 1), Box(0, 0, 100, 100)), np.array([1e-300, 0])
    assert view.line(w, -1.0, level=-1.0) is None
    assert view.line(w, 0.0).tolist() == [[50, 0], [50, 100]]
