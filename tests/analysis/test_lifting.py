"""A kernel's lifted plane reproduces its scores, and an illustration's separates the classes."""

import numpy as np
import pytest
from analyses import analysis_of, table_text
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmdesk.analysis.lifting import LiftKind, lifting_of
from svmdesk.analysis.unanswered import unanswered


def rings(features, count=40):
    X = np.random.default_rng(features).normal(0, 1, (count, features))
    radii = (X**2).sum(axis=1)
    return X * 1.5 + 0.7, np.where(radii < np.median(radii), 1, -1)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("features", "kernel", "degree", "coef0", "way"),
    [
        (1, "poly", 2, 1.5, LiftKind.SQUARE),
        (1, "poly", 2, 0.0, LiftKind.SQUARE),
        (1, "poly", 3, 1.0, LiftKind.CURVED_PART),
        (1, "rbf", 2, 1.0, LiftKind.SCORE),
        (2, "poly", 2, 0.0, LiftKind.PRODUCTS),
        (2, "poly", 2, 1.0, LiftKind.CURVED_PART),
        (2, "rbf", 2, 1.0, LiftKind.SCORE),
    ],
)
def test_the_plane_scores_lifted_points_as_libsvm_does(
    features, kernel, degree, coef0, way, standardize
):
    X, y = rings(features)
    settings = {"kernel": kernel, "degree": degree, "coef0": coef0, "gamma": 0.4}
    lifting = lifting_of(analysis_of(table_text(X, y), standardize=standardize, **settings))
    scaler = StandardScaler(with_mean=standardize, with_std=standardize).fit(X)
    peer = SVC(tol=1e-9, **settings).fit(scaler.transform(X), y)
    w, b = lifting.plane
    assert lifting.kind is way
    assert lifting.coordinates @ w + b == pytest.approx(
        peer.decision_function(scaler.transform(X)), abs=1e-3
    )
    if way is not LiftKind.PRODUCTS:
        nodes = lifting.surface.reshape(-1, features + 1)
        expected = peer.decision_function(scaler.transform(nodes[:, :-1]))
        assert nodes @ w + b == pytest.approx(expected, abs=1e-3)


def test_three_products_are_the_feature_map_of_the_homogeneous_quadratic_kernel():
    X, y = rings(2)
    places = lifting_of(analysis_of(table_text(X, y), kernel="poly", coef0=0.0)).coordinates
    assert places @ places.T == pytest.approx((X @ X.T) ** 2)


@pytest.mark.parametrize("features", [1, 2])
def test_an_illustration_separates_what_no_line_does(features):
    X = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [3, 3], [-3, 3], [3, -3], [-3, -3]])[
        :, :features
    ]
    y = np.repeat([1, -1], 4)
    analysis = analysis_of(table_text(X, y), hard=True)
    lifting = lifting_of(analysis)
    w, b = lifting.plane
    assert analysis.overlap is not None
    assert lifting.kind is LiftKind.ILLUSTRATION
    assert (y * (lifting.coordinates @ w + b)).min() == pytest.approx(1)
    assert lifting_of(unanswered(analysis)).plane is None
