"""The curves that explain an evaluated model: against a column, and against the number of rows."""

from collections.abc import Iterator
from itertools import chain, islice

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import tuning_split
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.model.evaluation.dependence import Dependence, partial_dependence
from svmdesk.model.evaluation.learning_curve import LearningCurve, learning_curve
from svmdesk.model.texts import Texts
from svmdesk.runtime.progress import Progress, no_progress, subtask


def curve_columns(evaluation: Evaluation, most: int) -> list[str]:
    """The model's columns that can have a curve, the most important first. Free text has none."""
    dataset, importance = evaluation.analysis.dataset, evaluation.importance
    pairs = zip(dataset.columns, dataset.values, strict=True)
    texts = {name for name, values in pairs if isinstance(values, Texts)}
    ranked = dict.fromkeys(chain(importance.columns if importance else (), dataset.columns))
    return list(islice((name for name in ranked if name not in texts), most))


def dependence_on(
    evaluation: Evaluation, column: str, progress: Progress = no_progress
) -> Dependence:
    """That of the final model, over its training rows. Thread-safe."""
    dataset, predictor = evaluation.analysis.dataset, evaluation.analysis.required_model().predictor
    index = dataset.columns.index(column)
    return partial_dependence(predictor, dataset, index, evaluation.outputs, progress)


def top_dependences(evaluation: Evaluation, most: int, progress: Progress) -> list[Dependence]:
    return [
        dependence_on(evaluation, name, subtask(progress, place / most, 1 / most))
        for place, name in enumerate(curve_columns(evaluation, most))
    ]


def learning_curve_of(
    analysis: Analysis, progress: Progress = no_progress
) -> Iterator[LearningCurve]:
    """Yield the curve as it grows, on the folds that tuning uses. Raises InputError."""
    return learning_curve(tuning_split(analysis, progress), analysis.required_model(), progress)
