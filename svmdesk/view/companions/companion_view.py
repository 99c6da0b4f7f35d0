"""Paints the chosen view, and shares its selection with the canvas."""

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
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from svmdesk.data.document import ViewState
from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.companions.sketch import Sketch
from svmdesk.drawing.companions.solid import HIGHEST_PITCH, LOWEST_PITCH
from svmdesk.drawing.shapes import Box, Polygon, Shape, outline
from svmdesk.model.arrays import Floats, Indices
from svmdesk.view.canvas.gestures import REACH
from svmdesk.view.canvas.overlay import describe_point
from svmdesk.view.painting.painter import paint
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import tip
from svmdesk.workspace.workspace import Workspace

_Key = Qt.Key
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}
_EXTENDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_CLICK_WOBBLE = 4  # pixels
_DEGREES_PER_PIXEL = 0.45
_DEGREES_PER_KEY = 5.0
_PADDING = 4


class CompanionView(QWidget):
    """A click selects a point. A drag turns a lift of two features, and otherwise selects a box."""

    export_wanted = Signal()

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self._sketch: tuple[object, Indices, Sketch] | None = None
        self._start: Floats | None = None  # of the press
        self._end: Floats | None = None  # once it has become a drag
        self._kept = workspace.selected_points
        self._turn_at_press: tuple[float, float] | None = None  # None where a drag selects
        self.setAccessibleName("View beside the picture")
        self.setMinimumSize(260, 160)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for signal in (
            workspace.figure_changed,
            workspace.marks_changed,
            workspace.view_changed,
            theme.changed,
        ):
            signal.connect(self.update)

    @property
    def can_turn(self) -> bool:
        workspace = self._workspace
        return (
            workspace.view.beside == "lift" and len(workspace.figure.analysis.points.features) == 2
        )

    def sketch(self) -> Sketch:
        workspace, view = self._workspace, self._workspace.view
        style = self._theme.style.in_view(view)
        box = Box(_PADDING, _PADDING, self.width() - 2 * _PADDING, self.height() - _PADDING)
        key, rows = (workspace.figure, view.beside, view.turn, box, style), workspace.selected_rows
        if self._sketch is None or self._sketch[0] != key or self._sketch[1] is not rows:
            sketch = companion_sketch(workspace.figure, view, box, style, workspace.selected_points)
            self._sketch = key, rows, sketch
        return self._sketch[2]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.style.palette.paper))
            paint(painter, self.sketch().shapes + self._band(), screen=True)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Export this view…").triggered.connect(self.export_wanted)
        if self.can_turn:
            for title, turn in (("Look from above", (0.0, 90.0)), ("Turn back", ViewState().turn)):
                action = menu.addAction(title)
                action.triggered.connect(lambda _checked=False, turn=turn: self._turn_to(*turn))
        menu.popup(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        QToolTip.hideText()
        is_extending = bool(event.modifiers() & _EXTENDING)
        self._start, self._end = _pixel(event), None
        self._kept = self._workspace.selected_points if is_extending else np.empty(0, np.intp)
        self._turn_at_press = (
            self._workspace.view.turn if self.can_turn and not is_extending else None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = _pixel(event)
        if self._start is None:
            self._point_out(event)
            return
        if self._end is None and np.hypot(*(pixel - self._start)) <= _CLICK_WOBBLE:
            return
        self._end = pixel
        if self._turn_at_press is None:
            self._workspace.select(np.union1d(self._kept, self.sketch().within(self._start, pixel)))
        else:
            self._turn_by(self._turn_at_press, _DEGREES_PER_PIXEL * (pixel - self._start))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._start is not None and self._end is None:
            point = self._point_at(self._start)
            self._workspace.select(
                self._kept if point is None else np.setxor1d(self._kept, [point])
            )
        self._start = self._end = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.can_turn and event.key() in _ARROWS:
            step = _DEGREES_PER_KEY * np.array(_ARROWS[_Key(event.key())])
            self._turn_by(self._workspace.view.turn, step)
        else:
            event.ignore()

    def _point_at(self, pixel: Floats) -> int | None:
        return self.sketch().nearest(pixel, REACH * self._theme.style.zoom)

    def _point_out(self, event: QMouseEvent) -> None:
        point = self._point_at(_pixel(event))
        idle = Qt.CursorShape.OpenHandCursor if self.can_turn else Qt.CursorShape.ArrowCursor
        self.setCursor(idle if point is None else Qt.CursorShape.PointingHandCursor)
        if point is None:
            QToolTip.hideText()
        else:
            text = tip(describe_point(self._workspace.figure, point))
            QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def _turn_by(self, turn: tuple[float, float], step: Floats) -> None:
        """The near side of the box follows the hand."""
        self._turn_to(turn[0] - float(step[0]), turn[1] + float(step[1]))

    def _turn_to(self, round_by: float, pitch: float) -> None:
        pitch = min(max(pitch, LOWEST_PITCH), HIGHEST_PITCH)
        self._workspace.change_view(turn=(round_by % 360, pitch))

    def _band(self) -> list[Shape]:
        if self._start is None or self._end is None or self._turn_at_press is not None:
            return []
        style, corners = self._theme.style, Box(*self._start, *(self._end - self._start)).corners
        colour = style.palette.accent
        return [Polygon(corners, colour, 0.08), outline(corners, style.pen(colour))]


def _pixel(event: QMouseEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])
