"""Summarises columns in the background, and only those that somebody looks at."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.phrasing.column_summary import ColumnSummary, summarise
from svmdesk.runtime.progress import Progress
from svmdesk.workspace.jobs import Runner

_Key = tuple[int, ColumnKind, object]  # the column, its kind, and for the label how it is read

_MOST_WAITING = 60  # more than a screen holds; earlier requests have scrolled out of view


class Summaries(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner("Summarising", self)
        self.document = Document.empty()
        self.table = self.document.table  # with the document's edits
        self._known: dict[_Key, ColumnSummary] = {}
        self._wanted: dict[int, None] = {}  # columns, in the order of asking
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._start)
        self.runner.busy_changed.connect(self._soon.start)

    @property
    def is_busy(self) -> bool:
        return self.runner.busy or bool(self._wanted)

    def follow(self, document: Document) -> None:
        before, self.document = self.document, document
        if document.table is not before.table or document.edits is not before.edits:
            self.table = edited(document.table, document.edits)
            self._known, self._wanted = {}, {}
            self.runner.abandon()

    def of(self, column: int) -> ColumnSummary | None:
        """The column's summary, or None until `arrived` announces it."""
        summary = self._known.get(_key(self.document, column))
        if summary is None:
            self._wanted[column] = None
            self._soon.start()
        return summary

    def _start(self) -> None:
        if self.runner.busy:
            return
        document, table = self.document, self.table
        keys = (_key(document, column) for column in list(self._wanted)[-_MOST_WAITING:])
        missing, self._wanted = [key for key in keys if key not in self._known], {}

        def work(progress: Progress) -> Iterator[tuple[_Key, ColumnSummary]]:
            for key in missing:
                progress(None)
                yield key, summarise(table, document.plan, key[0], document.edits.removed)

        if missing:
            self.runner.follow(work, self._keep)

    def _keep(self, result: tuple[_Key, ColumnSummary]) -> None:
        key, summary = result
        self._known[key] = summary
        self.arrived.emit()


def _key(document: Document, column: int) -> _Key:
    plan = document.plan
    return column, plan.kinds[column], plan.target if column == plan.label else None
