"""What the window chooses when a table is dropped on it: a guess where a command would refuse."""

from contextlib import suppress
from dataclasses import replace

from svmdesk.data.choices import Choices
from svmdesk.data.choosing import NO_REQUEST, Proposal, Request, choices_for, naming, revise
from svmdesk.data.columns import find_column
from svmdesk.data.feature_rules import numeric_features
from svmdesk.data.label_rules import (
    MOST_CLASSES,
    classes_in,
    find_label,
    is_named_like_a_label,
    is_plainly_the_label,
    likely_labels,
)
from svmdesk.data.table import Doubt, Table
from svmdesk.model.errors import InputError, Remedy

_MOST_CANDIDATES = 6


def first_picture(table: Table, request: Request = NO_REQUEST) -> Proposal:
    """A label that is a guess has a Doubt with the candidates, the one in use first."""
    with naming(table):
        if request.label is not None:
            label = find_column(table, request.label)
            return Proposal(_fullest_choices(table, label, request), table.doubts)
        usable, refusals = [], []
        for label in _candidates(table, request.positive):
            try:
                usable.append(_fullest_choices(table, label, request))
            except InputError as refusal:
                refusals.append(refusal)
        if not usable:
            raise refusals[0]
    if len(usable) == 1 and not refusals:
        return Proposal(usable[0], table.doubts)
    names = tuple(table.columns[choices.label].name for choices in usable)
    question = Doubt("Which column holds the classes?", Remedy("label", names))
    return Proposal(usable[0], (*table.doubts, question))


def with_label(table: Table, choices: Choices, label: int) -> Choices:
    """Features that the user has chosen are kept. Raises InputError."""
    with suppress(InputError):
        guessed = _fullest_choices(table, choices.label, NO_REQUEST)
        if guessed == replace(choices, classes=guessed.classes):
            with naming(table):
                return _fullest_choices(table, label, NO_REQUEST)
    return revise(table, choices, Request(label=table.columns[label].name))


def _candidates(table: Table, named_class: str | None) -> list[int]:
    """One column if it is plainly the label; else the likeliest, such as species before sex."""
    ruled, doubt = find_label(table, named_class)
    column = table.columns[ruled]
    if (is_plainly_the_label(column) or named_class) and doubt is None:
        return [ruled]
    likely = likely_labels(table, range(len(table.columns)))
    is_agreed = doubt is None and likely[:1] == [ruled]
    last = len(table.columns) - 1
    if is_agreed and (ruled == last or is_named_like_a_label(column)):
        return [ruled]
    others = [ruled]
    if len(likely) < 2 and len(classes_in(table, last)) <= min(MOST_CLASSES, len(table.lines) // 2):
        others.append(last)
    return list(dict.fromkeys([*likely[: _MOST_CANDIDATES - 1], *others]))


def _fullest_choices(table: Table, label: int, request: Request) -> Choices:
    """With text and filled gaps, unless one or two numeric features give a plain picture."""
    has_numbers = len(numeric_features(table, label))
    if has_numbers in (1, 2) or request.features is not None:
        return choices_for(table, label, request)
    try:
        return choices_for(table, label, replace(request, text=True, fill=True))
    except InputError:
        if not has_numbers:
            raise
        return choices_for(table, label, replace(request, fill=True))  # the text is past a limit
