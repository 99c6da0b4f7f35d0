"""Divides rows into folds for cross-validation, and prepares each fold's training set."""

from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.encoder import Encoder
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
    class_weights: Floats | None = None  # they multiply each class's C

    @staticmethod
    def of(dataset: Dataset, class_weights: Floats | None = None) -> "TrainingSet":
        encoder = Encoder.learn(dataset)
        return TrainingSet(encoder, encoder.points(dataset), class_weights)

    def train(self, settings: Settings, start: Classifier | None, progress: Progress) -> Classifier:
        return train(self.encoder, self.points, settings, start, progress, self.class_weights)


@dataclass(frozen=True, eq=False)
class Fold:
    """The rows to train on, and the rows that are held out."""

    training: TrainingSet  # a class without training rows is left out of it
    class_indices: Codes  # for each class of the training set, its index in the dataset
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
        seen = dataset.subset(np.flatnonzero(self.folds != number))
        present = np.flatnonzero(seen.classification.sizes).astype(np.int16)
        if len(present) < len(dataset.classification.classes):
            classes = tuple(dataset.classification.classes[index] for index in present)
            membership = present.searchsorted(seen.classification.membership).astype(np.int16)
            task = replace(seen.classification, classes=classes, membership=membership)
            seen = replace(seen, task=task)
        weights = _restoring_weights(
            np.array(seen.classification.sizes), np.array(dataset.classification.sizes)[present]
        )
        training = TrainingSet.of(seen, weights)
        X = training.encoder.encode(dataset.cells[held_rows], dataset.values)
        return Fold(training, present, held_rows, X)


def can_split(dataset: Dataset) -> bool:
    return _most_folds(dataset) > 1


def split(
    dataset: Dataset, wanted: int | None = DEFAULT_FOLDS, groups: Indices | None = None
) -> Split:
    """Stratified folds. Raises InputError if some fold would have only one class to train on."""
    if not can_split(dataset):
        raise InputError(
            "A class has fewer than 2 usable rows, so none can be held out. "
            "Add rows, or choose other classes."
        )
    if wanted is None:
        folds = np.arange(dataset.count) if groups is None else groups
    elif groups is None:
        folds = assign_folds(dataset.classification.membership, min(wanted, _most_folds(dataset)))
    else:
        folds = _assign_groups(
            dataset.classification.membership, groups, min(wanted, _most_folds(dataset))
        )
    if groups is not None:
        _check_classes_remain(dataset, folds)
    return Split(dataset, folds, wanted, groups)


def assign_folds(classes: Codes | Floats, folds: int) -> Indices:
    """Each row's fold. Every class is spread evenly over the folds, with a fixed seed."""
    shuffled = np.random.default_rng(0).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    assigned = np.empty(len(classes), dtype=np.intp)
    assigned[by_class] = np.arange(len(classes)) % folds
    return assigned


def _restoring_weights(sizes: Indices, whole_sizes: Indices) -> Floats | None:
    """Class weights that give each class the share of the total cost that it has in the dataset.

    Holding rows out tips the class balance against their own class. With a small C that alone
    decides b, so unweighted leave-one-out can score 0% on good data. None if no weight is needed.
    """
    weights: Floats = (whole_sizes * sizes.sum()) / (sizes * whole_sizes.sum())
    return None if (weights == 1).all() else weights


def _most_folds(dataset: Dataset) -> int:
    """The most folds that can each hold rows of the two largest classes."""
    return sorted(dataset.classification.sizes)[-2]


def _assign_groups(classes: Codes, groups: Indices, folds: int) -> Indices:
    """Each row's fold. Each group in turn joins the fold that so far has least of its classes.

    Rows are counted as shares of their class, and the groups with the largest shares go first.
    That spreads a rare class over the folds even if it is the minority in every group.
    """
    class_sizes, sizes = np.bincount(classes), np.bincount(groups).tolist()
    cells, counts = np.unique(groups * len(class_sizes) + classes, return_counts=True)
    owners, indices = np.divmod(cells, len(class_sizes))
    shares, largest = counts / class_sizes[indices], np.zeros(len(sizes))
    np.maximum.at(largest, owners, shares)
    parts: list[list[tuple[int, float]]] = [[] for _ in sizes]
    for group, index, share in zip(owners.tolist(), indices.tolist(), shares.tolist(), strict=True):
        parts[group].append((index, share))
    loads, totals = [[0.0] * folds for _ in class_sizes], [0] * folds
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


def _check_classes_remain(dataset: Dataset, folds: Indices) -> None:
    confined: dict[int, list[str]] = {}  # by fold, the classes that occur in no other
    for index, name in enumerate(dataset.classification.classes):
        own = folds[dataset.classification.membership == index]
        if own.min() == own.max():
            confined.setdefault(int(own[0]), []).append(name)
    for names in confined.values():
        if len(names) >= len(dataset.classification.classes) - 1:
            raise InputError(
                f"Every row of “{names[0]}” is in one group, so it cannot be both learned and "
                "held out.",
                Remedy("ungrouped"),
            )
