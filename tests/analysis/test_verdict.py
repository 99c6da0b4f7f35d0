"""The verdict on a user's line, and its own margin."""

import numpy as np
import pytest
from analyses import fitted
from datasets import ISLR, LI_HANG, XOR, ZAKI

from svmdesk.analysis.verdict import best_scale, check_line, separating_band
from svmdesk.phrasing.verdict import explain

RANGE = [(0, 0, -1), (1, 0, -1), (3, 1, 1), (6, 1, 1)]
PAIR = [(3, 3, 1), (1, 1, -1)]
FAR_OUT = [(20, 20, -1), (21, 23, 1)]  # w = (1, 3)/5 and b = −17
THIRDS = [(20, 0, -1), (26, 0, 1)]  # w = (1/3, 0) and b = −23/3
NARROW = [(0, 0, -1), (100, 100, -1), (50, 51, 1)]  # w = (−2, 2) and b = −1
TIMESTAMPS = [(1_700_000_000, 1, -1), (1_700_000_020, 1, 1)]


@pytest.mark.parametrize(
    ("rows", "settings", "w", "b", "verdict"),
    [
        (ZAKI, {}, (0.83, 0.33), -3.33, "optimal"),
        (ZAKI, {}, (5, 2), -20, "rescaled"),
        (ZAKI, {}, (0.9167, 0.3667), -3.667, "rescaled"),
        (ZAKI, {}, (-0.83, -0.33), 3.33, "flipped"),
        (ZAKI, {}, (0.83, 0.33), -3.0, "suboptimal"),
        (ZAKI, {}, (0, 0), 0, "suboptimal"),
        (LI_HANG, {"hard": True}, (1, 0), -2, "suboptimal"),
        (LI_HANG, {"hard": True}, (1, 1), -7, "not_separating"),
        (LI_HANG, {"hard": True}, (-1, -1), 4, "flipped"),
        (RANGE, {"C": 0.01}, (0.08, 0.02), 0.5, "optimal"),
        (RANGE, {"C": 0.01}, (0.08, 0.02), -1, "optimal"),
        (RANGE, {"C": 0.01}, (8, 2), 40, "rescaled"),
        (RANGE, {"C": 0.01}, (0.08, 0.02), 0.7, "suboptimal"),
        (RANGE, {"C": 1e-5}, (-8e-5, -2e-5), 0, "flipped"),
        ([(1, 1, 1), (-1, -1, -1)], {"hard": True}, (1, 0), 0, "suboptimal"),
        ([(1, 1, 1), (-1, -1, -1)], {"hard": True}, (1, 1), 0, "rescaled"),
        (XOR, {}, (0, 0), 0.7, "optimal"),
        (XOR, {}, (0, 0), -3, "rescaled"),
        (XOR, {}, (1, 0), -2, "suboptimal"),
        (XOR, {"C": 0}, (0, 0), 5, "optimal"),
        (TIMESTAMPS, {"hard": True}, (0.1, 0), -170_000_001, "optimal"),
        (TIMESTAMPS, {"hard": True}, (0.1, 0), -170_000_000, "not_separating"),
    ],
)
def test_verdicts(rows, settings, w, b, verdict):
    assert check_line(fitted(rows, **settings), np.array(w, dtype=float), b).verdict == verdict


def test_the_explanation_names_the_points_that_fail():
    fit = fitted(ISLR, hard=True)
    text = explain(fit, check_line(fit, np.array([-1.0, 1]), 0.5))
    assert "Divide w and b by 0.5 to get w = (−2, 2), b = 1." in text
    assert "fails" not in text
    text = explain(fit, check_line(fit, np.array([-2.0, 2]), 0.4))
    assert text.endswith("fails for point 2 at (2, 2) and point 3 at (4, 4).")


@pytest.mark.parametrize(
    ("rows", "settings", "w", "b", "words"),
    [
        (ISLR, {"hard": True}, (-0.707, 0.707), 0.354, "The right line, with a unit w."),
        (ISLR, {"hard": True}, (-4, 4), 2, "The right line, at another scale."),
        (ISLR, {"hard": True}, (2, -2), -1, "The right line, with its signs flipped"),
        (ISLR, {"hard": True}, (-1, 1), 0.2, "Right direction, off centre: its margin is 0.2828"),
        (ISLR, {"hard": True}, (-2, 2), -1, "Right if you write the line as w·x − b"),
        (ISLR, {"hard": True}, (-4, 4), -2, "The right line, at another scale, if you write"),
        (ISLR, {"C": 1}, (-2, 2), 1, "Right for the hard margin"),
        (ISLR, {"C": 1}, (-1, 1), 0.5, "The right line, at another scale, for the hard margin"),
        # Both α are C, so w = C·(2, 2).
        (
            PAIR,
            {"hard": True, "C": 0.1},
            (0.2, 0.2),
            -0.8,
            "Right for the soft margin with C = 0.1",
        ),
        (
            LI_HANG,
            {"hard": True},
            (1, 0),
            -2,
            "Valid but not the best: it separates, with a margin of 2",
        ),
        (ZAKI, {}, (5 / 6, 1 / 3), -2, "Right direction, but not the right place"),
        (THIRDS, {}, (0.33, 0), -7.67, "The right numbers, but these points need more digits"),
        (THIRDS, {}, (0.33, 0), -7.68, "Right direction, but not the right place"),
        (FAR_OUT, {"hard": True}, (0.32, 0.95), -26.88, "The right numbers"),  # over ‖w‖ = √0.4
    ],
)
def test_other_conventions_are_met_kindly(rows, settings, w, b, words):
    fit = fitted(rows, **settings)
    assert explain(fit, check_line(fit, np.array(w, dtype=float), b)).startswith(words)


@pytest.mark.parametrize(("w", "b"), [((-2, 2.06), -1), ((-2, 2.01), -1.75), ((-2, 2.01), -2.2)])
def test_a_direction_is_right_only_if_some_b_gives_the_right_line(w, b):
    """Each is within a degree of the optimum's. No parallel of the first even separates."""
    fit = fitted(NARROW, hard=True)
    assert "direction" not in explain(fit, check_line(fit, np.array(w), b))


@pytest.mark.parametrize(("b", "margin"), [(-3, 1), (-4, 2), (-5.5, 0.5), (-2, 0), (-7, 0)])
def test_a_margin_is_twice_the_distance_to_the_nearest_point(b, margin):
    found = separating_band(
        fitted(LI_HANG).points, np.array([2.0, 0]), b
    )  # the classes end at 1 and 3
    assert (found.margin, found.width) == (margin, 2)


def test_the_parallels_pass_through_the_nearest_points():
    data = fitted(LI_HANG).points
    found = separating_band(data, np.array([2.0, 0]), -3)
    assert (found.low, found.high, found.width, found.k) == (-1, 3, 2, 2)
    assert separating_band(data, np.array([1.0, -1]), 0) is None


def test_no_other_scale_of_a_drawn_line_costs_less():
    fit, w, b = fitted(ZAKI), np.array([1.0, 0.2]), -3.4
    best = best_scale(fit, w, b)
    costs = [check_line(fit, t * w, t * b).objective for t in (best, *np.linspace(0.01, 5, 200))]
    assert costs[0] == pytest.approx(min(costs), rel=1e-12)


@pytest.mark.parametrize(
    ("settings", "w", "b", "errors", "slip"),
    [
        # Li Hang's points are (3, 3) and (4, 3) against (1, 1), and the optimum is (½, ½), −2.
        ({}, (-1, 0), 2, "misclassifies all 3 points", "negated, it misclassifies none of the 3"),
        ({"hard": True}, (-1, 0), 2, "3 points on the wrong side", "positive for the class “1”"),
        ({}, (0.5, -0.5), -2, "misclassifies 2 of the 3 points", "negate the weight of “x2”, and"),
        ({}, (-1, 1), 4, "misclassifies 1 of the 3 points", "the weight of “x1” and b, and"),
        ({}, (-1, -1), 4, "misclassifies all 3 points", "signs flipped"),
        ({}, (1, 0), -9, "misclassifies 2 of the 3 points. The optimum misclassifies none", None),
        ({}, (1, 0), -4, "misclassifies 1 of the 3 points, and has 1 on the line", None),
    ],
)
def test_errors_are_counted_and_a_slip_of_sign_is_named(settings, w, b, errors, slip):
    fit = fitted(LI_HANG, **settings)
    text = explain(fit, check_line(fit, np.array(w, dtype=float), b))
    assert errors in text and "Valid" not in text
    assert slip in text if slip else "sign" not in text


def test_a_line_with_the_classes_on_the_wrong_sides_has_no_margin():
    assert separating_band(fitted(LI_HANG).points, np.array([-1.0, 0]), 2) is None
