"""How a document's model does on rows that it has not seen."""

from dataclasses import replace

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.registry import EVALUATIONS
from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.analysis.prediction import Prediction, predict
from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.plan.validation import groups_of
from svmdesk.data.table import Table
from svmdesk.model.arrays import Indices, Mask, Matrix, stacked
from svmdesk.model.evaluation.calibration import Calibration, calibrate_pairs
from svmdesk.model.evaluation.class_scores import ClassScores
from svmdesk.model.evaluation.copies import (
    columns_of,
    copy_groups,
    has_a_copy_elsewhere,
    has_copies,
    near_copy_groups,
    text_copy_groups,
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
from svmdesk.model.evaluation.importance import (
    by_lowering,
    by_shuffling,
    by_weight,
    by_word,
    columns_to_shuffle,
)
from svmdesk.model.evaluation.metrics.registry import metric_of
from svmdesk.model.evaluation.prediction_interval import half_width
from svmdesk.model.learning.training import train
from svmdesk.model.rows import Rows
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.task import Labels, Task
from svmdesk.model.texts import Texts
from svmdesk.runtime.progress import Progress, no_progress, subtask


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
    columns, is_category = (
        columns_of(dataset.cells),
        [values is not None for values in dataset.values],
    )
    if copies == "equal":
        values = enumerate(dataset.values)
        texts = [(own, dataset.column(i)) for i, own in values if isinstance(own, Texts)]
        sets = text_copy_groups(texts, columns) if texts else copy_groups(columns)
    else:
        sets = near_copy_groups(columns, is_category, progress)
    if groups is None:
        return split(dataset, folds, sets, "copies")
    return split_with_copies(dataset, folds, groups, sets)


def evaluate(
    analysis: Analysis, test: Table | None = None, progress: Progress = no_progress
) -> Evaluation:
    """Evaluate a solved analysis, on `test` or else by folds. Raises InputError. Thread-safe."""
    dataset, whole = analysis.dataset, analysis.required_model()
    folds, prediction, X = None, None, analysis.all_points.X
    if test is None:
        folds = split_of(analysis, analysis.document.plan.validation.folds, progress)
        held_out, samples = cross_validate(folds, whole, progress)
        copies, X = _copies_across(folds), X[folds.evaluated] if folds.method == "time" else X
    else:
        prediction = predict(analysis.trained, test, progress)
        held_out, X = _test_rows(prediction, dataset.task)
        if (class_scores := ClassScores.empty(held_out.rows.task)) is not None:
            class_scores.record(np.arange(X.shape[0]), whole.predictor, X, progress)
            held_out = replace(held_out, class_scores=class_scores)
        truth = held_out.rows.task.truth
        samples = [HeldOutSample.of_test_rows(whole.predictor, X, truth)]
        sides = np.repeat([0, 1], [X.shape[0], dataset.count])
        both = stacked([X, analysis.all_points.X]), np.append(truth, dataset.task.truth)
        copies = _copies_elsewhere(dataset.task, *both, sides)[: X.shape[0]]
    leak = metric_of(dataset.task).leak(dataset, subtask(progress, 1.0))
    kind = EVALUATIONS[type(dataset.task)]
    evaluation = kind(analysis, held_out, X, folds, prediction, copies, leak, samples).completed()
    is_usual = folds is not None and folds.wanted == DEFAULT_FOLDS
    if is_usual and evaluation.lacks_usual_folds:
        return evaluation.with_usual_folds(held_out)
    return evaluation


def trial_evaluation(analysis: Analysis, folds: Split, held_out: HeldOut) -> Evaluation:
    """The evaluation of a grid's model from its held-out predictions, for the sake of warnings."""
    task, X = analysis.dataset.task, analysis.all_points.X[folds.evaluated]
    leak = metric_of(task).leak(analysis.dataset, no_progress)
    return EVALUATIONS[type(task)](
        analysis, held_out, X, folds, None, _copies_across(folds), leak, []
    )


def _copies_across(folds: Split) -> Mask:
    """The held-out rows with a copy in another fold. A row that recurs later in time is none."""
    if folds.method in ("copies", "time"):
        return np.zeros(len(folds.evaluated), np.bool_)
    dataset = folds.dataset
    return _copies_elsewhere(dataset.task, dataset.cells, dataset.task.truth, folds.folds)


def _copies_elsewhere(task: Task, cells: Matrix, labels: Labels, folds: Indices) -> Mask:
    if not has_copies(columns := columns_of(cells)):
        return np.zeros(len(folds), np.bool_)
    # A label that is never trained on does not tell copies apart.
    return has_a_copy_elsewhere(columns, labels if task.NEEDS_LABEL else 0 * labels, folds)


def check_test_table(analysis: Analysis, table: Table) -> None:
    """Raise InputError if no row of a test table could be evaluated. It trains only with C = 0."""
    quick = analysis.model or train(analysis.encoder, analysis.all_points, Settings(C=0.0))
    model = TrainedModel.of(analysis.table, analysis.plan, analysis.dataset, quick)
    _test_rows(predict(model, table), analysis.dataset.task)


def explained(evaluation: Evaluation, progress: Progress = no_progress) -> Evaluation:
    """Add the columns' importance and what the usual folds give, which may take more fits."""
    analysis, samples = evaluation.analysis, evaluation.samples
    whole = analysis.required_model()
    if not analysis.dataset.task.NEEDS_LABEL:  # there is then no score that shuffling could lower
        return replace(evaluation, importance=by_lowering(whole, progress))
    lacks_folds = evaluation.lacks_usual_folds and can_split(analysis.dataset)
    if lacks_folds or (whole.kernel is not None and not samples):
        held_out, usual_samples = _by_usual_folds(analysis, subtask(progress, 0.0, 0.5))
        samples = samples or usual_samples
        evaluation = evaluation.with_usual_folds(held_out) if lacks_folds else evaluation
    if whole.encoder.is_word.all():
        importance = by_word(whole)
    elif whole.kernel is None:
        importance = by_weight(whole)
    else:
        metric, step = metric_of(analysis.dataset.task), subtask(progress, 0.5, 0.5)
        importance = by_shuffling(
            samples, columns_to_shuffle(whole), metric, evaluation.balanced, step
        )
    return replace(evaluation, samples=samples, importance=importance)


def calibration_of(
    analysis: Analysis, progress: Progress = no_progress, known: Evaluation | None = None
) -> tuple[Calibration, ...]:
    """The probability curve of each pair of classes, or none if no row can be held out.

    They always come from the usual folds, so they are the same everywhere.
    """
    if not (analysis.has_classes and can_split(analysis.dataset)):
        return ()
    if known is not None and known.split is not None and known.split.wanted == DEFAULT_FOLDS:
        return calibrate_pairs(known.held_out)
    return calibrate_pairs(_by_usual_folds(analysis, progress)[0])


def _half_width_of(
    analysis: Analysis, known: Evaluation | None, progress: Progress
) -> float | None:
    """That of regression's 90% interval, from the usual folds. None if the rows are too few."""
    if not (analysis.plan.predicts_numbers and can_split(analysis.dataset)):
        return None
    if not isinstance(known, RegressionEvaluation) or (found := known.half_width) is None:
        found = half_width(_by_usual_folds(analysis, progress)[0], analysis.document.settings)
    return found if np.isfinite(found) else None


def with_held_out_figures(
    analysis: Analysis,
    progress: Progress = no_progress,
    *,
    calibrates: bool = True,
    known: Evaluation | None = None,
) -> TrainedModel:
    """`analysis.trained`, with what takes a cross-validation: probabilities, or the interval.

    `known` is an evaluation of the same model, whose held-out rows may serve.
    """
    calibration = calibration_of(analysis, progress, known) if calibrates else ()
    reach = _half_width_of(analysis, known, progress)
    return replace(analysis.trained, calibration=calibration, half_width=reach)


def _by_usual_folds(analysis: Analysis, progress: Progress) -> tuple[HeldOut, list[HeldOutSample]]:
    return cross_validate(
        split_of(analysis, DEFAULT_FOLDS, progress), analysis.required_model(), progress
    )


def _test_rows(prediction: Prediction, training: Task) -> tuple[HeldOut, Matrix]:
    task, known = EVALUATIONS[type(training)].test_task(training, prediction)
    rows, decisions = prediction.scored[known], prediction.decisions
    evaluated, one_fold = Rows(task, rows, prediction.table.lines[rows]), np.zeros_like(rows)
    held_out = HeldOut(evaluated, one_fold, decisions.predicted[known], decisions.scores[known])
    return held_out, prediction.X[known]
