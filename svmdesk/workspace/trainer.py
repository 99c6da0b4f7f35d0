"""Retrains in the background whenever the document changes, and builds the figure to show."""

import time
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.document import Document
from svmdesk.data.table import Table
from svmdesk.drawing.picture.figure import Figure, figure_of
from svmdesk.runtime.progress import Progress
from svmdesk.workspace.jobs import Runner

GRACE_MS = 300
_PREVIEW_ABOVE_CELLS = 200_000
_FEATURES_PER_TEXT_COLUMN = 4
_KERNEL_VALUES_PER_CELL = 50


class FigureRequest(NamedTuple):
    """A request for a figure: the document, a table to predict, and the pair of classes to show."""

    document: Document
    new_table: Table | None = None
    pair: tuple[str, str] | None = None
    trial: str | None = None
    fold: int = 0


def estimated_work(document: Document) -> int:
    """A rough estimate of the cost of training, as a number of table cells to process."""
    plan, rows = document.plan, len(document.table.lines)
    # Each point is in a pair with every other class, and a text column is several features.
    width = len(plan.features) + _FEATURES_PER_TEXT_COLUMN * len(plan.text)
    cells = rows * width * max(1, len(plan.classes) - 1)
    return cells if document.settings.is_linear else max(cells, rows**2 // _KERNEL_VALUES_PER_CELL)


class Trainer(QObject):
    """Computes the figure for the most recent request.

    A solve that is superseded gets a short grace period to finish, because otherwise nothing would
    be shown during a continuous drag. Its figure is then shown, but `is_current` stays false.
    For large new data, the points are shown first as a preview, and trained afterwards.
    """

    figure_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner("Solving", self)
        self.figure = figure_of(unsolved(Document.empty()))
        self.is_current = False
        self._running = self._wanted = FigureRequest(self.figure.analysis.document)
        # The times at which the running request and the displayed figure became out of date.
        self._superseded_at = self._outdated_at = 0.0
        self._grace = QTimer(self, singleShot=True, interval=GRACE_MS)
        self._grace.timeout.connect(self._start)

    @property
    def seconds_behind(self) -> float:
        """How long the displayed figure has been out of date."""
        return 0.0 if self.is_current else time.monotonic() - self._outdated_at

    def request(self, order: FigureRequest) -> None:
        if self._running is self._wanted:
            self._superseded_at = time.monotonic()
        if self.is_current:
            self._outdated_at = self._superseded_at
        self._wanted, self.is_current = order, False
        wanted, running = order.document, self._running.document
        if not wanted.same_source(running):
            self.runner.abandon()  # a new table must not wait for a solve of the old one
        is_like = (
            wanted.same_source(running) and wanted.plan.for_training == running.plan.for_training
        )
        if not self.runner.busy or not is_like:
            self._start()
        elif not self._grace.isActive():
            self._grace.start()

    def close(self) -> None:
        self._grace.stop()
        self.runner.close()

    def _start(self) -> None:
        self._grace.stop()
        document, new_table, pair, trial, fold = self._running = self._wanted
        earlier = self.figure
        is_large = estimated_work(document) > _PREVIEW_ABOVE_CELLS
        preview = is_large and not document.same_columns(earlier.analysis.document)

        def work(progress: Progress) -> Figure:
            analysis = unsolved(document, earlier.analysis)
            if not preview:
                analysis = solved(analysis, earlier.analysis, progress)
            figure = figure_of(analysis.with_pair(pair), earlier, new_table, progress)
            if trial is not None:  # imported late, so that the window opens sooner
                from svmdesk.drawing.picture.trials import with_trial

                figure = with_trial(figure, trial, fold, progress)
            # Fill these cached properties now, so that the main thread need not compute them.
            _ = figure.remarks, figure.analysis.default_gamma
            return figure

        self.runner.start(work, self._show)

    def _show(self, figure: Figure) -> None:
        self.figure, self._outdated_at = figure, self._superseded_at
        self.is_current = self._running is self._wanted and figure.analysis.outcome is not None
        self.figure_changed.emit()
        if not self.is_current:
            self._start()
