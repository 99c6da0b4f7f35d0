"""Summarises columns in the background, and only those that somebody looks at."""

from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Signal

from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.plan.plan import Plan
from svmdesk.data.table import Table
from svmdesk.model.arrays import Indices
from svmdesk.phrasing.column_summary import ColumnSummary, summarise
from svmdesk.workspace.on_demand import OnDemand


@dataclass(frozen=True)
class _Request:
    """A summary outlasts any change of the plan that leaves its column as it is."""

    column: int
    kind: ColumnKind
    target: object  # for the label, how it is read
    plan: Plan = field(compare=False)


class Summaries(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document.empty()
        self.table = self.document.table  # with the document's edits
        self._summaries = OnDemand[_Request, ColumnSummary]("Summarising", self, self.arrived.emit)

    @property
    def is_busy(self) -> bool:
        return self._summaries.is_busy

    def follow(self, document: Document) -> None:
        before, self.document = self.document, document
        if document.table is not before.table or document.edits is not before.edits:
            self.table = edited(document.table, document.edits)
            self._summaries.start_over(partial(_summary, self.table, document.edits.removed))

    def of(self, column: int) -> ColumnSummary | None:
        """The column's summary, or None until `arrived` announces it."""
        plan = self.document.plan
        target = plan.target if column == plan.label else None
        return self._summaries.get(_Request(column, plan.kinds[column], target, plan))


def _summary(table: Table, removed: Indices, request: _Request) -> ColumnSummary:
    return summarise(table, request.plan, request.column, removed)
