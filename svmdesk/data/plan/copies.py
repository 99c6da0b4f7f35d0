"""Guesses whether rows are copies or near copies of each other, which must then share a fold."""

from dataclasses import replace

import numpy as np

from svmdesk.data.classes import class_indices, has_value
from svmdesk.data.plan.cells import read_cells
from svmdesk.data.plan.plan import Plan
from svmdesk.data.plan.validation import Copies, why_held_out_so
from svmdesk.data.sparse import block_of
from svmdesk.data.table import Table
from svmdesk.model.arrays import Indices, Mask
from svmdesk.model.dataset import Vocabulary
from svmdesk.model.evaluation.copies import (
    Columns,
    column_at,
    columns_of,
    copy_groups,
    has_copies,
    sample_of_near_copies,
    text_copy_groups,
)
from svmdesk.model.texts import Texts

_LEAST_SHARE = 0.02  # of some class's rows; fewer copies could not move a score noticeably


def with_guessed_copies(table: Table, plan: Plan) -> Plan:
    """Guess whether copies must share a fold, unless a time column sets the folds."""
    validation = plan.validation
    copies = guess_copies(table, plan) if validation.time is None else "none"
    if copies == validation.copies:
        return plan
    validation = replace(validation, copies=copies)
    reason = replace(plan.validation_reason, sentence=why_held_out_so(table, validation))
    return replace(plan, validation=validation, validation_reason=reason)


def with_copies_guessed_again(table: Table, before: Plan, plan: Plan) -> Plan:
    """Guess again if a change affects the copies, unless the user chose how rows are held out.

    Choosing groups says nothing about copies, so those are then guessed in any case.
    """
    old, new = before.validation, plan.validation
    has_new_groups = new.method == "groups" and (old.method, old.group) != (new.method, new.group)
    is_open = before.validation_reason.is_guess or has_new_groups
    if not is_open or _evidence(before) == _evidence(plan):
        return plan
    return with_guessed_copies(table, plan)


def guess_copies(table: Table, plan: Plan) -> Copies:
    classes, is_used = _strata(table, plan)
    if not (plan.features and is_used.any()):
        return "none"
    (columns, values), classes = _feature_columns(table, plan, is_used), classes[is_used]
    if sample := sample_of_near_copies(columns, [own is not None for own in values]):
        rows, clumps = sample
        if not _are_whole_classes(clumps, classes, rows):
            return "near"
    if texts := [
        (own, column_at(columns, i)) for i, own in enumerate(values) if isinstance(own, Texts)
    ]:
        groups = text_copy_groups(texts, columns)
        are_whole = _are_whole_classes(groups, classes, np.arange(len(classes)))
        return "equal" if groups.max() + 1 < len(groups) and not are_whole else "none"
    if not has_copies(columns):
        return "none"
    groups, sizes = copy_groups(columns), np.bincount(classes)
    distinct = np.bincount(np.unique(groups * len(sizes) + classes) % len(sizes))
    are_many = bool((sizes - distinct > _LEAST_SHARE * sizes).any())
    is_wanted = are_many and not _are_whole_classes(groups, classes, np.arange(len(classes)))
    return "equal" if is_wanted else "none"


def _feature_columns(table: Table, plan: Plan, is_used: Mask) -> tuple[Columns, Vocabulary]:
    """The features' cells in these rows, and the values that they index."""
    if block_of(table):
        cells, values = read_cells(table, plan, is_used)
        return columns_of(cells), values
    used = slice(None) if is_used.all() else np.flatnonzero(is_used)  # without copying the table
    read = [plan.kinds[index].read(table.columns[index], table.decimal) for index in plan.features]
    return [each.numbers[used] for each in read], tuple(each.values for each in read)


def _strata(table: Table, plan: Plan) -> tuple[Indices, Mask]:
    """Each row's class, and whether the row is used. Without classes, all are in one."""
    count = len(table.lines)
    if not plan.task_type.NEEDS_LABEL:
        return np.zeros(count, np.intp), np.ones(count, np.bool_)
    label = plan.labels_in(table)
    classes = class_indices(label, plan.classes, keep_case=plan.keeps_case).astype(np.intp) + 1
    return classes, has_value(label) if len(plan.classes) <= 1 else classes > 0


def _are_whole_classes(groups: Indices, classes: Indices, rows: Indices) -> bool:
    """Whether most classes of these rows are one group each, and so just small, tight classes."""
    count = int(classes.max()) + 1
    group_counts = np.bincount(np.unique(groups * count + classes[rows]) % count)
    return bool(2 * np.count_nonzero(group_counts == 1) > np.count_nonzero(group_counts))


def _evidence(plan: Plan) -> object:
    validation = plan.validation
    return plan.target, plan.features, plan.kinds, validation.group, validation.time
