"""A Qt model of the table's columns: each one's name, kind and gaps, ticked if it is a feature."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from svmdesk.data.document import Document
from svmdesk.data.kinds.profile import MOST_COUNTED_VALUES, Kind, profile
from svmdesk.data.plan.reason import IDENTIFIER
from svmdesk.data.table import Table
from svmdesk.view.widgets.plain import escape_tool_tip
from svmdesk.view.widgets.row_table import ROOT, Index

_Role, _Flag, _Check = Qt.ItemDataRole, Qt.ItemFlag, Qt.CheckState
_NAME, _KIND, _GAPS = range(3)


class ColumnsModel(QAbstractTableModel):
    """A column is profiled only when its row is drawn, so thousands of columns stay fast."""

    feature_toggled = Signal(
        int, bool
    )  # the column's index in the table, and whether it is now checked

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._document = Document.empty()
        self._table = self._document.table
        self._features = set[int]()
        self.shown: list[int] = []  # for each row of this model, the column's index in the table

    def show_columns(self, document: Document, table: Table, search_text: str) -> None:
        """List the columns whose names contain `search_text`. `table` has the edits applied."""
        search_text = search_text.strip().casefold()
        shown = [index for index, c in enumerate(table.columns) if search_text in c.name.casefold()]
        is_same_list = shown == self.shown
        if not is_same_list:
            self.beginResetModel()
        self._document, self._table, self.shown = document, table, shown
        self._features = set(document.plan.features)
        if not is_same_list:
            self.endResetModel()
        elif shown:
            self.dataChanged.emit(self.index(0, _NAME), self.index(len(shown) - 1, _GAPS))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 3

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        is_title = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ("column", "kind", "gaps")[section] if is_title else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return _Flag.NoItemFlags
        flags = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
        return flags | _Flag.ItemIsUserCheckable if self._is_checkable(index) else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        column, field = self.shown[index.row()], index.column()
        if role == _Role.CheckStateRole and self._is_checkable(index):
            return _Check.Checked if column in self._features else _Check.Unchecked
        if role == _Role.TextAlignmentRole and field == _GAPS:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ToolTipRole:
            return escape_tool_tip(f"{self._table.columns[column].name}: {self._kind_text(column)}")
        if role != _Role.DisplayRole:
            return None
        if field == _NAME:
            return self._table.columns[column].name
        return self._kind_text(column) if field == _KIND else self._gaps_text(column)

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if role == _Role.CheckStateRole:
            self.feature_toggled.emit(self.shown[index.row()], _Check(value) == _Check.Checked)
        return False  # the check box changes once the document does

    def _is_checkable(self, index: Index) -> bool:
        return index.column() == _NAME and self.shown[index.row()] != self._document.plan.label

    def _kind_text(self, column: int) -> str:
        plan, column_profile = self._document.plan, profile(self._table.columns[column])
        if column == plan.label:
            return "the label"
        if column in self._features and plan.role_reason(column).summary == IDENTIFIER:
            return "⚠ identifier?"
        if column_profile.kind is Kind.MEASURES:
            return f"numbers, {column_profile.unit}"
        if not self._is_text(column):
            return "empty" if column_profile.kind is Kind.EMPTY else "numbers"
        if column_profile.values > MOST_COUNTED_VALUES:
            return f"text, over {MOST_COUNTED_VALUES:,}"
        return (
            f"text, {column_profile.values:,} value"
            if column_profile.values == 1
            else f"text, {column_profile.values:,} values"
        )

    def _is_text(self, column: int) -> bool:
        if column in self._features:
            return column in self._document.plan.text
        return profile(self._table.columns[column]).kind is Kind.TEXT

    def _gaps_text(self, column: int) -> str:
        column_profile = profile(self._table.columns[column])
        has_words = self._is_text(column) or column_profile.kind is Kind.MEASURES
        usable = (
            column_profile.filled
            if has_words or column == self._document.plan.label
            else column_profile.numbers
        )
        gaps = len(self._table.lines) - usable
        return f"{gaps:,}" if gaps else ""
