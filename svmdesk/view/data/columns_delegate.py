"""Paints the cells of the list of columns: drop-downs, small charts, reasons and their buttons."""

from PySide6.QtCore import QObject, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPalette, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from svmdesk.data.plan.plan import Role
from svmdesk.model.errors import Remedy
from svmdesk.phrasing.column_summary import MOST_BARS, Values
from svmdesk.view.data.columns_model import ColumnsModel, Field
from svmdesk.view.shell.remedies import column_remedy_title
from svmdesk.view.widgets.plain import ATTENTION, FAINT, GOOD, elided
from svmdesk.view.widgets.row_table import Index

PADDING = 6

_Align, _Colour = Qt.AlignmentFlag, QPalette.ColorRole
_LEFT, _RIGHT = _Align.AlignLeft | _Align.AlignVCenter, _Align.AlignRight | _Align.AlignVCenter
_WRAPPED = _LEFT.value | Qt.TextFlag.TextWordWrap.value
_CHART_WIDTH = 4 * MOST_BARS
_WIDEST_BAR = 12
_ARROW_WIDTH = 16
_SELECTION_ALPHA = 44
_ROLE_COLOURS = {Role.LABEL: _Colour.Link, Role.GROUP: GOOD, Role.TIME: GOOD}


class ColumnsDelegate(QStyledItemDelegate):
    def __init__(self, model: ColumnsModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def row_height(self, row: int, why_width: int, metrics: QFontMetrics) -> int:
        """One line, or as many as the reason and its buttons need."""
        room = QRect(0, 0, why_width, 0)
        _, text_box = self.why_layout(row, room, metrics)
        text_box.setHeight(100 * metrics.height())
        text = metrics.boundingRect(text_box, _WRAPPED, self._model.text(row, Field.WHY))
        buttons = len(self._model.remedies(row)) * (_button_height(metrics) + 2)
        return max(line_height(metrics), max(text.height(), buttons) + PADDING)

    def why_layout(
        self, row: int, cell: QRect, metrics: QFontMetrics
    ) -> tuple[list[tuple[QRect, Remedy]], QRect]:
        """The places of the row's buttons, one above the other, and the room left for the text."""
        remedies, box = self._model.remedies(row), cell.adjusted(PADDING, 0, -PADDING, 0)
        if not remedies:
            return [], box
        titles = map(column_remedy_title, remedies)
        width = max(map(metrics.horizontalAdvance, titles)) + 3 * PADDING
        step = _button_height(metrics) + 2
        left, top = box.right() - width, cell.top() + (cell.height() - step * len(remedies)) // 2
        buttons = [
            (QRect(left, top + position * step + 1, width, step - 2), remedy)
            for position, remedy in enumerate(remedies)
        ]
        return buttons, box.adjusted(0, 0, -width - PADDING, 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, row, field = self._model, index.row(), Field(index.column())
        role, text = model.plan.role(model.shown[row]), model.text(row, field)
        palette, summary = option.palette, model.summary(row)
        box = option.rect.adjusted(PADDING, 0, -PADDING, 0)
        ink = palette.color(FAINT if role is Role.UNUSED else _Colour.Text)
        painter.save()
        painter.setClipRect(option.rect)
        _paint_background(painter, option, summary is not None and summary.is_unsettled)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(ink)
        if model.is_a_choice(index):
            accent = _ROLE_COLOURS.get(role) if field is Field.ROLE else None
            _paint_drop_down(painter, option, text, ink, accent)
        elif field is Field.WHY:
            self._paint_why(painter, option, row, text)
        elif field is Field.VALUES and summary is not None:
            colour = palette.color(FAINT if role is Role.UNUSED else _Colour.Link)
            _paint_chart(painter, box, summary.values, colour)
            _paint_with_detail(painter, box.adjusted(_CHART_WIDTH + 10, 0, 0, 0), text, palette)
        elif field is Field.GAPS:
            _paint_line(painter, box, text, _RIGHT)
        else:
            font = painter.font()
            font.setBold(field is Field.NAME and role is Role.LABEL)
            painter.setFont(font)
            inner = box.adjusted(PADDING, 0, 0, 0)
            _paint_line(painter, inner, " ".join(text.split()), _LEFT, Qt.TextElideMode.ElideMiddle)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(palette.color(_Colour.Link), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(option.rect).adjusted(1, 1, -1, -2), 3, 3)
        painter.restore()

    def _paint_why(
        self, painter: QPainter, option: QStyleOptionViewItem, row: int, text: str
    ) -> None:
        palette, summary = option.palette, self._model.summary(row)
        buttons, text_box = self.why_layout(row, option.rect, option.fontMetrics)
        is_used = self._model.plan.role(self._model.shown[row]) is not Role.UNUSED
        stands_out = summary is not None and summary.notes and (is_used or summary.is_unsettled)
        painter.setPen(palette.color(_Colour.Text if stands_out else FAINT))
        painter.drawText(text_box, _WRAPPED, text)
        for box, remedy in buttons:
            _paint_frame(painter, box, palette.color(_Colour.Mid), palette.color(_Colour.Button))
            painter.setPen(palette.color(_Colour.ButtonText))
            painter.drawText(box, _Align.AlignCenter, column_remedy_title(remedy))


def line_height(metrics: QFontMetrics) -> int:
    """The height of a row with one line of text."""
    return _button_height(metrics) + 4


def _button_height(metrics: QFontMetrics) -> int:
    return metrics.height() + 7


def _tint(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)


def _paint_background(painter: QPainter, option: QStyleOptionViewItem, is_question: bool) -> None:
    cell, palette = option.rect, option.palette
    painter.fillRect(cell, palette.color(_Colour.Base))
    if option.state & QStyle.StateFlag.State_Selected:
        painter.fillRect(cell, _tint(palette.color(_Colour.Link), _SELECTION_ALPHA))
    elif is_question:
        painter.fillRect(cell, ATTENTION)
    line = QRect(cell.left(), cell.bottom(), cell.width(), 1)
    painter.fillRect(line, _tint(palette.color(_Colour.Mid), 90))


def _paint_frame(painter: QPainter, box: QRect, outline: QColor, fill: QColor) -> None:
    painter.setPen(outline)
    painter.setBrush(fill)
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)


def _paint_drop_down(
    painter: QPainter,
    option: QStyleOptionViewItem,
    text: str,
    ink: QColor,
    accent: QPalette.ColorRole | None,
) -> None:
    cell, palette, height = option.rect, option.palette, _button_height(option.fontMetrics)
    box = QRect(cell.left() + 3, cell.center().y() - height // 2, cell.width() - 6, height)
    if accent is not None:
        ink = palette.color(accent)
        _paint_frame(painter, box, ink, _tint(ink, 28))
    painter.setPen(ink)
    _paint_line(painter, box.adjusted(PADDING + 2, 0, -_ARROW_WIDTH, 0), text, _LEFT)
    x, y = box.right() - _ARROW_WIDTH / 2 - 2, QRectF(box).center().y()
    painter.setPen(QPen(ink if accent else palette.color(FAINT), 1.2))
    painter.drawPolyline([QPointF(x - 3, y - 1.5), QPointF(x, y + 1.5), QPointF(x + 3, y - 1.5)])


def _paint_chart(painter: QPainter, box: QRect, values: Values, colour: QColor) -> None:
    """A histogram's bars touch; those of separate values stand apart."""
    if not values.bars:
        return
    height = painter.fontMetrics().height() + 2
    bottom = box.center().y() + height // 2 + 1
    step = min(_WIDEST_BAR, _CHART_WIDTH // len(values.bars))
    width = step if values.is_histogram else step - (2 if step > 5 else 1)
    painter.fillRect(box.left(), bottom, _CHART_WIDTH, 1, _tint(colour, 70))
    for position, count in enumerate(values.bars):
        bar = max(round(height * count / max(values.bars)), min(count, 1))
        painter.fillRect(box.left() + position * step, bottom - bar, width, bar, _tint(colour, 190))


def _paint_with_detail(painter: QPainter, box: QRect, text: str, palette: QPalette) -> None:
    """The text's first line, followed by its second in a faint colour if all of that fits."""
    headline, _, detail = text.partition("\n")
    metrics = painter.fontMetrics()
    painter.drawText(box, _LEFT, elided(headline, metrics, box.width()))
    rest = box.adjusted(metrics.horizontalAdvance(headline) + 2 * PADDING, 0, 0, 0)
    if metrics.horizontalAdvance(detail) <= rest.width():
        painter.setPen(palette.color(FAINT))
        painter.drawText(rest, _LEFT, detail)


def _paint_line(
    painter: QPainter,
    box: QRect,
    text: str,
    alignment: Qt.AlignmentFlag,
    elision: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    painter.drawText(box, alignment, elided(text, painter.fontMetrics(), box.width(), elision))
