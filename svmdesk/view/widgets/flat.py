"""Buttons, drop-downs, sliders and bars without Fusion's gradients, which turn muddy in the dark.

Only their painting is ours. A style sheet for the whole application would slow every repaint.
"""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QPushButton,
    QSlider,
    QStyle,
    QStyleOptionButton,
    QStyleOptionComboBox,
    QToolBar,
    QWidget,
)

RADIUS = 5

_CHEVRON = (-2, -4), (2, 0), (-2, 4)
_TRACK, _KNOB = 4, 7  # pixels: the track's height and the knob's radius
_Role, _Element = QPalette.ColorRole, QStyle.ControlElement


class FlatButton(QPushButton):
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.styleSheet():  # a prominent button
            super().paintEvent(event)
            return
        option = QStyleOptionButton()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            _paint_face(painter, self, is_down=self.isDown() or self.isChecked())
            self.style().drawControl(_Element.CE_PushButtonLabel, option, painter, self)
            if self.menu() is not None:
                paint_chevron(painter, self, self.width() - 11, is_down=True)


class FlatComboBox(QComboBox):
    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.rect.adjust(3, 0, 0, 0)
        with QPainter(self) as painter:
            _paint_face(painter, self, is_down=False)
            paint_chevron(painter, self, self.width() - 12, is_down=True)
            painter.setPen(self.palette().color(_Role.ButtonText))
            if self.currentIndex() < 0:
                option.currentText = self.placeholderText()
                painter.setPen(self.palette().color(_Role.PlaceholderText))
            self.style().drawControl(_Element.CE_ComboBoxLabel, option, painter, self)


class FlatSlider(QSlider):
    """A horizontal slider, filled from the left in the colour of a link."""

    _zoom = 1.0

    def set_zoom(self, zoom: float) -> None:
        """Enlarge the knob and the track. The style sheet only tells Qt where the knob is hit."""
        self._zoom, side = zoom, round(2 * _KNOB * zoom)
        rules = (  # Qt ignores the size of a part that has no background
            f"QSlider::groove {{ height: {side}px; background: transparent }}"
            f"QSlider::handle {{ width: {side}px; background: transparent }}"
        )
        self.setStyleSheet(rules if zoom > 1 else "")
        self.setMinimumHeight(side + 6)  # with room for the focus ring

    def paintEvent(self, event: QPaintEvent) -> None:
        """It is repainted at every step, so the knob is a cached picture and the track is plain."""
        palette, low, high = self.palette(), self.minimum(), self.maximum()
        filled = palette.color(_Role.Link if self.isEnabled() else _Role.Mid)
        side, thickness = round(2 * _KNOB * self._zoom), round(_TRACK * self._zoom)
        span, top = self.width() - side, (self.height() - thickness) // 2
        x = QStyle.sliderPositionFromValue(low, high, self.sliderPosition(), span)
        with QPainter(self) as painter:
            painter.fillRect(1, top, self.width() - 2, thickness, palette.mid())
            painter.fillRect(1, top, x + side // 2, thickness, filled)
            knob = _knob(side, filled.name(), self.devicePixelRatioF())
            painter.drawPixmap(x, (self.height() - side) // 2, knob)
            paint_focus_ring(painter, self)


@lru_cache(maxsize=8)
def _knob(side: int, colour: str, ratio: float) -> QPixmap:
    pixmap = QPixmap(math.ceil(side * ratio), math.ceil(side * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    rim = side / _KNOB
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), rim))
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawEllipse(QRectF(rim / 2, rim / 2, side - rim, side - rim))
    return pixmap


class FlatToolBar(QToolBar):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, self.palette().midlight())


def inset(widget: QWidget, pixels: float) -> QRectF:
    return QRectF(widget.rect()).adjusted(pixels, pixels, -pixels, -pixels)


def shows_focus(widget: QWidget) -> bool:
    """Whether it has the focus, in a window where the keyboard has been used to move that."""
    by_keyboard = Qt.WidgetAttribute.WA_KeyboardFocusChange
    return widget.hasFocus() and widget.window().testAttribute(by_keyboard)


def paint_focus_ring(painter: QPainter, widget: QWidget, area: QRectF | None = None) -> None:
    if shows_focus(widget):
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(widget.palette().link(), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(area or inset(widget, 1), RADIUS - 1, RADIUS - 1)
        painter.restore()


def paint_chevron(painter: QPainter, widget: QWidget, x: float, *, is_down: bool) -> None:
    """An arrowhead at half the widget's height, which points down or else to the right."""
    corners = [(down, across) if is_down else (across, down) for across, down in _CHEVRON]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(widget.palette().placeholderText(), 1.5, c=Qt.PenCapStyle.RoundCap))
    painter.drawPolyline([QPointF(x + dx, widget.height() / 2 + dy) for dx, dy in corners])


def _paint_face(painter: QPainter, widget: QWidget, *, is_down: bool) -> None:
    palette, is_pointed_at = widget.palette(), widget.underMouse() and widget.isEnabled()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(palette.color(_Role.PlaceholderText if is_pointed_at else _Role.Mid))
    painter.setBrush(palette.brush(_Role.Midlight if is_down else _Role.Button))
    painter.drawRoundedRect(inset(widget, 0.5), RADIUS - 1, RADIUS - 1)
    painter.restore()
    paint_focus_ring(painter, widget)
