"""A bar chart of the weights, each multiplied by its feature's spread to make them comparable."""

import math

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QVBoxLayout, QWidget

from svmdesk.drawing.shapes.primitives import Box, Polygon, Shape, Text
from svmdesk.drawing.shapes.style import Style
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.phrasing.notation import number
from svmdesk.view.painting.painter import elided, measure, paint
from svmdesk.view.widgets.plain import FAINT, escape_tool_tip, fill_layout, label
from svmdesk.view.widgets.show_all import ShowAll
from svmdesk.view.widgets.theme import Theme

_MOST_BARS = 300
_FEW_BARS = 8
_ROW_HEIGHT = 1.5  # in multiples of the font size
_VALUE_WIDTH = 4.4  # in multiples of the font size
_MOST_NAME_SHARE = 0.55  # of the width
_BAR_OPACITY = 0.7


class WeightsChart(QWidget):
    """Columns are sorted by their largest weight, and a text column's values stay together."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._style = theme.style
        self.bars: list[tuple[str, float]] = []
        self._columns: list[int] = []
        self._extent = 0.0, 0.0
        self._has_signs = True
        self._shown: list[int] = []  # indices of bars
        self.setAccessibleName("Weights times the features' spreads")

    def show_machines(self, machines: list[LinearMachine], style: Style) -> None:
        """Show one machine's weights, or the mean absolute weights of several.

        A weight's sign has a meaning only within one pair of classes.
        """
        first, self._has_signs = machines[0], len(machines) == 1
        data, sources = first.points if self._has_signs else first.all_points, first.encoder.sources
        weights = first.w if self._has_signs else np.mean([abs(m.w) for m in machines], axis=0)
        values = weights * data.spreads
        strongest = np.zeros(sources[-1] + 1)
        np.maximum.at(strongest, sources, np.abs(values))
        shown = np.sort(np.argsort(-np.abs(values), kind="stable")[:_MOST_BARS])
        keys = -values[shown], sources[shown], -strongest[sources[shown]]
        order = shown[np.lexsort(keys)].tolist()
        names = data.features
        if first.encoder.is_word.all():  # both classes' words are then among the first
            order, names = sorted(order, key=lambda j: -abs(values[j])), first.encoder.term_names
        self.bars = [(names[j], values[j]) for j in order]
        self._columns, self._style = sources[order].tolist(), style
        self._extent = min(0.0, values.min()), max(0.0, values.max())

    def show_largest(self, count: int) -> None:
        by_size = sorted(range(len(self.bars)), key=lambda index: -abs(self.bars[index][1]))
        self._shown = sorted(by_size[:count])
        described = (f"{name} {number(value, 3)}" for name, value in self._shown_bars)
        self.setAccessibleDescription(", ".join(described))
        self.setFixedHeight(round(count * self._row_height))
        self.update()

    def shapes(self, top: float = 0, bottom: float = math.inf) -> list[Shape]:
        """The rows between two heights."""
        style, width = self._style, self.width()
        font, ink, row_height = style.font, style.palette.ink, self._row_height
        longest = max((measure(name, font) for name, _ in self._shown_bars), default=0)
        name_width = min(longest + 1, _MOST_NAME_SHARE * width)
        left = name_width + font / 2
        bar_width, (low, high) = width - left - _VALUE_WIDTH * font, self._extent
        span, shapes = (high - low) or 1, list[Shape]()
        zero = left - low / span * bar_width
        for index, (name, value) in enumerate(self._shown_bars):
            if not top - row_height <= index * row_height <= bottom:
                continue
            y, value_text = (index + 0.5) * row_height, number(value, 2)
            name = _elided_name(name, name_width, font)
            bar = Box(zero, y - font / 2 + 0.5, value / span * bar_width, font)
            colour = style.class_colour(int(value > 0)) if self._has_signs else style.palette.faint
            if index and self._starts_or_ends_a_group(index):
                divider = Box(0, index * row_height, width, 1)
                shapes.append(Polygon(divider.corners, style.palette.faint, 0.3))
            shapes += [
                Polygon(bar.corners, colour, _BAR_OPACITY),
                Text(measure(name, font) / 2, y, name, ink, font),
                Text(width - measure(value_text, font) / 2, y, value_text, ink, font),
            ]
        return shapes

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint(painter, self.shapes(event.rect().top(), event.rect().bottom()))

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        index = int(event.pos().y() / self._row_height)
        for name, value in self._shown_bars[index : index + 1]:
            QToolTip.showText(
                event.globalPos(), escape_tool_tip(f"{name}\n{number(value, 6)}"), self
            )
        return True

    @property
    def _shown_bars(self) -> list[tuple[str, float]]:
        return [self.bars[index] for index in self._shown]

    @property
    def _row_height(self) -> float:
        return _ROW_HEIGHT * self._style.font

    def _starts_or_ends_a_group(self, index: int) -> bool:
        """Whether a text column's group of bars begins at this row, or ends just above it."""
        columns, shown = self._columns, self._shown
        nearby = [columns[bar] for bar in shown[max(0, index - 2) : index + 2]]
        is_new_column = columns[shown[index - 1]] != columns[shown[index]]
        return is_new_column and len(set(nearby)) < len(nearby)


class Weights(QWidget):
    """The chart under its title. It starts with its few largest bars."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.title, self.chart = label(role=FAINT), WeightsChart(theme)
        self.show_all = ShowAll(_FEW_BARS, self._show_rows)
        self._feature_count = 0
        layout = fill_layout(QVBoxLayout(self), self.title, self.chart, self.show_all)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)

    def show_machines(self, machines: list[LinearMachine], style: Style) -> None:
        several = "|Weight| × spread, averaged over pairs"
        self.title.setText(several if machines[1:] else "Weight × spread")
        self.chart.show_machines(machines, style)
        self._feature_count = len(machines[0].w)
        self._show_rows()

    def _show_rows(self) -> None:
        count = len(self.chart.bars)
        is_whole = count == self._feature_count
        self.chart.show_largest(self.show_all.rows_to_show(count, is_whole=is_whole))


def _elided_name(name: str, width: float, font: float) -> str:
    """Shorten a name to `width`.

    In “column=value” the column is cut first, as the value differs.
    """
    column, sign, value = " ".join(name.split()).partition("=")
    column = elided(column, max(width - measure(sign + value, font), width / 3), font)
    return elided(column + sign + value, width, font)
