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
from svmdesk.drawing.shapes.page_size import PageSize
from svmdesk.drawing.shapes.primitives import Box, Clipped, Measure, Segments, Shape, Text, outline
from svmdesk.drawing.shapes.style import LIGHT, Palette, Style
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


@dataclass(frozen=True)
class FigureOptions:
    """What the user chooses for an exported figure."""

    size: PageSize | None = None  # None for the standard size
    has_title: bool = True
    has_legend: bool = True


def exported_page(
    figure: Figure,
    view: ViewState,
    options: FigureOptions,
    measure: Measure,
    max_markers: int = MAX_MARKERS,
) -> Page:
    size = options.size
    return page_of(
        figure,
        view,
        measure,
        max_markers=max_markers,
        width=size.pixels[0] if size else _WIDTH,
        height=size.pixels[1] if size else None,
        zoom=size.zoom if size else 1.0,
        has_title=options.has_title,
        has_legend=options.has_legend,
    )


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
    has_title: bool = True,
    has_legend: bool = True,
    palette: Palette = LIGHT,
) -> Page:
    """Lay out a figure with the view's axis ranges, or else with ranges that fit the points.

    If the page's `height` is given, it overrides `plot_height`: the plot gets the height that the
    title, axis title and legend leave. `zoom` scales text and markers.
    """
    style, ink = Style(palette, measure, zoom).in_view(view), palette.ink
    equal = view.equal_axes if view.ranges else figure.suits_equal_axes
    ranges = view.ranges or figure.ranges
    title = _title(figure, width - 24 * zoom, style) if has_title else []
    top, legend_width = (10 + 17 * len(title)) * zoom, width - 14 * zoom
    if height is None and figure.plane.kind is PlaneKind.STRIP:
        plot_height = 260

    def scene_above(below: float) -> Scene:
        inner = plot_height if height is None else max(height - top - below, _MIN_PLOT_HEIGHT)

        def viewport_with(left_margin: float) -> Viewport:
            box = Box(left_margin, top, width - left_margin - 22 * zoom, inner)
            return Viewport(with_equal_scales(ranges, box) if equal else ranges, box)

        y_ticks = axis_ticks(figure, viewport_with(60 * zoom), style)[1]
        widest = max((measure(text, style.font) for _, text in y_ticks), default=0)
        viewport = viewport_with(min(38 * zoom + widest, width / 2))
        return Scene(figure, viewport, style, max_markers, is_exported=True)

    # The legend lists what the plot shows, and takes its room from the plot. So both are laid out
    # until the legend fits.
    below, needed = 0.0, (48 + 27 * has_legend) * zoom
    while needed > below + 1:
        scene, below = scene_above(needed), needed
        inside, box, key = plot(scene), scene.view.box, list[Shape]()
        if has_legend:
            place = Box(12 * zoom, box.bottom + 48 * zoom, legend_width, 0)
            key, key_height, _ = legend(legend_entries(scene, inside, style), place, style)
            needed = 54 * zoom + key_height
        if height is None:
            below = needed
    x_title = shortened(figure.titles[0], box.width * 0.95, style)
    y_title = shortened(figure.titles[1], box.height * 0.9, style)
    labels = scene.labels.continued()
    under, over = highlights.shapes(figure, scene.view, scene.style, labels)
    shapes: list[Shape] = [
        Clipped(box, under + inside + over + labels.shapes),
        *_axes(figure, scene.view, style, width),
        Text(box.left + box.width / 2, box.bottom + 33 * zoom, x_title, ink, style.font + 1),
        Text(13 * zoom, box.top + box.height / 2, y_title, ink, style.font + 1, -90),
        *key,
    ]
    for row, text in enumerate(title):
        shapes.append(Text(width / 2, (13 + 17 * row) * zoom, text, ink, style.font))
    return Page(width, box.bottom + below, shapes)


def _title(figure: Figure, width: float, style: Style) -> list[str]:
    """The model's settings and any trial's errors, in lines of at most `width` pixels."""

    def lines_of(parts: list[str], separator: str) -> list[str]:
        rows = list[str]()
        for part in parts:
            if rows and style.measure(joined := rows[-1] + separator + part, style.font) <= width:
                rows[-1] = joined
            else:
                rows.append(part)
        return rows

    if (model := figure.drawn.model or figure.model) is None:
        return []
    rows = lines_of(settings_in_words(model.points.task, model.settings, model.kernel), ", ")
    return rows + (lines_of(figure.trial.summary.split(), " ") if figure.trial else [])


def _axes(figure: Figure, viewport: Viewport, style: Style, width: float) -> list[Shape]:
    box, font, ink, tick = viewport.box, style.font, style.palette.ink, 4 * style.zoom
    frame, strokes, shapes = style.pen(style.palette.faint, 0.8), [], list[Shape]()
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
