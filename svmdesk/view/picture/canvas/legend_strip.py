"""The legend, in a strip under the canvas so that it never hides a point."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmdesk.drawing.picture.legend_entries import legend_entries
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.legend import Legend, LegendEntry, legend
from svmdesk.drawing.shapes.primitives import Box, Polygon, Shape
from svmdesk.view.painting.painter import paint
from svmdesk.view.picture.canvas.plane_view import PlaneView
from svmdesk.view.widgets.plain import fill_layout
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace

_INDENTS = (54, 6)  # pixels: aligned with the plot, or less if that saves a row


class LegendStrip(QWidget):
    """The legend. With three or more classes, clicking two of them shows that pair.

    It keeps clear of a small widget in its bottom right corner.
    """

    def __init__(
        self, workspace: Workspace, canvas: PlaneView, theme: Theme, corner: QWidget
    ) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self._groups: list[list[LegendEntry]] = []
        self._figure, self._zoom = workspace.figure, 1.0  # of the latest scene
        self._style = self._base_style = theme.reduced_style
        self._first_class: str | None = None  # clicked, while waiting for the second of a pair
        self.legend = Legend([], 0, {})
        self.setAccessibleName("Legend")
        self.setMouseTracking(True)
        self._corner = corner
        layout = fill_layout(QHBoxLayout(self), None, corner)
        layout.setAlignment(corner, Qt.AlignmentFlag.AlignBottom)
        layout.setContentsMargins(0, 0, 6, 3)
        corner.installEventFilter(self)
        self._lay_out(may_shrink=True)
        canvas.laid_out.connect(self._list_marks)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._lay_out(may_shrink=True)
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out(may_shrink=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, shapes = self._theme.style.palette, self.legend.shapes
        if (area := self.legend.areas.get(self._first_class or "")) is not None:
            shapes = [Polygon(area.corners, palette.accent, 0.25), *shapes]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(palette.paper))
            paint(painter, shapes, screen=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self._class_at(event) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        first, name = self._first_class, self._class_at(event)
        self._first_class = name if first is None else None
        if self._first_class is not None:
            self._workspace.said.emit(f"Click a second class to compare with {name}.")
        elif first is not None and name not in (None, first):
            assert name is not None
            self._workspace.said.emit("")
            self._workspace.look_at((first, name))
        self.update()

    def _class_at(self, event: QMouseEvent) -> str | None:
        x, y = event.position().x(), event.position().y()
        for name, area in self.legend.areas.items():
            if area.left <= x < area.right and area.top <= y < area.bottom:
                return name
        return None

    def _list_marks(self, scene: Scene, shapes: list[Shape]) -> None:
        if self._base_style is not self._theme.reduced_style:
            self._style = self._base_style = self._theme.reduced_style
        # It is kept from one scene to the next, as it caches its pens and marks.
        self._style = style = scene.figure.styled(self._style.in_view(self._workspace.view))
        groups = legend_entries(scene, shapes, style)
        # A lower legend would enlarge the plot, which could bring a mark back into view.
        may_shrink = scene.figure is not self._figure or style.zoom != self._zoom
        self._figure, self._zoom = scene.figure, style.zoom
        if groups != self._groups:
            self._groups, self._first_class = groups, None
            self._lay_out(may_shrink=may_shrink)

    def _lay_out(self, *, may_shrink: bool) -> None:
        style, groups = self._theme.reduced_style, self._groups
        right = (
            self.width() - 4 - (0 if self._corner.isHidden() else self._corner.sizeHint().width())
        )
        layouts = (legend(groups, Box(x, 0, right - x, 0), style) for x in _INDENTS)
        self.legend = min(layouts, key=lambda layout: layout.height)
        # Two rows are always reserved, so that the plot keeps its size while points move.
        height = round(max(self.legend.height, 42 * style.zoom)) + 4
        self.setFixedHeight(height if may_shrink else max(height, self.minimumHeight()))
        self.setAccessibleDescription(", ".join(each.text for group in groups for each in group))
        self.update()
