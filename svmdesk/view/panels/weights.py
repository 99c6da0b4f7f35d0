"""All the weights as a bar chart, each times its feature's spread so that they compare."""

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from svmdesk.drawing.shapes import Box, Polygon, Shape, Text
from svmdesk.drawing.style import Style
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.phrasing.notation import number
from svmdesk.view.painting.painter import elided, measure, paint
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import tip

_FEWEST_ROWS_IN_SIGHT = 6
_SHARE_OF_THE_WINDOW = 0.21
_ROW = 1.5  # font sizes
_ROOM_FOR_A_VALUE = 4.4
_BAR_OPACITY = 0.38


class WeightsChart(QAbstractScrollArea):
    """The column that weighs most comes first, and a text column's values stay together.

    Names are written over the bars, so that both have the whole width.
    """

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._style = theme.style
        self.bars: list[tuple[str, float]] = []
        self._columns: list[int] = []
        self._extent = 0.0, 0.0
        self._has_signs = True
        self.setAccessibleName("Weights times the features' spreads")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)

    def show_machines(self, machines: list[LinearMachine], style: Style) -> None:
        """Of several, the mean size: a sign belongs to one pair."""
        first, self._has_signs = machines[0], len(machines) == 1
        data, sources = first.points if self._has_signs else first.everyone, first.encoder.sources
        weights = first.w if self._has_signs else np.mean([abs(m.w) for m in machines], axis=0)
        values = weights * data.spreads
        strongest = np.zeros(sources[-1] + 1)
        np.maximum.at(strongest, sources, np.abs(values))
        order = np.lexsort((-values, sources, -strongest[sources])).tolist()
        self.bars = [(data.features[j], values[j]) for j in order]
        self._columns, self._style = sources[order].tolist(), style
        self._extent = min(0.0, values.min()), max(0.0, values.max())
        room = int(_SHARE_OF_THE_WINDOW * self.window().height() / self._row_height)
        in_sight = min(len(order), max(_FEWEST_ROWS_IN_SIGHT, room))
        described = (f"{name} {number(value, 3)}" for name, value in self.bars[:in_sight])
        self.setAccessibleDescription(", ".join(described))
        self.setFixedHeight(round(in_sight * self._row_height))
        self.verticalScrollBar().setRange(0, len(order) - in_sight)
        self.verticalScrollBar().setPageStep(in_sight)
        self.viewport().update()

    def shapes(self) -> list[Shape]:
        style, width, scroll = self._style, self.viewport().width() - 4, self.verticalScrollBar()
        font, ink, row = style.font, style.palette.ink, self._row_height
        room, (low, high), first = width - _ROOM_FOR_A_VALUE * font, self._extent, scroll.value()
        span, shapes = (high - low) or 1, list[Shape]()
        zero = -low / span * room
        for place, (name, value) in enumerate(self.bars[first : first + scroll.pageStep()]):
            y, size = (place + 0.5) * row, number(value, 2)
            name = _brief(name, room - 4, font)
            bar = Box(zero, y - row / 2 + 1.5, value / span * room, row - 2)
            colour = style.class_colour(int(value > 0)) if self._has_signs else style.palette.faint
            if place and self._starts_or_ends_a_group(first + place):
                rule = Box(0, place * row, width, 1)
                shapes.append(Polygon(rule.corners, style.palette.faint, 0.3))
            shapes += [
                Polygon(bar.corners, colour, _BAR_OPACITY),
                Text(3 + measure(name, font) / 2, y, name, ink, font),
                Text(width - measure(size, font) / 2, y, size, ink, font),
            ]
        return shapes

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            paint(painter, self.shapes())

    def viewportEvent(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().viewportEvent(event)
        place = self.verticalScrollBar().value() + int(event.pos().y() / self._row_height)
        for name, value in self.bars[place : place + 1]:
            QToolTip.showText(event.globalPos(), tip(f"{name}\n{number(value, 6)}"), self)
        return True

    @property
    def _row_height(self) -> float:
        return _ROW * self._style.font

    def _starts_or_ends_a_group(self, place: int) -> bool:
        """Whether the values of a text column lie just above this row, or from it on."""
        columns = self._columns
        nearby = columns[max(0, place - 2) : place + 2]
        return columns[place - 1] != columns[place] and len(set(nearby)) < len(nearby)


def _brief(name: str, width: float, font: float) -> str:
    """Cut at its end; but of “column=value”, the value tells the rows apart, and is cut last."""
    column, sign, value = " ".join(name.split()).partition("=")
    column = elided(column, max(width - measure(sign + value, font), width / 3), font)
    return elided(column + sign + value, width, font)
