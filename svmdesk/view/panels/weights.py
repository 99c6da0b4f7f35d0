"""All the weights as a bar chart, each times its feature's spread so that they compare."""

import numpy as np
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from svmdesk.drawing.legend import shortened
from svmdesk.drawing.shapes import Box, Polygon, Shape, Text
from svmdesk.drawing.style import Style
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.phrasing.notation import number
from svmdesk.view.painting.painter import measure, paint
from svmdesk.view.theme import Theme

_MOST_ROWS_IN_SIGHT = 12
_ROW = 1.5  # font sizes


class WeightsChart(QAbstractScrollArea):
    """The column that weighs most comes first, and a text column's values stay together."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._style = theme.style
        self.bars: list[tuple[str, float]] = []
        self._columns: list[int] = []
        self._extent = 0.0, 0.0
        self.setAccessibleName("Weights times the features' spreads")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)

    def show_machine(self, machine: LinearMachine, style: Style) -> None:
        data, sources = machine.points, machine.encoder.sources
        values = machine.w * data.spreads
        strongest = np.zeros(sources[-1] + 1)
        np.maximum.at(strongest, sources, np.abs(values))
        order = np.lexsort((-values, sources, -strongest[sources])).tolist()
        self.bars = [(data.features[j], values[j]) for j in order]
        self._columns, self._style = sources[order].tolist(), style
        self._extent = min(0.0, values.min()), max(0.0, values.max())
        in_sight = min(len(order), _MOST_ROWS_IN_SIGHT)
        described = (f"{name} {number(value, 3)}" for name, value in self.bars[:in_sight])
        self.setAccessibleDescription(", ".join(described))
        self.setFixedHeight(round(in_sight * _ROW * style.font))
        self.verticalScrollBar().setRange(0, len(order) - in_sight)
        self.verticalScrollBar().setPageStep(in_sight)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        style, width, first = (
            self._style,
            self.viewport().width() - 4,
            self.verticalScrollBar().value(),
        )
        font, ink, row = style.font * 0.92, style.palette.ink, _ROW * style.font
        left, right, (low, high) = width * 0.5, width - 4.6 * font, self._extent
        span, shapes = (high - low) or 1, list[Shape]()
        zero = left - low / span * (right - left)
        for place, (name, value) in enumerate(self.bars[first : first + _MOST_ROWS_IN_SIGHT]):
            y, name, size = (place + 0.5) * row, shortened(name, left, style), number(value, 2)
            bar = Box(zero, y - font / 2, value / span * (right - left), font)
            if place and self._starts_or_ends_a_group(first + place):
                shapes.append(
                    Polygon(Box(0, place * row, width, 1).corners, style.palette.faint, 0.3)
                )
            shapes += [
                Text(measure(name, font) / 2, y, name, ink, font),
                Polygon(bar.corners, style.class_colour(1 if value > 0 else 0)),
                Text(width - measure(size, font) / 2, y, size, ink, font),
            ]
        with QPainter(self.viewport()) as painter:
            paint(painter, shapes)

    def _starts_or_ends_a_group(self, place: int) -> bool:
        """Whether the values of a text column lie just above this row, or from it on."""
        columns = self._columns
        nearby = columns[max(0, place - 2) : place + 2]
        return columns[place - 1] != columns[place] and len(set(nearby)) < len(nearby)
