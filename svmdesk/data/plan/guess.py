"""Guesses a table's plan, and revises a plan as the user requests."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from svmdesk.data.classes import class_key
from svmdesk.data.formulas import formula_warning
from svmdesk.data.kinds.base import ColumnKind, KindOptions
from svmdesk.data.kinds.registry import KindGuess, guess_kind, parse_kind
from svmdesk.data.plan import changes
from svmdesk.data.plan.checks import check_features
from svmdesk.data.plan.copies import guess_copies, with_copies_guessed_again, with_guessed_copies
from svmdesk.data.plan.label import LabelGuess, guess_label, likely_labels, marked_label
from svmdesk.data.plan.lookup import find_column, find_columns
from svmdesk.data.plan.plan import Plan
from svmdesk.data.plan.reason import Reason
from svmdesk.data.plan.request import NO_REQUEST, Request
from svmdesk.data.plan.roles import guess_roles
from svmdesk.data.plan.task_choice import with_classes, with_task
from svmdesk.data.plan.validation import Copies
from svmdesk.data.sparse import without_plain
from svmdesk.data.table import Column, Doubt, Table
from svmdesk.data.wording import listed, quoted
from svmdesk.model.errors import InputError, Remedy

CHOSEN_KIND = "You chose its kind."

NOT_NUMBERS = Reason("text", "You asked for columns of numbers only.", is_guess=False)
_ANY_NUMBERS = Column("", "", np.array([0.25, 0.75]))
_REASONS_SHOWN = 3
_LABEL_REFUSALS = Remedy("label"), Remedy("regress"), Remedy("outliers")


@dataclass(frozen=True)
class Guess:
    plan: Plan
    doubts: tuple[Doubt, ...]  # the table's, and one that lists the candidates for the label


def guess_plan(table: Table, request: Request = NO_REQUEST) -> Guess:
    """Guess a plan for the table. Any choice in `request` overrides the guess.

    Raises InputError if there is nothing to train on.
    """
    with naming(table):
        found = kind_guesses(table, request.kind_options)
        kinds = tuple(each.kind for each in found)
        plan = Plan(
            None,
            (),
            (),
            kinds,
            fill=request.fill is not False,
            kind_reasons={index: each.reason for index, each in enumerate(found)},
            validation_reason=Reason("", ""),
        )
        labels = guess_labels(table, kinds, request)
        doubt = _doubt_about(table, labels)
        plan = _with_first_usable_label(table, plan, labels, request)
        others = {index for index in range(len(kinds)) if index != plan.label}
        plan = changes.with_guessed_roles(table, plan, others)
        plan = changes.with_kinds(table, plan, _named_kinds(table, request))
        plan = _with_requested_roles(table, plan, request)
        check_plan(table, plan, request)
        if request.group_copies is None:
            plan = with_guessed_copies(table, plan)
        plan = _with_requested_copies(table, plan, request)
    return Guess(plan, (*table.doubts, doubt) if doubt else table.doubts)


def kind_guesses(table: Table, options: KindOptions) -> list[KindGuess]:
    """A guess for each column. The plain columns of a sparse table share one."""
    found = [guess_kind(_ANY_NUMBERS, options)] * len(table.columns)
    for index in without_plain(table):
        found[index] = guess_kind(table.columns[index], options)
    return found


def revise(table: Table, plan: Plan, request: Request) -> Plan:
    """Apply the choices in `request` to the plan, and keep the rest. Raises InputError."""
    with naming(table):
        kinds = _kinds_with_options(plan, table, request) | _named_kinds(table, request)
        revised = changes.with_kinds(table, plan, kinds)
        revised = replace(revised, fill=plan.fill if request.fill is None else request.fill)
        revised = _with_requested_target(table, plan, revised, request)
        revised = changes.with_dates_guessed_again(table, plan, revised)
        revised = _with_requested_roles(table, revised, request)
        if (revised.features, revised.kinds) != (plan.features, plan.kinds):
            check_plan(table, revised, request)
        revised = with_copies_guessed_again(table, plan, revised)
        return _with_requested_copies(table, revised, request)


def check_plan(table: Table, plan: Plan, request: Request = NO_REQUEST) -> None:
    """Raises InputError if the plan has no feature, or one that cannot be used."""
    if plan.features:
        return check_features(table, plan)
    if request.features is not None or request.exclude is not None:
        raise InputError("no feature is left, and one is needed.", Remedy("features"))
    others = {i: plan.role_reason(i) for i in range(len(plan.kinds)) if i != plan.label}
    if NOT_NUMBERS in others.values():
        raise InputError("it has no column of numbers, but only text.", Remedy("text"))
    for index in others:
        if not plan.kinds[index].can_read(table.columns[index]):
            plan.kinds[index].check(table.columns[index])
    why = [f"{table.columns[index].name} ({reason.summary})" for index, reason in others.items()]
    raise InputError(
        "it has no column of numbers, or of text whose values repeat, to use as a feature. "
        "A table needs at least one, beside the label."
        + (f" Left out: {listed(why[:_REASONS_SHOWN], len(why))}." if why else "")
    )


@contextmanager
def naming(table: Table) -> Iterator[None]:
    """Put the table's name in front of any InputError that the block raises.

    If the reader had a doubt about the table's orientation, header or formulas, the message reports
    it, because that is the likelier cause of the error.
    """
    try:
        yield
    except InputError as refusal:
        doubts, error = {doubt.topic: doubt for doubt in table.doubts}, refusal
        if doubt := doubts.get("transpose"):  # whatever else is wrong follows from it
            error = InputError(doubt.problem, doubt.remedy)
        elif doubt := doubts.get("header"):
            error = InputError(f"{refusal} {doubt.problem}", doubt.remedy)
        elif warning := formula_warning(table.columns):
            error = InputError(f"{refusal} {warning}", refusal.remedy)
        raise error.about(table.name) from None


def guess_labels(table: Table, kinds: tuple[ColumnKind, ...], request: Request) -> LabelGuess:
    """The candidates for the label. There may be none if the requested task needs none."""
    if request.label is not None:
        return LabelGuess((find_column(table, request.label),), changes.CHOSEN_LABEL.sentence)
    if not request.needs_label:
        return marked_label(table) or LabelGuess((), "")
    taken = {find_column(table, name) for name in (request.group, request.time) if name}
    taken |= set(find_columns(table, request.exclude or ""))
    guess = guess_label(
        table,
        kinds,
        request.positive or request.negative,
        taken,
        wants_numbers=request.needs_numbers,
    )
    if guess.is_in_doubt:
        features = find_columns(table, request.features or "")
        others = tuple(index for index in guess.candidates if index not in features)
        return replace(guess, candidates=others or guess.candidates)
    return guess


def _doubt_about(table: Table, labels: LabelGuess) -> Doubt | None:
    if not labels.is_in_doubt:
        return None
    names = tuple(table.columns[index].name for index in labels.candidates)
    problem = f"It is not clear which column is the label. It could be {listed(names, last='or')}."
    return Doubt(problem, Remedy("label", names))


def _with_first_usable_label(
    table: Table, plan: Plan, labels: LabelGuess, request: Request
) -> Plan:
    """The plan with the first of the candidates that suits the request, and with its task."""
    refusals = []
    for label in labels.candidates or (None,):
        reasons = {} if label is None else {label: labels.role_reason}
        try:
            with _offering_other_labels(table, label):
                return with_task(table, replace(plan, label=label, role_reasons=reasons), request)
        except InputError as refusal:
            refusals.append(refusal)
    doubt = _doubt_about(table, labels)
    raise InputError(doubt.problem, doubt.remedy) if doubt else refusals[0]


def _with_requested_target(table: Table, before: Plan, plan: Plan, request: Request) -> Plan:
    """Apply a request's label, task and classes. `before` is the plan with its earlier kinds."""
    if not plan.task_type.NEEDS_LABEL:  # such a task is never guessed, so it is never guessed away
        request = replace(request, task=request.task or plan.task)
    labels = _revised_label(table, plan, request)
    label = next(iter(labels.candidates), None)
    with _offering_other_labels(table, label):
        if label != plan.label:
            reason = replace(labels.role_reason, is_guess=request.label is None)
            return with_task(table, changes.with_label(table, plan, label, reason), request)
        has_other_task = request.task not in (None, plan.task)
        if has_other_task or (plan.predicts_numbers and request.asks_for_classes):
            return with_task(table, plan, request)
        if request.asks_for_classes or changes.affects_classes(before, plan):
            return with_classes(table, plan, _keeping_the_positive(plan, request))
    return plan


def _revised_label(table: Table, plan: Plan, request: Request) -> LabelGuess:
    """The plan's label, unless another is named or a new task calls for one, or for none."""
    is_kept = request.label is None
    if plan.label is None:
        is_kept = is_kept and not request.asks_for_classes and request.task == plan.task
    elif request.task not in (None, plan.task) and not request.needs_label:
        is_kept = is_kept and not plan.role_reason(plan.label).is_guess
    if is_kept:
        return LabelGuess(() if plan.label is None else (plan.label,), "")
    labels = guess_labels(table, plan.kinds, request)
    if doubt := _doubt_about(table, labels):
        raise InputError(doubt.problem, doubt.remedy)
    return labels


@contextmanager
def _offering_other_labels(table: Table, label: int | None) -> Iterator[None]:
    """If the block refuses the label, list the other columns in the remedy, likeliest first."""
    try:
        yield
    except InputError as refusal:
        remedy = refusal.remedy
        if remedy is None or remedy not in _LABEL_REFUSALS:
            raise
        others = [index for index in range(len(table.columns)) if index != label]
        likeliest_first = dict.fromkeys(
            [*likely_labels(table, without_plain(table, among=others)), *others]
        )
        names = tuple(table.columns[index].name for index in likeliest_first)
        raise InputError(str(refusal), replace(remedy, values=names)) from None


def _keeping_the_positive(plan: Plan, request: Request) -> Request:
    """If only the −1 class is requested, keep the plan's +1 class, unless the two are the same.

    If no class is requested, keep the value at which the plan splits its label.
    """
    if not request.asks_for_classes:
        return replace(request, at_least=plan.at_least)
    has_a_named_positive = plan.at_least is None and 0 < len(plan.classes) <= 2
    if request.positive is None and request.negative is not None and has_a_named_positive:
        keys = {class_key(name, plan.keeps_case) for name in (request.negative, plan.classes[0])}
        return replace(request, positive=plan.classes[0]) if len(keys) == 2 else request
    return request


def _kinds_with_options(
    plan: Plan, table: Table, request: Request
) -> dict[int, tuple[ColumnKind, str]]:
    """Apply the request's missing codes and letter case, and return the kinds that changed."""
    options, kinds = request.kind_options, {}
    before = changed = None
    for index, kind in enumerate(plan.kinds if options != KindOptions() else ()):
        if changed is None or kind is not before:  # the columns of a sparse table share a kind
            missing = kind.missing if options.missing is None else options.missing
            keeps_case = kind.keeps_case or options.keep_case
            before, changed = kind, replace(kind, missing=missing, keeps_case=keeps_case)
        if changed != kind:
            kinds[index] = changed, plan.kind_reasons.get(index, "")
    return kinds


def _named_kinds(table: Table, request: Request) -> dict[int, tuple[ColumnKind, str]]:
    kinds = {}
    for typed in request.kinds:
        name, sign, spelling = typed.rpartition("=")  # a column's name may have an equals sign
        if not (name and sign):
            raise InputError(
                f"{quoted(typed)} does not name a column and its kind, as zip=category does."
            )
        index = find_column(table, name)
        kinds[index] = (
            parse_kind(spelling, table.columns[index], request.kind_options),
            CHOSEN_KIND,
        )
    return kinds


def _with_requested_roles(table: Table, plan: Plan, request: Request) -> Plan:
    plan = _with_requested_validation(table, plan, request)
    if request.select is not None or not plan.task_type.NEEDS_LABEL:
        plan = changes.with_selection(plan, request.select or None)
    if request.features is not None:
        plan = changes.with_features(plan, find_columns(table, request.features))
    elif request.text is False:
        numbers = [index for index in plan.features if plan.kinds[index].is_plain_number]
        plan = changes.with_features(plan, numbers, NOT_NUMBERS)
    if request.text:
        usable = guess_roles(table, plan).features
        text = [index for index in usable if not plan.kinds[index].is_plain_number]
        plan = changes.with_features(plan, changes.inserted(plan.features, text))
    if excluded := set(find_columns(table, request.exclude or "")):
        if plan.label is not None and plan.label in excluded:
            name = table.columns[plan.label].name
            raise InputError(f"{name} is the label, so it cannot be left out.", Remedy("label"))
        plan = changes.with_features(plan, [i for i in plan.features if i not in excluded])
    return plan


def _with_requested_validation(table: Table, plan: Plan, request: Request) -> Plan:
    validation = plan.validation
    if request.group is False:
        validation = replace(validation, group=None)
    elif request.group is not None:
        validation = validation.by_group(find_column(table, request.group))
    if request.time is not None:
        time = None if request.time is False else find_column(table, request.time)
        validation = replace(validation, time=time)
    if validation.time is not None and validation.time == validation.group:
        if request.group:
            name = table.columns[validation.time].name
            raise InputError(f"{name} cannot be both the group and the time.")
        validation = replace(validation, group=None)
    return changes.with_validation(table, plan, validation)


def _with_requested_copies(table: Table, plan: Plan, request: Request) -> Plan:
    """A request to group copies takes in near copies if there are any."""
    if request.group_copies is None:
        return plan
    copies: Copies = "none"
    if request.group_copies:
        copies = "near" if guess_copies(table, plan) == "near" else "equal"
    plan = changes.with_validation(table, plan, replace(plan.validation, copies=copies))
    return replace(plan, validation_reason=replace(plan.validation_reason, is_guess=False))
