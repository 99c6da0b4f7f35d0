"""The projection of data with more than two features onto a plane."""

import numpy as np
import pytest
from analyses import analysis_of, dataset, encoded, machine_of, table_text
from datasets import blobs, blobs_csv, gaussians
from pictures import Picture
from scipy.sparse import csr_array
from sklearn.decomposition import PCA
from sklearn.svm import SVC

from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.picture.plane import PlaneKind, plane_for
from svmdesk.drawing.picture.projection_axes import principal_axes
from svmdesk.drawing.shapes.primitives import Polygon


@pytest.fixture
def data():
    X, y = gaussians(np.random.default_rng(0), 120, 5)
    return encoded(dataset(X * [1, 3, 10, 0.1, 2] + 50, y))[1]


@pytest.mark.parametrize("standardize", [False, True])
def test_every_score_can_be_read_off_the_plane(data, standardize):
    fit = machine_of(data.X, data.classification.y, standardize=standardize)
    plane = plane_for(data, fit)
    w, b = plane.line(fit.w, fit.b)
    assert plane.project(data.X) @ w + b == pytest.approx(fit.scores(data.X))
    place = np.array([0.3, -2])
    assert plane.project(plane.point_at(place, data)[None])[0] == pytest.approx(place)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_plane_is_an_orthogonal_projection_of_what_the_solver_saw(standardize):
    X, y = gaussians(np.random.default_rng(0), 120, 5)
    X = X * ([1e-9, 3, 1e6, 0.1, 2] if standardize else [1, 3, 2, 0.1, 2])
    Z = (X - X.mean(axis=0)) / X.std(axis=0) if standardize else X
    oracle = SVC(kernel="linear", tol=1e-9).fit(Z, y)
    norm = np.linalg.norm(w := oracle.coef_[0])
    picture = Picture(analysis_of(table_text(X, y), standardize=standardize))
    across, up = picture.figure.cloud.coordinates.T
    assert across == pytest.approx(oracle.decision_function(Z) / norm, abs=2e-3)
    rest = Z - np.outer(Z @ w, w) / norm**2
    assert np.var(up, ddof=1) == pytest.approx(np.linalg.eigvalsh(np.cov(rest.T))[-1], rel=1e-3)
    (label,) = picture.texts("d = ")
    assert float(label.text.split()[2]) == pytest.approx(2 / norm, rel=2e-3)
    assert picture.figure.titles[0].startswith("training rows")


def test_the_height_is_not_just_the_column_with_the_largest_numbers():
    X, y = gaussians(np.random.default_rng(0), 120, 5)
    X[:, 3] += 3 * X[:, 4]
    X[:, 2] = 500 * np.random.default_rng(1).normal(size=120)
    heights = figure_of(analysis_of(table_text(X, y))).cloud.coordinates[:, 1]
    assert abs(np.corrcoef(heights, X[:, 2])[0, 1]) < 0.8


def test_in_two_standardised_features_the_arrow_is_as_long_as_the_solvers_margin():
    X, y = gaussians(np.random.default_rng(0), 30, 2)
    X *= [1, 40]
    picture = Picture(analysis_of(table_text(X, y), standardize=True), hidden=frozenset({"NORMAL"}))
    margin = 2 / np.linalg.norm(SVC(kernel="linear", tol=1e-9).fit(X / X.std(axis=0), y).coef_)
    assert [text.text for text in picture.texts("d = ")] == [f"d = {margin:.4g} (standardised)"]
    tips = [head.corners[0] for head in picture.of(Polygon) if head.opacity == 1]
    ends = picture.view.coordinates(np.array(tips)) / X.std(axis=0)
    assert np.linalg.norm(ends[1] - ends[0]) == pytest.approx(margin, rel=1e-4)


def test_the_view_does_not_flip_as_c_moves(data):
    plane = None
    for C in np.geomspace(1e-5, 10, 30):
        plane, earlier = (
            plane_for(data, machine_of(data.X, data.classification.y, C=C), plane),
            plane,
        )
        assert earlier is None or plane.axes[:, 1] @ earlier.axes[:, 1] > 0


def test_without_a_w_it_shows_the_principal_axes(data):
    plane = plane_for(data, machine_of(data.X, data.classification.y, C=0))
    assert plane.kind is PlaneKind.PRINCIPAL
    scores = PCA(2).fit_transform(data.X / data.X.std(axis=0))  # as one feature has most variance
    assert np.abs(plane.project(data.X)) == pytest.approx(np.abs(scores))


@pytest.mark.parametrize("C", [1e-300, 1e-20])
def test_the_points_stay_apart_however_far_the_boundary_is(C):
    X, y = gaussians(np.random.default_rng(0), 40, 4, positive_share=0.7)
    X[y < 0] += 9  # so that w is not 0
    figure = figure_of(analysis_of(table_text(X, y), C=C))
    left, right, bottom, top = figure.ranges
    spans = np.ptp(figure.cloud.coordinates, axis=0)
    assert figure.analysis.machine.has_boundary
    assert (spans > 0.7 * np.array([right - left, top - bottom])).all()
    assert spans.min() > 1


@pytest.mark.parametrize("pair", [None, ("a", "b")])
def test_leaving_out_one_of_many_features_does_not_flip_the_picture(pair):
    random = np.random.default_rng(3)
    X, y = blobs(random, 45, 60, 3, 12)
    X += np.outer(random.exponential(size=45), random.choice([-1, 1], 60))
    figures = [
        figure_of(analysis_of(blobs_csv(np.delete(X, column, axis=1), y)).with_pair(pair))
        for column in range(12)
    ]
    for axis in (0, 1):
        assert np.corrcoef([figure.cloud.coordinates[:, axis] for figure in figures]).min() > 0.5


@pytest.mark.parametrize("stored", [np.asarray, csr_array])
@pytest.mark.parametrize("shape", [(100, 40), (100, 600), (8, 600)])
def test_the_first_principal_axes_are_those_of_a_full_decomposition(stored, shape):
    random = np.random.default_rng(0)
    rates = random.exponential(size=(shape[0], 2)) @ random.exponential(size=(2, shape[1]))
    X = random.poisson(rates).astype(float)
    _, spreads, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    found, found_spreads = principal_axes(stored(X), 2)
    assert np.abs(axes[:2] @ found) == pytest.approx(np.eye(2), abs=1e-4)
    assert found_spreads == pytest.approx(spreads[:2])


def test_with_a_kernel_and_three_features_the_horizontal_axis_is_the_score():
    X, y = gaussians(np.random.default_rng(0), 30, 3)
    machine = machine_of(X, y, kernel="rbf", gamma=0.3)
    plane = plane_for(machine.points, machine, curved=True)
    expected = SVC(gamma=0.3, tol=1e-9).fit(X, y).decision_function(X)
    assert plane.project(X, machine.points)[:, 0] == pytest.approx(expected, abs=1e-5)
    assert plane.project(X[:3])[:, 0] == pytest.approx(expected[:3], abs=1e-5)
