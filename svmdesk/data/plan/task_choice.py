"""Chooses the task that a label column calls for, and what the task needs of that column."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmdesk.data.classes import class_indices, class_key, has_value
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.plan.class_choice import MOST_CLASSES, choose_classes, classes_in
from svmdesk.data.plan.plan import Plan, split_classes
from svmdesk.data.plan.reason import Reason
from svmdesk.data.plan.request import NO_REQUEST, Request
from svmdesk.data.table import Table, number_text
from svmdesk.data.wording import quoted
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.regression import Regression

MOST_NUMBERED_CLASSES = 12  # more whole numbers are likelier to be a count

_CHOSEN_TASK = Reason("", "You chose the task.", is_guess=False)
_CLASS_HEADERS = frozenset({"class", "classes", "label", "labels"})
# Whole numbers are about equally frequent if none is rarer than this, nor this much commoner.
_FEWEST_ROWS_PER_CLASS, _MOST_IMBALANCE = 3, 3


def with_task(table: Table, plan: Plan, request: Request) -> Plan:
    """Choose the task and the classes for the plan's label. Raises InputError."""
    if request.task is None:
        task, sentence = _guess_task(table, plan, request)
        plan = replace(plan, task=task, task_reason=Reason("", sentence))
    else:
        plan = replace(plan, task=request.task, task_reason=_CHOSEN_TASK)
    # Two classes serve classification and known outliers alike.
    if 0 < len(plan.classes) <= 2 and not (plan.predicts_numbers or request.asks_for_classes):
        return plan if plan.task_type.NEEDS_LABEL else _with_rarer_outliers(table, plan)
    return with_classes(table, plan, request)


def calls_for_regression(table: Table, kinds: Sequence[ColumnKind], label: int) -> bool:
    """Whether the column, as the label, would by default be a number to predict."""
    return _guess_task(table, Plan(label, (), (), tuple(kinds)), NO_REQUEST)[0] == Regression.NAME


def with_classes(table: Table, plan: Plan, request: Request) -> Plan:
    """Choose the classes that the plan's task needs, if any. Raises InputError."""
    plan = replace(plan, classes=(), at_least=None)
    if plan.label is None:
        return plan
    if plan.predicts_numbers:
        if request.asks_for_classes:
            raise InputError(f"classes do not apply to {plan.task_type.TITLE}.", Remedy("classify"))
        _check_numbers(table, plan, "to predict")
        return plan
    if request.at_least is not None:
        return _split(table, plan, request.at_least, request)
    is_needed = plan.task_type.NEEDS_LABEL or request.asks_for_classes
    try:
        classes = choose_classes(table, plan.label, plan.kinds[plan.label], request)
    except InputError:
        if is_needed:
            raise
        return plan
    if is_needed:
        return replace(plan, classes=classes)
    # Only two classes can tell known outliers from the rest.
    return (
        _with_rarer_outliers(table, replace(plan, classes=classes)) if len(classes) == 2 else plan
    )


def _with_rarer_outliers(table: Table, plan: Plan) -> Plan:
    """Of two named classes, make the rarer +1, so that it stands for the known outliers."""
    if len(plan.classes) != 2 or plan.at_least is not None:
        return plan
    indices = class_indices(plan.labels_in(table), plan.classes, keep_case=plan.keeps_case)
    is_commoner = np.count_nonzero(indices == 0) > np.count_nonzero(indices == 1)
    return replace(plan, classes=plan.classes[::-1]) if is_commoner else plan


def _guess_task(table: Table, plan: Plan, request: Request) -> tuple[str, str]:
    """The task's name, and the reason."""
    label = plan.required_label
    column, kind = table.columns[label], plan.kinds[label]
    if request.asks_for_classes:
        return Classification.NAME, "You chose its classes."
    if not isinstance(kind, NumberKind):
        why = "The file declares its values" if column.declared else "Its values are text"
        return Classification.NAME, f"{why}, so they are classes."
    codes = set(map(class_key, kind.missing))
    found = classes_in(table, label, MOST_CLASSES + 1 + len(codes), needs_numbers=False)
    counts = [each.count for each in found if class_key(each.name) not in codes]
    if len(counts) <= 2:
        return Classification.NAME, "Its two values are classes."
    numbers = plan.label_numbers(table.columns[label], table.decimal)
    if (numbers != np.floor(numbers))[np.isfinite(numbers)].any():
        return Regression.NAME, "It holds numbers with decimals, so its value is predicted."
    if len(counts) <= MOST_NUMBERED_CLASSES:
        return Classification.NAME, f"It holds only {len(counts)} whole numbers, taken as classes."
    if len(counts) <= MOST_CLASSES:
        if column.header.strip().casefold() in _CLASS_HEADERS:
            return Classification.NAME, "Its name says that its numbers are classes."
        if max(counts) / _MOST_IMBALANCE <= min(counts) >= _FEWEST_ROWS_PER_CLASS:
            return Classification.NAME, "Its numbers are about equally frequent, as classes are."
    return Regression.NAME, "It holds many different numbers, so its value is predicted."


def _split(table: Table, plan: Plan, at_least: float, request: Request) -> Plan:
    if request.positive is not None or request.negative is not None:
        raise InputError("the classes are either named or split at a value, but not both.")
    _check_numbers(table, plan, "to split into classes")
    column = table.columns[plan.required_label]
    numbers = plan.label_numbers(column, table.decimal)
    low, high = float(np.nanmin(numbers)), float(np.nanmax(numbers))
    if not low < at_least <= high:
        raise InputError(
            f"{column.name} runs from {number_text(low)} to {number_text(high)}, so a split at "
            f"{number_text(at_least)} leaves one class empty."
        )
    return replace(plan, classes=split_classes(at_least), at_least=at_least)


def _check_numbers(table: Table, plan: Plan, purpose: str) -> None:
    """Refuse a label that is not mostly numbers. Stray text only costs its own row."""
    column = plan.labels_in(table)
    is_number = np.isfinite(plan.label_numbers(column, table.decimal))
    others = np.flatnonzero(has_value(column) & ~is_number)
    if np.count_nonzero(is_number) <= len(others):
        held = f"text such as {quoted(column.text(int(others[0])))}" if len(others) else "nothing"
        raise InputError(
            f"the label column, {column.name}, holds {held}, and no number {purpose}.",
            Remedy("label"),
        )
