"""Draws each slack as a segment from its point to its margin line or to the tube, with a label.

When there are many slacks, only some of the segments and labels are drawn.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from svmdesk.drawing.picture.layers.rings import ring_radius
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.label_placement import Anchor, around
from svmdesk.drawing.shapes.occupancy import CellSet
from svmdesk.drawing.shapes.primitives import Segments, Shape
from svmdesk.drawing.shapes.style import Layer
from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.learning.machine import Machine
from svmdesk.phrasing.notation import number

_FEW = 30  # up to this many slacks, every segment is drawn and every label is tried
_FEW_AT_A_TUBE = 400  # segments; those at a tube are vertical, and seldom hide each other
_LABELS_AT_A_TUBE = 4  # most points lie outside a tube, so of many only the largest get a label
_FEW_FOR_LEADERS = 12  # up to this many, any label may use a long leader line
# With more than `_FEW` slacks, the plot is cut into strips of this many pixels, parallel to the
# segments. Each strip shows only the longest segment of each class.
_STRIP_WIDTH = 14
_MAX_TRIES, _MAX_TRIES_IF_CROWDED = 40, 8
_LONG_LEADERS = (2.0, 3.0, 4.2)  # lengths, in multiples of the gap between a point and its label
_MAX_DENOMINATOR = 12  # of an exact slack that is labelled as a fraction


class Slacks:
    """The positive slacks of the visible points, sorted from largest to smallest."""

    def __init__(self, scene: Scene) -> None:
        self._scene, machine = scene, scene.machine
        self._points, self._values, self._starts = scene.points[:0], np.empty(0), np.empty((0, 2))
        # `_steps` are the segments in pixels. A sign is +1 where f(x) is too low.
        self._signs, self._steps = np.empty(0), np.empty((0, 2))
        self._is_at_tube = scene.figure.plane.shows_label
        if machine is None or scene.is_dense or Layer.SLACKS in scene.figure.absent_layers:
            return
        if machine.has_boundary or self._is_at_tube:
            slack = machine.slack[scene.points]
            order = np.flatnonzero(slack)
            order = order[np.argsort(-slack[order], kind="stable")]
            self._points, self._values = scene.points[order], slack[order]
            self._starts = scene.pixels[order]
            to_target = self._to_tube if self._is_at_tube else self._to_margin
            self._signs, self._steps = to_target(machine)

    @property
    def are_few(self) -> bool:
        return len(self._points) <= _FEW_FOR_LEADERS

    @cached_property
    def _is_error(self) -> Mask:
        """Whether each slack is that of a misclassified point."""
        return (self._values > 1) & (not self._is_at_tube)

    def segments(self) -> list[Shape]:
        """The slack segments. Those of misclassified points have the alarm colour."""
        scene, style = self._scene, self._scene.style
        if not (style.shows(Layer.SLACKS) and self._steps.any()):
            return []
        drawn, width, opacity = np.arange(len(self._points)), 1.4, 0.9
        if len(drawn) > _FEW:
            width, opacity = 1 / style.zoom, 0.55
        if len(drawn) > (_FEW_AT_A_TUBE if self._is_at_tube else _FEW):
            dx, dy = (self._signs[0] * self._steps[0]).tolist()
            across = np.array([-dy, dx]) / ((math.hypot(dx, dy) or 1) * _STRIP_WIDTH * style.zoom)
            strips = 2 * np.floor(self._starts @ across) + (self._signs > 0)
            drawn = np.unique(strips, return_index=True)[1]
            if len(drawn) < len(self._points):
                scene.thinned.append("slacks")
        starts, is_error = self._starts[drawn], self._is_error[drawn]
        ends = np.concatenate([starts, scene.view.limited_ends(starts, self._steps[drawn])], axis=1)
        scene.labels.avoid_line(ends)
        scene.drawn.add("slacks")
        return [
            Segments(ends[members], style.pen(colour, width, opacity=opacity))
            for members, colour in (
                (~is_error, style.palette.faint),
                (is_error, style.palette.alarm),
            )
        ]

    def label(self) -> list[Shape]:
        """Place the labels, and return the leader lines that join them to their points."""
        scene, style, palette = self._scene, self._scene.style, self._scene.style.palette
        if not (style.shows(Layer.SLACK_LABELS) and len(self._points)):
            return []
        gap = ring_radius(scene, int(self._points[0])) + 5 * style.zoom
        leaders: dict[str, list[tuple[float, ...]]] = {palette.faint: [], palette.alarm: []}
        written: set[tuple[str, float]] = set()
        for index in self._label_candidates(gap):
            (x, y), is_error = self._starts[index].tolist(), bool(self._is_error[index])
            sign, text = float(self._signs[index]), f"ξ = {self._text(index)}"
            if len(self._points) > _FEW and (text, sign) in written:
                continue
            colour = palette.alarm if is_error else palette.faint
            allow_leader = self.are_few or (is_error and len(self._points) <= _FEW)
            other_points = self._other_points(index)
            for anchors in _anchor_groups(x, y, gap, self._steps[index], allow_leader=allow_leader):
                if anchor := scene.labels.label_point(
                    text, colour, (x, y), anchors, gap, other_points
                ):
                    t = 0.6 * scene.size * style.zoom / math.dist((x, y), anchor)
                    start = x + t * (anchor[0] - x), y + t * (anchor[1] - y)
                    leaders[colour].append((*start, *anchor))
                    written.add((text, sign))
                    break
        return [
            Segments(np.array(ends), style.pen(colour, 1, 1.5, 1.5))
            for colour, ends in leaders.items()
            if ends
        ]

    def _other_points(self, index: int) -> CellSet:
        """The cells of the points with a different slack, which this label must stay clear of."""
        nearby = self._values[max(0, index - 1) : index + 2].tolist()
        value = float(self._values[index])
        if sum(math.isclose(value, other) for other in nearby) == 1:
            return self._all_points
        return self._scene.labels.grid.cells_at(self._starts[~np.isclose(self._values, value)])

    @cached_property
    def _all_points(self) -> CellSet:
        return self._scene.labels.grid.cells_at(self._starts)

    def _label_candidates(self, gap: float) -> list[int]:
        """Indices of the slacks to label: all if few, else each class's largest with space."""
        if self._is_at_tube and not self.are_few:
            return list(range(_LABELS_AT_A_TUBE))
        if len(self._points) <= _FEW:
            return list(range(len(self._points)))
        free = self._scene.labels.with_free_side(self._starts, gap, "ξ = 1.55")
        max_tries = _MAX_TRIES_IF_CROWDED if self._scene.is_crowded else _MAX_TRIES
        signs = self._signs[free]
        halves = (
            free[signs > 0][: max_tries // 2].tolist(),
            free[signs < 0][: max_tries // 2].tolist(),
        )
        return sorted(halves[0] + halves[1])

    def _to_margin(self, machine: Machine) -> tuple[Floats, Floats]:
        signs = machine.points.classification.y[self._points]
        return signs, (self._values * signs)[:, None] * self._unit_segment()

    def _to_tube(self, machine: Machine) -> tuple[Floats, Floats]:
        rule, view = self._scene.figure.estimate, self._scene.view
        labels = machine.points.regression.values[self._points]
        y = rule.in_score_units(labels)
        signs = np.sign(y - machine.fitted[self._points])
        rises = rule.in_label_units(y - signs * self._values) - labels
        return signs, np.outer(rises, view.scale * (0, 1))

    def _unit_segment(self) -> Floats:
        """The segment in pixels for ξ = 1 and y = +1.

        It is zero for a curved boundary, where a slack has no direction.
        """
        figure, view = self._scene.figure, self._scene.view
        if figure.line is not None:
            return view.to_margin(figure.line[0])
        if figure.plane.kind is PlaneKind.GRAPH:
            return view.scale * (0, -1)  # from the point's own y back to f(x)
        return np.zeros(2)

    def _text(self, index: int) -> str:
        exact, value = self._scene.figure.analysis.exact, float(self._values[index])
        if exact is not None:
            fraction = exact.slack[self._points[index]]
            if fraction.denominator <= _MAX_DENOMINATOR:
                return number(fraction)
        if self._is_at_tube:
            return number(value, 3)
        # Enough digits that a slack near 1 does not look like a point on the boundary.
        return next(t for n in range(3, 18) if (t := number(value, n)) != "1" or value == 1)


def _anchor_groups(
    x: float, y: float, gap: float, segment: Floats, *, allow_leader: bool
) -> Iterator[list[Anchor]]:
    """Yield groups of label anchors, best first.

    Those next to the point come first. If `allow_leader` is set, more distant ones follow: first to
    the left and right, then in the other directions.
    """
    dx, dy = segment.tolist()

    def away_first(distance: float) -> list[Anchor]:
        return sorted(around(x, y, distance * gap), key=lambda a: a[2] * dx + a[3] * dy)

    yield away_first(1)
    for is_horizontal in (True, False) if allow_leader else ():
        for distance in _LONG_LEADERS:
            yield [a for a in away_first(distance) if (a[3] == 0) == is_horizontal]
