"""Paints the ROC curve, the threshold or the grid beside the picture. A click uses its model."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.companions.sketch import Sketch
from svmdesk.drawing.shapes.primitives import Box
from svmdesk.view.painting.painter import paint
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.beside_results import BesideResults
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_Key = Qt.Key
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
_PADDING = 4


class ChartCompanion(QWidget):
    export_wanted = Signal()

    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self.source = BesideResults(workspace, evaluator)
        self._gesture: object = None
        self._key_gesture = object()
        self.setAccessibleName("Chart beside the picture")
        self.setAccessibleDescription("The arrow keys move the threshold, or the grid's model.")
        self.setMinimumSize(260, 160)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (self.source.changed, theme.changed):
            signal.connect(self.update)

    def sketch(self) -> Sketch:
        workspace, style = self._workspace, self._theme.reduced_style
        box = Box(_PADDING, _PADDING, self.width() - 2 * _PADDING, self.height() - _PADDING)
        results = self.source.results
        return companion_sketch(workspace.figure, workspace.view, box, style, results=results)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.style.palette.paper))
            paint(painter, self.sketch().shapes, screen=True)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Export this view…").triggered.connect(self.export_wanted)
        menu.popup(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.source.start()
            self._gesture = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None and (axes := self.sketch().axes) is not None:
            box, x, y = axes.box, event.position().x(), event.position().y()
            if box.left < x < box.right and box.top < y < box.bottom:
                across, up = axes.coordinates(np.array([x, y])).tolist()
                self.source.pick(across, up, self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (_Key.Key_Return, _Key.Key_Enter):
            self.source.start()
        elif event.key() in _ARROWS and not self._workspace.view.answer_hidden:
            if not event.isAutoRepeat():  # a held key is one undo step
                self._key_gesture = object()
            self.source.nudge(*_ARROWS[_Key(event.key())], self._key_gesture)
        else:
            event.ignore()
