"""`svmdesk.SVC`: a replacement for scikit-learn's SVC whose optimum is certified."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from svmdesk.api.estimators.base import Estimator
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.evaluation.calibration import Calibration, calibrate_pairs, coupled
from svmdesk.model.evaluation.class_scores import ClassScores
from svmdesk.model.evaluation.folds import DEFAULT_FOLDS, TrainingSet, assign_folds
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.training import train
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.voting import tallies, vote
from svmdesk.runtime.progress import no_progress


class SVC(ClassifierMixin, Estimator):  # type: ignore[misc]
    """The parameters and fitted attributes mean what they do in `sklearn.svm.SVC`.

    `C=math.inf` gives the hard margin. `shrinking`, `tol`, `cache_size`, `verbose`, `max_iter` and
    `random_state` have no effect, as the optimum is exact. With `warm_start`, a fit starts from the
    previous solution, which changes only the time taken. `duality_gap_` is the largest relative gap
    of any pair of classes, and is at most 1e-9.
    """

    classes_: NDArray[Any]

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool | str = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
        warm_start: bool = False,
    ) -> None:
        self.C, self.class_weight, self.probability = C, class_weight, probability
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.decision_function_shape, self.break_ties = decision_function_shape, break_ties
        self.shrinking, self.tol, self.cache_size = shrinking, tol, cache_size
        self.verbose, self.max_iter, self.random_state = verbose, max_iter, random_state
        self.warm_start = warm_start

    def decision_function(self, X: Any) -> Floats:
        pair_scores, count = self._scores(X), len(self.classes_)
        if count == 2:
            return pair_scores[:, 0]
        if self.decision_function_shape == "ovo":
            return -pair_scores  # in LIBSVM, a positive score favours the first class of a pair
        votes, sums = tallies(pair_scores, count)
        leanings: Floats = sums / (3 * (np.abs(sums) + 1))  # too small to overturn a vote
        return votes + leanings

    def predict(self, X: Any) -> NDArray[Any]:
        """A tie goes to the first class, or with `break_ties` to the largest sum of scores."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False, or decision_function_shape 'ovr'.")
        pair_scores, count = self._scores(X), len(self.classes_)
        if self.break_ties:
            return self.classes_[vote(pair_scores, count)]
        winners: Indices = tallies(pair_scores, count)[0].argmax(axis=1)
        return self.classes_[winners]

    def _wants_probabilities(self) -> bool:
        # scikit-learn 1.9's default is the string "deprecated", which stands for False.
        return bool(self.probability) and self.probability != "deprecated"

    def _offers_probabilities(self) -> bool:
        if not self._wants_probabilities():
            raise AttributeError("Probabilities need SVC(probability=True).")
        return True

    @available_if(_offers_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability, from Platt's curves of the held-out scores of five folds."""
        pair_scores = self._scores(X)
        if not self._curves:
            raise NotFittedError(
                "predict_proba is not available when fitted with probability=False."
            )
        return coupled(self._curves, pair_scores, len(self.classes_))

    @available_if(_offers_probabilities)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> Floats:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.predict_proba(X)))

    @property
    def probA_(self) -> Floats:
        check_is_fitted(self)
        return np.array([-curve.slope for curve in self._curves])

    @property
    def probB_(self) -> Floats:
        check_is_fitted(self)
        return np.array([curve.offset for curve in self._curves])

    def _task(self, y: Any, weights: Floats) -> tuple[Indices, Classification]:
        """A class without any weight is left out, also of `classes_`."""
        check_classification_targets(y)
        counted = np.flatnonzero(np.isin(y, y[weights > 0]))
        classes, membership = np.unique(y[counted], return_inverse=True)
        factors = compute_class_weight(self.class_weight, classes=classes, y=y[counted])
        if not ((factors >= 0) & np.isfinite(factors)).all():
            raise ValueError("Each class_weight must be finite, and 0 or more.")
        costs = weights[counted] * factors[membership]
        present, membership = np.unique(membership[costs > 0], return_inverse=True)
        if len(present) < 2:
            raise ValueError(
                f"Two classes are needed among the rows that have weight; got {len(present)} class."
            )
        self.classes_, self.class_weight_ = classes[present], factors[present]
        names, codes = tuple(map(str, self.classes_)), membership.astype(np.int16)
        return counted[costs > 0], Classification("y", names, codes, weights=costs[costs > 0])

    def _settings(self) -> Settings:
        return Settings(hard=math.inf == self.C, C=float(self.C))

    def _learn(self, points: Points, settings: Settings, kernel: Kernel | None = None) -> Model:
        model = super()._learn(points, settings, kernel)
        self._curves = _curves_of(model, kernel) if self._wants_probabilities() else ()
        return model

    def _in_libsvm_layout(self, model: Model) -> tuple[Indices, Floats]:
        task, count = model.points.classification, len(self.classes_)
        beta = np.zeros((count - 1, model.points.count))
        for machine in model.machines:
            (negative, positive), own = machine.part, task.members(machine.part)
            beta[np.where(task.truth[own] == positive, negative, positive - 1), own] = machine.beta
        support = model.support[np.argsort(task.truth[model.support], kind="stable")]
        self.n_support_ = np.bincount(task.truth[support], minlength=count).astype(np.int32)
        self.n_iter_ = np.array([max(1, each.solution.steps) for each in model.machines], np.int32)
        self._factor = 1.0 if count == 2 else -1.0  # scikit-learn negates LIBSVM's for two classes
        return support, beta[:, support]


def _curves_of(model: Model, kernel: Kernel | None) -> tuple[Calibration, ...]:
    """The pairs' probability curves, from the same folds as the app's."""
    points, task, encoder = model.points, model.points.classification, model.encoder
    folds, scores = assign_folds(task.strata, DEFAULT_FOLDS), np.zeros(points.count)
    class_scores = ClassScores.empty(task)
    for fold in np.unique(folds):
        seen, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        rows, lines, X = points.rows[seen], points.lines[seen], points.X[seen]
        own = replace(points, task=task.for_fold(seen), rows=rows, lines=lines, X=X)
        predictor = (
            TrainingSet(encoder, own).constant_predictor(model.settings)
            or train(encoder, own, model.settings, model, kernel=kernel).predictor
        )
        if class_scores is None:
            scores[held] = predictor.decide(points.X[held]).scores
        else:
            class_scores.record(held, predictor, points.X[held], no_progress)
    return calibrate_pairs(HeldOut(points, folds, task.truth, scores, class_scores=class_scores))
