"""The weights as a sorted bar chart, each times its feature's spread so that they compare."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmdesk.drawing.legend import shortened
from svmdesk.drawing.shapes import Box, Polygon, Shape, Text
from svmdesk.model.learning.machine import Machine
from svmdesk.phrasing.notation import number
from svmdesk.view.painting.painter import measure, paint
from svmdesk.view.theme import Theme

MOST_BARS = 15


class WeightsChart(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.bars: list[tuple[str, float]] = []
        self.setAccessibleName("Weights times the features' spreads")

    def show_fit(self, machine: Machine) -> None:
        data = machine.points
        self.bars = [
            (data.features[j], machine.w[j] * data.spreads[j])
            for j in machine.by_influence[:MOST_BARS]
        ]
        self.setAccessibleDescription(", ".join(f"{name} {number(v, 3)}" for name, v in self.bars))
        self.setFixedHeight(round(len(self.bars) * 1.5 * self._theme.style.font))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        style, values = self._theme.style, [0, *(value for _, value in self.bars)]
        font, ink = style.font * 0.92, style.palette.ink
        left, right = self.width() * 0.44, self.width() - 4.6 * font
        room, span = right - left, max(values) - min(values) or 1
        zero, shapes = left - min(values) / span * room, list[Shape]()
        for place, (name, value) in enumerate(self.bars):
            y, name, size = (
                (place + 0.5) * 1.5 * style.font,
                shortened(name, left, style),
                number(value, 2),
            )
            bar = Box(zero, y - font / 2, value / span * room, font)
            shapes += [
                Text(measure(name, font) / 2, y, name, ink, font),
                Polygon(bar.corners, style.class_colour(value)),
                Text(self.width() - measure(size, font) / 2, y, size, ink, font),
            ]
        with QPainter(self) as painter:
            paint(painter, shapes)
