"""scikit-learn's answers, on a table for which every setting changes the answer."""

import numpy as np
import pytest
from datasets import csv_text, gaussians
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

each_setting = pytest.mark.parametrize(
    ("standardize", "balanced"),
    [(False, False), (True, False), (False, True), (True, True)],
    ids=["plain", "standardised", "balanced", "both"],
)


def lopsided():
    """Overlapping classes of unequal size, in unequal units."""
    X, y = gaussians(np.random.default_rng(3), 63, 2, 1.8, positive_share=0.3)
    return np.round(X * [0.3, 3] + [1, -2], 3), y


def lopsided_csv():
    return csv_text(np.column_stack(lopsided()).tolist())


def options(standardize, balanced):
    switches = {"--standardize": standardize, "--balanced": balanced}
    return [option for option, is_on in switches.items() if is_on]


def reference(X, y, C, standardize, balanced, class_weight=None):
    scaler = StandardScaler(with_mean=standardize, with_std=standardize)
    svc = SVC(C=C, kernel="linear", tol=1e-8, class_weight="balanced" if balanced else class_weight)
    return make_pipeline(scaler, svc).fit(X, y)


def line_of(model):
    """w and b in the file's units."""
    b, *ends = model.decision_function([[0, 0], [1, 0], [0, 1]])
    return np.array(ends) - b, b


def classify(new, X, y, C, standardize, balanced, class_weight=None):
    """By scikit-learn's w and the middle of the best b: LIBSVM may take an end of their range."""
    w, _ = line_of(reference(X, y, C, standardize, balanced, class_weight))
    weights = compute_sample_weight("balanced" if balanced else class_weight, y)
    kinks = y - X @ w
    losses = np.maximum(0, 1 - y * (X @ w + kinks[:, None])) @ weights
    best = kinks[losses <= losses.min() + 1e-11]
    return np.where(new @ w + (best.min() + best.max()) / 2 >= 0, 1, -1)


def held_out(X, y, folds, C, standardize, balanced):
    """Each point's class, as predicted without the points of its fold."""
    predicted = np.zeros(len(y))
    for fold in set(folds):
        held = folds == fold
        weights = restoring_weights(y[~held], y)
        predicted[held] = classify(X[held], X[~held], y[~held], C, standardize, balanced, weights)
    return predicted


def restoring_weights(part, whole):
    """Class weights that give the labels `part` the class shares of `whole`."""
    return {label: np.mean(whole == label) / np.mean(part == label) for label in set(part)}


def cross_predicted(X, y, folds, method="predict", standardize=False, **parameters):
    """The held-out answers of an SVC with these parameters, with the class shares restored."""
    answers = np.zeros(len(y))
    for fold in set(folds):
        held = folds == fold
        svc = SVC(tol=1e-9, class_weight=restoring_weights(y[~held], y), **parameters)
        model = make_pipeline(StandardScaler(with_mean=standardize, with_std=standardize), svc)
        answers[held] = getattr(model.fit(X[~held], y[~held]), method)(X[held])
    return answers
