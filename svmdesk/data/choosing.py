"""The user's request, completed by the rules into choices."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from svmdesk.data.choices import Choices
from svmdesk.data.classes import class_key, missing_value_words, rows_of_class
from svmdesk.data.columns import find_column, find_columns
from svmdesk.data.feature_rules import check_features, numeric_features, text_features
from svmdesk.data.formulas import formula_warning
from svmdesk.data.kinds.registry import guess_kinds
from svmdesk.data.label_rules import (
    MOST_CLASSES,
    classes_in,
    find_label,
    likely_labels,
    positive_of,
)
from svmdesk.data.table import Doubt, Table, number_text
from svmdesk.data.wording import first_few, quoted
from svmdesk.model.errors import InputError, Remedy


@dataclass(frozen=True)
class Request:
    """The options as typed; None leaves one to the rules."""

    label: str | None = None
    positive: str | None = None
    negative: str | None = None
    features: str | None = None
    exclude: str | None = None
    text: bool = False
    fill: bool = False


@dataclass(frozen=True)
class Proposal:
    choices: Choices
    doubts: tuple[Doubt, ...]


NO_REQUEST = Request()


def choose(table: Table, request: Request = NO_REQUEST) -> Proposal:
    """Raises InputError if there is nothing to train on; a label that is a guess has a Doubt."""
    with naming(table):
        if request.label is None:
            named_class = request.positive or request.negative
            label, doubt = find_label(table, named_class, _excluded(table, request))
        else:
            label, doubt = find_column(table, request.label), None
        try:
            choices = choices_for(table, label, request)
        except InputError:
            if doubt is None:
                raise
            raise InputError(doubt.problem, doubt.remedy) from None
        return Proposal(choices, (*table.doubts, doubt) if doubt else table.doubts)


def choices_for(table: Table, label: int, request: Request) -> Choices:
    choices = Choices(
        label, choose_classes(table, label, request), (), guess_kinds(table), request.fill
    )
    return _with_requested_features(table, choices, numeric_features(table, label), request)


def revise(table: Table, choices: Choices, request: Request) -> Choices:
    """The choices, with only what the request gives overridden."""
    with naming(table):
        label = choices.label if request.label is None else find_column(table, request.label)
        classes, features = choices.classes, choices.features
        if label != choices.label:
            classes = choose_classes(table, label, request)
            features = _features_after(table, choices, label)
        elif request.positive is not None or request.negative is not None:
            keeps_positive = request.positive is None and not choices.has_several_classes
            if keeps_positive and class_key(request.negative or "") != class_key(classes[0]):
                request = replace(request, positive=classes[0])
            classes = choose_classes(table, label, request)
        revised = replace(choices, label=label, classes=classes, fill=choices.fill or request.fill)
        return _with_requested_features(table, revised, features, request)


def choose_classes(table: Table, label: int, request: Request = NO_REQUEST) -> tuple[str, ...]:
    column = table.columns[label]
    needs_numbers = not (request.text or request.fill)
    names = [each.name for each in classes_in(table, label, needs_numbers=needs_numbers)]
    asked = {class_key(name) for name in (request.positive, request.negative) if name is not None}
    names += [word for word in missing_value_words(column) if class_key(word) in asked]
    if len(names) < 2:
        held = f"only one class, {quoted(names[0])}" if names else "no class"
        message = f"the label column, {column.name}, holds {held}, and two are needed."
        if names and (words := missing_value_words(column)):
            message += f" {quoted(words[0])} counts as a class only if you name it."
            raise InputError(message, Remedy("classes", (words[0],)))
        raise InputError(message, _another_label(table, label))
    positive = _spelled(table, label, request.positive, names)
    negative = _spelled(table, label, request.negative, names)
    if positive is not None and positive == negative:
        raise InputError(
            f"{quoted(positive)} cannot be both the +1 and the −1 class. "
            "Give two different classes."
        )
    if len(names) == 2:
        if positive is None:
            positive = positive_of(*names) if negative is None else _other(names, negative)
        return positive, negative or _other(names, positive)
    if positive is not None:
        return (positive,) if negative is None else (positive, negative)
    if negative is not None:
        message = f"{column.name} has more than two classes: {first_few(names)}."
        raise InputError(message, Remedy("classes"))
    if len(names) > MOST_CLASSES:
        raise InputError(
            f"the label column, {column.name}, has more than {MOST_CLASSES} different values "
            f"({first_few(names, 3)}), too many to be classes. Group them, or use another column.",
            _another_label(table, label),
        )
    return tuple(names)


@contextmanager
def naming(table: Table) -> Iterator[None]:
    """Heads a refusal with the table's name. A doubt on how it was read is the likelier cause."""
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


def _excluded(table: Table, request: Request) -> set[int]:
    return set() if request.exclude is None else set(find_columns(table, request.exclude))


def _with_requested_features(
    table: Table, choices: Choices, features: tuple[int, ...], request: Request
) -> Choices:
    """`features` stand unless the request names others."""
    if request.features is not None:
        features = find_columns(table, request.features)
    if request.text and (more := set(text_features(table, choices.label)) - set(features)):
        features = tuple(sorted([*features, *more]))
    excluded = _excluded(table, request)
    if choices.label in excluded:
        name = table.columns[choices.label].name
        raise InputError(f"{name} is the label, so it cannot be left out.", Remedy("label"))
    features = tuple(index for index in features if index not in excluded)
    if not features:
        raise _no_features(table, choices.label, request)
    chosen = choices.with_features(table, features)
    if chosen.features != choices.features:
        check_features(table, chosen)
    return chosen


def _no_features(table: Table, label: int, request: Request) -> InputError:
    if request.features is not None or request.exclude is not None:
        return InputError("no feature is left, and one is needed.", Remedy("features"))
    if text_features(table, label):
        return InputError("it has no column of numbers, but only text.", Remedy("text"))
    return InputError(
        "it has no column of numbers, or of text whose values repeat, to use as a feature. "
        "A table needs at least one, beside a column with the classes."
    )


def _other(pair: list[str], name: str) -> str:
    return pair[1] if pair[0] == name else pair[0]


def _spelled(table: Table, label: int, typed: str | None, names: list[str]) -> str | None:
    """A requested class as the table spells it."""
    if typed is None:
        return None
    column = table.columns[label]
    if not rows_of_class(column, typed).any():
        raise InputError(
            f"the label column, {column.name}, has no class {quoted(typed)}. "
            f"Choose among {first_few(names)}.",
            _another_label(table, label),
        )
    key = class_key(typed)
    if isinstance(key, float):
        return number_text(key + 0.0)
    return next((name for name in names if class_key(name) == key), typed.strip())


def _features_after(table: Table, choices: Choices, label: int) -> tuple[int, ...]:
    """The new label leaves the features, and the old one joins them if it can."""
    by_rule = numeric_features(table, label)
    features = [index for index in choices.features if index != label]
    if choices.label in by_rule or (choices.text and choices.label in text_features(table, label)):
        features.insert(sum(index < choices.label for index in features), choices.label)
    return tuple(features) or by_rule


def _another_label(table: Table, label: int) -> Remedy:
    others = [index for index in range(len(table.columns)) if index != label]
    likeliest_first = dict.fromkeys([*likely_labels(table, others), *others])
    return Remedy("label", tuple(table.columns[index].name for index in likeliest_first))
