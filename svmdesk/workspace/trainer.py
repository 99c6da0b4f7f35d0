"""Keeps a figure following the document, off the main thread."""

from PySide6.QtCore import QObject, QTimer, Signal

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.document import Document
from svmdesk.data.table import Table
from svmdesk.drawing.figure import Figure, figure_of
from svmdesk.model.progress import Watch
from svmdesk.workspace.jobs import Runner

_GRACE_MS = 300
_CELLS_WORTH_A_PREVIEW = 200_000


class Trainer(QObject):
    """The newest request always wins.

    An overtaken solve gets a short grace to finish, or nothing would be shown during a steady
    drag. Its figure is then shown, but `is_current` stays false and the window says so.
    """

    figure_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner("Solving", self)
        self.figure = figure_of(unsolved(Document.empty()))
        self.is_current = False
        self._wanted: tuple[Document, Table | None] = self.figure.analysis.document, None
        self._running: tuple[Document, Table | None] = self._wanted
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._start)

    def request(self, document: Document, new_table: Table | None) -> None:
        self._wanted, self.is_current = (document, new_table), False
        if not self.runner.busy or not document.same_columns(self._running[0]):
            self._start()
        elif not self._grace.isActive():
            self._grace.start()

    def close(self) -> None:
        self._grace.stop()
        self.runner.close()

    def _start(self) -> None:
        self._grace.stop()
        document, new_table = self._running = self._wanted
        earlier = self.figure
        is_large = (
            len(document.table.lines) * len(document.choices.features) > _CELLS_WORTH_A_PREVIEW
        )
        preview = is_large and not document.same_columns(earlier.analysis.document)

        def work(watch: Watch) -> Figure:
            analysis = unsolved(document, earlier.analysis)
            if not preview:
                analysis = solved(analysis, earlier.analysis, watch)
            figure = figure_of(analysis, earlier, new_table)
            _ = figure.remarks, analysis.suspects  # worked out here, to spare the main thread
            return figure

        self.runner.start(work, self._show)

    def _show(self, figure: Figure) -> None:
        self.figure = figure
        self.is_current = self._running is self._wanted and figure.analysis.outcome is not None
        self.figure_changed.emit()
        if not self.is_current:
            self._start()
