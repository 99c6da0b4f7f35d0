"""Paints the Dual, Loss or Lift view, which shares its selection with the canvas."""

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

from svmdesk.data.view_state import ViewState
from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.companions.lift_3d import HIGHEST_PITCH, LOWEST_PITCH
from svmdesk.drawing.companions.sketch import Sketch
from svmdesk.drawing.picture.overlay import describe_point
from svmdesk.drawing.shapes.primitives import Box, Polygon, Shape, outline
from svmdesk.model.arrays import Floats, Indices
from svmdesk.view.painting.painter import paint
from svmdesk.view.picture.canvas.gestures import HIT_RADIUS
from svmdesk.view.widgets.plain import escape_tool_tip
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace

_Key = Qt.Key
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}
_EXTEND_MODIFIERS = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_DRAG_THRESHOLD = 4  # pixels
_DEGREES_PER_PIXEL = 0.45
_DEGREES_PER_KEY = 5.0
_PADDING = 4


class CompanionView(QWidget):
    """A click selects a point. A drag rotates a 3D lift, and otherwise selects a rectangle."""

    export_wanted = Signal()

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self._sketch_cache: tuple[object, Indices, Sketch] | None = None
        self._press_pixel: Floats | None = None
        self._drag_pixel: Floats | None = None  # None until the press becomes a drag
        self._prior_selection = workspace.selected_points
        self._angles_at_press: tuple[float, float] | None = None  # None if the drag selects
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
    def can_rotate(self) -> bool:
        """Whether the view is a lift of two features, which is 3D and can be rotated."""
        workspace = self._workspace
        return (
            workspace.view.beside == "lift" and len(workspace.figure.analysis.points.features) == 2
        )

    def sketch(self) -> Sketch:
        """The view's shapes, cached until the figure, view, size, style or selection changes."""
        workspace, view = self._workspace, self._workspace.view
        style = self._theme.style.in_view(view)
        box = Box(_PADDING, _PADDING, self.width() - 2 * _PADDING, self.height() - _PADDING)
        key, rows = (workspace.figure, view.beside, view.turn, box, style), workspace.selected_rows
        if (
            self._sketch_cache is None
            or self._sketch_cache[0] != key
            or self._sketch_cache[1] is not rows
        ):
            sketch = companion_sketch(workspace.figure, view, box, style, workspace.selected_points)
            self._sketch_cache = key, rows, sketch
        return self._sketch_cache[2]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.style.palette.paper))
            paint(painter, self.sketch().shapes + self._rubber_band(), screen=True)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Export this view…").triggered.connect(self.export_wanted)
        if self.can_rotate:
            for title, angles in (
                ("Look from above", (0.0, 90.0)),
                ("Turn back", ViewState().turn),
            ):
                action = menu.addAction(title)
                action.triggered.connect(
                    lambda _checked=False, angles=angles: self._rotate_to(*angles)
                )
        menu.popup(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        QToolTip.hideText()
        is_extending = bool(event.modifiers() & _EXTEND_MODIFIERS)
        self._press_pixel, self._drag_pixel = _pixel(event), None
        self._prior_selection = (
            self._workspace.selected_points if is_extending else np.empty(0, np.intp)
        )
        self._angles_at_press = (
            self._workspace.view.turn if self.can_rotate and not is_extending else None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = _pixel(event)
        if self._press_pixel is None:
            self._hover(event)
            return
        if self._drag_pixel is None and np.hypot(*(pixel - self._press_pixel)) <= _DRAG_THRESHOLD:
            return
        self._drag_pixel = pixel
        if self._angles_at_press is None:
            self._workspace.select(
                np.union1d(self._prior_selection, self.sketch().within(self._press_pixel, pixel))
            )
        else:
            self._rotate_by(self._angles_at_press, _DEGREES_PER_PIXEL * (pixel - self._press_pixel))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press_pixel is not None and self._drag_pixel is None:
            point = self._point_at(self._press_pixel)
            self._workspace.select(
                self._prior_selection
                if point is None
                else np.setxor1d(self._prior_selection, [point])
            )
        self._press_pixel = self._drag_pixel = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.can_rotate and event.key() in _ARROWS:
            step = _DEGREES_PER_KEY * np.array(_ARROWS[_Key(event.key())])
            self._rotate_by(self._workspace.view.turn, step)
        else:
            event.ignore()

    def _point_at(self, pixel: Floats) -> int | None:
        return self.sketch().nearest(pixel, HIT_RADIUS * self._theme.style.zoom)

    def _hover(self, event: QMouseEvent) -> None:
        point = self._point_at(_pixel(event))
        default_cursor = (
            Qt.CursorShape.OpenHandCursor if self.can_rotate else Qt.CursorShape.ArrowCursor
        )
        self.setCursor(default_cursor if point is None else Qt.CursorShape.PointingHandCursor)
        if point is None:
            QToolTip.hideText()
        else:
            text = escape_tool_tip(describe_point(self._workspace.figure, point))
            QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def _rotate_by(self, angles: tuple[float, float], step: Floats) -> None:
        """Rotate from `angles` by `step` degrees, so that the near side follows the pointer."""
        self._rotate_to(angles[0] - float(step[0]), angles[1] + float(step[1]))

    def _rotate_to(self, yaw: float, pitch: float) -> None:
        pitch = min(max(pitch, LOWEST_PITCH), HIGHEST_PITCH)
        self._workspace.change_view(turn=(yaw % 360, pitch))

    def _rubber_band(self) -> list[Shape]:
        if (
            self._press_pixel is None
            or self._drag_pixel is None
            or self._angles_at_press is not None
        ):
            return []
        style, corners = (
            self._theme.style,
            Box(*self._press_pixel, *(self._drag_pixel - self._press_pixel)).corners,
        )
        colour = style.palette.accent
        return [Polygon(corners, colour, 0.08), outline(corners, style.pen(colour))]


def _pixel(event: QMouseEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])
