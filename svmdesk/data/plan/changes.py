"""Overrules one part of a plan, and keeps whatever else the user has decided.

The results are not checked, as several changes may be needed to reach a usable plan.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from svmdesk.data.classes import class_key
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.date import DateKind
from svmdesk.data.plan.checks import check_selection
from svmdesk.data.plan.plan import Plan, Role
from svmdesk.data.plan.reason import IDENTIFIER, Reason
from svmdesk.data.plan.roles import FEATURES_OF_A_PLANE, Roles, date_columns, guess_roles
from svmdesk.data.plan.time_order import find_time
from svmdesk.data.plan.validation import Validation, why_held_out_so
from svmdesk.data.table import Table
from svmdesk.model.errors import InputError, Remedy

CHOSEN_LABEL = Reason("", "You chose it as the label.", is_guess=False)
LEFT_OUT = Reason("not chosen", "You left it out.", is_guess=False)

_CHOSEN_FEATURE = Reason("", "You chose it as a feature.", is_guess=False)
_CHOSEN_IDENTIFIER = Reason(
    IDENTIFIER, "You chose it as a feature, though it looks like an identifier.", is_guess=False
)
_GROUP_FROM_A_FEATURE = Reason(
    "the groups", "You chose it for the groups, so it is no longer a feature.", is_guess=False
)


def with_label(table: Table, plan: Plan, label: int | None, reason: Reason) -> Plan:
    """Change the label, and guess again the old label's role and every role that was guessed.

    The task and the classes are left for the caller to choose.
    """
    columns = range(len(plan.kinds))
    guessed = {
        i for i in columns if i != label and (i == plan.label or plan.role_reason(i).is_guess)
    }
    if label is not None:
        plan = _with_validation(table, plan, plan.validation.without({label}))
        plan = replace(plan, role_reasons={**plan.role_reasons, label: reason})
    features = tuple(index for index in plan.features if index != label)
    plan = replace(plan, label=label, classes=(), at_least=None, features=features)
    return with_guessed_roles(table, plan, guessed)


def with_dates_guessed_again(table: Table, before: Plan, plan: Plan) -> Plan:
    """Dates are features by default only if the task has a label, so they follow a new task."""
    if before.task_type.NEEDS_LABEL == plan.task_type.NEEDS_LABEL:
        return plan
    dates, time = date_columns(plan), plan.validation.time
    plan = with_guessed_roles(table, plan, {i for i in dates if plan.role_reason(i).is_guess})
    if time is not None and time in dates and not plan.validation_reason.is_guess:
        return _with_roles(plan, guess_roles(table, plan), {time})
    return plan


def with_kinds(table: Table, plan: Plan, kinds: Mapping[int, tuple[ColumnKind, str]]) -> Plan:
    """Change the kinds of some columns. `kinds` maps a column to its new kind and the reason.

    A guessed role is guessed again, since a column that could not be read may now be usable. A
    feature stays a feature, unless it turns out to be the time column.
    """
    changed = {index for index, (kind, _) in kinds.items() if kind != plan.kinds[index]}
    revised = replace(
        plan,
        kinds=tuple(kinds[i][0] if i in kinds else kind for i, kind in enumerate(plan.kinds)),
        kind_reasons={**plan.kind_reasons, **{i: reason for i, (_, reason) in kinds.items()}},
    )
    time = plan.validation.time
    if time is not None and time in changed and not plan.role_reason(time).is_guess:
        _check_time(table, revised, time)
        revised = _with_roles(revised, guess_roles(table, revised), {time})
    open_columns = {
        index
        for index in changed - {plan.label}
        if plan.role_reason(index).is_guess
        if plan.role(index) is not Role.FEATURE or isinstance(revised.kinds[index], DateKind)
    }
    revised = with_guessed_roles(table, revised, open_columns)
    return replace(revised, features=_in_order(revised, revised.features))


def affects_classes(before: Plan, plan: Plan) -> bool:
    """Whether the label's kind has changed so that its classes must be chosen again."""
    if plan.label is None:
        return False
    old, new = before.kinds[plan.label], plan.kinds[plan.label]
    if old.keeps_case != new.keeps_case:
        return True
    codes = set(map(class_key, new.missing))
    loses_a_class = not codes.isdisjoint(map(class_key, plan.classes))
    return old.missing != new.missing and (loses_a_class or bool(before.label_codes))


def with_features(plan: Plan, features: Sequence[int], why_left_out: Reason = LEFT_OUT) -> Plan:
    """Set the features. The group and time columns keep their roles, even as features."""
    before, after, reasons = set(plan.features), set(features), dict(plan.role_reasons)
    for index in (before ^ after) - {plan.label, plan.validation.group, plan.validation.time}:
        if index in before:
            reasons[index] = why_left_out
        else:
            is_suspect = plan.role_reason(index).summary == IDENTIFIER
            reasons[index] = _CHOSEN_IDENTIFIER if is_suspect else _CHOSEN_FEATURE
    kinds, time = list(plan.kinds), plan.validation.time
    if time in after:  # a date gives its number of days only if there are few other features
        whole = kinds[time].as_feature()
        kinds[time] = (len(after) > FEATURES_OF_A_PLANE and whole.as_time_only()) or whole
    features = _in_order(plan, features)
    return replace(plan, features=features, kinds=tuple(kinds), role_reasons=reasons)


def with_selection(plan: Plan, count: int | None) -> Plan:
    """Let each model keep only its `count` most useful columns, or all of them with None."""
    if count is not None and not plan.task_type.NEEDS_LABEL:
        raise InputError(
            "a column is selected for what it says of the label, so selecting does not apply to "
            f"{plan.task_type.TITLE}.",
            Remedy("features"),
        )
    check_selection(revised := replace(plan, select=count))
    return revised


def settled(plan: Plan, columns: Iterable[int]) -> Plan:
    """Mark these columns' roles as chosen by the user, so that they are not guessed again."""
    reasons = {index: replace(plan.role_reason(index), is_guess=False) for index in columns}
    return replace(plan, role_reasons={**plan.role_reasons, **reasons})


def with_validation(table: Table, plan: Plan, validation: Validation) -> Plan:
    """Change how rows are held out.

    A column stops being a feature when it becomes the group or time column, and can be a feature
    again when it loses that role.
    """
    before = plan.validation
    if replace(validation, folds=before.folds) == before:
        return replace(plan, validation=validation)
    if validation.time is not None:
        _check_time(table, plan, validation.time)
    label = plan.label
    if label is not None and label in (validation.time, validation.group) and label != before.group:
        name = table.columns[label].name
        message = f"{name} is the label, so it cannot say which rows are held out together."
        raise InputError(message, Remedy("label"))
    moved = {before.group, validation.group} if before.group != validation.group else set()
    moved |= {before.time, validation.time} if before.time != validation.time else set()
    revised = _with_validation(table, plan, validation, is_guess=False)
    if columns := {index for index in moved if index is not None} - {plan.label}:
        revised = _with_roles(revised, guess_roles(table, revised), columns)
    return revised if before.group == validation.group else _keeping_the_feature(plan, revised)


def _keeping_the_feature(before: Plan, plan: Plan) -> Plan:
    """Record that a new group was a feature, and make the old group one again if it was."""
    old, new = before.validation.group, plan.validation.group
    if new is not None and before.role(new) is Role.FEATURE and new not in plan.features:
        plan = replace(plan, role_reasons={**plan.role_reasons, new: _GROUP_FROM_A_FEATURE})
    if old is None or plan.role(old) is not Role.UNUSED:
        return plan
    was_a_feature = old in before.features or before.role_reason(old) == _GROUP_FROM_A_FEATURE
    return with_features(plan, inserted(plan.features, [old])) if was_a_feature else plan


def with_guessed_roles(table: Table, plan: Plan, columns: Collection[int]) -> Plan:
    """The plan in which these columns have the roles that the rules give them."""
    if not columns:
        return plan
    if not plan.validation_reason.is_guess:
        held_out_by = {plan.validation.group, plan.validation.time}
        return _with_roles(plan, guess_roles(table, plan), set(columns) - held_out_by)
    open_plan = replace(plan, validation=plan.validation.without(columns))
    roles = guess_roles(table, open_plan, columns)
    return _with_roles(_with_validation(table, plan, roles.validation), roles, columns)


def _with_roles(plan: Plan, roles: Roles, columns: Collection[int]) -> Plan:
    """Take the roles of some columns from a guess."""
    kinds, time = list(plan.kinds), plan.validation.time
    wanted = {index for index in columns if index in roles.features}
    reasons = {index: roles.reasons[index] for index in columns}
    for index in columns:
        kinds[index] = kinds[index].as_feature()
    if time in reasons and roles.calendar:
        kinds[time] = roles.calendar
        wanted.add(time)
    plan = replace(plan, kinds=tuple(kinds), role_reasons={**plan.role_reasons, **reasons})
    kept = [index for index in plan.features if index in wanted or index not in columns]
    return replace(plan, features=_in_order(plan, inserted(kept, wanted)))


def inserted(features: Sequence[int], more: Iterable[int]) -> list[int]:
    """Add columns to the features. The result is sorted only if `features` was sorted."""
    added = sorted(set(more) - set(features))
    is_sorted = list(features) == sorted(features)
    return sorted([*features, *added]) if is_sorted else [*features, *added]


def _in_order(plan: Plan, features: Sequence[int]) -> tuple[int, ...]:
    """Keep the features in the given order if all are numeric; otherwise use the table's order."""
    are_numbers = all(plan.kinds[index].holds_numbers for index in features)
    return tuple(features if are_numbers else sorted(features))


def _with_validation(
    table: Table, plan: Plan, validation: Validation, *, is_guess: bool = True
) -> Plan:
    is_guess = is_guess and plan.validation_reason.is_guess
    reason = Reason("", why_held_out_so(table, validation), is_guess)
    return replace(plan, validation=validation, validation_reason=reason)


def _check_time(table: Table, plan: Plan, time: int) -> None:
    column, kind = table.columns[time], plan.kinds[time]
    if not find_time(table, plan.kinds, [time]):  # rows in order need no day or month first
        kind.check(column)
    if kind.times(column, table.decimal) is None:
        raise InputError(
            f"{column.name} holds neither dates nor numbers, so it cannot be the time."
        )
