"""How a rule's predictions compare with the true classes."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats, Mask


@dataclass(frozen=True)
class Confusion:
    true_positive: int = 0
    false_negative: int = 0
    false_positive: int = 0
    true_negative: int = 0

    @staticmethod
    def of(y: Floats, predicted_positive: Mask) -> "Confusion":
        positive = y > 0
        cells = [
            int(np.count_nonzero(actual & predicted))
            for actual in (positive, ~positive)
            for predicted in (predicted_positive, ~predicted_positive)
        ]
        return Confusion(*cells)

    def __add__(self, other: "Confusion") -> "Confusion":
        return Confusion(*(a + b for a, b in zip(self.cells, other.cells, strict=True)))

    @property
    def cells(self) -> tuple[int, int, int, int]:
        return self.true_positive, self.false_negative, self.false_positive, self.true_negative

    @property
    def class_sizes(self) -> tuple[int, int]:
        return self.true_positive + self.false_negative, self.false_positive + self.true_negative

    @property
    def recalls(self) -> tuple[float, float]:
        positives, negatives = self.class_sizes
        return self.true_positive / positives, self.true_negative / negatives

    @property
    def accuracy(self) -> float:
        return (self.true_positive + self.true_negative) / sum(self.cells)

    def score(self, balanced: bool) -> float:
        """The mean of the two recalls if `balanced`, else the accuracy."""
        return sum(self.recalls) / 2 if balanced else self.accuracy

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the larger class."""
        return max(self.class_sizes) / sum(self.cells)
