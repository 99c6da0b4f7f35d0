"""A prediction as a list of rows that can be counted, sorted and filtered, and one row in depth."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from svmdesk.analysis.prediction import Prediction
from svmdesk.data.table import Column
from svmdesk.model.arrays import Floats, Indices, Mask, dense_row
from svmdesk.model.evaluation.calibration import coupled
from svmdesk.model.learning.explanation import Explanation, explain
from svmdesk.runtime.progress import Progress

_BLOCK_ROWS = 200  # a row's reasons can be slow, and cancelling waits for a block
_SORTED_BYTES = 48  # texts that agree this far keep the file's order


class Group(Enum):
    """Rows that can be shown alone, beside those of each class."""

    WARNED = auto()
    WRONG = auto()


@dataclass(frozen=True, eq=False)
class Listing:
    """Its arrays have an entry for each row of the table, and NaN where there is no prediction."""

    prediction: Prediction
    probability: Floats | None  # of the +1 class or, among several, of the predicted one

    @staticmethod
    def of(prediction: Prediction, progress: Progress) -> "Listing":
        model, decisions = prediction.model, prediction.decisions
        if not model.calibration:
            return Listing(prediction, None)
        if len(model.calibration) == 1:
            found = model.calibration[0].probabilities(decisions.scores)
        else:
            found, first = np.empty(len(decisions.scores)), 0
            for scores in model.predictor.score_blocks(prediction.X, progress):
                rows = slice(first, first := first + len(scores))
                each = coupled(model.calibration, scores, len(model.classes))
                found[rows] = each[np.arange(len(each)), decisions.predicted[rows]]
        return Listing(prediction, prediction.for_all_rows(found))

    @property
    def count(self) -> int:
        return len(self.prediction.table.lines)

    @cached_property
    def identifier(self) -> Column | None:
        """The column that named training's rows, or else the first that the model does not know."""
        prediction, plan = self.prediction, self.prediction.model.plan
        columns, matches = prediction.table.columns, prediction.matches
        named: list[int] = [index for index in matches[plan.naming_columns].tolist() if index >= 0]
        if not named and not prediction.table.sparse:
            named = np.setdiff1d(np.arange(len(columns)), matches).tolist()
        if not named and prediction.model.lone_text:
            return prediction.columns[0]
        return columns[named[0]] if named else None

    @cached_property
    def label(self) -> Column | None:
        """The column of true labels, if any row has one."""
        prediction, label = self.prediction, self.prediction.model.plan.label
        if label is None or not (prediction.is_labelled.any() or prediction.unknown_labels):
            return None
        return prediction.table.columns[int(prediction.matches[label])]

    @cached_property
    def predicted(self) -> Floats:
        """A number, or the index of a class."""
        return self.prediction.for_all_rows(self.prediction.decisions.predicted)

    @cached_property
    def scores(self) -> Floats:
        return self.prediction.for_all_rows(self.prediction.decisions.scores)

    @cached_property
    def class_counts(self) -> list[int]:
        classes, predicted = self.prediction.classes, self.prediction.decisions.predicted
        return np.bincount(predicted, minlength=len(classes)).tolist() if classes else []

    @cached_property
    def warnings(self) -> Indices:
        """How many each row has."""
        prediction = self.prediction
        counts = (prediction.is_featureless | prediction.is_mostly_filled).astype(np.intp)
        for concern in prediction.concerns:
            counts[concern.rows] += 1
        return counts

    @cached_property
    def is_wrong(self) -> Mask:
        prediction, is_wrong = self.prediction, np.zeros(self.count, np.bool_)
        if prediction.classes and prediction.truth is not None:
            differs = prediction.truth != prediction.decisions.predicted
            is_wrong[prediction.scored] = differs & prediction.is_labelled
        return is_wrong

    def in_group(self, group: Group | int) -> Mask:
        """An integer is the index of a predicted class."""
        if isinstance(group, int):
            return np.asarray(self.predicted == group)
        return self.warnings > 0 if group is Group.WARNED else self.is_wrong

    def named_like(self, words: str, progress: Progress) -> Mask:
        """The rows whose identifier contains the words, in any letter case."""
        words, found = words.casefold(), np.zeros(self.count, np.bool_)
        for rows in _blocks(self.count, progress):
            found[rows] = [words in self.name(row).casefold() for row in rows.tolist()]
        return found

    def name(self, row: int) -> str:
        column = self.identifier
        return str(self.prediction.table.lines[row]) if column is None else column.text(row)


@dataclass(frozen=True, eq=False)
class Case:
    """One row of a prediction, explained."""

    prediction: Prediction
    row: int
    explanation: Explanation | None = None  # None if the row has no prediction
    predicted: float = np.nan  # a number, or the index of a class
    probabilities: Floats | None = None  # of each class

    @staticmethod
    def of(prediction: Prediction, row: int) -> "Case":
        if (position := int(prediction.positions[row])) < 0:
            return Case(prediction, row)
        model, x = prediction.model, dense_row(prediction.X, position)
        probabilities = None
        if model.calibration:
            scores = model.predictor.pair_scores(x[None])
            probabilities = coupled(model.calibration, scores, len(model.classes))[0]
        predicted = float(prediction.decisions.predicted[position])
        found = explain(model.predictor, model.means, x)
        return Case(prediction, row, found, predicted, probabilities)

    def cell(self, position: int) -> str:
        """The text in one of the model's feature columns. A sparse table leaves out a 0."""
        prediction = self.prediction
        index = prediction.matches[prediction.model.plan.features[position]]
        return prediction.table.columns[index].text(self.row).strip() if index >= 0 else "0"


def _blocks(count: int, progress: Progress) -> Iterator[Indices]:
    for first in range(0, count, _BLOCK_ROWS):
        progress(first / count)
        yield np.arange(first, min(first + _BLOCK_ROWS, count))


def text_ranks(count: int, texts: Iterator[str], progress: Progress) -> Floats:
    """Each row's place in alphabetical order, or NaN if its text is empty.

    NumPy sorts them, since Python's own sort would hold up every other thread meanwhile.
    """
    keys: NDArray[np.bytes_] = np.zeros(count, f"S{_SORTED_BYTES}")
    for rows in _blocks(count, progress):
        keys[rows] = [
            text.strip().casefold().encode(errors="replace") for text in islice(texts, len(rows))
        ]
    ranks = np.empty(count)
    ranks[keys.argsort(kind="stable")] = np.arange(count)
    return np.where(keys == b"", np.nan, ranks)


def column_ranks(column: Column, progress: Progress) -> Floats:
    """Keys that sort a column's numbers by their size, and after them its texts."""
    numbers = column.numbers
    is_number, keys = np.isfinite(numbers), np.empty(len(numbers))
    keys[is_number] = np.unique(numbers[is_number], return_inverse=True)[1]
    rows = np.flatnonzero(~is_number)
    keys[rows] = len(numbers) + text_ranks(len(rows), map(column.text, map(int, rows)), progress)
    return keys
