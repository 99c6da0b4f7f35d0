"""The table of predicted rows. It asks only for the cells in view, so its length costs nothing."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from svmdesk.phrasing.listing import ListColumn, Query
from svmdesk.view.widgets.plain import ALARM, FAINT, escape_tool_tip
from svmdesk.view.widgets.row_table import ROOT, Index, RowTable
from svmdesk.workspace.on_demand import PENDING, OnDemand
from svmdesk.workspace.predicting import Arranged

_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_SLOW = "reasons"  # the key of the column that is filled in the background
_MEASURED_ROWS = 40
_MOST_SHARES = {"name": 0.22, "predicted": 0.15, "figure": 0.2, "label": 0.11}  # of the width
_LONGEST_TEXT = 600


class _Rows(QAbstractTableModel):
    def __init__(self, arrived: Callable[[], object]) -> None:
        super().__init__()
        self.columns: tuple[ListColumn, ...] = ()
        self.rows = np.empty(0, np.intp)
        self.reasons = OnDemand[int, str]("Explaining", self, arrived)
        self.changed_rows: set[int] = set()
        self.is_current = False

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == _Role.TextAlignmentRole:
            return self._alignment(section)
        return (
            self._padded(section, self.columns[section].title)
            if role == _Role.DisplayRole
            else None
        )

    def data(self, index: Index, role: int = 0) -> Any:
        if role == _Role.DisplayRole:
            return self._padded(index.column(), self._text(index))
        if role == _Role.ToolTipRole:
            return escape_tool_tip(text) if (text := self._text(index)) else None
        if role == _Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role == _Role.ForegroundRole:
            if not self.is_current:
                return QGuiApplication.palette().color(FAINT)
            if self.columns[index.column()].key == "warning":
                return QGuiApplication.palette().color(ALARM)
        return None

    def _alignment(self, section: int) -> Qt.AlignmentFlag:
        side = _Align.AlignRight if self.columns[section].is_numeric else _Align.AlignLeft
        return side | _Align.AlignVCenter

    def _padded(self, section: int, text: str) -> str:
        """Keeps a number clear of the next column's text."""
        return text + "\N{EM SPACE}" if self.columns[section].is_numeric else text

    def _text(self, index: Index) -> str:
        column, row = self.columns[index.column()], int(self.rows[index.row()])
        if column.key == _SLOW:
            return PENDING if (found := self.reasons.get(row)) is None else found
        text = " ".join(column.text(row)[:_LONGEST_TEXT].split())
        return f"{text} (changed)" if column.key == "name" and row in self.changed_rows else text


class RowsTable(RowTable):
    picked = Signal(int)  # a row of the file
    sort_chosen = Signal(str, bool)  # the key of a column, and whether it descends

    def __init__(self) -> None:
        self._rows = _Rows(lambda: self.viewport().update())
        super().__init__(self._rows, "Predicted rows")
        self._rows.setParent(self)
        self._shown: Arranged | None = None
        self._query = self._wanted = Query()  # that of the rows shown, and the latest
        self._is_following = False  # whether the program is moving the selection
        self._column = 0  # of the cursor, which outlasts a new order of the rows
        self.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setAlternatingRowColors(True)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.selectionModel().selectionChanged.connect(self._pick)
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setStretchLastSection(True)
        header.sectionClicked.connect(self._sort_by)
        self.setAccessibleDescription("Space sorts by the current column.")

    def show_rows(
        self, shown: Arranged | None, query: Query, changed_rows: set[int], *, is_current: bool
    ) -> None:
        model, before = self._rows, self._shown
        keeps_place = query == self._query or not is_current
        self._query = query if is_current else self._query
        if shown is not before:
            self._shown, place, column = shown, self.rowAt(0), self.currentIndex().column()
            model.beginResetModel()
            model.columns = shown.worded.columns if shown else ()
            if not (shown and before and shown.worded is before.worded):
                slow = (column.text for column in model.columns if column.key == _SLOW)
                model.reasons.start_over(next(slow, None))
            model.rows = shown.rows if shown else np.empty(0, np.intp)
            model.changed_rows = changed_rows
            model.endResetModel()
            self._column = max(0, min(column, len(model.columns) - 1))
            self._fit_columns()
            self.updateGeometries()
            self.verticalScrollBar().setValue(max(0, place) if keeps_place and before else 0)
        model.is_current = is_current
        keys = [column.key for column in model.columns]
        order = Qt.SortOrder.DescendingOrder if query.descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(
            keys.index(query.sort) if query.sort in keys else -1, order
        )
        self._wanted = query
        self.viewport().update()

    def show_selection(self, row: int | None) -> None:
        """Mark a row of the file, if it is listed, without scrolling to it."""
        rows, current = self._rows.rows, self.currentIndex()
        if (
            self.selectionModel().hasSelection()
            and current.isValid()
            and rows[current.row()] == row
        ):
            return
        self._is_following = True
        self.setAutoScroll(False)
        if row is not None and (places := np.flatnonzero(rows == row)).size:
            self.setCurrentIndex(self._rows.index(int(places[0]), self._column))
            self.selectRow(int(places[0]))
        else:
            self.clearSelection()
        self.setAutoScroll(True)
        self._is_following = False

    def _pick(self, selected: QItemSelection) -> None:
        if not self._is_following and (indexes := selected.indexes()):
            self.picked.emit(int(self._rows.rows[indexes[0].row()]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._sort_by(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own search would read a million cells on the main thread."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _sort_by(self, section: int) -> None:
        """Ascending, then descending, then the file's order again."""
        key, query = self._rows.columns[section].key, self._wanted
        if key != query.sort:
            self.sort_chosen.emit(key, False)
        else:
            self.sort_chosen.emit("" if query.descending else key, not query.descending)

    def _fit_columns(self) -> None:
        if self._shown is None:
            return
        model, metrics, room = self._rows, self.fontMetrics(), self.viewport().width()
        whole, padding = room, 5 * metrics.height() // 2
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        last = len(model.rows) - 1
        sample = np.unique(np.linspace(0, last, _MEASURED_ROWS).astype(int)) if last >= 0 else ()
        for section, column in enumerate(model.columns[:-2]):
            texts = [column.title, *(model.data(model.index(row, section)) for row in sample)]
            most = round(_MOST_SHARES[column.key] * whole)
            width = min(most, max(map(metrics.horizontalAdvance, texts)) + padding)
            self.setColumnWidth(section, width)
            room -= width
        has_warnings = self._shown.worded.listing.warnings.any()
        warning = round(0.4 * room) if has_warnings else 3 * padding
        self.setColumnWidth(len(model.columns) - 2, room - warning)
        self.setColumnWidth(len(model.columns) - 1, warning)
