"""The table's first rows as they were read, and the controls that read it in another way."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QApplication, QComboBox, QHBoxLayout, QHeaderView, QWidget

from svmdesk.data.document import Document
from svmdesk.data.plan.plan import Role
from svmdesk.model.errors import Remedy, Setting
from svmdesk.view.shell.reading_choices import reading_choices
from svmdesk.view.widgets.plain import (
    FAINT,
    combo_box,
    escape_tool_tip,
    fill_layout,
    set_combo_items,
)
from svmdesk.view.widgets.row_table import ROOT, Index, RowTable
from svmdesk.workspace.workspace import Workspace

_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag

_ROWS = 100
_ROWS_MEASURED, _COLUMNS_MEASURED = 12, 100
_WIDE, _ROOM = 15, 62  # in line heights: a wide column, and all columns in a small window
_LONGEST_CELL = 500  # characters; laying out a whole essay would be slow
_READING_NAMES: dict[Setting, str] = {
    "sheet": "Sheet",
    "header": "First row",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
    "transpose": "Where the points are",
}


class _Cells(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.document = Document.empty()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else min(_ROWS, len(self.document.table.lines))

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.document.table.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        table = self.document.table
        if orientation == Qt.Orientation.Horizontal:
            return self._shown(table.columns[section].name, section, role)
        if role == _Role.ForegroundRole:
            return _faint()
        return str(table.lines[section] or section + 1) if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        has_text = role in (_Role.DisplayRole, _Role.ToolTipRole)
        column = self.document.table.columns[index.column()]
        return self._shown(column.text(index.row()) if has_text else "", index.column(), role)

    def _shown(self, text: str, column: int, role: int) -> Any:
        plan = self.document.plan
        if role == _Role.DisplayRole:
            return " ".join(text[:_LONGEST_CELL].split())
        if role == _Role.ToolTipRole and text:
            return escape_tool_tip(text[:_LONGEST_CELL])
        is_faint = role == _Role.ForegroundRole and plan.role(column) is Role.UNUSED
        return _faint() if is_faint else None


def _faint() -> QBrush:
    return QApplication.palette().brush(FAINT)


class FirstRows(RowTable):
    """Each row is headed by its line in the file."""

    def __init__(self) -> None:
        self._cells = _Cells()
        super().__init__(self._cells, "The first rows, as read")
        self._cells.setParent(self)
        self.setFrameShape(RowTable.Shape.NoFrame)
        self.setSelectionBehavior(RowTable.SelectionBehavior.SelectItems)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setHorizontalScrollMode(RowTable.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setAlternatingRowColors(True)
        line = self.fontMetrics().height()
        self.verticalHeader().show()
        # Or its empty part would have the light colour that the dark theme gives to outlines.
        self.verticalHeader().setStyleSheet(
            "QHeaderView, QHeaderView::section { background: transparent; border: none }"
            " QHeaderView::section { padding: 0 8px }"
        )
        self.verticalHeader().setDefaultSectionSize(line + 5)
        self.verticalHeader().setDefaultAlignment(_Align.AlignRight | _Align.AlignVCenter)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.horizontalHeader().setDefaultSectionSize(6 * line)
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().setDefaultAlignment(_Align.AlignLeft | _Align.AlignVCenter)
        self.horizontalHeader().setStretchLastSection(True)

    def show_document(self, document: Document) -> None:
        if document.table is self._cells.document.table:
            self._cells.document = document
            self.viewport().update()
            self.horizontalHeader().viewport().update()
            return
        self._cells.beginResetModel()
        self._cells.document = document
        self._cells.endResetModel()
        metrics, rows = self.fontMetrics(), range(min(_ROWS_MEASURED, self._cells.rowCount()))
        widths = []
        for column in document.table.columns[:_COLUMNS_MEASURED]:
            longest = max([column.name, *map(column.text, rows)], key=len)[:_LONGEST_CELL]
            widths.append(max(3, metrics.horizontalAdvance(longest) / metrics.height() + 1.6))
        # Long texts share the room that the other columns leave.
        spare = _ROOM - sum(min(width, _WIDE) for width in widths)
        most = _WIDE + max(0, spare) / max(1, sum(width > _WIDE for width in widths))
        for index, width in enumerate(widths):
            self.setColumnWidth(index, round(min(width, most) * metrics.height()))

    def scroll_to(self, column: int) -> None:
        self.scrollTo(self._cells.index(max(0, self.rowAt(0)), column))


class ReadingBar(QWidget):
    """A drop-down for each reading option that applies to the file."""

    chosen = Signal(object)  # a Remedy with the title of the chosen answer

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.boxes: dict[Setting, QComboBox] = {}
        for setting, name in _READING_NAMES.items():
            box = self.boxes[setting] = combo_box(name, partial(self._choose, setting))
            box.setToolTip(f"{name}. A change reads the file again.")
        layout = fill_layout(QHBoxLayout(self), None, *self.boxes.values())
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setStretch(0, 0)

    def refresh(self) -> None:
        metrics = self.fontMetrics()
        for setting, choice in reading_choices(self._workspace).items():
            box = self.boxes[setting]
            set_combo_items(box, list(choice.answers.items()), choice.in_use)
            box.setVisible(choice.applies)
            widest = max(map(metrics.horizontalAdvance, choice.answers), default=0)
            box.view().setMinimumWidth(widest + 3 * metrics.height())
            box.setMaximumWidth(metrics.horizontalAdvance(box.currentText()) + 3 * metrics.height())

    def _choose(self, setting: Setting, index: int) -> None:
        self.chosen.emit(Remedy(setting, (self.boxes[setting].itemText(index),)))
        self.refresh()  # show the old option until the file has been read with the new one
