"""Lays out a figure for export: the plot with its axes, titles and legend, on white."""

from dataclasses import dataclass

import numpy as np

from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.highlights import NO_HIGHLIGHTS, Highlights
from svmdesk.drawing.picture.legend_entries import legend_entries
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.plot import axis_ticks, plot
from svmdesk.drawing.picture.scene import MAX_MARKERS, Scene
from svmdesk.drawing.shapes.legend import legend, shortened
from svmdesk.drawing.shapes.primitives import Box, Clipped, Measure, Segments, Shape, Text, outline
from svmdesk.drawing.shapes.style import LIGHT, Style
from svmdesk.drawing.shapes.viewport import Viewport, with_equal_scales
from svmdesk.phrasing.summary import settings_in_words

_WIDTH = 640.0
_MIN_PLOT_HEIGHT = 60


@dataclass(frozen=True, eq=False)
class Page:
    """The shapes of an exported figure, and its size in pixels."""

    width: float
    height: float
    shapes: list[Shape]


def page_of(
    figure: Figure,
    view: ViewState,
    measure: Measure,
    plot_height: float = 420,
    max_markers: int = MAX_MARKERS,
    *,
    width: float = _WIDTH,
    height: float | None = None,
    zoom: float = 1.0,
    highlights: Highlights = NO_HIGHLIGHTS,
) -> Page:
    """Lay out a figure with the view's axis ranges, or else with ranges that fit the points.

    If the page's `height` is given, it overrides `plot_height`: the plot gets the height that the
    caption, axis title and legend leave. `zoom` scales text and markers.
    """
    style, ink = Style(LIGHT, measure, zoom).in_view(view), LIGHT.ink
    equal = view.equal_axes if view.ranges else figure.suits_equal_axes
    ranges, entries = view.ranges or figure.ranges, legend_entries(figure, style)
    caption = _caption(figure, width - 24 * zoom, style)
    top, legend_width = (10 + 17 * len(caption)) * zoom, width - 14 * zoom
    below = 54 * zoom + legend(entries, Box(0, 0, legend_width, 0), style).height
    if height is not None:
        plot_height = max(height - top - below, _MIN_PLOT_HEIGHT)
    elif figure.plane.kind is PlaneKind.STRIP:
        plot_height = 260

    def viewport_with(left_margin: float) -> Viewport:
        box = Box(left_margin, top, width - left_margin - 22 * zoom, plot_height)
        return Viewport(with_equal_scales(ranges, box) if equal else ranges, box)

    y_ticks = axis_ticks(figure, viewport_with(60 * zoom), style)[1]
    widest = max((measure(text, style.font) for _, text in y_ticks), default=0)
    viewport = viewport_with(min(38 * zoom + widest, width / 2))
    box, titles = viewport.box, figure.plane.titles
    x_title = shortened(titles[0], box.width * 0.9, style)
    y_title = shortened(titles[1], box.height * 0.9, style)
    scene = Scene(figure, viewport, style, max_markers)
    picture, labels = plot(scene), scene.labels.continued()
    under, over = highlights.shapes(figure, viewport, scene.style, labels)
    shapes: list[Shape] = [
        Clipped(box, under + picture + over + labels.shapes),
        *_axes(figure, viewport, style, width),
        Text(box.left + box.width / 2, box.bottom + 33 * zoom, x_title, ink, style.font + 1),
        Text(13 * zoom, box.top + box.height / 2, y_title, ink, style.font + 1, -90),
        *legend(entries, Box(12 * zoom, box.bottom + 48 * zoom, legend_width, 0), style).shapes,
    ]
    for row, text in enumerate(caption):
        shapes.append(Text(width / 2, (13 + 17 * row) * zoom, text, ink, style.font))
    return Page(width, box.bottom + below, shapes)


def _caption(figure: Figure, width: float, style: Style) -> list[str]:
    """The model's settings in words, wrapped into lines of at most `width` pixels."""
    model, rows = figure.model, list[str]()
    if model is None:
        return rows
    for part in settings_in_words(model.points.task, model.settings, model.kernel):
        if rows and style.measure(joined := f"{rows[-1]}, {part}", style.font) <= width:
            rows[-1] = joined
        else:
            rows.append(part)
    return rows


def _axes(figure: Figure, viewport: Viewport, style: Style, width: float) -> list[Shape]:
    box, font, ink, tick = viewport.box, style.font, LIGHT.ink, 4 * style.zoom
    frame, strokes, shapes = style.pen(LIGHT.faint, 0.8), [], list[Shape]()
    x_ticks, y_ticks = axis_ticks(figure, viewport, style)
    for value, text in x_ticks:
        x = viewport.pixels(np.array([value, 0]))[0]
        strokes.append((x, box.bottom, x, box.bottom + tick))
        if x + style.measure(text, font) / 2 < width:
            shapes.append(Text(x, box.bottom + 3.5 * tick, text, ink, font))
    for value, text in y_ticks:
        y = viewport.pixels(np.array([0, value]))[1]
        strokes.append((box.left - tick, y, box.left, y))
        shapes.append(Text(box.left - 2 * tick - style.measure(text, font) / 2, y, text, ink, font))
    return [*shapes, outline(box.corners, frame), Segments(np.reshape(strokes, (-1, 4)), frame)]
