"""One bar for the four states of slack, over a key that counts the points in each."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QWidget

from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.summary import state_counts
from svmdesk.view.widgets.plain import ALARM, FAINT, escape_tool_tip

_BAR_HEIGHT, _GAP, _LEAST_WIDTH = 8, 2, 4  # pixels
_SWATCH, _SPACE = 8, 5  # pixels
_TITLES = "without slack", "in the margin", "on the boundary"
_FILLS = QPalette.ColorRole.Mid, FAINT, QPalette.ColorRole.WindowText, ALARM


class SlackBar(QWidget):
    """The key follows the order of the bar, whose parts also grow darker, or brighter, with ξ."""

    def __init__(self) -> None:
        super().__init__()
        self._counts: tuple[int, ...] = ()
        self._description, self._has_threshold = "", False
        self.setAutoFillBackground(True)
        self.setAccessibleName("Points by their slack")
        self.setFixedHeight(_BAR_HEIGHT + _SPACE + 2 * self.fontMetrics().height())

    def show_machine(self, machine: Machine, threshold: float) -> None:
        states = state_counts(machine, threshold).items()
        description = "\n".join(f"{condition}:  {count}" for condition, count in states)
        if description != self._description:
            self._description, self._counts = description, machine.sides.counts
            self._has_threshold = bool(threshold)
            self.setAccessibleDescription(description)
            self.setToolTip(escape_tool_tip(description))
            self.update()

    def parts(self) -> list[tuple[SlackState, float, str]]:
        """Each state that occurs, with its width in the bar and its text in the key."""
        present = [(state, n) for state, n in zip(SlackState, self._counts, strict=False) if n]
        # Even one point in a million gets a part that can be seen.
        shared = self.width() + _GAP - len(present) * (_LEAST_WIDTH + _GAP)
        # With a moved threshold, the model's errors are other points than those with ξ > 1.
        titles = (*_TITLES, "with ξ > 1" if self._has_threshold else "misclassified")
        return [
            (state, _LEAST_WIDTH + shared * n / sum(self._counts), f"{n:,} {titles[state]}")
            for state, n in present
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, line, left = self.palette(), self.fontMetrics().height(), 0.0
        with QPainter(self) as painter:
            for place, (state, width, text) in enumerate(self.parts()):
                x, y = place % 2 * self.width() // 2, _BAR_HEIGHT + _SPACE + place // 2 * line
                fill = palette.color(_FILLS[state])
                painter.fillRect(QRectF(left, 0, width, _BAR_HEIGHT), fill)
                painter.fillRect(x, y + (line - _SWATCH) // 2, _SWATCH, _SWATCH, fill)
                painter.drawText(x + _SWATCH + _SPACE, y + self.fontMetrics().ascent(), text)
                left += width + _GAP
