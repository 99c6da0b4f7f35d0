"""Rows of wrapping labels whose texts change many times a second."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QWidget

_GUTTER = 6  # pixels, after the titles
_WRAP_TOLERANCE = 3  # pixels; a line this close to the full width may wrap
_Interaction = Qt.TextInteractionFlag
_RELAYOUT_EVENTS = (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show)


class _MeasuredHeight(NamedTuple):
    text: str
    lines: int | None  # None if any line wraps
    pixels: int


class LabelRows(QWidget):
    """Rows of labels, each with an optional title, positioned without a QLayout.

    In a QLayout, each new text makes Qt measure every layout up to the window again. Here only the
    changed label is measured, and the window is laid out again only if the height changes.

    A selectable label is three times slower to paint, so the labels are selectable only while the
    pointer is over them.
    """

    def __init__(self, spacing: int) -> None:
        super().__init__()
        self._spacing = spacing
        self._rows: list[tuple[QLabel | None, QLabel]] = []
        self._heights: dict[QLabel, _MeasuredHeight] = {}
        self._heights_key: tuple[int, str] | None = None  # the width and font of the cached heights
        self._indent = 0
        self._is_selectable = False
        self._row_heights: list[int] = []

    def show_rows(self, rows: list[tuple[QLabel | None, QLabel]]) -> None:
        """Replace the rows with these (title, value) labels, and take ownership of them."""
        for old in self.findChildren(QLabel):
            old.setParent(None)
        self._rows, self._heights_key = rows, None
        for part in (part for row in rows for part in row if part is not None):
            part.setParent(self)
            part.setAutoFillBackground(True)  # so that nothing behind it is repainted with it
            part.show()
        self._allow_selecting(self.underMouse())
        self._arrange()

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Enter:
            self._allow_selecting(True)
        elif kind in _RELAYOUT_EVENTS:
            if self._is_selectable and not self.underMouse():
                self._allow_selecting(False)
            self._arrange()
        return super().event(event)

    def _allow_selecting(self, on: bool) -> None:
        self._is_selectable = on
        flags = _Interaction.TextSelectableByMouse if on else _Interaction.NoTextInteraction
        for _, value in self._rows:
            value.setTextInteractionFlags(flags)

    def _arrange(self) -> None:
        key = self.width(), self.font().key()
        if key != self._heights_key:
            self._heights_key, self._heights, self._row_heights = key, {}, []
            widths = [title.sizeHint().width() + _GUTTER for title, _ in self._rows if title]
            self._indent = max(widths, default=0)
        width = max(1, self.width() - self._indent)
        heights = [self._height_of(value, width) for _, value in self._rows]
        if heights == self._row_heights:
            return
        self._row_heights, top = heights, 0
        for (title, value), height in zip(self._rows, heights, strict=True):
            if title is not None:
                title.setGeometry(0, top, self._indent, title.sizeHint().height())
            value.setGeometry(self._indent, top, width, height)
            top += height + self._spacing if height else 0
        self.setFixedHeight(max(0, top - self._spacing))

    def _height_of(self, value: QLabel, width: int) -> int:
        """The label's height. Measuring is slow, so reuse it for as many unwrapped lines."""
        text, cached = value.text(), self._heights.get(value)
        if not text:
            return 0
        if cached is not None and cached.text == text:
            return cached.pixels
        lines, metrics = text.split("\n"), value.fontMetrics()
        fits = all(metrics.horizontalAdvance(line) < width - _WRAP_TOLERANCE for line in lines)
        if fits and cached is not None and cached.lines == len(lines):
            pixels = cached.pixels
        else:
            pixels = value.heightForWidth(width)
        self._heights[value] = _MeasuredHeight(text, len(lines) if fits else None, pixels)
        return pixels
