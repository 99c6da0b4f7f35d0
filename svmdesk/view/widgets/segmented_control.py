"""A segmented control: a row of buttons of which exactly one is checked."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QPushButton, QSizePolicy, QWidget

from svmdesk.view.widgets.flat import inset, shows_focus
from svmdesk.view.widgets.plain import fill_layout

_SEGMENT_STYLE = """
QPushButton { background: palette(button); border: 1px solid palette(mid); padding: 3px 10px;
    outline: none; %s }
QPushButton:hover { background: palette(midlight) }
QPushButton:checked { background: palette(highlight); color: palette(highlighted-text);
    border-color: palette(highlight) }
QPushButton:checked:disabled { background: palette(mid); border-color: palette(mid) }
"""
_FIRST = "border-top-left-radius: 4px; border-bottom-left-radius: 4px;"
_LATER = "border-left-width: 0;"
_LAST = "border-top-right-radius: 4px; border-bottom-right-radius: 4px;"
_PROMINENT_STYLE = """
QPushButton { background: palette(button); border: 1px solid palette(mid); border-radius: 4px;
    padding: 4px 14px; outline: none }
QPushButton:enabled { background: palette(highlight); color: palette(highlighted-text);
    border-color: palette(highlight) }
QPushButton:enabled:focus, QPushButton:enabled:pressed { border: 2px solid palette(text);
    padding: 3px 13px }
"""


def make_prominent(button: QPushButton) -> None:
    """Give a page's main button the colour of a chosen segment."""
    button.setStyleSheet(_PROMINENT_STYLE)


class _Segment(QPushButton):
    """A button that may shrink to little more than its text."""

    def minimumSizeHint(self) -> QSize:
        metrics, usual = self.fontMetrics(), super().minimumSizeHint()
        width = metrics.horizontalAdvance(self.text()) + metrics.height()
        return QSize(min(width, usual.width()), usual.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if shows_focus(self):  # in the text's colour, as the usual ring would vanish in the fill
            palette = self.palette()
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                ink = palette.highlightedText() if self.isChecked() else palette.link()
                painter.setPen(QPen(ink, 1.5))
                painter.drawRoundedRect(inset(self, 2.5), 2, 2)


class SegmentedControl(QWidget):
    chosen = Signal(int)  # the button's index; not emitted by `show_chosen`

    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = [_Segment(title) for title in titles]
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            self._group.addButton(button, index)
            edges = (_LATER if index else _FIRST) + _LAST * (index == len(titles) - 1)
            button.setStyleSheet(_SEGMENT_STYLE % edges)
        self._group.idToggled.connect(self._emit_if_checked)
        layout = fill_layout(QHBoxLayout(self), *self.buttons)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)

    def show_chosen(self, index: int) -> None:
        self._group.blockSignals(True)
        self.buttons[index].setChecked(True)
        self._group.blockSignals(False)

    def _emit_if_checked(self, index: int, is_checked: bool) -> None:
        if is_checked:
            self.chosen.emit(index)
