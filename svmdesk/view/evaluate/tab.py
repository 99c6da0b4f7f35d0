"""The base class of the Evaluate page's tabs, which refresh only while they are visible."""

from svmdesk.analysis.evaluation import Evaluation
from svmdesk.view.widgets.panel import Panel
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace


class EvaluationTab(Panel):
    """A tab that shows the latest evaluation, greyed out while a new one is being computed."""

    def __init__(self, workspace: Workspace, evaluator: Evaluator) -> None:
        super().__init__(workspace)
        self._evaluator = evaluator
        self.shown: Evaluation | None = None
        evaluator.changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        has_model = self.workspace.figure.analysis.classifier is not None
        latest = self._evaluator.latest if has_model else None
        self.setEnabled(latest is not None and self._evaluator.is_current)
        if latest is not self.shown:
            self.shown = latest
            self.show_evaluation(latest)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        raise NotImplementedError
