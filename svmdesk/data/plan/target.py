"""The Data page's changes of what is predicted, which supply what a command's options would name.

Each raises InputError if it is refused.
"""

import numpy as np

from svmdesk.data.plan import changes
from svmdesk.data.plan.copies import with_copies_guessed_again
from svmdesk.data.plan.guess import revise
from svmdesk.data.plan.overrule import choose_task
from svmdesk.data.plan.plan import Plan
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.task_choice import MOST_NUMBERED_CLASSES
from svmdesk.data.table import Table
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Regression


def switch_task(table: Table, plan: Plan, task: str) -> Plan:
    """Change the task.

    For classes, a label of many different numbers is split near its median. For outliers, a label
    of two classes stays as the known outliers, so that it is never trained on.
    """
    if task == Outliers.NAME and plan.label is not None and 0 < len(plan.classes) <= 2:
        plan = changes.settled(plan, [plan.label])
    if task != Classification.NAME or plan.classes:
        return choose_task(table, plan, task)
    if plan.label is None:
        try:
            plan = choose_task(table, plan, task)
        except InputError:  # every candidate has too many values
            plan = choose_task(table, plan, Regression.NAME)
    if len(np.unique(_numbers(table, plan))) <= MOST_NUMBERED_CLASSES:
        return choose_task(table, plan, task)
    return revise(table, plan, Request(task=task, at_least=_middle(table, plan)))


def split(table: Table, plan: Plan, at_least: float | None) -> Plan:
    """Split the label's numbers into two classes: at this value, or else near their median."""
    value = _middle(table, plan) if at_least is None else at_least
    return revise(table, plan, Request(at_least=value))


def without_label(table: Table, plan: Plan) -> Plan:
    """The plan of a task that needs no label. Known outliers' marks do not become a feature."""
    if plan.label is None:
        return plan
    revised = changes.with_label(table, plan, None, changes.CHOSEN_LABEL)
    if plan.classes:
        others = [index for index in revised.features if index != plan.label]
        revised = changes.with_features(revised, others)
    return with_copies_guessed_again(table, plan, revised)


def _numbers(table: Table, plan: Plan) -> Floats:
    numbers = plan.label_numbers(table.columns[plan.required_label], table.decimal)
    return numbers[np.isfinite(numbers)]


def _middle(table: Table, plan: Plan) -> float:
    """A value near the label's median that leaves rows on both sides, rounded if that does too."""
    numbers = np.sort(_numbers(table, plan))
    if not len(numbers) or numbers[0] == numbers[-1]:
        name = table.columns[plan.required_label].name
        raise InputError(f"{name} has no two different numbers to split between.")
    median = max(numbers[len(numbers) // 2], numbers[numbers > numbers[0]][0])
    low, high = numbers[2 * len(numbers) // 5], numbers[3 * len(numbers) // 5]
    rounded = (float(f"{median:.{digits}g}") for digits in range(1, 7))
    return next((value for value in rounded if low < value <= high), float(median))
