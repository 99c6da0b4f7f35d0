"""Every column of the table, with its kind, its gaps and a tick if it is a feature."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from svmdesk.data.document import Document
from svmdesk.data.feature_rules import identifier_suspects
from svmdesk.data.kinds import MOST_COUNTED_VALUES, Kind, profile
from svmdesk.data.table import Table
from svmdesk.view.widgets.plain import tip
from svmdesk.view.widgets.row_table import ROOT, Index

_Role, _Flag, _Check = Qt.ItemDataRole, Qt.ItemFlag, Qt.CheckState
_NAME, _KIND, _GAPS = range(3)


class ColumnsModel(QAbstractTableModel):
    """A column is looked into only when its row is drawn, so thousands cost nothing."""

    ticked = Signal(int, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._document = Document.empty()
        self._table = self._document.table
        self._features = set[int]()
        self.shown: list[int] = []

    def show_columns(self, document: Document, table: Table, wanted: str) -> None:
        """Those whose name holds the `wanted` text. `table` has the edits applied."""
        wanted = wanted.strip().casefold()
        shown = [index for index, c in enumerate(table.columns) if wanted in c.name.casefold()]
        is_same_list = shown == self.shown
        if not is_same_list:
            self.beginResetModel()
        self._document, self._table, self.shown = document, table, shown
        self._features = set(document.choices.features)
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
        return flags | _Flag.ItemIsUserCheckable if self._has_tick(index) else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        place, part = self.shown[index.row()], index.column()
        if role == _Role.CheckStateRole and self._has_tick(index):
            return _Check.Checked if place in self._features else _Check.Unchecked
        if role == _Role.TextAlignmentRole and part == _GAPS:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ToolTipRole:
            return tip(f"{self._table.columns[place].name}: {self._kind(place)}")
        if role != _Role.DisplayRole:
            return None
        if part == _NAME:
            return self._table.columns[place].name
        return self._kind(place) if part == _KIND else self._gaps(place)

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if role == _Role.CheckStateRole:
            self.ticked.emit(self.shown[index.row()], _Check(value) == _Check.Checked)
        return False  # the tick follows the document

    def _has_tick(self, index: Index) -> bool:
        return index.column() == _NAME and self.shown[index.row()] != self._document.choices.label

    def _kind(self, place: int) -> str:
        choices, held = self._document.choices, profile(self._table.columns[place])
        if place == choices.label:
            return "the label"
        if place in identifier_suspects(self._document.table, choices):
            return "⚠ identifier?"
        if held.kind is Kind.MEASURES:
            return f"numbers, {held.unit}"
        if not self._is_text(place):
            return "empty" if held.kind is Kind.EMPTY else "numbers"
        if held.values > MOST_COUNTED_VALUES:
            return f"text, over {MOST_COUNTED_VALUES:,}"
        return (
            f"text, {held.values:,} value" if held.values == 1 else f"text, {held.values:,} values"
        )

    def _is_text(self, place: int) -> bool:
        if place in self._features:
            return place in self._document.choices.text
        return profile(self._table.columns[place]).kind is Kind.TEXT

    def _gaps(self, place: int) -> str:
        held = profile(self._table.columns[place])
        has_words = self._is_text(place) or held.kind is Kind.MEASURES
        usable = held.filled if has_words or place == self._document.choices.label else held.numbers
        gaps = len(self._table.lines) - usable
        return f"{gaps:,}" if gaps else ""
