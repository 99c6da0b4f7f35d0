"""Gives each point its colour and marker shape: by its class, its verdict or its number."""

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.drawing.picture.value_scale import ValueScale
from svmdesk.drawing.shapes.looks import CIRCLE, TRIANGLE, Look, looks_of
from svmdesk.model.arrays import Codes
from svmdesk.model.tasks.outliers import USUAL, Outliers


def class_looks(analysis: Analysis) -> dict[str, Look]:
    """The colour and marker shape of every class, including classes with no points yet."""
    plan, classes = analysis.document.plan, analysis.all_points.classification.classes
    return looks_of(plan.classes if plan.has_several_classes else classes[::-1])


def point_looks(analysis: Analysis, scale: ValueScale | None) -> tuple[Look, ...]:
    """The looks that `look_membership` indexes."""
    if analysis.has_classes:
        looks = class_looks(analysis)
        return tuple(looks[name] for name in analysis.points.classification.classes)
    if isinstance(analysis.points.task, Outliers):
        return TRIANGLE, CIRCLE
    return scale.looks if scale else (CIRCLE,)


def look_membership(analysis: Analysis, scale: ValueScale | None) -> Codes:
    """The index of each point's look."""
    data, model = analysis.points, analysis.model
    if analysis.has_classes:
        return data.classification.membership
    if isinstance(data.task, Outliers):
        verdicts = model.training.predicted if model else np.full(data.count, USUAL)
        return np.equal(verdicts, USUAL).astype(np.int16)
    return scale.bins(data.regression.values) if scale else np.zeros(data.count, np.int16)
