"""The scores of all pairs of classes, apart from the points that they were learned from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.kernel import Expansion, Kernel
from svmdesk.model.labelled import pairs_of
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.points import Points

_CLASSES_TO_SHARE = 6  # with fewer, each pair's own, more careful sum is quick enough


@dataclass(frozen=True, eq=False)
class Hyperplanes:
    """In the file's units."""

    weights: Floats  # features × pairs
    biases: Floats


class PairSum(NamedTuple):
    """Σ αy K(v, x) + b. It has no terms if w = 0, as they would be nothing but rounding."""

    support: Indices  # places among the vectors
    coefficients: Floats  # αy
    b: float


class ClassVectors(NamedTuple):
    """One class's support vectors, the way in which LIBSVM holds them."""

    vectors: Floats
    coefficients: Floats  # αy, with a column for each of the other classes
    pairs: list[int]  # the pair that each of those columns belongs to


@dataclass(frozen=True, eq=False)
class KernelSums:
    """In the units that the solver saw."""

    kernel: Kernel
    class_count: int
    vectors: Floats  # the support vectors of all pairs, each once
    sums: tuple[PairSum, ...]

    @staticmethod
    def of(
        kernel: Kernel,
        encoder: Encoder,
        points: Points,
        terms: Sequence[tuple[Indices, Floats, float]],
    ) -> "KernelSums":
        """From each pair's support vectors, as places among the points, with their αy and b."""
        used = np.unique(np.concatenate([members for members, _, _ in terms]))
        sums = tuple(PairSum(used.searchsorted(members), own, b) for members, own, b in terms)
        return KernelSums(kernel, len(points.classes), encoder.standardise(points.X[used]), sums)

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
        pairs, found = pairs_of(self.class_count), []
        for place in range(self.class_count):
            own = [number for number, pair in enumerate(pairs) if place in pair]
            table = np.zeros((len(self.vectors), len(own)))
            for column, number in enumerate(own):
                support, coefficients, _ = self.sums[number]
                is_own = (coefficients > 0) == (place == pairs[number][1])
                table[support[is_own], column] = coefficients[is_own]
            used = table.any(axis=1)
            found.append(ClassVectors(self.vectors[used], table[used], own))
        return found

    def scores(self, X: Floats) -> Floats:
        """Points × pairs."""
        if self.kernel.name != "rbf" or self.class_count < _CLASSES_TO_SHARE:
            return np.column_stack([expansion.scores(X) for expansion in self.expansions])
        scores = np.tile(self.biases, (len(X), 1))
        for vectors, coefficients, pairs in self.by_class:  # K is computed once for each vector
            scores[:, pairs] += self.kernel.matrix(X, vectors) @ coefficients
        return scores
