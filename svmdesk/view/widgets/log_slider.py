"""A positive number, set by a slider on a logarithmic scale or typed in the box beside it."""

import math
import time
from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from svmdesk.model.errors import InputError
from svmdesk.view.widgets.plain import ALARM, FAINT, entry, fill, label, row, show_text

_STEPS_PER_DECADE = 20
_PAUSE = 1.0  # seconds without a key or the wheel that end one movement of the slider


class LogSlider(QWidget):
    """`parse` reads what is typed, or raises InputError."""

    chosen = Signal(object, object)  # the value, and the movement that it is part of, or None

    def __init__(self, name: str, hint: str, parse: Callable[[str], float | None]) -> None:
        super().__init__()
        self._parse = parse
        self._movement, self._moved_at = object(), 0.0
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(f"{name}, on a logarithmic scale")
        self.slider.setSingleStep(_STEPS_PER_DECADE // 10)
        self.slider.setPageStep(_STEPS_PER_DECADE)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderPressed.connect(self._end_movement)
        self.slider.sliderReleased.connect(self._end_movement)
        self.box = entry(name)
        self.box.setMaximumWidth(92)
        self.box.editingFinished.connect(self._typed)
        self.problem = label(role=ALARM, name=f"Problem with {name}")
        self._text = ""
        title, caption = label(name, bold=True), label(hint, FAINT)
        title.setMinimumWidth(title.fontMetrics().horizontalAdvance("W"))
        caption.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        layout = fill(QVBoxLayout(self), row(title, self.slider, self.box), caption, self.problem)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)

    def show_value(self, value: float, text: str, ends: Iterable[float]) -> None:
        """The slider spans the ends and the value."""
        self._text = text.replace("−", "-")
        if not (self.box.hasFocus() and self.box.isModified()):
            self._show_text()
        if self.slider.isSliderDown():
            return
        spanned = [end for end in (*ends, value) if end]
        lowest = _position(min(spanned))
        self.slider.blockSignals(True)
        self.slider.setRange(lowest, _position(max(spanned)))
        self.slider.setValue(_position(value) if value else lowest)
        self.slider.blockSignals(False)

    def _show_text(self) -> None:
        if self.box.text() == self._text and not self.box.isModified() and self.problem.isHidden():
            return
        self.box.setText(self._text)
        if self.box.fontMetrics().horizontalAdvance(self._text) > self.box.width():
            self.box.setCursorPosition(0)  # or only the last digits would show
        show_text(self.problem, "")

    def _end_movement(self) -> None:
        self._movement = object()

    def _slid(self, position: int) -> None:
        if not self.slider.isSliderDown() and time.monotonic() - self._moved_at > _PAUSE:
            self._end_movement()
        self._moved_at = time.monotonic()
        self.chosen.emit(float(f"{10 ** (position / _STEPS_PER_DECADE):.2g}"), self._movement)

    def _typed(self) -> None:
        if not self.box.isModified():
            return
        try:
            value = self._parse(self.box.text())
        except InputError as error:
            show_text(self.problem, str(error))
            return
        self.box.setModified(False)
        self.chosen.emit(value, None)
        self._show_text()


def _position(value: float) -> int:
    return round(_STEPS_PER_DECADE * math.log10(value))
