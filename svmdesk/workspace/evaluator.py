"""Keeps the held-out score up to date. Evaluation starts once edits pause."""

from PySide6.QtCore import QObject, QTimer, Signal

from svmdesk.analysis.evaluation import evaluate, explained
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.data.table import Table
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.trainer import estimated_work
from svmdesk.workspace.workspace import Workspace

PAUSE_MS = 350
MAX_AUTOMATIC_WORK = 7_500_000  # summed over the folds; larger evaluations wait for a click


class Evaluator(QObject):
    """Evaluates in the background. Any change cancels that, so it never slows a drag."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.runner = Runner("Holding rows out", self)
        self.test: Table | None = None
        self.latest: Evaluation | None = None  # it may be out of date; see `is_current`
        self.is_current = False
        self.refusal: InputError | None = None
        self._in_depth = self._is_stopped = False
        self._subject: object = (
            workspace.document.training_inputs,
            workspace.document.plan.validation,
            None,
        )
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._start_unasked)
        workspace.opened.connect(lambda: self.set_test(None))
        workspace.document_changed.connect(self._notice_change)
        workspace.figure_changed.connect(self._follow_figure)
        self.runner.failed.connect(lambda text: self._refuse(InputError(text)))
        self.runner.busy_changed.connect(self.changed)

    @property
    def evaluation(self) -> Evaluation | None:
        """The evaluation of the displayed model, or None if there is none yet."""
        return self.latest if self.is_current and self._has_model else None

    @property
    def needs_asking(self) -> bool:
        """Whether work remains that will not begin until `start` is called."""
        if self.runner.busy or self.refusal is not None or not self._has_model:
            return False
        if self.is_current:
            return self._is_stopped and self._lacks_depth
        return self._is_stopped or self._is_too_large

    def set_test(self, table: Table | None) -> None:
        self.test = table
        self._notice_change()

    def set_in_depth(self, in_depth: bool) -> None:
        """While it is set, tables of any size are evaluated, with calibration and importance."""
        self._in_depth = in_depth
        if in_depth and not self.runner.busy:
            self.start()

    def start(self) -> None:
        self._pause.stop()
        analysis, test, latest = self._workspace.figure.analysis, self.test, self.latest
        if not self._has_model or self.refusal or (self.is_current and not self._lacks_depth):
            return

        def work(progress: Progress) -> Evaluation:
            evaluation = explained(known, progress) if known else evaluate(analysis, test, progress)
            _ = evaluation.score  # fills the cache, so that the main thread need not
            return evaluation

        known = latest if self.is_current else None
        self._is_stopped = True  # `adopt` clears it if the work finishes
        self.runner.start(work, self.adopt, self._refuse)

    def adopt(self, evaluation: Evaluation) -> None:
        """Make an evaluation the latest, unless the model has changed since it began."""
        evaluated = evaluation.analysis.document
        if (evaluated.training_inputs, evaluated.plan.validation, self.test) != self._subject:
            return
        self.latest, self.is_current = self._brought_up_to_date(evaluation), True
        self._is_stopped = False
        self.start()
        self.changed.emit()

    def close(self) -> None:
        self._pause.stop()
        self.runner.close()

    @property
    def _has_model(self) -> bool:
        workspace = self._workspace
        return workspace.trainer.is_current and workspace.figure.analysis.model is not None

    @property
    def _lacks_depth(self) -> bool:
        return self._in_depth and self.latest is not None and not self.latest.is_explained

    @property
    def _is_too_large(self) -> bool:
        document = self._workspace.document
        refits = 0 if self.test else document.plan.validation.folds or document.row_count
        return not self._in_depth and estimated_work(document) * refits > MAX_AUTOMATIC_WORK

    def _notice_change(self) -> None:
        document = self._workspace.document
        if (
            subject := (document.training_inputs, document.plan.validation, self.test)
        ) == self._subject:
            return
        self._subject, self.refusal = subject, None
        self.is_current = self._is_stopped = False
        if self.latest is not None and not self.latest.analysis.document.same_columns(document):
            self.latest = None
        self.runner.cancel()
        self._pause.start()
        self.changed.emit()

    def _follow_figure(self) -> None:
        if self.is_current and self.latest is not None and self._has_model:
            self.latest = self._brought_up_to_date(self.latest)
        if not self.runner.busy:
            self._pause.start()
        self.changed.emit()

    def _brought_up_to_date(self, evaluation: Evaluation) -> Evaluation:
        """Follow changes that need no refit: a new threshold, or a record of tuning."""
        analysis = self._workspace.figure.analysis
        if not self._has_model or analysis.document is evaluation.analysis.document:
            return evaluation
        return evaluation.following(analysis)

    def _start_unasked(self) -> None:
        if not (self._is_stopped or self._is_too_large):
            self.start()

    def _refuse(self, error: InputError) -> None:
        self.latest, self.is_current, self.refusal = None, False, error
