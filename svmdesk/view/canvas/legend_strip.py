"""The legend, in a strip under the canvas so that it never hides a point."""

from dataclasses import replace

from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from svmdesk.drawing.legend import Entry, legend, legend_entries
from svmdesk.drawing.shapes import Box, Shape
from svmdesk.view.painting.painter import paint
from svmdesk.view.theme import Theme
from svmdesk.workspace.workspace import Workspace


class LegendStrip(QWidget):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self._shown: tuple[list[list[Entry]], int] | None = None
        self._shapes: list[Shape] = []
        self.setAccessibleName("Legend")
        for signal in (workspace.figure_changed, workspace.view_changed, theme.changed):
            signal.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.style.palette.paper))
            paint(painter, self._shapes, screen=True)

    def _refresh(self) -> None:
        style = replace(self._theme.modest_style, hidden=self._workspace.view.hidden_layers)
        groups = legend_entries(self._workspace.figure, style)
        if self._shown != (groups, self.width()):
            self._shown = groups, self.width()
            self._shapes, height = legend(groups, Box(54, 0, self.width() - 64, 0), style)
            # Two rows are always reserved, so that the plot keeps its size while points move.
            self.setFixedHeight(round(max(height, 42 * style.zoom)) + 4)
            self.setAccessibleDescription(", ".join(text for group in groups for _, text in group))
            self.update()
