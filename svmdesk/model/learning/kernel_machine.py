"""A machine whose score is a sum over its support vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.kernel import Expansion, Kernel
from svmdesk.model.kernel_solution import KernelSolution
from svmdesk.model.learning.machine import Machine


@dataclass(frozen=True, eq=False)
class KernelMachine(Machine):
    solution: KernelSolution
    kernel: Kernel  # with its γ settled

    @property
    def b(self) -> float:
        return self.solution.b

    @property
    def b_range(self) -> tuple[float, float]:
        return self.solution.b_range

    @property
    def half_norm(self) -> float:
        return self.solution.norm_squared / 2

    @property
    def has_boundary(self) -> bool:
        return self.solution.norm_squared > 0

    @property
    def margins(self) -> Floats:
        return self.solution.margins

    @cached_property
    def support(self) -> Indices:
        """The support vectors, by their place among the pair's points."""
        return np.flatnonzero(self.solution.alpha)

    @cached_property
    def members(self) -> Indices:
        """The support vectors, by their place among the points of all classes."""
        return self.everyone.members(self.pair)[self.support]

    @cached_property
    def expansion(self) -> Expansion:
        """In the units that the solver saw."""
        signs = np.where(self.everyone.membership[self.members] == self.pair[1], 1.0, -1.0)
        vectors = self.encoder.standardise(self.everyone.X[self.members])
        return Expansion(self.kernel, vectors, self.solution.alpha[self.support] * signs, self.b)

    def scores(self, X: Floats) -> Floats:
        if not self.has_boundary:  # the sum would be nothing but rounding
            return np.full(len(X), self.b)
        return self.expansion.scores(self.encoder.standardise(X))

    def contributions(self, x: Floats) -> Floats:
        """Each support vector's α·y·K at one point."""
        similarity = self.kernel.matrix(self.encoder.standardise(x[None]), self.expansion.vectors)
        return similarity.ravel() * self.expansion.coefficients


@dataclass(frozen=True, eq=False)
class SharedVectors:
    """The support vectors of all pairs, each once: the way in which LIBSVM holds a model."""

    machine: KernelMachine  # any of them, for the kernel and the encoder
    vectors: list[Floats]  # for each class, in the solver's units
    coefficients: list[Floats]  # for each class: αy, with a column for each of the other classes
    pairs: list[list[int]]  # for each class: the machine that each of those columns belongs to
    biases: Floats

    @staticmethod
    def of(machines: Sequence[KernelMachine]) -> "SharedVectors":
        first = machines[0]
        everyone, vectors, coefficients, pairs = first.everyone, [], [], []
        for place in range(len(everyone.classes)):
            own = [number for number, machine in enumerate(machines) if place in machine.pair]
            rows = np.flatnonzero(everyone.membership == place)
            table = np.zeros((len(rows), len(own)))
            for column, number in enumerate(own):
                machine = machines[number]
                is_own = everyone.membership[machine.members] == place
                table[rows.searchsorted(machine.members[is_own]), column] = (
                    machine.expansion.coefficients[is_own]
                )
            used = np.flatnonzero(table.any(axis=1))
            vectors.append(first.encoder.standardise(everyone.X[rows[used]]))
            coefficients.append(table[used])
            pairs.append(own)
        return SharedVectors(first, vectors, coefficients, pairs, np.array([m.b for m in machines]))

    def scores(self, X: Floats) -> Floats:
        """Points × machines, with K computed once for each support vector."""
        scaled, scores = self.machine.encoder.standardise(X), np.tile(self.biases, (len(X), 1))
        for vectors, coefficients, pairs in zip(
            self.vectors, self.coefficients, self.pairs, strict=True
        ):
            scores[:, pairs] += self.machine.kernel.matrix(scaled, vectors) @ coefficients
        return scores
