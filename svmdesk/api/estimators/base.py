"""What the three estimators share: their input, training, scores and fitted attributes."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from svmdesk.api.estimators.inputs import check_parameters, row_weights
from svmdesk.model.arrays import EPSILON, Floats, Indices, Matrix, dense
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.matrix import MatrixKernel, point_indices
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.learning.boundaries import Hyperplanes
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.training import train
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.solver.tolerances import MODEL_DRIFT
from svmdesk.model.tasks.task import Task

_FORMAT = {"accept_sparse": "csr", "dtype": np.float64}
_MOST_SHIFT = 0.005  # of the targets' range: for classes, a hundredth of the margin's score of 1


class Estimator(BaseEstimator, ABC):  # type: ignore[misc]
    """A subclass's `__init__` lists its parameters, because scikit-learn reads them from it."""

    kernel: Any
    gamma: float | str
    degree: int
    coef0: float
    warm_start: bool

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Raises NotSeparable if no hard margin exists, and ArithmeticError if not certified."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # if this fit fails, the estimator must count as unfitted
        check_parameters(type(self).__name__, self.get_params())
        X, y = self._training_input(X, y)
        count = X.shape[0] if hasattr(X, "shape") else len(X)
        weights = row_weights(sample_weight, count)
        rows, task = self._task(y, weights)
        self.shape_fit_ = getattr(X, "shape", (count,))
        self._training_X = X if callable(self.kernel) else None
        self._lift: PolynomialKernel | None = None
        try:
            model = self._solve(X, rows, task, weights[rows])
        except NotSeparable as proof:
            raise NotSeparable(rows[proof.points], proof.weights) from None
        self._keep(model, X)
        self.fit_status_ = 0
        return self

    @property
    def coef_(self) -> Any:
        check_is_fitted(self)
        if (
            self._predictor is None
            or self._lift
            or not isinstance(self._predictor.boundaries, Hyperplanes)
        ):
            raise AttributeError("coef_ is only available when using a linear kernel")
        weights = self._factor * self._predictor.boundaries.weights.T
        if not isinstance(self.dual_coef_, np.ndarray):
            return type(self.dual_coef_)(weights)
        weights.flags.writeable = False  # a change would not reach the model
        return weights

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "fit_status_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    @abstractmethod
    def _task(self, y: Any, weights: Floats) -> tuple[Indices, Task]:
        """The rows to train on, and their task."""

    @abstractmethod
    def _settings(self) -> Settings:
        """The settings, but for the kernel's."""

    def _learn(self, points: Points, settings: Settings, kernel: Kernel | None = None) -> Model:
        start = getattr(self, "_start", None) if self.warm_start else None
        return train(Encoder.of_numbers(points.features), points, settings, start, kernel=kernel)

    def _in_libsvm_layout(self, model: Model) -> tuple[Indices, Floats]:
        """The support vectors among the model's points, and their β.

        This also sets `n_support_`, `n_iter_`, and `_factor`, by which scikit-learn's coefficients
        and intercepts differ from the model's.
        """
        (machine,) = model.machines
        self.n_support_ = np.array([len(model.support)], np.int32)
        self.n_iter_: Any = max(1, machine.solution.steps)
        self._factor = 1.0
        return model.support, machine.beta[None, model.support]

    def _scores(self, X: Any) -> Floats:
        """Each machine's score for each row, in the model's own sign and scale."""
        check_is_fitted(self)
        if self._training_X is None:
            X = validate_data(self, X, reset=False, **_FORMAT)
        if self._predictor is None:
            scores: Floats = self._matrix(X) @ self._beta + self._biases
            return scores
        cells = _rows(X) if self._lift is None else self._lift.lift(dense(_rows(X)))
        return np.vstack(list(self._predictor.score_blocks(cells)))

    def _training_input(self, X: Any, y: Any) -> tuple[Any, NDArray[Any] | None]:
        needs_y = self.__sklearn_tags__().target_tags.required
        if callable(self.kernel):  # it may take anything, such as strings
            check_consistent_length(X, y if needs_y else None)
            return X, column_or_1d(y, warn=True) if needs_y else None
        if self.kernel == "precomputed" and sparse.issparse(X):
            raise TypeError("Sparse precomputed kernels cannot be used. Pass X.toarray().")
        if needs_y:
            X, y = validate_data(self, X, y, **_FORMAT)
            return X, y
        return validate_data(self, X, **_FORMAT), None

    def _matrix(self, X: Any) -> Floats:
        """The kernel between the rows of X and the training rows."""
        given = X if self._training_X is None else self.kernel(X, self._training_X)
        matrix = dense(_rows(check_array(given, input_name="the kernel matrix", **_FORMAT)))
        if matrix.shape[1] != self.shape_fit_[0]:
            raise ValueError(
                f"The kernel matrix has {matrix.shape[1]} columns. It needs one for each of the "
                f"{self.shape_fit_[0]} training rows, so in training it is a square matrix."
            )
        return matrix

    def _solve(self, X: Any, rows: Indices, task: Task, weights: Floats) -> Model:
        def points(cells: Floats, noun: str = "column") -> Points:
            names = tuple(f"{noun} {j + 1}" for j in range(cells.shape[1]))
            return Points(task, rows, np.zeros_like(rows), cells, names)

        plain = self._settings()
        if callable(self.kernel) or self.kernel == "precomputed":
            self._gamma, matrix = 0.0, self._matrix(X)
            if len(matrix) != matrix.shape[1]:
                raise ValueError("The kernel must give a row for each row of its first argument.")
            kernel, cells = MatrixKernel.of(matrix[np.ix_(rows, rows)])
            model = self._learn(points(cells, "index"), plain, kernel)
            _refuse_reliance_on_shift(model)
            return model
        cells, settings = _rows(X)[rows], replace(plain, kernel=self.kernel)
        self._gamma = self._gamma_for(cells, weights) if settings.uses("gamma") else 0.0
        if settings.uses("gamma"):
            settings = replace(settings, gamma=self._gamma)
        if settings.uses("degree"):
            settings = replace(settings, degree=int(self.degree), coef0=float(self.coef0))
        try:
            return self._learn(points(cells), settings)
        except NotCertified:
            # Far from the origin a polynomial's K is so large that rounding β alone moves Σ βK by
            # more than is allowed. The same optimum can still be held as w·φ(x).
            lift = PolynomialKernel(self._gamma, settings.degree, settings.coef0)
            if settings.kernel != lift.name or not lift.has_short_lift(cells.shape[1]):
                raise
        self._lift, lifted = lift, lift.lift(dense(cells))
        model = self._learn(points(lifted, "monomial"), plain)
        # The proof is for φ(x) as rounded, so that rounding must not show in the scores either.
        terms = max(float((np.abs(lifted) @ np.abs(m.solution.w)).max()) for m in model.machines)
        if EPSILON * terms > MODEL_DRIFT * _score_range(model):
            raise NotCertified
        return model

    def _gamma_for(self, X: Matrix, weights: Floats) -> float:
        if self.gamma != "scale":
            return 1 / X.shape[1] if self.gamma == "auto" else float(self.gamma)
        # The variance is weighted, so that a weight of 2 is the same as repeating the row.
        with np.errstate(all="ignore"):  # training refuses numbers so large that this overflows
            variance = _variance(X, weights)
        return 1 / (X.shape[1] * variance) if variance else 1.0

    def _keep(self, model: Model, X: Any) -> None:
        """Set the fitted attributes. The training rows are dropped, to keep a pickle small."""
        points, is_matrix = model.points, isinstance(model.kernel, MatrixKernel)
        support, beta = self._in_libsvm_layout(model)
        self._biases = np.array([machine.b for machine in model.machines])
        self.support_ = points.rows[support].astype(np.int32)
        self.support_vectors_ = np.empty((0, 0)) if is_matrix else X[self.support_]
        self.dual_coef_: Any = self._factor * beta + 0.0
        if sparse.issparse(self.support_vectors_):
            self.dual_coef_ = type(X)(self.dual_coef_)
        self.intercept_, self.duality_gap_ = self._factor * self._biases + 0.0, model.duality_gap
        self._predictor = None if is_matrix else model.predictor
        self._beta: Any = _beta_of_rows(model, self.shape_fit_[0]) if is_matrix else None
        without_X = replace(points, X=np.empty((points.count, 0)))
        machines = tuple(replace(each, all_points=without_X) for each in model.machines)
        self._start = None if is_matrix else Model(machines)


def shift_in_scores(model: Model) -> float:
    """The most that a training row's score owes to the shift of a kernel matrix's diagonal."""
    if not isinstance(model.kernel, MatrixKernel):
        return 0.0
    machines = (each for each in model.machines if each.has_boundary)
    sums = (np.bincount(point_indices(each.points.X), each.beta) for each in machines)
    return model.kernel.shift * max((float(np.abs(each).max()) for each in sums), default=0.0)


def _score_range(model: Model) -> float:
    """The range of the targets, against which an error in a score is measured; for one class, ρ."""
    first = model.machines[0]
    return float(np.ptp(first.points.task.targets(model.settings))) or abs(first.b)


def _refuse_reliance_on_shift(model: Model) -> None:
    """Predictions use the matrix as it was given, so the proved scores must hold for that too."""
    if shift_in_scores(model) > _MOST_SHIFT * _score_range(model):
        raise ValueError(
            "The kernel matrix is not positive semidefinite, and its negative eigenvalues are "
            "large enough to change this model. Compute it in double precision, from standardised "
            "features."
        )


def _beta_of_rows(model: Model, count: int) -> Any:
    """Each training row's β in each machine, as a sparse rows × machines matrix."""
    beta = sparse.lil_array((len(model.machines), count))
    for index, machine in enumerate(model.kernel_machines):
        if machine.has_boundary:  # with w = 0, the sum would be only rounding error
            beta[index, model.points.rows[machine.members]] = machine.coefficients
    return beta.T.tocsr()


def _variance(X: Matrix, weights: Floats) -> float:
    """Of all the cells together, with a weight for each row."""
    mean = np.average(X.mean(axis=1), weights=weights)
    if isinstance(X, np.ndarray):
        return float(np.average(np.square(X - mean).mean(axis=1), weights=weights))
    stored = np.diff(X.indptr)
    squares = np.square(X.data - mean) @ weights.repeat(stored)
    return float(
        (squares + mean**2 * (X.shape[1] - stored) @ weights) / (X.shape[1] * weights.sum())
    )


def _rows(X: Any) -> Any:
    """The rows as training takes them. A sparse matrix is copied, to put its entries in order."""
    if isinstance(X, np.ndarray):
        return X
    rows = sparse.csr_array(X, copy=True)
    rows.sum_duplicates()
    return rows
