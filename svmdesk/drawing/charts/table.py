"""A small table of texts, drawn as a chart so that it can stand on a slide."""

from collections.abc import Sequence

import numpy as np

from svmdesk.drawing.charts.frame import Chart, Drawn, text_from
from svmdesk.drawing.shapes.legend import shortened
from svmdesk.drawing.shapes.primitives import Box, Segments, Shape
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport

_ROW_HEIGHT, _COLUMN_GAP = 1.8, 1.2  # in font sizes


def table_chart(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Chart:
    """Rows that do not fit are counted in a last line, and the widest columns are shortened."""

    def draw(box: Box, style: Style) -> Drawn:
        height, gap, palette = _ROW_HEIGHT * style.font, _COLUMN_GAP * style.font, style.palette
        room = max(2, int(box.height / height) - 1)
        shown = rows if len(rows) <= room else rows[: room - 1]
        columns = list(zip(header, *shown, strict=True))
        wanted = [max(style.measure(text, style.font) for text in each) for each in columns]
        widths = _fitted(wanted, box.width - gap * (len(columns) - 1))
        whole = sum(widths) + gap * (len(columns) - 1)
        x = left = box.left + (box.width - whole) / 2
        rule = np.array([[left, box.top + height, left + whole, box.top + height]])
        shapes: list[Shape] = [Segments(rule, style.pen(palette.faint, 1))]
        for column, width in zip(columns, widths, strict=True):
            for row, text in enumerate(column):
                y, colour = box.top + (row + 0.5) * height, palette.ink if row else palette.faint
                shapes.append(text_from(x, y, shortened(text, width, style), colour, style))
            x += width + gap
        if rest := len(rows) - len(shown):
            y = box.top + (room + 0.5) * height
            shapes.append(text_from(left, y, f"and {rest:,} more", palette.faint, style))
        return Drawn(shapes, Viewport((0, 1, 0, 1), box))

    return draw


def _fitted(wanted: list[float], room: float) -> list[float]:
    """The widths, capped at the largest width with which they all fit."""
    for narrower, width in enumerate(sorted(wanted)):
        if width > (cap := room / (len(wanted) - narrower)):
            return [min(each, cap) for each in wanted]
        room -= width
    return wanted
