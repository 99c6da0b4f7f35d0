"""Which columns and classes of a table are used: the user's request, completed by the rules."""

from dataclasses import dataclass, replace

from svmdesk.data.classes import class_key, members
from svmdesk.data.columns import (
    counts_rows,
    find_column,
    find_columns,
    is_named_identifier,
    is_numeric,
    looks_like_identifier,
)
from svmdesk.data.label_rules import (
    classes_in,
    find_label,
    likeliest_label,
    likeliest_positive,
    positive_of,
)
from svmdesk.data.limits import MAX_FEATURES
from svmdesk.data.spelling import LABEL_NAMES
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


@dataclass(frozen=True)
class Choices:
    label: int
    positive: str
    negative: str | None  # None is all the rest
    features: tuple[int, ...]


@dataclass(frozen=True)
class Proposal:
    choices: Choices
    doubts: tuple[Doubt, ...]


_NO_REQUEST = Request()


def choose(table: Table, request: Request = _NO_REQUEST) -> Proposal:
    """Raises InputError if there is nothing to draw; a choice that is only a guess has a Doubt."""
    if not numeric_columns(table):
        raise _no_features(table)
    doubt = None
    if request.label is not None:
        label = find_column(table, request.label)
    else:
        label, doubt = find_label(table, request.positive or request.negative)
        is_unaided = request.positive is None and request.negative is None
        if doubt is None and is_unaided and len(classes_in(table, label, 3)) > 2:
            return _among_many_classes(table, label, request)
    return _with_doubts(_completed(table, label, request), table, doubt)


def first_picture(table: Table) -> Proposal:
    """Like `choose`, but a column such as species wins, with a Doubt, over one such as sex."""
    guess = choose(table)
    ruled = guess.choices.label
    if ruled == len(table.columns) - 1 or guess.doubts != table.doubts or _is_named(table, ruled):
        return guess
    label = likeliest_label(table, range(len(table.columns)), ruled)
    if label == ruled or not default_features(table, label):
        return guess
    names = tuple(table.columns[index].name for index in (label, ruled))
    doubt = Doubt(f"The label could be either of {first_few(names)}.", Remedy("label", names))
    return _with_doubts(_completed(table, label, _NO_REQUEST), table, doubt)


def revise(table: Table, choices: Choices, request: Request) -> Proposal:
    """The choices, with only what the request gives overridden."""
    label = choices.label if request.label is None else find_column(table, request.label)
    doubts: tuple[Doubt, ...] = ()
    if label != choices.label or request.positive is not None or request.negative is not None:
        if label == choices.label and request.positive is None:
            assert request.negative is not None
            if class_key(request.negative) != class_key(choices.positive):
                request = replace(request, positive=choices.positive)
        positive, negative, doubts = _classes(table, label, request)
        features = _features_after(table, choices, label)
        choices = Choices(label, positive, negative, features)
    if request.features is not None:
        choices = replace(choices, features=_requested_features(table, label, request.features))
    if not choices.features:
        raise _no_features(table)
    return Proposal(choices, doubts)


def with_label(table: Table, choices: Choices, label: int) -> Choices:
    """Raises InputError if that column has fewer than two classes or leaves no feature."""
    return revise(table, choices, Request(label=table.columns[label].name)).choices


def numeric_columns(table: Table) -> tuple[int, ...]:
    """The columns that can be features."""
    return tuple(index for index, column in enumerate(table.columns) if is_numeric(column))


def default_features(table: Table, label: int) -> tuple[int, ...]:
    """The numeric columns, without the label and identifiers."""
    features = [
        index
        for index in numeric_columns(table)
        if index != label and not is_named_identifier(table, table.columns[index])
    ]
    if len(features) > 2 and features[0] == 0 and counts_rows(table.columns[0]):
        del features[0]
    return tuple(features)


def identifier_suspects(table: Table, choices: Choices) -> tuple[int, ...]:
    """The features that look like a row number or an identifier."""
    return tuple(
        index
        for index in choices.features
        if is_named_identifier(table, table.columns[index])
        or looks_like_identifier(table.columns[index], is_first=index == 0)
    )


def _is_named(table: Table, label: int) -> bool:
    return table.columns[label].header.strip().casefold() in LABEL_NAMES


def _with_doubts(guess: Proposal, table: Table, doubt: Doubt | None) -> Proposal:
    return Proposal(guess.choices, (*table.doubts, *([doubt] if doubt else []), *guess.doubts))


def _among_many_classes(table: Table, ruled: int, request: Request) -> Proposal:
    """A command refuses here in any case, so the guess is free to take a better column."""
    label = ruled
    if not _is_named(table, ruled):
        label = likeliest_label(table, range(len(table.columns)), ruled)
    requested = () if request.features is None else find_columns(table, request.features)
    if label == ruled or label in requested or not default_features(table, label):
        return _with_doubts(_completed(table, ruled, request), table, None)
    classes = first_few([each.name for each in classes_in(table, ruled)])
    doubt = Doubt(
        f"The last column, {table.columns[ruled].name}, has more than two classes ({classes}), "
        f"and the label could be {table.columns[label].name}.",
        Remedy("label", (table.columns[label].name, table.columns[ruled].name)),
    )
    return _with_doubts(_completed(table, label, request), table, doubt)


def _completed(table: Table, label: int, request: Request) -> Proposal:
    if request.features is None:
        features = default_features(table, label)
    else:
        features = _requested_features(table, label, request.features)
    if not features:
        raise _no_features(table)
    if len(features) > MAX_FEATURES:
        raise InputError(
            f"{table.name}: it is past the limit of {MAX_FEATURES:,} features.", Remedy("features")
        )
    positive, negative, doubts = _classes(table, label, request)
    return Proposal(Choices(label, positive, negative, features), doubts)


def _classes(
    table: Table, label: int, request: Request
) -> tuple[str, str | None, tuple[Doubt, ...]]:
    column = table.columns[label]
    classes = classes_in(table, label)
    if len(classes) < 2:
        held = f"only one class, {quoted(classes[0].name)}" if classes else "no class"
        raise InputError(
            f"{table.name}: the label column, {column.name}, holds {held}, and two are needed.",
            _another_label(table, label),
        )
    names = [each.name for each in classes]
    positive = _spelled(table, label, request.positive, names)
    negative = _spelled(table, label, request.negative, names)
    if positive is not None and positive == negative:
        raise InputError(
            f"{table.name}: {quoted(positive)} cannot be both the +1 and the −1 class. "
            "Give two different classes."
        )
    if len(classes) == 2:
        if positive is None:
            positive = positive_of(*names) if negative is None else _other(names, negative)
        return positive, negative or _other(names, positive), ()
    if positive is not None:
        return positive, negative, ()
    doubt = Doubt(
        f"{column.name} has more than two classes: {first_few(names)}.",
        Remedy("classes"),
    )
    return likeliest_positive([c for c in classes if c.name != negative]), negative, (doubt,)


def _other(pair: list[str], name: str) -> str:
    return pair[1] if pair[0] == name else pair[0]


def _spelled(table: Table, label: int, typed: str | None, names: list[str]) -> str | None:
    """A requested class as the table spells it."""
    if typed is None:
        return None
    column = table.columns[label]
    rows = members(column, typed)
    if not rows.any():
        raise InputError(
            f"{table.name}: the label column, {column.name}, has no class {quoted(typed)}. "
            f"Choose among {first_few(names)}.",
            _another_label(table, label),
        )
    key = class_key(typed)
    if isinstance(key, float):
        return number_text(key + 0.0)
    return next((name for name in names if class_key(name) == key), typed.strip())


def _requested_features(table: Table, label: int, typed: str) -> tuple[int, ...]:
    features = find_columns(table, typed)
    if not features:
        raise InputError(
            f"{table.name}: no feature is named, and one is needed.", Remedy("features")
        )
    for index in features:
        column = table.columns[index]
        if index == label:
            raise InputError(
                f"{table.name}: {column.name} is the label, so it cannot be a feature.",
                Remedy("features"),
            )
        if not is_numeric(column):
            raise InputError(
                f"{table.name}: {column.name} does not hold numbers, so it cannot be a feature.",
                Remedy("features"),
            )
    return features


def _features_after(table: Table, choices: Choices, label: int) -> tuple[int, ...]:
    if label == choices.label:
        return choices.features
    by_rule = default_features(table, label)
    features = [index for index in choices.features if index != label]
    if choices.label in by_rule:
        features.insert(sum(index < choices.label for index in features), choices.label)
    return tuple(features) or by_rule


def _another_label(table: Table, label: int) -> Remedy:
    others = (column for index, column in enumerate(table.columns) if index != label)
    return Remedy("label", tuple(column.name for column in others))


def _no_features(table: Table) -> InputError:
    return InputError(
        f"{table.name}: it has no column of numbers to use as a feature. "
        "A table needs at least one, beside a column with the classes."
    )
