"""`svmdesk.SVC`: a replacement for scikit-learn's SVC whose optimum is certified."""

import math
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotSeparable
from svmdesk.model.kernels.registry import kernels_with
from svmdesk.model.learning.boundaries import Hyperplanes
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.training import train
from svmdesk.model.points import Points
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS, Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.voting import tallies


class SVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The parameters and fitted attributes mean what they do in `sklearn.svm.SVC`.

    `C=math.inf` gives the hard margin. With `warm_start`, a fit starts from the previous solution,
    which changes only the time taken. `duality_gap_` is the largest relative gap of any pair of
    classes, and is at most 1e-9. A tie in the vote goes to the largest sum of scores.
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
        """Raises NotSeparable if no hard margin exists, and ArithmeticError if not certified."""
        if hasattr(self, "classes_"):  # if this fit fails, the estimator must count as unfitted
            del self.classes_
        self._check_parameters()
        X, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(labels)
        weights = _row_weights(sample_weight, len(labels))
        rows = np.flatnonzero(weights)
        classes, membership = np.unique(labels[rows], return_inverse=True)
        if len(classes) < 2:
            raise ValueError(
                f"Two classes are needed among the rows that have weight; got {len(classes)} class."
            )
        counted = np.isin(labels, classes)
        class_weights = compute_class_weight(self.class_weight, classes=classes, y=labels[counted])
        if not ((class_weights > 0) & np.isfinite(class_weights)).all():
            raise ValueError("Each class_weight must be finite and more than 0.")
        costs = weights[rows] * class_weights[membership]
        task = Classification(
            "y", tuple(map(str, classes)), membership.astype(np.int16), weights=costs
        )
        cells = _dense(X)[rows]
        encoder = Encoder.of_numbers(tuple(f"column {j + 1}" for j in range(cells.shape[1])))
        points = Points(task, rows, np.zeros_like(rows), cells, encoder.features)
        start = getattr(self, "_start", None) if self.warm_start else None
        try:
            model = train(encoder, points, self._settings(cells, weights[rows]), start)
        except NotSeparable as proof:
            raise NotSeparable(rows[proof.points], proof.weights) from None
        self.classes_, self.class_weight_ = classes, class_weights
        self.fit_status_, self.shape_fit_ = 0, (len(labels), cells.shape[1])
        self._keep(model)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        points = self._checked(X)
        pair_scores, count = self._predictor.pair_scores(points), len(self.classes_)
        if count == 2:
            return pair_scores[:, 0]
        if self.decision_function_shape == "ovo":
            return -pair_scores  # in LIBSVM, a positive score favours the first class of a pair
        votes, sums = tallies(pair_scores, count)
        leanings: Floats = sums / (3 * (np.abs(sums) + 1))  # too small to overturn a vote
        return votes + leanings

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._checked(X)
        return self.classes_[self._predictor.decide(points).predicted]

    @property
    def coef_(self) -> Floats:
        check_is_fitted(self)
        if not isinstance(boundaries := self._predictor.boundaries, Hyperplanes):
            raise AttributeError("coef_ is only available when using a linear kernel")
        return self._sign * boundaries.weights.T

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

    def _settings(self, X: Floats, weights: Floats) -> Settings:
        settings = Settings(hard=math.inf == self.C, C=float(self.C), kernel=self.kernel)
        if settings.uses("gamma"):
            settings = replace(settings, gamma=self._gamma(X, weights))
        if settings.uses("degree"):
            settings = replace(settings, degree=int(self.degree), coef0=float(self.coef0))
        return settings

    def _gamma(self, X: Floats, weights: Floats) -> float:
        if self.gamma != "scale":
            return 1 / X.shape[1] if self.gamma == "auto" else float(self.gamma)
        # The variance is weighted, so that a weight of 2 is the same as repeating the row.
        with np.errstate(all="ignore"):  # training refuses numbers so large that this overflows
            mean = np.average(X.mean(axis=1), weights=weights)
            variance = float(np.average(np.square(X - mean).mean(axis=1), weights=weights))
        return 1 / (X.shape[1] * variance) if variance else 1.0

    def _keep(self, model: Model) -> None:
        """Set the fitted attributes, in LIBSVM's layout."""
        points, count = model.points, len(self.classes_)
        membership = points.classification.membership
        self._sign = 1.0 if count == 2 else -1.0  # scikit-learn negates LIBSVM's for two classes
        coefficients = np.zeros((count - 1, points.count))
        for machine in model.machines:
            (negative, positive), own = machine.pair, points.task.members(machine.part)
            coefficients[np.where(membership[own] == positive, negative, positive - 1), own] = (
                machine.beta
            )
        support = np.flatnonzero(coefficients.any(axis=0))
        support = support[np.argsort(membership[support], kind="stable")]
        self.support_ = points.rows[support].astype(np.int32)
        self.support_vectors_ = points.X[support]
        self.n_support_ = np.bincount(membership[support], minlength=count).astype(np.int32)
        self.dual_coef_ = self._sign * coefficients[:, support] + 0.0
        self._predictor, self.duality_gap_ = model.predictor, model.duality_gap
        self.intercept_ = self._sign * self._predictor.boundaries.biases + 0.0
        # A warm start does not need X, which would make a pickled estimator as large as its data.
        without_X = replace(points, X=np.empty((points.count, 0)))
        self._start = Model(tuple(replace(each, all_points=without_X) for each in model.machines))

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return _dense(validate_data(self, X, reset=False, accept_sparse="csr", dtype=np.float64))


def _dense(X: Any) -> Floats:
    return X if isinstance(X, np.ndarray) else np.asarray(X.toarray())


def _row_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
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
