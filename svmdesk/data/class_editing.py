"""Adding a class to a document, and renaming one."""

from dataclasses import replace

import numpy as np

from svmdesk.data.classes import class_key, classes_of, rows_of_class
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.plan.class_choice import MOST_CLASSES, classes_in
from svmdesk.data.spelling import is_missing
from svmdesk.data.table import number_text
from svmdesk.data.wording import quoted
from svmdesk.model.errors import InputError


def with_new_class(document: Document, typed: str) -> Document:
    """Append a class. Raises InputError if the name is unusable or there are too many classes.

    A one-against-the-rest document first has “the rest” split into its separate classes.
    """
    name, plan = _usable_name(document, typed), document.plan
    classes = list(plan.classes)
    if len(classes) == 1:
        table, keep_case = edited(document.table, document.edits), plan.keeps_case
        others = classes_in(table, plan.required_label, needs_numbers=False, keep_case=keep_case)
        positive = class_key(classes[0], keep_case)
        classes += [each.name for each in others if class_key(each.name, keep_case) != positive]
    if len(classes) >= MOST_CLASSES:
        raise InputError(f"There can be at most {MOST_CLASSES} classes.")
    return replace(document, plan=replace(plan, classes=(*classes, name)))


def with_class_renamed(document: Document, old: str, typed: str) -> Document:
    """Rename a class in all its rows. Raises InputError if the new name is unusable."""
    name, plan = _usable_name(document, typed, old), document.plan
    label = edited(document.table, document.edits).columns[plan.required_label]
    classes = tuple(name if each == old else each for each in plan.classes)
    renamed = document.with_class(
        np.flatnonzero(rows_of_class(label, old, keep_case=plan.keeps_case)), name
    )
    return replace(renamed, plan=replace(plan, classes=classes))


def _usable_name(document: Document, typed: str, own: str | None = None) -> str:
    """Normalise a typed name, refusing one that is taken. `own` is the class being renamed."""
    if document.plan.at_least is not None:
        raise InputError("The classes come from splitting a number, so they cannot be changed.")
    name = " ".join(typed.split())
    if is_missing(name):
        raise InputError(f"{quoted(name)} stands for a gap, so it cannot name a class.")
    keep_case = document.plan.keeps_case
    key = class_key(name, keep_case)
    label = edited(document.table, document.edits).columns[document.plan.required_label]
    for taken in (
        *document.plan.classes,
        *(each.name for each in classes_of(label, keep_case=keep_case)),
    ):
        if class_key(taken, keep_case) == key and (own is None or class_key(own, keep_case) != key):
            raise InputError(f"There is a class {quoted(taken)} already. Choose another name.")
    return number_text(key + 0.0) if isinstance(key, float) else name
