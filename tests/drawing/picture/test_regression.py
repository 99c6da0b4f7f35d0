"""The pictures of a regression: the tube, the contours, and actual against predicted."""

import math

import numpy as np
import pytest
from analyses import analysis_of
from pictures import Picture, distances_to
from sklearn.svm import SVR

from svmdesk.data.plan.request import Request
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.picture.legend_entries import legend_entries
from svmdesk.drawing.picture.page import page_of
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Shading, Text
from svmdesk.drawing.shapes.style import DARK, LIGHT, Style
from svmdesk.drawing.tikz import estimate_width
from svmdesk.formats.tables.registry import read_text

# With ε = 1 and a large C, the flattest line within 1 of the four points on y = x + 2 runs through
# (0, 3) and (8, 9). The two at x = 4 lie 2 above and 3 below its tube, and their pulls cancel.
X, Y = np.array([0.0, 2, 4, 4, 6, 8]), np.array([2.0, 4, 9, 2, 8, 10])
TUBE = {"C": 100.0, "epsilon": 1.0}


def csv(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def regression(header, *columns, **settings):
    return analysis_of(csv(header, *columns), Request(task="regress", label="y"), **settings)


def slack_segments(picture):
    ends = picture.strokes(lambda pen: pen.colour == LIGHT.faint and not pen.dash)
    return picture.view.coordinates(ends.reshape(-1, 2)).reshape(-1, 4)


@pytest.mark.parametrize("log_target", [False, True])
def test_one_feature_gives_the_textbook_picture(log_target):
    scaled, unscaled = (np.exp, np.log) if log_target else (np.asarray, np.asarray)
    analysis = regression("x,y", X, scaled(Y), log_target=log_target, **TUBE)
    ranges = (0, 8, 0, 1.1 * float(scaled(11)))
    picture = Picture(analysis, ranges, extra=frozenset({"LEAST_SQUARES"}))
    x, y = picture.places_on(picture.style.boundary_pen).T
    assert unscaled(y) == pytest.approx(0.75 * x + 3)
    x, y = picture.places_on(picture.style.margin_pen).T
    assert set((unscaled(y) - 0.75 * x - 3).round(6)) == {-1, 1}
    x, y = picture.places_on(picture.style.least_squares_pen).T
    assert unscaled(y) == pytest.approx(np.polyval(np.polyfit(X, Y, 1), x))
    expected = [[4, scaled(2), 4, scaled(5)], [4, scaled(9), 4, scaled(7)]]
    assert slack_segments(picture) == pytest.approx(np.array(expected))
    assert picture.texts("2ε")[0].text == ("2ε = 2 (a factor of 7.39)" if log_target else "2ε = 2")
    x1, top, x2, bottom = picture.strokes(picture.style.pen(LIGHT.ink).__eq__)[0]
    (x, high), (_, low) = picture.view.coordinates(np.array([[x1, top], [x2, bottom]]))
    assert unscaled([low, high]) == pytest.approx([0.75 * x + 2, 0.75 * x + 4])
    assert "least squares" in picture.legend()


def test_support_vectors_are_ringed_and_slacks_labelled():
    picture = Picture(regression("x,y", X, Y, **TUBE))
    ringed = picture.view.coordinates(picture.rings()[:, :2])
    assert ringed == pytest.approx(np.array([[0, 2], [4, 9], [4, 2], [8, 10]]))
    assert {text.text for text in picture.texts("ξ")} == {"ξ = 2", "ξ = 3"}
    assert list(picture.legend()) == [
        *("in the tube", "outside it", "support vector", "prediction", "tube", "slack ξ")
    ]


def test_a_tube_that_holds_everything_is_flat_and_has_no_rings_or_slacks():
    picture = Picture(regression("x,y", X, Y, epsilon=4.5))
    assert picture.places_on(picture.style.boundary_pen)[:, 1] == pytest.approx(6)
    assert not len(picture.rings())
    assert not {"support vector", "slack ξ"} & set(picture.legend())


def test_contours_lie_where_the_prediction_has_their_value():
    random = np.random.default_rng(0)
    points = random.uniform(-2, 2, (40, 2))
    y = 10 + 4 * np.sin(points[:, 0]) + 2 * points[:, 1]
    settings = {"kernel": "rbf", "gamma": 0.5, "C": 5.0, "epsilon": 0.2}
    picture = Picture(regression("a,b,y", *points.T, y, **settings))
    reference, edges = SVR(tol=1e-8, **settings).fit(points, y), picture.figure.scale.edges
    assert 9 < len(edges) < 25
    predicted = reference.predict(picture.places_on(picture.style.contour_pen))
    assert np.abs(predicted[:, None] - edges).min(axis=1).max() < 0.01
    labels = [text for text in picture.of(Text) if text.text[0].isdigit()]
    assert len(labels) > 2
    (key,) = legend_entries(picture.scene, picture.shapes, picture.style)[0]
    for point, value in zip(points, reference.predict(points), strict=True):
        if np.abs(value - np.array(edges)).min() > 0.01:
            assert picture.tints_at(point) == [key.sample.colours[np.digitize(value, edges[1:-1])]]
    for marks in (each for each in picture.of(Markers) if each.symbol.fill):
        for place in picture.view.coordinates(marks.pixels):
            row = np.abs(points - place).sum(axis=1).argmin()
            residual = y[row] - reference.predict(points[[row]])[0]
            form = "triangle" if residual > 0.2001 else "wedge" if residual < -0.2001 else "circle"
            assert marks.symbol.form == form
            assert marks.symbol.fill == key.sample.colours[np.digitize(y[row], edges[1:-1])]


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_the_colour_scale_grows_lighter_so_that_it_needs_no_hue(palette):
    figure = figure_of(regression("a,b,y", X, X**2, Y))
    colours = [bytes.fromhex(palette.colour(look.hue)[1:]) for look in figure.looks]
    luminance = (np.array(list(map(list, colours))) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)
    assert (np.diff(luminance) > 0).all()


def test_with_a_category_the_tube_runs_along_the_diagonal():
    # The cheapest way to come within 1 of both groups predicts 1 and 9.
    picture = Picture(regression("kind,y", "aabb", [0, 0.5, 9.5, 10], **TUBE))
    expected = np.array([[1, 0], [1, 0.5], [9, 9.5], [9, 10]])
    assert picture.figure.cloud.coordinates == pytest.approx(expected)
    assert picture.figure.plane.titles == ("predicted y", "actual y")
    assert not picture.figure.can_move_points
    x, y = picture.places_on(picture.style.margin_pen).T
    assert set((y - x).round(6)) == {-1, 1}


def test_a_new_row_is_drawn_at_its_label_or_else_on_the_curve():
    table = read_text("x,y\n4,1.5\n12,\n", "new.csv")
    figure = figure_of(regression("x,y", X, Y, **TUBE), new_table=table)
    assert figure.predicted.coordinates == pytest.approx(np.array([[4, 1.5], [12, 12]]))
    assert figure.ranges[1] > 12


@pytest.mark.parametrize("features", [1, 2, 3])
def test_many_rows_become_a_density_image(features):
    points = np.random.default_rng(0).normal(size=(features + 1, 4200)).round(3)
    header = ",".join([*"abc"[:features], "y"])
    picture = Picture(regression(header, *points[:-1], points.sum(axis=0)))
    assert picture.of(Shading)
    assert picture.of(Curve)
    assert sum(len(marks.pixels) for marks in picture.of(Markers)) < 50
    assert "in the tube" not in picture.legend()


def sketch_of(analysis, name):
    style = Style(LIGHT, estimate_width)
    return companion_sketch(figure_of(analysis), ViewState(beside=name), Box(0, 0, 500, 600), style)


def test_dual_shows_signed_bars_and_equal_objectives():
    sketch = sketch_of(regression("x,y", X, Y, **TUBE), "dual")
    texts = [shape.text for shape in sketch.shapes if isinstance(shape, Text)]
    objective = f"{0.75**2 / 2 + 100 * (2 + 3):.6g}"
    assert f"primal: ‖w‖²/2 + C·Σξ = {objective}" in texts
    assert f"dual: Σβy − εΣ|β| − ‖w‖²/2 = {objective}" in texts
    assert {"C = 100", "−C", "|β| = C"} <= set(texts)
    assert sketch.extents[:, 1].argmin() == 2  # the point above the tube has β = C


def test_loss_puts_each_point_on_the_insensitive_loss():
    sketch = sketch_of(regression("x,y", X, Y, **TUBE), "loss")
    pixels, residuals = sketch.extents[:, :2], Y - 0.75 * X - 3
    assert np.corrcoef(pixels[:, 0], residuals)[0, 1] == pytest.approx(1)
    assert np.corrcoef(pixels[:, 1], [0, 0, 2, 3, 0, 0])[0, 1] == pytest.approx(-1)
    inside = next(shape.shapes for shape in sketch.shapes if hasattr(shape, "shapes"))
    squared, own = (shape.pixels for shape in inside if isinstance(shape, Curve))
    assert distances_to(np.hstack([own[:-1], own[1:]]), pixels).max() < 1e-6
    assert np.diff(squared[:, 1], 3) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("features", [1, 2, 3])
@pytest.mark.parametrize(
    ("y", "settings"),
    [
        (Y, {"epsilon": 0.0, "kernel": "poly"}),
        (Y, {"C": 0.0, "kernel": "laplace"}),
        (0 * Y + 7, {}),
        (1e9 + Y, {"kernel": "rbf"}),
        (1e-9 * Y, {}),
        (10.0 ** (9 * Y), {"log_target": True, "epsilon": 800.0}),
        (Y - 3, {"log_target": True}),  # refused, so there is no model
        (Y[:1], {}),
    ],
)
def test_awkward_regressions_are_drawn_with_finite_shapes(features, y, settings):
    columns = [(X**power)[: len(y)] for power in range(1, features + 1)]
    analysis = regression(",".join([*"abc"[:features], "y"]), *columns, y, **settings)
    page = page_of(figure_of(analysis), ViewState(), estimate_width)
    assert math.isfinite(page.height)
    drawn = [each for each in page.shapes[0].shapes if isinstance(each, Curve | Markers)]
    assert all(np.isfinite(each.pixels).all() for each in drawn)
    assert sum(len(each.pixels) for each in drawn if isinstance(each, Markers)) >= len(y)
    for name in ("dual", "loss"):
        assert len(sketch_of(analysis, name).extents) == (len(y) if analysis.model else 0)
