"""α for each point as a bar, sorted by the three cases of the optimality conditions."""

from dataclasses import replace

import numpy as np

from svmdesk.analysis.duality import Case, Duality, duality_of
from svmdesk.drawing.charts.frame import Axis, frame, text_from
from svmdesk.drawing.companions.sketch import (
    LINE,
    Sketch,
    footnotes,
    halos,
    point_marks,
    sampled,
    with_words,
)
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.shapes import Box, Polygon, Segments, Shape, Text, outline
from svmdesk.drawing.style import Style
from svmdesk.drawing.viewport import Viewport
from svmdesk.model.arrays import Floats, Indices
from svmdesk.phrasing import companions as words
from svmdesk.phrasing.notation import number

_OPACITIES = {Case.AT_C: 0.95, Case.BETWEEN: 0.45, Case.ZERO: 0.0}
_HEADROOM = 1.16  # for the labels above the bars
_FAR_ABOVE = 8  # a C that is so many times the largest α would flatten the bars
_SHARE_OF_ZEROS = 0.42  # of the width, at most
_THINNEST_BAR = 4  # pixels; thinner ones merge
_MOST_STEPS = 300


def dual_sketch(figure: Figure, selected: Indices, box: Box, style: Style) -> Sketch:
    duality, ink = duality_of(figure.analysis), style.palette.ink
    notes = [(text, ink) for text in words.duality_lines(duality)]
    notes.append((words.selected_multiplier(duality, selected), style.palette.accent))

    def write(room: Box) -> tuple[list[Shape], Box]:
        lines, room = footnotes(notes, room, style)
        table, room = _case_table(duality, selected, room, style)
        return table + lines, room

    below, box = with_words(box, style, write)
    alpha = duality.machine.solution.alpha
    highest = float(alpha.max())
    if duality.caps is not None and max(duality.caps) <= _FAR_ABOVE * highest:
        highest = max(duality.caps)
    across, up = Axis("", 0, 1, names=()), Axis("α", 0, _HEADROOM * (highest or 1))
    shapes, view = frame(box, style, "Dual: each point's α", across, up)
    edges = _edges(duality, view.box, style)
    shapes += _stripes(duality.slots[sampled(selected)], edges, view.box, style)
    shapes += _bars(duality, edges, view, style) + _caps(duality, view, style)
    shapes += _values(duality, edges, view, style)
    shapes += _marks(figure, duality, edges, selected, view, style)

    def locate() -> Floats:
        slots = duality.slots
        tops, bottoms = _heights(view, alpha), np.full(len(alpha), _mark_row(view, style))
        return np.column_stack([edges[slots], tops, edges[slots + 1], bottoms])

    return Sketch(shapes + below, locate)


def _edges(duality: Duality, box: Box, style: Style) -> Floats:
    """Of the points' slots, from left to right. The support vectors get most of the room."""
    zeros = duality.counts[Case.ZERO]
    vectors = len(duality.order) - zeros
    room = min(_SHARE_OF_ZEROS * box.width, box.width * zeros / (zeros + vectors))
    room = min(room, 14 * style.zoom * zeros) if vectors else box.width
    border = box.right - room
    return np.append(
        np.linspace(box.left, border, vectors + 1), np.linspace(border, box.right, zeros + 1)[1:]
    )


def _heights(view: Viewport, alpha: Floats) -> Floats:
    return view.box.bottom + alpha * float(view.scale[1])


def _mark_row(view: Viewport, style: Style) -> float:
    return view.box.bottom + 0.95 * style.font


def _stripes(slots: Indices, edges: Floats, box: Box, style: Style) -> list[Shape]:
    """Behind the selected points' bars."""
    sides = zip(edges[slots].tolist(), edges[slots + 1].tolist(), strict=True)
    stripes = {
        Box(int(left), box.top, max(2, round(right - left)), box.height) for left, right in sides
    }
    return [Polygon(stripe.corners, style.palette.accent, 0.2) for stripe in stripes]


def _bars(duality: Duality, edges: Floats, view: Viewport, style: Style) -> list[Shape]:
    machine, floor, shapes = duality.machine, view.box.bottom, list[Shape]()
    width = edges[1] - edges[0]
    for case, place, run in duality.runs:
        if case is Case.ZERO:
            continue
        colour, slots = style.class_colour(place), np.arange(run.start, run.stop)
        if width < _THINNEST_BAR:
            slots = sampled(slots, _MOST_STEPS)
        tops = _heights(view, machine.solution.alpha[duality.order[slots]])
        if width < _THINNEST_BAR:
            skyline = np.column_stack([edges[slots], tops])
            ends = [
                (edges[run.stop], tops[-1]),
                (edges[run.stop], floor),
                (edges[run.start], floor),
            ]
            shapes.append(Polygon(np.vstack([skyline, ends]), colour, _OPACITIES[case]))
            continue
        thickness = min(0.76 * width, 44 * style.zoom)
        for left, top in zip(
            (edges[slots] + (width - thickness) / 2).tolist(), tops.tolist(), strict=True
        ):
            corners = Box(left, top, thickness, floor - top).corners
            shapes.append(Polygon(corners, colour, _OPACITIES[case]))
            if width > 3 * _THINNEST_BAR:
                shapes.append(outline(corners, style.pen(colour)))
    borders = edges[np.cumsum(duality.counts)[:-1]]
    ends_of_borders = [(x, view.box.top, x, floor) for x in borders if edges[0] < x < edges[-1]]
    pen = style.pen(style.palette.faint, 0.8, 2, 3)
    return [*shapes, Segments(np.reshape(ends_of_borders, (-1, 4)), pen)]


def _caps(duality: Duality, view: Viewport, style: Style) -> list[Shape]:
    """The line at C; with balanced classes, one for each."""
    box, caps, shapes = view.box, duality.caps, list[Shape]()
    if caps is None:
        return shapes

    def write(text: str, y: float, colour: str) -> None:
        x = box.right - style.font / 2 - style.measure(text, style.font) / 2
        shapes.append(Text(x, y, text, colour, style.font))

    if min(caps) > view.ranges[3]:
        write(
            f"C = {number(duality.machine.settings.C)} ↑", box.top + style.font, style.palette.ink
        )
        return shapes
    for place in {cap: place for place, cap in enumerate(caps) if cap <= view.ranges[3]}.values():
        colour = style.palette.ink if caps[0] == caps[1] else style.class_colour(place)
        y = box.bottom + caps[place] * view.scale[1]
        shapes.append(
            Segments(np.array([[box.left, y, box.right, y]]), style.pen(colour, 1.2, 5, 4))
        )
        is_under = caps[place] < max(caps) and y + 2 * style.font < box.bottom
        text = f"{words.cap_name(duality)} = {number(caps[place])}"
        write(text, y + style.font * (0.8 if is_under else -0.8), colour)
    return shapes


def _values(duality: Duality, edges: Floats, view: Viewport, style: Style) -> list[Shape]:
    """Above the bars between 0 and C, if all of them have room."""
    start, count, width = (
        duality.counts[Case.AT_C],
        duality.counts[Case.BETWEEN],
        edges[1] - edges[0],
    )
    if width < style.font:
        return []
    points = duality.order[start : start + count]
    values = [duality.alpha(point) for point in points.tolist()]
    for texts in ([words.short(a, 3) for a in values], [number(float(a), 2) for a in values]):
        if all(style.measure(text, style.font) <= width - 2 for text in texts):
            break
    else:
        return []
    tops = _heights(view, duality.machine.solution.alpha[points]) - 0.75 * style.font
    shapes: list[Shape] = []
    for slot, (text, y) in enumerate(zip(texts, tops.tolist(), strict=True), start):
        x, half = edges[slot] + width / 2, style.measure(text, style.font) / 2
        patch = Box(x - half, y - 0.55 * style.font, 2 * half, 1.1 * style.font)
        shapes.append(Polygon(patch.corners, style.palette.paper, 0.85))  # over the line at C
        shapes.append(Text(x, y, text, style.palette.ink, style.font))
    return shapes


def _marks(
    figure: Figure, duality: Duality, edges: Floats, selected: Indices, view: Viewport, style: Style
) -> list[Shape]:
    """Under each bar, its point as the canvas draws it."""

    def pixels(slots: Indices) -> Floats:
        return np.column_stack([(edges[slots] + edges[slots + 1]) / 2, np.full(len(slots), row)])

    row, shapes = _mark_row(view, style), list[Shape]()
    for _, _, run in duality.runs:
        room = (edges[run.stop] - edges[run.start]) / style.zoom
        slots = sampled(np.arange(run.start, run.stop), 1 + int(room / 4))
        size = float(np.clip(room / len(slots) - 1, 6, 9).round())
        shapes += point_marks(figure, duality.order[slots], pixels(slots), style, size)
    return [*shapes, halos(pixels(duality.slots[sampled(selected)]), style)]


def _case_table(
    duality: Duality, selected: Indices, box: Box, style: Style
) -> tuple[list[Shape], Box]:
    """The key to the bars: each case with what it demands, and how many points are in it."""
    font, palette, rows = style.font, style.palette, words.case_rows(duality)
    line, shapes = LINE * font, list[Shape]()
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
        height = 0 if case is Case.ZERO else 0.9 * font
        swatch = Box(box.left + 0.6 * font, y + 0.45 * font - height, 0.8 * font, height).corners
        shapes += [
            Polygon(swatch, palette.faint, _OPACITIES[case]),
            outline(swatch, style.pen(palette.faint)),
        ]
        for text, width in zip(cells, widths, strict=True):
            shapes.append(text_from(x, y, text, palette.ink, style))
            x += width + gap
    return shapes, replace(box, height=top - box.top - font / 2)
