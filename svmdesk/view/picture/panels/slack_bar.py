"""One bar for the four states of slack, over a key that counts the points in each."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmdesk.drawing.shapes.primitives import Box, Polygon, Shape, Text
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.summary import slack_suffix, state_counts
from svmdesk.view.painting.painter import measure, paint
from svmdesk.view.widgets.plain import escape_tool_tip
from svmdesk.view.widgets.theme import Theme

_BAR_HEIGHT, _GAP, _LEAST_WIDTH = 8, 2, 4  # pixels
_SWATCH = 8


class SlackBar(QWidget):
    """The key follows the order of the bar, whose parts also grow darker, or brighter, with ξ."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.counts: tuple[int, ...] = ()
        self._suffix = self._description = ""
        self.setAccessibleName("Points by their slack")
        self.setFixedHeight(_BAR_HEIGHT + 5 + 2 * self.fontMetrics().height())

    def show_machine(self, machine: Machine, threshold: float) -> None:
        states = state_counts(machine, threshold).items()
        description = "\n".join(f"{condition}:  {count}" for condition, count in states)
        if description != self._description:
            self._description, self.counts = description, machine.sides.counts
            self._suffix = slack_suffix(threshold)
            self.setAccessibleDescription(description)
            self.setToolTip(escape_tool_tip(description))
            self.update()

    def shapes(self) -> list[Shape]:
        style, line = self._theme.reduced_style, self.fontMetrics().height()
        palette, font = style.palette, float(self.fontInfo().pixelSize())
        fills = (palette.faint, 0.28), (palette.faint, 0.75), (palette.ink, 1), (palette.alarm, 1)
        ink = palette.ink if self.isEnabled() else self.palette().windowText().color().name()
        present = [(state, count) for state, count in enumerate(self.counts) if count]
        # Even one point in a million gets a part that can be seen.
        shared = self.width() + _GAP - len(present) * (_LEAST_WIDTH + _GAP)
        left, shapes = 0.0, list[Shape]()
        for place, (state, count) in enumerate(present):
            width = _LEAST_WIDTH + shared * count / sum(self.counts)
            x, y = place % 2 * self.width() / 2, _BAR_HEIGHT + 5 + (place // 2 + 0.5) * line
            text = f"{count:,} {_TITLES[state]}"
            if state == SlackState.MISCLASSIFIED and self._suffix:
                text = f"{count:,} with ξ > 1"  # the model's own errors are those at its threshold
            shapes += [
                Polygon(Box(left, 0, width, _BAR_HEIGHT).corners, *fills[state]),
                Polygon(Box(x, y - _SWATCH / 2, _SWATCH, _SWATCH).corners, *fills[state]),
                Text(x + _SWATCH + 5 + measure(text, font) / 2, y, text, ink, font),
            ]
            left += width + _GAP
        return shapes

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint(painter, self.shapes())


_TITLES = "without slack", "in the margin", "on the boundary", "misclassified"
