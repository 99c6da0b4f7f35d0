"""Paints a caption, with its formulas and their live values."""

from collections.abc import Mapping

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from svmdesk.drawing.captions.layout import CaptionLayout, lay_out_caption
from svmdesk.phrasing.captions import as_text, live_names
from svmdesk.phrasing.live_values import widest_values
from svmdesk.view.painting.painter import measure, paint
from svmdesk.view.widgets.theme import Theme


class CaptionView(QWidget):
    """All but the digits of live values is kept as an image, so that a drag repaints little."""

    def __init__(self, theme: Theme, name: str = "Caption") -> None:
        super().__init__()
        self._theme = theme
        self.caption = ""
        self.values: Mapping[str, str] = {}
        self.line_count: int | None = None
        self._size, self._margins = 12.0, QMarginsF()
        self._image: tuple[object, QPixmap] | None = None
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        theme.changed.connect(self.update)

    @property
    def text(self) -> str:
        """What is on show, with each formula as TeX."""
        return as_text(self.caption, self.values, self.line_count)

    def show_caption(
        self, caption: str, values: Mapping[str, str], line_count: int | None = None
    ) -> None:
        if (caption, values, line_count) != (self.caption, self.values, self.line_count):
            self.caption, self.values, self.line_count = caption, values, line_count
            self.setAccessibleDescription(self.text)
            self.update()

    def set_type(self, size: float, margins: QMarginsF) -> None:
        """Set the font size in pixels. A caption that would not fit gets a smaller one."""
        self._size, self._margins = size, margins
        self.update()

    def needed_height(self, width: float, most: float) -> int:
        """The height for all its lines, whatever their values, so that the plot stays put."""
        padding = self._margins.top() + self._margins.bottom()
        return round(self._with_widest_values(width, most).height + padding + 0.5)

    def laid_out(self) -> CaptionLayout:
        size = self._with_widest_values(self.width(), self.height()).size
        return self._layout(self.values, self.width(), self.height(), size)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.updatesEnabled():  # Qt still sends an earlier request, ahead of the new picture
            return
        layout, origin = self.laid_out(), QPointF(self._margins.left(), self._margins.top())
        key = layout, self.line_count, self.size(), origin, self.devicePixelRatioF()
        if self._image is None or self._image[0] != key:
            image = QPixmap(self.size() * self.devicePixelRatioF())
            image.setDevicePixelRatio(self.devicePixelRatioF())
            image.fill(QColor(self._theme.style.palette.paper))
            with QPainter(image) as painter:
                painter.translate(origin)
                paint(painter, layout.fixed_shapes(self.line_count))
            self._image = key, image
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._image[1])
            painter.translate(origin)
            paint(painter, layout.digit_shapes(self.values, self.line_count))

    def _with_widest_values(self, width: float, height: float) -> CaptionLayout:
        return self._layout(widest_values(live_names(self.caption)), width, height, self._size)

    def _layout(
        self, values: Mapping[str, str], width: float, height: float, size: float
    ) -> CaptionLayout:
        inner, palette = QRectF(0, 0, width, height) - self._margins, self._theme.style.palette
        return lay_out_caption(
            self.caption, values, max(inner.width(), size), size, palette, measure, inner.height()
        )
