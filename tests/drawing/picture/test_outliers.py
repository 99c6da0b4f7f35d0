"""The pictures of the one-class SVM, checked against scikit-learn's scores."""

import numpy as np
import pytest
from analyses import analysis_of
from pictures import Picture
from sklearn.svm import OneClassSVM

from svmdesk.analysis.evaluation import evaluate, explained
from svmdesk.analysis.unanswered import unanswered
from svmdesk.data.plan.request import Request
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.shapes.primitives import Box, Markers, Text
from svmdesk.drawing.tikz import estimate_width
from svmdesk.export.report.content import report_of
from svmdesk.export.report.parts import ChartRow
from svmdesk.formats.tables.registry import read_text

NU, COUNT = 0.2, 40


def cloud(features):
    """A picture of a Gaussian cloud, its points, and the reference's score."""
    X = np.random.default_rng(1).normal(size=(COUNT, features))
    text = "\n".join([",".join("abc"[:features]), *(",".join(map(str, row)) for row in X)])
    analysis = analysis_of(text, Request(task="outliers"), kernel="rbf", gamma=0.2, nu=NU)
    reference = OneClassSVM(gamma=0.2, nu=NU, tol=1e-9).fit(X)
    return Picture(analysis), X, lambda rows: reference.decision_function(rows) / (NU * COUNT)


def places_of(picture, form):
    marks = [m.pixels for m in picture.of(Markers) if m.symbol.form == form and m.symbol.fill]
    return picture.view.coordinates(np.vstack(marks))


def test_the_curve_is_where_the_score_is_zero_and_unusual_rows_are_triangles():
    picture, X, score = cloud(2)
    assert np.abs(score(picture.places_on(picture.style.boundary_pen))).max() < 1e-4
    assert places_of(picture, "triangle") == pytest.approx(X[score(X) < -1e-6])
    assert picture.view.coordinates(picture.rings()[:, :2]) == pytest.approx(X[score(X) < 1e-6])
    assert picture.tints_at((0, 0)) == [picture.style.palette.positive]
    assert not len(picture.places_on(picture.style.margin_pen))
    texts = list(picture.legend())
    assert texts == ["usual", "unusual", "boundary", "support vector"]


def test_with_one_feature_the_points_lie_on_the_graph_of_the_score():
    picture, X, score = cloud(1)
    assert picture.figure.cloud.coordinates[:, 1] == pytest.approx(score(X), abs=1e-6)
    x, y = picture.places_on(picture.style.boundary_pen).T
    assert y == pytest.approx(score(x[:, None]), abs=1e-6)


def test_with_more_features_the_score_is_the_horizontal_axis():
    picture, X, score = cloud(3)
    across, up = picture.figure.cloud.coordinates.T
    assert across == pytest.approx(score(X), abs=1e-6)
    assert up.std() > 0.1
    assert picture.places_on(picture.style.boundary_pen)[:, 0] == pytest.approx(0, abs=1e-12)


def test_an_unusual_new_row_has_a_cross():
    picture = cloud(2)[0]
    table = read_text("a,b\n0,0\n9,9\n", "new.csv")
    figure = figure_of(picture.figure.analysis, new_table=table)
    entries = Picture(figure).legend()
    assert figure.predicted.membership.tolist() == [1, 0]
    assert (entries["new, usual"].inner, entries["new, unusual"].inner) == (None, "cross")


def test_dual_has_the_bound_and_equal_objectives():
    picture = cloud(2)[0]
    view, box = ViewState(beside="dual"), Box(0, 0, 500, 600)
    shapes = companion_sketch(picture.figure, view, box, picture.style).shapes
    texts = [shape.text for shape in shapes if isinstance(shape, Text)]
    assert {"1/(νn) = 0.125", "Σα = 1"} <= set(texts)
    primal, dual = (text.split(" = ")[1] for text in texts if text.startswith(("primal", "dual")))
    assert primal == dual


@pytest.mark.parametrize(
    "text",
    ["a\n1\n", "a\n1\n1\n1\n", "a,b\n1,1\n1,1\n", "a,b,c\n1,1,1\n1,1,1\n", "kind\nx\ny\nx\nz\n"],
)
@pytest.mark.parametrize("nu", [1e-9, 1.0])
def test_tiny_and_constant_tables_are_drawn_with_and_without_the_answer(text, nu):
    analysis = analysis_of(text, Request(task="outliers"), kernel="laplace", nu=nu)
    for shown in (analysis, unanswered(analysis)):
        picture = Picture(shown)
        assert len(picture.scene.points) == analysis.points.count
        for name in ("dual", "loss"):
            view, box = ViewState(beside=name), Box(0, 0, 500, 600)
            sketch = companion_sketch(picture.figure, view, box, picture.style)
            assert len(sketch.extents) == (analysis.points.count if shown.model else 0)


def test_the_report_holds_the_picture():
    report = report_of(explained(evaluate(cloud(2)[0].figure.analysis)), [])
    title, rows = (
        "The model on its training rows",
        (p for p in report.parts if isinstance(p, ChartRow)),
    )
    row = next(row for row in rows if title in row.pages(estimate_width))
    page = row.pages(estimate_width)[title]
    assert {"a", "b", "unusual"} <= {shape.text for shape in page.shapes if isinstance(shape, Text)}
    assert page.height == pytest.approx(row.height)
