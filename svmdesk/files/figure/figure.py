"""An analysis placed on its plane: everything that a picture can show, in no particular view."""

from dataclasses import dataclass

import numpy as np

from svmdesk.files.analysis import Analysis
from svmdesk.files.document import UserLine
from svmdesk.files.figure.cloud import Cloud
from svmdesk.model.arrays import Floats
from svmdesk.model.candidate import Corridor, Judgement, best_scale, corridor, judge
from svmdesk.model.plane import Plane, plane_for


@dataclass(frozen=True, eq=False)
class Rival:
    """A user's line, measured against the data."""

    line: UserLine
    w: Floats  # as typed; or, for a drawn line, with the sign and scale that serve it best
    b: float
    corridor: Corridor | None
    judgement: Judgement | None


@dataclass(frozen=True, eq=False)
class Figure:
    analysis: Analysis
    plane: Plane
    cloud: Cloud
    rivals: tuple[Rival, ...]
    predicted: Cloud | None = None

    @property
    def line(self) -> tuple[Floats, float] | None:
        """The optimum's w and b on the plane."""
        fit = self.analysis.fit
        return self.plane.line(fit.w, fit.b) if fit and fit.has_line else None


def figure_of(
    analysis: Analysis, earlier: Figure | None = None, new_points: Floats | None = None
) -> Figure:
    """`new_points` are rows to predict, with NaN in those that lack a value."""
    data, fit, document = analysis.dataset, analysis.fit, analysis.document
    if earlier is not None and not earlier.analysis.document.same_columns(document):
        earlier = None
    plane = plane_for(data, fit, earlier.plane if earlier else None)
    same_points = earlier is not None and earlier.analysis.dataset is data
    if earlier and same_points and (plane.shows_features or earlier.analysis.fit is fit):
        cloud = earlier.cloud
    else:
        cloud = Cloud(plane.place(data.X, data.y), data.y)
    lines = [line for line in document.lines if line.features == document.choices.features]
    predicted = None
    if new_points is not None and fit is not None:
        X = new_points[np.isfinite(new_points).all(axis=1)]
        predicted = Cloud(plane.place(X, np.zeros(len(X))), np.where(fit.scores(X) >= 0, 1.0, -1.0))
    return Figure(
        analysis, plane, cloud, tuple(_rival(analysis, line) for line in lines), predicted
    )


def _rival(analysis: Analysis, line: UserLine) -> Rival:
    data, fit = analysis.dataset, analysis.fit
    w, b = np.array(line.w), line.b
    if line.handles is not None and all(data.class_sizes):
        values = data.X @ w
        factor = 1.0 if values[data.y > 0].mean() >= values[data.y < 0].mean() else -1.0
        if fit is not None and not fit.settings.hard:
            factor *= best_scale(fit, factor * w, factor * b)
        w, b = factor * w, factor * b
    return Rival(line, w, b, corridor(data, w, b), judge(fit, w, b) if fit else None)
