"""A positive number, set by a slider on a logarithmic scale or typed in the box beside it."""

import math
import time
from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.model.errors import InputError
from svmdesk.view.widgets.flat import FlatSlider
from svmdesk.view.widgets.plain import (
    ALARM,
    FAINT,
    fill_layout,
    label,
    line_edit,
    mark_entered,
    row,
    show_text,
)

_STEPS_PER_DECADE = 20
# a longer pause between key presses or wheel steps starts a new undo step
_UNDO_PAUSE_SECONDS = 1.0


class LogSlider(QWidget):
    """A slider with a text box. `parse` converts the typed text, or raises InputError.

    With `starts_at_zero`, the slider's left end stands for 0.
    """

    # The value, and a token shared by the changes that form one undo step (None for a typed value).
    chosen = Signal(object, object)

    def __init__(
        self,
        name: str,
        hint: str,
        parse: Callable[[str], float | None],
        *,
        starts_at_zero: bool = False,
    ) -> None:
        super().__init__()
        self._parse, self._starts_at_zero = parse, starts_at_zero
        self._undo_token, self._moved_at = object(), 0.0
        self.slider = FlatSlider(Qt.Orientation.Horizontal)
        self.slider.set_zoom(1.0)
        self.setAutoFillBackground(True)  # so that nothing behind it is repainted with it
        self.slider.setAccessibleName(f"{name}, on a logarithmic scale")
        self.slider.setSingleStep(_STEPS_PER_DECADE // 10)
        self.slider.setPageStep(_STEPS_PER_DECADE)
        self.slider.valueChanged.connect(self._slider_moved)
        self.slider.sliderPressed.connect(self._start_undo_step)
        self.slider.sliderReleased.connect(self._start_undo_step)
        self.box = line_edit(name)
        self.box.setMaximumWidth(76)
        self.box.editingFinished.connect(self._text_entered)
        self.problem = label(role=ALARM, name=f"Problem with {name}")
        self._text = ""
        title, self.caption = label(name, bold=True), label(hint, FAINT)
        title.setMinimumWidth(title.fontMetrics().horizontalAdvance("W"))
        self.caption.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._row = line = row(title, self.slider, self.box)
        line.setSpacing(6)
        self.caption.setContentsMargins(title.minimumWidth(), 0, self.box.maximumWidth(), 0)
        layout = fill_layout(QVBoxLayout(self), line, self.caption, self.problem)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)

    def show_value(self, value: float, text: str, ends: Iterable[float]) -> None:
        """Show a value without emitting `chosen`. The slider's range covers it and all `ends`."""
        self._text = text.replace("−", "-")
        if not (self.box.hasFocus() and self.box.isModified()):
            self._show_text()
        if self.slider.isSliderDown():
            return
        spanned = [end for end in (*ends, value) if end]
        lowest = _slider_position(min(spanned)) - self._starts_at_zero
        self.slider.blockSignals(True)
        self.slider.setRange(lowest, _slider_position(max(spanned)))
        self.slider.setValue(_slider_position(value) if value else lowest)
        self.slider.blockSignals(False)

    def add_button(self, button: QWidget) -> None:
        """Put a button at the end of the slider's row."""
        self._row.addWidget(button)

    def _show_text(self) -> None:
        if self.box.text() == self._text and not self.box.isModified() and self.problem.isHidden():
            return
        self.box.setText(self._text)
        if self.box.fontMetrics().horizontalAdvance(self._text) > self.box.width():
            self.box.setCursorPosition(0)  # otherwise only the last digits would show
        show_text(self.problem, "")

    def _start_undo_step(self) -> None:
        self._undo_token = object()

    def _slider_moved(self, position: int) -> None:
        if (
            not self.slider.isSliderDown()
            and time.monotonic() - self._moved_at > _UNDO_PAUSE_SECONDS
        ):
            self._start_undo_step()
        self._moved_at = time.monotonic()
        value = float(f"{10 ** (position / _STEPS_PER_DECADE):.2g}")
        is_zero = self._starts_at_zero and position == self.slider.minimum()
        self.chosen.emit(0.0 if is_zero else value, self._undo_token)

    def _text_entered(self) -> None:
        if not self.box.isModified():
            return
        try:
            value = self._parse(self.box.text())
        except InputError as error:
            show_text(self.problem, str(error))
            return
        mark_entered(self.box)
        self.chosen.emit(value, None)
        self._show_text()


def _slider_position(value: float) -> int:
    return round(_STEPS_PER_DECADE * math.log10(value))
