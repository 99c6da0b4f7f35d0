"""`svmdesk.fit` against textbook answers, invariances and the edge cases."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from datasets import ISLR, LI_HANG, XOR, ZAKI, arrays, gaussians

import svmdesk


@pytest.mark.parametrize(
    ("rows", "C", "w", "b"),
    [
        (LI_HANG, math.inf, (0.5, 0.5), -2),
        (ISLR, math.inf, (-2, 2), 1),
        (ZAKI, 1, (5 / 6, 1 / 3), -10 / 3),
    ],
)
def test_textbook_answers(rows, C, w, b):
    solution = svmdesk.fit(*arrays(rows), C=C)
    assert (*solution.w, solution.b) == pytest.approx((*w, b), rel=1e-15)
    assert solution.b_range == (solution.b, solution.b)
    assert solution.margin == pytest.approx(2 / math.hypot(*w))


def test_alpha_and_whether_it_is_unique():
    unique = svmdesk.fit(*arrays(LI_HANG), C=math.inf)
    assert unique.alpha.tolist() == [0.25, 0, 0.25]
    assert unique.alpha_is_unique
    several = svmdesk.fit(*arrays(ISLR), C=math.inf)
    assert several.alpha == pytest.approx([0, 2.5, 1.5, 0, 1.5, 2.5, 0])  # the least in norm
    assert not several.alpha_is_unique


def test_dependent_margin_points_can_still_have_one_alpha():
    rows = [(0, 0, -1), (0, 1, -1), (0, 2, -1), (2, 0, 1)]
    solution = svmdesk.fit(*arrays(rows), C=math.inf)
    assert len(solution.on_margin) == 4
    assert solution.alpha.tolist() == [0.5, 0, 0, 0.5]
    assert solution.alpha_is_unique


@pytest.mark.parametrize("seed", range(8))
def test_row_order_changes_nothing_even_with_ties(seed):
    random = np.random.default_rng(seed)
    X, y = gaussians(random, 50, 2)
    X, order = np.rint(X), random.permutation(50)
    first, second = svmdesk.fit(X, y), svmdesk.fit(X[order], y[order])
    assert (*second.w, second.b) == pytest.approx((*first.w, first.b), abs=1e-12)
    assert second.alpha == pytest.approx(first.alpha[order], abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_invariances(seed):
    random = np.random.default_rng(seed)
    X, y = gaussians(random, 80, 3)
    base = svmdesk.fit(X, y, 2)
    turn, shift = np.linalg.qr(random.normal(size=(3, 3)))[0], random.normal(size=3) * 1e3
    for other, w, b in [
        (svmdesk.fit(X, -y, 2), -base.w, -base.b),
        (svmdesk.fit(X @ turn, y, 2), base.w @ turn, base.b),
        (svmdesk.fit(X + shift, y, 2), base.w, base.b - base.w @ shift),
        (svmdesk.fit(X * 1e4, y, 2e-8), base.w / 1e4, base.b),
        (svmdesk.fit(np.vstack([X, X]), np.tile(y, 2), 1), base.w, base.b),
    ]:
        assert (*other.w, other.b) == pytest.approx((*w, b), rel=1e-8)


def test_b_takes_the_middle_of_its_range():
    solution = svmdesk.fit([[0, 0], [1, 0], [3, 1], [6, 1]], [-1, -1, 1, 1], C=0.01)
    assert (*solution.b_range, solution.b) == pytest.approx((-1, 0.5, -0.25))


@pytest.mark.parametrize("offset", [0, 1000.1])
@pytest.mark.parametrize("C", [1e-4, 1, 1e6])
def test_xor_has_w_exactly_zero(offset, C):
    X, y = arrays(XOR)
    solution = svmdesk.fit(X / 10 + offset, y, C)
    assert solution.w.tolist() == [0, 0]
    assert (solution.b, solution.b_range, solution.margin) == (0, (-1, 1), math.inf)
    assert solution.slack.tolist() == [1, 1, 1, 1]
    assert solution.predict(X).tolist() == [1, 1, 1, 1]


def test_a_rare_class_inside_a_common_one_has_w_exactly_zero():
    X, y = gaussians(np.random.default_rng(0), 5000, 2, distance=0.5, positive_share=0.02)
    solution = svmdesk.fit(X * [500, 13_000], y)
    assert (*solution.w, solution.b) == (0, 0, -1)


def test_with_c_zero_slack_is_free():
    solution = svmdesk.fit(*arrays(ZAKI), C=0)
    assert (*solution.w, solution.b, solution.objective, solution.duality_gap) == (0,) * 5


def test_a_point_on_the_boundary_has_slack_exactly_one_and_is_predicted_positive():
    rows = [(0.1, 0.1, -1), (0.3, 0.3, 1), (0.2, 0.2, 1), (0.2, 0.2, -1)]
    X, y = arrays(rows)
    solution = svmdesk.fit(X, y, 100)
    assert solution.slack.tolist() == [0, 0, 1, 1]
    assert solution.predict(X).tolist() == [-1, 1, 1, 1]


def test_a_huge_c_on_separable_data_is_the_hard_margin():
    assert svmdesk.fit(*arrays(ISLR), C=1e300).w.tolist() == [-2, 2]


def test_an_alpha_far_below_rounding_still_decides_the_line():
    times = [1722400000, 1716600000, 1716600000, 1708400000, 0, 1719100000]
    X, y = np.column_stack([times, [2.4, -0.8, 0.5, -3.1, 1.7, -1.6]]), [1, -1] * 3
    for start in (None, svmdesk.fit(X, y, 0.1)):
        assert svmdesk.fit(X, y, start=start).w.tolist() == [0, pytest.approx(1.3)]


def test_a_start_from_other_data_is_harmless():
    start = svmdesk.fit([[0], [1]], [-1, 1])
    assert svmdesk.fit(*arrays(LI_HANG), start=start).w.tolist() == [0.5, 0.5]


def test_the_proof_of_overlap_survives_pickling():
    with pytest.raises(svmdesk.NotSeparable) as caught:
        svmdesk.fit(*arrays(XOR), C=math.inf)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert copy.weights == pytest.approx([0.5] * 4)


@pytest.mark.parametrize(
    ("X", "y", "options", "word"),
    [
        ([1, 2], [1, -1], {}, "row per point"),
        ([[1], [2]], [1], {}, "each of the 2 rows"),
        ([[1], [2]], [1, 0], {}, "only"),
        ([[1], [2]], [1, 1], {}, "both classes"),
        ([[1], [math.nan]], [1, -1], {}, "finite"),
        ([[1], [math.inf]], [1, -1], {}, "finite"),
        ([["a"], ["b"]], [1, -1], {}, "real numbers"),
        ([[1j], [2]], [1, -1], {}, "real numbers"),
        ([[1], [2]], [1, -1], {"C": -1}, "C must"),
        ([[1], [2]], [1, -1], {"C": math.nan}, "C must"),
        ([[1], [2]], [1, -1], {"C": "1"}, "C must"),
        ([[1], [2]], [1, -1], {"start": 3}, "start must"),
    ],
)
def test_bad_arguments(X, y, options, word):
    with pytest.raises(ValueError, match=word):
        svmdesk.fit(X, y, **options)


def test_the_callers_arrays_are_left_alone():
    X, y = gaussians(np.random.default_rng(0), 3000, 12)
    X.flags.writeable = y.flags.writeable = False
    assert abs(svmdesk.fit(X, y).duality_gap) <= 1e-9


def test_fitting_imports_no_qt():
    code = "import sys, svmdesk; svmdesk.fit([[0], [1]], [1, -1]); print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_solution_minds_the_names_of_columns():
    frame = pd.DataFrame({"a": [0, 2, 0, 2], "b": [0, 0, 5, 5]})
    solution = svmdesk.fit(frame, [-1, 1, -1, 1], C=math.inf)  # f = a − 1
    renamed, expected = frame.rename(columns={"a": "A"}), [-1, 1, -1, 1]
    for given in (frame[["b", "a"]], frame.assign(c=9)[["c", "b", "a"]], renamed, frame.to_numpy()):
        assert solution.decision_function(given) == pytest.approx(expected)
    with pytest.raises(ValueError, match="'b' in another place"):
        solution.predict(renamed[["b", "A"]])
