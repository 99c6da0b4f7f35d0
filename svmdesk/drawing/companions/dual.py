"""The dual view: a bar chart of α, grouped by KKT case (α = C, 0 < α < C, α = 0).

In regression the bars show β, and point up or down with its sign.
"""

from dataclasses import replace

import numpy as np

from svmdesk.analysis.duality import Duality, KktCase, duality_of
from svmdesk.drawing.charts.frame import Axis, frame, text_from
from svmdesk.drawing.companions.sketch import (
    LINE_HEIGHT,
    Sketch,
    footnotes,
    halos,
    point_markers,
    sampled,
    split_text_and_chart,
)
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.shapes.primitives import Box, Polygon, Segments, Shape, Text, outline
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices
from svmdesk.phrasing import companions as words
from svmdesk.phrasing.notation import number

_OPACITIES = {KktCase.AT_C: 0.95, KktCase.BETWEEN: 0.45, KktCase.ZERO: 0.0}
_HEADROOM = 1.16  # the α axis is extended by this factor, for the labels above the bars
# If C exceeds the largest α by more than this factor, the axis stops short of C, as the bars would
# be too flat.
_MAX_C_RATIO = 8
_MAX_SHARE_OF_ZEROS = 0.42  # the most of the width that the points with α = 0 may take
_MIN_BAR_WIDTH = 4  # pixels; thinner bars are merged into one polygon
_MAX_VERTICES = 300  # vertices along the top of such a polygon


def dual_sketch(figure: Figure, selected: Indices, box: Box, style: Style) -> Sketch:
    """Draw the bar chart, with a table of the KKT cases and the objectives' values."""
    duality, ink = duality_of(figure.analysis), style.palette.ink
    notes = [(text, ink) for text in words.duality_lines(duality)]
    notes.append((words.selected_multiplier(duality, selected), style.palette.accent))

    def write(rest: Box) -> tuple[list[Shape], Box]:
        lines, rest = footnotes(notes, rest, style)
        table, rest = _case_table(duality, selected, rest, style)
        return table + lines, rest

    below, box = split_text_and_chart(box, style, write)
    alpha, symbol = duality.multipliers, duality.task.MULTIPLIER
    highest = float(np.abs(alpha).max())
    if duality.caps is not None and max(duality.caps) <= _MAX_C_RATIO * highest:
        highest = max(duality.caps)
    top = _HEADROOM * (highest or 1)
    x_axis = Axis("", 0, 1, names=())
    y_axis = Axis(symbol, -top if figure.predicts_numbers else 0, top)
    shapes, view = frame(box, style, f"Dual: each point's {symbol}", x_axis, y_axis)
    edges = _bar_edges(duality, view.box, style)
    shapes += _highlights(duality.slots[sampled(selected)], edges, view.box, style)
    shapes += _bars(figure, duality, edges, view, style) + _bound_lines(duality, view, style)
    shapes += _value_labels(duality, edges, view, style)
    shapes += _markers(figure, duality, edges, selected, view, style)

    def point_boxes() -> Floats:
        ranks = duality.slots
        tops = _bar_tops(view, alpha.clip(0))
        bottoms = np.full(len(alpha), _marker_row(view, style))
        return np.column_stack([edges[ranks], tops, edges[ranks + 1], bottoms])

    return Sketch(shapes + below, point_boxes)


def _bar_edges(duality: Duality, box: Box, style: Style) -> Floats:
    """The x pixels of the borders between the bars. Support vectors get most of the width."""
    zeros = duality.counts[KktCase.ZERO]
    vectors = len(duality.order) - zeros
    zeros_width = min(_MAX_SHARE_OF_ZEROS * box.width, box.width * zeros / (zeros + vectors))
    zeros_width = min(zeros_width, 14 * style.zoom * zeros) if vectors else box.width
    border = box.right - zeros_width
    return np.append(
        np.linspace(box.left, border, vectors + 1), np.linspace(border, box.right, zeros + 1)[1:]
    )


def _bar_tops(view: Viewport, alpha: Floats) -> Floats:
    """The y pixel of the free end of each bar."""
    return view.box.bottom + (alpha - view.ranges[2]) * float(view.scale[1])


def _marker_row(view: Viewport, style: Style) -> float:
    """The y pixel of the row of markers under the bars."""
    return view.box.bottom + 0.95 * style.font


def _highlights(ranks: Indices, edges: Floats, box: Box, style: Style) -> list[Shape]:
    """Highlights behind the selected points' bars."""
    sides = zip(edges[ranks].tolist(), edges[ranks + 1].tolist(), strict=True)
    stripes = {
        Box(int(left), box.top, max(2, round(right - left)), box.height) for left, right in sides
    }
    return [Polygon(stripe.corners, style.palette.accent, 0.2) for stripe in stripes]


def _bars(
    figure: Figure, duality: Duality, edges: Floats, view: Viewport, style: Style
) -> list[Shape]:
    baseline, shapes = float(_bar_tops(view, np.zeros(1))[0]), list[Shape]()
    width = edges[1] - edges[0]
    for case, class_index, run in duality.runs:
        if case is KktCase.ZERO:
            continue
        colour = style.class_colour(class_index) if figure.class_names else style.palette.positive
        ranks = np.arange(run.start, run.stop)
        if width < _MIN_BAR_WIDTH:
            ranks = sampled(ranks, _MAX_VERTICES)
        tops = _bar_tops(view, duality.multipliers[duality.order[ranks]])
        if width < _MIN_BAR_WIDTH:
            top_edge = np.column_stack([edges[ranks], tops])
            ends = [
                (edges[run.stop], tops[-1]),
                (edges[run.stop], baseline),
                (edges[run.start], baseline),
            ]
            shapes.append(Polygon(np.vstack([top_edge, ends]), colour, _OPACITIES[case]))
            continue
        thickness = min(0.76 * width, 44 * style.zoom)
        for left, top in zip(
            (edges[ranks] + (width - thickness) / 2).tolist(), tops.tolist(), strict=True
        ):
            corners = Box(left, top, thickness, baseline - top).corners
            shapes.append(Polygon(corners, colour, _OPACITIES[case]))
            if width > 3 * _MIN_BAR_WIDTH:
                shapes.append(outline(corners, style.pen(colour)))
    borders = edges[np.cumsum(duality.counts)[:-1]]
    ends_of_borders = [
        (x, view.box.top, x, view.box.bottom) for x in borders if edges[0] < x < edges[-1]
    ]
    pen = style.pen(style.palette.faint, 0.8, 2, 3)
    return [*shapes, Segments(np.reshape(ends_of_borders, (-1, 4)), pen)]


def _bound_lines(duality: Duality, view: Viewport, style: Style) -> list[Shape]:
    """The dashed line at α = C. With balanced classes, each class has its own line.

    In regression there is another at β = −C.
    """
    box, bounds, shapes = view.box, duality.caps, list[Shape]()
    if bounds is None:
        return shapes

    def write(text: str, y: float, colour: str) -> None:
        x = box.right - style.font / 2 - style.measure(text, style.font) / 2
        shapes.append(Text(x, y, text, colour, style.font))

    symbol = words.upper_bound_symbol(duality)
    if min(bounds) > view.ranges[3]:
        name = "C" if duality.machine.settings.balanced else symbol
        write(f"{name} = {number(duality.machine.cost)} ↑", box.top + style.font, style.palette.ink)
        return shapes
    for class_index in {
        bound: class_index for class_index, bound in enumerate(bounds) if bound <= view.ranges[3]
    }.values():
        colour = style.palette.ink if bounds[0] == bounds[1] else style.class_colour(class_index)
        y, opposite = _bar_tops(view, bounds[class_index] * np.array([1.0, -1.0])).tolist()
        heights = [y, opposite] if duality.task.PREDICTS_NUMBERS else [y]
        ends = np.array([[box.left, height, box.right, height] for height in heights])
        shapes.append(Segments(ends, style.pen(colour, 1.2, 5, 4)))
        if duality.task.PREDICTS_NUMBERS:
            write(f"−{symbol}", opposite + 0.8 * style.font, colour)
        is_under = bounds[class_index] < max(bounds) and y + 2 * style.font < box.bottom
        text = f"{symbol} = {number(bounds[class_index])}"
        write(text, y + style.font * (0.8 if is_under else -0.8), colour)
    return shapes


def _value_labels(duality: Duality, edges: Floats, view: Viewport, style: Style) -> list[Shape]:
    """Label the bars with 0 < α < C with their values, but only if all the labels fit."""
    start, count, width = (
        duality.counts[KktCase.AT_C],
        duality.counts[KktCase.BETWEEN],
        edges[1] - edges[0],
    )
    if width < style.font:
        return []
    points = duality.order[start : start + count]
    values = [duality.alpha(point) for point in points.tolist()]
    for texts in (
        [words.brief_number(a, 3) for a in values],
        [number(float(a), 2) for a in values],
    ):
        if all(style.measure(text, style.font) <= width - 2 for text in texts):
            break
    else:
        return []
    heights = duality.multipliers[points]
    tops = _bar_tops(view, heights) - 0.75 * style.font * np.sign(heights)
    shapes: list[Shape] = []
    for rank, (text, y) in enumerate(zip(texts, tops.tolist(), strict=True), start):
        x, half = edges[rank] + width / 2, style.measure(text, style.font) / 2
        patch = Box(x - half, y - 0.55 * style.font, 2 * half, 1.1 * style.font)
        shapes.append(Polygon(patch.corners, style.palette.paper, 0.85))  # hides the line at C
        shapes.append(Text(x, y, text, style.palette.ink, style.font))
    return shapes


def _markers(
    figure: Figure, duality: Duality, edges: Floats, selected: Indices, view: Viewport, style: Style
) -> list[Shape]:
    """Each point's marker under its bar, as it looks in the main picture."""

    def pixels(ranks: Indices) -> Floats:
        return np.column_stack([(edges[ranks] + edges[ranks + 1]) / 2, np.full(len(ranks), row)])

    row, shapes = _marker_row(view, style), list[Shape]()
    for _, _, run in duality.runs:
        width = (edges[run.stop] - edges[run.start]) / style.zoom
        ranks = sampled(np.arange(run.start, run.stop), 1 + int(width / 4))
        size = float(np.clip(width / len(ranks) - 1, 6, 9).round())
        shapes += point_markers(figure, duality.order[ranks], pixels(ranks), style, size)
    return [*shapes, halos(pixels(duality.slots[sampled(selected)]), style)]


def _case_table(
    duality: Duality, selected: Indices, box: Box, style: Style
) -> tuple[list[Shape], Box]:
    """The legend: each KKT case with its condition and its number of points.

    It is drawn at the bottom of `box`. Return its shapes and the box that is left above it.
    """
    font, palette, rows = style.font, style.palette, words.case_rows(duality)
    line, shapes = LINE_HEIGHT * font, list[Shape]()
    top = box.bottom - line * len(rows) - font / 3
    widths = [max(style.measure(cells[k], font) for cells in rows.values()) for k in range(3)]
    if sum(widths) + 3.5 * font > box.width:
        rows = {case: (*cells[:2], f"{duality.counts[case]:,}") for case, cells in rows.items()}
        widths[2] = max(style.measure(cells[2], font) for cells in rows.values())
    gap = float(np.clip((box.width - 2.5 * font - sum(widths)) / 2, font / 2, 1.6 * font))
    for row, (case, cells) in enumerate(rows.items()):
        y, x = top + line * (row + 0.5), box.left + 2 * font
        is_chosen = len(selected) == 1 and duality.cases[selected[0]] == case
        if is_chosen:
            band = Box(box.left + font / 4, y - line / 2, box.width - font / 2, line)
            shapes.append(Polygon(band.corners, palette.accent, 0.16))
        height = 0 if case is KktCase.ZERO else 0.9 * font
        swatch = Box(box.left + 0.6 * font, y + 0.45 * font - height, 0.8 * font, height).corners
        shapes += [
            Polygon(swatch, palette.faint, _OPACITIES[case]),
            outline(swatch, style.pen(palette.faint)),
        ]
        for text, width in zip(cells, widths, strict=True):
            shapes.append(text_from(x, y, text, palette.ink, style))
            x += width + gap
    return shapes, replace(box, height=top - box.top - font / 2)
