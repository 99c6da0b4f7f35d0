"""The base class of the Evaluate page's tabs, which refresh only while they are visible."""

from typing import Generic, TypeVar

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.registry import EVALUATIONS
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import fill_layout
from svmdesk.view.widgets.surfaces import GAP, MARGIN
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

E = TypeVar("E", bound=Evaluation)


# Generic comes first, as Qt does not pass on `__init_subclass__`.
class EvaluationTab(Generic[E], Panel):
    """A tab that shows the latest evaluation, greyed out while a new one is being computed.

    Its parts go into `stack`, and are absent while there is no evaluation.
    """

    def __init__(self, workspace: Workspace, evaluator: Evaluator, kind: type[E]) -> None:
        super().__init__(workspace)
        self._evaluator, self._kind = evaluator, kind
        self.shown: E | None = None
        self._body = QWidget()
        self.stack = QVBoxLayout(self._body)
        self.stack.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        fill_layout(QVBoxLayout(self), self._body).setContentsMargins(0, 0, 0, 0)
        evaluator.changed.connect(self.refresh_if_visible)

    def applies_to(self, analysis: Analysis) -> bool:
        return issubclass(EVALUATIONS[type(analysis.dataset.task)], self._kind)

    def refresh(self) -> None:
        has_model, latest = self.workspace.figure.analysis.model is not None, self._evaluator.latest
        own = latest if has_model and isinstance(latest, self._kind) else None
        self.setEnabled(own is not None and self._evaluator.is_current)
        self._body.setVisible(own is not None)
        if own is not self.shown:
            self.shown = own
            self.show_evaluation(own)

    def changeEvent(self, event: QEvent) -> None:
        """Tables are measured when they are filled, and full screen changes their font."""
        if event.type() == QEvent.Type.FontChange and self.shown is not None:
            self.show_evaluation(self.shown)

    def show_evaluation(self, evaluation: E | None) -> None:
        raise NotImplementedError
