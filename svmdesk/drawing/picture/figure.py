"""An analysis projected onto a plane: all that a picture can show, whatever the viewport."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.prediction import Prediction, predict
from svmdesk.analysis.unanswered import Unanswered
from svmdesk.data.table import Table
from svmdesk.drawing.picture.assessed_lines import DrawnUserLine, assessed_lines
from svmdesk.drawing.picture.cloud import Cloud
from svmdesk.drawing.picture.plane import Plane, PlaneKind, plane_for
from svmdesk.drawing.picture.point_looks import look_membership, point_looks
from svmdesk.drawing.picture.value_scale import ValueScale
from svmdesk.drawing.shapes.looks import Look
from svmdesk.drawing.shapes.style import ABOVE_TUBE, BELOW_TUBE, Layer, Style
from svmdesk.drawing.shapes.viewport import Ranges
from svmdesk.model.arrays import Codes, Floats, Indices, Mask
from svmdesk.model.errors import InputError
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.sides import SlackState
from svmdesk.model.tasks.outliers import USUAL, Outliers
from svmdesk.model.tasks.regression import Estimate
from svmdesk.model.tasks.task import Labels
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.remarks import remarks
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.runtime.progress import Progress, no_progress

_ONLY_FOR_CLASSES = frozenset(
    {Layer.NORMAL, Layer.USER_LINES, Layer.OTHER_CLASSES, Layer.HULLS, Layer.PROJECTION}
)
_MARGIN_LAYERS = frozenset(
    {Layer.MARGIN_LINES, Layer.MARGIN_BAND, Layer.SLACKS, Layer.SLACK_LABELS}
)


_HELD_OUT_LAYERS = frozenset({Layer.GRID, Layer.SIDES, Layer.POINTS, Layer.STATES, Layer.BOUNDARY})


@dataclass(frozen=True, eq=False)
class Trial:
    """How a model does on points that it was not trained on."""

    kind: str  # one of TRIALS
    base: "Figure"  # the figure without the trial
    summary: str  # the errors beside those in training, or else why there is no trial
    points: Cloud | None = None  # drawn in addition to the training points
    is_wrong: Mask | None = None  # for those points, or else for the figure's own
    predicted: Floats | None = None  # for those points, if the vertical axis is their label
    looks: tuple[Look, ...] = ()  # of those points
    fold: tuple[int, int] | None = None  # its index, and the number of folds
    error: str = ""  # of the added points: the share that is wrong, or their RMSE


@dataclass(frozen=True, eq=False)
class Figure:
    """The projected points, the user's lines and the notes for one analysis.

    A cloud's `membership` indexes `looks`. It is the point's class; or for outliers 1 if usual and
    0 if not, as on the two sides of a boundary; or for regression its bin of `scale`, if any.
    """

    analysis: Analysis
    plane: Plane
    cloud: Cloud
    class_names: tuple[str, ...]  # the classes that are shown; none in the other tasks
    looks: tuple[Look, ...]
    user_lines: tuple[DrawnUserLine, ...]
    table_notes: list[Note]
    # The points outside the shown pair. Their class indices refer to all classes.
    others: Cloud | None = None
    prediction: Prediction | None = None
    predicted: Cloud | None = None  # the new rows that are predicted as a shown class
    prediction_problem: str = ""
    is_numbered: bool = False  # whether to label each point with its number, if there are few
    scale: ValueScale | None = None  # if colour shows a numeric label, as no axis does
    trial: Trial | None = None
    # Drawn in this figure's place: a fold's model, or the held-out scores. This figure's own cloud
    # still says where each of its points is drawn.
    stand_in: "Figure | None" = None

    @property
    def drawn(self) -> "Figure":
        return self.stand_in or self

    @property
    def trials(self) -> tuple[str, ...]:
        """The kinds of trial that apply. Where the axes are features, no score places a point."""
        base = self.trial.base if self.trial else self
        if not base.plane.shows_features:
            return "held_out", "fold"
        return ("unseen", "fold") if self.analysis.document.sample else ("fold",)

    @property
    def titles(self) -> tuple[str, str]:
        """The axes' titles. A projection is fitted to the rows that it shows, and must say so."""
        plane, (across, up) = self.drawn.plane, self.drawn.plane.titles
        if plane.shows_features or plane.kind is PlaneKind.HELD_OUT or self.model is None:
            return across, up
        return (across if self.trial and self.trial.points else f"training rows: {across}"), up

    def styled(self, style: Style) -> Style:
        """The style with this figure's colours and marker shapes, and only the layers it has."""
        return style.for_figure(self.looks, self.absent_layers)

    @cached_property
    def absent_layers(self) -> frozenset[Layer]:
        """The layers that this task, on this plane, does not have."""
        if self.stand_in is not None:
            return self.stand_in.absent_layers
        if self.plane.kind is PlaneKind.HELD_OUT:
            has_sides = len(self.looks) == 2 and not self.predicts_numbers
            return frozenset(Layer) - _HELD_OUT_LAYERS | (set() if has_sides else {Layer.SIDES})
        absent = frozenset(() if self.plane.kind is PlaneKind.FIT else {Layer.LEAST_SQUARES})
        if self.trial and self.trial.kind == "unseen" and self.trial.points:
            absent |= {Layer.SLACKS, Layer.SLACK_LABELS}  # they would hide the unseen errors
        if self.analysis.has_classes:
            return absent
        if self.finds_outliers:
            return absent | _ONLY_FOR_CLASSES | _MARGIN_LAYERS
        unfit = {Layer.SIDES} if self.plane.shows_label else _MARGIN_LAYERS
        return absent | _ONLY_FOR_CLASSES | {Layer.BUMP} | unfit

    @property
    def model(self) -> Model | None:
        """The model that is shown, of any task. Of several classes, it may be one pair's."""
        outcome = self.analysis.outcome
        return outcome if isinstance(outcome, Model) else None

    @property
    def finds_outliers(self) -> bool:
        return isinstance(self.analysis.points.task, Outliers)

    @property
    def predicts_numbers(self) -> bool:
        return self.analysis.document.plan.predicts_numbers

    @property
    def estimate(self) -> Estimate:
        """Converts between a regression's scores and the label's units."""
        return Estimate(self.analysis.document.settings.log_target)

    def look_indices(self, predicted: Labels) -> Codes:
        """The index into `looks` for each of the shown model's predictions."""
        if self.finds_outliers:
            return np.equal(predicted, USUAL).astype(np.int16)
        if self.scale is not None:
            return self.scale.bins(predicted.astype(np.float64))
        return (
            np.zeros(len(predicted), np.int16)
            if self.predicts_numbers
            else predicted.astype(np.int16)
        )

    def states(self, points: Indices) -> Indices:
        """The state that each of these points' markers shows, as `Style.marker` takes it."""
        rule, machine = self.analysis.rule, self.analysis.machine
        if (trial := self.trial) and trial.points is None and trial.is_wrong is not None:
            return np.where(trial.is_wrong[points], SlackState.MISCLASSIFIED, SlackState.FINE)
        if machine is not None and self.predicts_numbers:
            outside: Indices | int = SlackState.INSIDE  # hollow, as is any point with slack
            if self.scale is not None:
                values = self.estimate.in_score_units(machine.points.regression.values[points])
                outside = np.where(values > machine.fitted[points], ABOVE_TUBE, BELOW_TUBE)
            return np.where(machine.slack[points] > 0, outside, SlackState.FINE)
        if rule is None:
            return np.full(len(points), SlackState.FINE)
        if machine is not None:
            return machine.sides.states[points].astype(np.intp)
        is_right = rule.training_classes[points] == rule.points.classification.membership[points]
        return np.where(is_right, SlackState.FINE, SlackState.MISCLASSIFIED)

    @property
    def can_move_points(self) -> bool:
        """Whether a position on the plane determines a point's cells, so that it can be dragged."""
        analysis = self.analysis  # a move could change which columns are selected
        return self.plane.shows_features and not (
            analysis.dataset.has_text or analysis.selects_columns
        )

    @property
    def moved_columns(self) -> tuple[int, ...]:
        """The table's columns that a drag changes: those of the first axis, or of both."""
        plan = self.analysis.document.plan
        return (*plan.features, plan.required_label) if self.plane.shows_label else plan.features

    @property
    def ranges(self) -> Ranges:
        """Axis ranges that contain every point."""
        if self.stand_in is not None and not self.plane.shows_features:
            return self.stand_in.ranges
        present = self.cloud, self.predicted, self.trial.points if self.trial else None
        clouds = [c for c in present if c is not None and len(c.coordinates)]
        # The other classes count too, so that choosing another pair keeps the ranges.
        if self.others is not None and self.plane.shows_features:
            clouds.append(self.others)
        left, right, bottom, top = zip(*(c.ranges for c in clouds or [self.cloud]), strict=True)
        if self.plane.kind is PlaneKind.STRIP:
            return min(left), max(right), -1.5, 1.5
        if self.plane.kind is PlaneKind.GRAPH and self.finds_outliers:
            return min(left), max(right), *self._score_range(clouds)
        is_held_out = self.plane.kind is PlaneKind.HELD_OUT
        if self.plane.kind is PlaneKind.ACTUAL or (is_held_out and self.predicts_numbers):
            # The diagonal runs from corner to corner.
            low, high = min(*left, *bottom), max(*right, *top)
            return low, high, low, high
        if self.plane.kind is PlaneKind.GRAPH:
            return min(left), max(right), -3, 3
        if is_held_out:  # the boundary stays in view, even if no row is near it
            room = 0.05 * (max(right) - min(left))
            return min(*left, -room), max(*right, room), min(bottom), max(top)
        return min(left), max(right), min(bottom), max(top)

    def _score_range(self, clouds: list[Cloud]) -> tuple[float, float]:
        """A range for the one-class score that holds the points, and both sides of 0."""
        scores = np.concatenate([[0.0], *(cloud.coordinates[:, 1] for cloud in clouds)])
        low, high = float(scores.min()), float(scores.max())
        rho = -self.analysis.machine.b if self.analysis.machine else 1.0
        room = 0.25 * max(high - low, 0.02 * rho)
        return low - room, high + room

    @property
    def suits_equal_axes(self) -> bool:
        """Whether both axes should have the same scale by default.

        That preserves right angles, which matters only for a boundary between two plain features.
        """
        is_geometric = self.plane.kind is PlaneKind.PLAIN and not self.predicts_numbers
        return is_geometric and self.cloud.has_like_ranges

    @property
    def threshold(self) -> float:
        """The score at which the predicted class changes."""
        rule = (self.trial.base if self.trial else self).analysis.rule
        return rule.threshold if rule else 0.0

    @cached_property
    def remarks(self) -> list[Note]:
        return remarks(self.analysis)

    @cached_property
    def line(self) -> tuple[Floats, float] | None:
        """The optimal boundary's w and b in plane coordinates; None unless it is a line."""
        if self.plane.kind in (PlaneKind.SCORE, PlaneKind.HELD_OUT):
            is_diagonal = self.predicts_numbers  # where the prediction is the label
            return np.array([1.0, -1.0 * is_diagonal]), 0.0
        machine = self.analysis.linear if self.analysis.has_classes else None
        return self.plane.line(machine.w, machine.b) if machine and machine.has_boundary else None


def figure_of(
    analysis: Analysis,
    earlier: Figure | None = None,
    new_table: Table | None = None,
    progress: Progress = no_progress,
    *,
    has_notes: bool = True,
) -> Figure:
    """Build the figure for an analysis. Safe to call on any thread.

    `earlier` is the previous figure, whose orientation and unchanged parts are reused. `new_table`
    holds rows to predict and draw.
    """
    data, machine, document = analysis.points, analysis.machine, analysis.document
    if earlier is not None and earlier.trial is not None:
        earlier = earlier.trial.base
    if earlier is not None and not earlier.analysis.document.same_columns(document):
        earlier = None
    plane = plane_for(
        data,
        machine,
        earlier.plane if earlier else None,
        curved=not document.settings.is_linear,
        has_text=analysis.dataset.has_text,
        encoder=None if machine else _scaling(analysis),
    )
    if isinstance(analysis, Unanswered):
        plane = plane.without_heights()
    if earlier is not None and earlier.analysis.points is not data:
        earlier = None
    scale = None
    if document.plan.predicts_numbers and not plane.shows_label:
        scale = ValueScale.of(data.regression.values, is_log=document.settings.log_target)
    if earlier is not None and earlier.scale == scale and _has_same_cloud(earlier, plane, analysis):
        cloud, others = earlier.cloud, earlier.others
    else:
        cloud = Cloud(plane.project(data.X, data), look_membership(analysis, scale))
        others = _other_classes(analysis, plane)
    has_same_notes = (
        earlier
        and earlier.analysis.document.plan.validation == document.plan.validation
        and earlier.analysis.document.plan.is_label_contested == document.plan.is_label_contested
    )
    notes = earlier.table_notes if earlier and has_same_notes else None
    figure = Figure(
        analysis,
        plane,
        cloud,
        data.classification.classes if analysis.has_classes else (),
        point_looks(analysis, scale),
        assessed_lines(analysis),
        table_notes(analysis) if notes is None and has_notes else notes or [],
        others,
        scale=scale,
        is_numbered=document.practice is not None,
    )
    if new_table is None or analysis.model is None:
        return figure
    try:
        prediction = predict(analysis.trained, new_table, progress)
    except InputError as error:  # the model now uses a column that the new table lacks
        return replace(figure, prediction_problem=str(error))
    return replace(figure, prediction=prediction, predicted=_new_rows(figure, prediction))


def _new_rows(figure: Figure, prediction: Prediction) -> Cloud:
    """The predicted rows, in the look of their prediction. Those of unshown classes are left out.

    If an axis shows the label, a row that has one is drawn there, and not at its prediction.
    """
    predicted, names = prediction.decisions.predicted, figure.class_names
    if figure.analysis.has_classes:
        shown_index = [names.index(name) if name in names else -1 for name in prediction.classes]
        membership = np.array(shown_index, np.int16)[predicted.astype(np.intp)]
        return Cloud(
            figure.plane.project(prediction.X[membership >= 0]), membership[membership >= 0]
        )
    coords = figure.plane.project(prediction.X)
    if figure.plane.shows_label and prediction.truth is not None:
        coords[:, 1] = np.where(prediction.is_labelled, prediction.truth, coords[:, 1])
    return Cloud(coords, figure.look_indices(predicted))


def _scaling(analysis: Analysis) -> Encoder:
    """The solver's units without a machine. Values that it refuses have no finite spread."""
    is_usable = analysis.points.count and not isinstance(analysis.outcome, InputError)
    if not (analysis.document.settings.standardize and is_usable):
        return analysis.encoder
    with np.errstate(over="ignore", invalid="ignore"):
        return analysis.encoder.standardising(analysis.all_points)


def _has_same_cloud(earlier: Figure, plane: Plane, analysis: Analysis) -> bool:
    """Whether the same points would be placed and coloured on `plane` as in `earlier`."""
    if (plane.kind, plane.titles) != (earlier.plane.kind, earlier.plane.titles):
        return False
    is_fixed = plane.shows_features and not earlier.finds_outliers
    return is_fixed or earlier.analysis.machine is analysis.machine


def _other_classes(analysis: Analysis, plane: Plane) -> Cloud | None:
    """The points of the classes outside the shown pair, if there are such classes."""
    all_points = analysis.all_points
    if analysis.pair is None or not analysis.has_several_classes:
        return None
    outside = ~np.isin(all_points.classification.membership, analysis.pair)
    return Cloud(
        plane.project(all_points.X[outside]), all_points.classification.membership[outside]
    )
