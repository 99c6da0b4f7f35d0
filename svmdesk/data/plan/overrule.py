"""Applies the user's choices of columns to a plan. Each raises InputError if it is refused."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from svmdesk.data.kinds.base import KindOptions
from svmdesk.data.kinds.registry import parse_kind
from svmdesk.data.plan import changes
from svmdesk.data.plan.checks import check_features
from svmdesk.data.plan.copies import with_copies_guessed_again
from svmdesk.data.plan.guess import CHOSEN_KIND, guess_labels, revise
from svmdesk.data.plan.plan import Plan, Role
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.task_choice import with_classes
from svmdesk.data.plan.validation import Validation
from svmdesk.data.table import Table
from svmdesk.model.errors import InputError, Remedy


def choose_label(table: Table, plan: Plan, label: int) -> Plan:
    """Make the column the label. If it already is, the guess becomes the user's choice."""
    plan = revise(table, plan, Request(label=table.columns[label].name))
    return replace(plan, role_reasons={**plan.role_reasons, label: changes.CHOSEN_LABEL})


def choose_task(table: Table, plan: Plan, task: str) -> Plan:
    """Change the task. If it cannot use a label that was only guessed, the likeliest is taken."""
    request = Request(task=task)
    try:
        return revise(table, plan, request)
    except InputError:
        labels = guess_labels(table, plan.kinds, request)
        is_chosen = plan.label is not None and not plan.role_reason(plan.label).is_guess
        if is_chosen or not labels.candidates:
            raise
    label = labels.candidates[0]
    plan = revise(table, plan, replace(request, label=table.columns[label].name))
    return replace(plan, role_reasons={**plan.role_reasons, label: labels.role_reason})


def choose_role(table: Table, plan: Plan, columns: Collection[int], role: Role) -> Plan:
    """Give the columns a role. If the label is one of several columns, it is left unchanged."""
    if role in (Role.LABEL, Role.GROUP, Role.TIME) and len(columns) != 1:
        raise InputError(f"Only one column can be the {role}.")
    if role is Role.LABEL:
        return choose_label(table, plan, *columns)
    if not (chosen := set(columns) - {plan.label}):
        name = table.columns[plan.required_label].name
        raise InputError(f"{name} is the label. Choose another label first.", Remedy("label"))
    validation = plan.validation.without(chosen)
    if role is Role.GROUP:
        return choose_validation(table, plan, validation.by_group(chosen.pop()))
    if role is Role.TIME:
        return choose_validation(table, plan, replace(validation, time=chosen.pop()))
    revised = changes.with_validation(table, plan, validation)
    if role is Role.FEATURE:
        features = changes.inserted(revised.features, chosen)
    else:
        features = [index for index in revised.features if index not in chosen]
    return _checked(table, plan, changes.settled(changes.with_features(revised, features), chosen))


def choose_features(table: Table, plan: Plan, features: Sequence[int]) -> Plan:
    """Set the features. The group and time columns keep their roles."""
    return _checked(table, plan, changes.with_features(plan, features))


def choose_kind(table: Table, plan: Plan, columns: Collection[int], spelling: str) -> Plan:
    """Give the columns the kind that `spelling`, such as date:dmy, names."""
    kinds = {}
    for index in columns:
        old = plan.kinds[index]
        if old.spelling != spelling:
            options = KindOptions(old.missing or None, old.keeps_case)
            kinds[index] = parse_kind(spelling, table.columns[index], options), CHOSEN_KIND
    return _checked(table, plan, changes.with_kinds(table, plan, kinds))


def choose_details(table: Table, plan: Plan, columns: Collection[int], **details: Any) -> Plan:
    """Set fields that every kind has, `missing` and `keeps_case`, for these columns alone."""
    kinds = {
        index: (replace(plan.kinds[index], **details), plan.kind_reasons.get(index, ""))
        for index in columns
    }
    revised = changes.with_kinds(table, plan, kinds)
    if changes.affects_classes(plan, revised):
        revised = with_classes(table, revised, Request(at_least=plan.at_least))
    return _checked(table, plan, revised)


def choose_validation(table: Table, plan: Plan, validation: Validation) -> Plan:
    """Change how rows are held out. A new group or time column stops being a feature."""
    revised = changes.with_validation(table, plan, validation)
    return _checked(table, replace(plan, validation_reason=revised.validation_reason), revised)


def _checked(table: Table, before: Plan, plan: Plan) -> Plan:
    if not plan.features:
        raise InputError("At least one feature is needed. Choose another one first.")
    if (plan.features, plan.kinds) != (before.features, before.kinds):
        check_features(table, plan)
    return with_copies_guessed_again(table, before, plan)
