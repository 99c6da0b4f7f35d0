"""Pin: a boundary that stays in the picture, faintly, while the work moves on."""

from functools import lru_cache

import numpy as np

from svmdesk.data.pin import Pin
from svmdesk.drawing.curve_labels import label_beside_curve
from svmdesk.drawing.curves import STEP, graph_of, grid_scores
from svmdesk.drawing.field import Contours, grid_over
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.lines import Straight
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Curve
from svmdesk.drawing.style import Layer, Style
from svmdesk.drawing.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.model.kernel import Expansion
from svmdesk.phrasing.summary import brief_settings


def pin_of(figure: Figure) -> Pin | None:
    """None unless the figure shows one boundary, among the features themselves."""
    analysis, linear, curved = figure.analysis, figure.analysis.linear, figure.analysis.curved
    if not can_be_pinned(figure):
        return None
    features = analysis.document.choices.features
    title = brief_settings(analysis.document.settings, curved.kernel if curved else None)
    if linear is not None:
        count = len(linear.w)
        return Pin(
            title, features, tuple(linear.w.tolist()), linear.b, (0.0,) * count, (1.0,) * count
        )
    assert curved is not None
    return Pin(
        title,
        features,
        tuple(curved.expansion.coefficients.tolist()),
        curved.b,
        tuple(curved.encoder.offset.tolist()),
        tuple(curved.encoder.scale.tolist()),
        curved.kernel,
        tuple(map(tuple, curved.expansion.vectors.tolist())),
    )


def can_be_pinned(figure: Figure) -> bool:
    machine = figure.analysis.machine
    return machine is not None and machine.has_boundary and figure.plane.shows_features


def pin_on_show(figure: Figure, style: Style) -> Pin | None:
    """A pin waits while other columns are chosen."""
    pin, analysis = style.pin, figure.analysis
    if pin is None or pin.features != analysis.document.choices.features:
        return None
    return pin if len(pin.offset) == len(analysis.points.features) <= 2 else None


def ghost_lines(scene: Scene) -> list[Straight]:
    style, pin, lines = scene.style, pin_on_show(scene.figure, scene.style), []
    if pin is None or pin.kernel is not None:
        return []
    w = np.array(pin.weights) / pin.scale
    w, b = scene.figure.plane.line(w, pin.b - float(w @ pin.offset))
    for level in _levels(style):
        if (ends := scene.view.line(w, b, level)) is not None:
            names = () if level else _names(pin)
            lines.append(Straight(ends, style.ghost_pen(level), names))
    return lines


def ghost_curves(scene: Scene) -> list[Curve]:
    style, view, pin = scene.style, scene.view, pin_on_show(scene.figure, scene.style)
    if pin is None or pin.kernel is None:
        return []
    if scene.figure.plane.kind is Kind.GRAPH:
        across, down = grid_over(view.box, STEP / 2)
        heights = grid_scores(_expansion(pin), pin, view, across, down[:1])[0]
        x = view.places(np.column_stack([across, 0 * across]))[:, 0]
        curves = [graph_of(view, x, heights, style.ghost_pen(0))]
    else:
        traced = _traced(pin, view)
        curves = [
            Curve(c, style.ghost_pen(level)) for level in _levels(style) for c in traced[level]
        ]
    for curve in curves:
        scene.labels.avoid(curve.places, 3 * style.zoom, strictly=False)
    return curves


def label_ghost(scene: Scene, curves: list[Curve]) -> None:
    style = scene.style
    boundary = [curve.places for curve in curves if curve.pen == style.ghost_pen(0)]
    for name in _names(style.pin) if style.pin else ():
        if label_beside_curve(scene, name, style.palette.faint, boundary):
            break


def _names(pin: Pin) -> tuple[str, ...]:
    """The first that finds room is written."""
    return f"pinned: {pin.title}", "pinned"


def _levels(style: Style) -> tuple[int, ...]:
    return (1, -1, 0) if style.shows(Layer.MARGIN_LINES) else (0,)


def _expansion(pin: Pin) -> Expansion:
    assert pin.kernel is not None
    return Expansion(pin.kernel, np.array(pin.vectors), np.array(pin.weights), pin.b)


@lru_cache(maxsize=1)  # the ghost stays put while the boundary moves
def _traced(pin: Pin, view: Viewport) -> dict[int, list[Floats]]:
    across, down = grid_over(view.box, STEP)
    contours = Contours(across, down, grid_scores(_expansion(pin), pin, view, across, down))
    return {level: contours.at(level) for level in (1, -1, 0)}
