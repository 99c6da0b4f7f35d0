"""A compact table whose rows are chosen whole, for the side panel."""

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

Index = QModelIndex | QPersistentModelIndex

ROOT = QModelIndex()


class RowTable(QTableView):
    def __init__(self, model: QAbstractItemModel, name: str) -> None:
        super().__init__()
        self.setModel(model)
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
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def fit_rows(self, most: int, *widths: float) -> None:
        """As tall as its rows, up to so many. The later columns' widths are in lines of text."""
        line = self.fontMetrics().height()
        self.verticalHeader().setDefaultSectionSize(line + 5)
        for column, width in enumerate(widths, 1):
            self.setColumnWidth(column, round(width * line))
        header = self.horizontalHeader().sizeHint().height()
        rows = max(1, min(most, self.model().rowCount()))
        self.setFixedHeight(header + rows * (line + 5) + 2 * self.frameWidth())
