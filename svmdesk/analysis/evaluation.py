"""How a document's model does on rows that it has not seen."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.prediction import MAX_NAMED, Prediction, predict
from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.plan.validation import groups_of
from svmdesk.data.table import Table
from svmdesk.data.wording import first_few, quoted
from svmdesk.model.arrays import Codes, Floats, Indices, Mask
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.calibration import Calibration, calibrate, calibrate_pairs
from svmdesk.model.evaluation.class_scores import ClassScores
from svmdesk.model.evaluation.copies import (
    copy_groups,
    has_a_copy_elsewhere,
    has_copies,
    near_copy_groups,
)
from svmdesk.model.evaluation.cross_validation import HeldOutSample, cross_validate
from svmdesk.model.evaluation.folds import (
    DEFAULT_FOLDS,
    Split,
    can_split,
    forward_split,
    split,
    split_with_copies,
)
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.importance import Importance, by_shuffling, by_weight
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.evaluation.metrics.registry import metric_of
from svmdesk.model.evaluation.prediction_interval import half_width
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.training import train
from svmdesk.model.rows import Rows
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tuning.standings import Standings
from svmdesk.runtime.progress import Progress, no_progress, subtask


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A model's results under cross-validation (`split`), or on a test table (`test`)."""

    analysis: Analysis
    held_out: HeldOut
    X: Floats  # the evaluated rows, as the model of all the rows encodes them
    split: Split | None
    test: Prediction | None
    copies: Mask  # the evaluated rows that have a copy in their training set, unless by chance
    telling: tuple[str, ...]  # the columns that alone give the class away
    ranking: Ranking | None
    samples: list[HeldOutSample]
    calibration: Calibration | None = None  # set by `explained`, or at once with the usual folds
    importance: Importance | None = None  # set by `explained`

    @property
    def balanced(self) -> bool:
        return self.analysis.document.settings.balanced

    @property
    def search(self) -> Standings | None:
        """The search or grid that chose the model, unless a test table is evaluated."""
        return None if self.test else self.analysis.document.search

    @cached_property
    def score(self) -> Interval:
        """Accuracy, or balanced accuracy if classes are balanced, less any selection bias."""
        return self.score_by(self.balanced)

    @cached_property
    def class_rankings(self) -> dict[str, Ranking | None]:
        """With three or more classes, each one's ranking against the rest."""
        return Ranking.of_each_class(self.held_out)

    def score_by(self, balanced: bool) -> Interval:
        own = self.held_out.interval(balanced)
        return own if self.search is None else self.search.correct(own)

    @property
    def baseline(self) -> float:
        return self.held_out.confusion.baseline_of(self.balanced)

    def following(self, analysis: Analysis) -> "Evaluation":
        """The same evaluation for an analysis with the same machines and any threshold."""
        threshold = analysis.document.settings.threshold
        moved = replace(self, analysis=analysis, held_out=self.held_out.at_threshold(threshold))
        before = self.analysis.document.settings
        if before.is_linear or before.threshold == threshold or analysis.has_several_classes:
            return moved
        # Permutation importance depends on the threshold, so it must be computed again.
        samples = [
            replace(sample, predictor=sample.predictor.at_threshold(threshold))
            for sample in self.samples
        ]
        return replace(moved, samples=samples, importance=None)


def tuning_split(analysis: Analysis, progress: Progress = no_progress) -> Split:
    """The folds on which candidates are compared. Raises InputError."""
    return split_of(analysis, analysis.document.plan.validation.for_tuning().folds, progress)


def split_of(analysis: Analysis, folds: int | None, progress: Progress = no_progress) -> Split:
    """Divide the rows into so many folds, as the plan says. Raises InputError."""
    select = analysis.document.plan.select
    return replace(_divided(analysis, folds, subtask(progress, 0.0)), select=select)


def _divided(analysis: Analysis, folds: int | None, progress: Progress) -> Split:
    """Time comes before groups and copies. A single time or group is passed over."""
    dataset, table, plan = analysis.candidates, analysis.table, analysis.document.plan
    time, group, copies = plan.validation.time, plan.validation.group, plan.validation.copies
    if time is not None:
        times = plan.kinds[time].times(table.columns[time], table.decimal)
        if times is not None and (forward := forward_split(dataset, folds, times[dataset.rows])):
            return forward
    groups = None if group is None else groups_of(table.columns[group], dataset.rows)
    if copies == "none" or not can_split(dataset):
        return split(dataset, folds, groups)
    columns, is_category = list(dataset.cells.T), [values is not None for values in dataset.values]
    if copies == "equal":
        sets = copy_groups(columns)
    else:
        sets = near_copy_groups(columns, is_category, progress)
    if groups is None:
        return split(dataset, folds, sets, "copies")
    return split_with_copies(dataset, folds, groups, sets)


def evaluate(
    analysis: Analysis, test: Table | None = None, progress: Progress = no_progress
) -> Evaluation:
    """Evaluate a solved analysis, on `test` or else by folds. Raises InputError. Thread-safe."""
    dataset, whole = analysis.dataset, analysis.required_classifier()
    folds, prediction, X = None, None, analysis.all_points.X
    if test is None:
        folds = split_of(analysis, analysis.document.plan.validation.folds, progress)
        held_out, samples = cross_validate(folds, whole, progress)
        copies, X = copies_across(folds), X[folds.judged] if folds.method == "time" else X
    else:
        prediction = predict(analysis.trained, test, progress)
        held_out, X = _labelled_rows(prediction, dataset.task.label)
        if (class_scores := ClassScores.empty(held_out.rows.task)) is not None:
            class_scores.record(np.arange(len(X)), whole.predictor, X, progress)
            held_out = replace(held_out, class_scores=class_scores)
        truth = held_out.rows.classification.membership
        samples = [HeldOutSample.of_test_rows(whole.predictor, X, truth)]
        sides = np.repeat([0, 1], [len(X), dataset.count])
        both = (
            np.vstack([X, analysis.all_points.X]),
            np.append(truth, dataset.classification.membership),
        )
        copies = _copies_elsewhere(*both, sides)[: len(X)]
    leak = metric_of(dataset.task).leak(dataset, subtask(progress, 1.0))
    telling, ranking = leak.columns if leak else (), Ranking.of(held_out)
    is_usual = folds is not None and folds.wanted == DEFAULT_FOLDS
    calibration = calibrate(held_out) if ranking and is_usual else None
    return Evaluation(
        analysis, held_out, X, folds, prediction, copies, telling, ranking, samples, calibration
    )


def copies_across(folds: Split) -> Mask:
    """The held-out rows with a copy in another fold. A row that recurs later in time is none."""
    if folds.method in ("copies", "time"):
        return np.zeros(len(folds.judged), np.bool_)
    dataset = folds.dataset
    return _copies_elsewhere(dataset.cells, dataset.classification.membership, folds.folds)


def _copies_elsewhere(cells: Floats, classes: Codes, folds: Indices) -> Mask:
    if not has_copies(columns := list(cells.T)):
        return np.zeros(len(cells), np.bool_)
    return has_a_copy_elsewhere(columns, classes, folds)


def check_test_table(analysis: Analysis, table: Table) -> None:
    """Raise InputError if no row of a test table could be evaluated. It trains only with C = 0."""
    quick = Classifier(train(analysis.encoder, analysis.all_points, Settings(C=0.0)).machines)
    model = TrainedModel.of(analysis.table, analysis.plan, analysis.dataset, quick)
    _labelled_rows(predict(model, table), analysis.dataset.task.label)


def explained(evaluation: Evaluation, progress: Progress = no_progress) -> Evaluation:
    """Add the calibration and the columns' importance, which may take a second cross-validation."""
    analysis, samples, calibration = evaluation.analysis, evaluation.samples, evaluation.calibration
    whole = analysis.required_classifier()
    lacks_curve = calibration is None and len(whole.classes) == 2 and can_split(analysis.dataset)
    if lacks_curve or (whole.kernel is not None and not samples):
        held_out, usual_samples = _by_usual_folds(analysis, subtask(progress, 0.0, 0.5))
        samples = samples or usual_samples
        calibration = calibrate(held_out) if lacks_curve else calibration
    if whole.kernel is None:
        importance = by_weight(whole)
    else:
        step = subtask(progress, 0.5, 0.5)
        importance = by_shuffling(
            samples,
            whole.encoder.columns,
            metric_of(analysis.dataset.task),
            evaluation.balanced,
            step,
        )
    return replace(evaluation, samples=samples, calibration=calibration, importance=importance)


def calibration_of(analysis: Analysis, progress: Progress = no_progress) -> tuple[Calibration, ...]:
    """The probability curve of each pair of classes, or none if no row can be held out.

    They always come from the usual folds, so they are the same everywhere.
    """
    if not (analysis.has_classes and can_split(analysis.dataset)):
        return ()
    return calibrate_pairs(_by_usual_folds(analysis, progress)[0])


def half_width_of(analysis: Analysis, progress: Progress = no_progress) -> float | None:
    """That of regression's 90% interval, from the usual folds. None if the rows are too few."""
    if not (analysis.plan.predicts_numbers and can_split(analysis.dataset)):
        return None
    found = half_width(_by_usual_folds(analysis, progress)[0], analysis.document.settings)
    return found if np.isfinite(found) else None


def with_held_out_figures(
    analysis: Analysis, progress: Progress = no_progress, *, calibrates: bool = True
) -> TrainedModel:
    """`analysis.trained`, with what takes a cross-validation: probabilities, or the interval."""
    calibration = calibration_of(analysis, progress) if calibrates else ()
    reach = half_width_of(analysis, progress)
    return replace(analysis.trained, calibration=calibration, half_width=reach)


def _by_usual_folds(analysis: Analysis, progress: Progress) -> tuple[HeldOut, list[HeldOutSample]]:
    return cross_validate(
        split_of(analysis, DEFAULT_FOLDS, progress), analysis.required_model(), progress
    )


def _labelled_rows(prediction: Prediction, label: str) -> tuple[HeldOut, Floats]:
    table, truth = prediction.table, prediction.truth
    if prediction.unknown_labels:
        names = first_few([quoted(name) for name in prediction.unknown_labels], MAX_NAMED)
        classes = first_few([quoted(name) for name in prediction.classes], MAX_NAMED)
        raise InputError(
            f"{table.name}: training had no label {names}, so its rows cannot be evaluated. "
            f"Spell its labels as {classes}, or remove the rows of a new class."
        )
    if truth is None or not (known := truth >= 0).any():
        raise InputError(
            f"{table.name}: no row that can be scored has a class in a column “{label}”, so there "
            "is nothing to evaluate. It can still be predicted."
        )
    rows, decisions = prediction.scored[known], prediction.decisions
    labelled = Rows(
        Classification(label, prediction.classes, truth[known]), rows, table.lines[rows]
    )
    one_fold = np.zeros(len(rows), np.intp)
    held_out = HeldOut(labelled, one_fold, decisions.predicted[known], decisions.scores[known])
    return held_out, prediction.X[known]
