"""`svmdesk.SVC`: scikit-learn's classifier of that name, with the optimum proved."""

import math
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.classification import solve, solve_kernel
from svmdesk.model.errors import NotSeparable
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.kernels.registry import kernels_with, make_kernel
from svmdesk.model.learning.training import MOST_KERNEL_ROWS
from svmdesk.model.magnitudes import check_magnitudes
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS
from svmdesk.model.solution import Solution, scores
from svmdesk.model.tasks.voting import pairs_of, tallies, vote


class SVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The parameters and fitted attributes mean what they do in `sklearn.svm.SVC`.

    `C=math.inf` is the hard margin. With `warm_start`, a fit begins from the last one, which
    changes only the time taken. `duality_gap_` is the worst pair's, and at most 1e-9.
    Ties in the vote are always broken, by the sum of the scores.
    """

    classes_: NDArray[Any]

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        class_weight: dict[Any, float] | str | None = None,
        decision_function_shape: str = "ovr",
        warm_start: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.class_weight = class_weight
        self.decision_function_shape = decision_function_shape
        self.warm_start = warm_start

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Raises NotSeparable without a hard margin, and ArithmeticError without a proof."""
        if hasattr(self, "classes_"):  # a fit that fails must not leave the last one to answer
            del self.classes_
        self._check_parameters()
        points, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        points = _dense(points)
        names = [f"column {place + 1}" for place in range(points.shape[1])]
        check_magnitudes(points, names, standardize=False)
        check_classification_targets(labels)
        weights = _row_weights(sample_weight, len(points))
        classes = np.unique(labels[weights > 0])
        if len(classes) < 2:
            raise ValueError(
                f"Two classes are needed among the rows that have weight; got {len(classes)} class."
            )
        counted = np.isin(labels, classes)
        class_weights = compute_class_weight(self.class_weight, classes=classes, y=labels[counted])
        if not ((class_weights > 0) & np.isfinite(class_weights)).all():
            raise ValueError("Each class_weight must be finite and more than 0.")
        membership = np.where(weights > 0, classes.searchsorted(labels), -1)
        kernel = self._kernel_for(points, weights)
        costs = weights * class_weights[membership]
        found = [
            self._solve(points, membership, costs, kernel, pair) for pair in pairs_of(len(classes))
        ]
        self.classes_, self.class_weight_ = classes, class_weights
        self._keep(points, membership, kernel, found)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        pair_scores, count = self._pair_scores(X), len(self.classes_)
        if count == 2:
            return pair_scores[:, 0]
        if self.decision_function_shape == "ovo":
            return -pair_scores  # LIBSVM's score speaks for the first class of a pair
        votes, sums = tallies(pair_scores, count)
        leanings: Floats = sums / (3 * (np.abs(sums) + 1))  # too small to overturn a vote
        return votes + leanings

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        pair_scores = self._pair_scores(X)
        return self.classes_[vote(pair_scores, len(self.classes_))]

    @property
    def coef_(self) -> Floats:
        check_is_fitted(self)
        if self._kernel is not None:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return self._sign * self._weights.T

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check_parameters(self) -> None:
        def is_finite(value: object) -> bool:
            return isinstance(value, Real) and 0 <= float(value) < math.inf

        is_polynomial = self.kernel in kernels_with("degree")
        has_degree = isinstance(self.degree, Integral) and 1 <= self.degree <= HIGHEST_DEGREE
        for name, is_right, wanted in (
            ("C", isinstance(self.C, Real) and self.C > 0, "more than 0, or math.inf"),
            ("kernel", self.kernel in KERNELS, f"one of {', '.join(map(repr, KERNELS))}"),
            ("degree", has_degree or not is_polynomial, f"from 1 to {HIGHEST_DEGREE}"),
            ("coef0", is_finite(self.coef0) or not is_polynomial, "0 or more"),
            (
                "gamma",
                self.gamma in ("scale", "auto") or (is_finite(self.gamma) and self.gamma != 0),
                "'scale', 'auto' or more than 0",
            ),
            (
                "decision_function_shape",
                self.decision_function_shape in ("ovr", "ovo"),
                "'ovr' or 'ovo'",
            ),
        ):
            if not is_right:
                raise ValueError(f"SVC's {name} must be {wanted}, not {getattr(self, name)!r}.")

    def _kernel_for(self, X: Floats, weights: Floats) -> Kernel | None:
        if self.kernel == "linear":
            return None
        if len(X) > MOST_KERNEL_ROWS:
            raise ValueError(
                f"A kernel takes at most {MOST_KERNEL_ROWS:,} rows. Use kernel='linear'."
            )
        if self.gamma == "scale":  # weighted, so that a weight of 2 is the same as a row twice
            mean = np.average(X.mean(axis=1), weights=weights)
            variance = float(np.average(np.square(X - mean).mean(axis=1), weights=weights))
            gamma = 1 / (X.shape[1] * variance) if variance else 1.0
        else:
            gamma = 1 / X.shape[1] if self.gamma == "auto" else float(self.gamma)
        if self.kernel not in kernels_with("degree"):  # degree and coef0 were not checked
            return make_kernel(self.kernel, gamma=gamma)
        return make_kernel(
            self.kernel, gamma=gamma, degree=int(self.degree), coef0=float(self.coef0)
        )

    def _solve(
        self,
        X: Floats,
        membership: Indices,
        costs: Floats,
        kernel: Kernel | None,
        pair: tuple[int, int],
    ) -> tuple[Indices, Solution]:
        rows = np.flatnonzero(np.isin(membership, pair))
        y = np.where(membership[rows] == pair[1], 1.0, -1.0)
        start = getattr(self, "_solutions", {}).get(pair) if self.warm_start else None
        try:
            if kernel is not None:
                fits = start and len(start.alpha) == len(rows)
                alpha = start.alpha if start and fits else None
                return rows, solve_kernel(X[rows], y, float(self.C), kernel, costs[rows], alpha)
            line = None
            if start and start.is_linear and len(start.w) == X.shape[1]:
                line = start.w, start.b
            return rows, solve(X[rows], y, float(self.C), costs[rows], line)
        except NotSeparable as proof:
            raise NotSeparable(rows[proof.points], proof.weights) from None

    def _keep(
        self,
        X: Floats,
        membership: Indices,
        kernel: Kernel | None,
        found: list[tuple[Indices, Solution]],
    ) -> None:
        """The fitted attributes, laid out as LIBSVM does."""
        count = len(self.classes_)
        self._sign = 1.0 if count == 2 else -1.0  # scikit-learn reverses LIBSVM's only for two
        self._kernel, self._solutions, self._expansions = kernel, {}, []
        coefficients = np.zeros((count - 1, len(X)))
        for (negative, positive), (rows, solution) in zip(pairs_of(count), found, strict=True):
            is_positive = membership[rows] == positive
            signed = np.where(is_positive, solution.alpha, -solution.alpha)
            coefficients[np.where(is_positive, negative, positive - 1), rows] = signed
            self._solutions[negative, positive] = solution
            if kernel is not None:
                used = (signed != 0) & math.isfinite(solution.margin)  # with w = 0, b is all
                self._expansions.append(Expansion(kernel, X[rows[used]], signed[used], solution.b))
        solutions = list(self._solutions.values())
        if kernel is None:
            self._weights = np.column_stack([each.w for each in solutions if each.is_linear])
        support = np.flatnonzero(coefficients.any(axis=0))
        support = support[np.argsort(membership[support], kind="stable")]
        self.support_, self.support_vectors_ = support.astype(np.int32), X[support]
        self.n_support_ = np.bincount(membership[support], minlength=count).astype(np.int32)
        self.dual_coef_ = self._sign * coefficients[:, support] + 0.0
        self.intercept_ = self._sign * np.array([each.b for each in solutions]) + 0.0
        self.duality_gap_ = max((each.duality_gap for each in solutions), key=abs)
        self.fit_status_, self.shape_fit_ = 0, X.shape

    def _pair_scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        points = _dense(validate_data(self, X, reset=False, accept_sparse="csr", dtype=np.float64))
        if self._kernel is None:
            return scores(points, self._weights, self._sign * self.intercept_)
        return np.column_stack([expansion.scores(points) for expansion in self._expansions])


def _dense(X: Any) -> Floats:
    return X if isinstance(X, np.ndarray) else np.asarray(X.toarray())


def _row_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
    """As in LIBSVM, a row whose weight is not positive is left out."""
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
