"""A plan as a project stores it."""

from typing import Any

from svmdesk.data.classes import class_key
from svmdesk.data.kinds.registry import guess_kind, kind_from_json
from svmdesk.data.plan.class_choice import MOST_CLASSES
from svmdesk.data.plan.plan import Plan, split_classes
from svmdesk.data.plan.reason import SAVED, Reason
from svmdesk.data.plan.validation import COPIES, Validation, why_held_out_so
from svmdesk.data.table import Table
from svmdesk.formats.saved.json_checks import of_type, optional, optional_number, require
from svmdesk.formats.saved.runs import as_runs, from_runs


def plan_as_json(plan: Plan) -> dict[str, Any]:
    validation, columns = plan.validation, range(len(plan.kinds))
    return {
        "task": plan.task,
        "label": plan.label,
        "classes": plan.classes,
        "at_least": plan.at_least,
        "task_reason": _reason_as_json(plan.task_reason),
        "features": plan.features,
        "kinds": as_runs(plan.kinds, lambda kind: kind.to_json()),
        "fill": plan.fill,
        "select": plan.select,
        "folds": validation.folds,
        "group": validation.group,
        "time": validation.time,
        "copies": validation.copies,
        "role_reasons": as_runs(map(plan.role_reason, columns), _reason_as_json),
        "kind_reasons": as_runs((plan.kind_reasons.get(index, "") for index in columns), str),
        "validation_reason": _reason_as_json(plan.validation_reason),
    }


def plan_from_json(stored: Any, table: Table) -> Plan:
    """Load a saved plan. Raises LookupError, TypeError or ValueError if it is damaged."""
    width = len(table.columns)
    label = None if stored["label"] is None else column_indices([stored["label"]], width)[0]
    classes = tuple(of_type(str, name) for name in of_type(list, stored["classes"]))
    # Older formats saved the kinds of only the columns in use.
    saved = from_runs(stored["kinds"], lambda k: None if k is None else kind_from_json(k), width)
    kinds = tuple(
        kind or guess_kind(column).kind for kind, column in zip(saved, table.columns, strict=True)
    )
    select = optional(int, stored["select"])
    require(select is None or select > 0)
    validation, why = _validation(stored, width), stored["validation_reason"]
    plan = Plan(
        label,
        classes,
        column_indices(stored["features"], width),
        kinds,
        of_type(bool, stored["fill"]),
        validation,
        dict(enumerate(from_runs(stored["role_reasons"], _reason, width))),
        dict(enumerate(from_runs(stored["kind_reasons"], lambda each: of_type(str, each), width))),
        _reason(why) if why else Reason("", why_held_out_so(table, validation), SAVED.is_guess),
        of_type(str, stored["task"]),
        select,
        optional_number(stored["at_least"]),
        _reason(stored["task_reason"]) if stored["task_reason"] else SAVED,
    )
    check_target(plan)
    return plan


def check_target(plan: Plan) -> None:
    """Raises LookupError or ValueError unless a loaded plan's task, label and classes agree."""
    task, classes = plan.task_type, plan.classes
    require(len({class_key(name, plan.keeps_case) for name in classes}) == len(classes))
    require(plan.label is not None or not (task.NEEDS_LABEL or classes))
    if task.PREDICTS_NUMBERS:
        require(not classes)
    else:
        require(0 < len(classes) <= MOST_CLASSES if task.NEEDS_LABEL else len(classes) <= 2)
    require(plan.at_least is None or classes == split_classes(plan.at_least))


def column_indices(values: Any, width: int) -> tuple[int, ...]:
    require(values and all(0 <= of_type(int, value) < width for value in values))
    return tuple(values)


def _validation(stored: Any, width: int) -> Validation:
    folds, group, time = (optional(int, stored[key]) for key in ("folds", "group", "time"))
    require((folds is None or folds > 1) and stored["copies"] in COPIES)
    require(all(index is None or 0 <= index < width for index in (group, time)))
    return Validation(folds, group, time, stored["copies"])


def _reason_as_json(reason: Reason) -> list[str | bool]:
    return [reason.summary, reason.sentence, reason.is_guess]


def _reason(stored: Any) -> Reason:
    summary, sentence, is_guess = of_type(list, stored)
    return Reason(of_type(str, summary), of_type(str, sentence), of_type(bool, is_guess))
