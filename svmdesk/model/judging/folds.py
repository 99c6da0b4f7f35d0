"""Which rows are held out together, and what is learned without them."""

from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.points import Points

USUAL_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Fold:
    """Everything in it was learned from its training rows alone."""

    encoder: Encoder
    points: Points  # the training rows, with only the classes that they have
    places: Codes  # of those classes, among all
    held: Indices
    X: Floats  # the held-out rows, encoded


@dataclass(frozen=True, eq=False)
class Split:
    dataset: Dataset
    folds: Indices  # each row's
    wanted: int | None  # how many folds were asked for; None to leave one out
    groups: Indices | None = None  # each row's, counted from 0

    @property
    def count(self) -> int:
        return int(self.folds.max()) + 1

    def fold(self, number: int) -> Fold:
        dataset, held = self.dataset, np.flatnonzero(self.folds == number)
        seen = dataset.subset(np.flatnonzero(self.folds != number))
        places = np.flatnonzero(seen.sizes).astype(np.int16)
        if len(places) < len(dataset.classes):
            classes = tuple(dataset.classes[place] for place in places)
            membership = places.searchsorted(seen.membership).astype(np.int16)
            seen = replace(seen, classes=classes, membership=membership)
        encoder = Encoder.learn(seen)
        X = encoder.encode(dataset.cells[held], dataset.values)
        return Fold(encoder, encoder.points(seen), places, held, X)


def can_split(dataset: Dataset) -> bool:
    return _most_folds(dataset) > 1


def split(
    dataset: Dataset, wanted: int | None = USUAL_FOLDS, groups: Indices | None = None
) -> Split:
    """Raises InputError if some fold would be left with one class to learn from."""
    if not can_split(dataset):
        raise InputError(
            "A class has fewer than 2 usable rows, so none can be held out. "
            "Add rows, or choose other classes."
        )
    if wanted is None:
        folds = np.arange(dataset.count) if groups is None else groups
    elif groups is None:
        folds = assign_folds(dataset.membership, min(wanted, _most_folds(dataset)))
    else:
        folds = _assign_groups(dataset.membership, groups, min(wanted, _most_folds(dataset)))
    if groups is not None:
        _check_classes_remain(dataset, folds)
    return Split(dataset, folds, wanted, groups)


def assign_folds(classes: Codes | Floats, folds: int) -> Indices:
    """Each row's fold, with each class dealt out evenly. The seed is fixed."""
    shuffled = np.random.default_rng(0).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    assigned = np.empty(len(classes), dtype=np.intp)
    assigned[by_class] = np.arange(len(classes)) % folds
    return assigned


def _most_folds(dataset: Dataset) -> int:
    """So that each has rows of two classes. Further classes may be rarer than that."""
    return sorted(dataset.sizes)[-2]


def _assign_groups(classes: Codes, groups: Indices, folds: int) -> Indices:
    """Each group goes to the fold that has least of its classes.

    They are weighed as shares of their class, and the largest shares are placed first, so that a
    rare class is spread even if it is outnumbered in every group.
    """
    class_sizes, sizes = np.bincount(classes), np.bincount(groups).tolist()
    cells, counts = np.unique(groups * len(class_sizes) + classes, return_counts=True)
    owners, places = np.divmod(cells, len(class_sizes))
    shares, largest = counts / class_sizes[places], np.zeros(len(sizes))
    np.maximum.at(largest, owners, shares)
    parts: list[list[tuple[int, float]]] = [[] for _ in sizes]
    for group, place, share in zip(owners.tolist(), places.tolist(), shares.tolist(), strict=True):
        parts[group].append((place, share))
    loads, totals = [[0.0] * folds for _ in class_sizes], [0] * folds
    shuffled = np.random.default_rng(0).permutation(len(sizes))
    assigned = np.empty(len(sizes), np.intp)
    for group in shuffled[np.argsort(-largest[shuffled], kind="stable")].tolist():
        crowding = [0.0] * folds
        for place, share in parts[group]:
            for fold, load in enumerate(loads[place]):
                crowding[fold] += share * load
        *_, fold = min(zip(crowding, totals, range(folds), strict=True))
        assigned[group] = fold
        totals[fold] += sizes[group]
        for place, share in parts[group]:
            loads[place][fold] += share
    return np.unique(assigned, return_inverse=True)[1][groups]  # a fold may have stayed empty


def _check_classes_remain(dataset: Dataset, folds: Indices) -> None:
    confined: dict[int, list[str]] = {}  # for a fold, the classes that only it has
    for place, name in enumerate(dataset.classes):
        own = folds[dataset.membership == place]
        if own.min() == own.max():
            confined.setdefault(int(own[0]), []).append(name)
    for names in confined.values():
        if len(names) >= len(dataset.classes) - 1:
            raise InputError(
                f"Every row of “{names[0]}” is in one group, so it cannot be both learned and "
                "held out.",
                Remedy("ungrouped"),
            )
