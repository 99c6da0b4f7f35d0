"""Sparse rows have the statistics, and meet the limits, of the same rows made dense."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmdesk.model.errors import InputError
from svmdesk.model.magnitudes import check_magnitudes
from svmdesk.model.points import Points
from svmdesk.model.tasks.outliers import Outliers


def test_means_and_spreads_count_the_zeros():
    X, rows = np.array([[0, 0.1, 4, 0], [-2, 0.1, 0, 0], [0, 0.1, 1, 0]]), np.arange(3)
    points = Points(Outliers.unlabelled(3), rows, rows, csr_array(X), tuple("abcd"))
    assert points.means == pytest.approx(X.mean(axis=0))
    assert points.spreads == pytest.approx(X.std(axis=0))
    assert points.spreads[1] == 0


@pytest.mark.parametrize(("value", "words"), [(1e200, "“b” reaches"), (1e-200, "“b” varies")])
def test_an_extreme_column_is_named(value, words):
    with pytest.raises(InputError, match=words):
        check_magnitudes(csr_array([[1, 0], [0, value]]), "ab", standardize=True)
