"""Checks the estimators' parameters and sample weights."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from svmdesk.model.arrays import Floats
from svmdesk.model.kernels.registry import kernels_with
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS

_KERNELS = (*KERNELS, "precomputed")
_NO_PROOF = "is not positive semidefinite, so training is not convex and no optimum can be proved"


def check_parameters(estimator: str, given: Mapping[str, Any]) -> None:
    """Raise ValueError for a wrong parameter. Those that have no effect may be anything."""

    def is_finite(name: str) -> bool:
        return isinstance(given.get(name), Real) and 0 <= given[name] < math.inf

    kernel, gamma, degree = given["kernel"], given["gamma"], given["degree"]
    if kernel == "sigmoid":
        raise ValueError(f"The sigmoid kernel {_NO_PROOF}. Use kernel='rbf' instead.")
    lacks_gamma, lacks_degree = (kernel not in kernels_with(name) for name in ("gamma", "degree"))
    rules = {
        "kernel": (
            callable(kernel) or kernel in _KERNELS,
            f"a function or one of {', '.join(map(repr, _KERNELS))}",
        ),
        "gamma": (
            lacks_gamma or gamma in ("scale", "auto") or (is_finite("gamma") and gamma > 0),
            "'scale', 'auto' or more than 0",
        ),
        "degree": (
            lacks_degree or (isinstance(degree, Integral) and 1 <= int(degree) <= HIGHEST_DEGREE),
            f"from 1 to {HIGHEST_DEGREE}",
        ),
        "coef0": (
            lacks_degree or is_finite("coef0"),
            f"0 or more (or else the kernel {_NO_PROOF})",
        ),
        "C": (isinstance(given.get("C"), Real) and given["C"] > 0, "more than 0, or math.inf"),
        "epsilon": (is_finite("epsilon"), "0 or more"),
        "nu": (is_finite("nu") and 0 < given["nu"] <= 1, "more than 0 and at most 1"),
        "decision_function_shape": (
            given.get("decision_function_shape") in ("ovr", "ovo"),
            "'ovr' or 'ovo'",
        ),
    }
    for name, (is_right, wanted) in rules.items():
        if name in given and not is_right:
            raise ValueError(f"{estimator}'s {name} must be {wanted}, not {given[name]!r}.")


def row_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
    """A weight for each row. Negative ones become 0, which leaves the row out, as in LIBSVM."""
    if sample_weight is None:
        return np.ones(count)
    if isinstance(sample_weight, Real):
        sample_weight = np.full(count, float(sample_weight))
    weights = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (count,):
        raise ValueError(f"sample_weight must have one number for each of the {count} rows.")
    if not (weights > 0).any():
        raise ValueError("Each sample_weight is zero or negative, so no row is left to learn from.")
    return np.asarray(np.maximum(weights, 0.0))
