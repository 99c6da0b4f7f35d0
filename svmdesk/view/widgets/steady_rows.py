"""Rows of wrapping labels whose texts change many times a second."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QWidget

_GUTTER = 6  # pixels, after the titles
_SLIP = 3
_Interaction = Qt.TextInteractionFlag
_RELAYOUT = (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show)


class _Height(NamedTuple):
    text: str
    lines: int | None  # None if any of them wraps
    pixels: int


class SteadyRows(QWidget):
    """Each row is a label, with or without a title before it.

    In a layout of Qt's, each new text has every layout up to the window's measured again. Here
    only that label is measured, and the window hears of it only if the height changes.

    A label that can be selected is three times slower to paint, so only the pointer makes it one.
    """

    def __init__(self, spacing: int) -> None:
        super().__init__()
        self._spacing = spacing
        self._rows: list[tuple[QLabel | None, QLabel]] = []
        self._heights: dict[QLabel, _Height] = {}
        self._frame: tuple[int, str] | None = None  # the width and the font that those are for
        self._indent = 0
        self._is_selectable = False
        self._arranged: list[int] = []

    def show_rows(self, rows: list[tuple[QLabel | None, QLabel]]) -> None:
        """It takes the labels over, and lets go of those it had."""
        for old in self.findChildren(QLabel):
            old.setParent(None)
        self._rows, self._frame = rows, None
        for part in (part for row in rows for part in row if part is not None):
            part.setParent(self)
            part.show()
        self._allow_selecting(self.underMouse())
        self._arrange()

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Enter:
            self._allow_selecting(True)
        elif kind in _RELAYOUT:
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
        frame = self.width(), self.font().key()
        if frame != self._frame:
            self._frame, self._heights, self._arranged = frame, {}, []
            widths = [title.sizeHint().width() + _GUTTER for title, _ in self._rows if title]
            self._indent = max(widths, default=0)
        width = max(1, self.width() - self._indent)
        heights = [self._height_of(value, width) for _, value in self._rows]
        if heights == self._arranged:
            return
        self._arranged, top = heights, 0
        for (title, value), height in zip(self._rows, heights, strict=True):
            if title is not None:
                title.setGeometry(0, top, self._indent, title.sizeHint().height())
            value.setGeometry(self._indent, top, width, height)
            top += height + self._spacing if height else 0
        self.setFixedHeight(max(0, top - self._spacing))

    def _height_of(self, value: QLabel, width: int) -> int:
        """Measuring is slow, and where nothing wraps only the count of lines matters."""
        text, known = value.text(), self._heights.get(value)
        if not text:
            return 0
        if known is not None and known.text == text:
            return known.pixels
        lines, metrics = text.split("\n"), value.fontMetrics()
        fits = all(metrics.horizontalAdvance(line) < width - _SLIP for line in lines)
        if fits and known is not None and known.lines == len(lines):
            pixels = known.pixels
        else:
            pixels = value.heightForWidth(width)
        self._heights[value] = _Height(text, len(lines) if fits else None, pixels)
        return pixels
