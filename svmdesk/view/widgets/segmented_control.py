"""A segmented control: a row of buttons of which exactly one is checked."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QPushButton, QSizePolicy, QWidget

from svmdesk.view.widgets.plain import fill_layout
from svmdesk.view.widgets.theme import Theme

_CHECKED_STYLE = (
    "QPushButton:checked { background: palette(highlight); color: palette(highlighted-text);"
    " border: 1px solid palette(highlight); border-radius: 2px; padding: 3px }"
)
_PROMINENT_STYLE = (
    "QPushButton:enabled { background: palette(highlight); color: palette(highlighted-text);"
    " border: 1px solid palette(highlight); border-radius: 3px; padding: 4px 14px }"
    " QPushButton:enabled:focus, QPushButton:enabled:pressed { border-color: palette(text) }"
)


def make_prominent(button: QPushButton, theme: Theme) -> None:
    """Give a page's main button the colour of a chosen segment."""
    _keep_styled(button, _PROMINENT_STYLE, theme)


def _keep_styled(button: QPushButton, style: str, theme: Theme) -> None:
    button.setStyleSheet(style)
    # A style sheet resolves palette colours when it is set, so set it again.
    theme.changed.connect(partial(button.setStyleSheet, style))


class _Segment(QPushButton):
    """A button that may shrink to its text, where the style would keep it 80 pixels wide."""

    def minimumSizeHint(self) -> QSize:
        metrics, usual = self.fontMetrics(), super().minimumSizeHint()
        width = metrics.horizontalAdvance(self.text()) + metrics.height()
        return QSize(min(width, usual.width()), usual.height())


class SegmentedControl(QWidget):
    chosen = Signal(int)  # the button's index; not emitted by `show_chosen`

    def __init__(self, titles: Sequence[str], theme: Theme) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = [_Segment(title) for title in titles]
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            self._group.addButton(button, index)
            _keep_styled(button, _CHECKED_STYLE, theme)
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
