"""Compact table views, in which one whole row is selected at a time."""

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QScrollArea, QTableView

from svmdesk.view.widgets.whole_numbers import WholeNumbers

Index = QModelIndex | QPersistentModelIndex

ROOT = QModelIndex()


class RowTable(QTableView):
    def __init__(self, model: QAbstractItemModel, name: str) -> None:
        super().__init__()
        self.setModel(model)
        self.setItemDelegate(WholeNumbers(self))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        if model.columnCount():
            self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def fit_rows(self, max_rows: int, *widths: float) -> None:
        """Set the height to fit up to `max_rows` rows.

        `widths` are those of the columns after the first, in line heights.
        """
        line_height = self.fontMetrics().height()
        self.verticalHeader().setDefaultSectionSize(line_height + 5)
        for column, width in enumerate(widths, 1):
            self.setColumnWidth(column, round(width * line_height))
        header = self.horizontalHeader().sizeHint().height()
        rows = max(1, min(max_rows, self.model().rowCount()))
        self.setFixedHeight(header + rows * (line_height + 5) + 2 * self.frameWidth())


class PanelTable(RowTable):
    """A table inside a panel that scrolls. It is as tall as its rows, and never scrolls itself."""

    def __init__(self, model: QAbstractItemModel, name: str) -> None:
        super().__init__(model, name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def currentChanged(self, current: Index, previous: Index) -> None:
        """Let the panel follow the arrow keys."""
        super().currentChanged(current, previous)
        area = self.parentWidget()
        while area is not None and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if area and (panel := area.widget()) and self.hasFocus() and current.isValid():
            spot = self.viewport().mapTo(panel, self.visualRect(current).center())
            area.ensureVisible(spot.x(), spot.y(), 0, self.rowHeight(current.row()) // 2)
