"""Rows of wrapping labels whose texts change many times a second."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QLabel, QWidget

_GUTTER = 6  # pixels, after the titles
_SLIP = 3
_RELAYOUT = (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show)


class SteadyRows(QWidget):
    """Each row is a label, with or without a title before it.

    In a layout of Qt's, each new text has every layout up to the window's measured again. Here
    only that label is measured, and the window hears of it only if the height changes.
    """

    def __init__(self, spacing: int) -> None:
        super().__init__()
        self._spacing = spacing
        self._rows: list[tuple[QLabel | None, QLabel]] = []
        self._heights: dict[QLabel, tuple[str | int, int]] = {}  # each with what it is for
        self._frame: tuple[int, str] | None = None  # the width and the font that those are for
        self._indent = 0
        self._arranged: list[int] = []

    def show_rows(self, rows: list[tuple[QLabel | None, QLabel]]) -> None:
        """It takes the labels over, and lets go of those it had."""
        for old in self.findChildren(QLabel):
            old.setParent(None)
        self._rows, self._frame = rows, None
        for part in (part for row in rows for part in row if part is not None):
            part.setParent(self)
            part.show()
        self._arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() in _RELAYOUT:
            self._arrange()
        return super().event(event)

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
        text = value.text()
        lines, metrics = text.split("\n"), value.fontMetrics()
        fits = all(metrics.horizontalAdvance(line) < width - _SLIP for line in lines)
        shape, known = len(lines) if fits and text else text, self._heights.get(value)
        if known is None or known[0] != shape:
            known = self._heights[value] = shape, value.heightForWidth(width) if text else 0
        return known[1]
