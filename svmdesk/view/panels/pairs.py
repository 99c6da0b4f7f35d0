"""Among several classes: each pair with its margin and errors. Choosing one looks at it."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QBrush, QPalette
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.errors import NotSeparable
from svmdesk.model.learning.machine import Machine, State
from svmdesk.phrasing.notation import number
from svmdesk.view.widgets.plain import FAINT, button, fill, label, row, tip
from svmdesk.view.widgets.row_table import ROOT, Index, RowTable
from svmdesk.workspace.workspace import Workspace

_MOST_ROWS_IN_SIGHT = 5
_Role = Qt.ItemDataRole


@dataclass(frozen=True)
class _Row:
    classes: tuple[str, str]
    margin: float  # 0 if it has none
    errors: int
    problem: str = ""

    def text(self, column: int) -> str:
        if column == 0:
            return f"{self.classes[1]} against {self.classes[0]}"
        if column == 1:
            return self.problem or number(self.margin, 3)
        return "" if self.problem else f"{self.errors:,}"


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[_Row] = []
        self.ink: QBrush | None = None  # in place of the usual one

    def show_rows(self, rows: list[_Row]) -> None:
        if len(rows) != len(self.rows):
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif rows != self.rows:
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, 2))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 3

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        is_title = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ("pair", "margin", "errors")[section] if is_title else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        text = self.rows[index.row()].text(index.column())
        if role == _Role.TextAlignmentRole and index.column():
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ForegroundRole:
            return self.ink
        if role == _Role.ToolTipRole:
            return tip(text)
        return text if role == _Role.DisplayRole else None


class PairTable(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model = _Model(self)
        self.table = RowTable(self._model, "Pairs of classes")
        self.table.selectionModel().selectionChanged.connect(self._chosen)
        header = self.table.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self.refresh)
        self.everything = button("All classes", lambda: workspace.look_at(None), "Or press Esc")
        self._hint = label(role=FAINT)
        self._is_refreshing = False
        fill(
            QVBoxLayout(self), row(self._hint, None, self.everything), self.table
        ).setContentsMargins(0, 0, 0, 0)

    def refresh(self) -> None:
        analysis, header = self._workspace.figure.analysis, self.table.horizontalHeader()
        rows, column = _rows(analysis), header.sortIndicatorSection()
        if column:
            rows.sort(key=lambda row: row.margin if column == 1 else row.errors)
        if header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder:
            rows.reverse()
        self._is_refreshing = True
        self._model.show_rows(rows)
        self.table.fit_rows(_MOST_ROWS_IN_SIGHT, 4.8, 3.6)
        shown = [i for i, row in enumerate(rows) if row.classes == analysis.points.classes]
        flags = QItemSelectionModel.SelectionFlag
        index = self._model.index(shown[0], 0) if shown else QModelIndex()
        if self._workspace.trainer.is_current:  # or a quick second choice would be taken back
            self.table.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
        self._is_refreshing = False
        self.everything.setEnabled(analysis.pair is not None)
        self._hint.setText("One pair is shown" if analysis.pair else "Choose a pair to inspect")

    def show_freshness(self, is_current: bool) -> None:
        """Greyed but not disabled, which would take the keyboard away during each solve."""
        grey = self.palette().brush(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text)
        self._model.ink = None if is_current else grey
        self.table.viewport().update()

    def _chosen(self) -> None:
        chosen = self.table.selectionModel().selectedRows()
        if chosen and not self._is_refreshing:
            self._workspace.look_at(self._model.rows[chosen[0].row()].classes)


def _rows(analysis: Analysis) -> list[_Row]:
    classes, rows = analysis.everyone.classes, []
    for (first, second), result in analysis.results.items():
        names = classes[first], classes[second]
        if isinstance(result, Machine):
            rows.append(_Row(names, result.solution.margin, result.counts[State.MISCLASSIFIED]))
        else:
            rows.append(
                _Row(names, 0, 0, "overlap" if isinstance(result, NotSeparable) else "unproved")
            )
    return rows
