"""A table of the pairs of classes, with margins and errors. Selecting a row shows that pair."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QBrush, QPalette
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.errors import NotSeparable
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.notation import number
from svmdesk.view.widgets.plain import FAINT, escape_tool_tip, fill_layout, label, row
from svmdesk.view.widgets.row_table import ROOT, Index, PanelTable
from svmdesk.view.widgets.show_all import ShowAll
from svmdesk.view.widgets.surfaces import Link
from svmdesk.workspace.workspace import Workspace

_FEW_PAIRS = 5
_Role = Qt.ItemDataRole


@dataclass(frozen=True)
class _PairRow:
    classes: tuple[str, str]
    margin: float  # 0 if the pair has no solution
    errors: int
    problem: str = ""  # why the pair has no solution

    def text(self, column: int) -> str:
        if column == 0:
            return f"{self.classes[1]} against {self.classes[0]}"
        if column == 1:
            return self.problem or number(self.margin, 3)
        return "" if self.problem else f"{self.errors:,}"


class _PairsModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[_PairRow] = []
        self.text_brush: QBrush | None = None  # overrides the default text colour

    def show_rows(self, rows: list[_PairRow]) -> None:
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
            return self.text_brush
        if role == _Role.ToolTipRole:
            return escape_tool_tip(text)
        return text if role == _Role.DisplayRole else None


class PairTable(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model = _PairsModel(self)
        self.table = PanelTable(self._model, "Pairs of classes")
        self.table.selectionModel().selectionChanged.connect(self._selection_changed)
        header = self.table.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self.refresh)
        self.all_classes_button = Link("All classes", lambda: workspace.look_at(None))
        self.all_classes_button.setToolTip("Or press Esc")
        self.show_all = ShowAll(_FEW_PAIRS, self.refresh)
        self._hint = label(role=FAINT)
        self._is_refreshing = False
        self._hint.setMinimumHeight(self.all_classes_button.sizeHint().height())
        title = row(self._hint, None, self.all_classes_button)
        layout = fill_layout(QVBoxLayout(self), title, self.table, self.show_all)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)

    def refresh(self) -> None:
        analysis, header = self._workspace.figure.analysis, self.table.horizontalHeader()
        rows, column = _pair_rows(analysis), header.sortIndicatorSection()
        if column:
            rows.sort(key=lambda row: row.margin if column == 1 else row.errors)
        if header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder:
            rows.reverse()
        self._is_refreshing = True
        self._model.show_rows(rows)
        self.table.fit_rows(self.show_all.rows_to_show(len(rows)), 4.8, 3.6)
        shown = [
            i for i, row in enumerate(rows) if row.classes == analysis.points.classification.classes
        ]
        flags = QItemSelectionModel.SelectionFlag
        index = self._model.index(shown[0], 0) if shown else QModelIndex()
        if self._workspace.trainer.is_current:  # otherwise a late result would undo a newer click
            self.table.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
        self._is_refreshing = False
        self.all_classes_button.setVisible(analysis.pair is not None)
        self._hint.setText("One pair is shown" if analysis.pair else "Choose a pair to inspect")

    def set_up_to_date(self, is_current: bool) -> None:
        """Grey the text while it is out of date. Disabling the table would take away its focus."""
        grey = self.palette().brush(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text)
        self._model.text_brush = None if is_current else grey
        self.table.viewport().update()

    def _selection_changed(self) -> None:
        chosen = self.table.selectionModel().selectedRows()
        if chosen and not self._is_refreshing:
            self._workspace.look_at(self._model.rows[chosen[0].row()].classes)


def _pair_rows(analysis: Analysis) -> list[_PairRow]:
    classes, rows = analysis.all_points.classification.classes, []
    for (first, second), result in analysis.results.items():
        names = classes[first], classes[second]
        if isinstance(result, Machine):
            rows.append(
                _PairRow(
                    names, result.solution.margin, result.sides.counts[SlackState.MISCLASSIFIED]
                )
            )
        else:
            rows.append(
                _PairRow(names, 0, 0, "overlap" if isinstance(result, NotSeparable) else "unproved")
            )
    return rows
