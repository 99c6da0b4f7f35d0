"""A table delegate that shortens a cell's text without cutting a number, as Qt's own would."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from svmdesk.view.widgets.plain import elided


class WholeNumbers(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        cell, style = QStyleOptionViewItem(option), option.widget.style()
        self.initStyleOption(cell, index)
        area = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, cell, option.widget)
        margin = style.pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1
        width = area.width() - 2 * margin
        if cell.fontMetrics.horizontalAdvance(cell.text) > width:
            cell.text = elided(cell.text, cell.fontMetrics, width, cell.textElideMode)
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, option.widget)
