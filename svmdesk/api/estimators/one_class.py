"""`svmdesk.OneClassSVM`: a replacement for scikit-learn's, whose optimum is certified."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import OutlierMixin

from svmdesk.api.estimators.base import Estimator, shift_in_scores
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotCertified
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.matrix import MatrixKernel
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.training import train
from svmdesk.model.points import Points
from svmdesk.model.settings import KERNELS, Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import BOUNDARY_TOLERANCE, Outliers


class _OutliersWithAnyKernel(Outliers):
    """The app offers only kernels that fall with distance, but scikit-learn takes them all."""

    KERNELS = KERNELS


class OneClassSVM(OutlierMixin, Estimator):  # type: ignore[misc]
    """The parameters and fitted attributes mean what they do in `sklearn.svm.OneClassSVM`.

    So ν is 0.5, nothing is standardised, and the α sum to νn, all unlike in the app. A row on the
    boundary has a decision value of exactly 0, and is an inlier. `svmdesk.SVC` describes
    `warm_start`, `duality_gap_` and the parameters that have no effect.
    """

    def __init__(
        self,
        *,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        warm_start: bool = False,
    ) -> None:
        self.nu, self.warm_start = nu, warm_start
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.shrinking, self.tol, self.cache_size = shrinking, tol, cache_size
        self.verbose, self.max_iter = verbose, max_iter

    def fit(self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """y is ignored."""
        super().fit(X, None, sample_weight)
        self.offset_ = -self.intercept_
        return self

    def decision_function(self, X: Any) -> Floats:
        scores = self._scores(X)[:, 0]
        return np.where(np.abs(scores) <= self._tolerance, 0.0, self._factor * scores)

    def score_samples(self, X: Any) -> Floats:
        return np.asarray(self.decision_function(X) + self.offset_)

    def predict(self, X: Any) -> Indices:
        """+1 for an inlier, and −1 for an outlier."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def _task(self, y: Any, weights: Floats) -> tuple[Indices, Outliers]:
        rows = np.flatnonzero(weights)
        known = Outliers.unlabelled(len(rows)).known
        return rows, _OutliersWithAnyKernel("", known, weights=weights[rows])

    def _settings(self) -> Settings:
        return Settings(nu=float(self.nu))

    def _learn(self, points: Points, settings: Settings, kernel: Kernel | None = None) -> Model:
        try:
            return super()._learn(points, settings, kernel)
        except NotCertified:
            if (model := _without_boundary(points, settings, kernel)) is None:
                raise
        warnings.warn(
            "The rows surround the origin, so w = 0 and no row is an outlier. Use kernel='rbf'.",
            stacklevel=5,
        )
        return model

    def _in_libsvm_layout(self, model: Model) -> tuple[Indices, Floats]:
        layout, (machine,) = super()._in_libsvm_layout(model), model.machines
        self._factor = 1 / machine.cost  # νn
        # Under an unbounded kernel the scores have units, and their rounding has to be measured.
        on_boundary = model.pair_scores(model.points.X[machine.is_on_margin])
        size = 1.0 if model.kernel and model.kernel.is_bounded else abs(machine.b)
        self._tolerance = max(BOUNDARY_TOLERANCE * size, 4 * np.abs(on_boundary).max(initial=0.0))
        self._tolerance += shift_in_scores(model)
        return layout


def _without_boundary(points: Points, settings: Settings, kernel: Kernel | None) -> Model | None:
    """The model w = 0 and ρ = 0, if it is proved optimal: some feasible α has Σαφ(x) = 0.

    Its objective is 0, so a relative gap cannot show that. But the classifier of the rows against
    the origin, under the same bounds, has w = 0 in just this case, and has such an α.
    """
    count, origin = points.count, np.zeros((1, len(points.features)))
    if isinstance(kernel, MatrixKernel):
        kernel, origin = (
            replace(kernel, values=np.pad(kernel.values, (0, 1))),
            origin + len(kernel.values),
        )
    elif settings.kernel_class and not (settings.uses("coef0") and settings.coef0 == 0):
        return None  # φ has a constant or positive part, so no mean of the φ(x) is 0
    assert points.task.weights is not None
    bounds = np.append(points.task.cost(settings) * points.task.weights, 1.0)
    sides = np.append(np.ones(count), 0).astype(np.int16)
    task, rows = Classification("", ("origin", "rows"), sides, weights=bounds), np.arange(count + 1)
    blocks: Any = [points.X, origin]
    X: Any = np.vstack(blocks) if isinstance(points.X, np.ndarray) else sparse.vstack(blocks, "csr")
    both = Points(task, rows, 0 * rows, X, points.features)
    (machine,) = train(Encoder.of_numbers(both.features), both, settings, kernel=kernel).machines
    if machine.has_boundary:
        return None
    alpha, on_boundary = machine.beta[:-1], np.zeros(count)
    solution = replace(
        machine.solution,
        b=0.0,
        b_range=(0.0, 0.0),
        beta=alpha,
        residuals=on_boundary,
        has_loss=on_boundary > 0,
        on_margin=np.arange(count),
        objective=0.0,
    )
    return Model((replace(machine, all_points=points, part=(), solution=solution, beta=alpha),))
