"""Cards, links and dividers, which give every page the same look."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLayout, QSizePolicy, QVBoxLayout, QWidget

from svmdesk.view.widgets.flat import RADIUS, inset, paint_focus_ring
from svmdesk.view.widgets.plain import fill_layout

MARGIN, GAP = 12, 8  # pixels around a page's or a card's content, and between its parts


class Sheet(QWidget):
    """A rounded background in the paper's colour."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().midlight().color())
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(inset(self, 0.5), RADIUS, RADIUS)


class Card(Sheet):
    """Stacks its parts on a sheet. None adds a stretch."""

    def __init__(self, *parts: QWidget | QLayout | None) -> None:
        super().__init__()
        self.stack = fill_layout(QVBoxLayout(self), *parts)
        self.stack.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.stack.setSpacing(GAP)


class Link(QAbstractButton):
    """A button that looks like a link, for an action that should not call for attention."""

    def __init__(self, text: str, clicked: Callable[[], object]) -> None:
        super().__init__()
        self.setText(text)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, self.text()) + QSize(10, 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        font, palette = self.font(), self.palette()
        font.setUnderline(self.underMouse())
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen((palette.link() if self.isEnabled() else palette.windowText()).color())
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextShowMnemonic
            painter.drawText(self.rect(), flags, self.text())
            paint_focus_ring(painter, self)


def divider() -> QWidget:
    """A faint horizontal line."""
    line = QWidget(autoFillBackground=True)
    line.setBackgroundRole(line.palette().ColorRole.Midlight)
    line.setFixedHeight(1)
    return line
