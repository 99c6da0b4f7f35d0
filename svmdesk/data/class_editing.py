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
        others = classes_in(edited(document.table, document.edits), plan.label, needs_numbers=False)
        classes += [each.name for each in others if class_key(each.name) != class_key(classes[0])]
    if len(classes) >= MOST_CLASSES:
        raise InputError(f"There can be at most {MOST_CLASSES} classes.")
    return replace(document, plan=replace(plan, classes=(*classes, name)))


def with_class_renamed(document: Document, old: str, typed: str) -> Document:
    """Rename a class in all its rows. Raises InputError if the new name is unusable."""
    name, plan = _usable_name(document, typed, old), document.plan
    label = edited(document.table, document.edits).columns[plan.label]
    classes = tuple(name if each == old else each for each in plan.classes)
    renamed = document.with_class(np.flatnonzero(rows_of_class(label, old)), name)
    return replace(renamed, plan=replace(plan, classes=classes))


def _usable_name(document: Document, typed: str, own: str | None = None) -> str:
    """Normalise a typed name, refusing one that is taken. `own` is the class being renamed."""
    name = " ".join(typed.split())
    if is_missing(name):
        raise InputError(f"{quoted(name)} stands for a gap, so it cannot name a class.")
    key = class_key(name)
    label = edited(document.table, document.edits).columns[document.plan.label]
    for taken in (*document.plan.classes, *(each.name for each in classes_of(label))):
        if class_key(taken) == key and (own is None or class_key(own) != key):
            raise InputError(f"There is a class {quoted(taken)} already. Choose another name.")
    return number_text(key + 0.0) if isinstance(key, float) else name
