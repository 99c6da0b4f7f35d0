"""A kernel machine's curves are the level sets of its score, on the screen and in files."""

from functools import partial
from itertools import combinations

import numpy as np
import pytest
from analyses import analysis_of, table_text
from pictures import Picture, distances_from_text, distances_to
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.svm import SVC

from svmdesk.drawing.picture.layers.pinned import pin_of
from svmdesk.drawing.shapes.style import LIGHT

X, CLASSES = make_moons(80, noise=0.2, random_state=0)
Y = 2 * CLASSES - 1
KERNELS = [
    {"kernel": "rbf", "gamma": 2.0},
    {"kernel": "rbf", "gamma": 300.0},
    {"kernel": "poly", "gamma": 1.0, "degree": 3},
    {"kernel": "laplace", "gamma": 1.0},
]


def moons(**settings):
    return analysis_of(table_text(X, Y), C=10.0, **settings)


def peer(**settings):
    if settings["kernel"] == "laplace":
        settings = {"kernel": partial(laplacian_kernel, gamma=settings["gamma"])}
    return SVC(C=10, coef0=1, tol=1e-9, **settings).fit(X, Y)


@pytest.mark.parametrize("settings", KERNELS)
def test_points_on_the_margin_lie_on_their_drawn_curves(settings):
    picture, model = Picture(moons(**settings)), peer(**settings)
    free = X[model.support_[np.abs(model.dual_coef_[0]) < 10 - 1e-6]]
    margins = picture.strokes(picture.style.margin_pen.__eq__)
    assert len(free) > 3
    assert distances_to(margins, picture.view.pixels(free)).max() < 0.5  # pixels


@pytest.mark.parametrize("span", [1, 1e-3, 1e-7])
@pytest.mark.parametrize("settings", KERNELS[::2])
def test_the_boundary_stays_sharp_at_any_zoom(settings, span):
    analysis = moons(**settings)
    scores = analysis.machine.scores
    low, high = X[scores(X).argmin()], X[scores(X).argmax()]
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if scores(middle[None])[0] < 0 else (low, middle)
    picture = Picture(analysis, (low[0] - span, low[0] + span, low[1] - span, low[1] + span))
    strokes = picture.strokes(picture.style.boundary_pen.__eq__)
    middles = picture.view.coordinates((strokes[:, :2] + strokes[:, 2:]) / 2)
    slopes = [scores(middles + step) - scores(middles) for step in np.diag(1 / picture.view.scale)]
    assert np.hypot(*(strokes[:, 2:] - strokes[:, :2]).T).sum() > 500
    assert (np.abs(scores(middles)) / np.hypot(*slopes)).max() < 0.3  # pixels


def test_the_laplace_boundary_is_drawn_where_the_score_is_zero():
    picture = Picture(moons(**KERNELS[3]))
    drawn = picture.places_on(picture.style.boundary_pen)
    scores = peer(**KERNELS[3]).decision_function(drawn[picture.view.contains(drawn)])
    assert len(scores) > 100
    assert scores == pytest.approx(0, abs=0.02)


@pytest.mark.parametrize("kernel", ["rbf", "laplace"])
def test_a_tamed_and_weighed_boundary_is_drawn_in_the_units_of_the_file(kernel):
    skewed = np.column_stack([X[:, 0], np.exp(2 * X[:, 1])])
    analysis = analysis_of(table_text(skewed, Y), C=3.0, kernel=kernel, weigh_columns=True)
    picture = Picture(analysis)
    drawn = picture.places_on(picture.style.boundary_pen)
    assert analysis.machine.encoder.taming.features == (1,)
    assert len(drawn) > 100
    assert analysis.machine.scores(drawn) == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("threshold", [0.0, 0.6])
def test_the_tint_changes_at_the_threshold_which_is_drawn_and_named(threshold):
    picture, model = Picture(moons(threshold=threshold, **KERNELS[0])), peer(**KERNELS[0])
    places = picture.view.coordinates(np.random.default_rng(0).uniform(0, [800, 600], (200, 2)))
    for place, score in zip(places, model.decision_function(places), strict=True):
        expected = [LIGHT.positive if score >= threshold else LIGHT.negative]
        expected += [LIGHT.ink] if abs(score) < 1 else []
        is_on_a_curve = np.abs(score - np.array([threshold, 1, -1])).min() < 0.002
        assert is_on_a_curve or picture.tints_at(place) == expected
    drawn = picture.places_on(picture.style.threshold_pen)
    assert bool(len(drawn)) == bool(picture.texts("threshold: f = 0.6")) == bool(threshold)
    if threshold:
        drawn = drawn[picture.view.contains(drawn)]
        assert model.decision_function(drawn) == pytest.approx(threshold, abs=0.01)


@pytest.mark.parametrize("size", [(800, 600), (450, 450)])
@pytest.mark.parametrize("settings", KERNELS[::2])
def test_curve_labels_keep_clear_of_the_edge_and_of_each_other(settings, size):
    names = Picture(moons(**settings), size=size).texts("f = ")
    assert len(names) == 3
    for name in names:
        edges = [(0, name.y), (size[0], name.y), (name.x, 0), (name.x, size[1])]
        assert distances_from_text(name, np.array(edges)).min() > name.size / 2
    for first, second in combinations(names, 2):
        assert distances_from_text(first, np.array([[second.x, second.y]]))[0] > 3 * first.size


def test_the_boundary_label_does_not_cover_where_the_boundary_crosses_itself():
    corners = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]])
    xor = analysis_of(table_text(corners, np.array([-1, -1, 1, 1])), kernel="poly")
    picture = Picture(xor, size=(620, 460))
    (name,) = picture.texts("f = 0")
    assert distances_from_text(name, picture.view.pixels(np.zeros((1, 2))))[0] > name.size


@pytest.mark.parametrize("features", [1, 2])
def test_the_label_of_a_pinned_boundary_covers_no_curve(features):
    analysis = analysis_of(table_text(X[:, :features], Y), kernel="rbf", gamma=2.0)
    picture = Picture(analysis, pin=pin_of(Picture(analysis).figure))
    (name,) = picture.texts("pinned")
    ends = picture.strokes(picture.style.boundary_pen.__eq__)
    assert distances_from_text(name, ends[:, :2]).min() > 0
