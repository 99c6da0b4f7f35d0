"""Cards, rules, links and the focus ring, which give every page the same look."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QLayout, QSizePolicy, QVBoxLayout, QWidget

from svmdesk.view.widgets.plain import fill_layout

MARGIN, GAP = 12, 8  # pixels around a page's or a card's content, and between its parts
RADIUS = 5


class Card(QWidget):
    """Stacks its parts on a rounded sheet in the paper's colour. None adds a stretch."""

    def __init__(self, *parts: QWidget | QLayout | None) -> None:
        super().__init__()
        self.stack = fill_layout(QVBoxLayout(self), *parts)
        self.stack.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.stack.setSpacing(GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().midlight().color())
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(inset(self, 0.5), RADIUS, RADIUS)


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


def inset(widget: QWidget, pixels: float) -> QRectF:
    return QRectF(widget.rect()).adjusted(pixels, pixels, -pixels, -pixels)


def shows_focus(widget: QWidget) -> bool:
    """Whether it has the focus, in a window where the keyboard has been used to move that."""
    by_keyboard = widget.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    return widget.hasFocus() and by_keyboard


def paint_focus_ring(painter: QPainter, widget: QWidget) -> None:
    if shows_focus(widget):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(widget.palette().link(), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(inset(widget, 1), RADIUS - 1, RADIUS - 1)
