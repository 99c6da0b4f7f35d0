"""A machine for each pair of classes, and their vote: the one place where scores become classes."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices
from svmdesk.model.kernel import Kernel
from svmdesk.model.labelled import pairs_of
from svmdesk.model.learning.confusion import Confusion
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine, SharedVectors
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.points import Points
from svmdesk.model.progress import Watch, unwatched
from svmdesk.model.settings import Settings
from svmdesk.model.solution import is_positive, scores

_BLOCK_SCORES = 1 << 18
_BLOCK_KERNEL_VALUES = 1 << 23
_CLASSES_TO_SHARE = 6  # with fewer, each machine's own, more careful sum is quick enough


@dataclass(frozen=True, eq=False)
class Decisions:
    classes: Codes
    scores: Floats  # with three or more classes, the least of the winner's against the others


@dataclass(frozen=True, eq=False)
class Classifier:
    """With a single machine, it tells that machine's two classes apart."""

    machines: tuple[Machine, ...]  # in the order of `pairs_of`

    @property
    def points(self) -> Points:
        """Those that it was trained on."""
        first = self.machines[0]
        return first.points if len(self.machines) == 1 else first.everyone

    @property
    def classes(self) -> tuple[str, ...]:
        return self.points.classes

    @property
    def encoder(self) -> Encoder:
        return self.machines[0].encoder

    @property
    def settings(self) -> Settings:
        return self.machines[0].settings

    @property
    def linear_machines(self) -> list[LinearMachine]:
        """All of them, or none."""
        return [machine for machine in self.machines if isinstance(machine, LinearMachine)]

    @property
    def kernel_machines(self) -> list[KernelMachine]:
        """All of them, or none."""
        return [machine for machine in self.machines if isinstance(machine, KernelMachine)]

    @property
    def kernel(self) -> Kernel | None:
        first = self.machines[0]
        return first.kernel if isinstance(first, KernelMachine) else None

    @cached_property
    def shared_vectors(self) -> SharedVectors:
        return SharedVectors.of(self.kernel_machines)

    @property
    def objective(self) -> float:
        return sum(machine.solution.objective for machine in self.machines)

    @property
    def duality_gap(self) -> float:
        """The worst pair's."""
        return max((machine.solution.duality_gap for machine in self.machines), key=abs)

    @cached_property
    def support(self) -> Indices:
        """The points that are a support vector of any pair."""
        if len(self.machines) == 1:
            return np.flatnonzero(self.machines[0].solution.alpha)
        return np.flatnonzero(self.largest[1])

    @cached_property
    def largest(self) -> tuple[Floats, Floats]:
        """Each point's largest ξ and largest α in the pairs of its class."""
        slack, alpha = np.zeros((2, self.points.count))
        for machine in self.machines:
            members = self.points.members(machine.pair if len(self.machines) > 1 else (0, 1))
            slack[members] = np.maximum(slack[members], machine.solution.slack)
            alpha[members] = np.maximum(alpha[members], machine.solution.alpha)
        return slack, alpha

    def pair_scores(self, X: Floats) -> Floats:
        """Points × machines."""
        if self.kernel is None:
            return scores(X, *self._lines)
        if self.kernel.name == "rbf" and len(self.classes) >= _CLASSES_TO_SHARE:
            return self.shared_vectors.scores(X)
        return np.column_stack([machine.scores(X) for machine in self.machines])

    def decide(self, X: Floats, watch: Watch = unwatched) -> Decisions:
        """For points that are encoded, in the file's units."""
        classes, least = np.empty(len(X), np.int16), np.empty(len(X))
        size = max(1, _BLOCK_SCORES // max(len(self.machines), X.shape[1]))
        if self.kernel is not None:
            size = min(size, 1 + _BLOCK_KERNEL_VALUES // max(1, len(self.support)))
        for first in range(0, len(X), size):
            watch(None)
            block = slice(first, first + size)
            pair_scores = self.pair_scores(X[block])
            classes[block] = self.vote(pair_scores)
            least[block] = self._least_scores(pair_scores, classes[block])
        return Decisions(classes, least)

    def vote(self, pair_scores: Floats) -> Codes:
        """Most votes win. A tie goes to the largest sum of scores."""
        if len(self.machines) == 1:
            return is_positive(pair_scores[:, 0]).astype(np.int16)
        signs = _signs(len(self.classes))
        votes = is_positive(pair_scores) @ signs + (signs < 0).sum(axis=0)
        is_leading = votes == votes.max(axis=1, keepdims=True)
        winners: Indices = np.where(is_leading, pair_scores @ signs, -np.inf).argmax(axis=1)
        return winners.astype(np.int16)

    @cached_property
    def training(self) -> Decisions:
        """On its own points."""
        if len(self.machines) > 1:
            return self.decide(self.points.X)
        return Decisions(self.training_classes, self.machines[0].margins * self.points.y)

    @cached_property
    def training_classes(self) -> Codes:
        if len(self.machines) > 1:
            return self.training.classes
        # This has each score's sign, exactly as it was certified, and needs no pass over X.
        return self.vote((self.points.y * (1 - self.machines[0].solution.slack))[:, None])

    @cached_property
    def confusion(self) -> Confusion:
        """On its own points."""
        return Confusion.of(self.points.membership, self.training_classes, len(self.classes))

    @cached_property
    def _lines(self) -> tuple[Floats, Floats]:
        weights = np.column_stack([machine.w for machine in self.linear_machines])
        return weights, np.array([machine.b for machine in self.machines])

    def _least_scores(self, pair_scores: Floats, winners: Codes) -> Floats:
        if len(self.machines) == 1:
            return pair_scores[:, 0]
        sides = _signs(len(self.classes)).T[winners]
        least: Floats = np.where(sides == 0, np.inf, sides * pair_scores).min(axis=1)
        return least + 0.0


@lru_cache(maxsize=4)
def _signs(class_count: int) -> Floats:
    """Pairs × classes: −1 and +1 for each pair's two classes, else 0."""
    pairs = pairs_of(class_count)
    signs = np.zeros((len(pairs), class_count))
    for place, pair in enumerate(pairs):
        signs[place, pair] = -1, 1
    return signs
