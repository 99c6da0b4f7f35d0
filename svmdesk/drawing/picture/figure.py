"""An analysis projected onto a plane: all that a picture can show, whatever the viewport."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.prediction import Prediction, predict
from svmdesk.analysis.unanswered import Unanswered
from svmdesk.analysis.verdict import (
    LineCheck,
    SeparatingBand,
    best_scale,
    check_line,
    separating_band,
)
from svmdesk.data.document import UserLine
from svmdesk.data.table import Table
from svmdesk.drawing.picture.cloud import Cloud
from svmdesk.drawing.picture.plane import Plane, PlaneKind, plane_for
from svmdesk.drawing.shapes.looks import Look, looks_of
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Ranges
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.remarks import remarks
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.runtime.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class DrawnUserLine:
    """A line that the user drew or typed, with how well it separates the data."""

    line: UserLine
    # As typed. A drawn line has no sign or scale, so it gets those that fit the data best.
    w: Floats
    b: float
    corridor: SeparatingBand | None
    check: LineCheck | None


@dataclass(frozen=True, eq=False)
class Figure:
    """The projected points, the user's lines and the notes for one analysis."""

    analysis: Analysis
    plane: Plane
    cloud: Cloud
    class_names: tuple[str, ...]  # the classes that are shown
    looks: tuple[Look, ...]
    user_lines: tuple[DrawnUserLine, ...]
    table_notes: list[Note]
    # The points outside the shown pair. Their class indices refer to all classes.
    others: Cloud | None = None
    prediction: Prediction | None = None
    predicted: Cloud | None = None  # the new rows that are predicted as a shown class
    prediction_problem: str = ""
    is_numbered: bool = False  # whether to label each point with its number, if there are few

    def styled(self, style: Style) -> Style:
        """The style with this figure's class colours and marker shapes."""
        return style.with_looks(self.looks)

    @property
    def can_move_points(self) -> bool:
        """Whether a position on the plane determines a point's cells, so that it can be dragged."""
        analysis = self.analysis  # a move could change which columns are selected
        return self.plane.shows_features and not (
            analysis.dataset.has_text or analysis.selects_columns
        )

    @property
    def ranges(self) -> Ranges:
        """Axis ranges that contain every point."""
        clouds = [c for c in (self.cloud, self.predicted) if c is not None and len(c.coordinates)]
        # The other classes count too, so that choosing another pair keeps the ranges.
        if self.others is not None and self.plane.shows_features:
            clouds.append(self.others)
        left, right, bottom, top = zip(*(c.ranges for c in clouds or [self.cloud]), strict=True)
        if self.plane.kind is PlaneKind.STRIP:
            return min(left), max(right), -1.5, 1.5
        if self.plane.kind is PlaneKind.GRAPH:
            return min(left), max(right), -3, 3
        return min(left), max(right), min(bottom), max(top)

    @property
    def suits_equal_axes(self) -> bool:
        """Whether both axes should have the same scale by default.

        That preserves right angles, which matters only when two features are drawn directly.
        """
        return self.plane.kind is PlaneKind.PLAIN and self.cloud.has_like_ranges

    @property
    def threshold(self) -> float:
        """The score at which the predicted class changes."""
        return self.analysis.rule.threshold if self.analysis.rule else 0.0

    @cached_property
    def remarks(self) -> list[Note]:
        return remarks(self.analysis)

    @cached_property
    def line(self) -> tuple[Floats, float] | None:
        """The optimal boundary's w and b in plane coordinates; None unless it is a line."""
        if self.plane.kind is PlaneKind.SCORE:
            return np.array([1.0, 0.0]), 0.0
        machine = self.analysis.linear
        return self.plane.line(machine.w, machine.b) if machine and machine.has_boundary else None


def figure_of(
    analysis: Analysis,
    earlier: Figure | None = None,
    new_table: Table | None = None,
    progress: Progress = no_progress,
) -> Figure:
    """Build the figure for an analysis. Safe to call on any thread.

    `earlier` is the previous figure, whose orientation and unchanged parts are reused. `new_table`
    holds rows to predict and draw.
    """
    data, machine, document = analysis.points, analysis.machine, analysis.document
    if earlier is not None and not earlier.analysis.document.same_columns(document):
        earlier = None
    plane = plane_for(
        data, machine, earlier.plane if earlier else None, curved=not document.settings.is_linear
    )
    if isinstance(analysis, Unanswered):
        plane = plane.without_heights()
    if earlier is not None and earlier.analysis.points is not data:
        earlier = None
    if earlier is not None and _has_same_coords(earlier, plane, analysis):
        cloud, others = earlier.cloud, earlier.others
    else:
        cloud, others = (
            Cloud(plane.project(data.X, data), data.classification.membership),
            _other_classes(analysis, plane),
        )
    looks = class_looks(analysis)
    has_same_notes = (
        earlier and earlier.analysis.document.plan.validation == document.plan.validation
    )
    figure = Figure(
        analysis,
        plane,
        cloud,
        data.classification.classes,
        tuple(looks[name] for name in data.classification.classes),
        tuple(_assess_line(analysis, line) for line in document.lines if _applies(line, analysis)),
        earlier.table_notes if earlier and has_same_notes else table_notes(analysis),
        others,
    )
    if new_table is None or analysis.classifier is None:
        return figure
    try:
        prediction = predict(analysis.trained, new_table, progress)
    except InputError as error:  # the model now uses a column that the new table lacks
        return replace(figure, prediction_problem=str(error))
    shown_index = [
        data.classification.classes.index(c) if c in data.classification.classes else -1
        for c in prediction.classes
    ]
    membership = np.array(shown_index, np.int16)[prediction.decisions.predicted]
    predicted = Cloud(plane.project(prediction.X[membership >= 0]), membership[membership >= 0])
    return replace(figure, prediction=prediction, predicted=predicted)


def _has_same_coords(earlier: Figure, plane: Plane, analysis: Analysis) -> bool:
    """Whether the same points would have the same coordinates on `plane` as in `earlier`."""
    if (plane.kind, plane.titles) != (earlier.plane.kind, earlier.plane.titles):
        return False
    return plane.shows_features or earlier.analysis.machine is analysis.machine


def class_looks(analysis: Analysis) -> dict[str, Look]:
    """The colour and marker shape of every class, including classes with no points yet."""
    plan, classes = analysis.document.plan, analysis.all_points.classification.classes
    return looks_of(plan.classes if plan.has_several_classes else classes[::-1])


def _other_classes(analysis: Analysis, plane: Plane) -> Cloud | None:
    """The points of the classes outside the shown pair, if there are such classes."""
    all_points = analysis.all_points
    if analysis.pair is None or not analysis.has_several_classes:
        return None
    outside = ~np.isin(all_points.classification.membership, analysis.pair)
    return Cloud(
        plane.project(all_points.X[outside]), all_points.classification.membership[outside]
    )


def has_lines(analysis: Analysis) -> bool:
    """Whether the user's lines can be compared with the optimum: a linear model of one pair."""
    return analysis.pair is not None and analysis.document.settings.is_linear


def _applies(line: UserLine, analysis: Analysis) -> bool:
    """Whether the user's line was made for the current features, and can be shown."""
    same_columns = line.features == analysis.features
    return same_columns and len(line.w) == len(analysis.points.features) and has_lines(analysis)


def _assess_line(analysis: Analysis, line: UserLine) -> DrawnUserLine:
    data, machine = analysis.points, analysis.linear
    w, b = np.array(line.w), line.b
    if line.handles is not None and all(data.classification.sizes):
        values = data.X @ w
        factor = (
            1.0
            if values[data.classification.y > 0].mean() >= values[data.classification.y < 0].mean()
            else -1.0
        )
        if machine is not None:
            factor *= best_scale(machine, factor * w, factor * b)
        w, b = factor * w, factor * b
    return DrawnUserLine(
        line, w, b, separating_band(data, w, b), check_line(machine, w, b) if machine else None
    )
