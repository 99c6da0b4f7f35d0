"""Applies a trained model to the rows of another table."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.analysis.concerns import Concern, concerns_of, plain_concerns
from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.classes import class_indices, class_key, classes_of, has_value
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.category import spelled_like
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.selection import known_outliers
from svmdesk.data.sparse import CellsBuilder, keeps_zeros, plain_columns
from svmdesk.data.table import Column, Table
from svmdesk.data.wording import counted, listed, quoted
from svmdesk.model.arrays import Codes, Floats, Indices, Mask, Matrix
from svmdesk.model.dataset import Vocabulary
from svmdesk.model.errors import InputError
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.parts import GAP, Values
from svmdesk.model.tasks.regression import Estimate
from svmdesk.model.tasks.task import Decisions, Labels
from svmdesk.model.tasks.voting import Vote
from svmdesk.runtime.progress import Progress, no_progress

MAX_NAMED = 6


@dataclass(frozen=True, eq=False)
class Prediction:
    table: Table
    scored: Indices  # the rows that have a prediction; the others have a missing value
    X: Matrix  # the encoded features of the scored rows
    decisions: Decisions
    model: TrainedModel
    filled_rows: int
    columns: tuple[Column, ...]  # the table's columns that the model uses as features
    concerns: tuple[Concern, ...]
    is_featureless: Mask  # for each row, whether all its features are missing
    gaps: Indices  # for each row, how many of the feature columns have no usable value
    unknown_labels: tuple[str, ...]  # a few of the labels that the training table did not have
    # The scored rows' labels, as the task holds them: numbers (NaN if missing), or class indices
    # (−1 if missing or not trained on). None if the table has no label.
    truth: Labels | None
    other_classes: int  # how many rows have a class that the model was not trained on
    matches: Indices  # for each column of the training table, its index in `table`, or −1

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes

    @cached_property
    def positions(self) -> Indices:
        """For each row of the table, its index in `scored`, or −1."""
        positions = np.full(len(self.table.lines), -1)
        positions[self.scored] = np.arange(len(self.scored))
        return positions

    def for_all_rows(self, values: NDArray[Any]) -> NDArray[Any]:
        """The values of the scored rows, with None or NaN for the other rows."""
        shape, is_object = (len(self.table.lines), *values.shape[1:]), values.dtype == object
        filled = np.full(shape, None, object) if is_object else np.full(shape, np.nan)
        filled[self.scored] = values
        return filled

    @cached_property
    def is_mostly_filled(self) -> Mask:
        """For each row, whether it was scored although most of its features are gaps."""
        is_sparse: Mask = self.gaps > max(1, len(self.columns) / 2)
        return is_sparse & ~self.is_featureless & bool(self.filled_rows)

    @cached_property
    def is_labelled(self) -> Mask:
        """For each scored row, whether `truth` has its label."""
        if self.truth is None:
            return np.zeros(len(self.scored), np.bool_)
        return np.isfinite(self.truth) if self.model.plan.predicts_numbers else self.truth >= 0

    @cached_property
    def interval(self) -> tuple[Floats, Floats] | None:
        """The ends of each scored row's 90% prediction interval, if the model has one."""
        rule, half_width = self.model.predictor.rule, self.model.half_width
        if half_width is None or not isinstance(rule, Estimate):
            return None
        scores = self.decisions.scores
        return rule.in_label_units(scores - half_width), rule.in_label_units(scores + half_width)

    @cached_property
    def confusion(self) -> Confusion | None:
        """The confusion matrix; None if the table has no classes, or one unknown to the model."""
        known = self.is_labelled
        if self.truth is None or self.unknown_labels or not known.any() or not self.classes:
            return None
        return Confusion.of(self.truth[known], self.decisions.predicted[known], len(self.classes))


def predict(model: TrainedModel, table: Table, progress: Progress = no_progress) -> Prediction:
    """Predict the table's rows. Raises InputError if it lacks a column that the model needs."""
    predictor, plan = model.predictor, model.plan
    found = matching_columns(model, table)
    sources = found[list(plan.features)]
    cells, vocabulary, is_featureless, concerns = _read_features(model, table, sources, progress)
    # A row without any feature gets that one warning.
    concerns = [replace(each, rows=each.rows[~is_featureless[each.rows]]) for each in concerns]
    gaps = _count_gaps(cells)
    has_gap = gaps > 0
    scored = np.flatnonzero(~is_featureless if plan.fill else ~has_gap)
    X = predictor.encoder.encode(cells[scored], vocabulary)
    decisions = predictor.decide(X, progress)
    unknown, others = tuple[str, ...](), 0
    truth: Labels | None = None
    if (
        plan.label is not None
        and found[plan.label] >= 0
        and (plan.classes or plan.predicts_numbers)
    ):
        label = plan.as_labels(table.columns[found[plan.label]], table.decimal)
        if plan.predicts_numbers:
            truth = plan.label_numbers(label, table.decimal)[scored]
        else:
            label = spelled_like(label, (*model.labels, *model.classes))
            unknown = _unknown_labels(model, label)
            truth = _true_classes(model, label)[scored]
            others = int(np.count_nonzero(has_value(label)[scored] & (truth < 0)))
    filled_rows = int(np.count_nonzero(has_gap[scored]))
    return Prediction(
        table,
        scored,
        X,
        decisions,
        model,
        filled_rows,
        tuple([table.columns[index] for index in sources[sources >= 0].tolist()]),
        tuple(each for each in concerns if len(each.rows)),
        is_featureless,
        gaps,
        unknown,
        truth,
        others,
        found,
    )


def _read_features(
    model: TrainedModel, table: Table, sources: Indices, progress: Progress
) -> tuple[Matrix, Vocabulary, Mask, list[Concern]]:
    """The cells, the values that they index, the rows without any feature, and the concerns.

    `sources` has each feature's column of the table, or −1 for one that is 0 throughout.
    """
    plan, encoder, count = model.plan, model.predictor.encoder, len(table.lines)
    is_found, kinds = sources >= 0, list[ColumnKind]([NumberKind()]) * len(table.columns)
    for index, source in zip(plan.features, sources.tolist(), strict=True):
        if source >= 0:
            kinds[source] = plan.kinds[index]
    plain = np.where(is_found & plain_columns(table, kinds)[sources], sources, -1)
    is_read = is_found & (plain < 0)
    for position in np.flatnonzero(~is_found).tolist():
        is_read[position] = not keeps_zeros(plan.kinds[plan.features[position]])
    others = np.flatnonzero(is_read).tolist()
    cells = CellsBuilder(table, np.arange(count), plain, len(others))
    vocabulary: list[Values] = [None] * len(sources)
    is_featureless = np.full(count, len(others) == len(sources))
    means = model.means[encoder.sources.searchsorted(others)]
    concerns = list[Concern]()
    for position, mean in zip(others, means, strict=True):
        progress(None)
        kind, parts = plan.kinds[plan.features[position]], encoder.parts[position]
        known = tuple(value for value in parts[0].values or () if value != GAP)
        name, source = encoder.columns[position], sources[position]
        column = table.columns[source] if source >= 0 else Column(name, name, np.zeros(count))
        try:
            column, read = kind.read_new(column, table.decimal, known, mean)
        except InputError as error:
            raise error.about(table.name) from None
        cells.put(position, read.numbers)
        vocabulary[position] = read.values
        is_featureless &= ~has_value(column)
        limits = model.ranges[position]
        concerns += concerns_of(column, kind, read, parts, limits, fills_gaps=plan.fill)
    is_plain = plain >= 0
    concerns += plain_concerns(table, plain[is_plain], model.ranges[is_plain], fills_gaps=plan.fill)
    return cells.finish(), tuple(vocabulary), is_featureless, concerns


def _count_gaps(cells: Matrix) -> Indices:
    if isinstance(cells, np.ndarray):
        return np.asarray(np.isnan(cells).sum(axis=1))
    return np.diff(np.flatnonzero(np.isnan(cells.data)).searchsorted(cells.indptr))


def _unknown_labels(model: TrainedModel, label: Column) -> tuple[str, ...]:
    keep_case = model.plan.keeps_case
    known = {class_key(name, keep_case) for name in (*model.labels, *model.classes)}
    names = (each.name for each in classes_of(label, keep_case=keep_case))
    unknown = [name for name in names if class_key(name, keep_case) not in known]
    return tuple(unknown[: MAX_NAMED + 1])


def _true_classes(model: TrainedModel, label: Column) -> Codes:
    """Each row's index in the model's classes, or −1."""
    if not isinstance(model.predictor.rule, Vote):
        return known_outliers(label, model.plan)
    truth = class_indices(label, model.classes, keep_case=model.plan.keeps_case)
    if len(model.plan.classes) == 1:  # one class against the rest
        truth[(truth < 0) & has_value(label)] = 0
    return truth


def matching_columns(model: TrainedModel, table: Table) -> Indices:
    """For each training column, the index of its column in the new table, or −1.

    Raises InputError if the table lacks a feature.
    """
    found, features = _matches(model, table), list(model.plan.features)
    if (found[features] < 0).any() and not (table.sparse and model.schema.sparse):
        absent = [model.schema.names[index] for index in features if found[index] < 0]
        names = listed([f"“{name}”" for name in absent[:MAX_NAMED]], len(absent))
        raise InputError(
            f"{table.name}: it has no column {names}, which the model needs. "
            "Add it, or correct the header."
        )
    return found


def _matches(model: TrainedModel, table: Table) -> Indices:
    """Columns are matched by name if both tables have names, and otherwise by position."""
    trained, plan = model.schema, model.plan
    if (trained.has_header or trained.sparse) and (table.has_header or table.sparse):
        exact = {column.name: index for index, column in enumerate(table.columns)}
        if trained.sparse and table.sparse:  # the names are indices, which have one spelling
            return np.array([exact.get(name, -1) for name in trained.names], np.intp)
        _refuse_duplicate_headers(model, table)
        by_name = {column.header: i for i, column in enumerate(table.columns) if column.header}
        by_name |= {_normalised_name(name): index for name, index in reversed(exact.items())}
        by_name |= exact
        matches = (by_name.get(n, by_name.get(_normalised_name(n), -1)) for n in trained.names)
        return np.fromiter(matches, np.intp)
    every, used = range(len(trained.names)), set(plan.features)
    layouts = [
        list(every),
        [index for index in every if index != plan.label],
        list(plan.features),
        [index for index in every if index == plan.label or index in used],
    ]
    fitting = [layout for layout in layouts if len(layout) == len(table.columns)]
    if not fitting:
        raise InputError(
            f"{table.name}: its {counted(len(table.columns), 'column')} cannot be matched by "
            f"position. Give it the {len(every)} columns of the training table, or only the "
            f"{counted(len(plan.features), 'feature')}: "
            f"{listed(model.predictor.encoder.columns[:MAX_NAMED], len(plan.features))}."
        )
    found = np.full(len(every), -1)
    found[fitting[0]] = np.arange(len(table.columns))
    return found


def _refuse_duplicate_headers(model: TrainedModel, table: Table) -> None:
    """Refuse a table that repeats a feature's header more often than the training table did."""
    trained = model.schema
    for normalise in (str.strip, _normalised_name):
        before = Counter(map(normalise, trained.headers))
        now = Counter(normalise(column.header) for column in table.columns)
        names = {column.name for column in table.columns}
        for index in model.plan.features:
            header = normalise(trained.headers[index])
            is_told_apart = normalise is _normalised_name and trained.names[index] in names
            if header and now[header] > before[header] and not is_told_apart:
                raise InputError(
                    f"{table.name}: {now[header]} of its columns are called "
                    f"{quoted(trained.headers[index])}, so it is unclear which the model needs. "
                    "Rename or remove the others."
                )


def _normalised_name(name: str) -> str:
    return " ".join(name.split()).casefold()
