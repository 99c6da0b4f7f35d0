"""The decision functions of all pairs of classes, without the training points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.points import Points
from svmdesk.model.tasks.voting import pairs_of

# From this many classes on, the pairs share a bounded kernel's values. With fewer, it is quick
# enough to evaluate each pair's expansion on its own, which is more accurate.
_CLASSES_TO_SHARE = 6


@dataclass(frozen=True, eq=False)
class Hyperplanes:
    """Each pair's w and b, in the original units of the features."""

    weights: Floats  # features × pairs
    biases: Floats


class PairSum(NamedTuple):
    """One pair's decision function, Σ αy K(v, x) + b.

    If w = 0 it has no terms, because their sum would be only rounding error.
    """

    support: Indices  # indices into `KernelSums.vectors`
    coefficients: Floats  # αy
    b: float


class ClassVectors(NamedTuple):
    """One class's support vectors, in LIBSVM's layout."""

    vectors: Matrix
    coefficients: Floats  # αy, with a column for each of the other classes
    pairs: list[int]  # for each of those columns, the index of its pair


@dataclass(frozen=True, eq=False)
class KernelSums:
    """Each pair's kernel expansion, in the solver's units, which may be standardised."""

    kernel: Kernel
    vectors: Matrix  # the support vectors of all pairs, each once
    sums: tuple[PairSum, ...]

    @staticmethod
    def of(
        kernel: Kernel,
        encoder: Encoder,
        points: Points,
        terms: Sequence[tuple[Indices, Floats, float]],
    ) -> "KernelSums":
        """Build from `terms`: each pair's support vectors (indices into `points`), αy and b."""
        used = np.unique(np.concatenate([members for members, _, _ in terms]))
        sums = tuple(PairSum(used.searchsorted(members), beta, b) for members, beta, b in terms)
        return KernelSums(kernel, encoder.standardise(points.X[used]), sums)

    @property
    def class_count(self) -> int:
        """The number of classes k that have this many pairs, k(k − 1)/2."""
        return math.isqrt(2 * len(self.sums)) + 1

    @cached_property
    def biases(self) -> Floats:
        return np.array([each.b for each in self.sums])

    @cached_property
    def expansions(self) -> list[Expansion]:
        return [
            Expansion(self.kernel, self.vectors[support], coefficients, b)
            for support, coefficients, b in self.sums
        ]

    @cached_property
    def by_class(self) -> list[ClassVectors]:
        """The support vectors and their coefficients, grouped by class instead of by pair."""
        pairs, groups = pairs_of(self.class_count), []
        for label in range(self.class_count):
            own_pairs = [index for index, pair in enumerate(pairs) if label in pair]
            table = np.zeros((self.vectors.shape[0], len(own_pairs)))
            for column, index in enumerate(own_pairs):
                support, coefficients, _ = self.sums[index]
                is_own = (coefficients > 0) == (label == pairs[index][1])
                table[support[is_own], column] = coefficients[is_own]
            used = np.flatnonzero(table.any(axis=1))
            groups.append(ClassVectors(self.vectors[used], table[used], own_pairs))
        return groups

    def scores(self, X: Matrix) -> Floats:
        """The scores of standardised points, as a points × pairs matrix."""
        if not self.kernel.is_bounded or self.class_count < _CLASSES_TO_SHARE:
            return np.column_stack([expansion.scores(X) for expansion in self.expansions])
        scores = np.tile(self.biases, (X.shape[0], 1))
        for vectors, coefficients, pairs in self.by_class:  # K is computed once for each vector
            scores[:, pairs] += self.kernel.matrix(X, vectors) @ coefficients
        return scores
