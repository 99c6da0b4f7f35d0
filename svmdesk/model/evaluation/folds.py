"""Divides rows into folds for cross-validation, and prepares each fold's training set."""

from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import InputError
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.training import train
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import Progress

DEFAULT_FOLDS = 5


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


@dataclass(frozen=True, eq=False)
class Fold:
    """The rows to train on, and the rows that are held out."""

    training: TrainingSet
    held_rows: Indices
    X: Floats  # the held-out rows, encoded by the training set's encoder


@dataclass(frozen=True, eq=False)
class Split:
    """A division of a dataset's rows into folds."""

    dataset: Dataset
    folds: Indices  # each row's fold
    wanted: int | None  # the number of folds that was asked for; None for leave-one-out
    groups: Indices | None = None  # each row's group, counted from 0

    @property
    def count(self) -> int:
        return int(self.folds.max()) + 1

    def fold(self, number: int) -> Fold:
        dataset, held_rows = self.dataset, np.flatnonzero(self.folds == number)
        seen = np.flatnonzero(self.folds != number)
        training = TrainingSet.of(replace(dataset.subset(seen), task=dataset.task.for_fold(seen)))
        X = training.encoder.encode(dataset.cells[held_rows], dataset.values)
        return Fold(training, held_rows, X)


def can_split(dataset: Dataset) -> bool:
    return dataset.task.most_folds > 1


def split(
    dataset: Dataset, wanted: int | None = DEFAULT_FOLDS, groups: Indices | None = None
) -> Split:
    """Folds that follow the task's strata. Raises InputError if a fold could not be trained."""
    task = dataset.task
    if not can_split(dataset):
        raise InputError(task.TOO_FEW_TO_HOLD_OUT)
    if wanted is None:
        folds = np.arange(dataset.count) if groups is None else groups
    elif groups is None:
        folds = assign_folds(task.strata, min(wanted, task.most_folds))
    else:
        folds = _assign_groups(task.strata, groups, min(wanted, task.most_folds))
    if groups is not None:
        task.check_folds(folds)
    return Split(dataset, folds, wanted, groups)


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
