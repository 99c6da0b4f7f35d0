"""An analysis placed on its plane: everything that a picture can show, in no particular view."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.prediction import Prediction, predict
from svmdesk.analysis.verdict import Corridor, Judgement, best_scale, corridor, judge
from svmdesk.data.document import UserLine
from svmdesk.data.table import Table
from svmdesk.drawing.cloud import Cloud
from svmdesk.drawing.plane import Kind, Plane, plane_for
from svmdesk.drawing.viewport import Ranges
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.phrasing.remarks import Remark, remarks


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
    prediction: Prediction | None = None
    predicted: Cloud | None = None  # the rows of the prediction that have a score
    prediction_problem: str = ""

    @property
    def ranges(self) -> Ranges:
        """A view that holds every point."""
        clouds = [c for c in (self.cloud, self.predicted) if c is not None and len(c.signs)]
        left, right, bottom, top = zip(*(c.ranges for c in clouds or [self.cloud]), strict=True)
        if self.plane.kind is Kind.STRIP:
            return min(left), max(right), -1.5, 1.5
        return min(left), max(right), min(bottom), max(top)

    @property
    def suits_equal_axes(self) -> bool:
        """Only on the plain plane are there slanted right angles to keep."""
        return self.plane.kind is Kind.PLAIN and self.cloud.has_like_ranges

    @cached_property
    def remarks(self) -> list[Remark]:
        return remarks(self.analysis)

    @cached_property
    def line(self) -> tuple[Floats, float] | None:
        """The optimum's w and b on the plane."""
        machine = self.analysis.machine
        return self.plane.line(machine.w, machine.b) if machine and machine.has_line else None


def figure_of(
    analysis: Analysis, earlier: Figure | None = None, new_table: Table | None = None
) -> Figure:
    """`new_table` holds rows to predict. Any thread may call it."""
    data, machine, document = analysis.points, analysis.machine, analysis.document
    if earlier is not None and not earlier.analysis.document.same_columns(document):
        earlier = None
    plane = plane_for(data, machine, earlier.plane if earlier else None)
    same_points = earlier is not None and earlier.analysis.points is data
    if earlier and same_points and (plane.shows_features or earlier.analysis.machine is machine):
        cloud = earlier.cloud
    else:
        cloud = Cloud(plane.place(data.X, data.y), data.y)
    lines = [line for line in document.lines if line.features == document.choices.features]
    figure = Figure(analysis, plane, cloud, tuple(_rival(analysis, line) for line in lines))
    if new_table is None or machine is None:
        return figure
    try:
        prediction = predict(analysis, new_table)
    except InputError as error:  # the rule has since taken up a column that the table lacks
        return replace(figure, prediction_problem=str(error))
    scored = ~np.isnan(prediction.scores)
    signs = np.where(prediction.scores[scored] >= 0, 1.0, -1.0)
    predicted = Cloud(plane.place(prediction.X[scored], 0 * signs), signs)
    return replace(figure, prediction=prediction, predicted=predicted)


def _rival(analysis: Analysis, line: UserLine) -> Rival:
    data, machine = analysis.points, analysis.machine
    w, b = np.array(line.w), line.b
    if line.handles is not None and all(data.class_sizes):
        values = data.X @ w
        factor = 1.0 if values[data.y > 0].mean() >= values[data.y < 0].mean() else -1.0
        if machine is not None:
            factor *= best_scale(machine, factor * w, factor * b)
        w, b = factor * w, factor * b
    return Rival(line, w, b, corridor(data, w, b), judge(machine, w, b) if machine else None)
