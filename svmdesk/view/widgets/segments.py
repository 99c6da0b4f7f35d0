"""A row of buttons of which one is always chosen."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QPushButton, QWidget

from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import fill

_CHOSEN = (
    "QPushButton:checked { background: palette(highlight); color: palette(highlighted-text);"
    " border: 1px solid palette(highlight); border-radius: 2px; padding: 3px }"
)


class Segments(QWidget):
    chosen = Signal(int)  # only by the user

    def __init__(self, titles: Sequence[str], theme: Theme) -> None:
        super().__init__()
        self.buttons = [QPushButton(title) for title in titles]
        self._group = QButtonGroup(self)
        for place, button in enumerate(self.buttons):
            button.setCheckable(True)
            self._group.addButton(button, place)
            button.setStyleSheet(_CHOSEN)
            # A style sheet keeps the colours that it was set with.
            theme.changed.connect(partial(button.setStyleSheet, _CHOSEN))
        self._group.idToggled.connect(self._announce)
        layout = fill(QHBoxLayout(self), *self.buttons)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)

    def show_chosen(self, place: int) -> None:
        self._group.blockSignals(True)
        self.buttons[place].setChecked(True)
        self._group.blockSignals(False)

    def _announce(self, place: int, is_on: bool) -> None:
        if is_on:
            self.chosen.emit(place)
