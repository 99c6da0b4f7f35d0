"""The shapes of a picture lie where the mathematics puts them."""

from itertools import combinations

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import XOR, ZAKI, gaussians

from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.picture.plot import plot
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.primitives import Box, Markers, Segments, Shading, Text
from svmdesk.drawing.shapes.style import LIGHT, Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.drawing.tikz import estimate_width
from svmdesk.model.learning.sides import SlackState

STYLE = Style(LIGHT, estimate_width)


def drawn(analysis, kind, ranges=None, style=STYLE):
    figure = figure_of(analysis)
    view = Viewport(ranges or figure.ranges, Box(0, 0, 800, 600))
    shapes = plot(Scene(figure, view, style))
    return view, [shape for shape in shapes if isinstance(shape, kind)]


def cloud(count, features=2):
    return analysis_of(table_text(*gaussians(np.random.default_rng(0), count, features)))


@pytest.mark.parametrize("features", [1, 2, 6])
def test_lines_and_slack_segments_end_where_they_should(features):
    analysis = cloud(40, features)
    (w, b), fit = figure_of(analysis).line, analysis.machine
    view, strokes = drawn(analysis, Segments, (-12, 12, -12, 12))

    def levels(wanted):
        ends = np.concatenate([stroke.ends for stroke in strokes if wanted(stroke.pen)])
        return (view.coordinates(ends.reshape(-1, 2)) @ w + b).reshape(-1, 2)

    assert levels(STYLE.boundary_pen.__eq__) == pytest.approx(np.zeros((1, 2)), abs=1e-9)
    assert levels(STYLE.margin_pen.__eq__) == pytest.approx(np.array([[1, 1], [-1, -1]]))
    wrong = fit.sides.states == SlackState.MISCLASSIFIED
    expected = np.column_stack([fit.scores(fit.points.X), fit.points.classification.y])[wrong]
    assert wrong.any()
    largest_first = expected[np.argsort(expected[:, 0] * expected[:, 1])]
    assert levels(lambda pen: pen.colour == LIGHT.alarm and not pen.dash) == pytest.approx(
        largest_first
    )


def test_each_state_of_each_class_has_its_own_marker():
    assert (
        len({STYLE.point_marker(side, state, 10) for side in (0, 1) for state in SlackState}) == 8
    )


def test_labels_never_overlap_and_zooming_in_brings_more():
    analysis = cloud(400)

    def slack_labels(ranges):
        view, texts = drawn(analysis, Text, ranges)
        level = [text for text in texts if not text.angle]
        for a, b in combinations(level, 2):
            room = (estimate_width(a.text, 12) + estimate_width(b.text, 12)) / 2
            assert abs(a.x - b.x) >= room or abs(a.y - b.y) >= 12
        places = view.coordinates(np.array([(t.x, t.y) for t in level if t.text.startswith("ξ")]))
        return (np.abs(places) < 0.6).all(axis=1).sum()

    assert slack_labels((-0.6, 0.6, -0.6, 0.6)) > slack_labels(None) + 5


def test_large_data_is_a_density_until_zoomed_in():
    analysis = cloud(20_000)
    assert len(drawn(analysis, Shading)[1]) == 2
    assert sum(len(marks.pixels) for marks in drawn(analysis, Markers)[1]) < 10
    close = (-0.2, 0.2, -0.2, 0.2)
    assert not drawn(analysis, Shading, close)[1]
    assert sum(len(marks.pixels) for marks in drawn(analysis, Markers, close)[1]) > 200


@pytest.mark.parametrize("hard", [False, True])
def test_no_line_is_drawn_without_a_boundary(hard):
    pens = [stroke.pen for stroke in drawn(analysis_of(XOR, hard=hard), Segments)[1]]
    assert STYLE.boundary_pen not in pens
    assert STYLE.margin_pen not in pens


def test_with_every_layer_hidden_nothing_is_left():
    style = Style(LIGHT, estimate_width, hidden=frozenset(layer.name for layer in Layer))
    assert drawn(analysis_of(ZAKI), object, style=style)[1] == []
