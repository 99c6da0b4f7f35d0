"""Sentences about how rows were held out, and about which new rows a score is for."""

from collections.abc import Iterator

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.plan.headers import period_named_by, subject_named_by
from svmdesk.data.plan.validation import groups_of
from svmdesk.data.wording import counted, first_few, listed, quoted
from svmdesk.model.errors import Remedy
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.evaluation.forward import NO_TIME
from svmdesk.phrasing.note import Note

_NAMES_SHOWN = 4
_COLUMNS_SHOWN = 8
_NOUNS = {"subj": "subject", "cust": "customer"}
_PLURALS = {"person": "people", "mouse": "mice", "woman": "women", "child": "children"}
_AT_RANDOM = Remedy("ungrouped")


def new_rows(analysis: Analysis, split: Split) -> str:
    """What the score is for, as in “new patients” or “later dates”."""
    plan, columns = analysis.document.plan, analysis.table.columns
    time, group = plan.validation.time, plan.validation.group
    if split.method == "time" and time is not None:
        period = period_named_by(columns[time]) if plan.kinds[time].holds_numbers else "date"
        return f"later {period or 'row'}s"
    if split.method == "groups" and group is not None:
        word = subject_named_by(columns[group]) or "group"
    else:  # an identifier such as customerID says what each row is
        identifiers = (columns[index] for index in plan.naming_columns if index != group)
        word = next(filter(None, map(subject_named_by, identifiers)), "row")
    regular = word[:-1] + "ies" if word.endswith("y") else _NOUNS.get(word, word) + "s"
    return f"new {_PLURALS.get(word, regular)}"


def how_held_out(analysis: Analysis, split: Split) -> str:
    validation, columns = analysis.document.plan.validation, analysis.table.columns
    rows = counted(len(split.evaluated), "row")
    if split.method == "time" and validation.time is not None:
        first = counted(int(np.count_nonzero(split.folds == split.count)), "row")
        return (
            f"Evaluated on {rows} in {counted(split.count, 'run')} by "
            f"{columns[validation.time].name}, each scored by a model of all earlier rows. "
            f"The first {first} only {'trains' if first == '1 row' else 'train'}."
        )
    if split.wanted is None:
        how = f"leaving out one {'' if split.groups is None else 'group '}at a time"
    else:
        how = f"each held out in one of {split.count} folds"
    copies = "near copies" if validation.copies == "near" else "copies"
    if split.method == "groups" and validation.group is not None:
        how += f", grouped by {columns[validation.group].name}"
        how += "" if validation.copies == "none" else f" and by {copies}"
    elif split.method == "copies":
        how += f", grouped by {copies}"
    return f"Evaluated on {rows}, {how}."


def kept_columns(analysis: Analysis, split: Split | None) -> list[tuple[str, int, bool]]:
    """Each column that was ever selected: its name, in how many folds, and whether in the model.

    The model's columns come first, and then the most often selected. Empty without a selection.
    """
    if not analysis.selects_columns:
        return []
    names, final = analysis.candidates.columns, set(analysis.dataset.columns)
    counts = np.zeros(len(names), np.intp)
    for number in range(split.count) if split else ():
        assert split is not None
        counts[split.columns(number)] += 1
    found = zip(names, counts.tolist(), strict=True)
    kept = [(name, count, name in final) for name, count in found if count or name in final]
    return sorted(kept, key=lambda each: (not each[2], -each[1]))


def selection_notes(analysis: Analysis, split: Split | None) -> Iterator[Note]:
    """How often the folds chose the columns that the model uses, and which others they chose."""
    if split is None or not (kept := kept_columns(analysis, split)):
        return
    own, others = (
        [f"{name} ({count})" for name, count, is_final in kept if is_final == wanted]
        for wanted in (True, False)
    )
    text = (
        f"Each of the {split.count} folds chose its own columns. The model's columns, with the "
        f"number of folds that kept each: {listed(own[:_COLUMNS_SHOWN], len(own))}."
    )
    if others:
        text += f" Kept only in folds: {listed(others[:_COLUMNS_SHOWN], len(others))}."
    yield Note(text)


def fold_notes(analysis: Analysis, split: Split) -> Iterator[Note]:
    """Where the folds are not as planned."""
    validation, columns = analysis.document.plan.validation, analysis.table.columns
    for method, column in (("time", validation.time), ("groups", validation.group)):
        if split.method == method:
            break
        if column is None:
            continue
        name = columns[column].name
        if method == "groups" and groups_of(columns[column], split.dataset.rows).any():
            yield Note(
                f"Copies link too many values of {name} to keep both together. Copies share a "
                f"fold, so rows with the same {name} may not.",
                urgent=True,
            )
        else:
            yield Note(f"The rows do not differ in {name}, so it cannot divide them.", urgent=True)
    if untimed := int(np.count_nonzero(split.folds == NO_TIME)):
        yield Note(f"Left out of the folds for lack of a time: {counted(untimed, 'row')}.")


def class_fold_notes(split: Split) -> Iterator[Note]:
    """Where the folds keep a class from being learned or tested."""
    if split.groups is not None:
        yield from _unlearned_classes(split)
    if split.method == "time":
        task = split.evaluated_rows.classification
        if names := [name for name, size in zip(task.classes, task.sizes, strict=True) if not size]:
            text = f"No later row is {_either(names)}, so the score says nothing about that class."
            yield Note(text, _AT_RANDOM, urgent=True)


def _unlearned_classes(split: Split) -> Iterator[Note]:
    task, names = split.dataset.classification, []
    for index, name in enumerate(task.classes):
        own = split.folds[(task.membership == index) & (split.folds != NO_TIME)]
        if len(own) > 1 and own.min() == own.max() < split.count:
            names.append(name)
    if names:
        cause = {"time": "in one run", "groups": "in one group"}.get(split.method, "a copy of one")
        text = (
            f"Every row of {_either(names)} is {cause}, so the model that predicts those rows has "
            "never seen their class, and gets them all wrong."
        )
        yield Note(text, _AT_RANDOM, urgent=True)


def _either(names: list[str]) -> str:
    if len(names) > _NAMES_SHOWN:
        return first_few([quoted(name) for name in names], _NAMES_SHOWN)
    return listed([quoted(name) for name in names], last="or")
