"""A widget that paints one chart, reports the mouse in chart coordinates, and exports it."""

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from svmdesk.drawing.charts.frame import Chart, Drawn
from svmdesk.drawing.picture.page import Page
from svmdesk.drawing.shapes.primitives import Box
from svmdesk.drawing.shapes.style import LIGHT, Style
from svmdesk.model.errors import InputError
from svmdesk.view.painting.painter import measure, paint
from svmdesk.view.shell import dialogs
from svmdesk.view.widgets.flat import paint_focus_ring
from svmdesk.view.widgets.theme import Theme

_LEAST_PAGE = 480, 320
_GREYED = 0.4
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class ChartView(QWidget):
    picked = Signal(float, float, object)  # x, y, and a token that is the same within one drag
    pointed = Signal(object)  # the chart coordinates under the mouse, or None
    stepped = Signal(int, int)  # by an arrow key: to the right, and down

    def __init__(
        self, name: str, theme: Theme, *, is_clickable: bool = False, takes_arrows: bool = False
    ) -> None:
        """`name` is for screen readers, and for the exported file."""
        super().__init__()
        self.chart: Chart | None = None
        self.wanted_height = -1  # for a chart that should not just fill what is left
        self._theme = theme
        self._gesture: object = None
        self.setAccessibleName(name)
        self.setMinimumSize(180, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        if is_clickable:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        if takes_arrows:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        theme.changed.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(-1, self.wanted_height)

    def show_chart(self, chart: Chart | None) -> None:
        self.chart = chart
        self.update()

    def drawn(self) -> Drawn | None:
        box = Box(0, 0, self.width(), self.height())
        return None if self.chart is None else self.chart(box, self._theme.reduced_style)

    def export(self) -> None:
        """Save the chart on a white background, with the proportions that it has on screen."""
        from svmdesk.view.painting.pages import write_page  # the window starts sooner without it

        chart, stem = self.chart, self.accessibleName().lower().replace(" ", "-")
        path = dialogs.file_to_save(self, "Export the chart", stem, (".png", ".svg", ".pdf"))
        if path is None or chart is None:
            return
        width, height = max(self.width(), _LEAST_PAGE[0]), max(self.height(), _LEAST_PAGE[1])
        shapes = chart(Box(0, 0, width, height), Style(LIGHT, measure)).shapes
        try:
            write_page(path, Page(width, height, shapes))
        except InputError as error:
            dialogs.show_message(self, str(error))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.style.palette.paper))
            if (drawn := self.drawn()) is not None:
                painter.setOpacity(1 if self.isEnabled() else _GREYED)
                paint(painter, drawn.shapes, screen=True)
            paint_focus_ring(painter, self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(event.key()):
            self.stepped.emit(*step)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.chart is not None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Export this chart…").triggered.connect(self.export)
            menu.popup(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (values := self._values_at(event)):
            self._gesture = object()
            self.picked.emit(*values, self._gesture)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        values = self._values_at(event)
        self.pointed.emit(values)
        if values and self._gesture is not None:
            self.picked.emit(*values, self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _values_at(self, event: QMouseEvent) -> tuple[float, float] | None:
        """The mouse position in chart coordinates, or None outside the axes."""
        if (drawn := self.drawn()) is None:
            return None
        box, x, y = drawn.viewport.box, event.position().x(), event.position().y()
        if not (box.left < x < box.right and box.top < y < box.bottom):
            return None
        across, up = drawn.viewport.coordinates(np.array([x, y])).tolist()
        return across, up
