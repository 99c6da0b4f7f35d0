"""The picture's colours, rings and readings say what the mathematics says."""

import numpy as np
import pytest
from datasets import LI_HANG, ZAKI, arrays, csv_text
from oracle import reference
from PySide6.QtTest import QTest

from svmdesk.drawing.shapes.primitives import Markers

# Its boundary is x1 + x2 = 4.
NAMED = "x1,x2,answer\n3,3,yes\n4,3,yes\n1,1,no\n"


def colour_near(user, place):
    """The commonest colour around a point, so that a grid line is not taken for the background."""
    image, spot = user.canvas.viewport().grab().toImage(), user.spot(place)
    steps = range(-3, 4)
    found = [image.pixelColor(spot.x() + dx, spot.y() + dy) for dx in steps for dy in steps]
    return max(found, key=found.count)


def hue_near(user, place):
    colour = colour_near(user, place)
    if colour.blue() == colour.red():
        return "grey"
    return "blue" if colour.blue() > colour.red() else "orange"


def marked(user, is_wanted):
    """The coordinates, in the file's units, of the marks that have the wanted symbol."""
    view = user.canvas.visible_part()
    marks = [s for s in user.canvas.shapes() if isinstance(s, Markers) and is_wanted(s.symbol)]
    return sorted(
        place for mark in marks for place in view.coordinates(mark.pixels).round(6).tolist()
    )


def is_ring(symbol):
    return symbol.form == "circle" and symbol.fill is None


@pytest.mark.parametrize(
    ("sign", "upper", "lower"), [(1, "blue", "orange"), (-1, "orange", "blue")]
)
def test_each_side_is_tinted_as_its_points_are(user, sign, upper, lower):
    user.drop(csv_text([(x1, x2, sign * y) for x1, x2, y in LI_HANG]))
    assert [hue_near(user, place) for place in [(4, 3), (3.7, 2.6)]] == [upper, upper]
    assert [hue_near(user, place) for place in [(1, 1), (0.9, 0.88)]] == [lower, lower]


@pytest.mark.parametrize(("common", "hue"), [(1, "blue"), (-1, "orange")])
def test_without_a_boundary_the_plane_is_tinted_as_the_only_predicted_class(user, common, hue):
    corners = [(x1, x2, common) for x1 in (0, 4) for x2 in (0, 4)]
    user.drop(csv_text([*corners, (2, 2, -common)]))
    assert hue_near(user, (1.2, 2.7)) == hue


def test_where_every_score_is_a_tie_the_plane_is_tinted_positive(user):
    user.drop(NAMED)
    user.enter(user.window.model_panel.cost.box, "0")
    assert hue_near(user, (2.2, 1.7)) == "blue"


def test_circles_are_positive_and_squares_negative(user):
    user.drop(NAMED)
    circles = marked(user, lambda symbol: symbol.form == "circle" and not is_ring(symbol))
    assert circles == [[3, 3], [4, 3]]
    assert marked(user, lambda symbol: symbol.form == "square") == [[1, 1]]


def test_the_rings_are_on_scikit_learns_support_vectors(user):
    X, y = arrays(ZAKI)
    user.drop(csv_text(ZAKI))
    support = reference(X, y, 1, standardize=False, balanced=False)[-1].support_vectors_
    assert marked(user, is_ring) == sorted(support.tolist())


def test_a_point_on_the_margin_with_zero_alpha_has_no_ring(user):
    # w = Σαyx = (1, 0) has no second component, so α is 0 at (1, 2).
    user.drop(csv_text([(-1, 0, -1), (1, 0, 1), (1, 2, 1), (3, 1, 1)]))
    assert marked(user, is_ring) == [[-1, 0], [1, 0]]


@pytest.mark.parametrize(("typed", "name"), [("2, 2", "yes"), ("2, 1.999", "no")])
def test_the_probe_gives_a_tie_to_the_positive_class(user, typed, name):
    user.drop(NAMED)
    panel = user.window.point_panel
    user.window.tabs.setCurrentIndex(2)
    user.enter(panel.coordinates, typed)
    assert f"predicted class: {name}" in panel.reading.text()
    texts = [getattr(shape, "text", "") for shape in user.canvas.shapes()]
    assert [text.partition(" → class ")[2] for text in texts if " → " in text] == [name]


def test_the_reading_under_the_cursor_gives_a_tie_to_the_positive_class(user):
    user.drop(NAMED)
    user.workspace.change_view(snap=True)
    QTest.mouseMove(user.canvas.viewport(), user.spot((2, 2)))
    assert user.window.reading.text().endswith("= 0 → class yes")


def test_a_predicted_tie_is_drawn_as_positive(user, write):
    user.drop(NAMED)
    user.will_answer(write("new.csv", "x1,x2\n2,2\n2,1.5\n"))
    user.do("Predict a table")
    user.go_to("Picture")
    assert [hue_near(user, place) for place in np.array([(2, 2), (2, 1.5)])] == ["blue", "orange"]
    assert marked(user, lambda symbol: symbol.form == "diamond") == [[2, 1.5], [2, 2]]
