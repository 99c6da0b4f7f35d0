"""A title that shows or hides the widget below it."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QVBoxLayout, QWidget

from svmdesk.view.widgets.flat import paint_chevron, paint_focus_ring
from svmdesk.view.widgets.plain import elided, fill_layout

INDENT = 16  # pixels, for the chevron


class _FoldTitle(QAbstractButton):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.summary = ""
        self.setText(title)
        self.setCheckable(True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(INDENT + metrics.horizontalAdvance(self.text()) + 6, metrics.height() + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, metrics = self.palette(), self.fontMetrics()
        with QPainter(self) as painter:
            paint_chevron(painter, self, 7, is_down=self.isChecked())
            area = self.rect().adjusted(INDENT, 0, -2, 0)
            room = area.width() - metrics.horizontalAdvance(self.text()) - metrics.height()
            summary = "" if self.isChecked() else elided(self.summary, metrics, room)
            centred = Qt.AlignmentFlag.AlignVCenter
            painter.drawText(area, centred | Qt.AlignmentFlag.AlignRight, summary)
            painter.setPen((palette.link() if self.underMouse() else palette.windowText()).color())
            painter.drawText(area, centred, self.text())
            paint_focus_ring(painter, self)


class Fold(QWidget):
    """The content is hidden while it is folded, so a Panel in it is not refreshed then."""

    toggled = Signal(bool)  # by the user or by `set_open`

    def __init__(self, title: str, content: QWidget, *, is_open: bool = False) -> None:
        super().__init__()
        self.title, self.content = _FoldTitle(title), content
        layout = fill_layout(QVBoxLayout(self), self.title, content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        self.title.setChecked(is_open)
        content.setVisible(is_open)
        self.title.toggled.connect(content.setVisible)
        self.title.toggled.connect(self.toggled)

    @property
    def is_open(self) -> bool:
        return self.title.isChecked()

    def set_open(self, is_open: bool) -> None:
        self.title.setChecked(is_open)

    def set_summary(self, summary: str) -> None:
        """Say in a few faint words, beside the title, what is inside while it is folded."""
        if summary != self.title.summary:
            self.title.summary = summary
            self.title.setAccessibleDescription(summary)
            self.title.update()
