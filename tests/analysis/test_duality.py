"""The dual solution and objective, checked against the textbook and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import LI_HANG, ZAKI, gaussians
from sklearn.svm import SVC

from svmdesk.analysis.duality import KktCase, duality_of


def test_the_textbook_answers_are_in_fractions():
    hard = duality_of(analysis_of(LI_HANG, hard=True))
    assert hard.cases.tolist() == [KktCase.BETWEEN, KktCase.ZERO, KktCase.BETWEEN]
    assert (*hard.class_sums, hard.primal, hard.dual) == (Fraction(1, 4),) * 4
    soft = duality_of(analysis_of(ZAKI))
    assert soft.primal == soft.dual == Fraction(437, 72)


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_cases_and_the_dual_are_those_of_libsvm(kernel, balanced):
    X, y = gaussians(np.random.default_rng(3), 60, 2, 1.5, positive_share=0.3)
    duality = duality_of(
        analysis_of(table_text(X, y), C=2.0, kernel=kernel, gamma=0.5, balanced=balanced)
    )
    weighting = "balanced" if balanced else None
    peer = SVC(C=2, kernel=kernel, gamma=0.5, class_weight=weighting, tol=1e-9).fit(X, y)
    alpha = np.zeros(len(y))
    alpha[peer.support_] = np.abs(peer.dual_coef_[0])
    caps = 2 * peer.class_weight_[(y > 0).astype(int)]
    expected = np.select(
        [alpha == 0, np.isclose(alpha, caps)], [KktCase.ZERO, KktCase.AT_C], KktCase.BETWEEN
    )
    assert duality.cases.tolist() == expected.tolist()
    assert min(duality.counts) > 0
    half_norm = (alpha * y) @ (peer.decision_function(X) - peer.intercept_) / 2
    assert [duality.dual, duality.primal] == pytest.approx([alpha.sum() - half_norm] * 2, rel=1e-5)
    assert duality.cases[duality.order].tolist() == sorted(expected)
    assert duality.order[duality.slots].tolist() == list(range(len(y)))
