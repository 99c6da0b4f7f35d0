"""Tabs as plain titles, of which the current one is underlined."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar, QTabWidget

from svmdesk.view.widgets.flat import paint_focus_ring


class UnderlinedTabBar(QTabBar):
    def paintEvent(self, event: QPaintEvent) -> None:
        palette, flags = self.palette(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextShowMnemonic
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, palette.mid())
            for tab in filter(self.isTabVisible, range(self.count())):
                area, is_current = QRectF(self.tabRect(tab)), tab == self.currentIndex()
                ink = palette.windowText() if is_current else palette.placeholderText()
                painter.setPen(ink.color())
                painter.drawText(area, flags, self.tabText(tab))
                if is_current:
                    line = QRectF(area.x(), self.height() - 2, area.width(), 2)
                    painter.fillRect(line, palette.link())
                    paint_focus_ring(painter, self, area.adjusted(1, 1, -1, -4))


def tab_widget(name: str) -> QTabWidget:
    tabs, bar = QTabWidget(), UnderlinedTabBar()
    tabs.setTabBar(bar)
    tabs.setDocumentMode(True)
    tabs.setAccessibleName(name)
    bar.setDrawBase(False)
    bar.setExpanding(False)
    return tabs
