"""The commands that put the ROC curve, the threshold or the grid beside the picture."""

from collections.abc import Callable

from svmdesk.data.plan.plan import Plan
from svmdesk.view.commands.registry import Command
from svmdesk.workspace.workspace import Workspace


def chart_commands(workspace: Workspace) -> list[Command]:
    def command(
        name: str, title: str, keys: str, hint: str, suits: Callable[[Plan], bool]
    ) -> Command:
        def is_open() -> bool:
            return workspace.view.beside == name

        return Command(
            f"beside.{name}",
            title,
            lambda: workspace.change_view(beside=None if is_open() else name),
            keys,
            hint=hint,
            # An open view keeps its command, so that it can be closed after a change of task.
            visible=lambda: suits(workspace.document.plan) or is_open(),
            checked=is_open,
        )

    return [
        command(
            "roc",
            "ROC curve",
            "Ctrl+8",
            "Recall against false alarms, on held-out rows",
            lambda plan: plan.label is not None and not plan.predicts_numbers,
        ),
        command(
            "threshold",
            "Threshold",
            "Ctrl+9",
            "Each class's held-out scores, with a threshold to drag",
            lambda plan: plan.classifies and len(plan.classes) <= 2,
        ),
        command(
            "grid",
            "Grid of models",
            "Ctrl+G",
            "The held-out score for each C and γ",
            lambda plan: plan.task_type.uses("C"),
        ),
    ]
