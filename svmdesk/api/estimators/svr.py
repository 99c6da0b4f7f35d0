"""`svmdesk.SVR`: a replacement for scikit-learn's SVR whose optimum is certified."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils import check_array

from svmdesk.api.estimators.base import Estimator
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotSeparable
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.regression import Regression


class SVR(RegressorMixin, Estimator):  # type: ignore[misc]
    """The parameters and fitted attributes mean what they do in `sklearn.svm.SVR`.

    So C and ε do not follow the label's units, as they do in the app. `svmdesk.SVC` describes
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
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        warm_start: bool = False,
    ) -> None:
        self.C, self.epsilon, self.warm_start = C, epsilon, warm_start
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.shrinking, self.tol, self.cache_size = shrinking, tol, cache_size
        self.verbose, self.max_iter = verbose, max_iter

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        try:
            return super().fit(X, y, sample_weight)
        except NotSeparable as proof:
            raise ValueError(
                f"No tube holds every row: rows {proof.points.tolist()} are equal, and their "
                "labels differ by more than 2·epsilon. Use a finite C."
            ) from None

    def predict(self, X: Any) -> Floats:
        return self._scores(X)[:, 0]

    def _task(self, y: Any, weights: Floats) -> tuple[Indices, Regression]:
        values = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        rows = np.flatnonzero(weights)
        return rows, Regression("y", values[rows], weights=weights[rows])

    def _settings(self) -> Settings:
        return Settings(C=float(self.C), epsilon=float(self.epsilon))
