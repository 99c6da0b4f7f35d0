"""The interactive plot: handles the mouse and the keyboard, and draws the overlays."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from svmdesk.data.wording import shortened
from svmdesk.drawing.picture import overlay
from svmdesk.drawing.picture.highlights import Highlights
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.shapes.label_placement import LabelPlacer
from svmdesk.drawing.shapes.primitives import Shape
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.decision import prediction_at
from svmdesk.phrasing.notation import number
from svmdesk.view.picture.canvas import gestures
from svmdesk.view.picture.canvas.gestures import ADDING_TOOLS, Gesture, Tool, tool_applies
from svmdesk.view.picture.canvas.plane_view import PlaneView
from svmdesk.view.widgets.plain import escape_tool_tip
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace

_Key, _Cursor = Qt.Key, Qt.CursorShape
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
# How long a drag waits for the new solution before it redraws only the drag marker.
_MAX_REDRAW_DELAY_MS = 20
_CURSORS = {Tool.SELECT: _Cursor.ArrowCursor, Tool.PAN: _Cursor.OpenHandCursor}


class Canvas(PlaneView):
    pointed = Signal(str)  # the coordinates and the prediction under the pointer, as text
    tool_changed = Signal()

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self.tool = Tool.SELECT
        self._gesture: Gesture | None = None
        self._nudge_token = object()  # nudges with the same token merge into one undo step
        self._class_to_add = ""
        self._pointer: Floats | None = None  # its pixel position, while it is over the canvas
        self._redraw_timer = QTimer(self, singleShot=True, interval=_MAX_REDRAW_DELAY_MS)
        self._redraw_timer.timeout.connect(self._redraw_and_report_pointer)
        self.setAccessibleName("Plot of the points and the boundary")
        self.setAccessibleDescription("Page Down and Page Up select a point; the arrows move it.")
        workspace.marks_changed.connect(self.redraw)
        workspace.figure_changed.connect(self._redraw_and_report_pointer)
        workspace.figure_changed.connect(self._drop_useless_tool)
        # After an undo in mid-drag, the gesture would hold rows that no longer exist.
        workspace.document_changed.connect(self._end_gesture)
        workspace.document_changed.connect(self._match_tool_to_classes)

    @property
    def class_to_add(self) -> str:
        """The name of the class that the Add tool gives to new points."""
        names = self.workspace.document.plan.classes
        return self._class_to_add if self._class_to_add in names else names[0]

    def set_class_to_add(self, name: str) -> None:
        self._class_to_add = name
        self.set_tool(Tool.ADD)

    def set_tool(self, tool: Tool) -> None:
        """Select a tool. One that adds points becomes the one that suits the task and classes."""
        if not tool_applies(plan := self.workspace.document.plan, tool):
            others = ADDING_TOOLS if tool in ADDING_TOOLS else (Tool.SELECT,)
            tool = next(other for other in others if tool_applies(plan, other))
        if tool in ADDING_TOOLS and not self._can_add_points:
            self.workspace.said.emit(gestures.NO_ADDING)
            tool = Tool.SELECT
        self.tool = tool
        self.viewport().setCursor(_CURSORS.get(tool, _Cursor.CrossCursor))
        self.tool_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self._pixel(event.position())
        self.setFocus()
        QToolTip.hideText()
        view = self.visible_part()
        if self._gesture is None and view.contains(view.coordinates(pixel[None]))[0]:
            tool = self.tool if event.button() == Qt.MouseButton.LeftButton else Tool.PAN
            modifiers = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
            self._gesture = gestures.begin(
                self, tool, pixel, extend=bool(event.modifiers() & modifiers)
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self._pointer = self._pixel(event.position())
        if (gesture := self._gesture) is not None and self.workspace.is_editable:
            self._continue_gesture(gesture, pixel)
            return
        if (point := gestures.point_at(self, pixel)) is not None:
            text = escape_tool_tip(overlay.describe_point(self.workspace.figure, point))
            QToolTip.showText(event.globalPosition().toPoint(), text, self)
        else:
            QToolTip.hideText()
        self._report_pointer()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None:
            self._gesture.release()
            self._end_gesture()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.pointed.emit("")

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._pointer = self._pixel(event.position())
        self.zoom(1.0015 ** event.angleDelta().y(), self._pointer)
        self._report_pointer()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        workspace, key = self.workspace, event.key()
        selected, count = workspace.selected_points, len(workspace.figure.cloud.coordinates)
        classes = workspace.document.plan.classes
        if key in _ARROWS:
            self._handle_arrow_key(np.array(_ARROWS[_Key(key)]), event)
        elif key in (_Key.Key_PageDown, _Key.Key_PageUp) and count:
            step = 1 if key == _Key.Key_PageDown else -1
            workspace.select((selected[:1] + step) % count if len(selected) else np.array([0]))
        elif self._has_several_classes and 0 <= key - _Key.Key_1 < min(9, len(classes)):
            self.set_class_to_add(classes[key - _Key.Key_1])
        elif key == _Key.Key_Escape:
            if not len(selected) and workspace.probe is None and self.tool is Tool.SELECT:
                workspace.look_at(None)
            workspace.select(selected[:0])
            workspace.set_probe(None)
            self.set_tool(Tool.SELECT)
        else:
            event.ignore()

    def _continue_gesture(self, gesture: Gesture, pixel: Floats) -> None:
        # Detach the gesture meanwhile, so that its own change to the document does not end it.
        document, self._gesture = self.workspace.document, None
        gesture.move(pixel)
        self._gesture = gesture
        if self.workspace.document is document:
            self._redraw_and_report_pointer()
        # repainting the old solution would delay the new one
        elif not self._redraw_timer.isActive():
            self._redraw_timer.start()

    def _redraw_and_report_pointer(self) -> None:
        self._redraw_timer.stop()
        self.redraw()
        self._report_pointer()

    def _report_pointer(self) -> None:
        if self._pointer is not None:
            self.pointed.emit(self._pointer_text(self._pointer))

    def _handle_arrow_key(self, direction: Floats, event: QKeyEvent) -> None:
        """Move the selected points, or pan if there are none that can be moved."""
        workspace = self.workspace
        if not (len(workspace.selected_points) and workspace.figure.can_move_points):
            self.pan(40 * direction * (-1, 1))
            return
        if not event.isAutoRepeat():  # a held key is one undo step
            self._nudge_token = object()
        is_large_step = (
            event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not workspace.view.snap
        )
        step = direction * gestures.grid_steps(self) * (10 if is_large_step else 1)
        step = step[: len(workspace.figure.moved_columns)]
        if step.any():
            editing.nudge_selected(workspace, step, self._nudge_token)

    @property
    def _has_several_classes(self) -> bool:
        return tool_applies(self.workspace.document.plan, Tool.ADD)

    @property
    def _can_add_points(self) -> bool:
        """A figure of other columns is about to be replaced, and says nothing."""
        return self.workspace.figure.can_move_points or not self.workspace.is_editable

    def _drop_useless_tool(self) -> None:
        if self.tool in ADDING_TOOLS and not self._can_add_points:
            self.set_tool(Tool.SELECT)

    def _match_tool_to_classes(self) -> None:
        if not tool_applies(self.workspace.document.plan, self.tool):
            self.set_tool(self.tool)

    def _end_gesture(self) -> None:
        if self._gesture is not None:
            self._gesture = None
            self.redraw()

    def _pixel(self, position: QPointF) -> Floats:
        inside = position - self._view_box.scenePos()
        return np.array([inside.x(), inside.y()])

    def _pointer_text(self, pixel: Floats) -> str:
        figure, position = self.workspace.figure, gestures.snapped(self, pixel)
        pairs = zip(figure.plane.titles, position, strict=True)
        parts = [f"{shortened(title, 48)} = {number(value, 14)}" for title, value in pairs if title]
        model, plane = figure.drawn.model, figure.plane
        if model is not None and plane.is_invertible and plane.kind is not PlaneKind.DISCRIMINANT:
            parts.append(prediction_at(model, plane.point_at(position, model.points)).text)
        return "     ".join(parts)

    def _overlay(self, labels: LabelPlacer) -> tuple[list[Shape], list[Shape]]:
        workspace, view, style = self.workspace, self.visible_part(), self.current_style()
        figure, probe = workspace.figure, workspace.probe if workspace.is_editable else None
        under, over = Highlights(workspace.selected_points, probe).shapes(
            figure, view, style, labels, is_dragging=self._gesture is not None
        )
        over += self._gesture.shapes() if self._gesture else []
        return under, overlay.handle_marks(figure, view, style) + over + labels.shapes
