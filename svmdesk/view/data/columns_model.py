"""A Qt model with a row for each column of the table."""

from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from svmdesk.data.document import Document
from svmdesk.data.plan.plan import Plan
from svmdesk.data.wording import counted
from svmdesk.model.errors import Remedy
from svmdesk.phrasing.column_summary import KIND_TITLES, ColumnSummary, whole_percent
from svmdesk.view.shell.remedies import single_remedies
from svmdesk.view.widgets.plain import escape_tool_tip
from svmdesk.view.widgets.row_table import ROOT, Index
from svmdesk.workspace.summaries import Summaries

_Role = Qt.ItemDataRole


class Field(IntEnum):
    NAME = 0
    ROLE = 1
    KIND = 2
    VALUES = 3
    GAPS = 4
    WHY = 5


# The spaces align the headings with the cells' text.
_HEADINGS = "   Column", "  Role", "  Kind", " Values", "Gaps ", " Why"


class ColumnsModel(QAbstractTableModel):
    """A column is summarised only when its row is drawn, so thousands of columns stay fast."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.summaries = Summaries(self)
        self.shown: list[int] = []  # for each row of this model, the column's index in the table
        self._listed: object = None

    @property
    def plan(self) -> Plan:
        return self.summaries.document.plan

    def show_columns(self, document: Document, search_text: str) -> None:
        """List the columns whose names contain `search_text`."""
        wanted = search_text.strip().casefold()
        if self._listed == (document.table, wanted):
            self.summaries.follow(document)
            return
        self.beginResetModel()
        self._listed = document.table, wanted
        self.summaries.follow(document)
        columns = enumerate(document.table.columns)
        self.shown = [index for index, column in columns if wanted in column.name.casefold()]
        self.endResetModel()

    def summary(self, row: int) -> ColumnSummary | None:
        return self.summaries.of(self.shown[row])

    def remedies(self, row: int) -> list[Remedy]:
        """What the row's notes offer, one for each button."""
        summary = self.summary(row)
        offered = (note.remedy for note in summary.notes if note.remedy) if summary else ()
        return [single for remedy in offered for single in single_remedies(remedy)]

    def is_a_choice(self, index: Index) -> bool:
        """Whether the cell is a drop-down. How the label is read follows from the task."""
        is_label = self.shown[index.row()] == self.plan.label
        return index.column() == Field.ROLE or (index.column() == Field.KIND and not is_label)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == _Role.TextAlignmentRole and section == Field.GAPS:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return _HEADINGS[section] if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        text = self.text(index.row(), Field(index.column()))
        if role != _Role.ToolTipRole:
            return text
        if index.column() == Field.GAPS and text:
            summary = self.summary(index.row())
            return summary and f"{counted(summary.gaps, 'gap')} in {counted(summary.rows, 'row')}"
        is_cut_at_times = index.column() in (Field.NAME, Field.VALUES)
        return escape_tool_tip(text) if text and is_cut_at_times else None

    def text(self, row: int, field: Field) -> str:
        """A cell's text. Values have a headline and a line of detail."""
        column, plan = self.shown[row], self.plan
        if field is Field.NAME:
            return self.summaries.table.columns[column].name
        if field is Field.ROLE:
            return str(plan.role(column))
        if field is Field.KIND:
            return (
                "classes"
                if column == plan.label and plan.classes
                else KIND_TITLES[plan.kinds[column].spelling]
            )
        summary = self.summary(row)
        if field is Field.WHY:
            notes = [note.text for note in summary.notes] if summary else []
            is_asked = summary is not None and summary.is_unsettled  # its note is its reason
            return " ".join(notes if is_asked else [plan.reason(column), *notes]).strip()
        if summary is None:
            return ""
        if field is Field.VALUES:
            return f"{summary.values.headline}\n{summary.values.detail}".strip()
        gaps = summary.gaps
        return whole_percent(gaps, summary.rows) if gaps else ""
