"""The model of one fold of the cross-validation, as an analysis that can be drawn."""

from dataclasses import replace

from svmdesk.analysis.analysis import Analysis, solved
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.folds import Split
from svmdesk.runtime.progress import Progress


def fold_analysis(whole: Analysis, split: Split, index: int, progress: Progress) -> Analysis:
    """Train as the evaluation does for this fold. Raises InputError if that gives no model."""
    fold, document = split.fold(index), whole.document
    encoder, points = fold.training.encoder, fold.training.points
    if points.task.constant_score is not None:
        raise InputError("Its training rows are all of one class, which it always predicts.")
    analysis = Analysis(
        replace(document, lines=()),
        whole.table,
        whole.selection,
        split.dataset.with_columns(fold.columns),
        tuple(document.plan.features[column] for column in fold.columns.tolist()),
        encoder,
        points,
        (0, 1) if list(points.task.parts) == [(0, 1)] else None,
    )
    if whole.pair is not None:
        names = whole.all_points.classification.part_name(whole.pair)
        if not set(names) <= set(points.classification.classes):
            raise InputError("Its training rows lack one of these two classes.")
        analysis = analysis.with_pair(names)
    analysis = solved(analysis, whole, progress)
    if analysis.model is None:
        raise InputError("Its training rows give no answer.")
    return analysis
