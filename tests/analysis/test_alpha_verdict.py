"""The verdict on a user's α."""

import numpy as np
import pytest
from analyses import fitted, machine_of
from datasets import ISLR, LI_HANG, ZAKI, gaussians
from scipy.sparse import csr_array
from sklearn.svm import SVC

from svmdesk.analysis.alpha_verdict import check_alpha
from svmdesk.phrasing.alpha_verdict import explain_alpha
from svmdesk.phrasing.typed_answer import parse_alpha

HARD, POLY = {"hard": True}, {"hard": True, "kernel": "poly"}
XOR = [(-1, -1, -1), (-1, 1, 1), (1, -1, 1), (1, 1, -1)]
FAR = [(0, 0, -1), (6, 0, 1)]  # both α are 2/6² = 1/18
NEAR = [(0, 0, -1), (0.4, 0, 1)]  # both α are 2/0.4² = 12.5
TWICE = [(0, 0, -1), (0, 0, -1), (1, 0, 1)]


def checked(fit, text):
    return check_alpha(fit, parse_alpha(text, fit.points.count, "α"))


@pytest.mark.parametrize(
    ("rows", "settings", "alpha", "verdict"),
    [
        (LI_HANG, HARD, "1/4, 0, 1/4", "optimal"),
        (LI_HANG, HARD, "0.25 0 .25", "optimal"),
        (LI_HANG, HARD, "0.25, 0, 0.26", "unbalanced"),
        (LI_HANG, HARD, "0.26, 0, 0.26", "suboptimal"),
        (LI_HANG, HARD, "0.3, 0, 0.3", "suboptimal"),
        (LI_HANG, HARD, "0, 2/13, 2/13", "suboptimal"),
        (LI_HANG, HARD, "0, 0, 0", "suboptimal"),
        (LI_HANG, HARD, "3/2, -1, 1/2", "out_of_range"),
        (LI_HANG, HARD, "1, -1, 5", "out_of_range"),
        (LI_HANG, {"C": 0.1}, "0.1, 0, 0.1", "optimal"),
        (LI_HANG, {"C": 0.1}, "0.11, 0, 0.11", "out_of_range"),
        (LI_HANG, {"C": 1 / 6}, "0.17, 0, 0.17", "optimal"),
        (LI_HANG, {"C": 1e-4}, "0, 0, 0", "suboptimal"),
        (LI_HANG, {"C": 1e-4}, "0.001, 0, 0.001", "out_of_range"),
        (LI_HANG, {"C": 0}, "0, 0, 0", "optimal"),
        (FAR, HARD, "0.06, 0.06", "optimal"),
        (FAR, HARD, "0.05, 0.05", "suboptimal"),
        (FAR, HARD, "1/17, 1/17", "suboptimal"),
        (NEAR, HARD, "12.5, 12.5", "optimal"),
        (NEAR, HARD, "12, 12", "suboptimal"),
        (NEAR, HARD, "12, 13", "unbalanced"),
        (NEAR, HARD, "10, 5001/500", "unbalanced"),
        (ISLR, HARD, "0, 1, 3, 0, 0, 4, 0", "optimal"),
        (ISLR, HARD, "0, 1, 3, 0, 0, 4.5, 0", "unbalanced"),
        (ISLR, HARD, "0, 1, 3, 0, 2, 2, 0", "suboptimal"),
        (ISLR, HARD, "0, 1, 3, 0, 0, 4, -1e-3", "out_of_range"),
        (XOR, POLY, "1/8, 1/8, 1/8, 1/8", "optimal"),
        (XOR, POLY, "0.13, 0.13, 0.12, 0.12", "optimal"),
        (XOR, POLY, "1/4, 1/4, 0, 0", "suboptimal"),
        (XOR, POLY, "0, 0, 0, 0", "suboptimal"),
        # Each class's α sum to 1/(1 − K) = 1/(1 − 1/e) = 1.582.
        (TWICE, {"hard": True, "kernel": "rbf", "gamma": 1}, "1.58, 0, 1.58", "optimal"),
        (TWICE, {"hard": True, "kernel": "rbf", "gamma": 1}, "0.5, 1.08, 1.58", "optimal"),
        (TWICE, {"hard": True, "kernel": "rbf", "gamma": 1}, "0.5, 1, 1.5", "suboptimal"),
    ],
)
def test_verdicts(rows, settings, alpha, verdict):
    assert checked(fitted(rows, **settings), alpha).verdict == verdict


@pytest.mark.parametrize("t", [0, 1 / 3, 1.5, 3])
@pytest.mark.parametrize("kernel", [{}, {"kernel": "poly", "degree": 1}])
def test_any_optimal_alpha_is_accepted(t, kernel):
    alpha = [0, 1 + t, 3 - t, 0, t, 4 - t, 0]
    table = np.array(ISLR)
    assert (alpha * table[:, 2]) @ table[:, :2] == pytest.approx([-2, 2])
    fit = fitted(ISLR, hard=True, **kernel)
    assert checked(fit, ",".join(f"{value:.2f}" for value in alpha)).verdict == "optimal"


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("balanced", [False, True])
def test_libsvms_alpha_is_optimal_until_it_is_spoilt(kernel, balanced):
    X, y = gaussians(np.random.default_rng(3), 30, 2, positive_share=0.3)
    weights = "balanced" if balanced else None
    peer = SVC(kernel=kernel, degree=2, gamma=1, coef0=1, tol=1e-9, class_weight=weights).fit(X, y)
    alpha = np.zeros(len(y))
    alpha[peer.support_] = abs(peer.dual_coef_[0])
    fit = machine_of(X, y, kernel=kernel, gamma=1, balanced=balanced)
    assert checked(fit, " ".join(f"{value:.3f}" for value in alpha)).verdict == "optimal"
    alpha[[np.argmax(alpha * y), np.argmax(-alpha * y)]] -= 0.05
    assert checked(fit, " ".join(f"{value:.3f}" for value in alpha)).verdict == "suboptimal"


@pytest.mark.parametrize(
    ("rows", "settings", "alpha", "words"),
    [
        (LI_HANG, HARD, "3/2, -1, 1/2", "α ≥ 0 fails for point 2 at (4, 3) with α = −1."),
        (
            LI_HANG,
            {"C": 0.1},
            "0.1, 0, 0.2",
            "0 ≤ α ≤ C fails for point 3 at (1, 1) with α = 0.2 > 0.1.",
        ),
        (
            LI_HANG,
            HARD,
            "1, 1, 1",
            "2 in class +1 (points 1 and 2), and to 1 in class −1 (point 3)",
        ),
        # Here w = (6/13, 4/13) and b = −23/13.
        (
            LI_HANG,
            HARD,
            "0, 2/13, 2/13",
            "α = 0 needs y·f(x) ≥ 1, but it is 0.5385 for point 1 at (3, 3).",
        ),
        (LI_HANG, HARD, "1, 0, 1", "α > 0 needs y·f(x) = 1, but it is 7 for point 3 at (1, 1)."),
        (
            LI_HANG,
            {},
            "1, 0, 1",
            "α = C needs y·f(x) ≤ 1, but it is 4 for point 1 at (3, 3) and 4 for",
        ),
        (LI_HANG, HARD, "1/4, 0, -1/4", "these are the products αy"),
        (LI_HANG, HARD, "1/2, 0, 1/2", "divide yours by 2."),
        (LI_HANG, {"C": 0.1}, "1/4, 0, 1/4", "Right for the hard margin"),
        (LI_HANG, HARD, "0.1, 0, 0.1", "Right for the soft margin with C = 0.1"),
        (ZAKI, {}, "0 " * 18, "No b meets every point's condition"),
    ],
)
def test_the_explanation_names_the_condition_and_the_point(rows, settings, alpha, words):
    fit = fitted(rows, **settings)
    assert words in explain_alpha(fit, checked(fit, alpha))


def test_other_optima_of_sparse_rows_are_told_from_wrong_answers():
    table = np.array(ISLR, float)
    X = np.zeros((len(table), 500))
    X[:, :400:2], X[:, 1:400:2] = table[:, :1] / 200**0.5, table[:, 1:2] / 200**0.5
    fit = machine_of(csr_array(X), table[:, 2], hard=True)  # the same products, so the same α
    for alpha in ("0, 1, 3, 0, 0, 4, 0", "0, 4, 0, 0, 3, 1, 0"):
        assert checked(fit, alpha).verdict == "optimal"
    assert checked(fit, "0, 1, 3, 0, 2, 2, 0").verdict == "suboptimal"
