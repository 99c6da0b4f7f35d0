"""The choice of the label and the task.

It reads “Predict [price] as ( A number )”, or “Use [no label] for ( Unusual rows )”.
"""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmdesk.data.plan.plan import Plan, Role
from svmdesk.data.sparse import without_plain
from svmdesk.data.table import number_text
from svmdesk.model.tasks.registry import TASKS
from svmdesk.view.data.attempt import Attempt
from svmdesk.view.widgets.plain import FAINT, combo_box, fill_layout, label
from svmdesk.view.widgets.segmented_control import SegmentedControl
from svmdesk.workspace import choosing
from svmdesk.workspace.workspace import Workspace

_NARROWEST_BOX, _WIDEST_BOX = 4, 14  # in line heights
_TITLES = {
    "classify": ("Classes", "Tell the label's values apart, or split a number into two classes"),
    "regress": ("A number", "Predict the label's value, by ε-regression"),
    "outliers": ("Unusual rows", "Find the rows that are unlike the rest, by the one-class SVM"),
}


class TaskBar(QWidget):
    def __init__(self, workspace: Workspace, attempt: Attempt) -> None:
        super().__init__()
        self._workspace, self._attempt = workspace, attempt
        self.title = label("Predict", bold=True)  # the page places it, in line with its others
        self.joint = label("as", FAINT)
        self.label = combo_box("Label column", self._label_chosen)
        self.label.setMinimumWidth(_NARROWEST_BOX * self.fontMetrics().height())
        self.label.setMaximumWidth(_WIDEST_BOX * self.fontMetrics().height())
        self.tasks = SegmentedControl([_TITLES[name][0] for name in TASKS])
        self.tasks.chosen.connect(lambda index: attempt(choosing.use_task, list(TASKS)[index]))
        for name, button in zip(TASKS, self.tasks.buttons, strict=True):
            button.setToolTip(_TITLES[name][1])
            metrics = button.fontMetrics()  # the same width, chosen or not
            button.setFixedWidth(
                metrics.horizontalAdvance(button.text()) + 3 * metrics.height() // 2
            )
        self._listed: object = None
        self._offered: list[int | None] = []  # the column of each entry; None for “no label”
        layout = fill_layout(QHBoxLayout(self), self.label, self.joint, self.tasks)
        layout.addStretch(0)
        layout.setStretch(0, 1)
        layout.setContentsMargins(0, 0, 0, 0)

    def refresh(self) -> None:
        table, plan = self._workspace.document.table, self._workspace.document.plan
        if self._listed != (listed := (table, plan.task_type.NEEDS_LABEL)) or (
            plan.label not in self._offered
        ):
            self._listed = listed
            # Any other column of a sparse table can be made the label by its role.
            columns = sorted({*without_plain(table), *([] if plan.label is None else [plan.label])})
            self._offered = [*([] if plan.task_type.NEEDS_LABEL else [None]), *columns]
            self.label.clear()
            self.label.addItems(
                ["(no label)" if i is None else table.columns[i].name for i in self._offered]
            )
        self.title.setText("Predict" if plan.task_type.NEEDS_LABEL else "Use")
        self.joint.setText("as" if plan.task_type.NEEDS_LABEL else "for")
        self.label.setCurrentIndex(self._offered.index(plan.label))
        self.tasks.show_chosen(list(TASKS).index(plan.task))

    def _label_chosen(self, index: int) -> None:
        if (column := self._offered[index]) is None:
            self._attempt(choosing.use_no_label)
        else:
            self._attempt(choosing.use_role, [column], Role.LABEL)


def task_sentence(plan: Plan) -> str:
    """Why the task was guessed, or else what the user's choice means."""
    if not plan.task_type.NEEDS_LABEL:
        if plan.label is None:
            return (
                "No label is needed. If a column marks known outliers, choose it to test on them."
            )
        return "The label only tests the result, and is never trained on."
    if plan.at_least is not None:
        return f"The rows below {number_text(plan.at_least)} are the −1 class."
    return plan.task_reason.sentence
