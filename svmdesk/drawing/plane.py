"""The plane on which points with any number of features are drawn.

For two classes it contains w, so the score can be read off it exactly and no point changes sides.
"""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from svmdesk.drawing.directions import discriminants, principal_axes, upright
from svmdesk.drawing.kernel_component import KernelComponent, kernel_component
from svmdesk.model.arrays import Floats
from svmdesk.model.labelled import Labelled
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.magnitudes import LARGEST
from svmdesk.model.points import Points

_SPREAD_DIRECTIONS = 64  # the vertical axis is sought among this many principal axes
_FARTHEST = 1e9  # spreads of the points, from them to a boundary that is still an origin
_GOLDEN = 0.6180339887  # its multiples spread most evenly


class Kind(Enum):
    STRIP = auto()  # one feature; height only keeps the points apart
    PLAIN = auto()  # two features as they are
    DISTANCE = auto()  # more: distance to the boundary, and the greatest remaining spread
    FAR = auto()  # as that, where the points' distances from so far a boundary are all alike
    PRINCIPAL = auto()  # more, and no boundary
    GRAPH = auto()  # one feature and a kernel: f(x) upward, with each point at the height of its y
    SCORE = auto()  # more than two and a kernel: f(x) across, and a kernel principal component
    DISCRIMINANT = auto()  # more, and several classes: the directions that part them best


@dataclass(frozen=True, eq=False)
class Plane:
    kind: Kind
    axes: Floats  # features × 2; a point x is drawn at x @ axes + shift
    shift: Floats
    titles: tuple[str, str]
    back: Floats | None = None  # from a place to a point, where the axes are not orthonormal

    @property
    def shows_features(self) -> bool:
        """Whether a place on the plane is a point of the data's own space."""
        return self.kind in (Kind.STRIP, Kind.GRAPH, Kind.PLAIN)

    @property
    def measures_height(self) -> bool:
        return self.kind not in (Kind.STRIP, Kind.GRAPH) or bool(self.titles[1])

    def flattened(self) -> "Plane":
        """A graph without its heights, by which the classes would seem to be apart already."""
        return replace(self, titles=(self.titles[0], "")) if self.kind is Kind.GRAPH else self

    def place(self, X: Floats, of: Labelled | None = None) -> Floats:
        """On a strip, points `of` known classes lie in a lane for each."""
        if self.kind is Kind.PLAIN:
            return X
        places = X @ self.axes + self.shift
        if self.kind is Kind.GRAPH and self.measures_height and of is not None:
            places[:, 1] = 2 * of.membership - 1
        if self.kind is Kind.STRIP:
            places[:, 1] = ((np.arange(len(X)) * _GOLDEN + 0.5) % 1 - 0.5) * min(0.6, len(X) / 100)
            if of is not None:
                lanes = len(of.classes)
                places[:, 1] = (places[:, 1] + of.membership - (lanes - 1) / 2) * (2 / lanes)
        return places

    def point_at(self, place: Floats, data: Points) -> Floats:
        """The point that is drawn here, and is average in every direction that is not drawn."""
        if self.shows_features:
            return self.axes @ place
        back = self.axes if self.back is None else self.back
        return data.means + back @ (place - self.shift - data.means @ self.axes)

    def line(self, w: Floats, b: float) -> tuple[Floats, float]:
        """The plane's own w and b for a w that lies in it."""
        flat = w @ self.axes
        if self.kind is Kind.DISTANCE:
            return np.array([flat[0], 0.0]), 0.0
        return flat, b - float(flat @ self.shift)


@dataclass(frozen=True, eq=False, kw_only=True)
class ScorePlane(Plane):
    """Its axes are not directions among the features, so no point can be read off a place."""

    machine: KernelMachine
    component: KernelComponent

    def place(self, X: Floats, of: Labelled | None = None) -> Floats:
        machine = self.machine
        scores = machine.margins * machine.points.y if of is machine.points else machine.scores(X)
        return np.column_stack([scores, self.component.values(machine.encoder.standardise(X))])


def plane_for(
    data: Points, machine: Machine | None, earlier: Plane | None = None, *, curved: bool = False
) -> Plane:
    """`earlier` keeps the vertical axis pointing the same way from one solution to the next."""
    names = data.features
    if curved and len(names) == 1 and len(data.classes) == 2:
        return Plane(Kind.GRAPH, np.eye(1, 2), np.zeros(2), (names[0], "f(x), and each point's y"))
    if len(names) <= 2:
        kind = Kind.PLAIN if len(names) == 2 else Kind.STRIP
        across, up, *_ = (*names, "", "")
        return Plane(kind, np.eye(len(names), 2), np.zeros(2), (across, up))
    if data.count < 2 or (machine is None and _is_too_large(data)):
        return Plane(Kind.PRINCIPAL, np.eye(len(names), 2), np.zeros(2), (names[0], names[1]))
    if len(data.classes) > 2:
        axes, back = discriminants(data)
        titles = ("a projection that separates the classes: first axis", "second axis")
        return Plane(Kind.DISCRIMINANT, axes, -data.means @ axes, titles, back)
    if isinstance(machine, KernelMachine) and machine.has_boundary:
        return _score_plane(machine, earlier)
    directions, spreads = _principal_axes(data)
    if not isinstance(machine, LinearMachine) or not machine.has_boundary:
        axes = np.column_stack([upright(axis, None, data.X) for axis in directions.T[:2]])
        titles = ("first principal axis", "second principal axis")
        return Plane(Kind.PRINCIPAL, axes, -data.means @ axes, titles)
    norm = math.hypot(*machine.w)
    normal = machine.w / norm
    remaining = (directions - np.outer(normal, normal @ directions)) * spreads
    upward = np.linalg.svd(remaining, full_matrices=False)[0][:, 0]
    before = None
    if earlier and earlier.kind in (Kind.DISTANCE, Kind.FAR) and len(earlier.axes) == len(names):
        before = earlier.axes[:, 1]
    upward = upright(upward, before, data.X)
    if abs(machine.b) / _FARTHEST > norm * spreads[0] / math.sqrt(data.count):
        axes = np.column_stack([normal, upward])
        titles = ("along w (the boundary is far out of sight)", "greatest remaining spread")
        return Plane(Kind.FAR, axes, -data.means @ axes, titles)
    return Plane(
        Kind.DISTANCE,
        np.column_stack([normal, upward]),
        np.array([machine.b / norm, -data.means @ upward]),
        ("signed distance to the boundary", "greatest remaining spread"),
    )


def _score_plane(machine: KernelMachine, earlier: Plane | None) -> ScorePlane:
    before = earlier.component if isinstance(earlier, ScorePlane) else None
    component = kernel_component(machine.kernel, machine.encoder, machine.points, before)
    axes = np.zeros((len(machine.points.features), 2))
    titles = "the score f(x)", "first kernel principal component"
    return ScorePlane(Kind.SCORE, axes, np.zeros(2), titles, machine=machine, component=component)


@lru_cache(maxsize=1)  # the data stay the same while C moves
def _principal_axes(data: Points) -> tuple[Floats, Floats]:
    centred = data.X - data.X[0]  # first, so that a constant column is exactly 0 however large
    centred -= centred.mean(axis=0)
    return principal_axes(centred, _SPREAD_DIRECTIONS)


def _is_too_large(data: Points) -> bool:
    return bool(max(data.X.max(), -data.X.min()) > LARGEST / len(data.X) ** 0.5)
