"""Says what a plan predicts."""

from svmdesk.data.plan.plan import Plan
from svmdesk.data.table import Table
from svmdesk.data.wording import first_few, quoted

_CLASSES_NAMED = 8


def target_sentence(plan: Plan, table: Table) -> str:
    name = "" if plan.label is None else table.columns[plan.label].name
    if plan.task_type.NEEDS_LABEL:
        return f"{name}: {_classes(plan) if plan.classes else 'a number'}."
    known = (
        f" Known outliers, never trained on, are in {name}: {_classes(plan)}."
        if plan.classes
        else ""
    )
    return f"Which rows are unusual.{known}"


def _classes(plan: Plan) -> str:
    names = [quoted(name) for name in plan.classes]
    if plan.has_several_classes:
        return f"{len(names)} classes, {first_few(names, _CLASSES_NAMED)}"
    return f"{names[0]} (+1) against {names[1] if names[1:] else 'the rest'} (−1)"
