"""Divides rows into folds for cross-validation, and prepares each fold's training set."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, Matrix
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.copies import gathered_groups, merged_groups
from svmdesk.model.evaluation.forward import NO_TIME, runs_of
from svmdesk.model.learning.boundaries import Hyperplanes
from svmdesk.model.learning.column_selection import most_useful_columns
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.learning.training import train
from svmdesk.model.points import Points
from svmdesk.model.rows import Rows
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import Progress

DEFAULT_FOLDS = 5
_TIME_BLOCKS = 16

Method = Literal["folds", "copies", "groups", "time"]
"""Rows are held out singly, with their copies, with their group, or in the order of time."""


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Encoded rows, with the encoder that was learned from those rows alone."""

    encoder: Encoder
    points: Points

    @staticmethod
    def of(dataset: Dataset) -> "TrainingSet":
        encoder = Encoder.learn(dataset)
        return TrainingSet(encoder, encoder.points(dataset))

    def train(self, settings: Settings, start: Model | None, progress: Progress) -> Model:
        return train(self.encoder, self.points, settings, start, progress)

    def constant_predictor(self, settings: Settings) -> Predictor | None:
        """The predictor for rows that leave nothing to learn, as those of a single class do."""
        task = self.points.task
        if (score := task.constant_score) is None:
            return None
        boundaries = Hyperplanes(np.zeros((len(self.points.features), 1)), np.array([score]))
        return Predictor(task.decision_rule(settings), self.encoder, boundaries)


@dataclass(frozen=True, eq=False)
class Fold:
    """The rows to train on, and the rows that are held out."""

    training: TrainingSet
    columns: Indices  # the dataset's columns that the training set uses
    held_rows: Indices  # indices into the split's `evaluated_rows`
    X: Matrix  # the held-out rows, encoded by the training set's encoder


@dataclass(frozen=True, eq=False)
class Split:
    """A division of a dataset's rows into folds.

    By time, fold 0 is the latest run, and each fold is predicted from those with higher numbers.
    The earliest run has the number `count` and is never held out. Rows with NO_TIME are not used.
    """

    dataset: Dataset
    folds: Indices  # each row's fold
    wanted: int | None  # the number of folds that was asked for; None for leave-one-out
    method: Method = "folds"
    # For each held-out row, counted from 0, the set of rows whose errors may depend on its own.
    groups: Indices | None = None
    select: int | None = None  # how many columns each fold chooses; None for all
    times: Floats | None = None  # each row's, if the method is time
    _columns: dict[int, Indices] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def count(self) -> int:
        return int(self.folds.max()) + (self.method != "time")

    @cached_property
    def evaluated(self) -> Indices:
        """The indices of the rows that get a held-out prediction."""
        return np.flatnonzero((self.folds != NO_TIME) & (self.folds < self.count))

    @cached_property
    def evaluated_folds(self) -> Indices:
        return self.folds[self.evaluated]

    @cached_property
    def evaluated_rows(self) -> Rows:
        dataset, evaluated = self.dataset, self.evaluated
        if len(evaluated) == dataset.count:
            return dataset
        return Rows(
            dataset.task.subset(evaluated), dataset.rows[evaluated], dataset.lines[evaluated]
        )

    def training_rows(self, number: int) -> Indices:
        return np.flatnonzero(
            self.folds > number if self.method == "time" else self.folds != number
        )

    def training_means(self, values: Floats) -> Floats:
        """For each fold, the mean over its training rows of a value that every row has."""
        first = float(values[0])  # subtracted, so that large equal parts cancel exactly
        return first + self._training_sums(values - first) / self._training_sums(None)

    @property
    def training_share(self) -> float:
        """The share of the rows that a fold is trained on, on average."""
        return float(self._training_sums(None).mean()) / self.dataset.count

    def _training_sums(self, values: Floats | None) -> Floats:
        is_used = self.folds != NO_TIME
        sums = np.bincount(self.folds[is_used], None if values is None else values[is_used])
        others: Floats = sums.sum() - (np.cumsum(sums) if self.method == "time" else sums)
        return others[: self.count]

    def columns(self, number: int) -> Indices:
        """The columns that a fold uses, which are chosen from its training rows alone."""
        if self.select is None:
            return np.arange(len(self.dataset.columns))
        if number not in self._columns:
            seen = self.dataset.subset(self.training_rows(number))
            self._columns[number] = most_useful_columns(seen, self.select)
        return self._columns[number]

    def fold(self, number: int) -> Fold:
        columns, seen = self.columns(number), self.training_rows(number)
        dataset, held_rows = self.dataset.with_columns(columns), self.evaluated_folds == number
        # Going forward, the whole table's class shares would be knowledge of the future.
        task = dataset.task.for_fold(seen, keeps_shares=self.method != "time")
        training = TrainingSet.of(replace(dataset.subset(seen), task=task))
        X = training.encoder.encode(dataset.cells[self.evaluated[held_rows]], dataset.values)
        return Fold(training, columns, np.flatnonzero(held_rows), X)

    def whole(self) -> TrainingSet:
        """All the rows, as the final model is trained on them."""
        columns = most_useful_columns(self.dataset, self.select)
        return TrainingSet.of(self.dataset.with_columns(columns))


def can_split(dataset: Dataset) -> bool:
    return dataset.task.most_folds > 1


def split(
    dataset: Dataset,
    wanted: int | None = DEFAULT_FOLDS,
    groups: Indices | None = None,
    method: Method = "groups",
) -> Split:
    """Folds that follow the task's strata. Raises InputError if there are too few rows.

    `method` says what the groups are. A single group cannot be held out, so it is ignored.
    """
    task = dataset.task
    if not can_split(dataset):
        raise InputError(task.TOO_FEW_TO_HOLD_OUT)
    count = min(wanted or 0, task.most_folds)
    if groups is None or not groups.any():
        folds = assign_folds(task.strata, count) if count else np.arange(dataset.count)
        return Split(dataset, folds, wanted)
    folds = _assign_groups(task.strata, groups, count) if count else groups
    return Split(dataset, folds, wanted, method, groups)


def split_with_copies(
    dataset: Dataset, wanted: int | None, groups: Indices, copies: Indices
) -> Split:
    """Folds that keep copies together, and groups too as far as that leaves enough of them."""

    def are_enough(units: Indices) -> bool:
        sizes, before = np.bincount(units), np.bincount(groups)
        is_even = sizes.max() <= max(before.max(), dataset.count / 2)
        return bool(is_even and len(sizes) >= min(len(before), DEFAULT_FOLDS))

    if groups.any():
        if are_enough(merged := merged_groups(groups, copies)):
            return split(dataset, wanted, merged)
        # A few copies can link all the groups. Dropping the groups then would leak every one.
        if are_enough(gathered := gathered_groups(groups, copies)):
            return split(dataset, wanted, gathered, "copies")
    return split(dataset, wanted, copies, "copies")


def forward_split(dataset: Dataset, wanted: int | None, times: Floats) -> Split | None:
    """Folds that are each predicted from all earlier rows. None if there are not two times."""
    runs = runs_of(times, wanted and wanted + 1)
    if runs.max(initial=0) < 1 or not can_split(dataset):
        return None
    folds = np.where(runs == NO_TIME, NO_TIME, runs.max() - runs)
    # Rows that are close in time err together, so intervals and the bootstrap go by blocks of them.
    blocks = runs_of(times[runs > 0], _TIME_BLOCKS)
    return Split(dataset, folds, wanted, "time", blocks, times=times)


def assign_folds(strata: Codes | Floats, folds: int) -> Indices:
    """Each row's fold. Every stratum is spread evenly over the folds, with a fixed seed."""
    shuffled = np.random.default_rng(0).permutation(len(strata))
    by_stratum = shuffled[np.argsort(strata[shuffled], kind="stable")]
    assigned = np.empty(len(strata), dtype=np.intp)
    assigned[by_stratum] = np.arange(len(strata)) % folds
    return assigned


def _assign_groups(strata: Codes, groups: Indices, folds: int) -> Indices:
    """Each row's fold. Each group in turn joins the fold that so far has least of its strata.

    Rows are counted as shares of their stratum, and the groups with the largest shares go first.
    That spreads a rare stratum over the folds even if it is the minority in every group.
    """
    stratum_sizes, sizes = np.bincount(strata), np.bincount(groups).tolist()
    cells, counts = np.unique(groups * len(stratum_sizes) + strata, return_counts=True)
    owners, indices = np.divmod(cells, len(stratum_sizes))
    shares, largest = counts / stratum_sizes[indices], np.zeros(len(sizes))
    np.maximum.at(largest, owners, shares)
    parts: list[list[tuple[int, float]]] = [[] for _ in sizes]
    for group, index, share in zip(owners.tolist(), indices.tolist(), shares.tolist(), strict=True):
        parts[group].append((index, share))
    loads, totals = [[0.0] * folds for _ in stratum_sizes], [0] * folds
    shuffled = np.random.default_rng(0).permutation(len(sizes))
    assigned = np.empty(len(sizes), np.intp)
    for group in shuffled[np.argsort(-largest[shuffled], kind="stable")].tolist():
        crowding = [0.0] * folds
        for index, share in parts[group]:
            for fold, load in enumerate(loads[index]):
                crowding[fold] += share * load
        *_, fold = min(zip(crowding, totals, range(folds), strict=True))
        assigned[group] = fold
        totals[fold] += sizes[group]
        for index, share in parts[group]:
            loads[index][fold] += share
    return np.unique(assigned, return_inverse=True)[1][groups]  # a fold may have stayed empty
