"""Draws the pinned boundary: an earlier boundary, kept faintly in the picture for comparison."""

from functools import lru_cache

import numpy as np

from svmdesk.data.pin import Pin
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.layers.curve_labels import label_beside_curve
from svmdesk.drawing.picture.layers.curves import STEP, graph_of, grid_scores
from svmdesk.drawing.picture.layers.lines import LabelledLine
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.contours import Contours, grid_over
from svmdesk.drawing.shapes.primitives import Curve
from svmdesk.drawing.shapes.style import Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.phrasing.summary import brief_settings


def pin_of(figure: Figure) -> Pin | None:
    """A snapshot of the figure's boundary, or None if it cannot be pinned."""
    analysis, linear, kernel_machine = (
        figure.analysis,
        figure.analysis.linear,
        figure.analysis.kernel_machine,
    )
    if not can_be_pinned(figure):
        return None
    features = analysis.plan.features
    title = brief_settings(
        analysis.points.task,
        analysis.document.settings,
        kernel_machine.kernel if kernel_machine else None,
    )
    if linear is not None:
        count = len(linear.w)
        return Pin(
            title, features, tuple(linear.w.tolist()), linear.b, (0.0,) * count, (1.0,) * count
        )
    assert kernel_machine is not None
    return Pin(
        title,
        features,
        tuple(kernel_machine.expansion.coefficients.tolist()),
        kernel_machine.b,
        tuple(kernel_machine.encoder.offset.tolist()),
        tuple(kernel_machine.encoder.scale.tolist()),
        kernel_machine.kernel,
        tuple(map(tuple, kernel_machine.expansion.vectors.tolist())),
        kernel_machine.encoder.taming,
    )


def can_be_pinned(figure: Figure) -> bool:
    """Whether the figure shows a single boundary, on axes that are the features themselves."""
    machine = None if figure.predicts_numbers else figure.analysis.machine
    return machine is not None and machine.has_boundary and figure.plane.shows_features


def visible_pin(figure: Figure, style: Style) -> Pin | None:
    """The pin to draw, if any. A pin is hidden while other features than its own are chosen."""
    pin, analysis = style.pin, figure.analysis
    if pin is None or figure.predicts_numbers or pin.features != analysis.plan.features:
        return None
    return pin if len(pin.offset) == len(analysis.points.features) <= 2 else None


def pinned_lines(scene: Scene) -> list[LabelledLine]:
    """The boundary and margin lines of a pinned linear machine."""
    style, pin, lines = scene.style, visible_pin(scene.figure, scene.style), []
    if pin is None or pin.kernel is not None:
        return []
    w = np.array(pin.weights) / pin.scale
    w, b = scene.figure.plane.line(w, pin.b - float(w @ pin.offset))
    for level in _levels(style):
        if (ends := scene.view.line(w, b, level)) is not None:
            names = () if level else _labels(pin, scene)
            lines.append(LabelledLine(ends, style.pinned_pen(level), names))
    return lines


def pinned_curves(scene: Scene) -> list[Curve]:
    """The boundary and margin curves of a pinned kernel machine, or its graph for one feature."""
    style, view, pin = scene.style, scene.view, visible_pin(scene.figure, scene.style)
    if pin is None or pin.kernel is None:
        return []
    if scene.figure.plane.kind is PlaneKind.GRAPH:
        xs, ys = grid_over(view.box, STEP / 2)
        heights = grid_scores(_expansion(pin), pin, view, xs, ys[:1])[0]
        x = view.coordinates(np.column_stack([xs, 0 * xs]))[:, 0]
        curves = [graph_of(view, x, heights, style.pinned_pen(0))]
    else:
        traced = _pinned_contours(pin, view)
        curves = [
            Curve(c, style.pinned_pen(level)) for level in _levels(style) for c in traced[level]
        ]
    for curve in curves:
        scene.labels.avoid(curve.pixels, 3 * style.zoom, strictly=False)
    return curves


def label_pinned_curves(scene: Scene, curves: list[Curve]) -> None:
    style = scene.style
    boundary = [curve.pixels for curve in curves if curve.pen == style.pinned_pen(0)]
    for name in _labels(style.pin, scene) if style.pin else ():
        if label_beside_curve(scene, name, style.palette.faint, boundary):
            break


def _labels(pin: Pin, scene: Scene) -> tuple[str, ...]:
    """Labels in order of preference. The first one that fits is drawn."""
    return (pin.title,) if scene.is_exported else (f"pinned: {pin.title}", "pinned")


def _levels(style: Style) -> tuple[int, ...]:
    return (1, -1, 0) if style.shows(Layer.MARGIN_LINES) else (0,)


def _expansion(pin: Pin) -> Expansion:
    assert pin.kernel is not None
    return Expansion(pin.kernel, np.array(pin.vectors), np.array(pin.weights), pin.b)


@lru_cache(maxsize=1)  # the pin does not change while the current boundary moves
def _pinned_contours(pin: Pin, view: Viewport) -> dict[int, list[Floats]]:
    xs, ys = grid_over(view.box, STEP)
    contours = Contours(xs, ys, grid_scores(_expansion(pin), pin, view, xs, ys))
    return {level: contours.at(level) for level in (1, -1, 0)}
