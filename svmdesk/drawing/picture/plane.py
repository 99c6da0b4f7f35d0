"""Projects points with any number of features onto the plane on which they are drawn.

For a linear model of two classes the plane contains w. A point's score can then be read exactly
from the picture, and every point is drawn on its true side of the boundary. Distances are in the
solver's units, so the picture has the same margin as the result.
"""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from svmdesk.drawing.picture.kernel_pca import KernelComponent, kernel_component
from svmdesk.drawing.picture.projection_axes import centred, discriminants, oriented, principal_axes
from svmdesk.model.arrays import Floats, Matrix, dense
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.magnitudes import LARGEST
from svmdesk.model.points import Points
from svmdesk.model.rows import Rows
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Estimate, Regression

_MAX_PRINCIPAL_AXES = 64  # the vertical axis is sought among this many principal axes
# A boundary more than this many standard deviations from the points is too far away to be the
# origin of the horizontal axis.
_MAX_BOUNDARY_DISTANCE = 1e9
# One feature with more than this share of all the variance would be the whole of a principal axis.
_MAX_VARIANCE_SHARE = 0.8
_GOLDEN = 0.6180339887  # multiples of the golden ratio, modulo 1, give an even jitter


class PlaneKind(Enum):
    """What the two axes of the picture show."""

    STRIP = auto()  # one feature; the vertical axis only spreads the points out
    PLAIN = auto()  # two features, drawn directly
    DISTANCE = auto()  # 3+ features: distance to the boundary, and the main axis normal to w
    FAR = auto()  # like DISTANCE, but centred on the points, as the boundary is too far
    PRINCIPAL = auto()  # 3+ features and no boundary: the first two principal axes
    GRAPH = auto()  # one feature, with a kernel: the graph of f, and each point at y or on it
    SCORE = auto()  # 3+ features, with a kernel: f(x), and a kernel principal component
    DISCRIMINANT = auto()  # 3+ features and 3+ classes: Fisher's first two discriminants
    FIT = auto()  # regression on one feature: that feature, and the label
    ACTUAL = auto()  # regression on 3+ features or on text: the prediction, and the label
    HELD_OUT = auto()  # each row is placed by a model that was not trained on it


@dataclass(frozen=True, eq=False)
class Plane:
    """An affine projection from the features to two coordinates, with the axes' titles."""

    kind: PlaneKind
    axes: Floats  # features × 2; a point x is drawn at x @ axes + shift
    shift: Floats
    titles: tuple[str, str]
    inverse: Floats | None = None  # maps coordinates back to features if `axes` is not orthonormal

    @property
    def shows_features(self) -> bool:
        """Whether the axes are the features themselves, rather than a projection."""
        return self.kind in (PlaneKind.STRIP, PlaneKind.GRAPH, PlaneKind.PLAIN, PlaneKind.FIT)

    @property
    def shows_label(self) -> bool:
        """Whether the vertical axis is a numeric label, so that the tube can be drawn."""
        return self.kind in (PlaneKind.FIT, PlaneKind.ACTUAL)

    @property
    def is_invertible(self) -> bool:
        """Whether `point_at` can give a point for each place."""
        return self.kind not in (PlaneKind.SCORE, PlaneKind.ACTUAL, PlaneKind.HELD_OUT)

    @property
    def has_vertical_scale(self) -> bool:
        """Whether the vertical axis measures anything, and so needs ticks."""
        may_lack_one = self.kind in (PlaneKind.STRIP, PlaneKind.GRAPH, PlaneKind.HELD_OUT)
        return not may_lack_one or bool(self.titles[1])

    def without_heights(self) -> "Plane":
        """For a graph, a plane that draws all points at height 0; otherwise this plane.

        Used while the answer is hidden, as heights of ±1 would make the classes look separated.
        """
        return replace(self, titles=(self.titles[0], "")) if self.kind is PlaneKind.GRAPH else self

    def project(self, X: Matrix, of: Rows | None = None) -> Floats:
        """The plane coordinates of the rows of X.

        `of` gives the rows' classes, if known. On a strip each class then gets its own horizontal
        band, and on a graph each point is drawn at height y = ±1.
        """
        if self.kind is PlaneKind.PLAIN:
            return dense(X)
        coords: Floats = np.asarray(X @ self.axes) + self.shift
        if self.kind is PlaneKind.GRAPH and self.has_vertical_scale and of is not None:
            coords[:, 1] = 2 * of.classification.membership - 1
        if self.kind is PlaneKind.STRIP:
            coords[:, 1] = strip_heights(len(coords), of)
        return coords

    def point_at(self, coords: Floats, data: Points) -> Floats:
        """The point that is drawn at `coords` and is average in all directions not drawn."""
        if self.shows_features:
            return self.axes @ coords
        inverse = self.axes if self.inverse is None else self.inverse
        return data.means + inverse @ (coords - self.shift - data.means @ self.axes)

    def line(self, w: Floats, b: float) -> tuple[Floats, float]:
        """Convert the hyperplane w·x + b = 0 to plane coordinates. w must lie in the plane."""
        projected = w @ (self.axes if self.inverse is None else self.inverse)
        if self.kind is PlaneKind.DISTANCE:
            return np.array([projected[0], 0.0]), 0.0
        return projected, b - float(projected @ self.shift)


@dataclass(frozen=True, eq=False, kw_only=True)
class ScorePlane(Plane):
    """Plots f(x) against a kernel principal component.

    This projection is not linear, so coordinates cannot be mapped back to a point.
    """

    machine: KernelMachine
    component: KernelComponent

    def project(self, X: Matrix, of: Rows | None = None) -> Floats:
        component = self.component.values(self.machine.encoder.standardise(X))
        return np.column_stack([_scores(self.machine, X, of), component])


@dataclass(frozen=True, eq=False, kw_only=True)
class OutputPlane(Plane):
    """Plots the model's output: a regression's prediction, or the one-class score.

    The vertical axis has a row's label if that is a number and is known, and else its output.
    """

    machine: Machine | None

    def project(self, X: Matrix, of: Rows | None = None) -> Floats:
        labels = of.task.values if of is not None and isinstance(of.task, Regression) else None
        across = dense(X)[:, 0] if self.shows_features else self._outputs(X, of)
        if labels is None:
            labels = self._outputs(X, of) if self.shows_features else across
        return np.column_stack([across, labels])

    def _outputs(self, X: Matrix, of: Rows | None) -> Floats:
        if self.machine is None:
            return np.zeros(X.shape[0])
        return Estimate(self.machine.settings.log_target).in_label_units(
            _scores(self.machine, X, of)
        )


def strip_heights(count: int, of: Rows | None) -> Floats:
    """Heights between −1 and 1 that only spread points out, in one band for each class."""
    heights: Floats = ((np.arange(count) * _GOLDEN + 0.5) % 1 - 0.5) * min(0.6, count / 100)
    if of is None or not isinstance(of.task, Classification):
        return heights
    class_count = len(of.task.classes)
    return (heights + of.task.membership - (class_count - 1) / 2) * (2 / class_count)


def _scores(machine: Machine, X: Matrix, of: Rows | None) -> Floats:
    return machine.fitted if of is machine.points else machine.scores(X)


def plane_for(
    data: Points,
    machine: Machine | None,
    earlier: Plane | None = None,
    *,
    curved: bool = False,
    has_text: bool = False,
    encoder: Encoder | None = None,
) -> Plane:
    """Choose the projection for the data and the machine. `curved` says that a kernel is in use.

    `earlier` keeps the vertical axis pointing the same way from one solution to the next.
    `encoder` gives the solver's units if there is no machine.
    """
    names, task = data.features, data.task
    if (plane := _output_plane(data, machine, has_text)) is not None:
        return plane
    class_count = len(task.classes) if isinstance(task, Classification) else 0
    if curved and len(names) == 1 and class_count == 2:
        return Plane(
            PlaneKind.GRAPH, np.eye(1, 2), np.zeros(2), (names[0], "f(x), and each point's y")
        )
    if len(names) <= 2:
        kind = PlaneKind.PLAIN if len(names) == 2 else PlaneKind.STRIP
        x_title, y_title, *_ = (*names, "", "")
        return Plane(kind, np.eye(len(names), 2), np.zeros(2), (x_title, y_title))
    if data.count < 2 or (machine is None and _is_too_large(data)):
        return Plane(PlaneKind.PRINCIPAL, np.eye(len(names), 2), np.zeros(2), (names[0], names[1]))
    if class_count > 2:
        axes, inverse = discriminants(data)
        titles = ("first axis that separates the classes", "second axis")
        return Plane(PlaneKind.DISCRIMINANT, axes, -data.means @ axes, titles, inverse)
    if isinstance(machine, KernelMachine) and machine.has_boundary:
        return _score_plane(machine, earlier)
    encoder = machine.encoder if machine else encoder or Encoder.of_numbers(names)
    scale = _spread_scale(data, encoder)
    directions, spreads = _principal_axes(data, scale.tobytes())
    if isinstance(machine, LinearMachine) and machine.has_boundary:
        return _distance_plane(machine, directions * spreads, scale, earlier)
    axes = np.column_stack([oriented(axis / scale, None, data.X) for axis in directions.T[:2]])
    titles = f"first principal axis{_units(scale)}", f"second principal axis{_units(scale)}"
    inverse = axes * np.square(scale)[:, None]
    return Plane(PlaneKind.PRINCIPAL, axes, -data.means @ axes, titles, inverse)


def _spread_scale(data: Points, encoder: Encoder) -> Floats:
    """The units in which the greatest spread is sought: the solver's, unless one feature rules."""
    spreads = data.spreads / encoder.scale
    if (spreads.max() / (math.hypot(*spreads) or 1)) ** 2 <= _MAX_VARIANCE_SHARE:
        return encoder.scale
    return encoder.scale if (encoder.scale != 1).any() else encoder.standardising(data).scale


def _units(scale: Floats) -> str:
    return " (standardised)" if (scale != 1).any() else ""


def _distance_plane(
    machine: LinearMachine, principal: Floats, scale: Floats, earlier: Plane | None
) -> Plane:
    """The distance to the boundary in the solver's units, and the greatest spread normal to w.

    `principal` holds the principal axes of the points over `scale`, times their singular values.
    """
    data, w = machine.points, machine.w
    norm, length = math.hypot(*w * machine.encoder.scale), math.hypot(*w * scale)
    normal = w * scale / length
    remaining = principal - np.outer(normal, normal @ principal)
    upward = np.linalg.svd(remaining, full_matrices=False)[0][:, 0]
    before = None
    if earlier and earlier.kind in (PlaneKind.DISTANCE, PlaneKind.FAR):
        before = earlier.axes[:, 1] * scale**2 if len(earlier.axes) == len(w) else None
    upward = oriented(upward / scale, before, data.X)
    axes = np.column_stack([w / norm, upward])
    inverse = np.column_stack([normal * scale * (norm / length), upward * scale**2])
    units, height = _units(machine.encoder.scale), f"greatest remaining spread{_units(scale)}"
    deviation = math.hypot(*principal[:, 0]) / math.sqrt(data.count)
    if abs(machine.b) / _MAX_BOUNDARY_DISTANCE > length * deviation:
        titles = f"along w{units}, far from the boundary", height
        return Plane(PlaneKind.FAR, axes, -data.means @ axes, titles, inverse)
    shift = np.array([machine.b / norm, -data.means @ upward])
    titles = f"signed distance to the boundary{units}", height
    return Plane(PlaneKind.DISTANCE, axes, shift, titles, inverse)


def _output_plane(data: Points, machine: Machine | None, has_text: bool) -> OutputPlane | None:
    """The plane for a regression on other than two numbers, or for outliers in one feature."""
    names, task = data.features, data.task
    is_number = isinstance(task, Regression)
    if is_number and machine is not None and (has_text or len(names) not in (1, 2)):
        kind, titles = PlaneKind.ACTUAL, (f"predicted {task.label}", f"actual {task.label}")
    elif is_number and len(names) == 1:
        kind, titles = PlaneKind.FIT, (names[0], task.label)
    elif isinstance(task, Outliers) and len(names) == 1:
        kind, titles = PlaneKind.GRAPH, (names[0], "the score f(x)")
    else:
        return None
    axes = np.zeros((len(names), 2)) if kind is PlaneKind.ACTUAL else np.eye(1, 2)
    return OutputPlane(kind, axes, np.zeros(2), titles, machine=machine)


def _score_plane(machine: KernelMachine, earlier: Plane | None) -> ScorePlane:
    before = earlier.component if isinstance(earlier, ScorePlane) else None
    component = kernel_component(machine.kernel, machine.encoder, machine.points, before)
    axes = np.zeros((len(machine.points.features), 2))
    titles = "the score f(x)", "first kernel principal component"
    return ScorePlane(
        PlaneKind.SCORE, axes, np.zeros(2), titles, machine=machine, component=component
    )


@lru_cache(maxsize=1)  # the data stay the same while C moves
def _principal_axes(data: Points, scale: bytes) -> tuple[Floats, Floats]:
    return principal_axes(centred(data, np.frombuffer(scale)), _MAX_PRINCIPAL_AXES)


def _is_too_large(data: Points) -> bool:
    """Whether the values are so large that their sum of squares could overflow."""
    return bool(max(data.X.max(), -data.X.min()) > LARGEST / data.count**0.5)
