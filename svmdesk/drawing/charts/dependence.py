"""The prediction against one column, over that column's histogram."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.drawing.charts.frame import DASHES, Axis, Chart, Drawn, Scale, frame
from svmdesk.drawing.picture.point_looks import class_looks
from svmdesk.drawing.shapes.legend import LegendEntry
from svmdesk.drawing.shapes.primitives import Box, Curve, Markers, Polygon, Shape, Symbol
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.model.evaluation.dependence import Dependence, Distribution
from svmdesk.phrasing.evaluations.registry import phrasing_of

_HISTOGRAM = 0.2  # its share of the height
_MOST_CURVES = 6
_CATEGORY_WIDTH, _BESIDE_AXES = 4.5, 6  # in font sizes
_HALF_BAR = 0.36
_FARTHEST = 1e100
_LEAST_SHARE = 0.1  # that an axis of shares reaches


@dataclass(frozen=True, eq=False)
class _Places:
    """Where a column's values and its bars lie."""

    axis: Axis
    values: Floats
    bars: Floats  # the left and the right end of each


def dependence_charts(
    evaluation: Evaluation, dependences: Sequence[Dependence]
) -> dict[str, Chart]:
    """A chart for each column, by its title. They share one scale, so that they can be compared."""
    if not dependences:
        return {}
    means = np.concatenate([each.means.ravel() for each in dependences]).clip(-_FARTHEST, _FARTHEST)
    up = _vertical_axis(evaluation, float(np.nanmin(means)), float(np.nanmax(means)))
    return {f"Effect of {each.column}": _chart(evaluation, each, up) for each in dependences}


def _vertical_axis(evaluation: Evaluation, low: float, high: float) -> Axis:
    """Shares start at 0, and other outputs span their own spread, so a small effect looks small."""
    title, is_share = phrasing_of(evaluation).output
    if is_share:
        low, high = 0.0, max(high, _LEAST_SHARE)
    else:
        predicted = evaluation.outputs(evaluation.analysis.required_model().training)
        spread = float(predicted.clip(-_FARTHEST, _FARTHEST).std())
        least = spread if spread > 1e-9 * abs(high) else max(1.0, abs(high) / 10)
        room = max(0.05 * (high - low), (least - (high - low)) / 2)
        low, high = low - room, high + room
    span = high - low
    below = span * (_HISTOGRAM + 0.06) / (1 - _HISTOGRAM)
    scale: Scale = "percent" if is_share else "plain"
    return Axis(title, low - below, high + 0.06 * span, scale, lowest_tick=low)


def _chart(evaluation: Evaluation, dependence: Dependence, up: Axis) -> Chart:
    distribution, means = dependence.distribution, dependence.means.clip(-_FARTHEST, _FARTHEST)
    # Of many classes, those that the column moves most.
    outputs = np.sort(np.argsort(-np.ptp(means, axis=0), kind="stable")[:_MOST_CURVES]).tolist()
    names, looks = list[str](), class_looks(evaluation.analysis) if len(outputs) > 1 else {}
    if looks:
        names = [evaluation.analysis.dataset.classification.classes[index] for index in outputs]

    def draw(box: Box, style: Style) -> Drawn:
        room = max(2, int((box.width / style.font - _BESIDE_AXES) / _CATEGORY_WIDTH))
        places, palette = _places(dependence.column, distribution, room), style.palette
        style = replace(style, looks=tuple(looks[name] for name in names))
        pens = [
            style.pen(style.class_colour(index), 2, *DASHES[index % len(DASHES)])
            for index in range(len(names))
        ] or [style.pen(palette.positive, 2.2)]
        dots = [Symbol("circle", 9 * style.zoom, palette.positive, style.pen(palette.paper))]
        if names:
            dots = [
                Symbol(looks[name].form, 9 * style.zoom, pen.colour, style.pen(palette.paper))
                for name, pen in zip(names, pens, strict=True)
            ]
        is_joined, is_dotted = distribution.kind != "category", distribution.edges is None
        key = [LegendEntry(dots[i] if is_dotted else pens[i], name) for i, name in enumerate(names)]
        title = f"Effect of {dependence.column}"
        if 0 < len(names) < means.shape[1]:
            title += f", on the {len(names)} classes that it moves most"
        drawn = frame(box, style, title, places.axis, up, key)
        shapes = _histogram(places, distribution, drawn.viewport, style)
        for output, pen, dot in zip(outputs, pens, dots, strict=True):
            heights = means[: len(places.values), output]
            points = drawn.viewport.pixels(np.column_stack([places.values, heights]))
            shapes += [Curve(points, pen)] if is_joined else []
            shapes += [Markers(points, dot)] if is_dotted else []
        return drawn.holding(shapes)

    return draw


def _places(column: str, distribution: Distribution, most_categories: int) -> _Places:
    values, edges = distribution.values, distribution.edges
    if distribution.kind == "category":
        names = distribution.names[:most_categories]
        values = np.arange(len(names), dtype=np.float64)
        if len(names) < distribution.total:
            column = f"{column}: the commonest {len(names)} of {distribution.total:,}"
        axis = Axis(column, -0.5, len(names) - 0.5, names=list(enumerate(names)))
        return _Places(axis, values, np.add.outer(values, [-_HALF_BAR, _HALF_BAR]))
    scale: Scale = "dates" if distribution.kind == "date" else "plain"
    if edges is not None:
        axis = Axis(column, float(edges[0]), float(edges[-1]), scale)
        return _Places(axis, values, np.column_stack([edges[:-1], edges[1:]]))
    gap = max(1.0, abs(float(values[0])) / 10)
    if len(values) > 1:
        gap = max(float(np.diff(values).min()), float(np.ptp(values)) / 40)
    axis = Axis(column, float(values[0]) - gap / 2, float(values[-1]) + gap / 2, scale)
    return _Places(
        replace(axis, least_step=gap),
        values,
        np.add.outer(values, [-_HALF_BAR * gap, _HALF_BAR * gap]),
    )


def _histogram(
    places: _Places, distribution: Distribution, view: Viewport, style: Style
) -> list[Shape]:
    counts, bottom = distribution.counts[: len(places.bars)], view.box.bottom
    heights = _HISTOGRAM * view.box.height * counts / max(1, counts.max())
    bars: list[Shape] = []
    for ends, height in zip(places.bars, heights.tolist(), strict=True):
        left, right = view.pixels(np.column_stack([ends, [0, 0]]))[:, 0].tolist()
        if height:
            height = max(1.0, height)
            bar = Box(left + 0.5, bottom - height, max(1.0, right - left - 1), height)
            bars.append(Polygon(bar.corners, style.palette.faint, 0.3))
    return bars
