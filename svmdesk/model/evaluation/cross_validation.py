"""Cross-validation of one model. Every fit is certified."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmdesk.model.arrays import Indices, Matrix
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.evaluation.class_scores import ClassScores
from svmdesk.model.evaluation.folds import Fold, Split
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.task import Decisions, Labels
from svmdesk.runtime.processes import in_subprocess
from svmdesk.runtime.progress import Progress, subtask
from svmdesk.runtime.threads import in_threads

_MOST_SAMPLED_ROWS = 2000  # over all the samples of one evaluation
_MOST_KEPT_MODELS = 10  # with more folds, their models would take too much memory
MIN_ROWS_FOR_PROCESSES = 50_000  # summed over the machines; with fewer, processes do not pay off
_MOST_ROWS_SENT, _MOST_CELLS_SENT = 5000, 20_000_000  # so that two fits have memory at once

_FoldResult = tuple[Fold, Predictor, Decisions]


@dataclass(frozen=True, eq=False)
class HeldOutSample:
    """A model and some rows that it was not trained on, kept for permutation importance."""

    predictor: Predictor
    X: Matrix
    truth: Labels
    # Rows from all the folds, which supply the shuffled values. Shuffling within one fold would
    # change nothing in a column that is constant within a group.
    donors: Matrix

    @staticmethod
    def of_test_rows(predictor: Predictor, X: Matrix, truth: Labels) -> "HeldOutSample":
        rows = sample_of(X.shape[0], _MOST_SAMPLED_ROWS)
        return HeldOutSample(predictor, X[rows], truth[rows], X[rows])

    @staticmethod
    def of_fold(predictor: Predictor, fold: Fold, split: Split) -> "HeldOutSample":
        dataset, most = split.dataset, max(1, _MOST_SAMPLED_ROWS // split.count)
        rows, donor_rows = sample_of(len(fold.held_rows), most), sample_of(dataset.count, most)
        truth = split.evaluated_rows.task.truth[fold.held_rows[rows]]
        donors = fold.training.encoder.points(dataset.subset(donor_rows).with_columns(fold.columns))
        return HeldOutSample(predictor, fold.X[rows], truth, donors.X)


def cross_validate(
    split: Split, whole: Model, progress: Progress
) -> tuple[HeldOut, list[HeldOutSample]]:
    """The held-out predictions, and a sample of each fold unless the folds are many.

    `whole` is the model of all the rows. It gives the settings, and a warm start for each fit.
    """
    held_out, samples = HeldOut.empty(split), []
    class_scores = ClassScores.empty(held_out.rows.task)
    for fold, predictor, decisions in _fold_results(split, whole, progress):
        held_out.record(fold, decisions)
        if class_scores is not None:
            class_scores.record(fold.held_rows, predictor, fold.X, lambda _: progress(None))
        if split.wanted is not None and split.count <= _MOST_KEPT_MODELS:
            samples.append(HeldOutSample.of_fold(predictor, fold, split))
    return replace(held_out, class_scores=class_scores), samples


def sample_of(count: int, most: int) -> Indices:
    """The indices of all the rows, or of a random sample that is the same every time."""
    if count <= most:
        return np.arange(count)
    return np.random.default_rng(0).choice(count, most, replace=False)


def _fold_results(split: Split, whole: Model, progress: Progress) -> Iterator[_FoldResult]:
    def in_a_process(number: int, progress: Progress) -> _FoldResult:
        fold = split.fold(number)
        (answer,) = in_subprocess(partial(_fit_and_predict, fold, whole), progress)
        return fold, *answer

    count = split.count
    if count <= _MOST_KEPT_MODELS and _has_many_small_machines(whole):
        yield from in_threads([partial(in_a_process, number) for number in range(count)], progress)
        return
    for number in range(count):
        fold = split.fold(number)
        step = subtask(progress, number / count, 1 / count)
        yield fold, *next(_fit_and_predict(fold, whole, step))


def _has_many_small_machines(whole: Model) -> bool:
    """Whether there is enough work for two subprocesses, and both would fit in memory."""
    rows = [each.points.count for each in whole.machines]
    features = whole.points.X.size / whole.points.count  # of sparse rows, those that are stored
    is_small = max(rows) <= _MOST_ROWS_SENT and sum(rows) * features <= _MOST_CELLS_SENT
    return is_small and sum(rows) >= MIN_ROWS_FOR_PROCESSES


def _fit_and_predict(
    fold: Fold, whole: Model, progress: Progress
) -> Iterator[tuple[Predictor, Decisions]]:
    """A generator of one item, because work for a subprocess must be a generator."""
    predictor = fold_predictor(fold, whole, progress)
    yield predictor, predictor.decide(fold.X, progress)


def fold_predictor(fold: Fold, whole: Model, progress: Progress) -> Predictor:
    """The model of one fold's training rows, with the settings of `whole`. Raises InputError."""
    constant = fold.training.constant_predictor(whole.settings)
    return constant or _refitted(fold, whole, progress).predictor


def _refitted(fold: Fold, whole: Model, progress: Progress) -> Model:
    try:
        return fold.training.train(whole.settings, whole, progress)
    except NotSeparable:  # a fold fills missing values with its own medians, which can cause this
        raise InputError("Within a fold, the classes overlap.", Remedy("soft")) from None
    except NotCertified:
        message = "Within a fold, no answer could be proved optimal in double precision."
        if not whole.settings.standardize:
            raise InputError(message, Remedy("standardize")) from None
        remedy = Remedy("smaller_cost") if whole.points.task.uses("C") else None
        raise InputError(message, remedy) from None
