"""The convex hulls match Qhull's, and their shortest segment matches the hard margin."""

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import ISLR, XOR, gaussians
from pictures import Picture
from scipy.spatial import ConvexHull
from sklearn.svm import SVC

from svmdesk.drawing.shapes.convex_hull import convex_hull, shortest_segment

SQUARE = np.array([[0.0, 0], [2, 0], [2, 2], [0, 2]])
HULLS = frozenset({"HULLS"})


@pytest.mark.parametrize("seed", range(6))
def test_the_vertices_match_qhulls_and_are_in_order(seed):
    random = np.random.default_rng(seed)
    places = random.normal(size=(300, 2)) * (1, 1e4) + (1e6, 0)
    if seed % 2:  # many points are equal or collinear
        places = random.integers(0, 6, (40, 2)).astype(float)
    ours, theirs = convex_hull(places), ConvexHull(places)
    assert set(map(tuple, places[theirs.vertices])) <= set(map(tuple, ours))
    x, y = (ours - ours[0]).T
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == pytest.approx(theirs.volume)


def test_equal_points_have_one_vertex_and_collinear_points_two():
    assert convex_hull(np.ones((3, 2))).tolist() == [[1, 1]]
    assert convex_hull(np.array([[1.0, 1], [1, 3], [1, 2]])).tolist() == [[1, 1], [1, 3]]


@pytest.mark.parametrize("seed", range(6))
def test_the_segment_joins_the_means_of_the_support_vectors(seed):
    X, y = gaussians(np.random.default_rng(seed), 30, 2, 8)
    model = SVC(kernel="linear", C=1e9, tol=1e-10).fit(X, y)
    pulls = (model.dual_coef_[0] * sign for sign in (-1, 1))
    ends = [np.average(model.support_vectors_, axis=0, weights=pull.clip(0)) for pull in pulls]
    picture = Picture(analysis_of(table_text(X, y), hard=True), extra=HULLS)
    assert picture.places_on(picture.style.hull_gap_pen) == pytest.approx(np.array(ends), abs=1e-4)
    assert picture.texts("gap ")[0].text == f"gap {2 / np.linalg.norm(model.coef_):.4g}"


def test_between_parallel_edges_the_middle_segment_is_taken():
    assert shortest_segment(SQUARE, SQUARE + np.array([5, 1])) == pytest.approx(
        np.array([[2, 1.5], [5, 1.5]])
    )


@pytest.mark.parametrize(
    "other",
    [SQUARE + 2, SQUARE / 2 + 0.3, np.array([[-1.0, 1], [3, 1.2]]), np.array([[1.0, 0.5]]), SQUARE],
)
def test_hulls_that_touch_cross_or_contain_each_other_have_no_segment(other):
    assert shortest_segment(SQUARE, other) is None
    assert shortest_segment(other, SQUARE) is None


@pytest.mark.parametrize(("rows", "has_gap"), [(ISLR, True), (XOR, False)])
def test_the_hulls_are_drawn_only_when_asked_for(rows, has_gap):
    analysis = analysis_of(rows)
    for extra in (frozenset(), HULLS):
        picture = Picture(analysis, extra=extra)
        edges = picture.places_on(picture.style.pen(picture.style.class_colour(0), 1.6))
        squares = {(x1, x2) for x1, x2, y in rows if y < 0 and extra}
        assert set(map(tuple, edges.round(9))) == squares
        assert bool(picture.texts("gap")) == (has_gap and bool(extra))
