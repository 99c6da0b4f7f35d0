"""Draws a regression as a curve in its tube, with the tube's width and the least-squares line.

The horizontal axis is the one feature, or else the prediction itself, which makes the curve the
diagonal. The vertical axis is the label in the file's units, so with a log the tube is a ratio.
"""

import math
from functools import lru_cache

import numpy as np

from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.layers.curve_labels import label_beside_curve
from svmdesk.drawing.picture.layers.curves import GRAPH_STEP, graph_of, keep_labels_off
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.contours import grid_over
from svmdesk.drawing.shapes.primitives import Curve, Polygon, Segments, Shape, arrow
from svmdesk.drawing.shapes.style import TINT, Layer
from svmdesk.model.learning.machine import Machine
from svmdesk.model.points import Points
from svmdesk.model.tasks.regression import Estimate
from svmdesk.phrasing.notation import number

_MAX_EXTRA_SAMPLES = 400  # at most this many points on the tube's edge get a sample of their own
_HEAD_LENGTH = 7.5  # of an arrowhead, in pixels
_TAIL_LENGTH = 20  # of the arrows that point at a narrow tube from outside, in pixels
_MIN_HEADS = 2.6  # a tube is narrow if fewer arrowheads than this fit across it
_CLEARANCE = 14  # free pixels wanted around the dimension line
# Positions to try for the dimension line, as fractions of the plot's width, best first.
_WIDTH_POSITIONS = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9, 0.04, 0.96)


def epsilon_of(machine: Machine) -> float:
    return machine.points.regression.epsilon(machine.settings)


def width_text(machine: Machine) -> str:
    """The tube's full width, which with a log is the ratio of its edges."""
    width = 2 * epsilon_of(machine)
    if not machine.settings.log_target:
        return f"2ε = {number(width, 3)}"
    ratio = float(Estimate(log_target=True).in_label_units(np.array(width)))
    factor = number(ratio, 3 + math.isclose(ratio, 1, abs_tol=0.1))
    return f"2ε = {number(width, 3)} (a factor of {factor})"


class Tube:
    """The tube in one scene. It draws nothing if the figure has none."""

    def __init__(self, scene: Scene) -> None:
        self._scene, view = scene, scene.view
        self._rule = scene.figure.estimate
        self._x = self._scores = np.empty(0)
        self._epsilon = 0.0
        machine = scene.machine
        if machine is None or not scene.figure.plane.shows_label:
            return
        on_edge = scene.pixels[machine.is_on_margin[scene.points], 0][:_MAX_EXTRA_SAMPLES]
        xs = np.union1d(grid_over(view.box, GRAPH_STEP)[0], on_edge)
        x = view.coordinates(np.column_stack([xs, 0 * xs]))[:, 0]
        is_fit = scene.figure.plane.kind is PlaneKind.FIT
        scores = machine.scores(x[:, None]) if is_fit else self._rule.in_score_units(x)
        is_defined = np.isfinite(scores)  # a log model predicts nothing below 0
        self._x, self._scores = x[is_defined], scores[is_defined]
        self._epsilon = epsilon_of(machine)

    def shapes(self) -> tuple[list[Shape], list[Shape]]:
        """The tinted band, and the curves."""
        scene, style = self._scene, self._scene.style
        tints, curves = list[Shape](), list[Curve]()
        if len(self._x) < 2:
            return [], []
        low, high = self._edges()
        if self._epsilon and style.shows(Layer.MARGIN_BAND):
            corners = np.vstack([low.pixels, high.pixels[::-1]])
            tints.append(Polygon(corners, style.palette.ink, 1.3 * TINT))
        if self._epsilon and style.shows(Layer.MARGIN_LINES):
            curves += [low, high]
        if (line := self._least_squares()) is not None:
            curves.append(line)
        if style.shows(Layer.BOUNDARY):
            heights = self._rule.in_label_units(self._scores)
            curves.append(graph_of(scene.view, self._x, heights, style.boundary_pen))
        keep_labels_off(scene, [curve.pixels for curve in curves])
        return tints, list(curves)

    def annotations(self) -> list[Shape]:
        """The dimension line across the tube. Also labels it, and the least-squares line."""
        scene, style = self._scene, self._scene.style
        if scene.machine is None or len(self._x) < 2:
            return []
        shapes = list[Shape]()
        if self._epsilon and style.shows(Layer.MARGIN_BAND):
            shapes = self._dimension_line(width_text(scene.machine))
        if (line := self._least_squares()) is not None:
            label_beside_curve(scene, "least squares", line.pen.colour, [line.pixels])
        return shapes

    def _edges(self) -> list[Curve]:
        """The lower and the upper edge."""
        view, pen = self._scene.view, self._scene.style.margin_pen
        return [
            graph_of(view, self._x, self._rule.in_label_units(self._scores + shift), pen)
            for shift in (-self._epsilon, self._epsilon)
        ]

    def _least_squares(self) -> Curve | None:
        scene = self._scene
        if not scene.style.shows(Layer.LEAST_SQUARES) or not (line := least_squares(scene.figure)):
            return None
        heights = self._rule.in_label_units(line[0] * self._x + line[1])
        return graph_of(scene.view, self._x, heights, scene.style.least_squares_pen)

    def _dimension_line(self, text: str) -> list[Shape]:
        """Arrows to both edges, where the tube is least crowded. A narrow tube has them outside."""
        scene, style, labels = self._scene, self._scene.style, self._scene.labels
        (low, high), box = (edge.pixels for edge in self._edges()), scene.view.box
        tail, head, clearance = (style.zoom * n for n in (_TAIL_LENGTH, _HEAD_LENGTH, _CLEARANCE))
        # A density image has no markers to keep clear of, but is thinnest near the sides.
        positions = np.array(_WIDTH_POSITIONS[::-1] if scene.is_dense else _WIDTH_POSITIONS)
        samples = low[:, 0].searchsorted(box.left + box.width * positions)
        tops, bottoms = high[samples[samples < len(low)]], low[samples[samples < len(low)], 1]
        places = []
        for (x, top), bottom in zip(tops.tolist(), bottoms.tolist(), strict=True):
            room = tail if bottom - top < _MIN_HEADS * head else 0
            if box.top + room < top and bottom < box.bottom - room:
                places.append((x, top, bottom))
        if not places:
            return []

        def crowding(place: tuple[float, float, float]) -> int:
            x, top, bottom = place
            area = labels.grid.rectangle(
                x, (top + bottom) / 2, clearance, (bottom - top) / 2 + tail
            )
            return labels.count_occupied(area)

        x, top, bottom = min(places, key=crowding)
        is_narrow, middle = bottom - top < _MIN_HEADS * head, (top + bottom) / 2
        starts = (top - tail, bottom + tail) if is_narrow else (middle, middle)
        first, last = min(top, starts[0]), max(bottom, starts[1])
        labels.avoid_line(np.array([x, first, x, last]), strictly=True)
        gap, pen = 5 * style.zoom, style.pen(style.palette.ink)
        anchors = [(x + side * gap, middle, side, 0.0) for side in (1, -1) if not is_narrow]
        for y, up in ((first - gap, -1), (last + gap, 1)):
            anchors += [(x, y, side, up) for side in (0, 1, -1)]
        labels.beside(text, pen.colour, anchors, insist=True)
        shapes: list[Shape] = [Segments(np.array([[x, top, x, bottom]]), pen)]
        for start, tip in zip(starts, (top, bottom), strict=True):
            shapes += arrow(np.array([x, start]), np.array([x, tip]), pen, head)
        return shapes


def least_squares(figure: Figure) -> tuple[float, float] | None:
    """The slope and intercept of least squares on what the SVM fits: the label, or its log."""
    machine = figure.analysis.machine
    if machine is None or figure.plane.kind is not PlaneKind.FIT:
        return None
    return _least_squares(machine.points, figure.estimate)


@lru_cache(maxsize=1)  # the data stay the same while C moves
def _least_squares(data: Points, rule: Estimate) -> tuple[float, float] | None:
    if not (spread := float(data.spreads[0])):
        return None
    y, mean = rule.in_score_units(data.regression.values), float(data.means[0])
    slope = float(np.mean((data.dense[:, 0] - mean) / spread * (y - y.mean()))) / spread
    return slope, float(y.mean()) - slope * mean
